cimport cython

cdef dict SIDE_NUMBER

cpdef bint declarers_win(int points, bint knocked, bint all_tricks) noexcept
cpdef int pips_for(int losers_points, bint declarers_lost) noexcept
cpdef int rams_for(int sevens, int knocks, bint declarers_lost) noexcept

@cython.final
cdef class Sheet:
    cdef int _ns_pips, _ew_pips, _ram_balance

    cpdef tuple _verdict(self)

    @cython.locals(sheet=Sheet)
    cpdef Sheet _add(self, int side, int penalty, bint in_rams)

@cython.locals(sheet=Sheet)
cpdef Sheet restore_sheet(int ns_pips, int ew_pips, int ram_balance)

cimport cython

cdef list _SUBSETS
cdef unsigned int[32] _BIT
cdef int[32] _POINTS, _LOWEST
cdef unsigned int[4] _TRUMPS, _PLAIN
cdef int[132] _STRENGTH
cdef unsigned int[132] _STRONGER
cdef unsigned long long _DE_BRUIJN, _ALL

cpdef bytes as_bytes(row)
cpdef unsigned int bit(int card) noexcept
cpdef int count(unsigned int mask) noexcept
cpdef int lowest(unsigned int mask) noexcept

@cython.locals(mask=cython.uint, place=int, card=int)
cpdef unsigned int mask_of(bytes cards, int start, int stop) except? 0

@cython.locals(cards=tuple, more=tuple, suit=int, subset=int)
cpdef tuple cards_in(unsigned int mask)

cpdef int points_of(int card) noexcept
cpdef unsigned int trumps(int trump) noexcept
cpdef unsigned int plain(int suit) noexcept
cpdef int strength_of(int card, int trump) noexcept
cpdef unsigned int stronger_than(int card, int trump) noexcept
cpdef unsigned int contenders(int lead, int trick_index, int trump) noexcept
cpdef unsigned int suit_to_follow(int lead, int trick_index, int trump) noexcept
cpdef unsigned int playable(unsigned int hand, int lead, int trick_index, int trump) noexcept

@cython.locals(place=int)
cpdef int best_place(const unsigned char* played, int start, int stop, int trump) noexcept

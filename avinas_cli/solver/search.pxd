cimport cython

cdef int[32] _POINTS, _LOWEST
cdef unsigned int[32] _SUIT, _BIT
cdef unsigned int _TRUMPS
cdef unsigned long long _ALL, _DE_BRUIJN, _GOLDEN
cdef int _NO_CARD

cdef int _first(unsigned int cards) noexcept

@cython.final
cdef class Search:
    cdef unsigned int[4] hands
    cdef int[32] worth
    cdef int[288] moves
    cdef unsigned long long[::1] bounds
    cdef int tricks, shift, good_lead
    cdef readonly int left

    cdef void _make_table(self, int bits)

    @cython.locals(
        suit=cython.uint, cards=cython.uint, best=int, winner=int, taken=int, card=int, place=int,
    )
    cpdef bint reaches(self, int leader, list table, int need) except -1

    @cython.locals(low=int, high=int, step=int, need=int)
    cpdef int best(self, int leader, list table, int guess) except -1

    cdef bint _collect(self, int winner, int taken, int need) noexcept

    @cython.locals(
        cards=cython.uint, key=cython.ulonglong, entry=cython.ulonglong, slot=cython.uint,
        low=int, high=int, hint=int,
    )
    cdef bint _lead(self, int leader, int need) noexcept

    @cython.locals(seat=int)
    cdef int _last_winner(self, int leader) noexcept

    @cython.locals(masters=cython.uint, theirs=cython.uint)
    cdef int _sure_points(self, int side, unsigned int cards) noexcept

    cdef int _strongest(self, int seat, unsigned int suit) noexcept

    @cython.locals(stop=int, declaring=bint, wins=bint)
    cdef bint _play(
        self, int seat, int place, unsigned int suit, int best, int winner, int taken,
        unsigned int table, int need, int hint,
    ) noexcept

    @cython.locals(at=int)
    cdef int _take_likeliest(self, int start, int stop) noexcept

    @cython.locals(rest=cython.uint, below=cython.uint, score=int, stop=int)
    cdef int _list_moves(
        self, int seat, int place, unsigned int suit, int best, int winner, unsigned int table,
        int hint, int start,
    ) noexcept

    cdef int _lead_score(self, int seat, int card, unsigned int suit) noexcept
    cdef int _choices(self, int seat, unsigned int suit) noexcept
    cdef int _follow_score(self, int card, unsigned int suit, int ours, int theirs) noexcept

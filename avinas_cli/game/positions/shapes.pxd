cimport cython

from avinas_cli.game.bits cimport count, plain, trumps

cdef unsigned int[5] _GROUP
cdef int[81] _CHOOSE
cdef int _GUARDS

cpdef unsigned int group_cards(unsigned int cards, int group) noexcept
cpdef int group_size(int shape, int group) noexcept
cpdef int shape_of(unsigned int cards) noexcept
cpdef bint fits(int part, int whole) noexcept

@cython.locals(total=cython.longlong)
cpdef long long ways(int part, int whole) noexcept

cpdef list shapes(unsigned int cards, int size)

@cython.locals(taken=int)
cdef void _extend(list found, int whole, int shape, int group, int size)

@cython.locals(hand=cython.uint, rest=cython.uint)
cpdef unsigned int example(int shape, unsigned int cards) noexcept

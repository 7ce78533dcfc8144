cimport cython

from avinas_cli.game.bits cimport bit, cards_in
from avinas_cli.game.positions.shapes cimport fits, group_cards, group_size, shape_of

@cython.final
cdef class WeightedDeals:
    cdef double[96] _weights
    cdef double[3645] _sums
    cdef list _cards, _firsts, _seconds, _totals
    cdef set _thirds
    cdef int _whole

    @cython.locals(dealt=int, a=int, b=int, at=int, hand=int)
    cdef void _sum_splits(self, int group)

    @cython.locals(total=double)
    cdef double _weight_with(self, int first) except -1

    @cython.locals(card=int, before=int)
    cdef double _part(self, int group, int dealt, int a, int b, int hand) except -1

    @cython.locals(group=int, rest=int, split=int)
    cdef double _weight(self, int first, int second) except -1

    @cython.locals(
        first=int, second=int, shape=int, group=int, dealt=int, hand=int, taker=int, a=int, b=int,
        left=double, weight=double,
    )
    cpdef list draw(self, rng)

cimport cython

from avinas_cli.game.bits cimport bit, cards_in, count, mask_of
from avinas_cli.game.positions.hidden_hands cimport allowed_shapes, any_card, draw_shape, in_dealt_order
from avinas_cli.game.tricks cimport played_by, voids_of
from avinas_cli.game.view cimport View
from avinas_cli.solver.position cimport Position, make_position
from avinas_cli.game.positions.shapes cimport fits, shape_of, ways
from avinas_cli.solver.weighting cimport WeightedDeals

cdef unsigned int _SEVENS

@cython.final
cdef class Sampler:
    cdef View _view
    cdef list _others, _known, _firsts, _seconds, _first_totals
    cdef list _table
    cdef WeightedDeals _weighted
    cdef set _thirds
    cdef dict _second_choices
    cdef unsigned int _pool
    cdef int _whole

    cdef list _allowed_shapes(self, int seat, bint believed)

    @cython.locals(first=int, second=int, completions=cython.longlong)
    cdef bint _count_deals(self, tuple believed) except -1

    cdef long long _completions(self, int first, int second) except? 0
    cdef list _draw_shapes(self, rng)

    cdef list _draw_dealt(self, rng)

    @cython.locals(cards=cython.uint, seat=int, earlier=int)
    cdef double _chance_of_checks(self, list dealt) except -1

    cdef tuple _draw(self, rng)

cdef int _pick(rng, list choices, list totals) except -1

cimport cython

from avinas_cli.game.bids cimport held_count, permitted_suits
from avinas_cli.game.bits cimport bit, count, lowest, mask_of
from avinas_cli.game.positions.shapes cimport example, group_cards, group_size, shapes

@cython.locals(hand=cython.uint)
cpdef list allowed_shapes(unsigned int known, unsigned int cards, int named, int bid, bint pagat)

cpdef int any_card(rng, unsigned int cards) except -1

@cython.locals(hand=cython.uint, group=int)
cpdef unsigned int draw_shape(rng, int shape, unsigned int cards) except? 1

@cython.locals(rest=cython.uint, others=cython.uint, place=int)
cpdef bytes in_dealt_order(rng, unsigned int hand, bytes places)

cimport cython

from avinas_cli.game.bits cimport count, mask_of
from avinas_cli.game.positions.hidden_hands cimport allowed_shapes
from avinas_cli.game.positions.shapes cimport example
from avinas_cli.game.tricks cimport played_by, voids_of

@cython.locals(other=int)
cpdef provable_after(bytes shown, bytes played, int declarer, int trump, int seat, int bid, bint pagat)

cpdef list fitting_hands(int seat, list known, list voids, int named, int bid, bint pagat, int most)

@cython.locals(cards=cython.uint, group=int, seat=int)
cdef bint _others_can_be_filled(int bidder, unsigned int taken, list known, list possible) except -1

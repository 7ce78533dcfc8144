cimport cython

from avinas_cli.game.bits cimport count, mask_of
from avinas_cli.game.deal cimport Deal
from avinas_cli.game.dealing cimport checked_cards
from avinas_cli.game.tricks cimport played_by, voids_of
from avinas_cli.game.shapes cimport example
from avinas_cli.game.hidden_hands cimport allowed_shapes

cpdef provable_after(Deal deal, int seat, int bid)

@cython.locals(pool=cython.uint, seat=int)
cdef bint _could_be_true(Deal deal, int bidder, int bid, bytes played) except -1

@cython.locals(cards=cython.uint, group=int, seat=int)
cdef bint _others_can_be_filled(int bidder, unsigned int taken, list known, list possible) except -1

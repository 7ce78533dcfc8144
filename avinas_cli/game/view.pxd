cimport cython

from avinas_cli.game.bids cimport length_in, permitted_suits
from avinas_cli.game.bits cimport best_place, bit, cards_in, mask_of, strength_of, trumps
from avinas_cli.game.dealing cimport is_seven
from avinas_cli.game.scoring cimport Sheet
from avinas_cli.game.tricks cimport completed_tricks, voids_of
from avinas_cli.game.view_fields cimport ViewFields

cdef object BID, OVER, PLAY
cdef tuple _BIDS, PACK, SUITS, SEATS, SIDES
cdef dict SEAT_NUMBER, SIDE_NUMBER, SUIT_NUMBER

@cython.final
@cython.no_gc
cdef class View(ViewFields):
    pass

@cython.locals(view=View)
cpdef View restore_view(tuple values)

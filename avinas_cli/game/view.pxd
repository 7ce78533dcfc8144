cimport cython

from avinas_cli.game.bids cimport length_in, permitted_suits
from avinas_cli.game.bits cimport best_place, bit, cards_in, mask_of, strength_of, trumps
from avinas_cli.game.dealing cimport is_seven
from avinas_cli.game.scoring cimport Sheet
from avinas_cli.game.tricks cimport completed_tricks, played_by, voids_of

cdef object BID, PLAY
cdef tuple PACK, SUITS, SEATS, SIDES
cdef dict SEAT_NUMBER, SIDE_NUMBER, SUIT_NUMBER

@cython.final
cdef class View:
    cdef readonly object _terms, _phase
    cdef readonly Sheet _sheet
    cdef readonly bytes _checked, _bids, _knocks, _played
    cdef readonly unsigned int _hand, _legal
    cdef readonly int _deal_number, _dealer, _seat, _declarer, _trump, _signal
    cdef readonly int _ns_points, _ew_points
    cdef readonly bint _can_stop, _can_lead_face_down

    cpdef unsigned int _outstanding(self) except? 1
    cpdef unsigned int _dealt(self, int seat) except? 1

@cython.locals(view=View)
cpdef View restore_view(tuple fields)

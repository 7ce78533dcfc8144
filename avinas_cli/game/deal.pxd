cimport cython

from avinas_cli.game.bids cimport held_count, is_answerable, permitted_suits
from avinas_cli.game.bits cimport (
    as_bytes, best_place, bit, lowest, mask_of, playable, points_of, trumps
)
from avinas_cli.game.dealing cimport checked_cards, dealer_of, is_seven
from avinas_cli.game.scoring cimport Sheet, declarers_win, pips_for, rams_for
from avinas_cli.game.view cimport View

cdef object BID, KNOCK, OVER, PLAY, TRUMP, _PAGAT
cdef tuple _BYTE
cdef int _STOP

@cython.final
@cython.no_gc
cdef class Deal:
    cdef readonly object terms, phase
    cdef readonly Sheet sheet
    cdef readonly bytes cards, bids, knocks
    cdef list _checked
    cdef unsigned char[32] _played
    cdef readonly int count_played
    cdef readonly unsigned int[4] hands
    cdef readonly unsigned int legal
    cdef readonly int[2] points
    cdef readonly int number, dealer, turn, declarer, trump, signal, stopped_by, high_bid, sevens
    cdef readonly bint pagat, can_stop, can_lead_face_down, defenders_won_a_trick

    cpdef bytes cards_played(self)
    cpdef bytes checked(self, int seat)
    cpdef list legal_actions(self)
    cpdef int forced_action(self) except -2
    cpdef void act(self, int action)

    @cython.locals(view=View)
    cpdef View view(self)

    cpdef View view_for(self, int seat, Sheet sheet)

    @cython.locals(twin=Deal, place=int)
    cpdef Deal copy(self)

    cpdef bytes visible_cards(self)
    cpdef unsigned int dealt(self, int seat) except? 1
    cpdef int bidder(self, int turn) noexcept
    cpdef int named_by(self, int seat) noexcept
    cpdef int held(self, int seat) except -1
    cpdef int false_bidder(self) except -2
    cpdef int losers(self) except -1
    cpdef int penalty(self) except -1
    cdef void _refuse(self, int action, str why)
    cdef int _knock(self, int action) except -1
    cdef int _bid(self, int action) except -1
    cdef int _name_trump(self, int action) except -1
    cdef int _stop(self) except -1
    cdef int _play(self, int action) except -1

    @cython.locals(place=int)
    cdef int _finish_trick(self) except -1

    @cython.locals(lead=int)
    cdef int _give_turn(self, int seat) except -1

    cdef void _end(self) noexcept

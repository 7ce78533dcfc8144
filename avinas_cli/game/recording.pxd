cimport cython

from avinas_cli.game.deal cimport Deal
from avinas_cli.game.match cimport Scorekeeper
from avinas_cli.game.encoding.notation cimport write_cards

cdef object OVER, PLAY, BySeat, BySide, DealRecord, Penalty
cdef tuple SEATS, SIGNALS, SIDES, SUITS

cpdef record_hands(bytes cards)

@cython.locals(at=int, stop=int)
cpdef record_deal(Deal deal, bint scored)

@cython.locals(turn=int, played_out=bint)
cpdef record_outcome(Deal deal, bint scored, hands, list tricks)

cpdef record_result(Scorekeeper keeper)

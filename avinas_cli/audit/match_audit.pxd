cimport cython

from avinas_cli.game.bids cimport is_exact
from avinas_cli.game.deal cimport Deal
from avinas_cli.game.dealing cimport match_cards
from avinas_cli.game.match cimport Scorekeeper
from avinas_cli.game.recording cimport record_deal, record_outcome, record_result
from avinas_cli.logs.replay cimport dealt_cards, replay_deal

cdef object OVER
cdef tuple SEATS

@cython.final
cdef class MatchAudit:
    cdef object logged, record
    cdef Scorekeeper keeper
    cdef readonly list findings, bids
    cdef bint followed

    cdef void _check_deal(self, recorded)

    @cython.locals(turn=int, bid=int)
    cdef void _check_bids(self, Deal deal)

    cdef void _compare(self, recorded, expected, int deal)

cimport cython

from avinas_cli.game.bits cimport count, mask_of
from avinas_cli.game.deal cimport Deal
from avinas_cli.game.encoding.notation cimport card_at, is_standard, read_cards, row_length, standardise

cdef object BID, KNOCK, PLAY, TRUMP, BySeat
cdef tuple SEATS
cdef dict _SPEAKERS

@cython.locals(at=int, tricks=list)
cpdef void standardise_cards(list deals)

cpdef bytes dealt_cards(hands)
cpdef void replay_deal(Deal deal, record, watch=*)
cdef int _act(Deal deal, int action, watch) except -1
cdef void _replay_knocks(Deal deal, record, watch)
cdef void _replay_auction(Deal deal, record, watch)

@cython.locals(signal=int, place=int, trick=str)
cdef void _replay_tricks(Deal deal, record, watch)

cdef int _require_play(Deal deal, str move) except -1

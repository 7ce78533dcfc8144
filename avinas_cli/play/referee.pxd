cimport cython

from avinas_cli.game.deal cimport Deal
from avinas_cli.game.dealing cimport match_cards
from avinas_cli.game.match cimport Scorekeeper
from avinas_cli.hosting.player cimport Player
from avinas_cli.game.recording cimport record_deal

cdef object OVER, perf_counter

@cython.final
cdef class Referee:
    cdef readonly Scorekeeper keeper
    cdef readonly str seed, explanation
    cdef readonly list deals
    cdef readonly dict failed_between_turns
    cdef readonly int faulty_seat
    cdef readonly int[4] decisions
    cdef readonly double[4] seconds, longest
    cdef double latest

    cpdef forfeit(self, Deal deal, int seat, fault)

    @cython.locals(player=Player, began=double, ended=double)
    cdef void _play_deal(self, Deal deal, list players)

cimport cython

from avinas_cli.game.deal cimport Deal
from avinas_cli.game.scoring cimport Sheet

@cython.final
cdef class Scorekeeper:
    cdef readonly object terms
    cdef public object ending
    cdef public Sheet sheet
    cdef public int deals, first_dealer

    @cython.locals(twin=Scorekeeper)
    cpdef Scorekeeper copy(self)

    cpdef int dealer(self, int number) noexcept
    cpdef Deal next_deal(self, bytes cards)
    cpdef bint settle(self, Deal deal) except -1
    cdef bint _punish_false_bid(self, Deal deal) except -1

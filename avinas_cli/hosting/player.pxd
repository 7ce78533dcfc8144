from avinas_cli.game.deal cimport Deal
from avinas_cli.hosting.inline cimport Workspace

cdef dict ANSWERS
cdef object PLAY, Card, action_of

cdef class Player:
    cpdef double asked_again_at(self) except -1
    cpdef int decide(self, Deal deal) except -1

cdef class InlinePlayer(Player):
    cdef object bot
    cdef public object play
    cdef public dict methods
    cdef Workspace workspace

    cpdef int decide(self, Deal deal) except -1

cdef class InstancePlayer(InlinePlayer):
    cdef object rng

    cpdef int decide(self, Deal deal) except -1

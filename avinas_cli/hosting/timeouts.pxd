cimport cython

from avinas_cli.game.deal cimport Deal
from avinas_cli.hosting.player cimport Player
from avinas_cli.hosting.process.remote cimport RemotePlayer

cdef object perf_counter

cdef class IsolatedSeat(Player):
    cdef object launcher, guest, terms, core
    cdef readonly RemotePlayer process
    cdef list history
    cdef readonly str printed
    cdef readonly double cpu_between_turns
    cdef readonly int second_chances
    cdef bint _has_started
    cdef set _late_at
    cdef double _asked_again_at, _seconds

    cpdef int decide(self, Deal deal) except -1
    cpdef double asked_again_at(self) except -1

    @cython.locals(began=double, action=int)
    cdef int _put(self, request) except -2

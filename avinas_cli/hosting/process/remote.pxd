from avinas_cli.game.deal cimport Deal
from avinas_cli.game.encoding.packing cimport pack_view
from avinas_cli.hosting.process.channels cimport Channel
from avinas_cli.hosting.player cimport Player

cdef dict _USUAL

cdef class RemotePlayer(Player):
    cdef readonly object launcher
    cdef readonly Channel channel
    cdef readonly double cpu_between_turns
    cdef readonly int replies
    cdef object core, to_start, to_move
    cdef bytes unread
    cdef bint is_python, sandboxed, hears_deal_over
    cdef int memory_file
    cdef double first_look, memory, cpu_at_start, metered_cpu, metered_seconds

    cpdef int decide(self, Deal deal) except -1
    cdef void _send(self, bytes request)

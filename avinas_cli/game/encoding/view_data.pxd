cimport cython

from avinas_cli.game.bits cimport lowest
from avinas_cli.game.tricks cimport players_of
from avinas_cli.game.view cimport View

cdef tuple _NAME, NAMES, SEATS

@cython.locals(place=int)
cdef list _names(bytes cards, int start, int stop)

@cython.locals(at=int, complete=int, seat=int)
cpdef view_data(View view)

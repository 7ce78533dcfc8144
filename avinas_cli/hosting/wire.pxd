cimport cython

from avinas_cli.game.bits cimport bit, lowest
from avinas_cli.game.deal cimport Deal
from avinas_cli.game.scoring cimport restore_sheet
from avinas_cli.game.tricks cimport players_of
from avinas_cli.game.view cimport View

cdef tuple _NAME, NAMES, SEATS
cdef dict _INDEX, SEAT_NUMBER

@cython.locals(place=int)
cdef list _names(bytes cards, int start, int stop)

@cython.locals(at=int, complete=int, seat=int)
cpdef bytes encode_request(Deal deal)

cdef bytes _indexes(list names)

@cython.locals(mask=cython.uint)
cdef unsigned int _mask(list names) except? 0

@cython.locals(view=View)
cpdef View decode_request(bytes line)

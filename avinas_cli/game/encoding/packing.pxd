cimport cython

from avinas_cli.game.scoring cimport restore_sheet
from avinas_cli.game.view cimport View

cdef object _pack, _unpack
cdef tuple _PHASES
cdef dict _PHASE_NUMBER

cpdef bytes pack_view(View view)

@cython.locals(view=View, phase=int)
cpdef View unpack_view(bytes packed, terms)

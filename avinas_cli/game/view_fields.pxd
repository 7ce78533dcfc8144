cimport cython

from avinas_cli.game.bits cimport mask_of
from avinas_cli.game.scoring cimport Sheet
from avinas_cli.game.tricks cimport played_by

cdef unsigned int _ALL

@cython.no_gc
cdef class ViewFields:
    cdef readonly object _terms, _phase
    cdef readonly Sheet _sheet
    cdef readonly bytes _checked, _bids, _knocks, _played
    cdef readonly unsigned int _hand, _legal
    cdef readonly int _deal_number, _dealer, _seat, _turn, _declarer, _trump, _signal
    cdef readonly int _ns_points, _ew_points
    cdef readonly bint _can_stop, _can_lead_face_down

    cdef unsigned int _outstanding(self) except? 1
    cpdef unsigned int _dealt(self, int seat) except? 1
    cdef void _fill(self, tuple values)

cimport cython

from avinas_cli.game.bids cimport held_count, length_in, permitted_suits
from avinas_cli.game.bits cimport (
    best_place, bit, contenders, count, lowest, mask_of, plain, stronger_than, trumps,
)
from avinas_cli.game.dealing cimport is_seven
from avinas_cli.game.scoring cimport Sheet
from avinas_cli.game.tricks cimport void_shown
from avinas_cli.game.view cimport View

cdef int _HELD, _LEGAL, _MAY_HOLD, _PLAYED_BY, _ON_TABLE, _LED, _TRICK, _SIDE_WON, _WOULD_WIN
cdef int _MASTER, _SHOWN, _COLUMNS, _PHASE, _TRUMP, _DECLARER, _DEALER, _LEADER, _KNOCKED, _BIDS
cdef int _SIGNAL, _SEVENS, _POINTS, _CAN, _PAGAT, _FOR_RAMS, _SHEET
cdef int _FIRST_KNOCK, _FIRST_BID, _FIRST_TRUMP, _STOP
cdef object BID, KNOCK, OVER, PLAY, TRUMP, _PAGAT_RULES, _RAMS
cdef unsigned int _ALL_SEVENS
cdef dict _PHASES

@cython.locals(shown=cython.uint, place=int, card=int)
cpdef void write_observation(View view, float[::1] out, Py_ssize_t at)

cdef void _mark(float[::1] out, Py_ssize_t at, unsigned int cards) noexcept

@cython.locals(
    start=int, stop=int, place=int, seat=int, leader=int, winner=int, offset=int, row=Py_ssize_t,
    voids=cython.uint[4],
)
cdef void _write_holders(View view, unsigned int outstanding, float[::1] out, Py_ssize_t at)

@cython.locals(cards=cython.uint, suit=cython.uint, winners=cython.uint, start=int, best=int)
cdef void _write_strengths(View view, unsigned int outstanding, float[::1] out, Py_ssize_t at)

@cython.locals(me=int, ns=int, ew=int, place=int, phase=int, deals=int, stake=int, sheet=Sheet)
cdef void _write_facts(View view, float[::1] out, Py_ssize_t at)

@cython.locals(signal=int, cards=cython.uint)
cpdef void write_mask(View view, bint honest, signed char[::1] out, Py_ssize_t at)

@cython.locals(pagat=bint, high=int, held=int, least=int, bid=int, suit=int)
cdef void _mask_auction(View view, bint honest, signed char[::1] out, Py_ssize_t at)

cimport cython

from avinas_cli.game.bits cimport as_bytes

cdef int _HIDDEN

cpdef int dealer_of(int deal_number) noexcept

@cython.locals(
    stream=bytes, keys=cython.ulonglong[32], pack=cython.int[32], key=cython.ulonglong,
    card=int, at=int, place=int, cards=cython.uchar[32],
)
cpdef bytes deal_cards(str match_seed, int deal_number)

@cython.locals(dealt=dict)
cpdef bytes match_cards(str match_seed, int deal_number)

cpdef bint is_seven(int card) noexcept

@cython.locals(checked=cython.uchar[8], place=int, card=int, shown=bint)
cpdef bytes checked_cards(bytes cards, int dealer, int viewer)

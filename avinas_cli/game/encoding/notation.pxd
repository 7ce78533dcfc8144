cimport cython

from avinas_cli.game.bits cimport as_bytes

cdef int[128] _RANK_AT, _SUIT_AT
cdef bytes _LETTERS

@cython.locals(text=cython.uchar[24], size=int, place=int, card=int)
cpdef str write_cards(bytes cards, int start, int stop)

@cython.locals(rank=int, suit=int)
cpdef int card_at(str text, int place) except -2

cpdef int row_length(str text) except -1

@cython.locals(place=int)
cpdef bint is_standard(str text) except -1

cpdef str standardise(str text)

@cython.locals(cards=bytearray, place=int)
cpdef bytes read_cards(str text)

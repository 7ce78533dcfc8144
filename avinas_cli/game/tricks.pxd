cimport cython

from avinas_cli.game.bits cimport best_place, bit, mask_of, suit_to_follow, trumps

cdef tuple PACK, SEATS

@cython.locals(seats=bytearray, place=int)
cpdef bytes players_of(bytes played, int declarer, int trump)

@cython.locals(start=int)
cpdef tuple completed_tricks(bytes played, int declarer, int trump)

@cython.locals(mask=cython.uint, place=int)
cpdef unsigned int played_by(int seat, bytes played, int declarer, int trump) except? 1

@cython.locals(voids=cython.uint, place=int)
cpdef unsigned int voids_of(int seat, bytes played, int declarer, int trump) except? 1

@cython.locals(card=int)
cpdef unsigned int void_shown(bytes played, int place, int trump) except? 1

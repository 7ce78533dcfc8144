cimport cython

from avinas_cli.game.bits cimport (
    best_place, bit, cards_in, contenders, count, lowest, playable, points_of, strength_of,
    stronger_than, trumps,
)
from avinas_cli.solver.search cimport Search

cdef int[128] _SEARCH_BIT

@cython.final
cdef class Position:
    cdef list _hands
    cdef bytes _table
    cdef int _trump, _declarer, _leader, _points, _turn, _tricks
    cdef Search _point_search, _trick_search

    cdef void _set(self, list hands, int trump, int declarer, int leader, bytes table, int points)
    cdef unsigned int _legal(self) except? 0
    cdef int _require_legal(self, card) except -2
    cdef int _seat(self) noexcept
    cdef list _line(self, int card)
    cdef Search _solver(self)

    @cython.locals(
        hands=cython.uint[4], cards=cython.uint, choices=cython.uint, leader=int, points=int,
        given=int, trick=int, lead=int, best=int, winner=int, taken=int, place=int, seat=int,
        card=int,
    )
    cpdef int _play_out(self, unsigned long long luck) except -1

    @cython.locals(offset=int, cards=cython.uint, hand=cython.uint)
    cdef Search _new_search(self, bint count_cards)

@cython.locals(position=Position)
cpdef Position make_position(list hands, int trump, int declarer, int leader, bytes table, int points)

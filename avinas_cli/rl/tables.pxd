cimport cython

from avinas_cli.game.dealing cimport deal_cards
from avinas_cli.game.game cimport Game
from avinas_cli.game.match cimport Scorekeeper
from avinas_cli.game.encoding.observation cimport write_mask, write_observation

cdef Py_ssize_t _SIZE
cdef dict _FIRST

@cython.locals(game=Game, keeper=Scorekeeper)
cpdef Game new_game(episodes)

@cython.locals(game=Game, place=Py_ssize_t, action=cython.longlong)
cpdef Py_ssize_t first_refused(
    list games, const long long[::1] actions, const signed char[:, ::1] masks
) except -2

@cython.locals(
    game=Game, keeper=Scorekeeper, place=Py_ssize_t, action=int, first=int, seat=int, reward=float
)
cpdef void apply_all(
    list games, const long long[::1] actions, episodes, bint restart, float[:, ::1] rewards,
    signed char[::1] done,
)

@cython.locals(game=Game, place=Py_ssize_t, width=Py_ssize_t)
cpdef void write_all(
    list games, bint honest, float[::1] observations, signed char[::1] masks, signed char[::1] seats
)

@cython.locals(game=Game)
cpdef bytes dealt_cards(list games)

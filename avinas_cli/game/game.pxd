cimport cython

from avinas_cli.game.bids cimport length_in
from avinas_cli.game.bits cimport cards_in
from avinas_cli.game.deal cimport Deal
from avinas_cli.game.dealing cimport deal_cards
from avinas_cli.game.match cimport Scorekeeper

cdef object BID, OVER, PLAY, TRUMP, Card, action_of
cdef tuple SEATS
cdef dict ANSWERS

cdef class Game:
    cdef Scorekeeper _keeper
    cdef Deal _deal
    cdef str _seed
    cdef bint _is_seeded
    cdef tuple _finished

    cdef void _begin(self, Scorekeeper keeper, Deal deal, str seed, bint is_seeded)
    cdef void _move_on(self)

    @cython.locals(twin=Game)
    cpdef Game copy(self)

@cython.locals(game=Game)
cpdef Game game_at(Scorekeeper keeper, Deal deal, str seed)

@cython.locals(game=Game)
cpdef Game restore_game(tuple start, str seed, bint is_seeded, list played)

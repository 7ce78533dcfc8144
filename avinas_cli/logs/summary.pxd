from avinas_cli.game.bids cimport held_count
from avinas_cli.game.bits cimport mask_of
from avinas_cli.game.encoding.notation cimport read_cards

cdef int _held(deal, seat, bint pagat) except -1

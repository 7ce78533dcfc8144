from avinas_cli.game.encoding.packing cimport unpack_view
from avinas_cli.game.view cimport View

cdef object OVER, PLAY, Card
cdef dict METHODS

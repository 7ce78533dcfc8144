from util import PLACE

from avinas_cli import Bot


class Mine(Bot):
    def play(self, view):
        return view.legal_cards[PLACE]

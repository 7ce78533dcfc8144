from plug_tables import PLACE

from avinas_cli import Bot


class Plug(Bot):
    def play(self, view):
        return view.legal_cards[PLACE]

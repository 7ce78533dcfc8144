from pathlib import Path

import helper

from avinas_cli import Bot


class Ann(Bot):
    def play(self, view):
        return view.legal_cards[helper.PLACE + int(Path("tables/t.txt").read_text())]

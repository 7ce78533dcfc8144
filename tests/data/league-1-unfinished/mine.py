from pathlib import Path

import helper

from avinas_cli import Bot


class Mine(Bot):
    def play(self, view):
        return helper.pick(view.legal_cards, int(Path(__file__).with_name("place.txt").read_text()))

from pathlib import Path

from avinas_cli import Bot


class Loose(Bot):
    def play(self, view):
        return view.legal_cards[int(Path(__file__).with_name("loose.txt").read_text())]

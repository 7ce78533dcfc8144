from pathlib import Path

from avinas_cli import Bot


class Cat(Bot):
    def play(self, view):
        return view.legal_cards[int(Path(".place").read_text())]

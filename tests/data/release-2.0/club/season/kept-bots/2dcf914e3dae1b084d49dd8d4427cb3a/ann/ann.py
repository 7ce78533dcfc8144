from pathlib import Path

from avinas_cli import Bot


class Ann(Bot):
    def play(self, view):
        return view.legal_cards[int(Path(__file__).with_name("place.txt").read_text())]

import json
from pathlib import Path

from avinas_cli import Bot


class Linear(Bot):
    def __init__(self):
        self.weights = json.loads(Path("weights.json").read_text())

    def play(self, view):
        def value(card):
            facts = view.would_win(card), card.points, view.strength(card)
            return sum(w * fact for w, fact in zip(self.weights.values(), facts, strict=True))

        return max(view.legal_cards, key=value)

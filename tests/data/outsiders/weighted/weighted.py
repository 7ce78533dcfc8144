from statistics import load_weights

from avinas_cli import Bot


class Weighted(Bot):
    """Has data, and a neighbour with the name of a library module."""

    def __init__(self):
        self.weights = load_weights()

    def play(self, view):
        return max(view.legal_cards, key=lambda card: self.weights[card.rank])

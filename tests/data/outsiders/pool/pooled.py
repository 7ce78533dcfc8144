import multiprocessing

from avinas_cli import Bot


def worth(card):
    return card.points


class Pooled(Bot):
    def __init__(self):
        self.pool = multiprocessing.get_context("fork").Pool(2)

    def play(self, view):
        cards = view.legal_cards
        return min(zip(self.pool.map(worth, cards), cards, strict=True))[1]

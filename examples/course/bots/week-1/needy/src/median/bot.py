from sortedcontainers import SortedList

from avinas_cli import Bot


class Median(Bot):
    def play(self, view):
        cards = SortedList(view.legal_cards, key=view.strength)
        return cards[len(cards) // 2]

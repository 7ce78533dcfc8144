# Tidied up.
from avinas_cli import Bot


class Taker(Bot):
    """Takes the trick if it can, and otherwise gives little away."""

    def play(self, view):
        winners = [card for card in view.legal_cards if view.would_win(card)]
        if winners:
            return max(winners, key=view.strength)
        return min(view.legal_cards, key=lambda card: card.points)

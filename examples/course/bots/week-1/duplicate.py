from avinas_cli import Bot


class AllMyOwnWork(Bot):
    """Takes the trick if it can, and otherwise gives little away."""

    def play(self, view):
        good = [card for card in view.legal_cards if view.would_win(card)]
        if good:
            return max(good, key=view.strength)
        return min(view.legal_cards, key=lambda card: card.points)

from avinas_cli import Bot


class Latecomer(Bot):
    """Gives as few points away as it can."""

    def play(self, view):
        return min(view.legal_cards, key=lambda card: card.points)

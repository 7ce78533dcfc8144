from avinas_cli import Bot, Card, View


class Greedy(Bot):
    """Takes tricks cheaply, and throws points to its partner."""

    def play(self, view: View) -> Card:
        cards = view.legal_cards
        if view.winning is None:
            return max(cards, key=view.strength)
        if view.winning is view.seat.partner:
            return max(cards, key=lambda card: (card.points, -view.strength(card)))
        if winners := [card for card in cards if view.would_win(card)]:
            return min(winners, key=view.strength)
        return min(cards, key=lambda card: (card.points, view.strength(card)))

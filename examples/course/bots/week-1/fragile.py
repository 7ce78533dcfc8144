from avinas_cli import Bot


class Follower(Bot):
    """Forgets that it may have no card of the suit that was led."""

    def play(self, view):
        if not view.table or view.table[0] is None:
            return view.legal_cards[0]
        led = view.suit_of(view.table[0])
        return max(card for card in view.legal_cards if view.suit_of(card) is led)

from avinas_cli import Bot, Card, View


class RandomBot(Bot):
    """Plays a random legal card; never knocks or stops."""

    def play(self, view: View) -> Card:
        cards = view.legal_cards
        # Python promises the same sequence in every version for `random()` alone.
        return cards[int(self.rng.random() * len(cards))]

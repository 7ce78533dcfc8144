from avinas_cli import Bot


class AllMyOwnWork(Bot):
    """Was sent in a hurry: a view has no `winning_cards`."""

    def play(self, view):
        return view.winning_cards[0]

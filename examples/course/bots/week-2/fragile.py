from avinas_cli import Bot


class Follower(Bot):
    """Now it knows that it may have no card of the suit that was led."""

    def play(self, view):
        return max(view.legal_cards, key=view.strength)

from avinas_cli import Bot


class New(Bot):
    def play(self, view):
        return view.legal_cards[0]

from avinas_cli import Bot


class Old(Bot):
    def play(self, view):
        return view.legal_cards[0]

import time

from avinas_cli import Bot


class Ponderer(Bot):
    """Thinks about its first lead for longer than the course allows."""

    def play(self, view):
        began = time.process_time()
        while len(view.hand) == 8 and not view.table and time.process_time() < began + 0.3:
            pass
        return view.legal_cards[0]

import random
import time

from avinas_cli import Bot


class Thinker(Bot):
    """Thinks for most of its time once in each match, and draws from the global generator."""

    rested = True

    def play(self, view):
        began = time.process_time()
        while self.rested and time.process_time() - began < 0.07:
            pass
        self.rested = False
        return random.choice(view.legal_cards)

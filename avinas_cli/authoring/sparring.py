"""The opponent in `avinas check`."""

from avinas_cli.bot import Bot
from avinas_cli.game.actions import SIGNALS, FaceDown
from avinas_cli.game.cards import Card
from avinas_cli.game.view import View


class Sparring(Bot):
    """Does often what a sensible bot does seldom, so that every kind of decision comes up."""

    def knock(self, view: View) -> bool:
        return self.rng.random() < 0.1

    def play(self, view: View) -> Card | FaceDown:
        card = view.legal_cards[int(self.rng.random() * len(view.legal_cards))]
        if view.can_lead_face_down:
            return FaceDown(card, SIGNALS[int(self.rng.random() * len(SIGNALS))])
        return card

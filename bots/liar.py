from avinas_cli import View

from .heuristic import Heuristic


class Liar(Heuristic):
    """Plays like heuristic, but overbids on a share `rate` of its turns to bid."""

    def __init__(self, rate: float = 0.25) -> None:
        if not 0 <= rate <= 1:
            raise ValueError("rate must be from 0 to 1")
        self.rate = rate

    def bid(self, view: View) -> int | None:
        held = max(map(view.length, view.legal_suits))
        lies = [bid for bid in view.legal_bids if bid > held]
        if lies and self.rng.random() < self.rate:
            return lies[0]
        return super().bid(view)

"""The class that a learned policy extends. It is apart from `bot`, which needs no NumPy."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from avinas_cli.bot import Bot
from avinas_cli.game.encoding.arrays import action_mask, allowed_action, observe
from avinas_cli.game.view import View


class PolicyBot(Bot):
    """A bot whose every decision is made by `act`. It never bids falsely."""

    def act(self, observation: NDArray[np.float32], mask: NDArray[np.int8]) -> Any:
        """The number of an action that the mask allows."""
        raise NotImplementedError(f"{type(self).__name__} must define act(self, observation, mask)")

    def play(self, view: View) -> Any:
        """Asks `act`, as `bid`, `choose_trump` and `knock` do."""
        return allowed_action(self.act(observe(view), action_mask(view)), action_mask(view))

    bid = choose_trump = knock = play

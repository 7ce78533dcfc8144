"""A view and its legal actions as NumPy arrays."""

from numbers import Integral

import numpy as np
from numpy.typing import NDArray

from avinas_cli.game.actions import ANSWERS, Action, IllegalMove, action_of
from avinas_cli.game.encoding.observation import (
    FIRST_ACTION,
    OBSERVATION_SIZE,
    write_mask,
    write_observation,
)
from avinas_cli.game.view import View

ACTIONS: tuple[Action, ...] = tuple(answer for phase in FIRST_ACTION for answer in ANSWERS[phase])


def observe(view: View) -> NDArray[np.float32]:
    """What the seat knows, as 588 numbers from 0 to 1."""
    observation = np.zeros(OBSERVATION_SIZE, np.float32)
    write_observation(_checked(view), observation, 0)
    return observation


def action_mask(view: View, honest: bool = True) -> NDArray[np.int8]:
    """1 for each of the `ACTIONS` that the seat may take now. `honest` leaves out false bids."""
    mask = np.zeros(len(ACTIONS), np.int8)
    write_mask(_checked(view), honest, mask, 0)
    return mask


def action_number(view: View, action: Action) -> int:
    """The place in `ACTIONS` of what a bot answers to that view. Raises ValueError."""
    try:
        return FIRST_ACTION[_checked(view).phase] + action_of(view.phase, action)
    except (IllegalMove, KeyError):
        raise ValueError(f"{action!r} is no action in the phase {view.phase}") from None


def _checked(view: View) -> View:
    if not isinstance(view, View):
        raise TypeError(f"give a View, such as game.view(), not {type(view).__name__}")
    return view


def whole_number(number: object) -> int:
    if isinstance(number, np.ndarray) and number.size == 1:
        number = number.item()
    if not isinstance(number, Integral):
        raise ValueError(f"give an action as a whole number, not as {number!r}")
    return int(number)


def allowed_action(number: object, mask: NDArray[np.int8]) -> Action:
    """Raises ValueError unless the mask allows that number."""
    if 0 <= (whole := whole_number(number)) < len(mask) and mask[whole]:
        return ACTIONS[whole]
    raise ValueError(refusal(whole, mask))


def refusal(number: int, mask: NDArray[np.int8]) -> str:
    return f"action {number} is not allowed now; its mask allows {np.flatnonzero(mask).tolist()}"

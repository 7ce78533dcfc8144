"""A hint for one decision, with the figures behind it."""

from typing import NamedTuple

from avinas_cli.game.actions import PLAY
from avinas_cli.game.view import View
from avinas_cli.solver.card_values import declarers_of, rungs_in_reach
from avinas_cli.solver.grading import face_up, valuation_of
from avinas_cli.solver.stakes import PIP_RUNGS, Outcome, Stakes
from avinas_cli.solver.valuation import Value


class Hint(NamedTuple):
    action: int
    values: dict[int, Value]  # of each action, face up. Empty if no method holds
    endings: list[Outcome]  # if there are no values: those that its side can hope for or fear
    is_in_vain: bool = False  # whether the seat's own false bid has lost the match already


def hint_for(view: View, proposed: int, worlds: int) -> Hint:
    """The best card by the valuation. A strong bot has `proposed` an action, which settles ties.

    Its bid or its knock stands unless it is a mistake, since those are valued more roughly.
    """
    if not (valuation := valuation_of(view, worlds)):
        stakes = Stakes(view)
        if view.phase is PLAY:
            endings = [stakes.after(declarers_of(view), rung) for rung in rungs_in_reach(view)]
        else:
            endings = [stakes.after(view.side, rung) for rung in PIP_RUNGS]
        return Hint(proposed, {}, endings)
    action, other = proposed, valuation.best_alternative(face_up(view.phase, proposed))
    is_better_card = other and view.phase is PLAY and other.gain >= valuation.stakes.negligible
    if other and (other.is_clear or is_better_card):
        action = other.action
    actions = dict.fromkeys([face_up(view.phase, action), *valuation.actions])
    return Hint(action, {one: valuation.value(one) for one in actions}, [])

"""What each ending of a deal is worth to one seat's side, by match equity."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from avinas_cli.game.rules import PlayedFor, Terms
from avinas_cli.game.scoring import declarers_win
from avinas_cli.game.seats import Side
from avinas_cli.game.view import View
from avinas_cli.solver.equity import worth

# The declarers' points at which the penalty of a no-sevens game changes.
PIP_RUNGS = (0, 1, 31, 61, 90, 120)
_NEGLIGIBLE = {PlayedFor.MATCHES: 0.001, PlayedFor.RAMS: 0.01}


class Outcome(NamedTuple):
    worth: float  # the side's chance of winning the match, or the rams that it can expect
    is_won: bool  # the deal


class Stakes:
    def __init__(self, view: View) -> None:
        self.view = view
        self.terms = Terms(
            view.rules, view.false_bids, view.max_deals, view.played_for, view.match_stake
        )
        self.negligible = _NEGLIGIBLE[view.played_for]
        self._known: dict[tuple[Side, int, int, int | None], Outcome] = {}

    def after(
        self, declarers: Side, points: int, knocks: int = 0, defenders_points: int | None = None
    ) -> Outcome:
        """The outcome if the declarers take these points. With a knock, 120 means every trick."""
        if (key := (declarers, points, knocks, defenders_points)) not in self._known:
            view = self.view
            sheet = view.sheet.after_deal(
                declarers,
                points,
                sevens=view.sevens,
                knocks=knocks,
                defenders_points=defenders_points,
            )
            is_made = declarers_win(points, knocks > 0, points == 120)
            self._known[key] = Outcome(
                worth(sheet, view.side, self.terms, view.deal_number),
                is_won=is_made == (declarers is view.side),
            )
        return self._known[key]

    def if_void(self) -> Outcome:
        view = self.view
        return Outcome(worth(view.sheet, view.side, self.terms, view.deal_number), is_won=False)

    def points_are_wanted(self, declarers: Side, rungs: Sequence[int]) -> bool:
        """Whether each side does best to take all the points it can, as the solver supposes."""
        sign = 1 if declarers is self.view.side else -1
        worths = [sign * self.after(declarers, rung).worth for rung in rungs]
        return all(lower <= higher + self.negligible for lower, higher in pairwise(worths))

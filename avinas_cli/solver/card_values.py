"""Values cards and stops: by the solver where each side wants points, and else in the ending."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence

from avinas_cli.game.actions import STOP_ACTION
from avinas_cli.game.cards import PACK, Card
from avinas_cli.game.rules import Rules
from avinas_cli.game.seats import Side
from avinas_cli.game.view import View
from avinas_cli.solver.position import Position
from avinas_cli.solver.stakes import PIP_RUNGS, Outcome, Stakes
from avinas_cli.solver.valuation import Valuation, sampled_deals

MOST_TRICKS_IN_AN_ENDING = 4  # one more takes ten times as long

_WORST, _BEST = Outcome(float("-inf"), False), Outcome(float("inf"), True)


def valuation_of_cards(stakes: Stakes, count: int) -> "CardValuation | None":
    """None if no method holds: some side does not want points, and many tricks are left."""
    view = stakes.view
    if view.sevens:
        return BySolver(stakes, count, (0, 120) if view.knocks else (0, 61))
    rungs = rungs_in_reach(view)
    wants_points = stakes.points_are_wanted(declarers_of(view), rungs)
    # The solver does not foresee a stop, which the pagat rules allow at any turn.
    if len(view.hand) <= MOST_TRICKS_IN_AN_ENDING and (
        view.rules is Rules.PAGAT or not wants_points
    ):
        return ByEveryLine(stakes, count, rungs)
    return BySolver(stakes, count, rungs) if wants_points else None


def declarers_of(view: View) -> Side:
    return view.side if view.declaring else view.side.other


def rungs_in_reach(view: View) -> list[int]:
    """The declarers' points now, and each total at which the pips could still change."""
    declarers = declarers_of(view)
    least, most = view.points(declarers), 120 - view.points(declarers.other)
    return [least, *(rung for rung in PIP_RUNGS if least < rung <= most)]


def highest_rung(world: Position, rungs: Sequence[int], after: Card | None = None) -> int:
    """The highest of these totals that the declarers can force, or else the first."""
    missed = bisect_left(rungs, True, lo=1, key=lambda rung: not world.can_reach(rung, after=after))
    return rungs[missed - 1]


class CardValuation(Valuation[Position]):
    """`rungs` are the declarers' totals that give different penalties, from the least."""

    def __init__(self, stakes: Stakes, count: int, rungs: Sequence[int]) -> None:
        view = stakes.view
        cards = [card.index for card in view.legal_cards]
        super().__init__(stakes, [*cards, STOP_ACTION] if view.can_stop else cards, count)
        self.rungs = rungs
        self.declarers = declarers_of(view)

    def sample(self) -> Iterator[Position]:
        return sampled_deals(self.view)

    def endings(self) -> Iterable[Outcome]:
        return map(self._ending, self.rungs)

    def _if_stopped(self, world: Position) -> Outcome:
        unplayed = sum(
            card.points for cards in (*world.hands.values(), world.table) for card in cards
        )
        return self.stakes.after(self.declarers, world.points, 0, 120 - world.points - unplayed)

    def _ending(self, points: int) -> Outcome:
        return self.stakes.after(self.declarers, points, len(self.view.knocks))


class BySolver(CardValuation):
    def outcome(self, world: Position, action: int) -> Outcome:
        if action == STOP_ACTION:
            return self._if_stopped(world)
        return self._after(world, PACK[action])

    def _after(self, world: Position, card: Card | None) -> Outcome:
        """With None, after the best card."""
        if self.view.knocks:
            return self._ending(self.rungs[world.can_take_all(after=card)])
        return self._ending(highest_rung(world, self.rungs, card))

    def rivals(self, action: int) -> Iterable[int]:
        """Only a card that does better in some deal need be tried in them all."""
        best_ending, found = max(self.endings()), set[int]()
        for world, own in zip(self.worlds, self.outcomes(action), strict=True):
            if own < best_ending and own < self._after(world, None):
                untried = set(self.actions) - found - {STOP_ACTION}  # it can be made later
                found.update(other for other in untried if self.outcome(world, other) > own)
        return sorted(found)


class ByEveryLine(CardValuation):
    """Plays out every line of an ending, with each side choosing by what the match is worth."""

    def outcome(self, world: Position, action: int) -> Outcome:
        if action == STOP_ACTION:
            return self._if_stopped(world)
        return self._best(world.play(PACK[action]), _WORST, _BEST)

    def _best(self, world: Position, least: Outcome, most: Outcome) -> Outcome:
        """Alpha-beta: this side can already get `least`, and the other can hold it to `most`."""
        if not (cards := world.legal_cards):
            return self.stakes.after(self.declarers, world.points)
        side = world.turn.side
        may_stop = side is self.declarers and self.view.rules is Rules.PAGAT
        choices: list[Card | None] = [None, *cards] if may_stop else [*cards]
        for card in choices:
            found = self._best(world.play(card), least, most) if card else self._if_stopped(world)
            if side is self.view.side:
                least = max(least, found)
            else:
                most = min(most, found)
            if least >= most:
                break
        return least if side is self.view.side else most

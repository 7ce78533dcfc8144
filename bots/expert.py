import math
from bisect import bisect
from pathlib import Path
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from avinas_cli import (
    ACTIONS,
    STOP,
    Bot,
    Card,
    FaceDown,
    PlayedFor,
    Rules,
    Sampler,
    Signal,
    Stop,
    Suit,
    View,
    action_mask,
    observe,
)

from .equity import Floats, final_table, stakes_of, wants_to_knock
from .features import CHOICES, STOP_ACTION, inputs_of
from .ladder import climb
from .network import load_network, odds_of

Choice = TypeVar("Choice")

_FINAL = final_table(for_rams=False), final_table(for_rams=True)
_HORIZON = 24  # deals; nearer than this to the limit, the sheet as it stands begins to count
# The declarers' points at which the penalty changes.
_SEVENS_RUNGS, _PIP_RUNGS = (0, 61), (0, 1, 31, 61, 90, 120)
_EFFORT = (2, 6, 10, 8, 6, 6, 4)  # times `worlds`, by trick: late deals are far cheaper to solve
_TRUST = 0.1  # what a unit of the network's liking is worth, beside one deal's stake
_OPENING_RANGE = 6  # in the costly first trick, only cards that it likes nearly best are solved
_PATIENCE = 0.8  # a card is dropped when it trails by this times the root of the deals so far
_PLAYOUT_WORLDS, _PLAYOUTS = 12, 10  # whatever the budget, since more gain little
_UNWEIGHTED_EVERY = 4  # deals, since a stranger may not play as the network expects
_SWEEP_IN_SIGHT, _KNOCK_WORLDS = 0.15, 48  # whatever the budget, since so few hands qualify
_BLIND_FAILURES = 4  # sweeps that fail in real play, for each that fails with open cards
_KNOCK_EVIDENCE = 50  # times the odds of a sweep, since the network learned from random knocks


class Expert(Bot):
    """A trained network bids, knocks and guesses the hidden hands; the solver checks its cards.

    `worlds` sets how hard it thinks; with 0 it plays from the network alone. A subclass may set
    `weights` to a file that the training script wrote.
    """

    weights: str | Path = Path(__file__).with_name("expert.npz")

    def __init__(self, worlds: int = 36) -> None:
        if worlds < 0:
            raise ValueError("worlds must be 0 or more")
        self.worlds, self._network = worlds, load_network(Path(self.weights).read_bytes())
        self._stakes_for: tuple[object, Floats] | None = None

    def bid(self, view: View) -> int | None:
        bid = ACTIONS[_favourite(self._consult(view)[0])]
        assert bid is None or isinstance(bid, int)
        return bid

    def choose_trump(self, view: View) -> Suit:
        suit = ACTIONS[_favourite(self._consult(view)[0])]
        assert isinstance(suit, Suit)
        return suit

    def knock(self, view: View) -> bool:
        odds = float(odds_of(self._consult(view)[2])[0]) * (
            1 if view.declaring else _KNOCK_EVIDENCE
        )
        sweep = odds / (1 + odds)
        if not view.declaring or not self.worlds or sweep < _SWEEP_IN_SIGHT:
            return self._knock_pays(view, sweep)
        # Sweeps are too rare for the network to be sure of one, so the solver is asked.
        sampler, doubts = Sampler(view), 0
        for _ in range(_KNOCK_WORLDS):
            doubts += _BLIND_FAILURES * (not sampler.position(self.rng).can_take_all())
            if not self._knock_pays(view, max(0, 1 - doubts / _KNOCK_WORLDS)):
                return False
        return True

    def play(self, view: View) -> Card | FaceDown | Stop:
        if view.can_stop and view.sevens:
            return STOP  # it is offered only once the game is won
        liking, holders, _ = self._consult(view)
        if (action := _favourite(liking)) == STOP_ACTION:
            return STOP
        trick = 8 - len(view.hand)
        least = -math.inf if trick else liking[action] - _OPENING_RANGE
        cards = {Card(at): like for at, like in liking.items() if at < 32 and like > least}
        # Less hangs on a game for pips, and each of its deals takes several questions.
        worlds = self.worlds * _EFFORT[trick] // (1 if view.sevens else 3) if len(cards) > 1 else 0
        card = self._checked(view, cards, holders, worlds) if worlds else Card(action)
        if view.can_lead_face_down:
            return FaceDown(card, Signal.HIGH if card.points >= 10 else Signal.LOW)
        return card

    def _knock_pays(self, view: View, sweep: float) -> bool:
        chances = np.array([sweep], np.float32)
        return bool(wants_to_knock(self._stakes(view), chances, np.array([view.declaring]))[0])

    def _stakes(self, view: View) -> Floats:
        sheet, us, them = view.sheet, view.side, view.side.other
        terms = view.max_deals, view.rules, view.played_for, view.match_stake
        key = sheet, us, view.sevens, view.deal_number, terms
        if not self._stakes_for or self._stakes_for[0] != key:
            tables = self._network.equity[view.rules]
            if (left := view.max_deals - view.deal_number) < _HORIZON:
                tables = _FINAL + math.sqrt(left / _HORIZON) * (tables - _FINAL)
            table = tables[0]
            if view.played_for is PlayedFor.RAMS:
                table = tables[1] + view.match_stake * table
            state = sheet.pips(us), sheet.pips(them), sheet.rams(them) - sheet.rams(us), view.sevens
            self._stakes_for = key, stakes_of(table, *np.array(state)[:, None])
        return self._stakes_for[1]

    def _consult(
        self, view: View
    ) -> tuple[dict[int, float], NDArray[np.float64], NDArray[np.float64]]:
        """Log-odds of each allowed action, of who holds each card, and of a sweep."""
        inputs = inputs_of(observe(view)[None], action_mask(view)[None], self._stakes(view))
        outputs = self._network.outputs(inputs.features[0])
        actions, allowed = inputs.actions[0], inputs.allowed[0]
        liking = dict(
            zip(actions[allowed].tolist(), outputs[:CHOICES][allowed].tolist(), strict=True)
        )
        holders = np.empty((3, 32))
        holders[:, actions[:32]] = outputs[CHOICES:-1].reshape(3, 32)
        return liking, holders, outputs[-1:]

    def _ladder(self, view: View) -> tuple[tuple[int, ...], list[float]]:
        """The rungs of this game, and what each is worth to us: 128ths, so sums are exact."""
        stakes = self._stakes(view)[0].tolist()
        won, lost = stakes[:5], stakes[5:]
        made, failed = (won, lost) if view.declaring else (lost, won)
        if view.sevens:
            return _SEVENS_RUNGS, [failed[len(view.knocks) + 1], made[len(view.knocks)]]
        return _PIP_RUNGS, [failed[4], failed[3], failed[1], *made[:3]]

    def _checked(
        self, view: View, liking: dict[Card, float], holders: NDArray[np.float64], worlds: int
    ) -> Card:
        """The card that does best in sampled deals, with the network's liking counted in."""
        rungs, worth = self._ladder(view)
        # The solver supposes that each side wants points. Playouts can aim at any result, but
        # know nothing of stopping.
        if not (wants_points := worth == sorted(worth, reverse=not view.declaring)):
            if view.sevens or view.rules is Rules.PAGAT:
                return _favourite(liking)
            worlds = _PLAYOUT_WORLDS
        seats, unseen = (view.seat.left, view.seat.partner, view.seat.right), view.unseen
        odds = odds_of(holders - holders.max(axis=0)).tolist()
        weights = {
            seat: {c: row[c.index] for c in unseen} for seat, row in zip(seats, odds, strict=True)
        }
        samplers = Sampler(view, weights), Sampler(view)
        values = {card: _TRUST * like for card, like in liking.items()}
        for number in range(1, worlds + 1):
            world = samplers[number % _UNWEIGHTED_EVERY == 0].position(self.rng)
            rung = rungs.index(61)
            for card in values:
                if view.knocks:
                    values[card] += worth[world.can_take_all(after=card)]
                elif wants_points:
                    values[card] += worth[rung := climb(world, card, rungs, rung)]
                else:
                    ends = world.playouts(self.rng, _PLAYOUTS, after=card)
                    values[card] += sum([worth[bisect(rungs, end) - 1] for end in ends]) / _PLAYOUTS
            if number % _UNWEIGHTED_EVERY == 0:
                least = max(values.values()) - _PATIENCE * math.sqrt(number)
                values = {card: value for card, value in values.items() if value >= least}
                if len(values) == 1:
                    break
        return _favourite(values)


def _favourite(values: dict[Choice, float]) -> Choice:
    return max(values, key=values.__getitem__)

"""Values what is said before the first lead: knocks, bids and the naming of trumps."""

from collections.abc import Iterable, Iterator
from functools import cache

from avinas_cli.game.actions import BID, KNOCK
from avinas_cli.game.bids import counted_suit, held_count
from avinas_cli.game.cards import SUIT_NUMBER
from avinas_cli.game.rules import Rules
from avinas_cli.game.seats import SEAT_NUMBER, SEATS, SIDES
from avinas_cli.game.view import View
from avinas_cli.solver.card_values import declarers_of, highest_rung
from avinas_cli.solver.position import Position, make_position
from avinas_cli.solver.sampler import Sampler
from avinas_cli.solver.stakes import PIP_RUNGS, Outcome, Stakes
from avinas_cli.solver.valuation import Valuation, generator_for, sampled_deals

Hands = tuple[int, ...]  # a mask for each seat

_USUAL_BID = 4  # the least that the other seats are supposed to bid, as `Bot` does
_KNOCKER_S_WEIGHT = 30


def valuation_of_calls(stakes: Stakes, count: int) -> "Knocks | Auction | None":
    """None for an auction in which some side would not want points."""
    if stakes.view.phase is KNOCK:
        return Knocks(stakes, [0, 1], count)
    may_declare = SIDES if stakes.view.phase is BID else [stakes.view.side]
    wants_points = all(stakes.points_are_wanted(side, PIP_RUNGS) for side in may_declare)
    return Auction(stakes, count) if wants_points else None


def most_held(view: View) -> int:
    """The highest bid that would be true."""
    return max(map(view.length, view.legal_suits))


def is_a_lie(view: View, action: int) -> bool:
    """Whether this bid claims too much, or this suit makes the seat's bid false."""
    if view.phase is BID:
        return action > most_held(view)
    if view.phase is KNOCK:
        return False
    bid = view.bids[view.seat] or 0
    lengths = {SUIT_NUMBER[suit]: view.length(suit) for suit in view.legal_suits}
    return lengths[action] < bid <= max(lengths.values())


class Knocks(Valuation[Position]):
    """It supposes that nobody knocks after this seat."""

    def sample(self) -> Iterator[Position]:
        view = self.view
        if not view.knocks:
            return sampled_deals(view)
        # A knock is believed, so its maker is dealt most of the strong cards.
        strong = [card for card in view.unseen if view.is_trump(card) or card.rank == "A"]
        weights = {view.knocks[0]: dict.fromkeys(strong, _KNOCKER_S_WEIGHT)}
        rng, sampler = generator_for(view), Sampler(view, weights)
        return iter(lambda: sampler.position(rng), None)

    def outcome(self, world: Position, action: int) -> Outcome:
        knocks = len(self.view.knocks) + action
        is_made = world.can_take_all() if knocks else world.can_reach(61)
        return self.stakes.after(declarers_of(self.view), 120 * is_made, knocks)

    def endings(self) -> Iterable[Outcome]:
        knocks = len(self.view.knocks) + 1
        return [self.stakes.after(declarers_of(self.view), points, knocks) for points in (0, 120)]

    def rivals(self, action: int) -> Iterable[int]:
        if action:
            return [0]
        return [1] if any(outcome.is_won for outcome in self.outcomes(1)) else []


class Auction(Valuation[Hands]):
    """It supposes that each later seat bids as `Bot` does, and that the play is perfect."""

    def __init__(self, stakes: Stakes, count: int) -> None:
        view = stakes.view
        if view.phase is BID:
            held = most_held(view)
            actions = [0, held] if held in view.legal_bids else [0]
        else:
            suits = map(SUIT_NUMBER.__getitem__, view.legal_suits)
            actions = [suit for suit in suits if not is_a_lie(view, suit)]
        super().__init__(stakes, actions, count)
        self._is_pagat = view.rules is Rules.PAGAT
        self._played = cache(self._play)

    def sample(self) -> Iterator[Hands]:
        rng, sampler = generator_for(self.view), Sampler(self.view)
        while True:
            hands = sampler.hands(rng)
            yield tuple(sum(1 << card.index for card in hands[seat]) for seat in SEATS)

    def outcome(self, world: Hands, action: int) -> Outcome:
        view = self.view
        if view.phase is not BID:
            return self._played(world, SEAT_NUMBER[view.seat], action)
        bids = {SEAT_NUMBER[seat]: bid or 0 for seat, bid in view.bids.items()}
        bids[seat := SEAT_NUMBER[view.seat]] = action
        while len(bids) < 4:
            held = held_count(world[seat := (seat + 1) % 4], -1, self._is_pagat)
            bids[seat] = held if held >= _USUAL_BID and held > max(bids.values()) else 0
        if not bids[declarer := max(bids, key=bids.__getitem__)]:
            return self.stakes.if_void()
        return self._played(world, declarer, counted_suit(world[declarer], -1, self._is_pagat))

    def _play(self, world: Hands, declarer: int, trump: int) -> Outcome:
        position = make_position(list(world), trump, declarer, declarer, b"", 0)
        return self.stakes.after(SEATS[declarer].side, highest_rung(position, PIP_RUNGS))

    def endings(self) -> Iterable[Outcome]:
        return [self.stakes.after(self.view.side, rung) for rung in PIP_RUNGS]

"""Tests whether an entrant's choices fit the hidden cards better than honest play could.

Two decisions of the declarer in a sevens game are tested, each against other deals that are
exactly as likely as the real one, given all that has happened. docs/auditing.md has the method.
"""

import hashlib
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import lru_cache
from random import Random
from typing import Any

import numpy as np

from avinas_cli.audit.findings import Finding, Kind
from avinas_cli.game.bits import mask_of
from avinas_cli.game.cards import PACK, Card
from avinas_cli.game.deal import Deal
from avinas_cli.game.dealing import HIDDEN, is_seven
from avinas_cli.game.notation import card_at
from avinas_cli.game.records import MatchRecord
from avinas_cli.game.scoring import Sheet
from avinas_cli.game.seats import SEATS
from avinas_cli.logs.replay import dealt_cards
from avinas_cli.solver.position import Position, make_position

LEVEL = 0.01
MOST_DECISIONS = 2000  # of each kind for each entrant, which bounds the time taken
KNOCK_WORLDS = 15  # besides the real one
LEAD_WORLDS = 2
_FIT_SCALE = 12


def _redeal(deal: Deal, seats: Iterable[int], rng: Random) -> bytes:
    """The deal's cards with those that the declarer has not seen shuffled among `seats`.

    A checked card that is not shown is no seven, so such shuffles are drawn again. What is left
    is uniform over the packs that the declarer cannot tell from the real one.
    """
    seen = deal.checked[deal.declarer]
    places = [8 * seat + at for seat in seats for at in range(8)]
    places = [place for place in places if place & 3 != 3 or seen[place >> 2] == HIDDEN]
    cards = bytearray(deal.cards)
    while True:
        for place, drawn in zip(places, sorted(places, key=lambda _: rng.random()), strict=True):
            cards[place] = deal.cards[drawn]
        if not any(place & 3 == 3 and is_seven(cards[place]) for place in places):
            return bytes(cards)


def _opening(cards: bytes, trump: int, declarer: int) -> Position:
    hands = [mask_of(cards, 8 * seat, 8 * seat + 8) for seat in range(4)]
    return make_position(hands, trump, declarer, declarer, b"", 0)


@lru_cache(maxsize=1024)  # the two legs of a round have the same deals
def winning_leads(cards: bytes, trump: int, declarer: int) -> dict[Card, bool]:
    position = _opening(cards, trump, declarer)
    return {card: position.can_reach(61, after=card) for card in position.legal_cards}


def _lead_fit(wins: dict[Card, bool], lead: Card) -> int:
    """How far the lead beats the average lead: whether it wins, less the share that do."""
    return round(_FIT_SCALE * (wins[lead] - sum(wins.values()) / len(wins)))


def p_value(fits: list[list[int]]) -> float:
    """The chance of a total as high as the real worlds', were each drawn from its own list.

    The first fit in each list is the real world's.
    """
    chances, real = np.ones(1), 0
    for worlds in fits:
        least = min(worlds)
        if max(worlds) > least:
            chances = np.convolve(chances, np.bincount(np.array(worlds) - least) / len(worlds))
            real += worlds[0] - least
    return min(float(chances[real:].sum()), 1.0)


@dataclass
class Sample:
    """One entrant's tested decisions."""

    knocks: list[list[int]] = field(default_factory=list)
    leads: list[list[int]] = field(default_factory=list)
    seen: set[bytes] = field(default_factory=set)

    def add(self, deal: Deal, knocked: bool, lead: Card | None) -> None:
        """Whether the declarer knocked, and its first lead if nobody did."""
        tested = self.knocks if knocked else self.leads
        if len(tested) >= MOST_DECISIONS or deal.cards in self.seen:
            return
        rng = Random(int.from_bytes(hashlib.sha256(deal.cards).digest()))
        game = deal.trump, deal.declarer
        leads = _opening(deal.cards, *game).legal_cards
        left, partner, right = ((deal.declarer + offset) & 3 for offset in (1, 2, 3))
        if knocked:
            worlds = [_redeal(deal, (left, partner, right), rng) for _ in range(KNOCK_WORLDS)]
            tested.append([int(_opening(w, *game).can_take_all()) for w in (deal.cards, *worlds)])
        elif lead in leads and len(leads) > 1:
            # The partner's hand stays, since its not knocking has said something about it.
            worlds = [_redeal(deal, (left, right), rng) for _ in range(LEAD_WORLDS)]
            tested.append([_lead_fit(winning_leads(w, *game), lead) for w in (deal.cards, *worlds)])
        else:
            return
        self.seen.add(deal.cards)

    def p_value(self, entrants: int) -> float:
        """Bonferroni's correction, for both tests of every entrant."""
        return min(2 * entrants * min(p_value(self.knocks), p_value(self.leads)), 1.0)


class PeekingTest:
    def __init__(self) -> None:
        self.samples: defaultdict[str, Sample] = defaultdict(Sample)

    def add(self, record: MatchRecord) -> None:
        samples = [self.samples[name] for name in record.players.in_order()]
        for number, recorded in enumerate(record.deals, 1):
            cards = dealt_cards(recorded.hands) if recorded.bids is None else None
            deal = Deal(record.terms, Sheet(), number, cards) if cards else None
            if deal is None or not deal.sevens:
                continue
            knocks, tricks = recorded.knocks or [], recorded.tricks
            lead = PACK[card_at(tricks[0], 0)] if tricks and tricks[0] and not knocks else None
            samples[deal.declarer].add(deal, SEATS[deal.declarer] in knocks, lead)

    def rows(self) -> list[dict[str, Any]]:
        rows: list[dict[str, Any]] = []
        for name, sample in sorted(self.samples.items()):
            p = sample.p_value(len(self.samples))
            counts = {"knocks": len(sample.knocks), "leads": len(sample.leads)}
            rows.append({"name": name, **counts, "p_value": p, "suspected": p <= LEVEL})
        return rows


def suspicions(rows: list[dict[str, Any]]) -> list[Finding]:
    message = "its choices fit the hidden cards too well (p = {:.2g}): suspicion, not proof"
    return [
        Finding(
            kind=Kind.PEEKING,
            player=row["name"],
            p_value=row["p_value"],
            message=message.format(row["p_value"]),
        )
        for row in rows
        if row["suspected"]
    ]

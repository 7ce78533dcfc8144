"""From the engine's state to records."""

from collections.abc import Sequence
from typing import cast

from avinas_cli.game.actions import OVER, PLAY, SIGNALS
from avinas_cli.game.cards import SUITS
from avinas_cli.game.deal import Deal
from avinas_cli.game.encoding.notation import write_cards
from avinas_cli.game.match import Scorekeeper
from avinas_cli.game.records import FORMAT, BySeat, BySide, DealRecord, MatchRecord, Penalty, Result
from avinas_cli.game.seats import SEATS, SIDES


def record_hands(cards: bytes) -> BySeat:
    return BySeat(
        write_cards(cards, 0, 8),
        write_cards(cards, 8, 16),
        write_cards(cards, 16, 24),
        write_cards(cards, 24, 32),
    )


def record_deal(deal: Deal, scored: bool) -> DealRecord:
    played, stop = deal.cards_played(), deal.count_played
    tricks = [write_cards(played, at, min(at + 4, stop)) for at in range(0, stop, 4)]
    return record_outcome(deal, scored, record_hands(deal.cards), tricks)


def record_outcome(deal: Deal, scored: bool, hands: BySeat, tricks: list[str]) -> DealRecord:
    """Returns the record of a deal whose hands and tricks have been written down already."""
    bids = knocks = points = penalty = None
    if not deal.sevens:
        bids = {SEATS[deal.bidder(turn)]: deal.bids[turn] or None for turn in range(len(deal.bids))}
    if deal.knocks:
        knocks = [SEATS[seat] for seat in deal.knocks]
    played_out = deal.phase is OVER and deal.declarer >= 0
    if played_out:
        points = BySide(deal.points[0], deal.points[1])
    if scored:
        side = SIDES[deal.losers()]
        penalty = (
            Penalty(side, None, deal.penalty()) if deal.sevens else Penalty(side, deal.penalty())
        )
    return DealRecord(
        SEATS[deal.dealer],
        hands,
        bids,
        SEATS[deal.declarer] if deal.declarer >= 0 else None,
        SUITS[deal.trump] if deal.trump >= 0 else None,
        knocks,
        tricks if played_out or deal.phase is PLAY else None,
        SIGNALS[deal.signal] if deal.signal >= 0 else None,
        SEATS[deal.stopped_by] if deal.stopped_by >= 0 else None,
        points,
        penalty,
    )


def record_match(
    match_id: str,
    seed: str | None,
    players: Sequence[str],
    deals: list[DealRecord],
    keeper: Scorekeeper,
) -> MatchRecord:
    rules, false_bids, max_deals, played_for, match_stake = keeper.terms
    return MatchRecord(
        format=FORMAT,
        id=match_id,
        rules=rules,
        false_bids=false_bids,
        max_deals=max_deals,
        played_for=played_for,
        match_stake=match_stake,
        seed=seed,
        players=BySeat(*players),
        deals=deals,
        result=record_result(keeper) if keeper.ending else cast(Result, None),
    )


def record_result(keeper: Scorekeeper) -> Result:
    assert keeper.ending is not None
    winner, reason, offender, detail = keeper.ending
    return Result(
        winner=winner,
        reason=reason,
        offender=offender,
        detail=detail,
        pips=BySide(keeper.sheet.pips(SIDES[0]), keeper.sheet.pips(SIDES[1])),
        rams=BySide(keeper.sheet.rams(SIDES[0]), keeper.sheet.rams(SIDES[1])),
    )

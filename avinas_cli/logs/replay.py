"""From a record back to the engine: the recorded actions, applied one at a time."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from avinas_cli.game.actions import (
    BID,
    KNOCK,
    OVER,
    PLAY,
    SIGNALS,
    STOP_ACTION,
    TRUMP,
    IllegalMove,
    Phase,
    face_down_action,
)
from avinas_cli.game.bits import count, mask_of
from avinas_cli.game.cards import SUIT_NUMBER
from avinas_cli.game.deal import Deal
from avinas_cli.game.dealing import dealer_of
from avinas_cli.game.encoding.notation import (
    card_at,
    is_standard,
    read_cards,
    row_length,
    standardise,
)
from avinas_cli.game.records import BySeat, DealRecord, MatchRecord, Penalty
from avinas_cli.game.scoring import Sheet
from avinas_cli.game.seats import SEAT_NUMBER, SEATS

Watcher = Callable[[Deal, int], None]

_SPEAKERS = {dealer: SEATS[at + 1 :] + SEATS[: at + 1] for at, dealer in enumerate(SEATS)}


class Replayed(NamedTuple):
    number: int
    deal: Deal | None  # as far as it could be replayed; None if its hands are not a pack
    problem: str | None


class Move(NamedTuple):
    deal: int
    seat: int
    phase: Phase
    trick: int | None
    action: int


def after_penalty(sheet: Sheet, penalty: Penalty | None) -> Sheet:
    if penalty is None:
        return sheet
    # No real penalty is near these bounds, which keep a forged one from overflowing the sheet.
    pips, rams = (min(max(amount or 0, 0), 99) for amount in (penalty.pips, penalty.rams))
    return sheet.with_pips(penalty.side, pips).with_rams(penalty.side, rams)


def trick_of(deal: Deal) -> int | None:
    return deal.count_played // 4 + 1 if deal.phase is PLAY else None


def first_dealer(record: MatchRecord) -> int:
    """Returns the seat that dealt first.

    A seed deals from W. With cards from elsewhere, anybody may deal first.
    """
    is_free = record.seed is None and record.deals
    return SEAT_NUMBER[record.deals[0].dealer] if is_free else dealer_of(1)


def replay_match(record: MatchRecord, watch: Watcher | None = None) -> Iterator[Replayed]:
    terms, sheet, first = record.terms, Sheet(), first_dealer(record)
    for number, recorded in enumerate(record.deals, 1):
        cards = dealt_cards(recorded.hands)
        if cards is None:
            yield Replayed(number, None, "the hands are not one pack")
        else:
            deal, problem = Deal(terms, sheet, number, cards, (first + number - 1) & 3), None
            try:
                replay_deal(deal, recorded, watch)
                offender = record.result.offender if number == len(record.deals) else None
                while offender and deal.phase is KNOCK and SEATS[deal.turn] is not offender:
                    _act(deal, 0, watch)  # those before it had declined
            except IllegalMove as error:
                problem = str(error)
            if not problem and deal.phase is not OVER and number < len(record.deals):
                problem = "the deal is unfinished"
            yield Replayed(number, deal, problem)
        sheet = after_penalty(sheet, recorded.penalty)


def moves_of(record: MatchRecord) -> list[Move]:
    moves = []

    def note(deal: Deal, action: int) -> None:
        moves.append(Move(deal.number, deal.turn, deal.phase, trick_of(deal), action))

    for _ in replay_match(record, note):
        pass
    return moves


def standardise_cards(deals: list[DealRecord]) -> None:
    """Rewrites cards such as `10h` in the standard way.

    Raises ValueError for a word that is no card.
    """
    for record in deals:
        hands = record.hands
        if not (
            is_standard(hands.N)
            and is_standard(hands.E)
            and is_standard(hands.S)
            and is_standard(hands.W)
        ):
            record.hands = BySeat(*[standardise(hand) for hand in hands.in_order()])
        tricks = record.tricks or []
        for at in range(len(tricks)):
            tricks[at] = standardise(tricks[at])


def standardise_bids(deals: list[DealRecord]) -> None:
    """Puts each deal's bids in the order in which they were spoken."""
    for record in deals:
        if record.bids and tuple(record.bids) != (speakers := _SPEAKERS[record.dealer]):
            record.bids = {seat: record.bids[seat] for seat in speakers if seat in record.bids}


def dealt_cards(hands: BySeat) -> bytes | None:
    """The hands as a deal's `cards`, or None unless they are one pack in four hands of eight."""
    if not len(hands.N) == len(hands.E) == len(hands.S) == len(hands.W) == 23:
        return None
    cards = read_cards(f"{hands.N} {hands.E} {hands.S} {hands.W}")
    return cards if count(mask_of(cards, 0, 32)) == 32 else None


def replay_deal(deal: Deal, record: DealRecord, watch: Watcher | None = None) -> None:
    """Apply the recorded actions, showing each to `watch` first. Raises IllegalMove.

    The deal is left unfinished if the record runs out. A seat that did not knock leaves no trace,
    so with no `tricks` the deal stays just after the last recorded knock.
    """
    if deal.sevens:
        _replay_knocks(deal, record, watch)
    else:
        _replay_auction(deal, record, watch)
    if record.tricks or record.stopped_by:
        _replay_tricks(deal, record, watch)
    if record.face_down and deal.signal < 0:
        raise IllegalMove("a face-down lead", "there is no second trick")


def _act(deal: Deal, action: int, watch: Watcher | None) -> None:
    if watch is not None:
        watch(deal, action)
    deal.act(action)


def _replay_knocks(deal: Deal, record: DealRecord, watch: Watcher | None) -> None:
    if record.bids:
        raise IllegalMove("a bid", "a sevens game has no auction")
    for seat in record.knocks or ():
        while deal.phase is KNOCK and SEATS[deal.turn] is not seat:
            _act(deal, 0, watch)
        if deal.phase is not KNOCK:
            raise IllegalMove(f"a knock by {seat}", "it is out of turn")
        _act(deal, 1, watch)
    while deal.phase is KNOCK and record.tricks is not None:
        _act(deal, 0, watch)


def _replay_auction(deal: Deal, record: DealRecord, watch: Watcher | None) -> None:
    if record.knocks:
        raise IllegalMove("a knock", "only a sevens game can be knocked")
    bids = record.bids or {}
    while deal.phase is BID and SEATS[deal.turn] in bids:
        bid = bids[SEATS[deal.turn]]
        if bid is not None and not 1 <= bid <= 8:
            raise IllegalMove(f"bid {bid}", "a bid is a length from 1 to 8")
        _act(deal, bid or 0, watch)
    if len(bids) > len(deal.bids):
        raise IllegalMove("a bid", f"{SEATS[deal.turn]} has not spoken")
    if deal.phase is TRUMP and record.trump:
        _act(deal, SUIT_NUMBER[record.trump], watch)


def _replay_tricks(deal: Deal, record: DealRecord, watch: Watcher | None) -> None:
    signal = SIGNALS.index(record.face_down) if record.face_down else -1
    for trick in record.tricks or ():
        size = row_length(trick)
        if deal.count_played & 3 or not 1 <= size <= 4:
            raise IllegalMove("a trick", "only the last may be short, and none empty or long")
        for place in range(size):
            _require_play(deal, "a card")
            card = card_at(trick, place)
            is_face_down = signal >= 0 and deal.count_played == 4
            _act(deal, face_down_action(card, signal) if is_face_down else card, watch)
    if record.stopped_by:
        _require_play(deal, "a stop")
        if SEAT_NUMBER[record.stopped_by] != deal.turn:
            raise IllegalMove(f"a stop by {record.stopped_by}", "it is out of turn")
        _act(deal, STOP_ACTION, watch)


def _require_play(deal: Deal, move: str) -> None:
    if deal.phase is not PLAY:
        why = "the deal is over" if deal.phase is OVER else "trumps have not been named"
        raise IllegalMove(move, why)

"""From a record back to the engine: the recorded actions, applied one at a time."""

from collections.abc import Callable

from avinas_cli.game.actions import BID, KNOCK, OVER, PLAY, SIGNALS, STOP_ACTION, TRUMP, IllegalMove
from avinas_cli.game.bits import count, mask_of
from avinas_cli.game.cards import SUIT_NUMBER
from avinas_cli.game.deal import Deal
from avinas_cli.game.notation import card_at, read_cards, row_length, standardise
from avinas_cli.game.seats import SEAT_NUMBER, SEATS
from avinas_cli.logs.schema import BySeat, DealRecord

Watcher = Callable[[Deal, int], None]


def standardise_cards(deals: list[DealRecord]) -> None:
    """Rewrite `10h` and the like. Raises ValueError for a word that is no card."""
    for record in deals:
        hands = record.hands
        record.hands = BySeat(
            standardise(hands.N), standardise(hands.E), standardise(hands.S), standardise(hands.W)
        )
        if record.tricks:
            record.tricks = [standardise(trick) for trick in record.tricks]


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
    signal = 32 * (SIGNALS.index(record.face_down) + 1) if record.face_down else 0
    for trick in record.tricks or ():
        size = row_length(trick)
        if len(deal.played) & 3 or not 1 <= size <= 4:
            raise IllegalMove("a trick", "only the last may be short, and none empty or long")
        for place in range(size):
            _require_play(deal, "a card")
            _act(deal, card_at(trick, place) + (signal if len(deal.played) == 4 else 0), watch)
    if record.stopped_by:
        _require_play(deal, "a stop")
        if SEAT_NUMBER[record.stopped_by] != deal.turn:
            raise IllegalMove(f"a stop by {record.stopped_by}", "it is out of turn")
        _act(deal, STOP_ACTION, watch)


def _require_play(deal: Deal, move: str) -> None:
    if deal.phase is not PLAY:
        why = "the deal is over" if deal.phase is OVER else "trumps have not been named"
        raise IllegalMove(move, why)

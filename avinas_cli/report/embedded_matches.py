"""The matches that a report embeds, worked out in full so that the page needs no rules."""

import heapq
from collections.abc import Iterator
from typing import Any

import msgspec

from avinas_cli.audit.findings import NOTES, Finding
from avinas_cli.display.replay import bid_text, game_of, outcome, result_text, sorted_hand
from avinas_cli.display.sheet import penalties_of, sheet_rows
from avinas_cli.game.actions import SIGNALS
from avinas_cli.game.bits import cards_in
from avinas_cli.game.cards import NAMES
from avinas_cli.game.deal import Deal
from avinas_cli.game.dealing import HIDDEN, checked_cards
from avinas_cli.game.records import DealRecord
from avinas_cli.game.seats import SEATS
from avinas_cli.game.tricks import completed_tricks, players_of
from avinas_cli.logs.reading import LoggedMatch
from avinas_cli.logs.replay import replay_match

MOST_MATCHES = 300
MOST_BYTES = 7_000_000  # of embedded matches and their findings
_BYTES_PER_FINDING = 1000  # its row in the page, less the names in it


def _deal_data(deal: Deal | None, recorded: DealRecord, problem: str | None) -> dict[str, Any]:
    ending = f"Cannot be replayed further: {problem}" if problem else outcome(recorded)
    if deal is None:
        return {"dealer": recorded.dealer, "ending": ending}
    hands = [sorted_hand(cards_in(deal.dealt(seat)), deal.trump) for seat in range(4)]
    seats = players_of(deal.played, deal.declarer, deal.trump)[:-1]
    tricks = completed_tricks(deal.played, deal.declarer, deal.trump)
    stop = f"{SEATS[deal.stopped_by]} stops. " if deal.stopped_by >= 0 else ""
    turns = range(len(deal.bids))
    return {
        "dealer": recorded.dealer,
        "hands": [" ".join(str(card) for group in hand for card in group) for hand in hands],
        # The checked cards that N, E, S and W saw, and then those that everybody did.
        "seen": [_names(checked_cards(deal.cards, deal.dealer, seat)) for seat in (0, 1, 2, 3, -1)],
        "bids": [[SEATS[deal.bidder(turn)], deal.bids[turn]] for turn in turns],
        "auction": ", ".join(bid_text(deal, turn) for turn in turns),
        "game": game_of(deal) if deal.trump >= 0 else "",
        "played": _names(deal.played),
        "by": "".join(SEATS[seat] for seat in seats),
        "tricks": [[trick.winner, trick.points] for trick in tricks],
        "signal": SIGNALS[deal.signal] if deal.signal >= 0 else None,
        "ending": stop + ending,
    }


def _names(cards: bytes) -> str:
    return " ".join(NAMES[card] for card in cards if card != HIDDEN)


def _match_data(logged: LoggedMatch) -> dict[str, Any]:
    record = logged.record
    replayed = zip(replay_match(record), record.deals, strict=True)
    return {
        "line": logged.line,
        "id": record.id,
        "players": record.players.in_order(),
        "result": result_text(record),
        "sheet": sheet_rows(penalties_of(record.deals)),
        "deals": [_deal_data(deal, recorded, problem) for (_, deal, problem), recorded in replayed],
    }


def script_json(data: object) -> str:
    """JSON that cannot close or confuse the script element that holds it."""
    return msgspec.json.encode(data).decode().replace("<", "\\u003c")


class Selection:
    """The matches with findings, then the forfeits, then the rest, each in log order."""

    def __init__(self) -> None:
        self._kept: list[tuple[int, int, int, str, list[Finding]]] = []  # the worst comes first
        self._bytes = self._offered = 0
        self._full_at: tuple[int, int] | None = None  # the best rank that had to be turned away

    def offer(self, logged: LoggedMatch, found: list[Finding]) -> None:
        findings = [finding for finding in found if finding.kind not in NOTES]
        self._offered += 1
        rank = 2 if findings else int(logged.record.result.offender is not None), -self._offered
        if self._full_at and rank < self._full_at:
            return
        data = script_json(_match_data(logged))
        # Escaping can make a name six times as long.
        names = 6 * (2 * len(logged.record.id) + max(map(len, logged.record.players.in_order())))
        size = len(data.encode()) + len(findings) * (_BYTES_PER_FINDING + names)
        if size > MOST_BYTES:
            return
        heapq.heappush(self._kept, (*rank, size, data, findings))
        self._bytes += size
        while len(self._kept) > MOST_MATCHES or self._bytes > MOST_BYTES:
            priority, order, size, _, _ = heapq.heappop(self._kept)
            self._full_at = priority, order
            self._bytes -= size

    def __iter__(self) -> Iterator[tuple[str, list[Finding]]]:
        """Each match's JSON and findings."""
        return (kept[3:] for kept in sorted(self._kept, reverse=True))

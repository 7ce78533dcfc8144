"""A match, deal by deal, for people to read."""

from collections.abc import Container, Iterable, Iterator
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

import msgspec
from msgspec.structs import replace

from avinas_cli.audit.evidence import sheet_keys
from avinas_cli.audit.match_audit import MatchAudit
from avinas_cli.display.formats.printout import (
    Block,
    CardLines,
    Either,
    Paragraphs,
    Printout,
    Rows,
    Tinted,
)
from avinas_cli.display.formats.screen import Tone
from avinas_cli.display.formats.tables import counted
from avinas_cli.display.matches.sheet import (
    deal_row,
    penalties_of,
    penalty_rows,
    running_score,
    sheet_text,
    sheet_with_key,
    sheets_after,
)
from avinas_cli.errors import clip, printable
from avinas_cli.game.actions import SIGNALS
from avinas_cli.game.bits import cards_in, strength_of
from avinas_cli.game.cards import PACK, SUIT_NUMBER, SUITS, Card
from avinas_cli.game.deal import Deal
from avinas_cli.game.dealing import HIDDEN, checked_cards
from avinas_cli.game.match import Reason
from avinas_cli.game.records import DealRecord, MatchRecord, Penalty
from avinas_cli.game.scoring import Sheet
from avinas_cli.game.seats import SEATS, SIDES, Side
from avinas_cli.game.tricks import completed_tricks, players_of
from avinas_cli.logs.reading import LoggedMatch
from avinas_cli.logs.replay import replay_match

_SHOWN_FALSE_BIDS = 5
_FORFEITS = {
    Reason.FALSE_BID: "a false bid",
    Reason.ILLEGAL_MOVE: "an illegal move",
    Reason.TIMEOUT: "running out of time",
    Reason.CRASH: "a crash",
}


def side_name(record: MatchRecord, side: Side) -> str:
    return " & ".join(dict.fromkeys(record.players.in_order()[SIDES.index(side) :: 2]))


def sorted_hand(cards: Iterable[Card], trump: int) -> list[list[Card]]:
    """Trumps from the top, then each plain suit. Until trumps are named, queens and jacks lead."""
    groups: list[list[Card]] = [[] for _ in range(5)]
    for card in sorted(cards, key=lambda card: _rank(card, trump), reverse=True):
        suit = SUIT_NUMBER[card.suit]
        groups[0 if card.rank in "QJ" or suit == trump else suit + 1].append(card)
    return [group for group in groups if group]


def _rank(card: Card, trump: int) -> int:
    other_suit = (SUIT_NUMBER[card.suit] + 1) % 4
    return strength_of(card.index, trump if trump >= 0 else other_suit)


def hand_text(cards: Iterable[Card], trump: int) -> str:
    return " | ".join(" ".join(map(str, group)) for group in sorted_hand(cards, trump))


def result_text(record: MatchRecord) -> str:
    result = record.result
    after = f"after {counted(len(record.deals), 'deal')}"
    if result.winner is None:
        return f"Drawn at the deal limit, {after}."
    losers = result.winner.other
    if result.offender:
        detail = f" ({result.detail})" if result.detail else ""
        fault = _FORFEITS.get(result.reason, result.reason)
        how = f"{result.offender} ({record.player(result.offender)}) forfeits for {fault}{detail}"
    elif result.reason is Reason.CATS:
        how = f"{losers} are cats"
    else:
        limit = "at the deal limit " if result.reason is Reason.DEAL_LIMIT else ""
        how = f"{limit}{losers} {'hold the rams' if result.rams.of(losers) else 'have more pips'}"
    owed = 0 if result.reason is Reason.CATS else result.rams.of(losers)
    payment = f", and {losers} pay for {counted(owed, 'ram')}" if owed else ""
    winners = f"{result.winner} ({side_name(record, result.winner)})"
    return printable(f"{winners} win {after}: {how}{payment}.")


def heading(record: MatchRecord) -> list[str]:
    sides = " against ".join(f"{side_name(record, side)} ({side})" for side in SIDES)
    seed = f", seed {record.seed}" if record.seed else ""
    return [f"{record.id}: {sides}", f"Rules {record.rules}{seed}"]


@dataclass
class MatchPrintout(Printout):
    """The score sheet and the result; in JSON, the whole record."""

    record: MatchRecord

    def document(self) -> object:
        return self.record

    def rows(self) -> Rows:
        return penalty_rows(enumerate(penalties_of(self.record.deals), 1))

    def blocks(self) -> Iterable[Block]:
        return [*heading(self.record), "", running_score(self.record.deals), "", *self.ending()]

    def ending(self) -> list[Block]:
        lies = (Tinted(remark, Tone.BAD) for remark in self.remarks())
        return [*lies, Tinted(result_text(self.record), Tone.GOOD)]

    def remarks(self) -> list[str]:
        """Each false bid, with what was bid and what was held."""
        findings = MatchAudit(LoggedMatch(Path(), 1, self.record)).findings
        lines = [
            f"False bid in deal {one.deal}: {one.seat} ({one.player}) {one.message}."
            f" {one.evidence.explanation}"
            for one in findings
            if one.evidence
        ]
        more = len(lines) - _SHOWN_FALSE_BIDS
        return [*lines[:_SHOWN_FALSE_BIDS], *([f"... and {more:,} more."] if more > 0 else [])]


class NarratedMatchPrintout(MatchPrintout):
    """A person has seen each deal at the terminal already."""

    def blocks(self) -> Iterable[Block]:
        ending: list[Block] = ["", *self.ending(), f"Seed: {self.record.seed}"]
        return [Either(ending, markdown=super().blocks())]


class ReplayPrintout(MatchPrintout):
    """A terminal gets each card of every deal."""

    def blocks(self) -> Iterable[Block]:
        record = self.record
        deals = _deal_blocks(record, range(1, len(record.deals) + 1))
        sheet = sheet_with_key(penalties_of(record.deals))
        whole = chain(heading(record), deals, ["", *sheet, "", *self.ending()])
        return [Either(whole, markdown=super().blocks())]


@dataclass
class DealPrintout(MatchPrintout):
    """One deal, and the sheet as it left it."""

    number: int

    @property
    def sheet(self) -> Sheet:
        return sheets_after(self.record.deals)[self.number - 1]

    def document(self) -> object:
        record = self.record
        document = msgspec.to_builtins(replace(record, deals=[record.deals[self.number - 1]]))
        if self.number < len(record.deals):
            del document["result"]
        return {**document, "deal": self.number, "sheet": sheet_keys(self.sheet)}

    def rows(self) -> Rows:
        return deal_row(self.number, self.record.deals[self.number - 1].penalty, self.sheet)

    def blocks(self) -> Iterator[Block]:
        yield Paragraphs(heading(self.record))
        yield from _deal_blocks(self.record, [self.number])
        yield from ("", f"The sheet after it: {sheet_text(self.sheet)}.")
        if self.number == len(self.record.deals):
            yield from ("", *self.ending())


def _deal_blocks(record: MatchRecord, numbers: Container[int]) -> Iterator[Block]:
    for (number, deal, problem), recorded in zip(replay_match(record), record.deals, strict=True):
        if number in numbers:
            ending = f"Cannot be replayed further: {problem}" if problem else outcome(recorded)
            lines = [*(_deal_lines(deal, record) if deal else ()), ending]
            yield from ("", f"Deal {number}, dealt by {recorded.dealer}", Either([], markdown=[""]))
            yield CardLines([f"  {line}" for line in lines], recorded.trump)


@dataclass
class RerunPrintout(Printout):
    match_id: str
    difference: str | None
    changed_bots: list[str]

    def document(self) -> object:
        return {"difference": self.difference, "changed_bots": self.changed_bots}

    def blocks(self) -> Iterable[Block]:
        verdict = f"differs at {self.difference}" if self.difference else "is identical"
        tone = Tone.BAD if self.difference else Tone.GOOD
        last = Tinted(f"The re-run of {self.match_id} {verdict}.", tone)
        return [Paragraphs([*self.changed_bots, last])]


def _deal_lines(deal: Deal, record: MatchRecord) -> Iterator[str]:
    shown = checked_cards(deal.cards, deal.dealer, -1)
    for number, seat in enumerate(SEATS):
        cards = " ".join(str(PACK[c]) for c in shown[2 * number : 2 * number + 2] if c != HIDDEN)
        hand = hand_text(cards_in(deal.dealt(number)), deal.trump)
        shows = f"shows {cards}" if cards else ""
        yield f"{seat}  {hand:<31}  {shows:<11}  {clip(record.player(seat), 24)}"
    if deal.bids:
        yield "Auction: " + ", ".join(bid_text(deal, turn) for turn in range(len(deal.bids)))
    if deal.trump >= 0:
        yield game_of(deal)
    yield from trick_lines(deal.played, deal.declarer, deal.trump, deal.signal)
    if deal.stopped_by >= 0:
        yield f"{SEATS[deal.stopped_by]} stops."


def bid_text(deal: Deal, turn: int) -> str:
    seat, bid = deal.bidder(turn), deal.bids[turn]
    lie = f" (FALSE: holds {deal.held(seat)})" if bid > deal.held(seat) else ""
    return f"{SEATS[seat]} {bid or 'passes'}{lie}"


def game_of(deal: Deal) -> str:
    return game_text(deal.sevens > 0, deal.sevens, deal.declarer, deal.trump, deal.knocks)


def game_text(
    is_sevens: bool | None, sevens: int | None, declarer: int, trump: int, knocks: Iterable[int]
) -> str:
    """What is not known is None or -1."""
    kind = {True: "Sevens game", False: "No-sevens game", None: "The game"}[is_sevens]
    kind += f" ({counted(sevens, 'seven')})" if sevens else ""
    who = SEATS[declarer] if declarer >= 0 else "somebody"
    suit = f" in {SUITS[trump].name.lower()}" if trump >= 0 else ""
    verbs = zip(knocks, ("knocks", "knocks back"), strict=False)
    return f"{kind}: {who} declares{suit}." + "".join(f" {SEATS[s]} {verb}." for s, verb in verbs)


def trick_lines(played: bytes, declarer: int, trump: int, signal: int) -> Iterator[str]:
    seats, tricks = players_of(played, declarer, trump), completed_tricks(played, declarer, trump)
    for start in range(0, len(played), 4):
        places = range(start, min(start + 4, len(played)))
        cards = [
            f"{SEATS[seats[p]]} {'??' if played[p] == HIDDEN else PACK[played[p]]}" for p in places
        ]
        line = f"{start // 4 + 1}.  {'   '.join(cards)}"
        if len(places) == 4:
            line += f"    {tricks[start // 4].winner} takes {tricks[start // 4].points}"
        if start == 4 and signal >= 0:
            line += f"  (led face down, signal {SIGNALS[signal]})"
        yield line


def outcome(deal: DealRecord) -> str:
    if deal.points is None:
        void = deal.bids is not None and len(deal.bids) == 4 and not any(deal.bids.values())
        return "All pass: the deal is void." if void else "The deal is not finished."
    points = f"Points: NS {deal.points.NS}, EW {deal.points.EW}."
    if deal.penalty is None:
        return f"{points} The deal is not scored."
    return f"{points} {penalty_text(deal.penalty)}"


def penalty_text(penalty: Penalty) -> str:
    taken = counted(penalty.pips, "pip") if penalty.pips else counted(penalty.rams or 0, "ram")
    return f"{penalty.side} take {taken}."

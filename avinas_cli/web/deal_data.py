"""A deal as the viewer gets it: worked out in full, so that the page needs no rules.

A card is one letter. What recurs from deal to deal is kept once, and given by its number.
"""

from collections.abc import Hashable, Iterator
from functools import cache
from typing import Any, NamedTuple

from avinas_cli.audit.evidence import count_trumps
from avinas_cli.audit.findings import Finding, Kind
from avinas_cli.display.formats.tables import counted
from avinas_cli.display.matches.explanations import (
    UNDERSTATED,
    VOID,
    explain_cancelling,
    explain_deal,
    explain_score,
    explain_stop,
)
from avinas_cli.display.matches.replay import sorted_hand
from avinas_cli.display.matches.sheet import sheet_rows
from avinas_cli.display.matches.table_record import noted_outcome, unfollowed_text
from avinas_cli.game.actions import SIGNALS
from avinas_cli.game.bits import bit, points_of, trumps
from avinas_cli.game.cards import PACK, SUITS, read_hand
from avinas_cli.game.deal import Deal
from avinas_cli.game.dealing import HIDDEN, checked_cards, is_seven
from avinas_cli.game.records import DealRecord, Penalty
from avinas_cli.game.seats import SEATS, Seat
from avinas_cli.game.tricks import players_of
from avinas_cli.logs.table_records.record import NotedDeal, Scored

LETTERS = "abcdefghijklmnopqrstuvwxyzABCDEF"
_TO_LETTERS = bytes.maketrans(bytes(range(32)), LETTERS.encode())
_TO_DIGITS = bytes.maketrans(bytes(range(4)), b"0123")
_TO_POINTS = bytes.maketrans(bytes(range(32)), bytes(map(points_of, range(32))))
_IS_SEVEN = bytes(map(is_seven, range(256)))
_OWNERS = b"0" * 8 + b"1" * 8 + b"2" * 8 + b"3" * 8


class DealData(NamedTuple):
    owners: str  # for each card of the pack, its seat's number, or a dot if that is not known
    checked: str
    played: str
    setting: int  # the dealer, declarer, trumps, the opening words, and the signal
    sight: int  # for N, E, S, W and everybody, which of the checked cards they saw
    calls: list[int]  # before play: a seat, its word, a sentence, whether trumps are known
    winners: str
    points: list[int]
    ending: int
    lies: list[tuple[int, str, str, bool]]  # a seat, the cards to ring, why, and whether it lied


def letters(cards: bytes) -> str:
    return cards.translate(_TO_LETTERS).decode()


def sheet_data(penalties: list[Penalty | None]) -> list[list[Any]]:
    """As the page's script draws the sheet."""
    return [list(row.values()) for row in sheet_rows(penalties)]


def card_orders() -> list[dict[str, str]]:
    """For each trump suit, and then for none: how to lay out a hand, and which cards are trumps."""
    orders = []
    for trump in (0, 1, 2, 3, -1):
        cards = bytes(card.index for group in sorted_hand(PACK, trump) for card in group)
        high = bytes(card for card in cards if trump >= 0 and trumps(trump) & bit(card))
        name = SUITS[trump].name.lower() if trump >= 0 else ""
        orders.append({"name": name, "cards": letters(cards), "trumps": letters(high)})
    return orders


class DealWriter:
    def __init__(self) -> None:
        self._numbers: dict[Hashable, int] = {}
        self._openings: dict[Hashable, tuple[int, int, list[int]]] = {}  # since most recur

    @property
    def shared(self) -> list[Any]:
        return list(self._numbers)

    def _share(self, value: Hashable) -> int:
        return self._numbers.setdefault(value, len(self._numbers))

    def logged(
        self, deal: Deal | None, recorded: DealRecord, problem: str | None, found: list[Finding]
    ) -> DealData:
        if deal is None:
            return self._data(NotedDeal(0, 0), f"It cannot be shown: {problem}.", [])
        played, checked = deal.played, deal.cards[3::4]
        start = deal.dealer, deal.declarer, deal.trump, deal.bids, deal.knocks, deal.signal
        if (key := (*start, checked.translate(_IS_SEVEN))) not in self._openings:
            self._openings[key] = self._shared_opening(_as_noted(deal))
        setting, _, calls = self._openings[key]
        stop = _stop(deal.stopped_by, deal.pagat)
        return DealData(
            owners=bytes.maketrans(deal.cards, _OWNERS)[:32].decode(),
            checked=letters(checked),
            played=letters(played),
            setting=setting,
            calls=calls,
            winners=_winners(played, deal.declarer, deal.trump),
            points=_points(played),
            ending=self._share(stop + explain_deal(deal, recorded, problem)),
            sight=self._share(_sight(deal.dealer, key[-1])),
            lies=_lies(_as_noted(deal), found, deal.pagat) if found else [],
        )

    def noted(self, scored: Scored, found: list[Finding], is_pagat: bool) -> DealData:
        deal, penalty = scored.deal, scored.penalty
        if deal.slip:
            return self._data(deal, f"It cannot be shown: {deal.slip}.", [])
        points, ending = deal.possible_points(), noted_outcome(scored)
        is_known = (
            (len(points) == 1 or deal.knocks)
            and points
            and deal.declarer >= 0
            and (deal.sevens or deal.bids)
        )
        is_right = not any(finding.kind is Kind.WRONG_SCORE for finding in found)
        if penalty and is_known and is_right:
            side = SEATS[deal.declarer].side
            ending = explain_score(side, points[0], deal.sevens or 0, len(deal.knocks), penalty, 0)
        is_cut_short = len(deal.followed) < 32 and deal.stopped_by < 0 and not deal.is_void
        short = "The record has no more of the play." if is_cut_short else ""
        cancelling = explain_cancelling(scored.before, penalty) if penalty else ""
        wrong = (
            f"The noted score is wrong: {one.message}."
            for one in found
            if one.kind is Kind.WRONG_SCORE
        )
        parts = unfollowed_text(deal) or short, VOID if deal.is_void else ending, cancelling, *wrong
        return self._data(deal, " ".join(filter(None, (*parts, *deal.remarks))), found, is_pagat)

    def _data(
        self, deal: NotedDeal, ending: str, found: list[Finding], is_pagat: bool = False
    ) -> DealData:
        played, hands = deal.followed, [deal.known(seat) for seat in range(4)]
        owners = ["."] * 32
        for seat, hand in enumerate(hands):
            while hand:
                owners[(hand & -hand).bit_length() - 1], hand = str(seat), hand & (hand - 1)
        setting, sight, calls = self._shared_opening(deal)
        return DealData(
            owners="".join(owners),
            checked="",
            played=letters(played),
            setting=setting,
            sight=sight,
            calls=calls,
            winners=_winners(played, deal.declarer, deal.trump),
            points=_points(played),
            ending=self._share(_stop(deal.stopped_by, is_pagat) + ending),
            lies=[*_lies(deal, found, is_pagat), *_other_noted_bids(deal, found)],
        )

    def _shared_opening(self, deal: NotedDeal) -> tuple[int, int, list[int]]:
        """The numbers of its setting, of a sight that is not known, and of its calls."""
        signal = str(SIGNALS[deal.signal]) if deal.signal >= 0 else None
        has_no_auction = not deal.bids and (deal.is_sevens is not False or deal.trump >= 0)
        setting = deal.dealer, deal.declarer, deal.trump, has_no_auction, _opening(deal), signal
        return self._share(setting), self._share(()), [self._share(call) for call in _calls(deal)]


def _as_noted(deal: Deal) -> NotedDeal:
    return NotedDeal(
        number=deal.number,
        line=0,
        dealer=deal.dealer,
        hands=[deal.dealt(seat) for seat in range(4)],
        bids={deal.bidder(turn): bid for turn, bid in enumerate(deal.bids)},
        declarer=deal.declarer,
        trump=deal.trump,
        is_sevens=deal.sevens > 0,
        sevens=deal.sevens,
        knocks=list(deal.knocks),
        played=deal.played,
        signal=deal.signal,
        stopped_by=deal.stopped_by,
    )


@cache
def _sight(dealer: int, sevens: bytes) -> tuple[tuple[int, ...], ...]:
    """Who sees a checked card depends only on the dealer, and on whether it is a seven."""
    cards = bytes(card for is_one in sevens for card in (1, 1, 1, 0 if is_one else 1))
    seen = (checked_cards(cards, dealer, seat) for seat in (0, 1, 2, 3, -1))
    return tuple(tuple(int(card != HIDDEN) for card in row) for row in seen)


def _winners(played: bytes, declarer: int, trump: int) -> str:
    return players_of(played, declarer, trump)[4::4].translate(_TO_DIGITS).decode()


def _points(played: bytes) -> list[int]:
    points = played.translate(_TO_POINTS)
    return list(map(sum, zip(points[::4], points[1::4], points[2::4], points[3::4], strict=False)))


def _stop(seat: int, is_pagat: bool) -> str:
    return explain_stop(f"{SEATS[seat]} stops", is_pagat) + " " if seat >= 0 else ""


def _lies(
    deal: NotedDeal, found: list[Finding], is_pagat: bool
) -> list[tuple[int, str, str, bool]]:
    understated = (one for one in found if one.kind is Kind.UNDERSTATED_BID)
    return [
        *(_lie(finding) for finding in found if finding.evidence),
        *(_understated(deal, finding, is_pagat) for finding in understated),
    ]


def _other_noted_bids(
    deal: NotedDeal, found: list[Finding]
) -> Iterator[tuple[int, str, str, bool]]:
    """At a real table, a reader cannot take it that a bid with no remark was true."""
    judged = {one.seat: one for one in found if one.bid}
    for seat in (seat for seat, bid in deal.bids.items() if bid and not deal.slip):
        if not (finding := judged.get(SEATS[seat])):
            yield seat, "", f"{SEATS[seat]}'s bid is true.", False
        elif finding.kind is Kind.UNPROVEN_BID:
            yield seat, "", f"{SEATS[seat]}'s bid cannot be judged: it {finding.message}.", False


def _lie(finding: Finding) -> tuple[int, str, str, bool]:
    assert finding.evidence and finding.seat
    cards = letters(bytes(card.index for card in read_hand(finding.evidence.counted)))
    text = f"{finding.seat}'s bid is false: it {finding.message}. {finding.evidence.explanation}"
    return SEATS.index(finding.seat), cards, text, True


def _understated(deal: NotedDeal, finding: Finding, is_pagat: bool) -> tuple[int, str, str, bool]:
    seat = SEATS.index(Seat(str(finding.seat)))
    named = deal.trump if seat == deal.declarer else -1
    why = count_trumps(deal.known(seat), named, is_pagat)[2]
    return seat, "", f"{finding.seat} understates: it {finding.message}. {why} {UNDERSTATED}", False


def _opening(deal: NotedDeal) -> str:
    if deal.slip:
        return f"It cannot be shown: {deal.slip}."
    dealt = f"{SEATS[deal.dealer]} deals. " if deal.dealer >= 0 else ""
    if deal.is_sevens is None:
        return dealt or "As dealt."
    if not deal.is_sevens:
        auction = "No seven was checked, so the seats bid to choose trumps. This deal is for pips."
        return dealt + auction
    many = f"{counted(deal.sevens, 'seven')} came up" if deal.sevens else "A seven came up"
    text = f"{dealt}{many} among the checked cards, so this deal is for rams."
    if min(deal.declarer, deal.trump) >= 0:
        which = "The last one" if deal.sevens != 1 else "It"
        suit = SUITS[deal.trump].name.lower()
        text += (
            f" {which} makes {suit} trumps, and its holder, {SEATS[deal.declarer]}, the declarer."
        )
    return text


def _calls(deal: NotedDeal) -> list[tuple[int, str, str, bool]]:
    calls = []
    for seat, bid in deal.bids.items():
        text = f"bids {bid}: it claims {counted(bid, 'trump')}, in a suit that it does not yet name"
        word = f"bids {bid}" if bid else "passes"
        calls.append((seat, word, f"{SEATS[seat]} {text if bid else word}.", False))
    if deal.bids and deal.trump >= 0:
        suit, who = SUITS[deal.trump].name.lower(), "The highest bidder"
        who = f"{SEATS[deal.declarer]}, the highest bidder," if deal.declarer >= 0 else who
        text = f"{who} declares, and names {suit} as trumps. Its side now needs 61 points."
        calls.append((deal.declarer, f"names {suit}", text, True))
    words = ("knocks", "a promise to win every trick"), ("knocks back", "a bet against that")
    for seat, (word, meaning) in zip(deal.knocks, words, strict=False):
        calls.append(
            (seat, word, f"{SEATS[seat]} {word}: {meaning}, which doubles the rams.", True)
        )
    return calls

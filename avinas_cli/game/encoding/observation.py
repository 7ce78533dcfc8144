# cython: boundscheck=False, wraparound=False, initializedcheck=False
"""A view as numbers, and the numbers of the actions. docs/learning.md defines both.

Trained networks depend on every place here, so a change needs a new version of the observation.
"""

from typing import Any

from avinas_cli.game.actions import BID, KNOCK, OVER, PLAY, STOP_ACTION, TRUMP
from avinas_cli.game.bids import held_count, length_in, permitted_suits
from avinas_cli.game.bits import (
    best_place,
    bit,
    contenders,
    count,
    lowest,
    mask_of,
    plain,
    stronger_than,
    trumps,
)
from avinas_cli.game.dealing import is_seven
from avinas_cli.game.rules import PlayedFor, Rules
from avinas_cli.game.tricks import void_shown
from avinas_cli.game.view import View

# A card's columns. Seats are counted from the viewer: itself, left, partner, right.
_HELD, _LEGAL, _MAY_HOLD, _PLAYED_BY, _ON_TABLE, _LED = 0, 1, 1, 5, 9, 10
_TRICK, _SIDE_WON, _WOULD_WIN, _MASTER, _SHOWN = 11, 12, 13, 14, 15
_COLUMNS = 16

# Where each of the facts after the cards begins.
_PHASE, _TRUMP, _DECLARER, _DEALER, _LEADER, _KNOCKED, _BIDS = 512, 516, 520, 524, 528, 532, 536
_SIGNAL, _SEVENS, _POINTS, _CAN, _PAGAT, _FOR_RAMS, _SHEET = 572, 575, 576, 578, 580, 581, 582

OBSERVATION_SIZE = 588
FIRST_ACTION = {PLAY: 0, KNOCK: 129, BID: 131, TRUMP: 140}
_FIRST_KNOCK, _FIRST_BID, _FIRST_TRUMP = (FIRST_ACTION[phase] for phase in (KNOCK, BID, TRUMP))
_STOP = STOP_ACTION
_ALL_SEVENS = sum(bit(card) for card in range(32) if is_seven(card))
_PHASES = {KNOCK: 0, BID: 1, TRUMP: 2, PLAY: 3}
_PAGAT_RULES, _RAMS = Rules.PAGAT, PlayedFor.RAMS


def write_observation(view: View, out: Any, at: int) -> None:
    """Into a flat array of zeros, from `at`."""
    shown = 0
    for place in range(8):
        card = view._checked[place]
        if ((place >> 1) ^ view._dealer) & 1 or is_seven(card):
            shown |= bit(card)
    _mark(out, at + _HELD, view._hand)
    _mark(out, at + _LEGAL, view._legal)
    _mark(out, at + _SHOWN, shown)
    outstanding = view._outstanding()
    _write_holders(view, outstanding, out, at)
    if view._trump >= 0:
        _write_strengths(view, outstanding, out, at)
    _write_facts(view, out, at)


def _mark(out: Any, at: int, cards: int) -> None:
    while cards:
        out[at + _COLUMNS * lowest(cards)] = 1
        cards &= cards - 1


def _write_holders(view: View, outstanding: int, out: Any, at: int) -> None:
    """Who played each card, and who could hold each of the others."""
    played, leader = view._played, view._declarer
    voids = [0] * 4
    for start in range(0, len(played), 4):
        stop = min(start + 4, len(played))
        winner = leader + best_place(played, start, stop, view._trump)
        for place in range(start, stop):
            seat = (leader + place) & 3
            voids[seat] |= void_shown(played, place, view._trump)
            if played[place] < 32:
                row = at + _COLUMNS * played[place]
                out[row + _PLAYED_BY + ((seat - view._seat) & 3)] = 1
                out[row + _ON_TABLE] = stop < start + 4
                out[row + _LED] = place == start
                out[row + _TRICK] = (start + 4) / 32.0
                out[row + _SIDE_WON] = (seat ^ winner) & 1 == 0
        leader = winner
    checked = mask_of(view._checked, 0, 8)
    for offset in range(1, 4):
        seat = (view._seat + offset) & 3
        theirs = mask_of(view._checked, 2 * seat, 2 * seat + 2)
        _mark(out, at + _MAY_HOLD + offset, outstanding & (theirs | ~checked) & ~voids[seat])


def _write_strengths(view: View, outstanding: int, out: Any, at: int) -> None:
    played, trump = view._played, view._trump
    cards, all_trumps = view._hand, trumps(trump)
    while cards:
        card = lowest(cards)
        cards &= cards - 1
        suit = all_trumps if all_trumps & bit(card) else plain(card >> 3)
        out[at + _COLUMNS * card + _MASTER] = suit & outstanding & stronger_than(card, trump) == 0
    winners, start = view._legal, len(played) & ~3
    if start < len(played):
        best = played[start + best_place(played, start, len(played), trump)]
        winners &= contenders(played[start], start >> 2, trump) & stronger_than(best, trump)
    _mark(out, at + _WOULD_WIN, winners)


def _write_facts(view: View, out: Any, at: int) -> None:
    me, sheet = view._seat, view._sheet
    rules, _, deals, played_for, stake = view._terms
    if view._phase is not OVER:
        phase = _PHASES[view._phase]
        out[at + _PHASE + phase] = 1
    if view._trump >= 0:
        out[at + _TRUMP + view._trump] = 1
    if view._declarer >= 0:
        out[at + _DECLARER + ((view._declarer - me) & 3)] = 1
    out[at + _DEALER + ((view._dealer - me) & 3)] = 1
    if view._phase is PLAY:
        out[at + _LEADER + ((view._turn - len(view._played) - me) & 3)] = 1
    for place in range(len(view._knocks)):
        out[at + _KNOCKED + ((view._knocks[place] - me) & 3)] = 1
    for place in range(len(view._bids)):
        out[at + _BIDS + 9 * ((view._dealer + 1 + place - me) & 3) + view._bids[place]] = 1
    if view._signal >= 0:
        out[at + _SIGNAL + view._signal] = 1
    out[at + _SEVENS] = count(mask_of(view._checked, 0, 8) & _ALL_SEVENS) / 4.0
    out[at + _CAN], out[at + _CAN + 1] = view._can_stop, view._can_lead_face_down
    out[at + _PAGAT], out[at + _FOR_RAMS] = rules is _PAGAT_RULES, played_for is _RAMS
    ns, ew = me & 1, 1 - (me & 1)  # the viewer's side comes first
    out[at + _POINTS + ns] = view._ns_points / 128.0
    out[at + _POINTS + ew] = view._ew_points / 128.0
    out[at + _SHEET + ns] = min(sheet._ns_pips, 16) / 16.0
    out[at + _SHEET + ew] = min(sheet._ew_pips, 16) / 16.0
    out[at + _SHEET + 2 + ns] = min(max(sheet._ram_balance, 0), 64) / 64.0
    out[at + _SHEET + 2 + ew] = min(max(-sheet._ram_balance, 0), 64) / 64.0
    out[at + _SHEET + 4] = min(deals - view._deal_number, 64) / 64.0
    out[at + _SHEET + 5] = min(stake, 64) / 64.0


def write_mask(view: View, honest: bool, out: Any, at: int) -> None:
    """Into a flat array of zeros, from `at`."""
    if view._turn != view._seat or view._phase is OVER:
        return
    if view._phase is PLAY:
        for signal in range(4 if view._can_lead_face_down else 1):
            cards = view._legal
            while cards:
                out[at + 32 * signal + lowest(cards)] = 1
                cards &= cards - 1
        out[at + _STOP] = view._can_stop
    elif view._phase is KNOCK:
        out[at + _FIRST_KNOCK] = out[at + _FIRST_KNOCK + 1] = 1
    else:
        _mask_auction(view, honest, out, at)


def _mask_auction(view: View, honest: bool, out: Any, at: int) -> None:
    pagat, high = view._terms.rules is _PAGAT_RULES, 0
    for bid in view._bids:
        high = max(high, bid)
    held = held_count(view._hand, -1, pagat)
    if view._phase is BID:
        out[at + _FIRST_BID] = 1
        for bid in range(high + 1, (held if honest else 8) + 1):
            out[at + _FIRST_BID + bid] = 1
        return
    least = high if honest and high <= held else 0  # after a false bid, no suit is honest
    for suit in range(4):
        if permitted_suits(view._hand, pagat) >> suit & 1 and length_in(view._hand, suit) >= least:
            out[at + _FIRST_TRUMP + suit] = 1

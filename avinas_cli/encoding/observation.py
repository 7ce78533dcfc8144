# cython: boundscheck=False, wraparound=False, initializedcheck=False
"""A view as numbers, and the numbers of the actions. docs/learning.md defines both.

Trained networks depend on every place here, so a change needs a new version of the observation.
"""

from typing import Any

from avinas_cli.game.actions import BID, KNOCK, OVER, PLAY, STOP_ACTION, TRUMP
from avinas_cli.game.bids import held_count, length_in, permitted_suits
from avinas_cli.game.bits import best_place, bit, lowest, mask_of, plain, strength_of, trumps
from avinas_cli.game.dealing import is_seven
from avinas_cli.game.rules import PlayedFor, Rules
from avinas_cli.game.tricks import players_of, voids_of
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
_PHASES = {KNOCK: 0, BID: 1, TRUMP: 2, PLAY: 3}
_PAGAT_RULES, _RAMS = Rules.PAGAT, PlayedFor.RAMS


def write_observation(view: View, out: Any, at: int) -> None:
    """Into a flat array of zeros, from `at`."""
    me, shown = view._seat, 0
    for place in range(8):
        card = view._checked[place]
        if ((place >> 1) ^ view._dealer) & 1 or is_seven(card):
            shown |= bit(card)
    _mark(out, at + _HELD, view._hand)
    _mark(out, at + _LEGAL, view._legal)
    _mark(out, at + _SHOWN, shown)
    for offset in range(1, 4):
        seat = (me + offset) & 3
        theirs = mask_of(view._checked, 2 * seat, 2 * seat + 2)
        possible = view._outstanding() & (theirs | ~mask_of(view._checked, 0, 8))
        if view._played:
            possible &= ~voids_of(seat, view._played, view._declarer, view._trump)
        _mark(out, at + _MAY_HOLD + offset, possible)
    if view._trump >= 0:
        _write_tricks(view, out, at)
        _write_strengths(view, out, at)
    _write_facts(view, out, at)


def _mark(out: Any, at: int, cards: int) -> None:
    while cards:
        out[at + _COLUMNS * lowest(cards)] = 1
        cards &= cards - 1


def _write_tricks(view: View, out: Any, at: int) -> None:
    played, count = view._played, len(view._played)
    seats = players_of(played, view._declarer, view._trump)
    for start in range(0, count, 4):
        stop = min(start + 4, count)
        winner = seats[start + best_place(played, start, stop, view._trump)]
        for place in range(start, stop):
            if played[place] < 32:
                row = at + _COLUMNS * played[place]
                out[row + _PLAYED_BY + ((seats[place] - view._seat) & 3)] = 1
                out[row + _ON_TABLE] = stop < start + 4
                out[row + _LED] = place == start
                out[row + _TRICK] = (start + 4) / 32.0
                out[row + _SIDE_WON] = (seats[place] ^ winner) & 1 == 0


def _write_strengths(view: View, out: Any, at: int) -> None:
    trump, count, outstanding = view._trump, len(view._played), view._outstanding()
    row = bytearray(view._played)
    row.append(0)
    cards = view._hand
    while cards:
        card = lowest(cards)
        cards &= cards - 1
        rivals = trumps(trump) if trumps(trump) & bit(card) else plain(card >> 3)
        rivals &= outstanding
        while rivals and strength_of(lowest(rivals), trump) < strength_of(card, trump):
            rivals &= rivals - 1
        out[at + _COLUMNS * card + _MASTER] = rivals == 0
        if view._legal & bit(card):
            row[count] = card
            best = best_place(bytes(row), count & ~3, count + 1, trump)
            out[at + _COLUMNS * card + _WOULD_WIN] = best == count & 3


def _write_facts(view: View, out: Any, at: int) -> None:
    me, sheet, terms = view._seat, view._sheet, view._terms
    if view._phase is not OVER:
        out[at + _PHASE + _PHASES[view._phase]] = 1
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
    for place in range(8):
        out[at + _SEVENS] += is_seven(view._checked[place]) / 4.0
    out[at + _CAN], out[at + _CAN + 1] = view._can_stop, view._can_lead_face_down
    out[at + _PAGAT], out[at + _FOR_RAMS] = terms.rules is _PAGAT_RULES, terms.played_for is _RAMS
    ns, ew = me & 1, 1 - (me & 1)  # the viewer's side comes first
    out[at + _POINTS + ns] = view._ns_points / 128.0
    out[at + _POINTS + ew] = view._ew_points / 128.0
    out[at + _SHEET + ns] = min(sheet._ns_pips, 16) / 16.0
    out[at + _SHEET + ew] = min(sheet._ew_pips, 16) / 16.0
    out[at + _SHEET + 2 + ns] = min(max(sheet._ram_balance, 0), 64) / 64.0
    out[at + _SHEET + 2 + ew] = min(max(-sheet._ram_balance, 0), 64) / 64.0
    out[at + _SHEET + 4] = min(terms.max_deals - view._deal_number, 64) / 64.0
    out[at + _SHEET + 5] = min(terms.match_stake, 64) / 64.0


def write_mask(view: View, honest: bool, out: Any, at: int) -> None:
    """Into a flat array of zeros, from `at`."""
    if view._turn != view._seat or view._phase is OVER:
        return
    if view._phase is PLAY:
        for signal in range(4 if view._can_lead_face_down else 1):
            for card in range(32):
                out[at + 32 * signal + card] = view._legal >> card & 1
        out[at + _STOP] = view._can_stop
    elif view._phase is KNOCK:
        out[at + _FIRST_KNOCK] = out[at + _FIRST_KNOCK + 1] = 1
    else:
        _mask_auction(view, honest, out, at)


def _mask_auction(view: View, honest: bool, out: Any, at: int) -> None:
    pagat, high = view._terms.rules is _PAGAT_RULES, max(view._bids, default=0)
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

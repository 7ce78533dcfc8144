"""What a person is told during a deal, in a browser or a terminal. It needs only their view."""

import re
from typing import NamedTuple

from avinas_cli.display.formats.tables import counted
from avinas_cli.display.matches.explanations import explain_stop
from avinas_cli.game.actions import BID, KNOCK, SIGNALS, STOP_ACTION, TRUMP, Phase, card_of
from avinas_cli.game.cards import PACK, SUITS, Card, Suit
from avinas_cli.game.deal import Deal
from avinas_cli.game.dealing import HIDDEN
from avinas_cli.game.rules import FalseBids, Rules
from avinas_cli.game.seats import SEATS, Seat
from avinas_cli.game.view import View

SEAT_NAMES = dict(zip(SEATS, ("North", "East", "South", "West"), strict=True))
SIGNS = dict(zip(SUITS, "♣♠♥♦", strict=True))


class Checked(NamedTuple):
    seat: Seat
    card: Card | None  # None if this viewer has not seen it


GOAL = (
    "You and your partner try to win tricks that hold aces and tens. The side that loses a deal is"
    " given penalties: rams or pips. Twelve pips end the match, and the side that then has rams"
    " loses."
)


def sign(card: Card | str) -> str:
    card = Card(card)
    return f"{'10' if card.rank == 'T' else card.rank}{SIGNS[card.suit]}"


def with_signs(text: str) -> str:
    """The text, with each card such as TH written as 10♥."""
    return re.sub(r"\b[789TJQKA][CSHD]\b", lambda card: sign(card[0]), text)


def suit_name(suit: Suit) -> str:
    return suit.name.lower()


def says(seat: Seat, view: View, verb: str) -> str:
    """As in "You bid" and "East bids"."""
    if seat is view.seat:
        return f"You {verb}"
    return f"{SEAT_NAMES[seat]} {verb}{'es' if verb.endswith('s') else 's'}"


def checked_in_order(deal: Deal, viewer: int) -> list[Checked]:
    """The eight checked cards, as they were dealt."""
    known, seats = deal.checked(viewer), [(deal.dealer + 1 + place) & 3 for place in range(8)]
    cards = (known[2 * seat + (place >> 2)] for place, seat in enumerate(seats))
    return [
        Checked(SEATS[seat], None if card == HIDDEN else PACK[card])
        for seat, card in zip(seats, cards, strict=True)
    ]


def opening(view: View) -> str:
    if not (view.sevens and view.trump and view.declarer):
        return "No seven was checked, so the seats bid to choose trumps. The losers will take pips."
    which = (
        f"The last of {view.sevens} checked sevens" if view.sevens > 1 else "The one checked seven"
    )
    return (
        f"{which} is {sign(f'7{view.trump}')}, so {suit_name(view.trump)} are trumps, and"
        f" {says(view.declarer, view, 'declare').replace('You', 'you')}. The losers will take rams."
    )


def told(seat: Seat, phase: Phase, action: int, before: View, after: View) -> str:
    """One move, to the viewer."""
    if phase is KNOCK and not action:
        return f"{says(seat, after, 'pass')}: no knock."
    if phase is KNOCK and before.knocks:
        return f"{says(seat, after, 'knock')} back: a bet on winning a trick, for double again."
    if phase is KNOCK:
        return (
            f"{says(seat, after, 'knock')}: a promise to win all eight tricks, for double the rams."
        )
    if phase is BID and action:
        claim = f"a claim to hold {counted(action, 'trump')}, in a suit not yet named"
        return f"{says(seat, after, 'bid')} {action}: {claim}."
    if phase is BID:
        return f"{says(seat, after, 'pass')}."
    if phase is TRUMP:
        return f"{says(seat, after, 'name')} {suit_name(SUITS[action])} as trumps."
    if action == STOP_ACTION:
        return explain_stop(f"{says(seat, after, 'stop')}", after.rules is Rules.PAGAT)
    return _card_told(seat, before, after)


def _card_told(seat: Seat, before: View, after: View) -> str:
    card = after.table[-1] if after.table else after.tricks[-1].cards[-1]
    if after.signal and not before.signal:
        return (
            f"{says(seat, after, 'lead')} face down, as a seat with no trump left may in the second"
            f" trick. The signal is “{after.signal}”, and may be a bluff. The others must play"
            " trumps."
        )
    assert card
    text = f"{says(seat, after, 'play' if before.table else 'lead')} {sign(card)}."
    if after.table:
        return text
    trick = after.tricks[-1]
    return (
        f"{text} {says(trick.winner, after, 'win')} the trick, with"
        f" {counted(trick.points, 'point')}."
    )


def question(view: View) -> str:
    if view.phase is KNOCK:
        return "Do you knock back?" if view.knocks else "Do you knock?"
    if view.phase is BID:
        return "Do you bid?"
    if view.phase is TRUMP:
        return f"Your bid of {view.bids[view.seat]} has won. Name trumps."
    if len(view.tricks) < 2 and any(map(view.is_trump, view.hand)):
        return "Play a trump." if view.table else "Lead a trump."
    if not view.table:
        return "Lead any card."
    lead = view.table[0]
    if len(view.tricks) < 2 or (lead and view.is_trump(lead)):
        return (
            "Follow with a trump."
            if any(map(view.is_trump, view.hand))
            else "You have no trump: play any card."
        )
    assert lead
    if any(view.suit_of(card) is lead.suit for card in view.hand):
        return f"Follow with {suit_name(lead.suit)}."
    return f"You have no {suit_name(lead.suit)}: play any card. A trump beats them all."


def lesson(view: View) -> str:
    """For whoever meets this kind of choice for the first time."""
    if view.phase is KNOCK and view.knocks:
        return (
            "To knock back doubles the rams again. Do it if you are sure that your side will"
            " win a trick."
        )
    if view.phase is KNOCK:
        return (
            "To knock is to promise that your side will win all eight tricks, for double the rams."
            " One lost trick loses the deal, so hardly any hand should."
        )
    if view.phase is BID:
        barred = (
            " A suit that is longer than all your others is barred."
            if view.rules is Rules.BELARUSIAN
            else ""
        )
        return (
            "A bid says how many trumps you would hold if you chose the suit: its cards, and all"
            f" your queens and jacks.{barred} The highest bidder names trumps, and that side"
            " needs 61"
            " points, or takes double pips. Four trumps are a fair bid. Do not bid more than"
            " you hold: that is cheating."
        )
    if view.phase is TRUMP:
        return "Choose a suit in which you hold at least as many trumps as you bid."
    if view.can_lead_face_down:
        return (
            "You have no trump to lead, so you may lead a card face down. The others must still"
            " play trumps. A signal tells your partner whether it is worth many points (high) or"
            " few (low), but everybody sees it, and it may be a bluff."
        )
    if view.knocks:
        return (
            "After a knock, points do not count. The declarers lose as soon as they lose a trick."
        )
    if view.can_stop and view.sevens:
        return "Your side has its 61 points, and more would win no more. You may stop the deal now."
    if view.can_stop:
        return (
            "As declarers you may stop at any turn, and only finished tricks then count. Short"
            " of 61"
            " points, that loses the deal. " + _PLAY_LESSONS[len(view.tricks) >= 2]
        )
    return _PLAY_LESSONS[len(view.tricks) >= 2]


_PLAY_LESSONS = (
    "Trumps are one suit and every queen and jack. The highest is Q♣, then the suit's seven,"
    " the other"
    " queens, the jacks, and its ace, ten, king, 9 and 8. The first two"
    " tricks must be played in trumps. The declarers need 61 of the 120 points: ace 11, ten 10,"
    " king 4, queen 3, jack 2.",
    "From now on, follow the suit that was led if you can. A plain suit ranks ace, ten, king, 9, 8,"
    " 7. Give points to a partner who is winning the trick, and keep them from the other side.",
)


def why_not(view: View, card: Card) -> str:
    """Of a card that may not be played."""
    if card not in view.hand:
        return f"You do not hold {sign(card)}."
    lead = view.table[0] if view.table else None
    if len(view.tricks) < 2 or not lead:
        why = "the first two tricks must be played in trumps"
    elif view.is_trump(lead):
        why = f"{sign(lead)} is a trump, and you have a trump to follow with"
    else:
        why = f"{suit_name(lead.suit)} were led, and you have one"
        why += ". A queen or a jack is a trump, whatever its suit" if card.suit is lead.suit else ""
    return f"Not {sign(card)}: {why}."


def warning(view: View, action: int) -> str:
    """Empty unless this bid or this suit would be a lie, or this stop would lose the deal."""
    if view.phase is Phase.PLAY and action == STOP_ACTION and view.points(view.side) < 61:
        points = counted(view.points(view.side), "point")
        return f"To stop now loses the deal: your side has {points}, and needs 61."
    if view.phase is BID:
        bid, held, where = (
            action,
            max(map(view.length, view.legal_suits)),
            "any suit that you may name",
        )
    elif view.phase is TRUMP:
        bid, held, where = (
            view.bids[view.seat] or 0,
            view.length(SUITS[action]),
            suit_name(SUITS[action]),
        )
    else:
        return ""
    if bid <= held:
        return ""
    cost = "The log will show it"
    if view.false_bids is FalseBids.FORFEIT:
        cost = "It loses your side the whole match"
        cost += " if you declare" if view.rules is Rules.PAGAT and view.phase is BID else ""
    return f"A bid of {bid} is false: you hold no more than {held} in {where}. {cost}."


def advice_text(phase: Phase, action: int) -> str:
    if phase is KNOCK:
        choice = "knock" if action else "do not knock"
    elif phase is BID:
        choice = f"bid {action}" if action else "pass"
    elif phase is TRUMP:
        choice = f"name {suit_name(SUITS[action])}"
    elif action == STOP_ACTION:
        choice = "stop"
    else:
        down = f" face down, with the signal {SIGNALS[(action >> 5) - 1]}" if action > 31 else ""
        choice = f"play {sign(card_of(action))}{down}"
    return choice

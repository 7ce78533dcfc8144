"""What the browser is sent. Until a deal is over, all of it comes from the person's own view."""

from collections.abc import Iterator
from itertools import pairwise, permutations
from typing import Any

from avinas_cli.display.matches.explanations import explain_deal
from avinas_cli.display.matches.replay import sorted_hand
from avinas_cli.display.person import coaching, table_talk
from avinas_cli.game.actions import BID, KNOCK, OVER, PLAY, STOP_ACTION, TRUMP, spell_action
from avinas_cli.game.bits import cards_in
from avinas_cli.game.cards import SUIT_NUMBER, SUITS, Card
from avinas_cli.game.deal import Deal
from avinas_cli.game.seats import SEATS, Seat
from avinas_cli.game.tricks import Trick
from avinas_cli.game.view import View
from avinas_cli.play.person.coach import DealReview
from avinas_cli.play.person.sitting import Step
from avinas_cli.solver.grading import MISTAKE

Scene = dict[str, Any]


def frames_of(start: Deal, steps: list[Step], seat: int) -> Iterator[Scene]:
    """One for each moment of the deal so far. The page shows them at a person's pace."""
    view = start.view_for(seat, start.sheet)
    dealer = table_talk.says(view.dealer, view, "deal")
    text = (
        f"{dealer} in fours. The last card of each four is checked, to see whether it is a seven."
    )
    for packets in range(1, 9):
        yield _dealing(start, seat, packets) | {"text": text, "pause": "packet"}
    opening = _frame(view) | {"text": table_talk.opening(view), "pause": "read"}
    if view.sevens:
        opening |= {"trick": [(view.declarer, f"7{view.trump}")], "label": "last seven"}
    yield opening
    for before, action, after, is_forced in steps:
        was, view = view, after.view_for(seat, after.sheet)
        text = table_talk.told(SEATS[before.turn], before.phase, action, was, view)
        if is_forced and before.turn == seat:
            text = f"You have no choice. {text}"
        is_news = (before.phase is not PLAY and action) or view.signal != was.signal
        frame = _frame(view) | {
            "text": text,
            "pause": "read" if is_news or view.stopped_by else "move",
        }
        if len(view.tricks) > len(was.tricks):
            yield frame | _trick(view.tricks[-1]) | {"pause": "read", "turn": None}
            frame["pause"] = "none"
        yield frame


def _dealing(start: Deal, seat: int, packets: int) -> Scene:
    checked = table_talk.checked_in_order(start, seat)[:packets]
    counts = {one: 4 * sum(holder is one for holder, _ in checked) for one in SEATS}
    hand = map(Card, start.cards[8 * seat :][: counts[SEATS[seat]]])
    return _frame(start.view_for(seat, start.sheet)) | {
        "hand": list(map(str, hand)),
        "known": {one: [str(c) for s, c in checked if c and s is one] for one in SEATS},
        "counts": counts,
        "packets": packets,
        "trick": [(holder, card and str(card)) for holder, card in checked[-1:]],
        "label": "checked",
        "roles": {SEATS[start.dealer]: ["dealer"]},
        **dict.fromkeys(("trump", "turn", "goal")),
    }


def _frame(view: View) -> Scene:
    gone = {card for trick in view.tricks for card in trick.cards} | set(view.table)
    table = list(zip(_clockwise(view.leader), view.table, strict=False)) if view.leader else []
    held = 8 - len(view.tricks)
    return {
        "hand": _laid_out(view.hand, view.trump),
        "known": {s: [str(c) for c in view.checked.get(s, ()) if c not in gone] for s in SEATS},
        "counts": {seat: held - (seat in dict(table)) for seat in SEATS},
        "packets": 8,
        "roles": {seat: list(_roles(seat, view)) for seat in SEATS},
        "trump": view.trump,
        "turn": view.turn,
        "trick": [(seat, card and str(card)) for seat, card in table],
        "winner": None,
        "faceDown": _own_face_down_lead(view),
        "last": _trick(view.tricks[-1]) if view.tricks else None,
        "gone": sorted(str(card) for card in gone if card),
        "points": (view.points(view.side), view.points(view.side.other)),
        "goal": _goal(view),
    }


def _own_face_down_lead(view: View) -> str | None:
    is_on_the_table = view.signal and len(view.tricks) == 1 and view.leader is view.seat
    return str(view.table[0]) if is_on_the_table and view.table else None


def _clockwise(leader: Seat) -> list[Seat]:
    return [leader, leader.left, leader.partner, leader.right]


def _trick(trick: Trick) -> Scene:
    cards = zip(_clockwise(trick.leader), map(str, trick.cards), strict=True)
    return {"trick": list(cards), "winner": trick.winner}


def _laid_out(cards: tuple[Card, ...], trump: str | None) -> list[str]:
    """Trumps first, and then the plain suits, red and black in turn as far as they can be."""
    groups = sorted_hand(cards, SUIT_NUMBER[trump] if trump else -1)
    trumps = [group for group in groups if group[0].rank in "QJ" or group[0].suit == trump]

    def clashes(order: tuple[list[Card], ...]) -> int:
        is_red = [group[-1].suit in "HD" for group in (*trumps, *order)]
        return sum(left == right for left, right in pairwise(is_red))

    plain = min(permutations(groups[len(trumps) :]), key=clashes)
    return [str(card) for group in (*trumps, *plain) for card in group]


def _roles(seat: Seat, view: View) -> Iterator[str]:
    if seat is view.dealer:
        yield "dealer"
    if seat in view.bids:
        yield f"bid {view.bids[seat]}" if view.bids[seat] else "passed"
    if seat is view.declarer:
        yield "declarer"
    if seat in view.knocks:
        yield "knocked"


def _goal(view: View) -> str | None:
    if not view.trump or view.phase is OVER:
        return None
    if view.knocks:
        return "You need every trick" if view.declaring else "You need one trick"
    return "Aim for 61" if view.declaring else "Aim for 60"


def dealing_of(start: Deal, seat: int) -> list[Scene]:
    deciding = Card(8 * start.trump) if start.sevens else None
    return [
        {"seat": holder, "card": card and str(card), "decides": bool(card and card is deciding)}
        for holder, card in table_talk.checked_in_order(start, seat)
    ]


def question_of(deal: Deal) -> Scene:
    view = deal.view()
    barred = [card for card in view.hand if card not in view.legal_cards]
    buttons = [one for one in deal.legal_actions() if deal.phase is not PLAY or one == STOP_ACTION]
    counts_length = deal.phase in (BID, TRUMP)
    return {
        "text": table_talk.question(view),
        "lesson": table_talk.lesson(view),
        "cards": list(map(str, view.legal_cards)),
        "barred": {str(c): table_talk.why_not(view, c) for c in barred if deal.phase is PLAY},
        "isAuction": counts_length,
        "mayHide": view.can_lead_face_down,
        "buttons": [
            {
                "label": _label(deal, action),
                "move": spell_action(deal.phase, action),
                "warning": table_talk.warning(view, action),
            }
            for action in buttons
        ],
        "lengths": [
            (table_talk.SIGNS[suit], view.length(suit), suit in view.legal_suits)
            for suit in (SUITS if counts_length else ())
        ],
    }


def _label(deal: Deal, action: int) -> str:
    if deal.phase is KNOCK:
        return ("Knock back" if deal.knocks else "Knock") if action else "No knock"
    if deal.phase is BID:
        return str(action or "Pass")
    if deal.phase is TRUMP:
        return f"{table_talk.SIGNS[SUITS[action]]} {SUITS[action].name.title()}"
    return "Stop the deal"


def review_of(review: DealReview, seat: int) -> Scene:
    deal, penalty = review.deal, review.record.penalty
    assert deal.phase is OVER
    view = deal.view_for(seat, deal.sheet)
    title = "Nobody scores"
    if penalty:
        title = f"Your side {'loses' if penalty.side is view.side else 'wins'} the deal"
    stop = f"{table_talk.says(view.stopped_by, view, 'stop')} the deal. " if view.stopped_by else ""
    mistakes = [grade for grade in review.with_verdict(MISTAKE) if grade.trick]
    hands = {one: cards_in(deal.dealt(number)) for number, one in enumerate(SEATS)}
    return {
        "title": title,
        "score": stop + explain_deal(deal, review.record),
        "purpose": review.better_lost and coaching.why_to_lose(review.better_lost),
        "remarks": [*coaching.choice_remarks(review), *coaching.stand_in_remarks(review)],
        "hands": {one: _laid_out(cards, view.trump) for one, cards in hands.items()},
        "tricks": [_trick(trick) | {"points": trick.points} for trick in view.tricks],
        "marks": {
            **{str(one.likelier): _mark("better", f"✓ {one.trick}") for one in mistakes},
            **{one.card: _mark("chosen", f"✗ {one.trick}") for one in mistakes},
        },
    }


def _mark(kind: str, tag: str) -> Scene:
    return {"kind": kind, "tag": tag}

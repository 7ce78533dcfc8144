"""A seat taken by a person at the terminal."""

import re
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress

import click

from avinas_cli.display.formats.tables import aligned_table
from avinas_cli.display.matches.explanations import explain_stop
from avinas_cli.display.matches.replay import game_of, hand_text, outcome, sorted_hand, trick_lines
from avinas_cli.display.matches.sheet import (
    SHEET_KEY,
    penalties_of,
    sheet_grid,
    sheet_rows,
    total_text,
)
from avinas_cli.display.person import coaching, table_talk
from avinas_cli.errors import Interrupted, clip
from avinas_cli.game.actions import BID, KNOCK, PLAY, SPELLINGS, TRUMP
from avinas_cli.game.bits import cards_in
from avinas_cli.game.cards import SUITS, SYMBOLS_TO_LETTERS, Card
from avinas_cli.game.deal import Deal
from avinas_cli.game.seats import SEATS, SIDES, Seat
from avinas_cli.game.view import View
from avinas_cli.play.person.coach import DealReview
from avinas_cli.play.person.sitting import Sitting, Step
from avinas_cli.play.round import Played

Say = Callable[..., None]  # like `print`

_COMMANDS = "You can also type help, score, hint, cards (the last deal, open) or quit."


class Terminal:
    """Shows only what the seat to move may know, each thing once."""

    def __init__(self, say: Say, has_colour: bool, on_finish: Callable[[Played], None]) -> None:
        self._say = say
        self.has_colour = has_colour
        self._on_finish = on_finish
        self.told: set[str] = set()
        self.taught: set[str] = set()

    def say(self, text: str, end: str = "\n") -> None:
        text = table_talk.with_signs(text)
        if self.has_colour:
            text = re.sub(r"\w*[♥♦]", lambda card: click.style(card[0], fg="red"), text)
        self._say(text, end=end)

    def sit_down(self, sitting: Sitting) -> None:
        self.sitting = sitting
        self._say(
            ", ".join(f"{seat}: {name}" for seat, name in zip(SEATS, sitting.names, strict=True))
        )
        self._say(table_talk.GOAL)
        self._say(f"Type a card as QC or 10h. {_COMMANDS}")

    def watch(self, start: Deal, steps: list[Step]) -> None:
        """It is all told at the next prompt."""

    def say_who_is_thinking(self, seat: str) -> None:
        self._say(f"{table_talk.SEAT_NAMES[Seat(seat)]} is thinking...")

    def await_next_deal(self) -> None:
        """The last one stays on the screen."""

    def choose(self, deal: Deal) -> int:
        view, choices = deal.view(), _choices(deal)
        self._narrate(deal, deal.turn)
        if (lesson := table_talk.lesson(view)) not in self.taught:
            self.taught.add(lesson)
            self._say(lesson)
        for line in _position(deal, view):
            self.say(line)
        while True:
            words = self._ask(_question(view, deal.trump))
            if words not in choices:
                self.say(self._answer_to(words, deal))
            elif not (warning := table_talk.warning(view, choices[words])) or self._ask(
                f"{warning} Do it all the same? [no yes]"
            ) in ("y", "yes"):
                return choices[words]

    def _ask(self, question: str) -> str:
        self.say(f"{question} > ", end="")
        answer = sys.stdin.readline()
        words = " ".join(answer.translate(SYMBOLS_TO_LETTERS).lower().replace("10", "t").split())
        if not answer or words == "quit":
            self.say("")
            raise Interrupted
        return words

    def _answer_to(self, words: str, deal: Deal) -> str:
        """Of anything but a legal move."""
        view = deal.view()
        if words in ("help", "?"):
            return f"{table_talk.question(view)} {table_talk.lesson(view)}\n{_COMMANDS}"
        if words == "hint":
            return coaching.hint_text(view, self.sitting.coach.hint(deal))
        if words == "score":
            sheet = sheet_grid(penalties_of(self.sitting.deals))
            return f"{aligned_table(sheet.rows, sheet.columns)}\n{SHEET_KEY}"
        if words == "cards":
            last = self.sitting.last_deal
            return "\n".join(_open_cards(last)) if last else "No deal is over yet."
        try:
            if view.phase is PLAY:
                return table_talk.why_not(view, Card(words))
        except ValueError:
            pass
        return f"{clip(words, 20)!r} is not one of the choices in brackets. Type help if in doubt."

    def review(self, review: DealReview) -> None:
        deal = review.deal
        self._narrate(deal, self.sitting.coach.people[0])
        self.told.clear()
        if deal.stopped_by >= 0:
            self.say(explain_stop(f"{SEATS[deal.stopped_by]} stops", deal.pagat))
        self.say(outcome(review.record))
        purpose = [coaching.why_to_lose(review.better_lost)] if review.better_lost else []
        for remark in (
            *coaching.choice_remarks(review),
            *purpose,
            *coaching.stand_in_remarks(review),
        ):
            self.say(f"  {remark}")
        if review.record.penalty:
            rows = sheet_rows(penalties_of(self.sitting.deals))
            self.say("Sheet: " + "; ".join(f"{side} {total_text(rows, side)}" for side in SIDES))

    def finish(self, played: Played) -> None:
        saved = self.sitting.saved
        remarks = coaching.timeout_remarks(played.record, saved.move_time)
        self.say("\n".join(["", *remarks, *coaching.match_remarks(saved.notes)]))
        self._on_finish(played)
        with suppress(Interrupted):  # nothing is left to lose
            self._say("expert is now playing the whole match in your seat; Ctrl-C skips that.")
            stand_in = self.sitting.coach.match_by_stand_in(played.record.terms)
            self._say(coaching.stand_in_match_remark(stand_in))

    def _narrate(self, deal: Deal, viewer: int) -> None:
        checked = table_talk.checked_in_order(deal, viewer)
        seen = ", ".join(f"{seat} {card}" for seat, card in checked if card)
        lines = [f"\n=== Deal {deal.number}, dealt by {SEATS[deal.dealer]} ==="]
        lines.append(f"Checked cards that {SEATS[viewer]} saw, from first to last: {seen}")
        for turn, bid in enumerate(deal.bids):
            lines.append(f"{SEATS[deal.bidder(turn)]} {f'bids {bid}' if bid else 'passes'}.")
        if deal.trump >= 0:
            lines.append(game_of(deal))
        finished = deal.played[: deal.count_played & ~3]
        lines += trick_lines(finished, deal.declarer, deal.trump, deal.signal)
        for line in lines:
            if line not in self.told:
                self.told.add(line)
                self.say(line)


def _position(deal: Deal, view: View) -> Iterator[str]:
    if view.table:
        yield [*trick_lines(deal.visible_cards(), deal.declarer, deal.trump, deal.signal)][-1]
    game = ""
    if view.trump:
        points = ", ".join(f"{side} {view.points(side)}" for side in SIDES)
        game = (
            f"   Trumps {table_talk.SIGNS[view.trump]}, {view.declarer} declares. Points {points}."
        )
    yield f"You ({view.seat}): {hand_text(view.hand, deal.trump)}{game}"


def _open_cards(deal: Deal) -> Iterator[str]:
    for number, seat in enumerate(SEATS):
        yield f"{seat}  {hand_text(cards_in(deal.dealt(number)), deal.trump)}"


def _choices(deal: Deal) -> dict[str, int]:
    """The words that a person may type, in lower case, with their actions."""
    legal = deal.legal_actions()
    if deal.phase is KNOCK:
        return {"y": 1, "yes": 1, "knock": 1, "n": 0, "no": 0, "pass": 0}
    if deal.phase is BID:
        return {"p": 0, "pass": 0, **{str(bid): bid for bid in legal if bid}}
    if deal.phase is TRUMP:
        return {word.lower(): suit for suit in legal for word in (SUITS[suit], SUITS[suit].name)}
    return {str(SPELLINGS[PLAY][action]).lower().replace(":", " "): action for action in legal}


def _question(view: View, trump: int) -> str:
    if view.phase is PLAY:
        cards = [card for group in sorted_hand(view.legal_cards, trump) for card in group]
        hint = "Add high, low or blank to lead face down.\n" if view.can_lead_face_down else ""
        return f"{hint}Play [{' '.join(map(str, cards))}{' stop' if view.can_stop else ''}]"
    if view.phase is KNOCK:
        return f"{'Knock back' if view.knocks else 'Knock, promising all eight tricks'}? [no yes]"
    lengths = ", ".join(
        f"{table_talk.SIGNS[suit]} {view.length(suit)}" for suit in view.legal_suits
    )
    if view.phase is BID:
        return (
            f"Your trumps, if the suit were: {lengths}. Bid [pass"
            f" {' '.join(map(str, view.legal_bids))}]"
        )
    return f"Your trumps, if the suit were: {lengths}. Trumps [{' '.join(view.legal_suits)}]"

"""A seat taken by a person at the terminal."""

import sys
from collections.abc import Callable

from avinas_cli.display.replay import game_of, hand_text, outcome, sorted_hand, trick_lines
from avinas_cli.display.sheet import penalties_of, sheet_grid
from avinas_cli.display.tables import aligned_table
from avinas_cli.errors import Interrupted, clip
from avinas_cli.game.actions import BID, KNOCK, PLAY, SPELLINGS, TRUMP
from avinas_cli.game.cards import SUITS, SYMBOLS_TO_LETTERS, Card
from avinas_cli.game.deal import Deal
from avinas_cli.game.records import DealRecord
from avinas_cli.game.seats import SEATS, SIDES
from avinas_cli.game.view import View
from avinas_cli.hosting import inline
from avinas_cli.hosting.player import Player

Say = Callable[..., None]  # like `print`


class Terminal(Player):
    """Shows only what the seat to move may know, each thing once."""

    def __init__(self, say: Say) -> None:
        self.say = say
        self.deals: list[DealRecord] = []
        self.told: set[str] = set()

    def decide(self, deal: Deal) -> int:
        inline.step_out()  # of the last bot's streams
        view = deal.view()
        self._narrate(deal, view)
        choices = _choices(deal)
        self.say(f"\nYou are {view.seat}. Your hand: {hand_text(view.hand, deal.trump)}")
        while True:
            self.say(f"{_question(view, deal.trump)} > ", end="")
            answer = sys.stdin.readline()
            if not answer:
                raise Interrupted
            words = " ".join(
                answer.translate(SYMBOLS_TO_LETTERS).lower().replace("10", "t").split()
            )
            if words in choices:
                return choices[words]
            if words == "quit":
                raise Interrupted
            self.say(f"{_objection(words, view)} Try again, or type quit.")

    def after_deal(self, deal: Deal, record: DealRecord) -> None:
        self._narrate(deal, None)
        if deal.stopped_by >= 0:
            self.say(f"{SEATS[deal.stopped_by]} stops.")
        self.deals.append(record)
        sheet = sheet_grid(penalties_of(self.deals))
        self.say(f"{outcome(record)}\n\n{aligned_table(sheet.rows, sheet.columns)}")
        self.told.clear()

    def _narrate(self, deal: Deal, view: View | None) -> None:
        lines = [f"\n=== Deal {deal.number}, dealt by {SEATS[deal.dealer]} ==="]
        if view:
            for seat, cards in view.checked.items():
                private = [card for card in cards if card not in view.shown[seat]]
                if view.shown[seat]:
                    lines.append(f"{seat} shows {' '.join(map(str, view.shown[seat]))}.")
                if private and seat is not view.seat:
                    lines.append(
                        f"As dealer, you see that {seat} has {' '.join(map(str, private))}."
                    )
        for turn, bid in enumerate(deal.bids):
            lines.append(f"{SEATS[deal.bidder(turn)]} {f'bids {bid}' if bid else 'passes'}.")
        if deal.trump >= 0:
            lines.append(game_of(deal))
        lines += trick_lines(deal.visible_cards(), deal.declarer, deal.trump, deal.signal)
        for line in lines:
            if line not in self.told:
                self.told.add(line)
                self.say(line)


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
        points = ", ".join(f"{side} {view.points(side)}" for side in SIDES)
        hint = "Add high, low or blank to lead face down.\n" if view.can_lead_face_down else ""
        stop = " stop" if view.can_stop else ""
        return f"{hint}Points {points}. Play [{' '.join(map(str, cards))}{stop}]"
    if view.phase is KNOCK:
        return f"{'Knock back' if view.knocks else 'Knock, promising all eight tricks'}? [yes no]"
    lengths = ", ".join(f"{suit} {view.length(suit)}" for suit in view.legal_suits)
    if view.phase is BID:
        bids = " ".join(map(str, view.legal_bids))
        return f"Your permitted lengths: {lengths}. To bid more is cheating.\nBid [pass {bids}]"
    return f"Your permitted lengths: {lengths}. Trumps [{' '.join(view.legal_suits)}]"


def _objection(words: str, view: View) -> str:
    try:
        card = Card(words) if view.phase is PLAY else None
    except ValueError:
        card = None
    if card is None:
        return f"{clip(words, 20)!r} is not one of the choices in brackets."
    return (
        f"You must follow suit, so not {card}." if card in view.hand else f"You do not hold {card}."
    )

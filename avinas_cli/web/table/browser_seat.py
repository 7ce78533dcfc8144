"""A person's seat, as the browser sees it.

The match runs in the main thread. The server's threads only read the latest scene and pass on
requests, so that no answer waits for a bot.
"""

import queue
import threading
from collections.abc import Callable
from contextlib import suppress
from itertools import count, product

import msgspec

from avinas_cli.display.matches.explanations import explain_ending
from avinas_cli.display.matches.replay import MatchPrintout
from avinas_cli.display.matches.sheet import penalties_of
from avinas_cli.display.person import coaching
from avinas_cli.errors import Interrupted, printable
from avinas_cli.game.actions import spell_action
from avinas_cli.game.deal import Deal
from avinas_cli.game.records import MatchRecord
from avinas_cli.game.seats import SEATS
from avinas_cli.play.person.coach import DealReview
from avinas_cli.play.person.sitting import Sitting, Step
from avinas_cli.play.round import Played
from avinas_cli.web.deal_data import sheet_data
from avinas_cli.web.table import scenes
from avinas_cli.web.table.review_page import review_page

HINT, NEXT, CLOSE = "hint", "next", "close"


class BrowserSeat:
    """It lasts from one match to the next. `bots` are those that a new match may have."""

    def __init__(
        self, bots: list[str], on_ready: Callable[[], None], on_finish: Callable[[Played], None]
    ) -> None:
        self._bots = bots
        self._on_ready = on_ready
        self._on_finish = on_finish
        self.next_bots: tuple[str, str] | None = None  # the partner and the opponents asked for
        self.resume_command = ""
        self._matches = count(1)
        self._finished: MatchRecord | None = None
        self._scene: scenes.Scene = {}
        self.latest = 0, b"{}"  # the scene's version, and its JSON
        self._turns = count(1)
        self._lock = threading.Lock()
        self._open: tuple[int, set[str]] = 0, set()  # the turn, and the words that may answer it
        self._answers: queue.SimpleQueue[str] = queue.SimpleQueue()

    def answer(self, turn: int, word: str) -> bool:
        """From any thread. A turn takes one answer, and none from a stale tab or a second click."""
        with self._lock:
            if turn != self._open[0] or word not in self._open[1]:
                return False
            self._open = (turn, self._open[1] - {HINT}) if word == HINT else (0, set())
            self._answers.put(word)
        return True

    def _show(self, **changes: object) -> None:
        version = self.latest[0] + 1
        self._scene |= {**changes, "version": version}
        self.latest = version, msgspec.json.encode(self._scene)

    def _offer(self, words: set[str], **changes: object) -> None:
        with self._lock:
            self._open = next(self._turns), words
            self._show(turn=self._open[0], **changes)

    def _await_answer(self) -> str:
        while True:
            with suppress(queue.Empty):  # on Windows, an endless wait would not hear Ctrl-C
                return self._answers.get(timeout=0.5)

    def sit_down(self, sitting: Sitting) -> None:
        self.sitting, self.seat = sitting, sitting.coach.people[0]
        names = [
            printable(name) if at != self.seat else "you" for at, name in enumerate(sitting.names)
        ]
        self._scene, self._finished, self.next_bots = {}, None, None
        self._show(
            match=next(self._matches),
            seat=SEATS[self.seat],
            players=names,
            rules=sitting.saved.rules,
            frames=[],
            isResumed=bool(sitting.saved.moves),
            resume=printable(self.resume_command),
        )
        self._on_ready()

    def review_page(self) -> str | None:
        """From any thread. None until a deal is over."""
        if not (names := self._scene.get("players")) or not (deals := list(self.sitting.deals)):
            return None
        return review_page(self.sitting.saved, names, deals, self._finished)

    def watch(self, start: Deal, steps: list[Step]) -> None:
        self._show(
            deal=start.number,
            dealing=scenes.dealing_of(start, self.seat),
            frames=list(scenes.frames_of(start, steps, self.seat)),
            sheet=self._sheet(),
            **dict.fromkeys(("turn", "question", "hint", "review")),
        )

    def say_who_is_thinking(self, seat: str) -> None:
        """The page says so itself, since it may still be showing earlier moves."""

    def _sheet(self) -> list[list[object]]:
        return sheet_data(penalties_of(self.sitting.deals))

    def choose(self, deal: Deal) -> int:
        actions = {spell_action(deal.phase, action): action for action in deal.legal_actions()}
        self._offer({*actions, HINT}, question=scenes.question_of(deal))
        while (word := self._await_answer()) == HINT:
            hint = self.sitting.coach.hint(deal)
            text = coaching.hint_text(deal.view(), hint)
            self._show(hint={"move": spell_action(deal.phase, hint.action), "text": text})
        return actions[word]

    def review(self, review: DealReview) -> None:
        self._show(review=scenes.review_of(review, self.seat), sheet=self._sheet())

    def await_next_deal(self) -> None:
        self._offer({NEXT})
        self._await_answer()

    def finish(self, played: Played) -> None:
        record, log = played.record, self.sitting.log
        title = "The match is drawn"
        if winner := record.result.winner:
            title = f"Your side {'wins' if winner is SEATS[self.seat].side else 'loses'} the match"
        remarks = [explain_ending(record), *map(printable, MatchPrintout(record).remarks())]
        saved = self.sitting.saved
        remarks += coaching.timeout_remarks(record, saved.move_time)
        remarks += coaching.match_remarks(saved.notes)
        ending: scenes.Scene = {
            "title": title,
            "remarks": remarks,
            "output": played.output,
            "standIn": None,
            "log": printable(f"The seed was {record.seed}, and the log is {log}."),
            "bots": list(map(printable, self._bots)),
            "seated": [self._bots.index(saved.players[self.seat ^ at]) for at in (2, 1)],
        }
        self._finished = record
        self._on_finish(played)
        pairs = product(enumerate(self._bots), repeat=2)
        new_matches = {f"new {a} {b}": (partner, against) for (a, partner), (b, against) in pairs}
        with suppress(Interrupted):  # nothing is left to lose
            self._offer({CLOSE, *new_matches}, ending=ending, question=None)
            stand_in = self.sitting.coach.match_by_stand_in(record.terms)
            self._show(ending=ending | {"standIn": coaching.stand_in_match_remark(stand_in)})
            self.next_bots = new_matches.get(self._await_answer())

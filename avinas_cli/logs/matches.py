"""A finished match as a Python object."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import msgspec

from avinas_cli.game.actions import ANSWERS, Action
from avinas_cli.game.game import Game, restore_game
from avinas_cli.game.match import Ending
from avinas_cli.game.positions.progress import progress_of
from avinas_cli.game.rules import Rules
from avinas_cli.game.scoring import Sheet
from avinas_cli.game.seats import SEATS, SIDES, Seat
from avinas_cli.game.view import View
from avinas_cli.logs.choices import deals_with_choices
from avinas_cli.logs.reading import LoggedMatch
from avinas_cli.logs.replay import first_dealer


class Decision(NamedTuple):
    """One choice in a match: the `view` that a seat was given, and the `action` that it took."""

    seat: Seat
    player: str
    deal_number: int
    view: View
    action: Action


class Match:
    """A match that has been played. `play_match` and `read_matches` give these."""

    def __init__(self, logged: LoggedMatch, output: str = "") -> None:
        self._logged = logged
        self._record = logged.record
        self._output = output

    @property
    def id(self) -> str:
        """Its name in the log, such as `greedy~random/1/2`."""
        return self._record.id

    @property
    def seed(self) -> str | None:
        """The match seed, which gives the same deals to `Game` and to `play_match`."""
        return self._record.seed

    @property
    def rules(self) -> Rules:
        """The rule set."""
        return self._record.rules

    @property
    def players(self) -> dict[Seat, str]:
        """Each seat's player, by name."""
        return dict(zip(SEATS, self._record.players.in_order(), strict=True))

    @property
    def result(self) -> Ending:
        """Who won, and why."""
        result = self._record.result
        return Ending(result.winner, result.reason, result.offender, result.detail)

    @property
    def sheet(self) -> Sheet:
        """The final score."""
        sheet, result = Sheet(), self._record.result
        for side in SIDES:
            sheet = sheet.with_pips(side, max(result.pips.of(side), 0))
            sheet = sheet.with_rams(side, max(result.rams.of(side), 0))
        return sheet

    @property
    def output(self) -> str:
        """From `play_match`: why a bot forfeited, and what isolated bots printed."""
        return self._output

    def record(self) -> dict[str, Any]:
        """The match as a line of a log."""
        line: dict[str, Any] = msgspec.json.decode(msgspec.json.encode(self._record))
        return line

    def decisions(self) -> Iterator[Decision]:
        """Every choice, in order. A seat with only one legal action was not asked."""
        names = self._record.players.in_order()
        for replayed in deals_with_choices(self._logged):
            for deal, action in replayed.choices:
                answer = ANSWERS[deal.phase][action]
                yield Decision(SEATS[deal.turn], names[deal.turn], deal.number, deal.view(), answer)

    def game_at(self, decision: Decision) -> Game:
        """The game as it stood at one of its `decisions`, with every hand, to be played on."""
        if not isinstance(decision, Decision):
            raise TypeError("give one of the match's decisions(), and not its number")
        played = []
        for replayed in deals_with_choices(self._logged):
            if replayed.deal.number == decision.deal_number:
                for deal, _ in replayed.choices:
                    if (
                        deal.view().to_dict() == decision.view.to_dict()
                        and deal.phase is decision.view.phase
                    ):
                        start = deal.terms, 1, first_dealer(self._record), Sheet()
                        played.append((deal.cards, progress_of(deal)))
                        return restore_game(start, self.seed or "0", self.seed is not None, played)
            played.append((replayed.deal.cards, progress_of(replayed.deal)))
        raise ValueError("that is not one of this match's decisions")

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Match) and self._record == other._record

    def __hash__(self) -> int:
        return hash((self.id, self.seed))

    def __repr__(self) -> str:
        players = ", ".join(f"{seat} {name!r}" for seat, name in self.players.items())
        winner, reason, *_ = self.result
        outcome = f"won by {winner}" if winner else "drawn"
        return f"<Match {players}; {outcome} ({reason}) in {len(self._record.deals)} deals>"

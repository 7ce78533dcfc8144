"""rulings.json: what the organiser has decided. It takes effect in `Rulings`."""

from enum import StrEnum
from functools import cached_property
from pathlib import Path
from typing import Annotated, Final

import msgspec
from msgspec import Meta, Struct
from msgspec.structs import replace

from avinas_cli.game.match import Reason
from avinas_cli.game.records import BySide, Result
from avinas_cli.game.seats import SEATS
from avinas_cli.logs.documents import json_file, read_document
from avinas_cli.logs.reading import LoggedMatch
from avinas_cli.results.competition import Competition

FORMAT: Final = "avinas-rulings/1"


class Action(StrEnum):
    VOID = "void"
    REPLAY = "replay"
    AWARD = "award"
    DISQUALIFY = "disqualify"
    DROP = "drop"
    ADMIT = "admit"
    WITHDRAW = "withdraw"


class Ruling(Struct, frozen=True, kw_only=True, omit_defaults=True):
    number: Annotated[int, Meta(ge=1, le=10**6)]
    action: Action
    stage: str | None = None
    match: str | None = None
    entrant: str | None = None
    winner: str | None = None  # of an awarded match
    during: str | None = None  # the stage that was half played, and which finishes as it was drawn
    admitted: str | None = None  # the author whose upload is taken after a season's close
    withdraws: int | None = None
    move_time: Annotated[float, Meta(gt=0)] | None = None
    sha256: str | None = None  # of the match as it was played again
    reason: str

    @property
    def log_name(self) -> str:
        return f"ruling-{self.number}.jsonl"

    def __str__(self) -> str:
        match = f"{self.match} of stage {self.stage}" if self.stage else self.match
        longer = f" with {self.move_time:g} s a move" if self.move_time else ""
        return {
            Action.VOID: f"{match} is void",
            Action.REPLAY: f"{match} was played again{longer}",
            Action.AWARD: f"{match} is awarded to {self.winner}",
            Action.DISQUALIFY: f"{self.entrant} is disqualified",
            Action.DROP: f"{self.entrant} has dropped out",
            Action.ADMIT: f"{self.admitted} may hand in after the close",
            Action.WITHDRAW: f"ruling {self.withdraws} is withdrawn",
        }[self.action]


_KEYS = {  # those that each action needs, and those that it may have
    Action.VOID: ({"match"}, {"stage"}),
    Action.REPLAY: ({"match", "sha256"}, {"stage", "move_time"}),
    Action.AWARD: ({"match", "winner"}, {"stage"}),
    Action.DISQUALIFY: ({"entrant"}, {"during"}),
    Action.DROP: ({"entrant"}, {"during"}),
    Action.ADMIT: ({"admitted"}, set()),
    Action.WITHDRAW: ({"withdraws"}, set()),
}


class RulingsFile(Struct):
    format: str
    rulings: list[Ruling]

    def __post_init__(self) -> None:
        standing, last = set[int](), 0
        for ruling in self.rulings:
            needed, optional = _KEYS[ruling.action]
            given = msgspec.to_builtins(ruling).keys() - {"number", "action", "reason", *optional}
            if given != needed or not all(getattr(ruling, key) for key in needed):
                keys = " and ".join(sorted(needed))
                raise ValueError(f"ruling {ruling.number} must have just {keys} to {ruling.action}")
            if ruling.number <= last or (ruling.withdraws and ruling.withdraws not in standing):
                raise ValueError(f"ruling {ruling.number} does not follow from those before it")
            standing ^= {ruling.withdraws or ruling.number}
            last = ruling.number


class Rulings:
    """All that were made, in order. Only those of one league folder can be applied to matches."""

    def __init__(self, made: list[Ruling]) -> None:
        self.made = made
        self.withdrawn = {ruling.withdraws for ruling in made}
        self.in_force = [r for r in made if r.number not in self.withdrawn and not r.withdraws]
        self.unpaired = {r.entrant: r for r in self.in_force if r.entrant}  # they play no more
        self.disqualified = {
            r.entrant: r for r in self.in_force if r.entrant and r.action is Action.DISQUALIFY
        }

    @cached_property
    def _latest(self) -> dict[str, Ruling]:
        return {ruling.match: ruling for ruling in self.in_force if ruling.match}

    def of_stage(self, name: str) -> "Rulings":
        own = {r.number for r in self.made if r.entrant or r.stage == name}
        return Rulings(
            [replace(r, stage=None) for r in self.made if r.number in own or r.withdraws in own]
        )

    def waiting_admissions(self, season: Competition) -> dict[str, int]:
        """Returns the ruling's number for each author whose late upload may still be taken."""
        used = {number for stage in season.stages for number in stage.admits}
        return {r.admitted: r.number for r in self.in_force if r.admitted and r.number not in used}

    def on(self, match_id: str) -> Ruling | None:
        return self._latest.get(match_id)

    def replay_in(self, log: Path) -> Ruling | None:
        return next((r for r in self.made if r.sha256 and r.log_name == log.name), None)

    def setting_aside(self, logged: LoggedMatch) -> Ruling | None:
        """The ruling by which this match does not count."""
        if not self.made:
            return None
        for name in filter(self.disqualified.get, logged.record.players.in_order()):
            return self.disqualified[name]
        latest, own = self.on(logged.record.id), self.replay_in(logged.file)
        if own and own.number in self.withdrawn:
            return next(ruling for ruling in self.made if ruling.withdraws == own.number)
        is_awarded = latest and latest.winner and not own
        return None if latest is own or is_awarded else latest

    def applied(self, logged: LoggedMatch) -> LoggedMatch:
        """A match that counts, with any award in place of its result. No rams are paid for that."""
        record = logged.record
        ruling = self.on(record.id) if self.made else None
        if not ruling or ruling.winner not in record.players.in_order():
            return logged
        side = SEATS[record.players.in_order().index(ruling.winner)].side
        pips, rams = record.result.pips, BySide(0, 0)
        result = Result(winner=side, reason=Reason.AWARDED, pips=pips, rams=rams)
        return logged._replace(record=replace(record, result=result))

    def rows(self) -> list[dict[str, object]]:
        return [
            {**msgspec.to_builtins(r), "text": str(r), "withdrawn": r.number in self.withdrawn}
            for r in self.made
        ]

    def encode(self) -> bytes:
        return json_file(RulingsFile(FORMAT, self.made))


def read_rulings(file: Path) -> Rulings | None:
    document = read_document(file, RulingsFile, FORMAT)
    return Rulings(document.rulings) if document else None

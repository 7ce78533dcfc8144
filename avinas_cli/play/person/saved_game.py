"""A person's unfinished match. It lies beside the log that it will become."""

import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from itertools import count
from pathlib import Path
from typing import Final

from msgspec import Struct

from avinas_cli.entrants.defaults import RESULTS_FOLDER
from avinas_cli.entrants.entrant import Entrant
from avinas_cli.entrants.settings import Seconds, Settings
from avinas_cli.entrants.tournament_file import overridden
from avinas_cli.errors import InputError, clip
from avinas_cli.game.game import Game
from avinas_cli.game.rules import FalseBids, PlayedFor, Rules
from avinas_cli.hosting.specs import Isolation
from avinas_cli.logs.documents import json_file, read_document
from avinas_cli.results.atomic_files import save
from avinas_cli.results.folder import holding_lock
from avinas_cli.solver.grading import Grade

FORMAT: Final = "avinas-game/1"
GAMES_FOLDER = Path(RESULTS_FOLDER, "play")
_SUFFIX = ".unfinished"


class DealNote(Struct, frozen=True):
    """What the review of the match needs of the review of a deal."""

    mistakes: int
    unlucky: int  # more than 0 if bad luck, or a close choice, lost it
    against_stand_in: int  # 1 if the person ended it better than the bot in that seat, -1 if worse
    graded: list[Grade] = []  # the mistakes, to be marked when the deal is watched again


class SavedGame(Struct, kw_only=True):
    format: str = FORMAT
    players: tuple[str, str, str, str]  # as they were typed
    folder: str  # in which they were typed
    seed: str
    rules: Rules
    false_bids: FalseBids
    max_deals: int
    played_for: PlayedFor
    match_stake: int
    isolation: Isolation
    move_time: Seconds
    allow_bundled: bool
    versions: list[str | None] = []  # a hash for each bot
    has_mixed_versions: bool = False
    moves: list[str] = []  # of all four seats, where there was a choice
    notes: list[DealNote] = []
    reviews_read: int = 0  # the deals after which the person has asked for the next

    @classmethod
    def new(cls, players: tuple[str, str, str, str], settings: Settings, seed: str) -> "SavedGame":
        return cls(
            players=players,
            folder=str(Path.cwd()),
            seed=seed,
            isolation=settings.isolation,
            move_time=settings.move_time,
            allow_bundled=settings.allow_bundled,
            **settings.terms._asdict(),
        )

    def settings(self) -> Settings:
        keys = ("seed", "isolation", "move_time", "allow_bundled", *Settings().terms._fields)
        return overridden(Settings(name="match"), **{key: getattr(self, key) for key in keys})

    def has_the_same(self, bots: list[Entrant]) -> bool:
        """As at the last sitting. It takes note of them for the next."""
        before, self.versions = self.versions, [bot.bots[0].source_sha256 for bot in bots]
        is_the_same = not self.moves or before == self.versions
        self.has_mixed_versions |= not is_the_same
        return is_the_same

    def save(self, log: Path) -> None:
        save(saved_file(log), json_file(self), 0o600)  # for it holds the seed


def saved_file(log: Path) -> Path:
    return Path(f"{log}{_SUFFIX}")


def new_log() -> Path:
    logs = (GAMES_FOLDER / f"{time.strftime('%Y-%m-%d')}-{number}.jsonl" for number in count(1))
    return next(log for log in logs if not any(log.parent.glob(f"*{log.name}*")))


def unfinished_logs() -> list[Path]:
    """The latest to have been played comes first."""
    files = [*GAMES_FOLDER.glob(f"*{_SUFFIX}"), *Path().glob(f"*{_SUFFIX}")]
    files.sort(key=lambda file: -file.stat().st_mtime_ns)
    return [log for file in files if not (log := file.with_suffix("")).exists()]


def read_saved_game(log: Path) -> SavedGame:
    file = saved_file(log)
    if not (saved := read_document(file, SavedGame, FORMAT, "restore it, or begin a new match")):
        problem = "that match is over" if log.exists() else "no match was left unfinished there"
        raise InputError(problem, "leave out --resume to begin one", file=log)
    try:
        game = Game(saved.seed, **saved.settings().terms._asdict())
        for move in saved.moves:
            game.apply(move)
    except (ValueError, InputError) as error:
        raise InputError(
            clip(str(error), 160), "restore it, or begin a new match", file=file
        ) from None
    return saved


@contextmanager
def sole_use_of(log: Path) -> Iterator[None]:
    log.parent.mkdir(parents=True, exist_ok=True)
    lock = log.with_name(f".{log.name}.lock")
    refusal = InputError("that match is being played", "stop it there first", file=log)
    with ExitStack() as afterwards, holding_lock(lock, refusal):
        afterwards.callback(lock.unlink, missing_ok=True)  # only a lock that was ours
        yield

"""What is to be hosted, on what terms, and how that can fail."""

import glob
import importlib.util
import os
from enum import StrEnum
from pathlib import Path
from typing import Any, NamedTuple

from msgspec import Struct

from avinas_cli.game.match import Reason
from avinas_cli.game.seats import Seat

Variables = tuple[tuple[str, str], ...]  # in the order of their names


class Isolation(StrEnum):
    AUTO = "auto"
    INLINE = "inline"
    PROCESS = "process"
    SANDBOX = "sandbox"


class Limits(Struct, frozen=True):
    isolation: Isolation
    move_time: float
    start_time: float
    memory_limit: int  # MB
    sandboxed: bool  # whether the bots that are not inline are; under `auto`, that depends
    private: tuple[str, ...] = ()  # the paths of seeds and rosters, which are no part of any bot
    secrets: tuple[str, ...] = ()  # text that must not reach a bot's environment
    hash_seed: int = 0
    allow_bundled: bool = True  # whether other bots may import the bundled ones
    copies: str = ""  # a folder for bots that would otherwise play unconfined in the cache


class Setup(Struct, frozen=True):
    """What an entrant says of its bot's surroundings, as it was written."""

    dir: str = ""
    env: Variables = ()
    files: tuple[str, ...] = ()


class BotObject:
    """A class or an instance that a caller has handed over. It is equal only to itself."""

    def __init__(self, bot: Any) -> None:
        self.bot = bot


class Source(Struct, frozen=True, cache_hash=True):
    """Where a bot's code is: a `module` or a `file` with its `attribute`, or a `command`."""

    spec: str  # as the user would write it
    name: str  # what an entrant is called by default
    module: str = ""
    file: str = ""
    attribute: str = ""
    command: tuple[str, ...] = ()
    package: str = ""
    version: str = ""
    home: str = ""  # the tournament file's folder
    folder: str = ""  # where it runs
    setup: Setup = Setup()
    code: bytes | None = None  # its `file` as it was found, so that no later edit plays
    shadows: tuple[str, ...] = ()  # the modules beside its `file` that have a library's name
    granted: tuple[str, ...] = ()  # what a sandbox shows it, besides the system and Python
    is_surveyed: bool = False  # whether it is only to list the bots in its file or module
    is_watched: bool = False  # whether it is to report the files that it opens
    given: Any = None  # a BotObject, which never leaves this process
    copy: str = ""  # the folder of the copy that it plays from, unless it plays in place
    origin: str = ""  # the folder from which that was copied, if it is on this machine
    submission: str = ""  # the hash of the files that were handed in
    handed_in: str = ""  # where those are, as no build or bot has touched them
    packages: tuple[tuple[str, str], ...] = ()  # those installed for it, with their versions
    fetched_as: str = ""  # the `package` that those files came from, if they were not handed in
    entry_point: str = ""  # the name of the one that it was chosen by
    shared_modules: tuple[str, ...] = ()  # if any, all that it may import of what is installed here
    commit: str = ""
    own_env: Variables = ()  # a submission's `env`, as its entry has it

    @property
    def bundled(self) -> bool:
        return self.package == "avinas"

    @property
    def package_roots(self) -> list[Path]:
        """The folders of an installed bot's package; none for any other bot."""
        return roots_of_package(self.module) if self.package else []

    def matches_of(self, pattern: str) -> list[Path]:
        """A pattern starts from the entrant's `dir`, or else the tournament file's folder."""
        for folder in (self.folder, self.home):
            expanded = os.path.expanduser(pattern)  # noqa: PTH111
            if names := glob.glob(expanded, root_dir=folder, recursive=True):  # noqa: PTH207
                return [Path(os.path.normpath(Path(folder, name))) for name in sorted(names)]
        return []

    def original_of(self, path: Path) -> Path:
        """Where a path in the bot's copy was copied from, or would have been."""
        return Path(self.origin, path.relative_to(self.copy)) if self.origin else path

    def without_paths(self, text: str) -> str:
        """The text without the path of the bot's copy, which means nothing to its author."""
        return text.replace(self.home + os.sep, "").replace(self.home, ".") if self.copy else text

    @property
    def trusted(self) -> bool:
        """Whether it is our code or the caller's, and so needs nothing of its own in a process."""
        return self.bundled or self.given is not None


def roots_of_package(module: str) -> list[Path]:
    """The folder, or single file, of the top-level package that holds `module`."""
    try:
        spec = importlib.util.find_spec(module.partition(".")[0])
    except (ImportError, ValueError):
        return []
    if spec is None:
        return []
    places = spec.submodule_search_locations or ([spec.origin] if spec.origin else [])
    return [Path(place) for place in places if Path(place).exists()]


class Seating(Struct, frozen=True):
    source: Source
    options: dict[str, Any] = {}
    move_time: float | None = None  # in place of the league's


class Guest(NamedTuple):
    """A bot in one seat of one match."""

    entrant: str
    seating: Seating
    seat: Seat
    seed: str


class BotClass(Struct):
    """One that could play, as an imported module has it."""

    name: str
    is_own: bool  # as against imported
    decides: bool  # whether it has a `play` or an `act` of its own
    bases: list[str]


class Description(Struct):
    """What a Python bot's class says of itself, or why it cannot be loaded."""

    summary: str = ""
    options: dict[str, str] = {}  # each with its annotation
    required: list[str] = []
    any_option: bool = False
    uses_solver: bool = False
    shares_generator: bool = False  # a seeded one, made when its module is imported
    hint: str = ""  # of a method that seems to be misspelt
    classes: list[BotClass] = []  # of a survey
    error: str = ""
    fix: str = ""
    timed_out: bool = False


class Fault(Exception):
    """A bot forfeits. `detail` goes in the log, so it must be the same in every run."""

    def __init__(self, reason: Reason, detail: str | None, explanation: str) -> None:
        super().__init__(explanation)
        self.reason = reason
        self.detail = detail


def ended(explanation: str = "its process ended without answering") -> Fault:
    return Fault(Reason.CRASH, "exit", explanation)


def over_limit(explanation: str) -> Fault:
    return Fault(Reason.CRASH, "over a limit", explanation)

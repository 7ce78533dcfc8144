"""What is to be hosted, on what terms, and how that can fail."""

import os
from enum import StrEnum
from typing import Any, NamedTuple

from msgspec import Struct

from avinas_cli.game.match import Reason
from avinas_cli.game.seats import Seat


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
    hidden: tuple[str, ...] = ()  # paths that a sandbox must not show
    secrets: tuple[str, ...] = ()  # text that must not reach a bot's environment
    hash_seed: int = 0


class Setup(Struct, frozen=True):
    """What an entrant says of its bot's surroundings, as it was written."""

    dir: str = ""
    env: tuple[tuple[str, str], ...] = ()
    files: tuple[str, ...] = ()


class Contents(Struct, frozen=True):
    """What reading a bot's code, without running it, has shown. Paths are absolute."""

    found: tuple[str, ...] = ()  # files and folders that it imports or names
    patterns: tuple[str, ...] = ()  # such as `*.npy`, by which it may come to find more
    granted: tuple[str, ...] = ()  # those that a sandbox shows it: its entry chose them
    programs: tuple[str, ...] = ()  # the interpreters that it needs
    shadows: tuple[str, ...] = ()  # its neighbouring modules that have a library's name
    uses_pools: bool = False
    uses_global_random: bool = True
    may_write: bool = True
    may_close_streams: bool = False
    counts_cores: bool = False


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
    contents: Contents = Contents()
    given: Any = None  # a BotObject, which never leaves this process
    # For an entry that a stranger wrote: the only folders that it may open up to a sandbox.
    confined: tuple[str, ...] = ()
    submission: str = ""  # the hash of the files that were handed in
    packages: tuple[tuple[str, str], ...] = ()  # those installed for it, with their versions

    @property
    def bundled(self) -> bool:
        return self.package == "avinas"

    def without_paths(self, text: str) -> str:
        """A submission's author knows its files by their own names."""
        return (
            text.replace(self.home + os.sep, "").replace(self.home, ".")
            if self.submission
            else text
        )

    @property
    def trusted(self) -> bool:
        """Whether it is our code or the caller's, and so needs nothing of its own in a process."""
        return self.bundled or self.given is not None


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


class Description(Struct):
    """What a Python bot's class says of itself, or why it cannot be loaded."""

    summary: str = ""
    options: dict[str, str] = {}  # each with its annotation
    required: list[str] = []
    any_option: bool = False
    error: str = ""
    fix: str = ""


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

"""What is to be hosted, on what terms, and how that can fail."""

from enum import StrEnum
from typing import Any

from msgspec import Struct

from avinas_cli.game.match import Reason


class Isolation(StrEnum):
    AUTO = "auto"
    INLINE = "inline"
    PROCESS = "process"
    SANDBOX = "sandbox"


class Limits(Struct, frozen=True):
    isolation: Isolation = Isolation.AUTO
    move_time: float = 5.0
    start_time: float = 30.0
    memory_limit: int = 1024  # MB
    hidden: tuple[str, ...] = ()  # paths that a sandbox must not show
    secrets: tuple[str, ...] = ()  # text that must not reach a bot's environment


class Source(Struct, frozen=True):
    """Where a bot's code is: a `module` or a `file` with its `attribute`, or a `command`."""

    spec: str  # as the user would write it
    name: str  # what an entrant is called by default
    module: str = ""
    file: str = ""
    attribute: str = ""
    command: tuple[str, ...] = ()
    folder: str = ""  # where a command runs
    package: str = ""
    version: str = ""

    @property
    def bundled(self) -> bool:
        return self.package == "avinas"


class Seating(Struct, frozen=True):
    source: Source
    options: dict[str, Any] = {}


class Description(Struct):
    """What a Python bot's class says of itself, or why it cannot be loaded."""

    summary: str = ""
    options: dict[str, str] = {}  # each with its annotation
    required: list[str] = []
    any_option: bool = False
    error: str = ""


class Fault(Exception):
    """A bot forfeits. `detail` goes in the log, so it must be the same in every run."""

    def __init__(self, reason: Reason, detail: str | None, explanation: str) -> None:
        super().__init__(explanation)
        self.reason = reason
        self.detail = detail

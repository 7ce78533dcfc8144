"""Seats bots at the isolation that was asked for."""

import copy
from pathlib import Path
from types import TracebackType
from typing import Self

from avinas_cli.game.seats import Seat
from avinas_cli.hosting.fingerprint import source_files
from avinas_cli.hosting.global_random import seed_globals
from avinas_cli.hosting.launchers import Launcher, launcher_for
from avinas_cli.hosting.loading import build_bot, crash, describe, load_class
from avinas_cli.hosting.player import InlinePlayer, Player
from avinas_cli.hosting.policy import require_sandbox
from avinas_cli.hosting.remote import RemotePlayer
from avinas_cli.hosting.specs import Description, Fault, Isolation, Limits, Seating, Source


class Host:
    """Serves one match at a time. It keeps processes between matches, so close it."""

    def __init__(self, limits: Limits) -> None:
        if limits.isolation is Isolation.SANDBOX:
            require_sandbox()
        self.limits = limits
        # By entrant too, so that a bot that wrecks its nursery cannot hurt its opponent.
        self._launchers: dict[tuple[str, Source], Launcher] = {}
        self._modules: dict[Path, Path] = {}

    def runs_inline(self, source: Source) -> bool:
        isolation = self.limits.isolation
        trusted = isolation is Isolation.INLINE or (isolation is Isolation.AUTO and source.bundled)
        return trusted and not source.command

    def seat(self, entrant: str, seating: Seating, seat: Seat, seed: str) -> Player:
        """Raises Fault, with what the bot printed in its text, if the bot cannot be built."""
        if self.runs_inline(seating.source):
            return _seat_inline(seating, seed)
        player = RemotePlayer(self._launcher(entrant, seating.source))
        try:
            player.start(seat, seed, seating.options)
        except Fault as fault:
            raise Fault(fault.reason, fault.detail, f"{player.leave()}{fault}") from None
        return player

    def describe(self, entrant: str, source: Source) -> Description:
        if self.runs_inline(source):
            return self._clash(source) or describe(source)
        try:
            player = RemotePlayer(self._launcher(entrant, source))
            try:
                return player.describe()
            finally:
                player.leave()
        except Fault as fault:
            return Description(error=str(fault))

    def _clash(self, source: Source) -> Description | None:
        """Inline bots share one interpreter, which can hold only one module of each name."""
        for file in source_files(source)[1:] if source.file else ():
            module = file.relative_to(Path(source.file).parent)
            if self._modules.setdefault(module, file).read_bytes() != file.read_bytes():
                return Description(error=f"another inline bot has its own {module}; use `process`")
        return None

    def _launcher(self, entrant: str, source: Source) -> Launcher:
        if (entrant, source) not in self._launchers:
            self._launchers[entrant, source] = launcher_for(source, self.limits)
        return self._launchers[entrant, source]

    def close(self) -> None:
        while self._launchers:
            self._launchers.popitem()[1].close()

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: object, trace: TracebackType | None
    ) -> None:
        self.close()


def _seat_inline(seating: Seating, seed: str) -> Player:
    try:
        if not seating.source.bundled:
            load_class(seating.source)
            seed_globals(seed)
        options = copy.deepcopy(seating.options) if seating.options else {}
        return InlinePlayer(build_bot(seating.source, options, seed))
    except BaseException as error:
        raise crash(error) from None

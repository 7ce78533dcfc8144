"""Keeps what bots need between matches: their fork servers, or their imports."""

import copy
import os
import sys
from collections.abc import Sequence
from contextlib import ExitStack
from functools import cache
from pathlib import Path
from threading import current_thread, main_thread
from types import TracebackType
from typing import TYPE_CHECKING, Self

from avinas_cli.bot import Bot
from avinas_cli.game.seats import Seat
from avinas_cli.hosting import inline
from avinas_cli.hosting.global_random import IMPORT_SEED, GlobalGenerators
from avinas_cli.hosting.loading import arguments_of, build_bot, crash, load_class
from avinas_cli.hosting.neighbours import extend_path, python_path
from avinas_cli.hosting.player import InlinePlayer, InstancePlayer
from avinas_cli.hosting.process.launchers import Launcher
from avinas_cli.hosting.sandbox.policy import require_sandbox
from avinas_cli.hosting.specs import Isolation, Limits, Seating, Source

if TYPE_CHECKING:
    from avinas_cli.hosting.process.forking import Supervisor

# By entrant too, so that a bot that wrecks its fork server cannot hurt its opponent.
Key = tuple[str, Source]

_IDLE_BOTS, _IDLE_BYTES = 5, 400 * 2**20  # whose fork servers stay while they are not playing
_SLOW_IMPORT_SECONDS = 0.5  # such a server stays while half of the machine's memory is free


class Host:
    """Serves one match at a time. It keeps processes between matches, so close it."""

    def __init__(self, limits: Limits, for_caller: bool = False) -> None:
        # An inline bot has the process's folder and streams, which the caller's other threads need.
        self.shares_process = not for_caller or current_thread() is main_thread()
        if limits.sandboxed:
            require_sandbox()
        self.limits = limits
        self.slow: dict[str, bool] = {}  # by entrant, as of its last match
        self.numpy_users: set[Key] = set()  # the bots that were seen to import our own NumPy
        self._may_change_numpy = cache(_may_change_numpy)  # it lists folders
        self._supervisors: dict[bool, Supervisor] = {}  # by whether it has NumPy imported
        # One for each seat letter, since a bot can make its server remember what a seat saw.
        self._launchers: dict[Key, dict[Seat, Launcher]] = {}
        self._playing: set[Key] = set()
        self._modules: dict[tuple[str, ...], inline.Modules] = {}
        self._imports: dict[Key, tuple[type[Bot], inline.Workspace | None]] = {}

    def runs_inline(self, source: Source) -> bool:
        if source.trusted:
            return self.limits.isolation in (Isolation.INLINE, Isolation.AUTO)
        is_inline = self.limits.isolation is Isolation.INLINE and self.shares_process
        return is_inline and not source.command

    def launchers(self, seated: Sequence[tuple[Key, Seat]]) -> list[Launcher]:
        """Returns a launcher for each of these seats of the next match."""
        if any(supervisor.control.hung_up for supervisor in self._supervisors.values()):
            self._close_processes()
        self._note_numpy_users()
        self._playing = {key for key, _ in seated}
        for key, seat in seated:
            if key not in self._launchers:
                self._make_room()
            self._launchers[key] = self._launchers.pop(key, {})  # the latest come last
            if seat not in self._launchers[key]:
                self._launchers[key][seat] = self._launcher(key)
        return [self._launchers[key][seat] for key, seat in seated]

    def _note_numpy_users(self) -> None:
        """Notes which of the last match's bots can start with NumPy imported already."""
        for key in self._playing - self.numpy_users:
            launchers = self._launchers.get(key, {}).values()
            if any(one.has_our_numpy for one in launchers) and not self._may_change_numpy(key[1]):
                self.numpy_users.add(key)

    def dismiss(self, key: Key) -> None:
        """Ends the bot's servers, and with them all that they remember."""
        self._note_numpy_users()
        for launcher in self._launchers.pop(key, {}).values():
            launcher.close()

    def _launcher(self, key: Key) -> Launcher:
        source = key[1]
        forks = hasattr(os, "fork") and not os.environ.get("AVINAS_NO_FORK")
        if not forks and not self.limits.sandboxed:
            return Launcher(source, self.limits)
        from avinas_cli.hosting.process.forking import (  # not for Windows
            ForkingLauncher,
            Supervisor,
        )

        with_numpy = key in self.numpy_users
        if with_numpy not in self._supervisors:
            self._supervisors[with_numpy] = Supervisor(self.limits, with_numpy)
        preload = not (source.command or source.is_watched or source.is_surveyed)
        preload &= all(one.preload for one in self._launchers[key].values())
        return ForkingLauncher(source, self.limits, self._supervisors[with_numpy], preload)

    def _make_room(self) -> None:
        """Ends the idle servers that have waited longest, unless their import is slow."""
        bots = held = 0
        for key in [key for key in reversed(self._launchers) if key not in self._playing]:
            launchers = self._launchers[key].values()
            is_slow = any(one.import_seconds > _SLOW_IMPORT_SECONDS for one in launchers)
            if is_slow and _memory_is_plentiful():
                continue
            held += sum(one.memory for one in launchers)
            bots += 1
            if bots > _IDLE_BOTS or held > _IDLE_BYTES:
                self.dismiss(key)

    def import_inline(self, entrant: str, source: Source) -> type[Bot]:
        """Imports a bot into this process, and returns its class.

        Unless the bot is trusted, call this only between `inline.begin` and `inline.end`.
        """
        if (entrant, source) not in self._imports:
            workspace = None if source.trusted else self._workspace(source)
            if workspace:
                workspace.enter()
                extend_path(source)
            ours, sys.argv = sys.argv, sys.argv if source.trusted else arguments_of(source)
            try:
                self._imports[entrant, source] = load_class(source), workspace
            finally:
                sys.argv = ours
            if workspace:
                inline.step_out()
        return self._imports[entrant, source][0]

    def _workspace(self, source: Source) -> inline.Workspace:
        inline.step_out()
        folder = str(Path(source.file).parent) if source.file else ""
        modules = self._modules.setdefault((folder, *python_path(source)), inline.Modules(folder))
        modules.claim(source.module.partition(".")[0])
        generators = GlobalGenerators(IMPORT_SEED)
        workspace = inline.Workspace(
            source.folder or ".", dict(source.setup.env), modules, generators
        )
        return workspace.copy(generators)

    def seat_inline(
        self, entrant: str, seating: Seating, seed: str, callers: inline.Workspace | None
    ) -> InlinePlayer:
        """Builds a bot in this process.

        Raises Fault if that fails. A caller's own bot plays in the workspace `callers`.
        """
        source = seating.source
        if source.given and not isinstance(source.given.bot, type):
            return InstancePlayer(source.given.bot, callers, seed)
        try:
            bot_class = self.import_inline(entrant, source)
            if workspace := self._imports[entrant, source][1]:
                workspace = workspace.copy(GlobalGenerators(seed))
            elif source.given:
                workspace = callers
            if workspace:
                workspace.enter()
            options = copy.deepcopy(seating.options) if seating.options else {}
            return InlinePlayer(build_bot(bot_class, options, seed), workspace)
        except BaseException as error:
            raise crash(error) from None

    def _close_processes(self) -> None:
        try:
            for key in list(self._launchers):
                self.dismiss(key)
        finally:
            with ExitStack() as closing:
                while self._supervisors:
                    closing.callback(self._supervisors.popitem()[1].close)

    def close(self) -> None:
        """The host can be used again, and then starts and imports its bots anew."""
        self._modules.clear()
        self._imports.clear()
        self._close_processes()

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: object, trace: TracebackType | None
    ) -> None:
        self.close()


def _may_change_numpy(source: Source) -> bool:
    """Whether a bot has variables that NumPy may read, or modules named as those it may import."""
    if any(name != "PYTHONPATH" for name, _ in source.setup.env):
        return True
    entries = (entry for folder in python_path(source) for entry in Path(folder).glob("*"))
    return any(entry.name.partition(".")[0] in sys.stdlib_module_names for entry in entries)


def _memory_is_plentiful() -> bool:
    import psutil  # slow to import, and seldom needed

    return psutil.virtual_memory().percent < 50

"""Finds again the bots that played in a log."""

from pathlib import Path

from avinas_cli.config.entries import entry_from_argument
from avinas_cli.config.settings import Settings
from avinas_cli.errors import InputError
from avinas_cli.hosting.host import Host
from avinas_cli.hosting.specs import Isolation, Limits
from avinas_cli.league.admission import Entrant, admit_arguments, entrant_from_record
from avinas_cli.league.folder import limits_for
from avinas_cli.league.resume_checks import changes
from avinas_cli.league.single_match import HUMAN, bots_file
from avinas_cli.logs.manifest import MANIFEST_NAME, read_manifest


class LoggedBots:
    def __init__(self, log: Path) -> None:
        self.log = log
        self.manifest = read_manifest(bots_file(log)) or read_manifest(log.with_name(MANIFEST_NAME))
        self._records = {one.name: one for one in self.manifest.entrants} if self.manifest else {}

    def limits(self, seed: str | None, isolation: Isolation | None) -> Limits:
        """Those of the league, unless another isolation is given."""
        settings, manifest = Settings(seed=seed), self.manifest
        if manifest:
            settings.move_time, settings.start_time = manifest.move_time, manifest.start_time
            settings.memory_limit = manifest.memory_limit
            if manifest.isolation in tuple(Isolation):
                settings.isolation = Isolation(manifest.isolation)
        settings.isolation = isolation or settings.isolation
        folder = self.log.parent if self.log.with_name(MANIFEST_NAME).exists() else None
        return limits_for(settings, [self.log, bots_file(self.log)], folder)

    def find(self, name: str, host: Host) -> tuple[Entrant, list[str]]:
        """The entrant, and how it has changed since. Raises InputError."""
        if self.manifest is None or name not in self._records:
            return _installed_bot(name, host), []
        failure = InputError(f"{MANIFEST_NAME} gives no home")
        for home in self.manifest.home:  # the folder may have moved with the bots, or without them
            try:
                entrant = entrant_from_record(self._records[name], self.log.parent / home)
            except InputError as error:
                failure = error
            else:
                return entrant, list(changes(self._records[name], entrant.record()))
        raise failure


def _installed_bot(name: str, host: Host) -> Entrant:
    if name == HUMAN:
        raise InputError("a person's choices cannot be played again")
    entry = entry_from_argument(name)
    if entry.command is not None or ":" in entry.bots[0].text:  # a name must never start a program
        raise InputError("it is not the name of an installed bot")
    return Entrant(name, admit_arguments([entry], host)[0].seatings)

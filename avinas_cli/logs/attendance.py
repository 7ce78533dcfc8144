"""Whether a finished league's log still has all its matches."""

from pathlib import Path

from avinas_cli.logs.manifest import Manifest
from avinas_cli.logs.reading import Damage, log_in
from avinas_cli.logs.schedule import parse_id


class Attendance:
    def __init__(self, folder: Path, manifest: Manifest) -> None:
        self.folder, self.schedule = folder, manifest.scheduled()
        self.places: set[int] = set()

    def add(self, match_id: str) -> None:
        if (parsed := parse_id(match_id)) and (at := self.schedule.position(parsed[0])) is not None:
            self.places.add(2 * at + parsed[1] - 1)

    def shortfall(self) -> Damage | None:
        held, played = len(self.places), 2 * len(self.schedule)
        if held == played:
            return None
        fix = "restore it, play the rest with --resume, or give the log file alone"
        problem = f"it has {held:,} of the {played:,} matches that the league finished with; {fix}"
        return Damage(log_in(self.folder), 0, problem)

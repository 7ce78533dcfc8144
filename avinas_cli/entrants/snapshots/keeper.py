"""Takes a snapshot of each bot that is admitted: for its record, and for the copy that plays."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from avinas_cli._build import PACKAGE
from avinas_cli.entrants.entrant import Entrant
from avinas_cli.entrants.snapshots.bot_records import earlier_record, entry_record
from avinas_cli.entrants.snapshots.parts import Parts
from avinas_cli.errors import InputError
from avinas_cli.hosting.host import Host
from avinas_cli.hosting.named_paths import main_files
from avinas_cli.hosting.specs import Seating, Source
from avinas_cli.results.manifest import BotRecord, EntrantRecord
from avinas_cli.workers import silent


class Purpose(Enum):
    TRIAL = auto()  # an author's own, of which no log is kept
    LOGGED_TRIAL = auto()  # whose record has the data that the bot was seen to open
    UNCONFINED_AGAIN = auto()  # a re-run of a bot that could open any file when it played
    LEAGUE_IN_PLACE = auto()
    LEAGUE_OF_COPIES = auto()


class Taken(NamedTuple):
    seating: Seating  # what is to play
    record: BotRecord
    in_use: dict[str, object]


@dataclass
class Keeper:
    host: Host
    purpose: Purpose = Purpose.TRIAL
    field: Collection[
        Path
    ] = ()  # each entrant's main files, installed modules, submission or wheel
    earlier: Sequence[EntrantRecord] = ()  # on the record of the results that are to be carried on
    notify: Callable[[str], None] = silent

    def take(self, name: str, seating: Seating) -> Taken:
        """Puts a bot on record, and copies it if it may not play in place. Raises InputError."""
        source, limits = seating.source, self.host.limits
        if source.trusted or source.submission or Path(source.file).is_relative_to(PACKAGE):
            return Taken(seating, entry_record(seating), {})
        rivals = set(self.field).difference(main_files(source), source.package_roots)
        seating = replace(seating, source=_unshadowed_by(rivals, source))
        if self.purpose in (Purpose.TRIAL, Purpose.UNCONFINED_AGAIN) and not limits.sandboxed:
            return Taken(seating, entry_record(seating), {})

        is_in_a_league = self.purpose in (Purpose.LEAGUE_IN_PLACE, Purpose.LEAGUE_OF_COPIES)
        parts = Parts(self.host, name, seating, rivals, is_in_a_league)
        if not is_in_a_league:
            parts.add_opened(
                anywhere=not limits.sandboxed or self.purpose is Purpose.UNCONFINED_AGAIN
            )
        if was := earlier_record(self.earlier, name, entry_record(seating)):
            parts.carry_over(was, is_in_a_league)
        snapshot = parts.snapshot()
        record, copy = parts.record(snapshot), None
        if self.purpose is Purpose.LEAGUE_OF_COPIES:
            copy = snapshot.seating(name, limits, source)
        elif limits.sandboxed:
            copy = parts.snapshot(with_what_is_beside=True).seating(name, limits, source)
        if copy:
            copy = replace(copy, move_time=seating.move_time)
        if is_in_a_league and copy and (lack := parts.what_it_lacks(copy)):
            raise InputError(f"{name} {lack}")
        if is_in_a_league and parts.trial.has_started and (unlisted := parts.what_is_unlisted()):
            self.notify(f"warning: {name} {unlisted}")
        return Taken(copy, record, {}) if copy else Taken(seating, record, parts.stamps())

    def entrant(self, name: str, originals: Sequence[Seating], bots: Sequence[Taken]) -> Entrant:
        return Entrant(
            name,
            seatings=tuple(bot.seating for bot in bots),
            bots=tuple(bot.record for bot in bots),
            originals=tuple(originals),
            is_kept=self.purpose is Purpose.LEAGUE_OF_COPIES,
            in_use={file: stamp for bot in bots for file, stamp in bot.in_use.items()},
        )


def _unshadowed_by(rivals: Collection[Path], source: Source) -> Source:
    """A rival that has a library's name does not take that library's place."""
    if not source.shadows:
        return source
    beside = Path(source.file).parent
    theirs = {path.relative_to(beside).parts[0] for path in rivals if beside in path.parents}
    shadows = tuple(name for name in source.shadows if theirs.isdisjoint((name, f"{name}.py")))
    return replace(source, shadows=shadows)

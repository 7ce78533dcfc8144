"""Carries a league's plan, with a snapshot of each bot, to another machine."""

import os
import sys
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from avinas_cli._build import PACKAGE, VERSION
from avinas_cli.entrants.catalogue import find_bot
from avinas_cli.entrants.entrant import Entrant
from avinas_cli.entrants.snapshots.bot_records import hashes_by_path, with_launch
from avinas_cli.entrants.snapshots.kept_bots import take_snapshot
from avinas_cli.entrants.snapshots.snapshot import Snapshot, hash_file
from avinas_cli.errors import InputError
from avinas_cli.game.seeds import sha256
from avinas_cli.hosting.specs import Limits, Seating, Source, roots_of_package
from avinas_cli.play.round import Plan
from avinas_cli.results.manifest import BotRecord

MOST_BYTES = 200 * 2**20  # of one bot; a larger one must be at the same path on every worker


def product_version() -> str:
    """With a hash of the source, since checkouts with one version number can differ."""
    roots = PACKAGE, *roots_of_package("avinas_bots")
    hashes = sorted(str(hash_file(file)) for root in roots for file in root.rglob("*.py"))
    return f"{VERSION} ({sha256(''.join(hashes))[:8]})"


class Parcel(Struct):
    seating: Seating  # as the runner has it
    record: BotRecord
    snapshot: Snapshot | None = None
    system: str = sys.platform

    @classmethod
    def of(cls, seating: Seating, record: BotRecord, shared: dict[bytes, bytes]) -> "Parcel":
        """Bots that have a file in common hold one copy of its bytes, through `shared`."""
        if seating.source.bundled:
            return cls(seating, record)
        record = with_launch(record, seating)
        if sum(file.stat().st_size for file in hashes_by_path(record, seating.source)) > MOST_BYTES:
            return cls(seating, record)
        snapshot = take_snapshot(seating, record)
        files = {name: shared.setdefault(one, one) for name, one in snapshot.files.items()}
        return cls(seating, record, replace(snapshot, files=files))

    def unpack(self, limits: Limits) -> Seating:
        """Raises InputError if the bot cannot be the same here."""
        source = self.seating.source
        if source.package:
            local = find_bot(f"{source.package}:{source.name}", Path())
            if local.version != source.version:
                raise InputError(f"{source.name} is version {local.version}, not {source.version}")
            if source.bundled:
                return replace(self.seating, source=local)
        if self._is_here_already():
            return self.seating
        if not self.snapshot:
            raise InputError(f"{source.name} is too large to send, and is not the same as here")
        return self._from(self.snapshot, limits)

    def _is_here_already(self) -> bool:
        source = self.seating.source
        paths = source.folder, *source.command[:1]
        if self.system != sys.platform or not all(map(os.path.exists, paths)):
            return False
        hashes = hashes_by_path(self.record, source)
        return all(hash_file(file) == digest for file, digest in hashes.items())

    def _from(self, snapshot: Snapshot, limits: Limits) -> Seating:
        source, launch = self.seating.source, snapshot.launch
        if self._has_the_interpreter(source, snapshot):  # and so its packages
            launch = replace(launch, command=(source.command[0], *launch.command[1:]), packages={})
        elif not source.command:
            launch = replace(launch, packages={})  # a worker's own Python has its libraries
        copy = replace(snapshot, launch=launch).seating(source.name, limits)
        # The organiser chose any other bot's entry, so its virtualenv may be opened up to it.
        confined = copy.source.confined if source.confined else ()
        local = replace(copy.source, submission=source.submission, confined=confined)
        return Seating(local, copy.options, self.seating.move_time)

    def _has_the_interpreter(self, source: Source, snapshot: Snapshot) -> bool:
        if not source.command or snapshot.launch.command[0].startswith("./"):
            return False
        return self.system == sys.platform and Path(source.command[0]).is_file()


class Shipment(Struct):
    plan: Plan
    parcels: dict[str, list[Parcel]]  # by entrant

    @classmethod
    def of(cls, plan: Plan) -> "Shipment":
        shared: dict[bytes, bytes] = {}
        parcels = {
            name: [Parcel.of(*bot, shared) for bot in zip(one.seatings, one.bots, strict=True)]
            for name, one in plan.entrants.items()
        }
        return cls(plan, parcels)

    def unpack(self, folder: Path) -> Plan:
        """The plan as it can be played here, with a folder for copies. Raises InputError."""
        limits = replace(self.plan.limits, copies=str(folder.resolve()))
        entrants = {
            name: Entrant(name, tuple(parcel.unpack(limits) for parcel in parcels))
            for name, parcels in self.parcels.items()
        }
        return replace(self.plan, entrants=entrants, limits=limits)

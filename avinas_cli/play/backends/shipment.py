"""Carries a league's plan, with a snapshot of each bot, to another machine."""

import os
import sys
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from avinas_cli._build import PACKAGE, VERSION
from avinas_cli.entrants.catalogue import find_bot, installed_bots
from avinas_cli.entrants.entrant import Entrant
from avinas_cli.entrants.snapshots.bot_records import snapshot_of
from avinas_cli.entrants.snapshots.snapshot import Snapshot, hash_of
from avinas_cli.entrants.submissions.files import bytes_of, size_of
from avinas_cli.errors import InputError
from avinas_cli.game.seeds import sha256
from avinas_cli.hosting.specs import Limits, Seating, Setup, roots_of_package
from avinas_cli.play.round import Plan
from avinas_cli.results.manifest import BotRecord

MOST_BYTES = 200 * 2**20  # of one bot; a larger one must be at the same path on every worker


def product_version() -> str:
    """Returns avinas's version with a hash of its source.

    Two checkouts with one version number can differ.
    """
    roots = PACKAGE, *roots_of_package("avinas_bots")
    hashes = sorted(str(hash_of(file)) for root in roots for file in root.rglob("*.py"))
    return f"{VERSION} ({sha256(''.join(hashes))[:8]})"


class Parcel(Struct):
    seating: Seating  # as the runner has it
    hashes: dict[str, str] = {}  # of its files, by the paths that they have there
    snapshot: Snapshot | None = None
    system: str = sys.platform

    @classmethod
    def of(cls, seating: Seating, record: BotRecord, shared: dict[bytes, bytes]) -> "Parcel":
        """Bots that have a file in common hold one copy of its bytes, through `shared`."""
        if seating.source.bundled:
            return cls(seating)
        snapshot = snapshot_of(seating, record)
        paths = {str(one): name for name, one in snapshot.files.items() if isinstance(one, Path)}
        hashes = {path: snapshot.hashes[name] for path, name in paths.items()}
        if sum(map(size_of, snapshot.files.values())) > MOST_BYTES:
            return cls(seating, hashes)
        contents = ((name, bytes_of(file)) for name, file in snapshot.files.items())
        files = {name: shared.setdefault(content, content) for name, content in contents}
        return cls(seating, hashes, replace(snapshot, files=files))

    def unpack(self, limits: Limits) -> Seating:
        """Unpacks the bot on this machine. Raises InputError if it cannot be the same here."""
        source = self.seating.source
        if source.bundled:
            return replace(self.seating, source=find_bot(f"avinas:{source.name}", Path()))
        if self._is_here_already():
            return self.seating
        if not self.snapshot:
            raise InputError(f"{source.name} is too large to send, and is not the same as here")
        launch, original = self.snapshot.launch, None
        if self._has_the_interpreter(self.snapshot):  # and so its packages
            original = replace(source, setup=Setup())
        if original or not source.command:  # a worker's own Python has its libraries
            launch = replace(launch, packages={})
        copy = replace(self.snapshot, launch=launch).seating(source.name, limits, original)
        local = replace(copy.source, submission=source.submission, origin="")
        return Seating(local, copy.options, self.seating.move_time)

    def _is_here_already(self) -> bool:
        source = self.seating.source
        paths = source.folder, *source.command[:1]
        if self.system != sys.platform or not all(map(os.path.exists, paths)):
            return False
        if source.package and source.spec not in {bot.spec for bot in installed_bots()}:
            return False
        return all(hash_of(Path(file)) == digest for file, digest in self.hashes.items())

    def _has_the_interpreter(self, snapshot: Snapshot) -> bool:
        source = self.seating.source
        if not source.command or source.submission or snapshot.launch.command[0].startswith("./"):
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

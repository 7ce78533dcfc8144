"""Carries a league's plan, with its file bots, to another machine, and checks it there."""

from pathlib import Path

import msgspec
from msgspec import Struct

from avinas_cli._build import VERSION
from avinas_cli.errors import InputError
from avinas_cli.hosting.catalogue import find_bot, find_command
from avinas_cli.hosting.fingerprint import source_files, source_hash
from avinas_cli.hosting.specs import Seating, Source
from avinas_cli.league.entrants import Entrant
from avinas_cli.league.playing import Plan


def product_version() -> str:
    """With a hash of the source, since checkouts with one version number can differ."""
    return f"{VERSION} ({source_hash(Source('avinas', 'avinas', module='avinas_cli'))[:8]})"


class Shipment(Struct):
    plan: Plan
    hashes: dict[Source, str]
    files: dict[Source, dict[str, bytes]]  # by path from the bot's folder

    @classmethod
    def of(cls, plan: Plan) -> "Shipment":
        sources = [s.source for entrant in plan.entrants.values() for s in entrant.seatings]
        files = {
            source: {
                file.relative_to(Path(source.file).parent).as_posix(): file.read_bytes()
                for file in source_files(source)
            }
            for source in sources
            if source.file
        }
        return cls(plan, {source: source_hash(source) for source in sources}, files)

    def unpack(self, folder: Path) -> Plan:
        """The plan as it can be played here. Raises InputError if a bot differs."""
        local = {
            source: self._local(source, folder / str(number))
            for number, source in enumerate(self.hashes)
        }
        entrants = {
            name: Entrant(
                name, tuple(Seating(local[s.source], s.options) for s in entrant.seatings)
            )
            for name, entrant in self.plan.entrants.items()
        }
        return msgspec.structs.replace(self.plan, entrants=entrants)

    def _local(self, source: Source, folder: Path) -> Source:
        if source.file:
            for name, content in self.files[source].items():
                (folder / name).parent.mkdir(parents=True, exist_ok=True)
                (folder / name).write_bytes(content)
            return msgspec.structs.replace(source, file=str(folder / Path(source.file).name))
        if source.command:
            local = find_command([source.spec, *source.command[1:]], Path(source.folder))
        else:
            local = find_bot(f"{source.package}:{source.name}", folder)
        if local.version != source.version:
            raise InputError(f"{source.name} is version {local.version}, not {source.version}")
        if source_hash(local) != self.hashes[source]:
            raise InputError(f"the source of {source.name} is not the same as here")
        return local

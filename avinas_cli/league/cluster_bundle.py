"""Carries a league's plan, with its bots' files, to another machine, and checks it there."""

import os
from contextlib import suppress
from pathlib import Path

import msgspec
from msgspec import Struct

from avinas_cli._build import VERSION
from avinas_cli.errors import InputError
from avinas_cli.hosting.catalogue import find_bot, find_command
from avinas_cli.hosting.contents import surveyed
from avinas_cli.hosting.fingerprint import (
    declared_files,
    file_hashes,
    files_in,
    package_roots,
    source_files,
    source_hash,
)
from avinas_cli.hosting.programs import site_packages
from avinas_cli.hosting.specs import Seating, Setup, Source
from avinas_cli.league.admission import Entrant
from avinas_cli.league.foreign_paths import ForeignPaths
from avinas_cli.league.playing import Plan

MOST_BYTES = 200 * 2**20  # of one bot; a larger one must be at the same path on every worker


def product_version() -> str:
    """With a hash of the source, since checkouts with one version number can differ."""
    return f"{VERSION} ({source_hash(Source('avinas', 'avinas', module='avinas_cli'))[:8]})"


class Parcel(Struct):
    """One bot: how to know it, and the files from which a worker can put it together."""

    seating: Seating
    source_sha256: str
    files_sha256: dict[str, str]
    files: dict[str, tuple[bytes, int]] | None  # by path here: the content and the mode
    is_windows: bool

    @classmethod
    def of(cls, seating: Seating, read: dict[Path, bytes]) -> "Parcel":
        """`read` lets bots that share a file share its bytes too."""
        source, files = seating.source, None
        paths = own_files(source)
        if sum(path.stat().st_size for path in paths) <= MOST_BYTES:
            read.update({path: path.read_bytes() for path in paths if path not in read})
            files = {str(path): (read[path], path.stat().st_mode & 0o777) for path in paths}
        return cls(seating, source_hash(source), file_hashes(source), files, os.name == "nt")

    def unpack(self, root: Path) -> Seating:
        """Raises InputError if the bot cannot be the same here."""
        if self.is_windows != (os.name == "nt"):
            paths = ForeignPaths(self.is_windows, self.seating.source.folder, self.files or ())
            files = self.files and {paths.path(name): one for name, one in self.files.items()}
            native = {"seating": paths.seating(self.seating), "is_windows": not self.is_windows}
            return msgspec.structs.replace(self, files=files, **native).unpack(root)
        if self.files is None:
            return self._found_under(None)
        here = None
        with suppress(InputError):  # such a copy has the data that nobody declared, too
            here = self._found_under(None)
        if here and not here.source.file:
            return here
        Path(self._moved(self.seating.source.folder, root)).mkdir(parents=True, exist_ok=True)
        for name, (content, mode) in self.files.items():
            file = Path(self._moved(name, root))
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(content)
            file.chmod(mode | 0o600)
        sent = self._found_under(root)
        return _running_beside(sent, here.source) if here else sent

    def _moved(self, path: str, root: Path | None) -> str:
        """The whole of a path is kept below `root`, so that relative paths still hold."""
        return str(root.joinpath(*Path(path).parts[1:])) if root else path

    def _word(self, word: str, root: Path | None) -> str:
        """A word of the entry, with the absolute paths in it that were shipped moved too."""
        flag, equals, value = word.rpartition("=")
        paths = value.split(os.pathsep)
        for at, path in enumerate(paths):
            start = path.partition("*")[0]
            if os.path.isabs(path) and any(name.startswith(start) for name in self.files or ()):  # noqa: PTH117
                paths[at] = self._moved(path, root)
        return flag + equals + os.pathsep.join(paths)

    def _found_under(self, root: Path | None) -> Seating:
        source, options = self.seating.source, self.seating.options
        home = Path(self._moved(source.home, root))
        if root:
            home.mkdir(parents=True, exist_ok=True)
        setup = Setup(
            self._moved(source.folder, root) if source.setup.dir else "",
            tuple((name, self._word(value, root)) for name, value in source.setup.env),
            tuple(self._word(pattern, root) for pattern in source.setup.files),
        )
        if source.command:
            program = source.command[0] if Path(source.spec).name != source.spec else source.spec
            words = [self._word(word, root) for word in (program, *source.command[1:])]
            local = find_command(words, home, setup)
        elif source.file:
            local = find_bot(f"{self._moved(source.file, root)}:{source.attribute}", home, setup)
        else:
            local = find_bot(f"{source.package}:{source.name}", home, setup)
        if local.version != source.version:
            raise InputError(f"{source.name} is version {local.version}, not {source.version}")
        options = {k: self._word(v, root) if isinstance(v, str) else v for k, v in options.items()}
        local = surveyed(local, options)
        confined = tuple(self._moved(folder, root) for folder in source.confined)
        local = msgspec.structs.replace(local, confined=confined, submission=source.submission)
        if source_hash(local) != self.source_sha256:
            raise InputError(f"the source of {source.name} is not the same as here")
        there = set(file_hashes(local).values())
        for name in (name for name, hashed in self.files_sha256.items() if hashed not in there):
            raise InputError(f"{source.name}'s {name} is not the same as here")
        return Seating(local, options, self.seating.move_time)


def _running_beside(sent: Seating, here: Source) -> Seating:
    """The code that was sent, which no later edit can change, in the folder that is here."""
    _link_the_rest(Path(sent.source.file).parent, Path(here.file).parent)
    granted = (*sent.source.contents.granted, *here.contents.granted, str(Path(here.file).parent))
    contents = msgspec.structs.replace(sent.source.contents, granted=granted)
    source = msgspec.structs.replace(sent.source, folder=here.folder, contents=contents)
    return msgspec.structs.replace(sent, source=source)


def _link_the_rest(copy: Path, original: Path) -> None:
    for entry in original.iterdir():
        if (copy / entry.name).is_dir() and not (copy / entry.name).is_symlink():
            _link_the_rest(copy / entry.name, entry)
        else:
            with suppress(OSError):  # it was sent, or this system has no links
                (copy / entry.name).symlink_to(entry)


def own_files(source: Source) -> list[Path]:
    """Installed packages and virtualenvs are not sent: each machine has its own."""
    if source.bundled:
        return []
    files = [Path(os.path.normpath(file)) for file in source_files(source)]
    files += [file for found in source.contents.found for file in files_in(Path(found))]
    files += [file for pattern in source.setup.files for file in declared_files(pattern, source)]
    installed = package_roots(source.module) if source.module else []
    for program in map(Path, source.contents.programs):
        if site_packages(program):
            installed.append(program.parent.parent)
        elif program.parent.name == "bin" and not program.is_relative_to(source.home):
            installed.append(program)
    files = [f for f in files if not source.confined or any(map(f.is_relative_to, source.confined))]
    return [f for f in dict.fromkeys(files) if not any(map(f.is_relative_to, installed))]


class Shipment(Struct):
    plan: Plan
    parcels: dict[str, list[Parcel]]  # by entrant

    @classmethod
    def of(cls, plan: Plan) -> "Shipment":
        read: dict[Path, bytes] = {}
        parcels = {
            name: [Parcel.of(seating, read) for seating in entrant.seatings]
            for name, entrant in plan.entrants.items()
        }
        return cls(plan, parcels)

    def unpack(self, folder: Path) -> Plan:
        """The plan as it can be played here. Raises InputError if a bot differs."""
        entrants = {
            name: Entrant(name, tuple(p.unpack(folder.resolve() / str(number)) for p in parcels))
            for number, (name, parcels) in enumerate(self.parcels.items())
        }
        return msgspec.structs.replace(self.plan, entrants=entrants)

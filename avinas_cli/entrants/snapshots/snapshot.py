"""One version of a bot, free of any place: relative names, their bytes, and a way to launch it.

A league's record of a bot is its snapshot with hashes in place of the bytes. That is enough to
find it again, for keeping, bundling and sending to a cluster, and to notice that it has changed.
"""

import hashlib
import os
import sys
from collections.abc import Callable, Iterable
from pathlib import Path, PurePosixPath
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from avinas_cli.entrants import installed
from avinas_cli.entrants.catalogue import find_bot, find_command
from avinas_cli.entrants.submissions.cache import cached, working_copy
from avinas_cli.entrants.submissions.files import Files, digest_of, write_files
from avinas_cli.errors import InputError, clip
from avinas_cli.hosting.named_paths import with_access
from avinas_cli.hosting.neighbours import packages_around
from avinas_cli.hosting.programs import site_packages
from avinas_cli.hosting.specs import Limits, Seating, Setup, Source
from avinas_cli.results.layout import SITE
from avinas_cli.results.manifest import BotRecord, Launch
from avinas_cli.results.older_formats import imported_by

_PYTHON = "{python}"  # stands for whichever runs avinas
_AND = "{and}"  # and this for what divides a list of paths, which differs between systems
_MOST_TEXT_BYTES = 2**20  # in a larger file, line endings are not evened out


class Snapshot(Struct, frozen=True):
    files: Files
    launch: Launch

    @classmethod
    def of(cls, record: BotRecord, path_of: Callable[[str], Path]) -> "Snapshot":
        """Raises InputError unless each file is as the record has it."""
        assert record.launch
        files = {}
        for name, digest in record.files_sha256.items():
            path = path_of(name)
            if not path.is_file() or hash_bytes(content := path.read_bytes()) != digest:
                raise InputError("it is not as it was on entry", "put it back", file=path)
            files[name] = content
        return cls(files, record.launch)

    def seating(self, name: str, limits: Limits) -> Seating:
        """From a copy in the cache, since a sandbox hides a league's folder. Raises InputError."""
        launch = self.launch
        key = digest_of({**self.files, "/": launch.folder.encode()})
        root = working_copy(cached("kept", key, self._write), limits)
        folder = inside(root, launch.folder)
        packages = self._packages()
        env = {variable: _for_here(value) for variable, value in launch.env.items()}
        search_path = [env.get("PYTHONPATH"), launch.module and str(root / SITE), packages]
        if any(search_path):
            env["PYTHONPATH"] = os.pathsep.join(filter(None, search_path))
        setup = Setup(".", tuple(sorted(env.items())), (str(root),))
        if launch.command:
            source = find_command(list(map(_for_here, launch.command)), folder, setup)
        elif launch.module:
            source = Source(name, name, launch.module, attribute=launch.attribute, setup=setup)
            source = replace(source, home=str(folder), folder=str(folder))
        else:
            source = find_bot(f"{inside(root, launch.file)}:{launch.attribute}", folder, setup)
        options = {option: _for_here(value) for option, value in launch.options.items()}
        confined = (str(root), packages) if packages else (str(root),)
        return Seating(with_access(replace(source, confined=confined), options), options)

    def _packages(self) -> str:
        try:
            return _missing_packages(self.launch.packages)
        except InputError as error:
            # A program's record has all that its Python had, which a newer one may not get.
            if self.launch.command and self._is_plain_python():
                return ""
            problem = f"the packages that it played with cannot be installed: {error.problem}"
            raise InputError(problem, "run avinas on the version of Python that it had") from None

    def _is_plain_python(self) -> bool:
        """Whether it imports only its own files and the standard library, but no pickle."""
        sources = {name: content for name, content in self.files.items() if name.endswith(".py")}
        plain = {PurePosixPath(name).stem for name in sources} | sys.stdlib_module_names
        is_a_script = any(word.endswith(".py") for word in self.launch.command)
        return is_a_script and imported_by(sources.values()) <= plain - {"pickle"}

    def _write(self, root: Path) -> None:
        write_files(self.files, root)
        inside(root, self.launch.folder).mkdir(parents=True, exist_ok=True)


def inside(folder: Path, name: str) -> Path:
    """The name may be a stranger's."""
    if not (path := (folder / name).resolve()).is_relative_to(folder.resolve()):
        raise InputError(f"{clip(name)!r} leads out of the bot's copy", "get a true copy")
    return path


def hash_bytes(content: bytes) -> str:
    """Git and editors change line endings, which changes no move."""
    if len(content) <= _MOST_TEXT_BYTES:
        content = content.replace(b"\r\n", b"\n")
    return hashlib.sha256(content).hexdigest()


def hash_file(file: Path) -> str | None:
    """None if it has gone."""
    if not os.path.isfile(file):  # noqa: PTH113 - unlike Path.is_file, it takes any text
        return None
    with file.open("rb") as stream:
        if file.stat().st_size > _MOST_TEXT_BYTES:
            return hashlib.file_digest(stream, "sha256").hexdigest()
        return hash_bytes(stream.read())


class Names:
    """Turns a bot's paths into its snapshot's names, and back."""

    def __init__(self, root: Path, source: Source) -> None:
        self.root = root
        self.packages = source.package_roots

    @classmethod
    def around(cls, source: Source, files: Iterable[Path]) -> "Names":
        """From the smallest folder that holds these files and the one that the bot runs in."""
        packages = source.package_roots
        folders = {f.parent for f in files if not any(map(f.is_relative_to, packages))}
        if source.file:  # a package must keep its name
            around = packages_around(Path(source.file))
            folders.update(package.parent for package in around if package in folders)
        try:
            return cls(Path(os.path.commonpath([source.folder, *folders])), source)
        except ValueError:
            problem = f"{source.name} has files on another drive than the one that it runs on"
            raise InputError(problem, "put them all on one") from None

    @classmethod
    def on_record(cls, source: Source, launch: Launch) -> "Names":
        """For the bot where it is now. It may have moved, or be a copy."""
        known, name = (source.file, launch.file) if launch.file else (source.folder, launch.folder)
        steps_up = [".."] * len(PurePosixPath(name).parts)
        return cls(Path(os.path.normpath(Path(known, *steps_up))), source)

    def name_of(self, path: Path) -> str:
        for package in self.packages:
            if path.is_relative_to(package):
                return f"{SITE}/{path.relative_to(package.parent).as_posix()}"
        return path.relative_to(self.root).as_posix()

    def path_of(self, name: str) -> Path:
        if self.packages and name.startswith(f"{SITE}/"):
            places = [one.parent / self.as_written(name) for one in self.packages]
            return next(filter(os.path.exists, places), places[0])
        return self.root / name

    @staticmethod
    def as_written(name: str) -> str:
        """As its author knows it, without the mark that it is in an installed package."""
        return name.removeprefix(f"{SITE}/")


def launch_of(
    seating: Seating, files: list[Path], names: Names, packages: dict[str, str]
) -> Launch:
    """Each path that leads to one of its files is written as seen from the folder it runs in."""
    source = seating.source
    places = {place for file in files for place in (file, *file.parents)}
    own = {place for place in places if place.is_relative_to(names.root)}

    def portable(word: Any) -> Any:
        return _portable(word, Path(source.folder), own) if isinstance(word, str) else word

    command = []
    if source.command:
        program = Path(os.path.normpath(source.command[0]))
        is_in_a_virtualenv = bool(site_packages(program)) or program == Path(sys.executable)
        if is_in_a_virtualenv and program.name.startswith("python"):
            command.append(_PYTHON)
        elif program in own:
            command.append(f"./{portable(str(program))}")
        else:  # by the name that it has on every system
            command.append(program.stem if _is_a_windows_program(program) else program.name)
        command += map(portable, source.command[1:])
    return Launch(
        folder=Path(source.folder).relative_to(names.root).as_posix(),
        file=names.name_of(Path(source.file)) if source.file else "",
        module=source.module,
        attribute=source.attribute,
        command=tuple(command),
        options={option: portable(value) for option, value in seating.options.items()},
        env={variable: portable(value) for variable, value in source.setup.env},
        packages=packages,
    )


def _is_a_windows_program(program: Path) -> bool:
    return os.name == "nt" and program.suffix.lower() == ".exe"


def _portable(word: str, folder: Path, own: set[Path]) -> str:
    """Any other word than a list of the bot's own paths may be no path at all."""
    flag, equals, value = word.rpartition("=")
    entries, has_own = [], False
    for entry in value.split(os.pathsep):
        path = Path(os.path.normpath(folder / entry))
        is_own = bool(entry) and (path.parent if path.name == "*" else path) in own
        is_native = Path(entry).is_absolute() or "\\" in entry
        if is_own and is_native:
            entry = Path(os.path.relpath(path, folder)).as_posix()
        has_own |= is_own
        entries.append(entry)
    return flag + equals + _AND.join(entries) if has_own else word


def _for_here(word: Any) -> Any:
    if word == _PYTHON:
        return sys.executable
    return word.replace(_AND, os.pathsep) if isinstance(word, str) else word


def _missing_packages(wanted: dict[str, str]) -> str:
    """A folder with them all, unless they are installed here already."""
    here = {one.name: one.version for one in installed.packages()} if wanted else {}
    if wanted.items() <= here.items():
        return ""
    from avinas_cli.entrants.submissions.environments import environment, pinned

    return str(environment(pinned(wanted), {}, {}))

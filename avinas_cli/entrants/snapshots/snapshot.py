"""One version of a bot, free of any place: relative names, their contents, and a way to launch it.

A league's record of a bot is its snapshot with hashes in place of the contents. That is enough to
find it again, for keeping, bundling and sending to a cluster, and to notice that it has changed.
"""

import hashlib
import os
import sys
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path, PurePosixPath
from typing import Any, Self

from msgspec import Struct
from msgspec.structs import replace

from avinas_cli.entrants import installed
from avinas_cli.entrants.catalogue import find_bot, find_command
from avinas_cli.entrants.snapshots.imports import imports_in
from avinas_cli.entrants.snapshots.libraries import Environment, Libraries
from avinas_cli.entrants.snapshots.virtualenvs import (
    interpreters_in_reach,
    interpreters_named,
    with_its_python,
)
from avinas_cli.entrants.submissions.cache import cached, working_copy
from avinas_cli.entrants.submissions.files import Contents, bytes_of, size_of, write_files
from avinas_cli.errors import InputError, clip
from avinas_cli.game.seeds import sha256
from avinas_cli.hosting.neighbours import packages_around
from avinas_cli.hosting.programs import site_packages
from avinas_cli.hosting.sandbox.toolchains import installation_of
from avinas_cli.hosting.specs import Limits, Seating, Setup, Source
from avinas_cli.results.layout import SITE
from avinas_cli.results.manifest import BotRecord, Launch

_PYTHON = "{python}"  # stands for whichever runs avinas
_AND = "{and}"  # and this for what divides a list of paths, which differs between systems
_MOST_TEXT_BYTES = 2**20  # in a larger file, line endings are not evened out


class Snapshot(Struct, frozen=True):
    files: Contents
    hashes: dict[str, str]
    launch: Launch

    @classmethod
    def of(cls, files: Contents, launch: Launch) -> Self:
        return cls(files, {name: str(hash_of(files[name])) for name in sorted(files)}, launch)

    @classmethod
    def on_record(cls, record: BotRecord, paths: Mapping[str, Path]) -> Self:
        """Makes a snapshot of these paths.

        Raises InputError unless each file is as the record has it.
        """
        assert record.launch
        _require_unchanged(paths, record.files_sha256, paths)
        return cls(paths, record.files_sha256, record.launch)

    @classmethod
    def in_place(cls, seating: Seating, files: list[Path], libraries: Libraries | None) -> Self:
        """Makes a snapshot of a bot whose own `files` lie where its entry says."""
        source, root = seating.source, _root_around(seating.source, files)
        named = {file.relative_to(root).as_posix(): file for file in files}
        if libraries:
            for name, file in libraries.files.items():
                named[f"{SITE}/{name}"] = file
        versions = dict(sorted(libraries.versions.items())) if libraries else {}
        contents: dict[str, bytes | Path] = dict(named)
        if source.code is not None:
            contents[Path(source.file).relative_to(root).as_posix()] = source.code
        return cls.of(contents, _launch_of(seating, files, root, versions))

    def write(self, folder: Path) -> None:
        """Writes the copy. Raises InputError if a file has changed since the snapshot was taken."""
        write_files(self.files, folder)
        _require_unchanged({name: folder / name for name in self.files}, self.hashes, self.files)

    def seating(self, name: str, limits: Limits, original: Source | None = None) -> Seating:
        """The bot as it plays from a copy in the cache. Raises InputError.

        `original` is the organiser's own entry, if that is here. It has the right interpreters.
        """
        launch, origin = self.launch, str(root_of(original, self.launch)) if original else ""
        has_its_libraries = original and Environment(original).has_all(launch.packages)
        local = original if has_its_libraries else None
        root = working_copy(self._in_the_cache(local), limits)
        folder = inside(root, launch.folder)
        packages = "" if local else self._packages()
        site = str(root / SITE) if (root / SITE).is_dir() else ""
        env = {variable: _for_here(value) for variable, value in launch.env.items()}
        if site or packages:
            env["PYTHONPATH"] = os.pathsep.join(
                filter(None, (env.get("PYTHONPATH"), site, packages))
            )
        setup = Setup(".", tuple(sorted(env.items())), original.setup.files if original else ())
        if launch.command:
            program, *arguments = map(_for_here, launch.command)
            if local and not program.startswith("./"):
                program = with_its_python(local)[0]
            source = find_command([program, *arguments], folder, setup)
        elif launch.module:
            source = Source(name, name, launch.module, attribute=launch.attribute, setup=setup)
            source = replace(source, home=str(folder), folder=str(folder))
        else:
            source = find_bot(f"{inside(root, launch.file)}:{launch.attribute}", folder, setup)
        interpreters = interpreters_in_reach(local) if local else []
        granted = [root, packages, *(path for one in interpreters for path in installation_of(one))]
        source = replace(
            source,
            spec=(original or source).spec,
            name=(original or source).name,
            granted=tuple(str(path) for path in granted if path),
            copy=str(root),
            origin=origin,
        )
        return Seating(source, {key: _for_here(value) for key, value in launch.options.items()})

    def _in_the_cache(self, local: Source | None) -> Path:
        """Writes the copy. It has a link for each virtualenv: to the original, or else to ours."""
        links = {
            name: Path(local.folder, name) if local else Path(sys.prefix)
            for name in self.launch.environments
        }

        def make(root: Path) -> None:
            self.write(root)
            inside(root, self.launch.folder).mkdir(parents=True, exist_ok=True)
            for program in (word for word in self.launch.command[:1] if word.startswith("./")):
                with suppress(FileNotFoundError):  # which finding its command will report
                    inside(root, f"{self.launch.folder}/{program}").chmod(0o755)
            for name, target in links.items():
                link = inside(root, f"{self.launch.folder}/{name}")
                with suppress(OSError):  # its own files lie there, or the system has no links
                    link.parent.mkdir(parents=True, exist_ok=True)
                    link.symlink_to(target, target_is_directory=True)

        sizes = list(map(size_of, self.files.values()))  # no hash shows a change of line endings
        return cached(
            "kept",
            sha256(ascii((self.hashes, sizes, self.launch.folder, self.launch.command[:1], links))),
            make,
        )

    def _packages(self) -> str:
        """A folder with the packages on its record, unless they are all installed here."""
        if installed.has_all(self.launch.packages):
            return ""
        from avinas_cli.entrants.submissions.environments import environment, pinned

        try:
            return str(environment(pinned(self.launch.packages), {}, self.launch.packages))
        except (InputError, OSError) as error:
            # A program's record has all that its Python had, which a newer one may not get.
            if self.launch.command and self._is_plain_python():
                return ""
            if isinstance(error, OSError):
                raise
            problem = f"the packages that it played with cannot be installed: {error.problem}"
            raise InputError(problem, "run avinas on the version of Python that it had") from None

    def _is_plain_python(self) -> bool:
        """Whether it imports only its own files and the standard library, but no pickle."""
        sources = {name: one for name, one in self.files.items() if name.endswith(".py")}
        plain = {PurePosixPath(name).stem for name in sources} | sys.stdlib_module_names
        is_a_script = any(word.endswith(".py") for word in self.launch.command)
        imports = (found for source in sources.values() for found in imports_in(source))
        tops = (name.partition(".")[0] for dots, name in imports if not dots)
        return is_a_script and (plain - {"pickle"}).issuperset(tops)


def _require_unchanged(paths: Mapping[str, Path], hashes: dict[str, str], shown: Contents) -> None:
    for name, digest in hashes.items():
        if hash_of(paths[name]) != digest:
            file = original if isinstance(original := shown[name], Path) else name
            raise InputError("it is not as it was on entry", "put it back", file=file)


def inside(folder: Path, name: str) -> Path:
    """The name may be a stranger's."""
    if not (path := (folder / name).resolve()).is_relative_to(folder.resolve()):
        raise InputError(f"{clip(name)!r} leads out of the bot's copy", "get a true copy")
    return path


def hash_of(content: bytes | Path) -> str | None:
    """Hashes a file; None if it has gone.

    Line endings do not count, since git and editors change them, and that changes no move.
    """
    if isinstance(content, Path) and not os.path.isfile(content):  # noqa: PTH113
        return None
    if size_of(content) <= _MOST_TEXT_BYTES:
        return hashlib.sha256(bytes_of(content).replace(b"\r\n", b"\n")).hexdigest()
    if isinstance(content, bytes):
        return hashlib.sha256(content).hexdigest()
    with content.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def _root_around(source: Source, files: Iterable[Path]) -> Path:
    """The smallest folder that holds these files and the one that the bot runs in."""
    folders = {file.parent for file in files}
    if source.file:  # a package must keep its name
        around = packages_around(Path(source.file))
        folders.update(package.parent for package in around if package in folders)
    try:
        return Path(os.path.commonpath([source.folder, *folders]))
    except ValueError:
        problem = f"{source.name} has files on another drive than the one that it runs on"
        raise InputError(problem, "put them all on one") from None


def root_of(source: Source, launch: Launch) -> Path:
    """The folder from which a record's names start, for the bot where it is now."""
    known, name = (source.file, launch.file) if launch.file else (source.folder, launch.folder)
    steps_up = [".."] * len(PurePosixPath(name).parts)
    return Path(os.path.normpath(Path(known, *steps_up)))


def _launch_of(seating: Seating, files: list[Path], root: Path, packages: dict[str, str]) -> Launch:
    """Each path that leads to one of its files is written as seen from the folder it runs in."""
    source = seating.source
    places = {place for folder in {file.parent for file in files} for place in folder.parents}
    places.update(files, (file.parent for file in files))
    own = {place for place in places if place.is_relative_to(root)}

    def portable(word: Any) -> Any:
        return _portable(word, Path(source.folder), own) if isinstance(word, str) else word

    command, environments = [], []
    if source.command:
        program, *arguments = with_its_python(source)
        file = Path(os.path.normpath(program))
        is_in_a_virtualenv = bool(site_packages(file)) or file == Path(sys.executable)
        if is_in_a_virtualenv and file.name.startswith("python"):
            command.append(_PYTHON)
        elif file in own:
            command.append(f"./{portable(str(file))}")
        else:  # by the name that it has on every system
            command.append(file.stem if _is_a_windows_program(file) else file.name)
        command += map(portable, arguments)
        for interpreter in (one for one in interpreters_named(source) if one != Path(program)):
            if root in (prefix := Path(os.path.normpath(interpreter.parent.parent))).parents:
                environments.append(Path(os.path.relpath(prefix, source.folder)).as_posix())
    return Launch(
        folder=Path(source.folder).relative_to(root).as_posix(),
        file=Path(source.file).relative_to(root).as_posix() if source.file else "",
        module=source.module,
        attribute=source.attribute,
        command=tuple(command),
        options={option: portable(value) for option, value in seating.options.items()},
        env={variable: portable(value) for variable, value in source.setup.env},
        packages=packages,
        environments=tuple(dict.fromkeys(environments)),
        whole=True,
    )


def _is_a_windows_program(program: Path) -> bool:
    return os.name == "nt" and program.suffix.lower() == ".exe"


def _portable(word: str, folder: Path, own: set[Path]) -> str:
    """The word with the bot's own paths made relative. Any other may be no path at all."""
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

"""Copies of bots, from which their matches can be played again when the originals have gone.

Each version is a folder named by a hash. A submission's has the files that were handed in. Any
other bot's has its files under `files`, and `kept.json` to say how to start it.
"""

import os
import re
import shutil
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from avinas_cli.errors import InputError
from avinas_cli.game.seeds import sha256
from avinas_cli.hosting import installed
from avinas_cli.hosting.contents import surveyed
from avinas_cli.hosting.fingerprint import files_in, package_roots
from avinas_cli.hosting.programs import site_packages
from avinas_cli.hosting.references import references_of
from avinas_cli.hosting.specs import Limits, Seating, Setup, Source
from avinas_cli.league.admission import Entrant, is_bundled_record, record_of, seating_from_record
from avinas_cli.league.cluster_bundle import own_files
from avinas_cli.logs.documents import read_json
from avinas_cli.results.layout import KEPT_FOLDER
from avinas_cli.results.manifest import BotRecord, EntrantRecord
from avinas_cli.submissions.cache import cached
from avinas_cli.submissions.files import (
    BUNDLE,
    Files,
    digest_of,
    read_files,
    read_submission,
    write_files,
)
from avinas_cli.submissions.preparing import original_of, prepare

_RECIPE = "kept.json"
_PYTHON = "{python}"  # stands for whichever runs avinas


class KeptBot(Struct, omit_defaults=True):
    home: str
    record: BotRecord  # with its paths relative to `home`
    module: str = ""  # for an installed bot, as MODULE:CLASS
    packages: dict[str, str] = {}


def version_of(bot: BotRecord) -> str:
    """The name of its kept folder."""
    if bot.submission:
        return re.sub("[^0-9a-f]", "", str(bot.source_sha256))[:32] or "0"  # it may be a stranger's
    return sha256(msgspec.json.encode(bot, order="sorted").decode())[:32]


def keep_submissions(entrants: Iterable[Entrant], folder: Path) -> None:
    """Those that play from a copy have one already."""
    for seating in (seating for one in entrants if not one.kept for seating in one.seatings):
        if seating.source.submission:
            keep(seating, record_of(seating), folder / KEPT_FOLDER)


def keep(seating: Seating, record: BotRecord, store: Path) -> None:
    if not (folder := store / version_of(record)).is_dir() and not seating.source.bundled:
        partial = folder.with_suffix(".partial")
        shutil.rmtree(partial, ignore_errors=True)
        write_files(files_of(seating), partial)
        partial.rename(folder)


def files_of(seating: Seating) -> Files:
    source = seating.source
    if source.submission:
        return read_submission(original_of(source))
    paths = own_files(source)
    root = Path(os.path.commonpath([source.home, source.folder, *(path.parent for path in paths)]))
    files = {f"files/{path.relative_to(root).as_posix()}": path.read_bytes() for path in paths}
    for package in package_roots(source.module) if source.module else ():
        for path in files_in(package):
            files[f"site/{path.relative_to(package.parent).as_posix()}"] = path.read_bytes()
    kept = KeptBot(
        Path("files", os.path.relpath(source.folder, root)).as_posix(),
        _made_relative(record_of(seating), source, paths),
        f"{source.module}:{source.attribute}" if source.module else "",
        packages_of(
            source, [*paths, *(f for r in package_roots(source.module) for f in files_in(r))]
        ),
    )
    # An empty file keeps the folder that it runs in.
    return {f"{kept.home}/.kept": b"", **files, _RECIPE: msgspec.json.encode(kept)}


def _made_relative(record: BotRecord, source: Source, shipped: list[Path]) -> BotRecord:
    """As seen from the folder that it runs in."""

    def moved(word: Any) -> Any:
        if not isinstance(word, str):
            return word
        flag, equals, value = word.rpartition("=")
        paths = [
            Path(os.path.relpath(path, source.folder)).as_posix()
            if Path(path).is_absolute() and any(file.is_relative_to(path) for file in shipped)
            else path
            for path in value.split(os.pathsep)
        ]
        return flag + equals + os.pathsep.join(paths)

    command = None
    if source.command:
        program = Path(source.command[0])
        first = f"./{moved(str(program))}" if program in shipped else program.name
        is_own_python = site_packages(program) or program == Path(sys.executable)
        first = _PYTHON if is_own_python and program.name.startswith("python") else first
        command = (first, *map(moved, source.command[1:]))
    return BotRecord(
        bot=f"{moved(source.file)}:{source.attribute}" if source.file else None,
        command=command,
        options={key: moved(value) for key, value in record.options.items()},
        dir=".",
        env={name: moved(value) for name, value in record.env.items()},
        move_time=record.move_time,
    )


def packages_of(source: Source, files: list[Path]) -> dict[str, str]:
    """The installed packages that its code imports, with their versions."""
    libraries = [str(lib) for one in source.contents.programs for lib in site_packages(Path(one))]
    if libraries and Path(source.command[0]) != Path(sys.executable):
        found = {one.name: one.version for one in installed.packages(libraries)}
    else:
        imported = (name for f in files if f.suffix == ".py" for name in references_of(f).imports)
        tops = {name.partition(".")[0] for name in imported} - {file.stem for file in files}
        tops -= {*sys.stdlib_module_names, "", "avinas_cli", "avinas_bots"}
        candidates = installed.packages() if tops else []
        found = {one.name: one.version for one in candidates if one.top_modules() & tops}
    ours = ("avinas", "pip", "setuptools", source.package)
    return {name: number for name, number in sorted(found.items()) if name.lower() not in ours}


def kept_entrant(record: EntrantRecord, store: Path, limits: Limits) -> Entrant:
    """Raises InputError."""
    seatings = []
    for bot in record.bots:
        if is_bundled_record(bot):
            seatings.append(seating_from_record(bot, Path()))
        elif (folder := store / version_of(bot)).is_dir():
            seatings.append(restore(record.name, bot, folder, limits))
            if bot.submission and seatings[-1].source.submission != bot.source_sha256:
                problem = f"this copy is not what {record.name} handed in"
                raise InputError(problem, "restore it", file=folder)
        else:
            raise InputError(f"this copy of {record.name} has gone", "restore it", file=folder)
    return Entrant(record.name, tuple(seatings), record)


def restore(name: str, bot: BotRecord, folder: Path, limits: Limits) -> Seating:
    """From its kept folder, which may be a stranger's. Raises InputError."""
    if bot.submission:
        source = prepare(name, read_submission(folder), limits, bot.packages).source
        return Seating(surveyed(source, bot.options), bot.options, bot.move_time)
    if not (kept := read_json(folder / _RECIPE, KeptBot, "get a whole copy")):
        raise InputError("it has gone", "get a whole copy", file=folder / _RECIPE)
    # It is run from the cache, since a sandbox hides the league's folder.
    files, record = read_files(folder, BUNDLE), kept.record
    folder = cached("kept", digest_of(files), lambda copy: write_files(files, copy))
    if not (home := (folder / kept.home).resolve()).is_relative_to(folder):
        raise InputError("its home is outside it", "get a true copy", file=folder / _RECIPE)
    packages = _missing_packages(kept.packages)
    paths = [record.env.get("PYTHONPATH"), kept.module and str(folder / "site"), packages]
    env = (
        {**record.env, "PYTHONPATH": os.pathsep.join(filter(None, paths))}
        if any(paths)
        else record.env
    )
    command = record.command and tuple(
        sys.executable if w == _PYTHON else w for w in record.command
    )
    record = replace(record, env=env, command=command, files=(str(folder),))
    if kept.module:
        module, _, attribute = kept.module.partition(":")
        setup = Setup(".", tuple(sorted(env.items())), record.files)
        source = Source(
            name, name, module, "", attribute, home=str(home), folder=str(home), setup=setup
        )
        seating = Seating(surveyed(source, record.options), record.options, record.move_time)
    else:
        seating = seating_from_record(record, home)
    confined = (str(folder), *filter(None, [packages]))
    return replace(seating, source=replace(seating.source, confined=confined))


def _missing_packages(wanted: dict[str, str]) -> str:
    """A folder with them all, unless they are installed here already."""
    here = {one.name: one.version for one in installed.packages()} if wanted else {}
    if wanted.items() <= here.items():
        return ""
    from avinas_cli.submissions.environments import environment, pinned

    return str(environment(pinned(wanted), {}, {}))

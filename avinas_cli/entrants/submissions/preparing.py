"""From a submission's path to a bot that can be seated: unpacked, installed and built."""

import os
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from msgspec.structs import replace

from avinas_cli.entrants.catalogue import find_bot, find_command, installed_bots
from avinas_cli.entrants.entries import Given
from avinas_cli.entrants.submissions.cache import cached, working_copy
from avinas_cli.entrants.submissions.files import Files, digest_of, mark_programs, write_files
from avinas_cli.entrants.submissions.problems import blaming_the_submission, place_in
from avinas_cli.entrants.submissions.recipe import read_recipe
from avinas_cli.errors import InputError, clip
from avinas_cli.game.seeds import normalise, sha256
from avinas_cli.hosting.specs import Limits, Setup, Source

SUFFIXES = (".py", ".zip")


class Prepared(NamedTuple):
    source: Source
    options: dict[str, tuple[Given, Any]]


def is_submission(spec: str, home: Path) -> bool:
    """An installed bot's name means that bot, even beside a folder of the same name."""
    path = home / os.path.expanduser(spec)  # noqa: PTH111
    if spec.lower().endswith(SUFFIXES):
        return os.path.isfile(path)  # noqa: PTH113 - unlike Path.is_file, it takes any text
    is_folder = bool(spec.strip()) and os.path.isdir(path)  # noqa: PTH112
    return is_folder and spec.casefold() not in {bot.name.casefold() for bot in installed_bots()}


def name_of(path: Path) -> str:
    return normalise(Path(os.path.abspath(path)).name if path.is_dir() else path.stem)  # noqa: PTH100


@blaming_the_submission()
def prepare(name: str, files: Files, limits: Limits, pins: Mapping[str, str]) -> Prepared:
    """Raises InputError. `pins` are the versions that its packages had when it played."""
    recipe, digest = read_recipe(files), digest_of(files)
    packages, versions = _packages(files, pins)
    setup = Setup(".", (("PYTHONPATH", str(packages)),) if packages else ())

    def make(folder: Path) -> None:
        write_files(files, folder / "original")
        write_files(files, folder / "bot")
        if recipe.build:
            _build(recipe.build, folder / "bot", setup, limits)

    in_cache = cached("submissions", sha256(f"{name}/{digest}/{packages}"), make)
    folder = working_copy(in_cache / "bot", limits)
    try:
        if recipe.command is None:
            source = find_bot(recipe.bot, folder, setup)
        else:
            program, *arguments = recipe.command or [""]
            program = sys.executable if program in ("python", "python3") else program
            source = find_command([program, *arguments], folder, setup)
    except InputError as error:
        problem, fix = (
            text.replace(str(folder), "the submission") for text in (error.problem, error.fix)
        )
        raise InputError(problem, fix, file="bot.yaml") from None
    roots = (str(folder), *([str(packages)] if packages else []))
    source = replace(
        source,
        name=name,
        setup=replace(setup, files=roots),  # so that a cluster is sent all of it
        confined=roots,
        submission=digest,
        handed_in=str(in_cache / "original"),
        packages=tuple(versions.items()),
    )
    return Prepared(source, recipe.options)


def _packages(files: Files, pins: Mapping[str, str]) -> tuple[Path | None, dict[str, str]]:
    from avinas_cli.entrants.submissions.environments import (
        environment,
        read_requirements,
        versions_in,
    )

    if not (wanted := read_requirements(files)):
        return None, {}
    folder = environment(wanted, files, pins)
    return folder, versions_in(folder)


def _build(line: str, folder: Path, setup: Setup, limits: Limits) -> None:
    from avinas_cli.hosting.sandbox.builder import build

    if (printed := build(line, folder, setup, limits)) is not None:
        lines = printed.replace(f"{folder}{os.sep}", "").strip().splitlines()
        said = [text for text in lines if "error" in text.lower()][:2] or lines[-3:]
        fix = "mend that; a build may write only in its own folder, and has no network"
        problem = f"`{clip(line)}` failed: {clip('; '.join(said), 400)}"
        file, number = place_in(" ".join(said))
        raise InputError(problem, fix, file=file or "bot.yaml", line=number)
    mark_programs(folder)

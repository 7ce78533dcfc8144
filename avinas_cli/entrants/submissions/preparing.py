"""From a submission's files to a bot that can be seated: unpacked, installed, built and found."""

import os
import sys
from contextlib import suppress
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple

import msgspec
from msgspec.structs import replace

from avinas_cli._build import VERSION
from avinas_cli.entrants import installed
from avinas_cli.entrants.catalogue import GROUP, find_bot, find_command, installed_bots
from avinas_cli.entrants.course.inbox import upload_at
from avinas_cli.entrants.entries import Given
from avinas_cli.entrants.packages.package import Package
from avinas_cli.entrants.submissions.cache import cached, working_copy
from avinas_cli.entrants.submissions.discovery import Found, Search
from avinas_cli.entrants.submissions.files import Files, digest_of, mark_programs, write_files
from avinas_cli.entrants.submissions.problems import (
    DEPENDENCIES,
    PYPROJECT,
    REQUIREMENTS,
    blaming_the_submission,
    place_in,
)
from avinas_cli.entrants.submissions.recipe import (
    Project,
    Recipe,
    code_folder,
    files_under,
    installed_project,
    read_project,
    read_recipe,
)
from avinas_cli.entrants.submissions.uploads import Upload, submission_digest
from avinas_cli.errors import InputError, clip
from avinas_cli.game.seeds import sha256
from avinas_cli.hosting.advice import advise_on_a_build
from avinas_cli.hosting.host import Host
from avinas_cli.hosting.specs import Description, Limits, Setup, Source, Variables
from avinas_cli.hosting.trials import survey_file
from avinas_cli.results.layout import SITE
from avinas_cli.results.manifest import BotRecord


class Prepared(NamedTuple):
    source: Source
    options: dict[str, tuple[Given, Any]]


def submission_at(spec: str, home: Path) -> tuple[str, Upload] | None:
    """With its name. An installed bot's name means that bot, even beside a folder of that name."""
    if not spec.strip() or spec.casefold() in {bot.name.casefold() for bot in installed_bots()}:
        return None
    path = home / os.path.expanduser(spec)  # noqa: PTH111
    may_be_in_an_inbox = len(Path(spec).parts) > 1 and ".py:" not in spec.lower()
    return upload_at(path) if may_be_in_an_inbox or os.path.exists(path) else None  # noqa: PTH110


@blaming_the_submission()
def prepare(
    name: str,
    files: Files,
    host: Host,
    played: BotRecord | None,
    env: Variables = (),
    package: Package | None = None,
) -> Prepared:
    """Raises InputError. If these very files have `played`, they get the packages of then."""
    is_installed = package is not None and package.is_installed
    inner = "" if is_installed else code_folder(files)
    code = files_under(inner, files)
    recipe, project, entry_point, target = _what_it_says(code, played, package)
    # A repository's requirements.txt is for its developers, if its project has dependencies.
    has_requirements = not package or not (is_installed or project.dependencies)
    place = DEPENDENCIES if is_installed else PYPROJECT
    packages, versions = _packages(files if has_requirements else {}, inner, project, played, place)
    has_no_metadata = bool(project.name) and not is_installed
    libraries = [str(packages)] if packages else []

    def make(folder: Path) -> None:
        write_files(files, folder / "original")
        write_files(files, folder / "bot")
        if has_no_metadata:
            write_files(project.metadata(), folder / "bot" / SITE)
        if recipe.build:
            _build(recipe.build, folder / "bot" / inner, libraries, host.limits)
        _link_to_top(folder / "bot", inner)

    key = f"{name}/{digest_of(files)}/{packages}/{host.limits.allow_bundled}/{VERSION}"
    in_cache = cached("submissions", sha256(key), make)
    top = working_copy(in_cache / "bot", host.limits)
    setup = _on_the_path([str(top / SITE)] * has_no_metadata + libraries, Setup(".", env))
    common = {
        "name": entry_point or name,
        "copy": str(top),
        "granted": (str(top), *libraries),
        "submission": submission_digest(files),
        "handed_in": str(in_cache / "original"),
        "packages": tuple(versions.items()),
        "own_env": env,
    }
    if package:
        version = project.version if project.version != Project().version else ""
        common |= {"fetched_as": package.public, "entry_point": entry_point, "version": version}
        common["shared_modules"] = installed.modules_of_avinas()

    def source_of(found: Found) -> Source:
        return replace(_python_bot(found, top / inner, setup), **common)

    def survey(file: str, module: str = "") -> Description:
        return survey_file(host, name, source_of(Found(file, "Bot", module)))

    def search(folder: Path) -> None:
        found = Search(code, survey, is_new=not played).find(recipe.bot, target)
        (folder / "found.json").write_bytes(msgspec.json.encode(found))

    if is_installed:
        module, _, attribute = target.partition(":")
        source = source_of(Found(module.replace(".", "/") + ".py", attribute, module))
    elif recipe.command is not None:
        source = replace(_program(recipe.command, top / inner, setup), **common)
    else:
        note = cached("classes", sha256(f"{key}/{not played}/{entry_point}"), search) / "found.json"
        source = source_of(msgspec.json.decode(note.read_bytes(), type=Found))
    return Prepared(source, recipe.options)


def _what_it_says(
    code: Files, played: BotRecord | None, package: Package | None
) -> tuple[Recipe, Project, str, str]:
    """Its bot.yaml, its project, and the name and the MODULE:CLASS of the entry point to play."""
    if package and package.is_installed:
        project = installed_project(code, package.extras)
        name, target = project.choose(package.bot)
        if not target:
            raise InputError(f"it has no entry point in the group {GROUP}", "give its bot one")
        return Recipe(), project, name, target
    recipe, project = read_recipe(code), _project_of(code, played, package is not None)
    if not package or (not package.bot and (recipe.bot or recipe.command)):
        return recipe, project, "", project.bot
    recipe.bot, recipe.command = "", None
    return recipe, project, *project.choose(package.bot)


def _on_the_path(folders: list[str], setup: Setup) -> Setup:
    """With these folders at the front of its PYTHONPATH."""
    env = dict(setup.env)
    if folders:
        env["PYTHONPATH"] = os.pathsep.join(filter(None, (*folders, env.get("PYTHONPATH"))))
    return replace(setup, env=tuple(sorted(env.items())))


def _project_of(code: Files, played: BotRecord | None, is_a_repository: bool) -> Project:
    """Reads a submission's project, which counts as empty if it is damaged but has played.

    Release 1.0 never read a pyproject.toml, so such a submission must go on playing.
    """
    try:
        return read_project(code, is_a_repository)
    except InputError:
        if not played:
            raise
        return Project()


def _link_to_top(top: Path, inner: str) -> None:
    """Its author may run it from above its folder, and name its data as code/weights.json."""
    folders = PurePosixPath(inner).parts
    for at, name in enumerate(folders):
        with suppress(OSError):  # the name is taken, or the system has no links
            way_up = Path(*[".."] * (len(folders) - at - 1))
            (top / inner / name).symlink_to(way_up, target_is_directory=True)


def _python_bot(found: Found, folder: Path, setup: Setup) -> Source:
    if not found.module:
        try:
            return find_bot(str(found), folder, setup)
        except InputError as error:
            raise error.at("bot.yaml") from None
    steps_up = found.module.count(".") + found.file.endswith("__init__.py")
    setup = _on_the_path([str((folder / found.file).parents[steps_up])], setup)
    source = Source(str(found), "", found.module, attribute=found.attribute, setup=setup)
    return replace(source, home=str(folder), folder=str(folder))


def _program(command: list[str], folder: Path, setup: Setup) -> Source:
    program, *arguments = command or [""]
    program = sys.executable if program in ("python", "python3") else program
    try:
        return find_command([program, *arguments], folder, setup)
    except InputError as error:
        problem, fix = (
            text.replace(str(folder), "the submission") for text in (error.problem, error.fix)
        )
        raise InputError(problem, fix, file="bot.yaml") from None


def _packages(
    files: Files, inner: str, project: Project, played: BotRecord | None, place: str
) -> tuple[Path | None, dict[str, str]]:
    """A requirements.txt may lie with the code, or in a folder above it."""
    from avinas_cli.entrants.submissions import environments

    folders = [inner, *(f"{above}/".removeprefix("./") for above in PurePosixPath(inner).parents)]
    beside = (files_under(folder, files) for folder in folders)
    listed = next((one for one in beside if REQUIREMENTS in map(str.lower, one)), {})
    if played and not played.packages:
        return None, {}
    pins = played.packages if played else {}
    wanted = environments.read_requirements(listed)
    if not (wanted := wanted + environments.read_dependencies(project.dependencies, pins, place)):
        return None, {}
    try:
        folder = environments.environment(wanted, listed, pins)
    except InputError as error:
        raise (error if listed else error.at(place)) from None
    return folder, environments.versions_in(folder)


def _build(line: str, folder: Path, libraries: list[str], limits: Limits) -> None:
    from avinas_cli.hosting.sandbox.builder import build

    if (printed := build(line, folder, libraries, limits)) is not None:
        lines = printed.replace(f"{folder}{os.sep}", "").strip().splitlines()
        said = [text for text in lines if "error" in text.lower()][:2] or lines[-3:]
        problem = f"`{clip(line)}` failed: {clip('; '.join(map(str.strip, said)), 400)}"
        file, number = place_in(" ".join(said))
        raise InputError(problem, advise_on_a_build(printed), file=file or "bot.yaml", line=number)
    mark_programs(folder)

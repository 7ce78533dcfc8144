"""What a submission says of itself: its code's folder, its bot.yaml and its pyproject.toml."""

import configparser
import posixpath
import re
import shlex
import tempfile
import tomllib
from collections import defaultdict
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from importlib.metadata import Distribution
from pathlib import Path, PurePosixPath
from typing import Any

import msgspec

from avinas_cli.entrants import installed
from avinas_cli.entrants.catalogue import GROUP
from avinas_cli.entrants.entries import Given
from avinas_cli.entrants.ignored_files import is_a_document, is_scaffolding
from avinas_cli.entrants.submissions.files import Files, write_files
from avinas_cli.entrants.submissions.problems import PYPROJECT, REQUIREMENTS
from avinas_cli.entrants.submissions.uploads import RECIPES, UPLOAD_ORDER, has_code
from avinas_cli.entrants.tournament_file import read_command, read_options, read_patterns
from avinas_cli.errors import InputError, clip, suggest
from avinas_cli.yaml_nodes import parse_yaml

LIST_HIDDEN = "if the bot needs it, list it under `files` in a bot.yaml"


@dataclass
class Recipe:
    """Its bot.yaml."""

    bot: str = ""  # FILE.py:CLASS, or either alone
    command: list[str] | None = None
    build: str = ""  # a line for a shell
    options: dict[str, tuple[Given, Any]] = field(default_factory=dict)
    files: tuple[str, ...] = ()  # the hidden ones that are part of it


class Project(msgspec.Struct, rename="kebab"):
    """The table of that name in its pyproject.toml."""

    name: str = ""
    version: str = "0"  # where only its build could work that out
    dependencies: list[str] = []
    entry_points: dict[str, dict[str, str]] = {}

    @property
    def bot(self) -> str:
        """MODULE:CLASS, if it has one entry point for a bot."""
        targets = {target.replace(" ", "") for target in self.entry_points.get(GROUP, {}).values()}
        return targets.pop() if len(targets) == 1 else ""

    def choose(self, wanted: str) -> tuple[str, str]:
        """The name and the MODULE:CLASS of one of its bots. Both are empty if it has none."""
        bots = {
            name: text.replace(" ", "") for name, text in self.entry_points.get(GROUP, {}).items()
        }
        if wanted:
            alike = [name for name in bots if name.casefold() == wanted.casefold()]
            if wanted not in bots and len(alike) != 1:
                raise InputError(f"it has no bot called {clip(wanted)!r}", suggest(wanted, bots))
            name = wanted if wanted in bots else alike[0]
            return name, bots[name]
        if len(bots) > 1:
            names = clip(", ".join(sorted(bots)), 200)
            fix = "choose one with `bot`, or in a command with :NAME after the package"
            raise InputError(f"it has several bots: {names}", fix)
        return min(bots.items(), default=("", ""))

    def metadata(self) -> Files:
        """What installing it would write, so that `importlib.metadata` knows it."""
        name, version = (re.sub(r"[^\w.+!]", "_", text)[:100] for text in (self.name, self.version))
        lines = ["Metadata-Version: 2.1", f"Name: {self.name}", f"Version: {self.version}"]
        lines += [f"Requires-Dist: {line}" for line in self.dependencies]
        points = [
            line
            for group, targets in self.entry_points.items()
            for line in (f"[{group}]", *(f"{key} = {target}" for key, target in targets.items()))
        ]
        folder = f"{re.sub('[._]+', '_', name)}-{version}.dist-info"
        return {
            f"{folder}/METADATA": "".join(f"{line}\n" for line in lines).encode(),
            f"{folder}/entry_points.txt": "".join(f"{line}\n" for line in points).encode(),
        }


def without_hidden(files: Files, listed: Collection[str]) -> Files:
    """Less hidden files such as .env, unless its entry or its bot.yaml lists them."""
    visible = {name: one for name, one in files.items() if not _is_hidden(name)}
    if len(visible) == len(files):
        return files
    inner = code_folder(visible)
    patterns = [*listed, *read_recipe(files_under(inner, visible)).files]
    patterns = [posixpath.normpath(inner + pattern.replace("\\", "/")) for pattern in patterns]

    def is_listed(name: str) -> bool:
        """As in a shell, a pattern matches a hidden name only if it spells out the dot."""
        parts = name.split("/")
        for wanted in (pattern.split("/") for pattern in patterns):
            pairs = zip(parts, wanted, strict=False)
            matches = all(
                fnmatchcase(part, w) and _is_hidden(part) <= _is_hidden(w) for part, w in pairs
            )
            if matches and not _is_hidden("/".join(parts[len(wanted) :])):
                return True
        return False

    return {name: one for name, one in files.items() if name in visible or is_listed(name)}


def hidden_but_named(whole: Files, kept: Files) -> list[str]:
    """The hidden files and folders that were left out, though the bot's code has their names."""
    left_out = {part for name in whole.keys() - kept.keys() for part in name.split("/")}
    code = b"".join(content for name, content in kept.items() if name.endswith(".py"))
    named = {name.decode() for name in re.findall(rb"""['"/](\.[\w.-]+)(?=['"/])""", code)}
    return sorted(named & left_out)[:5]


def _is_hidden(name: str) -> bool:
    return name != UPLOAD_ORDER and "/." in f"/{name}"


def code_folder(files: Files) -> str:
    """Where the bot runs, ending in / unless it is the top. It lies past wrappers and reports."""
    folder, names = "", set(files)
    while inner := _way_down(names):
        folder += f"{inner}/"
        names = {name.partition("/")[2] for name in names if name.startswith(f"{inner}/")}
    return folder


def _way_down(names: set[str]) -> str | None:
    here = {name for name in names if "/" not in name}
    folders: defaultdict[str, set[str]] = defaultdict(set)
    for name in names - here:
        top, _, rest = name.partition("/")
        folders[top].add(rest)
    if len(folders) == 1 and not here:
        return next(iter(folders))
    if _has_a_recipe(here):
        return None
    with_recipes = [
        top
        for top, inner in folders.items()
        if not is_scaffolding(f"{top}/")
        and _has_a_recipe(inner)
        and (any(name.endswith(".py") for name in inner) or not has_code(here))
    ]
    if len(with_recipes) == 1:
        return with_recipes[0]
    needed = {name.partition("/")[0] for name in names if not is_a_document(name)}
    return needed.pop() if len(needed) == 1 and needed <= folders.keys() else None


def _has_a_recipe(names: Collection[str]) -> bool:
    return any(PurePosixPath(name).name.lower() in (*RECIPES, PYPROJECT) for name in names)


def files_under(folder: str, files: Files) -> Files:
    return {n.removeprefix(folder): one for n, one in files.items() if n.startswith(folder)}


def read_recipe(files: Files) -> Recipe:
    recipe = Recipe()
    if not (name := next((name for name in files if name.lower() in RECIPES), None)):
        return recipe
    root = parse_yaml(Path(name), files[name], "bot.yaml", "write `bot: FILE.py:CLASS`")
    keys = {key: node for key, _, node in root.pairs(name, Recipe.__dataclass_fields__)}
    if "bot" in keys and "command" in keys:
        raise keys["command"].error("there is a `bot` and a `command`", "keep one")
    recipe.bot = keys["bot"].text("bot").replace("\\", "/") if "bot" in keys else ""
    recipe.command = read_command(keys["command"]) if "command" in keys else None
    recipe.options = read_options(keys["options"]) if "options" in keys else {}
    recipe.files = read_patterns(keys["files"]) if "files" in keys else ()
    if build := keys.get("build"):
        recipe.build = shlex.join(read_command(build)) if build.is_list else build.text("build")
    return recipe


def read_project(files: Files, is_a_repository: bool = False) -> Project:
    """Reads a project's name, version, dependencies and entry points from its files.

    Its build is never run, so what that would work out is not known.
    """
    try:
        document = tomllib.loads(files.get(PYPROJECT, b"").decode("utf-8-sig"))
        project = {**_older_project(document, files), **document.get("project", {})}
        if is_a_repository:  # a handed-in bot that has played was found without these
            project["dependencies"] = project["dependencies"] or _needs_in_files(document, files)
            groups = project.get("entry-points", {})
            project["entry-points"] = {GROUP: _older_entry_points(document, files), **groups}
        return msgspec.convert(project, Project)
    except (ValueError, TypeError, msgspec.ValidationError, RecursionError) as error:
        line = next(map(int, re.findall(r"at line (\d+)", str(error))), None)
        raise InputError(clip(str(error), 200), "mend that", file=PYPROJECT, line=line) from None


def installed_project(files: Files, extras: set[str]) -> Project:
    """What the metadata of a package says, whose files are named as on the import path."""
    folder = next(name for name in files if re.fullmatch(r"[^/]+\.dist-info/METADATA", name))
    with tempfile.TemporaryDirectory() as scratch:
        write_files(files_under(folder.removesuffix("METADATA"), files), Path(scratch))
        package = installed.Package.of(Distribution.at(scratch))
        points = package.distribution.entry_points.select(group=GROUP)
        bots = {point.name: f"{point.module}:{point.attr or ''}" for point in points}
        needs = [str(need).partition(";")[0].strip() for need in package.needs(extras)]
    return Project(package.name, package.version, needs, {GROUP: bots})


def _older_project(pyproject: dict[str, Any], files: Files) -> dict[str, Any]:
    """What a setup.cfg or Poetry's own table says, in the form that [project] has."""
    found: dict[str, Any] = {}
    with suppress(KeyError, ValueError, configparser.Error):
        setup = _setup_cfg(files)
        needs = setup.get("options", "install_requires", fallback="")
        found = {
            **setup["metadata"],
            "dependencies": [] if "file:" in needs else needs.strip().splitlines(),
        }
    with suppress(KeyError, ValueError, TypeError, AttributeError):
        poetry = pyproject["tool"]["poetry"]
        wanted = (_from_poetry(*pair) for pair in poetry.get("dependencies", {}).items())
        found = {**poetry, "dependencies": list(filter(None, wanted))}
    texts: dict[str, str] = {key: str(found[key]) for key in ("name", "version") if key in found}
    texts = {key: text for key, text in texts.items() if ":" not in text}  # `attr:` needs its build
    return {**texts, "dependencies": found.get("dependencies", [])}


def _setup_cfg(files: Files) -> configparser.RawConfigParser:
    setup = configparser.RawConfigParser()
    setup.read_string(files["setup.cfg"].decode("utf-8-sig"))
    return setup


def _older_entry_points(pyproject: dict[str, Any], files: Files) -> dict[str, str]:
    """The bots that Poetry's own table or a setup.cfg offers, by their names."""
    with suppress(KeyError, TypeError, ValueError):
        return dict(pyproject["tool"]["poetry"]["plugins"][GROUP])
    with suppress(KeyError, ValueError, configparser.Error):
        lines = _setup_cfg(files)["options.entry_points"][GROUP].splitlines()
        return {name.strip(): bot for name, bot in (line.split("=") for line in lines if line)}
    return {}


def _needs_in_files(pyproject: dict[str, Any], files: Files) -> list[str]:
    """The lines of the files from which setuptools is told to take the dependencies."""
    with suppress(KeyError, TypeError, ValueError):
        listed = pyproject["tool"]["setuptools"]["dynamic"]["dependencies"]["file"]
        names = list(map(posixpath.normpath, [listed] if isinstance(listed, str) else listed))
        if names == [REQUIREMENTS]:  # which is read anyway, and may name wheels
            return []
        text = "\n".join(files[name].decode("utf-8-sig") for name in names)
        return list(filter(None, (line.partition("#")[0].strip() for line in text.splitlines())))
    return []


def _from_poetry(name: str, wanted: Any) -> str:
    """A requirement, in which ^1.2 is >=1.2,==1.*. Empty for an optional one, or one by a path."""
    if isinstance(wanted, dict):
        wanted = None if wanted.get("optional") else wanted.get("version")
    if not isinstance(wanted, str) or name == "python":
        return ""
    if not (short := re.fullmatch(r"([~^]?)(\d[\w.]*)", wanted.strip())):
        return name if wanted in ("*", "") else f"{name}{'==' * wanted[0].isdigit()}{wanted}"
    sign, version = short.groups()
    parts = version.split(".")
    fixed = 2 if sign == "~" else next((at for at, part in enumerate(parts, 1) if part != "0"), 1)
    return f"{name}>={version},=={'.'.join(parts[:fixed])}.*" if sign else f"{name}=={version}"

"""What a submission's bot is: as its bot.yaml says, or else its one subclass of Bot."""

import ast
import shlex
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from typing import Any

from avinas_cli.entrants.entries import Given
from avinas_cli.entrants.submissions.files import Files
from avinas_cli.entrants.tournament_file import read_command, read_options
from avinas_cli.errors import InputError, clip, suggest
from avinas_cli.yaml_nodes import parse_yaml

_NAMES = ("bot.yaml", "bot.yml")
_MOST_SOURCE_BYTES = 2**22


@dataclass
class Recipe:
    bot: str = ""  # FILE.py:CLASS
    command: list[str] | None = None
    build: str = ""  # a line for a shell
    options: dict[str, tuple[Given, Any]] = field(default_factory=dict)


def read_recipe(files: Files) -> Recipe:
    name = next((name for name in files if name.lower() in _NAMES), None)
    recipe = _written(name, files[name]) if name else Recipe()
    if recipe.command is None:
        recipe.bot = _find_class(files, recipe.bot, name)
    return recipe


def _written(name: str, content: bytes) -> Recipe:
    root, recipe = (
        parse_yaml(Path(name), content, "bot.yaml", "write `bot: FILE.py:CLASS`"),
        Recipe(),
    )
    keys = {key: node for key, _, node in root.pairs(name, Recipe.__dataclass_fields__)}
    if "bot" in keys and "command" in keys:
        raise keys["command"].error("there is a `bot` and a `command`", "keep one")
    recipe.bot = keys["bot"].text("bot").replace("\\", "/") if "bot" in keys else ""
    recipe.command = read_command(keys["command"]) if "command" in keys else None
    recipe.options = read_options(keys["options"]) if "options" in keys else {}
    if build := keys.get("build"):
        recipe.build = shlex.join(read_command(build)) if build.is_list else build.text("build")
    return recipe


def _find_class(files: Files, given: str, recipe_file: str | None) -> str:
    file, _, name = given.rpartition(":") if ":" in given else (given, "", "")
    if not file.lower().endswith(".py"):
        file, name = ("", file) if not name else (f"{file.replace('.', '/')}.py", name)
    sources = [one for one in files if one.endswith(".py") and not _is_a_test(one)]
    if file and (file := str(PurePosixPath(file))) not in files:
        raise InputError(
            f"there is no file {clip(file)!r}", suggest(file, sources), file=recipe_file
        )
    if file and name:
        return f"{file}:{name}"
    errors: list[InputError] = []
    classes = _bot_classes(
        {one: files[one] for one in sources or files if one.endswith(".py")}, errors
    )
    found = [f"{one}:{cls}" for one, cls in classes if file in ("", one) and name in ("", cls)]
    if len(found) == 1:
        return found[0]
    if found:
        fix = f"keep one, or add a bot.yaml with a line such as `bot: {found[0]}`"
        raise InputError(f"it has several bots: {clip(', '.join(found), 400)}", fix)
    fix = "define one that extends avinas_cli.Bot, or give a program's `command` in a bot.yaml"
    raise next(iter(errors), InputError(f"it has no bot class {clip(name)}".rstrip(), fix))


def _is_a_test(name: str) -> bool:
    path = PurePosixPath(name)
    return path.name.startswith("test_") or bool({"test", "tests"} & set(path.parts[:-1]))


def _bot_classes(sources: Files, errors: list[InputError]) -> list[tuple[str, str]]:
    """Each file and class, found without running anything. A mere base for another is left out."""
    classes: dict[tuple[str, str], tuple[set[str], bool]] = {}  # its bases; whether it has `play`
    bots = {"Bot"}
    for file, content in sources.items():
        try:
            tree = ast.parse(content if len(content) < _MOST_SOURCE_BYTES else b"")
        except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
            said = f"{type(error).__name__}: {clip(getattr(error, 'msg', str(error)), 200)}"
            errors.append(
                InputError(said, "mend that line", file=file, line=getattr(error, "lineno", None))
            )
            continue
        bots.update(_imported_bots(tree))
        for node in (node for node in tree.body if isinstance(node, ast.ClassDef)):
            bases = [ast.unparse(base) for base in node.bases]
            bots.update(base.rpartition(".")[2] for base in bases if "avinas_bots." in base)
            plays = any(getattr(member, "name", "") == "play" for member in node.body)
            classes[file, node.name] = {base.rpartition(".")[2] for base in bases}, plays
    found: list[tuple[str, str]] = []
    while new := [key for key, (bases, _) in classes.items() if bases & bots and key not in found]:
        found += new
        bots.update(name for _, name in new)
    extended = {base for key in found for base in classes[key][0]}
    return sorted(key for key in found if classes[key][1] or key[1] not in extended - {"Bot"})


def _imported_bots(tree: ast.Module) -> Iterator[str]:
    for node in ast.walk(tree):
        if isinstance(node, ast.ImportFrom):
            for alias in node.names:
                is_bundled = (node.module or "").startswith("avinas_bots") and alias.name != "Count"
                if is_bundled or alias.name == "Bot":
                    yield alias.asname or alias.name

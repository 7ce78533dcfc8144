"""Follows a bot's imports through its source, since a trial would miss a branch that is rare."""

import ast
import json
import os
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from importlib.machinery import all_suffixes
from pathlib import Path

from avinas_cli.entrants.submissions.files import bytes_of

JAVASCRIPT = (".js", ".mjs", ".cjs")

_REQUIRED = re.compile(r"""\b(?:require|import|from)\s*\(?\s*['"]([\w@./-]+)['"]""")
_is_file = os.path.isfile  # unlike Path.is_file, it takes any text, however long


def follow_imports(
    files: Iterable[Path], folders: list[Path], may_take: Callable[[Path], bool]
) -> tuple[list[Path], set[str]]:
    """Returns these Python files with all that they import from `folders`.

    It also returns the modules that they import from elsewhere.
    """
    found, elsewhere = list(files), set()
    for file in found:  # which grows meanwhile
        for level, module in imports_in(file):
            places = file.parents[level - 1 : level] if level else folders
            modules = [place / name for place in places for name in files_of_module(module)]
            modules = [one for one in modules if _is_file(one) and may_take(one)]
            found += [one for one in modules if one not in found]
            if not modules and not level:
                elsewhere.add(module)
    return found, elsewhere


def files_of_module(module: str) -> Iterator[str]:
    """Each file that importing this dotted name could run, as seen from the import path."""
    parts = module.split(".")
    for count in range(1, len(parts) + 1):
        path = "/".join(parts[:count])
        yield f"{path}/__init__.py"
        yield from (path + ending for ending in all_suffixes())


def imports_in(source: Path | bytes) -> Iterator[tuple[int, str]]:
    """Yields each dotted name that Python code imports, with the number of dots before it."""
    try:
        nodes = list(ast.walk(ast.parse(bytes_of(source))))
    except (SyntaxError, ValueError, RecursionError, MemoryError, OSError):
        return  # loading the bot will say what is wrong
    for node in nodes:
        if isinstance(node, ast.Import):
            yield from ((0, alias.name) for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            package = f"{node.module}." if node.module else ""
            yield from ((node.level, package + alias.name) for alias in node.names)


def follow_requires(script: Path, top: Path, may_take: Callable[[Path], bool]) -> list[Path]:
    """The scripts, and the folders of packages, that Node.js would load for it from below `top`."""
    found = [script]
    for path in found:  # which grows meanwhile
        above = [folder for folder in (path, *path.parents) if folder.is_relative_to(top)]
        candidates = [folder / "package.json" for folder in above]  # which may say "type": "module"
        for name in _requires_in(path):
            if name.startswith("."):
                endings = ("", *JAVASCRIPT, ".json", "/index.js")
                files = (Path(os.path.normpath(f"{path.parent / name}{end}")) for end in endings)
                candidates += [one for one in files if one.suffix in (*JAVASCRIPT, ".json")]
            else:
                package = "/".join(name.split("/")[: 2 if name.startswith("@") else 1])
                candidates += [folder / "node_modules" / package for folder in above]
        new = (one for one in dict.fromkeys(candidates) if one not in found)
        there = filter(os.path.exists, (one for one in new if one.is_relative_to(top)))
        found += list(filter(may_take, there))
    return found


def _requires_in(path: Path) -> list[str]:
    """What a script requires, or what a package depends on."""
    with suppress(OSError, ValueError, TypeError, KeyError, RecursionError):
        if path.is_dir():
            dependencies = json.loads((path / "package.json").read_bytes())["dependencies"]
            return [name for name in dependencies if re.fullmatch(r"(@\w[\w.-]*/)?\w[\w.-]*", name)]
        return _REQUIRED.findall(path.read_text("utf-8", "replace"))
    return []

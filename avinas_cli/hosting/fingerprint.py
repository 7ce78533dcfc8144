"""The files that make up a bot, and their hash, found without running any of them."""

import ast
import hashlib
import importlib.util
import os
from pathlib import Path

from avinas_cli.hosting.specs import Source


def source_files(source: Source) -> list[Path]:
    if source.file:
        return _with_neighbours(Path(source.file))
    if source.command:
        # An interpreter on the PATH is not the bot; the script that it is given is.
        own_program = Path(source.spec).name != source.spec
        words = source.command if own_program else source.command[1:]
        return [Path(source.folder, w) for w in words if os.path.isfile(Path(source.folder, w))]  # noqa: PTH113
    return [file for root in package_roots(source.module) for file in _python_files(root)]


def source_hash(source: Source) -> str:
    digest = hashlib.sha256()
    for file in source_files(source):
        digest.update(hashlib.sha256(file.read_bytes().replace(b"\r\n", b"\n")).digest())
    return digest.hexdigest()


def package_roots(module: str) -> list[Path]:
    """The folder, or single file, of the top-level package that holds `module`."""
    try:
        spec = importlib.util.find_spec(module.partition(".")[0])
    except (ImportError, ValueError):
        return []
    if spec is None:
        return []
    places = spec.submodule_search_locations or ([spec.origin] if spec.origin else [])
    return [Path(place) for place in places if Path(place).exists()]


def _python_files(root: Path) -> list[Path]:
    return sorted(root.rglob("*.py")) if root.is_dir() else [root]


def _with_neighbours(file: Path) -> list[Path]:
    """The file, and the modules and packages beside it that it imports, directly or not."""
    files = [file]
    for current in files:
        for name in sorted(_imported_names(current)):
            for root in (file.parent / name, file.parent / f"{name}.py"):
                if root.exists():
                    files += [found for found in _python_files(root) if found not in files]
    return files


def _imported_names(file: Path) -> set[str]:
    try:
        nodes = list(ast.walk(ast.parse(file.read_bytes())))
    except (SyntaxError, ValueError, RecursionError):
        return set()  # loading the bot will say what is wrong
    names = [alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names]
    names += [n.module for n in nodes if isinstance(n, ast.ImportFrom) and n.module and not n.level]
    return {name.partition(".")[0] for name in names}

"""The hashes that tell one version of a bot from another.

League folders keep them, so the files that `source_hash` covers, and their order, must not change.
Whatever else a bot is found to consist of goes into `file_hashes`.
"""

import ast
import glob
import hashlib
import importlib.util
import itertools
import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from avinas_cli.errors import InputError
from avinas_cli.hosting.references import references_of
from avinas_cli.hosting.specs import Source
from avinas_cli.results.layout import MANIFEST_NAME

MOST_DECLARED_FILES = 100_000

_MOST_TEXT_BYTES = 2**20  # in a larger file, line endings are not evened out


def source_files(source: Source) -> list[Path]:
    if source.bundled:
        return _bundled_modules(source.module)
    if source.file:
        return _with_neighbours(Path(source.file))
    if source.command:
        # An interpreter on the PATH is not the bot; the script that it is given is.
        own_program = Path(source.spec).name != source.spec
        words = source.command if own_program else source.command[1:]
        paths = [Path(source.folder, word) for word in words if not word.endswith(".log")]
        return list(filter(os.path.isfile, paths))
    return [file for root in package_roots(source.module) for file in _python_files(root)]


def source_hash(source: Source) -> str:
    digest = hashlib.sha256()
    for file in source_files(source):
        digest.update(hashlib.sha256(file.read_bytes().replace(b"\r\n", b"\n")).digest())
    return digest.hexdigest()


def anchor_of(source: Source) -> Path:
    """The folder from which a bot's files are named, so that they keep their names if it moves."""
    if source.file:
        return Path(source.file).parent
    roots = package_roots(source.module) if source.module else []
    return roots[0].parent if roots else Path(source.folder)


def file_hashes(source: Source) -> dict[str, str]:
    """For each file or folder that was found, and each pattern that the entrant declares."""
    anchor, found = anchor_of(source), list(map(Path, source.contents.found))

    def name_of(path: Path) -> str:
        inside = source.module and not path.is_relative_to(anchor)
        return Path(os.path.relpath(path, source.folder if inside else anchor)).as_posix()

    hashes = {name_of(path): _hash_files(files_in(path)) for path in found}
    for glob_ in map(Path, source.contents.patterns):  # so that a new match is noticed
        names = sorted(p.name for p in found if p.with_stem("*") == glob_)
        hashes[name_of(glob_)] = hashlib.sha256(os.fsencode("/".join(names))).hexdigest()
    for pattern in source.setup.files:
        hashes[pattern] = _hash_files(declared_files(pattern, source))
    return dict(sorted(hashes.items()))


def matches_of(pattern: str, source: Source) -> list[Path]:
    """A pattern starts from the entrant's `dir` or, failing that, the tournament file's folder."""
    for folder in (source.folder, source.home):
        expanded = os.path.expanduser(pattern)  # noqa: PTH111
        if names := glob.glob(expanded, root_dir=folder, recursive=True):  # noqa: PTH207
            return [Path(os.path.normpath(Path(folder, name))) for name in sorted(names)]
    return []


def declared_files(pattern: str, source: Source) -> list[Path]:
    files: dict[Path, None] = {}
    for match in matches_of(pattern, source):
        files.update(dict.fromkeys(files_in(match, MOST_DECLARED_FILES + 1, links=True)))
        if len(files) > MOST_DECLARED_FILES:
            raise InputError(f"{pattern!r} is over {MOST_DECLARED_FILES:,} files", "declare fewer")
    return list(files)


def files_in(path: Path, most: int | None = None, links: bool = False) -> list[Path]:
    """A file itself, or a folder's files, less caches, logs, manuals, hidden files and leagues."""
    return [path] if path.is_file() else _in_order(itertools.islice(_walk(path, links), most))


def _in_order(paths: Iterable[Path]) -> list[Path]:
    return sorted(paths, key=lambda path: path.parts)  # Windows would ignore their letter case


def _walk(top: Path, links: bool) -> Iterator[Path]:
    seen = set()  # links can lead in a circle
    for folder, folders, names in os.walk(top, followlinks=links):
        real = Path(folder).resolve()
        skipped = real in seen or MANIFEST_NAME in names or "__pycache__" in Path(folder).parts
        seen.add(real)
        folders[:] = [] if skipped else sorted(name for name in folders if name[0] != ".")
        files = [Path(folder, n) for n in names if n[0] != "." and not _is_about(n)]
        yield from () if skipped else filter(Path.is_file, files)


def _is_about(name: str) -> bool:
    return name.lower().endswith((".log", ".md")) or name.lower().startswith("readme")


def _hash_files(files: list[Path]) -> str:
    digest = hashlib.sha256()
    for file in files:
        digest.update(os.fsencode(file.name) + b"\0" + _hash_file(file))
    return digest.hexdigest()


def _hash_file(file: Path) -> bytes:
    if not os.access(file, os.R_OK):
        return b""
    with file.open("rb") as stream:
        if file.stat().st_size > _MOST_TEXT_BYTES:
            return hashlib.file_digest(stream, "sha256").digest()
        return hashlib.sha256(stream.read().replace(b"\r\n", b"\n")).digest()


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
    return _in_order(root.rglob("*.py")) if root.is_dir() else [root]


def _bundled_modules(module: str) -> list[Path]:
    """The bot's own module, those that it imports, and its weights: no other bot's."""
    (root,) = package_roots(module)
    files = [root / f"{module.rpartition('.')[2]}.py"]
    for current in files:
        for name in sorted(references_of(current).imports):
            if name.startswith(".") and (file := root / f"{name.split('.')[1]}.py") not in files:
                files.append(file)
    return [*files, *filter(Path.exists, [files[0].with_suffix(".npz")])]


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

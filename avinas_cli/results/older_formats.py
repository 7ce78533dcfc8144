"""Reads what earlier releases stored in another way than today's.

Their hashes of bots covered the files below, in this order, so none of that may change.
"""

import ast
import hashlib
import json
import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING, Any, Protocol

from msgspec.structs import replace

from avinas_cli.errors import InputError
from avinas_cli.results.layout import MANIFEST_NAME, SITE

if TYPE_CHECKING:
    from avinas_cli.results.manifest import BotRecord, Manifest
    from avinas_cli.results.open_results import Results

# The hashes of each bundled bot's source under which it made its first moves. Once, all shared one.
_FIRST_RELEASE = (
    "ff2e8170c09614b58ba8e6f914722072edbf0751b885fb40e2c3c473a7baa3a0",
    "6558550e7947e1a47bbd464200eb22e0b87a2b938ce957074a252a8a712e02c9",
)
SAME_MOVES = {
    "expert": {"2b5a03793f3bcea250e897bac32a970037ab1cd488d1f30628a003d1ed0d64a1"},
    "greedy": {*_FIRST_RELEASE, "7ac564f9bcf8082cfef50832107f84a563f7125060f9ea871de58c3ccfa89143"},
    "heuristic": {
        *_FIRST_RELEASE,
        "26a1b613d0424737bac1421553ad3cc506eb9488bb95829d39a79de50a402aff",
    },
    "liar": {*_FIRST_RELEASE, "e39b4378ec52d25f03c3a5a159c6745cfeeb7b8122756deb7814a05a8ec8812f"},
    "random": {*_FIRST_RELEASE, "4c1dbab2e943cc56ec724b666361c75b17dec69f6c887cd9315bcd9fac180d2f"},
    "search": {
        *_FIRST_RELEASE,
        "f5547fa97ed7a2209deb62556200287b0b8ec799fe3ca2f37b1d8d06cf3c5b69",
        "06215a2d0a71f0c7ae954402e7e0e312591708efc41cb1da2996ec3afc333615",
    },
}
_KEPT_JSON = "kept.json"
_AS_IN_A_LAUNCH = ("command", "options", "env")
_MAY_CHANGE = (  # between the stages of a season
    *("isolation", "confined", "registered", "kept", "start_time", "memory_limit"),
    *("ram_value", "rank_by"),
)


class FoundBot(Protocol):
    """The `Source` of a recorded bot, as it is found now."""

    @property
    def spec(self) -> str: ...
    @property
    def file(self) -> str: ...
    @property
    def command(self) -> tuple[str, ...]: ...
    @property
    def folder(self) -> str: ...
    @property
    def package_roots(self) -> list[Path]: ...
    def matches_of(self, pattern: str) -> list[Path]: ...


# The hashes of a bot whose record has no launch


def change_in_files(record: "BotRecord", bot: FoundBot) -> str | None:
    if record.source_sha256 != _source_hash(bot):
        return "has had its source edited since it played"
    for name, files in _other_files(record, bot).items():
        if not files:
            return f"has had {name} removed since it played"
        if _hash_of(files) != record.files_sha256[name]:
            return f"has had a change to {name} since it played"
    for pattern in record.files_sha256.keys() - set(record.files):
        if "*" in pattern:
            for name in _new_matches(pattern, record, bot):
                return f"has had {name} added since it played"
    return None


def _new_matches(pattern: str, record: "BotRecord", bot: FoundBot) -> list[str]:
    """Returns the files that match a pattern now, but are not on record.

    A key such as `*.npy` stood for the files with that ending, less the tournament file.
    """
    anchor = _anchors(bot)[0]
    folder, ending = anchor / Path(pattern).parent, Path(pattern).suffix
    if not os.access(folder, os.R_OK) or ending in (".yaml", ".yml", ".log"):
        return []
    known = set(files_of(record, bot))
    files = (Path(os.path.normpath(file)) for file in sorted(folder.glob(f"*{ending}")))
    return [one.name for one in files if one not in known and one.is_file() and one.stat().st_size]


def _anchors(bot: FoundBot) -> list[Path]:
    packages = [root.parent for root in bot.package_roots[:1]]
    return [*packages, Path(bot.file).parent if bot.file else Path(bot.folder)]


def change_in_kept_copy(record: "BotRecord", copy: FoundBot) -> str | None:
    """A copy is hashed as its original was only if it is a file bot. Its `files` have moved."""
    if not copy.file or not Path(copy.file).is_file():
        return None
    if record.source_sha256 != _source_hash(copy):
        return "has had its source edited"
    for name, files in _other_files(record, copy).items():
        if name not in record.files and _hash_of(files) != record.files_sha256[name]:
            return f"has had a change to {name}"
    return None


def files_of(record: "BotRecord", bot: FoundBot) -> list[Path]:
    others = (file for files in _other_files(record, bot).values() for file in files)
    return [Path(os.path.normpath(file)) for file in (*_source_files(bot), *others)]


def _imported_names(file: Path) -> set[str]:
    """Returns the top-level modules that a Python file imports by their full names."""
    try:
        nodes = list(ast.walk(ast.parse(file.read_bytes()))) if file.suffix == ".py" else []
    except (SyntaxError, ValueError, RecursionError):
        return set()  # loading the bot will say what is wrong
    names = []
    for node in nodes:
        if isinstance(node, ast.Import):
            names += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
            names.append(node.module)
    return {name.partition(".")[0] for name in names}


def _source_hash(bot: FoundBot) -> str:
    digest = hashlib.sha256()
    for file in _source_files(bot):
        digest.update(hashlib.sha256(file.read_bytes().replace(b"\r\n", b"\n")).digest())
    return digest.hexdigest()


def _source_files(bot: FoundBot) -> list[Path]:
    if bot.command:
        is_on_the_path = Path(bot.spec).name == bot.spec
        words = bot.command[1:] if is_on_the_path else bot.command
        paths = [Path(bot.folder, word) for word in words if not word.endswith(".log")]
        return list(filter(os.path.isfile, paths))
    if not bot.file:
        return [file for root in bot.package_roots for file in _python_files(root)]
    files = [Path(bot.file)]
    for current in files:  # which grows meanwhile
        for name in sorted(_imported_names(current)):
            for root in (files[0].with_name(name), files[0].with_name(f"{name}.py")):
                if root.exists():
                    files += [found for found in _python_files(root) if found not in files]
    return files


def _python_files(root: Path) -> list[Path]:
    return _in_order(root.rglob("*.py")) if root.is_dir() else [root]


def _other_files(record: "BotRecord", bot: FoundBot) -> dict[str, list[Path]]:
    """Returns the files under each key of `files_sha256`.

    A key such as `*.npy` adds only names, and is passed over.
    """
    anchors = _anchors(bot)
    files = {}
    for name in record.files_sha256:
        if name in record.files:
            found = (file for path in bot.matches_of(name) for file in _files_in(path, True))
            files[name] = list(dict.fromkeys(found))
        elif "*" not in name:
            paths = [anchor / name for anchor in anchors if (anchor / name).exists()]
            files[name] = _files_in(paths[0], False) if paths else []
    return files


def _files_in(path: Path, follow_links: bool) -> list[Path]:
    return [path] if path.is_file() else _in_order(_walk(path, follow_links))


def _walk(top: Path, follow_links: bool) -> Iterator[Path]:
    visited = set()
    for place, folders, names in os.walk(top, followlinks=follow_links):
        folder = Path(place)
        if folder.resolve() in visited or MANIFEST_NAME in names or "__pycache__" in folder.parts:
            folders.clear()
            continue
        visited.add(folder.resolve())
        folders[:] = sorted(name for name in folders if name[0] != ".")
        for name in map(str, names):
            is_left_out = name.lower().startswith((".", "readme")) or name.lower().endswith(
                (".log", ".md")
            )
            if not is_left_out and (folder / name).is_file():
                yield folder / name


def _in_order(paths: Iterable[Path]) -> list[Path]:
    return sorted(paths, key=lambda path: path.parts)  # Windows would ignore their letter case


def _hash_of(files: list[Path]) -> str:
    digest = hashlib.sha256()
    for file in files:
        digest.update(os.fsencode(file.name) + b"\0")
        if os.access(file, os.R_OK):
            content = file.read_bytes()
            is_text = len(content) <= 2**20
            digest.update(
                hashlib.sha256(content.replace(b"\r\n", b"\n") if is_text else content).digest()
            )
    return digest.hexdigest()


def why_unseeded(manifest: "Manifest") -> str:
    """Returns why an honest inline bot of this league may not repeat its moves, or ""."""
    if manifest.avinas == "0.1.0":
        return "it may use the global `random`, which avinas 0.1.0 did not seed for inline bots"
    return ""


# A kept folder: the bot under `files`, any package under `site`, and its launch in kept.json


def read_kept_folder(
    files: dict[str, bytes], folder: Path
) -> tuple[dict[str, bytes], dict[str, Any]]:
    """A snapshot's files, and its launch as JSON would have it."""
    try:
        kept = json.loads(files[_KEPT_JSON])
        record = kept["record"]
        target, _, attribute = (kept.get("module") or record.get("bot") or "").rpartition(":")
        launch = {key: record[key] for key in _AS_IN_A_LAUNCH if key in record}
        launch |= {"folder": kept["home"], "attribute": attribute}
        launch["packages"] = kept.get("packages", {})
        if kept.get("module"):
            launch["module"] = target
        elif target:
            launch["file"] = str(PurePosixPath(kept["home"], target))
    except (KeyError, ValueError, TypeError, AttributeError, RecursionError):
        problem = "it has gone, or is damaged"
        raise InputError(problem, "get a whole copy", file=folder / _KEPT_JSON) from None
    return {_moved(name, "site", SITE): content for name, content in files.items()}, launch


def kept_folder_of(files: dict[str, bytes], launch: dict[str, Any]) -> dict[str, bytes]:
    """Lays a bot's files out as a kept folder, for a bundle whose records have no launch."""
    record = {key: launch[key] for key in _AS_IN_A_LAUNCH if key in launch}
    home = str(PurePosixPath("files", launch["folder"]))
    kept = {"home": home, "record": record, "packages": launch.get("packages", {})}
    if "module" in launch:
        kept["module"] = f"{launch['module']}:{launch.get('attribute', '')}"
    elif "file" in launch:
        file = Path(os.path.relpath(launch["file"], launch["folder"])).as_posix()
        record["bot"] = f"{file}:{launch['attribute']}"
    moved = {_moved(f"files/{name}", f"files/{SITE}", "site"): one for name, one in files.items()}
    return {**moved, _KEPT_JSON: json.dumps(kept).encode()}


def _moved(name: str, folder: str, to: str) -> str:
    return to + name.removeprefix(folder) if name.startswith(f"{folder}/") else name


# standings.json


def as_old_standings(
    standings: dict[str, Any], ram_value: float | None, is_the_first: bool
) -> None:
    """Changes standings to what older releases stored.

    They left the fines out of money, and the first had no ties or choice of order.
    """
    for row in standings["standings"]:
        if ram_value is not None:
            row["money"] = float(ram_value * row["net_rams"])
        if "rams_per_match" not in row:
            row.pop("fines", None)
        if is_the_first:
            del row["place"], row["tied"]
    if is_the_first:
        del standings["rank_by"]
        standings.pop("warning", None)


# Registers, stages and seals


def began_by_file_names(results: "Results") -> bool:
    """Whether this is a league of release 1.0, which took each handed-in file for a bot."""
    with suppress(InputError):  # whatever is damaged is reported in its turn
        if not (results.competition and results.competition.versions):
            return any(one.file and not one.ids for one in results.stored_register or ())
    return False


def left_out_for_good(results: "Results", is_seed_written: bool) -> dict[str, str]:
    """Returns why each handed-in file cannot join a league of release 1.0, by the file's name.

    What that release could not load stays out once a seed that it drew is revealed.
    """
    if not began_by_file_names(results) or not (manifest := results.manifest):
        return {}
    is_revealed = manifest.seed and (manifest.seed_sha256 or not is_seed_written)
    if not is_revealed and not results.competition:
        return {}
    return {author.file: author.left_out for author in reversed(results.register)}


def require_aliases_to_be_known(results: "Results") -> None:
    """Refuses a league that has lost its register, where release 1.0 alone recorded aliases."""
    manifest = results.manifest
    if manifest and manifest.home and manifest.has_submissions and results.stored_register is None:
        problem = "it has gone, so nothing says whether the submissions played under aliases"
        raise InputError(problem, "restore it, or add --sources", file=results.files.register)


def had_a_register_in_release_1(results: "Results") -> bool:
    """Whether it must have had a register. A competition and its stages all had one, or none."""
    places = (results.whole, *results.leagues)
    return any(one.files.register.exists() for one in places) and not results.is_a_stage


def essence_of(bot: "BotRecord") -> "BotRecord":
    """Returns a bot's record without what release 1.0 let change between stages.

    That is the spelling of its path, and its own data.
    """
    if bot.launch:
        return bot
    name = bot.bot and bot.bot.rpartition(":")[2]
    declared = {file: digest for file, digest in bot.files_sha256.items() if file in bot.files}
    if bot.is_released_bot:  # an upgrade changes these
        bot = replace(bot, source_sha256=None, version=None, moves=bot.moves_version)
    return replace(bot, bot=name, files_sha256=declared)


def terms_of_release_2(
    season: "Results",
    count: int,
    terms: dict[str, Any],
    sealed_terms: Callable[["Manifest"], dict[str, Any]],
) -> list[dict[str, Any]]:
    """Returns the terms that a season of release 2.0 may have had after that many stages.

    It kept no earlier terms, but each stage has most of those under which it was played.
    """
    assert season.competition
    stages = season.competition.stages[:count]
    played = next((season.stage(one.name).manifest for one in reversed(stages) if one.seal), None)
    own = sealed_terms(played) if played else terms
    joined = {name for stage in stages for name in stage.field}
    listed = terms["aliased"] if isinstance(terms.get("aliased"), list) else []
    aliased = [name for name in listed if str(name) in joined]
    then = {key: value for key, value in terms.items() if key not in _MAY_CHANGE}
    then |= {key: own[key] for key in _MAY_CHANGE if key in own}
    return [then, *({**one, "aliased": aliased} for one in (terms, then) if aliased)]

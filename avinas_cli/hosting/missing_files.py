"""Finds a file that a bot has sought in vain: beside its original, or spelt in another way."""

import glob
import json
import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from avinas_cli.errors import clip
from avinas_cli.hosting.named_paths import main_files
from avinas_cli.hosting.specs import Limits, Source

_MOST_NAMED = 5
_QUOTED_OR_LIKE_A_PATH = re.compile(r"""(['"])(.+?)\1|[\w./-]*[./]\w[\w./-]*|(?<=main class )\w+""")
# What Python makes of the backslash in a path such as "data\book".
_ESCAPES = {r"\x07": "/a", r"\x08": "/b", r"\x0b": "/v", r"\x0c": "/f"}


def files_left_behind(lines: list[str], source: Source, limits: Limits) -> list[str]:
    """Returns the files that an error names, and that were left out of the bot's copy.

    Each is named as seen from the folder in which the bot runs.
    """
    if not source.origin:
        return []
    names = []
    for sought in _paths_in(lines, source):
        original = source.original_of(sought)
        # A module or a class is named without its file's ending.
        alike = [original] if os.path.exists(original) else _with_any_ending(original)  # noqa: PTH110
        for file in alike:
            in_the_copy = sought.with_name(file.name)
            is_private = any(file.is_relative_to(one) for one in limits.private)
            if not is_private and not os.path.exists(in_the_copy):  # noqa: PTH110
                names.append(name_from(source, in_the_copy))
    return list(dict.fromkeys(names))


def spelt_otherwise(lines: list[str], source: Source, limits: Limits) -> str:
    """The name of a file that Windows would have found for a path in these lines, if any."""
    if source.folder:
        for sought in _paths_in(lines, source):
            top = Path(source.copy or source.folder)
            as_on_windows = re.sub(
                r"\\x0[78bc]", lambda code: _ESCAPES[code[0]], str(sought.relative_to(top))
            )
            parts = re.split(r"[\\/]+", as_on_windows)
            pattern = "/".join("".join(map(_in_either_case, part)) for part in parts)
            for folder in dict.fromkeys([top, source.original_of(top)]):
                names = (glob.glob(pattern + end, root_dir=folder) for end in ("", ".py"))  # noqa: PTH207
                for name in next(filter(None, names), []):
                    is_private = any((folder / name).is_relative_to(one) for one in limits.private)
                    if top / name not in (sought, Path(f"{sought}.py")) and not is_private:
                        return name_from(source, top / name)
    return ""


def _in_either_case(letter: str) -> str:
    return f"[{letter.lower()}{letter.upper()}]" if letter.isalpha() else glob.escape(letter)


def _paths_in(lines: list[str], source: Source) -> Iterator[Path]:
    """Each place in the bot's copy or folder that a word of these lines could mean."""
    folders = dict.fromkeys([Path(source.folder), *(file.parent for file in main_files(source))])
    for line in filter(str.isprintable, lines):
        for word in (found[2] or found[0] for found in _QUOTED_OR_LIKE_A_PATH.finditer(line)):
            for path in (one / text for one in folders for text in (word, word.replace(".", "/"))):
                if (
                    Path(source.copy or source.folder)
                    in (place := Path(os.path.normpath(path))).parents
                ):
                    yield place


def _with_any_ending(path: Path) -> list[Path]:
    return [Path(name) for name in sorted(glob.glob(f"{glob.escape(str(path))}.*"))]  # noqa: PTH207


def name_from(source: Source, file: Path) -> str:
    """A file's name as the bot's `files` would have it."""
    return Path(os.path.relpath(file, source.folder)).as_posix()


def line_to_add(names: Sequence[str], source: Source) -> str:
    """Says that a bot looks for these files, and how its entry would list them."""
    shown = [clip(name, 200) for name in names[:_MOST_NAMED]]
    more = f" and {len(names) - len(shown):,} more" if names[_MOST_NAMED:] else ""
    words = (*source.setup.files, *map(glob.escape, shown))
    listed = ", ".join(
        word if re.fullmatch(r"[\w./-]+", word) else json.dumps(word, ensure_ascii=False)
        for word in words
    )
    return (
        f"looks for {', '.join(shown)}{more}, which is no part of it; if that is the bot's own,"
        f" give its entry `files: [{listed}]`"
    )

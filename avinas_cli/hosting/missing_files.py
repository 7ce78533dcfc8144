"""Finds the files that a bot sought in its copy, and that lie beside its original."""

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


def files_left_behind(lines: list[str], source: Source, limits: Limits) -> list[str]:
    """Those that these lines of an error name, as seen from the folder in which the bot runs."""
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


def _paths_in(lines: list[str], source: Source) -> Iterator[Path]:
    """Each place in the bot's copy that a word of these lines could mean."""
    folders = dict.fromkeys([Path(source.folder), *(file.parent for file in main_files(source))])
    for line in filter(str.isprintable, lines):
        quoted = [text for _, text in re.findall(r"""(['"])(.+?)\1""", line)]
        for word in quoted or re.findall(r"[\w./-]+", line):
            for path in (one / text for one in folders for text in (word, word.replace(".", "/"))):
                if Path(source.copy) in (place := Path(os.path.normpath(path))).parents:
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
    listed = ", ".join(w if re.fullmatch(r"[\w./-]+", w) else json.dumps(w) for w in words)
    return (
        f"looks for {', '.join(shown)}{more}, which is no part of it; if that is the bot's own,"
        f" give its entry `files: [{listed}]`"
    )

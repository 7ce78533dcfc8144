"""The matches of any results, as Python objects."""

import itertools
from collections.abc import Iterator
from pathlib import Path

from avinas_cli.errors import StrPath, as_input_errors, as_path
from avinas_cli.logs.matches import Match
from avinas_cli.results.open_results import open_results


def read_matches(path: StrPath) -> Iterator[Match]:
    """The matches of a log or a league folder, one at a time.

    Raises InputError on coming to anything that cannot be read.
    """
    matches = _read(as_path(path))
    return itertools.chain([next(matches)], matches)  # so that a wrong path fails at once


def _read(path: Path) -> Iterator[Match]:
    with as_input_errors():
        yield from map(Match, open_results(path).matches())

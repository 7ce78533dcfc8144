"""Looks for a league's seeds in a bot's files. A replay cannot show a bot that carries one."""

import mmap
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

import msgspec

from avinas_cli.entrants.entrant import Entrant
from avinas_cli.entrants.snapshots.bot_records import snapshot_of
from avinas_cli.game.seeds import is_guessable
from avinas_cli.results.manifest import BotRecord

_SHORTEST = 4  # a shorter seed is in any program by chance
_MATCH_SEED = re.compile(rb"(?<![0-9a-f])[0-9a-f]{32}(?![0-9a-f])", re.I)
_MOST_MATCH_SEEDS = 100_000


class SeedSearch:
    """Searches an entrant for seeds.

    Each place that it reports is a file's name, or the entrant's entry.
    """

    def __init__(self, entrant: Entrant, league_seeds: Iterable[str]) -> None:
        self.league_seeds: dict[str, str] = {}  # those that were found, each with its place
        self.match_seeds: dict[str, str] = {}  # whatever looks like one, likewise
        patterns = {seed: _spellings(seed) for seed in league_seeds if len(seed) >= _SHORTEST}
        for place, content in _contents(entrant):
            for seed, spellings in patterns.items():
                if any(spelling.search(content) for spelling in spellings):
                    self.league_seeds.setdefault(seed, place)
            for found in _MATCH_SEED.finditer(content):
                if len(self.match_seeds) < _MOST_MATCH_SEEDS:
                    self.match_seeds.setdefault(found[0].decode().lower(), place)


def _spellings(seed: str) -> list[re.Pattern[bytes]]:
    if is_guessable(seed):
        return [re.compile(rb"(?<![\w.-])" + re.escape(seed.encode()) + rb"(?![\w-]|\.\d)")]
    spellings = [seed.encode(), seed.encode("utf-16-le"), seed.encode("utf-16-be")]
    with suppress(ValueError):
        spellings += [bytes.fromhex(seed), str(int(seed, 16)).encode()]
    return [re.compile(re.escape(spelling), re.I) for spelling in spellings]


def _contents(entrant: Entrant) -> Iterator[tuple[str, bytes | mmap.mmap]]:
    for at, seating in enumerate(entrant.originals or entrant.seatings):
        source = seating.source
        if source.bundled:
            continue
        yield "its entry", msgspec.json.encode((seating.options, source.command, source.setup.env))
        snapshot = snapshot_of(seating, entrant.bots[at] if entrant.bots else BotRecord())
        for name, content in snapshot.files.items():
            if isinstance(content, Path):
                yield from _mapped(content)
            else:
                yield Path(name).name, content


def _mapped(file: Path) -> Iterator[tuple[str, mmap.mmap]]:
    if file.stat().st_size:
        with file.open("rb") as stream:
            yield file.name, mmap.mmap(stream.fileno(), 0, access=mmap.ACCESS_READ)

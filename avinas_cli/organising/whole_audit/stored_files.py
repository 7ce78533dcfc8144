"""Audits the files beside a log that no seal covers: standings, the register and kept bots."""

from collections import Counter
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import Any

from avinas_cli.audit.findings import Finding, Kind
from avinas_cli.entrants.snapshots.bot_records import is_bundled_record
from avinas_cli.entrants.snapshots.kept_bots import kept_files, version_of
from avinas_cli.errors import InputError, clip
from avinas_cli.logs.documents import read_json
from avinas_cli.logs.fingerprints import Fingerprint
from avinas_cli.logs.reading import LoggedMatch
from avinas_cli.results.manifest import BotRecord
from avinas_cli.results.older_formats import as_old_standings, had_a_register_in_release_1
from avinas_cli.results.open_results import Results
from avinas_cli.stats.compute_standings import table_of
from avinas_cli.stats.counted_matches import CountedMatches
from avinas_cli.stats.pooling import Pool

_WRITE = "`avinas run --resume`, or `avinas season`, writes it again"
_RENEW = f"remove it, and {_WRITE}"


class StoredFiles:
    """Checks the files beside the log of a league, or of a competition and its stages.

    Give it each match as it is read.
    """

    def __init__(self, results: Results) -> None:
        """Raises InputError if the folder's terms or rulings cannot be read."""
        self.results = results
        self.tables = {
            one.path: (CountedMatches(one), Pool()) for one in {results, *results.leagues}
        }

    def add(self, logged: LoggedMatch, fingerprint: Fingerprint | None) -> None:
        for place in {self.results.path, logged.folder} & self.tables.keys():
            source, pool = self.tables[place]
            if record := source.counted(logged):
                pool.add(record, fingerprint)

    def losses(self) -> Iterator[InputError]:
        """The files that the organiser's folder had. What has gone cannot be checked."""
        if not _is_the_organiser_s(self.results):
            return
        for place in sorted(self.tables):
            results = self.tables[place][0].results
            files, manifest = results.files, results.manifest
            if not manifest:
                continue
            if manifest.finished and not (files.standings.exists() or results.log_of_cut_ruling):
                yield InputError("it has gone", _WRITE, file=files.standings)
            if _had_a_register(results) and not files.register.exists():
                problem = "it has gone, so nothing says who is behind the entrants"
                yield InputError(problem, "restore it", file=files.register)
        for copy, (name, _) in _copies(self.results).items():
            if not copy.is_dir():
                yield InputError(f"this copy of {name} has gone", "restore it", file=copy)

    def findings(self) -> Iterator[Finding]:
        # A bundle that has been unpacked never had these files.
        if self.results.manifest and self.results.manifest.home:
            for place in sorted(self.tables):
                source, pool = self.tables[place]
                yield from _standings(source, pool)
                yield from _register(source.results)
            yield from _kept_bots(self.results)


def _is_the_organiser_s(results: Results) -> bool:
    """Whether this is the organiser's own folder.

    A copy for others to audit has none of the private files.
    """
    layouts = [place.files for place in {results, *results.leagues}]
    return any(file.exists() for one in layouts for file in (one.timing, one.register, one.kept))


def _had_a_register(results: Results) -> bool:
    if results.manifest and (results.manifest.registered or results.manifest.aliased):
        return True
    return had_a_register_in_release_1(results)


def _standings(source: CountedMatches, pool: Pool) -> Iterator[Finding]:
    file = source.results.files.standings
    try:
        stored = read_json(file, dict[str, Any], _RENEW)
    except InputError as error:
        yield _wrong(file, error.explanation)
        return
    if stored is None:
        return
    if key := _wrong_key(stored, source, pool):
        pool.tally.fined_ties = pool.tally.tests_rams = False  # as in an earlier release
        if _wrong_key(stored, source, pool):
            yield _wrong(file, f"{clip(key)} is not what the log and the rulings give; {_RENEW}")
        pool.tally.fined_ties = pool.tally.tests_rams = True


def _wrong_key(stored: dict[str, Any], source: CountedMatches, pool: Pool) -> str | None:
    """The key under which stored standings first differ from the true ones, if they do."""
    results, stored = source.results, dict(stored)
    assert results.manifest
    true = table_of(pool, [source]).to_dict()
    for document in (stored, true):
        if isinstance(warning := document.get("warning"), str):  # its advice has been reworded
            document["warning"] = warning.rpartition(";")[0] or warning
        if results.is_a_stage:  # a ruling renews only the stages that it changes
            document.pop("rulings", None)
    if key := _difference(stored, true, "its content"):
        as_old_standings(true, results.manifest.ram_value, "rank_by" not in stored)
    return key if key and _difference(stored, true, key) else None


def _difference(stored: Any, true: Any, key: str) -> str | None:
    """The key under which they first differ."""
    if isinstance(stored, dict) and isinstance(true, dict):
        keys = {*stored, *true}
        pairs = [(stored.get(name), true.get(name), f"`{name}`") for name in sorted(keys)]
    elif isinstance(stored, list) and isinstance(true, list | tuple) and len(stored) == len(true):
        pairs = [(one, other, key) for one, other in zip(stored, true, strict=True)]
    elif isinstance(true, float) and isinstance(stored, int | float):
        # Ratings are fitted, and their last digit may differ from one machine to the next.
        return None if abs(stored - true) <= (0.11 if "elo" in key else 1.1e-4) else key
    else:
        return None if stored == true else key
    return next(filter(None, (_difference(*pair) for pair in pairs)), None)


def _register(results: Results) -> Iterator[Finding]:
    assert results.manifest
    file = results.files.register
    try:
        authors = results.stored_register
    except InputError as error:
        yield _wrong(file, error.explanation)
        return
    if authors is None:
        return
    rows = Counter(author.name for author in authors if not author.left_out)
    for name in sorted(name for name, count in rows.items() if count > 1):
        yield _wrong(file, f"it has {name} more than once")
    for name in sorted(set(results.manifest.aliased) - {author.name for author in authors}):
        yield _wrong(file, f"it does not say who is behind {name}")


def _copies(results: Results) -> dict[Path, tuple[str, BotRecord]]:
    """Each kept folder that there should be, with its entrant and its bot."""
    season = results.whole.competition
    are_kept = (season and season.versions) or (results.manifest and results.manifest.kept)
    versions = results.competition.versions.values() if results.competition else ()
    records = chain(results.manifest.entrants if results.manifest else (), *versions)
    return {
        results.whole.files.kept / version_of(bot): (record.name, bot)
        for record in records
        for bot in record.bots
        if bot.submission or (are_kept and not is_bundled_record(bot))
    }


def _kept_bots(results: Results) -> Iterator[Finding]:
    for copy, (name, bot) in _copies(results).items():
        try:
            if copy.is_dir():
                kept_files(bot, copy)
        except InputError:
            yield _wrong(copy, f"this is not the bot that {name} entered")


def _wrong(file: Path, message: str) -> Finding:
    return Finding(kind=Kind.WRONG_FILE, file=str(file), message=message)

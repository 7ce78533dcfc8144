"""Grades the cards of the deal, the match or the whole league that a user asks about."""

import itertools
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from avinas_cli.authoring.weaknesses import Weaknesses, weaknesses_of
from avinas_cli.game.records import MatchRecord
from avinas_cli.logs.reading import STDIN, LoggedMatch
from avinas_cli.results.lookup import Selector, deal_numbers, with_entrant
from avinas_cli.results.open_results import Results, open_results
from avinas_cli.solver.grading import Grade, grade_deals, plays_by_deal, worst_first
from avinas_cli.workers import OnProgress, core_count, silent

_MOST_SUBJECTS = 3


class Review(NamedTuple):
    match: MatchRecord | None  # None for several
    matches: int
    grades: list[Grade]  # in the order played for one match, and the worst first for several
    weaknesses: list[Weaknesses]  # for several matches, if it is clear whose are wanted


def review(
    path: Path,
    wanted: Selector,
    worlds: int,
    workers: int | None,
    progress: OnProgress,
) -> Review:
    matches, deals = _select(path, wanted)
    total = len(deals) if deals else sum(len(logged.record.deals) for logged in matches)
    plays = (p for logged in matches for p in plays_by_deal(logged, deals, wanted.entrant))
    grades: list[Grade] = []
    for done, graded in enumerate(grade_deals(plays, worlds, min(workers or core_count(), total))):
        grades += graded
        progress(done + 1, total)
    only = matches[0].record if len(matches) == 1 else None
    if only and wanted.most is None:
        return Review(only, 1, grades, [])
    results = open_results(path)
    weaknesses = [
        # To compare legs is quick, so --matches limits only the grading. A pipe is read but once.
        weaknesses_of(name, matches if path == STDIN else results.matches(silent), grades)
        for name in _subjects(wanted.entrant, results, grades)
    ]
    return Review(only, len(matches), grades if only else worst_first(grades), weaknesses)


def _subjects(entrant: str | None, results: Results, grades: list[Grade]) -> list[str]:
    if entrant:
        return [entrant]
    if results.manifest and results.manifest.duel:
        return results.manifest.names[:1]
    players = sorted({grade.player for grade in grades})
    return players if len(players) <= _MOST_SUBJECTS else []


def _select(path: Path, wanted: Selector) -> tuple[list[LoggedMatch], range | None]:
    if wanted.names_a_match or wanted.deal is not None:
        logged = wanted.find(path)
        return [logged], deal_numbers(logged, wanted.deal)
    matches = with_entrant(open_results(path).matches(), wanted.entrant, path)
    return list(itertools.islice(_once_each(matches), wanted.most)), None


def _once_each(matches: Iterable[LoggedMatch]) -> Iterable[LoggedMatch]:
    seen: dict[str, MatchRecord] = {}
    for logged in matches:
        if seen.get(logged.record.id) != logged.record:
            seen[logged.record.id] = logged.record
            yield logged

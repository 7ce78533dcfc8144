"""Checks every submission in a folder, and finds those that play alike."""

from functools import partial
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from avinas_cli._build import slow_solver_warning
from avinas_cli.authoring.checkup import BRIEF, Effort, Problem, exercise
from avinas_cli.authoring.similarity import answers_of, are_alike
from avinas_cli.entrants.admission import admit_submission
from avinas_cli.entrants.catalogue import installed_bots
from avinas_cli.entrants.entries import Entry, entry_from_argument
from avinas_cli.entrants.settings import Settings
from avinas_cli.entrants.submissions.inbox import inbox_entries
from avinas_cli.errors import InputError
from avinas_cli.hosting.specs import Isolation, Limits
from avinas_cli.play.arena import Arena
from avinas_cli.play.confinement import league_limits
from avinas_cli.play.league import Notify
from avinas_cli.workers import OnProgress, core_count, mapped


class Checked(NamedTuple):
    name: str
    problems: list[Problem]
    answers: list[int]
    plays_like: list[str]


def check_inbox(
    folder: Path,
    settings: Settings,
    matches: int,
    workers: int | None,
    notify: Notify,
    progress: OnProgress,
) -> list[Checked]:
    entries = inbox_entries(folder)
    private = [entry.handed_in for entry in entries if entry.handed_in]
    limits = league_limits(settings, notify, outside_bots=True, submissions=True, private=private)
    if warning := slow_solver_warning():
        notify(warning)
    bundled = [entry_from_argument(f"avinas:{bot.name}") for bot in installed_bots() if bot.bundled]
    check = partial(_check, limits, BRIEF._replace(matches=matches, most=3 * matches))
    results: list[Checked] = []
    for result in mapped(check, [*bundled, *entries], workers or core_count()):
        results.append(result)
        progress(max(len(results) - len(bundled), 0), len(entries))
    for one in results:
        alike = (other for other in results if are_alike(one.answers, other.answers))
        one.plays_like.extend(sorted({other.name for other in alike if other is not one}))
    return results[len(bundled) :]


def _check(limits: Limits, effort: Effort, entry: Entry) -> Checked:
    if not (entry.handed_in and entry.name):
        with Arena(replace(limits, isolation=Isolation.AUTO)) as arena:
            (bot,) = arena.admit([entry.bots[0].text])
            return Checked(bot.name, [], answers_of(bot, arena.host), [])
    with Arena(limits) as arena:
        try:
            bot = admit_submission(entry, arena.host)
        except InputError as unfit:
            return Checked(entry.name.text, [Problem.of(unfit)], [], [])
        problems = exercise(bot, entry.handed_in.name, arena, effort).problems
        answers = [] if "timeout" in problems else answers_of(bot, arena.host)
    return Checked(bot.name, list(problems.values()), answers, [])

"""Checks every submission in a folder, and finds those that play alike."""

from functools import partial
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from avinas_cli._build import slow_solver_warning
from avinas_cli.authoring.checkup import BRIEF, Effort, Problem, exercise
from avinas_cli.authoring.similarity import Similarity, answers_of, compare
from avinas_cli.entrants.admission import admit_submission
from avinas_cli.entrants.catalogue import installed_bots
from avinas_cli.entrants.course.inbox import inbox_at
from avinas_cli.entrants.entries import Entry, entry_from_argument
from avinas_cli.entrants.settings import Settings
from avinas_cli.errors import InputError
from avinas_cli.game.seeds import draw_seed
from avinas_cli.hosting.specs import Isolation, Limits
from avinas_cli.play.arena import Arena
from avinas_cli.play.confinement import league_limits
from avinas_cli.play.league import Notify
from avinas_cli.workers import OnProgress, core_count, mapped


class Checked(NamedTuple):
    name: str
    problems: list[Problem]
    answers: list[int]
    bot: str | None = None  # the one that was found in it
    hint: str = ""
    late: bool | None = None
    similarity: Similarity = Similarity()


class InboxCheck(NamedTuple):
    submissions: list[Checked]
    ignored: dict[str, str]


def check_inbox(
    path: Path,
    settings: Settings,
    matches: int,
    workers: int | None,
    notify: Notify,
    progress: OnProgress,
) -> InboxCheck:
    inbox = inbox_at(path)
    private = inbox.private(Path())
    limits = league_limits(settings, notify, outside_bots=True, submissions=True, private=private)
    if warning := slow_solver_warning():
        notify(warning)
    bundled = [entry_from_argument(f"avinas:{bot.name}") for bot in installed_bots() if bot.bundled]
    entries = [inbox.entry(one, one.name) for one in inbox.hand_ins]
    effort = BRIEF._replace(matches=matches, most=3 * matches)
    check = partial(_check, limits, effort, draw_seed())  # a copy could learn a fixed seed's deals
    results: list[Checked] = []
    for result in mapped(check, [*bundled, *entries], workers or core_count()):
        results.append(result)
        progress(max(len(results) - len(bundled), 0), len(entries))
    similarities = compare([(one.name, one.answers) for one in results])[len(bundled) :]
    parts = zip(results[len(bundled) :], inbox.hand_ins, similarities, strict=True)
    checked = [one._replace(late=own.is_late, similarity=alike) for one, own, alike in parts]
    return InboxCheck(checked, inbox.ignored)


def _check(limits: Limits, effort: Effort, seed: str, entry: Entry) -> Checked:
    if not (entry.handed_in and entry.name):
        with Arena(replace(limits, isolation=Isolation.AUTO)) as arena:
            (bot,) = arena.admit([entry.bots[0].text])
            return Checked(bot.name, [], answers_of(bot, arena.host, seed))
    with Arena(limits) as arena:
        try:
            bot = admit_submission(entry, arena.host)
        except InputError as unfit:
            return Checked(entry.name.text, [Problem.of(unfit)], [])
        problems = exercise(bot, [str(entry.place)], arena, effort).problems
        answers = [] if "timeout" in problems else answers_of(bot, arena.host, seed)
    source = bot.at(0).source
    found = Path(source.spec).name if source.command else source.spec
    return Checked(bot.name, list(problems.values()), answers, found, bot.hint)

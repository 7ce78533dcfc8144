"""A duel: a league of two that ends when a sequential test has its answer."""

import re
from pathlib import Path

from msgspec.structs import replace

from avinas_cli.entrants.entrant import Entrant
from avinas_cli.entrants.settings import Settings
from avinas_cli.errors import InputError
from avinas_cli.play.arena import Arena, RunOptions
from avinas_cli.play.league import League
from avinas_cli.play.runner import Outcome
from avinas_cli.results.folder import file_name
from avinas_cli.results.manifest import RankBy, SequentialTest


def play_duel(
    settings: Settings, new: str, old: str, test: SequentialTest, options: RunOptions
) -> Outcome:
    for unit, low, high in (("elo", test.elo0, test.elo1), ("rams", test.rams0, test.rams1)):
        if low is not None and high is not None and low >= high:
            raise InputError(
                f"--{unit}1 must be above --{unit}0, but {high:g} is not above {low:g}"
            )
    if test.by_deals:
        require_matches_count(settings)
    names = (re.split(r"[/\\:]", argument)[-1] for argument in (new, old))
    settings = replace(settings, name=file_name("-".join(("duel", *names))))
    folder = options.folder(settings)
    with Arena.for_trial(settings, (new, old), options, folder=folder) as arena:
        entrants = _told_apart(arena.admit_sound(new), arena.admit_sound(old))
        league = League(settings, entrants, Path(), duel=test, is_private=True)
        return arena.runner(league, folder).run(options.resume, options.fresh)


def require_matches_count(settings: Settings) -> None:
    if settings.ranking is RankBy.RAMS:
        problem = "--by deals weighs each deal by the chance of winning the match"
        raise InputError(problem, "leave it out with --played-for rams")


def _told_apart(new: Entrant, old: Entrant) -> list[Entrant]:
    if new.name != old.name:
        return [new, old]
    return [replace(new, name=f"{new.name}-new"), replace(old, name=f"{old.name}-old")]

"""Options that several commands share."""

import glob
import math
import os
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

from avinas_cli.entrants import defaults
from avinas_cli.game.rules import DEFAULT_TERMS, MOST_DEALS, MOST_STAKE, FalseBids, PlayedFor, Rules
from avinas_cli.game.seeds import normalise

if TYPE_CHECKING:
    from click.shell_completion import CompletionItem

F = TypeVar("F", bound=Callable[..., Any])

PATH = click.Path(path_type=Path, allow_dash=True, readable=False)
ROUNDS = click.IntRange(1, defaults.MOST_ROUNDS)
BOT_HELP = (
    "A bot is an installed name, FILE.py:CLASS, 'cmd:PROGRAM ARGS', a wheel, git+URL, or a"
    " submission: a .py file, a folder or an archive. Options follow it after commas, as in"
    " search,worlds=8."
)


class Number(click.FloatRange):
    name = "number"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        number = super().convert(value, param, ctx)
        return self.fail("it must be a number.", param, ctx) if math.isnan(number) else number


class _Bot(click.types.StringParamType):
    def shell_complete(
        self, ctx: click.Context, param: click.Parameter, incomplete: str
    ) -> list["CompletionItem"]:
        from click.shell_completion import CompletionItem

        from avinas_cli.entrants.catalogue import installed_bots

        names = [bot.spec for bot in installed_bots() if bot.spec.startswith(incomplete)]
        return list(map(CompletionItem, names)) or [CompletionItem(incomplete, type="file")]


BOT = _Bot()


def choice(*words: str) -> "click.Choice[str]":
    return click.Choice([str(word) for word in words], case_sensitive=False)


def together(*decorators: Callable[[Any], Any]) -> Callable[[F], F]:
    def decorate(function: F) -> F:
        for decorator in reversed(decorators):
            function = decorator(function)
        return function

    return decorate


def _seed(ctx: click.Context, param: click.Parameter, text: str | None) -> str | None:
    if text is not None and (not text or any("\ud800" <= letter <= "\udfff" for letter in text)):
        raise click.BadParameter("it must be UTF-8 text, and not empty.")
    return text and normalise(text)


def seed(help_text: str) -> Callable[[F], F]:
    return click.option("--seed", callback=_seed, help=help_text)


def move_time(help_text: str) -> Callable[[F], F]:
    seconds = Number(defaults.LEAST_SECONDS, defaults.MOST_SECONDS)
    return click.option("--move-time", type=seconds, metavar="SECONDS", help=help_text)


def _expanded(
    ctx: click.Context, param: click.Parameter, given: tuple[Path, ...]
) -> tuple[Path, ...]:
    """The shells of Windows leave patterns to the program."""
    if os.name != "nt":
        return given
    return tuple(Path(one) for path in given for one in sorted(glob.glob(str(path))) or [str(path)])  # noqa: PTH207


paths = click.argument(
    "paths", nargs=-1, required=True, type=PATH, metavar="PATH...", callback=_expanded
)
style = click.option(
    "--format",
    "style",
    type=choice("table", "json", "csv", "markdown"),
    default="table",
    help="How to print the results.",
)
isolation = click.option(
    "--isolation",
    type=choice("auto", "inline", "process", "sandbox"),
    help=f"How far bots are kept apart.  [default: {defaults.ISOLATION}]",
)
hosting = together(
    isolation,
    move_time(f"CPU time for each decision of an isolated bot.  [default: {defaults.MOVE_TIME:g}]"),
)
as_in_a_league = together(
    click.option("--league", type=PATH, metavar="DIR", help="Use the terms in this feedback."),
    click.option("--no-bundled", is_flag=True, help="Forbid importing the bundled bots."),
)
terms = together(
    click.option(
        "--rules", type=choice(*Rules), help=f"The rule set.  [default: {DEFAULT_TERMS.rules}]"
    ),
    click.option(
        "--false-bids",
        type=choice(*FalseBids),
        help=f"What a false bid costs.  [default: {DEFAULT_TERMS.false_bids}]",
    ),
    click.option(
        "--max-deals",
        type=click.IntRange(1, MOST_DEALS),
        help=f"The deal limit.  [default: {DEFAULT_TERMS.max_deals}]",
    ),
    click.option(
        "--played-for",
        type=choice(*PlayedFor),
        help=f"What the bots are told counts.  [default: {DEFAULT_TERMS.played_for}]",
    ),
    click.option(
        "--match-stake",
        type=click.IntRange(0, MOST_STAKE),
        help=f"Rams that the losers pay besides.  [default: {DEFAULT_TERMS.match_stake}]",
    ),
)
by = click.option(
    "--by",
    type=choice("matches", "deals"),
    default="matches",
    help="What to judge by. Deals tell close bots apart sooner.",
)
workers = click.option(
    "--workers",
    type=click.IntRange(1, defaults.MOST_WORKERS),
    help="Processes to use.  [default: every core]",
)
entrant = click.option(
    "--entrant",
    metavar="NAME",
    help="Only this entrant.",
)
exclude = click.option(
    "--exclude", multiple=True, metavar="NAME", help="Leave out this entrant's matches."
)
most_matches = click.option(
    "--matches", "most", type=click.IntRange(1), metavar="N", help="Only the first N matches."
)
scheduler = click.option(
    "--scheduler", metavar="ADDRESS", help="Play on this Dask cluster instead."
)
league = together(
    click.option(
        "--out",
        type=PATH,
        metavar="DIR",
        help=f"The league folder.  [default: {defaults.RESULTS_FOLDER}/NAME]",
    ),
    seed("The league's seed: any text, or `secret`.  [default: drawn at random]"),
    workers,
    scheduler,
    click.option("--resume", is_flag=True, help="Play only what the folder lacks."),
    click.option("--fresh", is_flag=True, help="Move earlier results aside, and start anew."),
)
commitment = together(
    click.option("--commit", is_flag=True, help="Draw the secret seed, print its hash, and stop."),
    click.option("--public", metavar="TEXT", help="After --commit: a value to mix into the seed."),
)
which_match = together(
    click.option("--match", "match_id", metavar="ID", help="The match's id."),
    click.option("--line", type=click.IntRange(1), help="The match's line, where ids repeat."),
    click.option("--deal", type=int, metavar="K", help="Only this deal, counting from 1."),
)

from typing import Any

import click
from click.core import ParameterSource
from msgspec.structs import replace

from avinas_cli.authoring.duel import play_duel
from avinas_cli.cli import options
from avinas_cli.cli.output import emit, to_stderr
from avinas_cli.cli.progress import Progress
from avinas_cli.display.authors.duel import DuelPrintout, progress_text
from avinas_cli.entrants.settings import Settings
from avinas_cli.entrants.tournament_file import overridden
from avinas_cli.play.arena import RunOptions
from avinas_cli.results.manifest import SequentialTest

_ELO = options.Number(-1000, 1000)
_RISK = options.Number(0, 0.5, min_open=True, max_open=True)
_SETTINGS = ("seed", "rules", "false_bids", "max_deals", "isolation", "move_time", "rounds")
_RAMS = options.Number(-100, 100)


@click.command("duel", epilog=options.BOT_HELP, context_settings={"show_default": True})
@click.argument("new", type=options.BOT)
@click.argument("old", type=options.BOT)
@click.option("--elo0", type=_ELO, default=0, help="NEW's lead if the change did not help.")
@click.option("--elo1", type=_ELO, default=20, help="NEW's lead if it did.")
@click.option(
    "--rams0", type=_RAMS, default=0, help="With --played-for rams: elo0, in rams a match."
)
@click.option("--rams1", type=_RAMS, default=0.5, help="Likewise, for elo1.")
@click.option("--alpha", type=_RISK, default=0.05, help="The risk of accepting a lead of elo0.")
@click.option("--beta", type=_RISK, default=0.05, help="The risk of rejecting a lead of elo1.")
@click.option(
    "--max-rounds", "rounds", type=options.ROUNDS, default=10_000, help="When to give up."
)
@options.by
@options.league
@options.terms
@options.hosting
@options.style
def command(
    new: str,
    old: str,
    elo0: float,
    elo1: float,
    rams0: float,
    rams1: float,
    alpha: float,
    beta: float,
    by: str,
    style: str,
    **flags: Any,
) -> None:
    """Play until a test says whether NEW is stronger than OLD."""

    given = {key: flags.pop(key) for key in (*_SETTINGS, "played_for", "match_stake")}
    settings, is_for_rams = overridden(Settings(), **given), given["played_for"] == "rams"
    for key in ("elo0", "elo1") if is_for_rams else ("rams0", "rams1"):
        if click.get_current_context().get_parameter_source(key) is not ParameterSource.DEFAULT:
            aim = "matches" if is_for_rams else "rams"
            raise click.UsageError(f"--{key} goes with --played-for {aim}")
    test = SequentialTest(elo0, elo1, alpha, beta, by_deals=by == "deals")
    if is_for_rams:
        test = replace(test, rams0=rams0, rams1=rams1)
    with Progress("rounds") as progress:
        how = RunOptions(
            **flags,
            notify=to_stderr,
            progress=lambda seen: progress.say(lambda: progress_text(seen)),
        )
        outcome = play_duel(settings, new, old, test, how)
    assert outcome.sprt is not None
    for row in outcome.standings.standings:
        if row.forfeits:
            to_stderr(f"warning: {row.name} forfeited {row.forfeits} of {row.matches} matches")
    emit(DuelPrintout(outcome.result([]), outcome.sprt, *outcome.manifest.names), style)

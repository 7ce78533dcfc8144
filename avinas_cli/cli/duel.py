from typing import Any

import click

from avinas_cli.cli import options
from avinas_cli.cli.output import emit, tell
from avinas_cli.errors import InputError

_ELO = options.Number(-1000, 1000)
_RISK = options.Number(0, 0.5, min_open=True, max_open=True)
_SETTINGS = ("seed", "rules", "false_bids", "max_deals", "isolation", "move_time", "rounds")


@click.command("duel", epilog=options.BOT_HELP, context_settings={"show_default": True})
@click.argument("new")
@click.argument("old")
@click.option("--elo0", type=_ELO, default=0, help="NEW's lead if the change did not help.")
@click.option("--elo1", type=_ELO, default=20, help="NEW's lead if it did.")
@click.option("--alpha", type=_RISK, default=0.05, help="The risk of accepting a lead of elo0.")
@click.option("--beta", type=_RISK, default=0.05, help="The risk of rejecting a lead of elo1.")
@click.option(
    "--max-rounds", "rounds", type=click.IntRange(1, 10**8), default=10_000, help="When to give up."
)
@options.league
@options.terms
@options.hosting
@options.style
def command(
    new: str,
    old: str,
    elo0: float,
    elo1: float,
    alpha: float,
    beta: float,
    style: str,
    **flags: Any,
) -> None:
    """Play until a test says whether NEW is stronger than OLD."""
    from avinas_cli.cli.playing import play_league, show_outcome, with_flags
    from avinas_cli.display.duel import duel_result, progress_text
    from avinas_cli.league.league import duel_league, duel_name
    from avinas_cli.league.settings import Settings
    from avinas_cli.logs.manifest import SequentialTest

    if elo0 >= elo1:
        raise InputError(f"--elo1 must be above --elo0, but {elo1:g} is not above {elo0:g}")
    test = SequentialTest(elo0, elo1, alpha, beta)
    settings = Settings(name=duel_name(new, old))
    settings = with_flags(settings, {key: flags.pop(key) for key in _SETTINGS})
    outcome = play_league(
        settings, lambda host: duel_league(settings, new, old, test, host), [], **flags
    )
    assert outcome.sprt is not None
    result = duel_result(outcome.sprt, *(entrant.name for entrant in outcome.manifest.entrants))
    for row in outcome.standings["standings"]:
        if row["forfeits"]:
            tell(f"warning: {row['name']} forfeited {row['forfeits']} of {row['matches']} matches")
    show_outcome(outcome, style, duel=result)
    if style == "table":
        emit([progress_text(outcome.sprt), "", result["sentence"]])
    else:
        tell(result["sentence"])

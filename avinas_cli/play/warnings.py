"""What an organiser should know before play, though it does not stop the league."""

from collections.abc import Iterable, Iterator

from avinas_cli._build import slow_solver_warning
from avinas_cli.entrants.entrant import Entrant
from avinas_cli.hosting.host import Host
from avinas_cli.hosting.specs import Source
from avinas_cli.hosting.trials import describe_bot
from avinas_cli.play.backends.local import Venue
from avinas_cli.play.league import League


def warnings_for(league: League, host: Host, venue: Venue) -> Iterator[str]:
    for entrant in league.entrants:
        if not league.duel and (problem := venue.why_unbuilt(entrant.name)):
            yield f"{entrant.name} cannot be built, and will forfeit its matches: {problem}"
        if any(bot.launch and not bot.files_sha256 for bot in entrant.bots):
            yield (
                f"no file of {entrant.name}'s could be hashed, so an edit to it will go unnoticed;"
                " list them under its `files`"
            )
    if league.settings.same_deals and not league.is_private and not host.limits.sandboxed:
        yield (
            "with same_deals, an entrant meets each deal once for every opponent, so a bot with a"
            " memory could learn all the hands; use it for bots that you trust"
        )


def solver_warning(entrants: Iterable[Entrant], host: Host) -> str | None:
    """Returns a warning if this build is the slow one, and any of these bots loads the solver."""
    if not (warning := slow_solver_warning()):
        return None
    bots = [(entrant.name, seating.source) for entrant in entrants for seating in entrant.seatings]
    return warning if any(_uses_solver(name, source, host) for name, source in bots) else None


def _uses_solver(entrant: str, source: Source, host: Host) -> bool:
    if source.bundled:  # it shares our process, which may have loaded the solver for itself
        return source.name in ("search", "expert")
    return not source.command and describe_bot(host, entrant, source).uses_solver

"""What an organiser should know before play, though it does not stop the league."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from avinas_cli._build import slow_solver_warning
from avinas_cli.hosting.fingerprint import source_files
from avinas_cli.hosting.host import Host
from avinas_cli.hosting.policy import exposures, sandbox_gaps
from avinas_cli.hosting.specs import Source
from avinas_cli.league.admission import Entrant
from avinas_cli.league.backends import Venue
from avinas_cli.league.league import League

_SOLVER = re.compile(rb"\b(Position|Sampler|avinas_bots\.(search|expert))\b")


def cautions(league: League, host: Host, venue: Venue) -> Iterator[str]:
    bots = {e.name: [seating.source for seating in e.seatings] for e in league.entrants}
    for entrant in league.entrants:
        if not league.duel and (problem := venue.why_unbuilt(entrant.name)):
            yield f"{entrant.name} cannot be built, and will forfeit its matches: {problem}"
        if any(map(_has_no_files, bots[entrant.name])):
            yield (
                f"no file of {entrant.name}'s could be hashed, so an edit to it will go unnoticed;"
                " list them under its `files`"
            )
    if warning := solver_warning(league.entrants):
        yield warning.removeprefix("warning: ")
    if league.settings.same_deals and not league.is_private:
        yield (
            "with same_deals, an entrant meets each deal once for every opponent, so a bot with a"
            " memory could learn all the hands; use it for bots that you trust"
        )
    if host.limits.sandboxed:
        yield from sandbox_gaps(host.namespaces)
        if pairs := exposures(bots):
            more = f", and {len(pairs) - 1} more are as exposed" if len(pairs) > 1 else ""
            yield (
                f"even in the sandbox, {pairs[0][0]} can read the source of {pairs[0][1]}{more};"
                " give each bot a folder of its own"
            )


def solver_warning(entrants: Iterable[Entrant]) -> str | None:
    """If this build is the slow one, and the code of any of these bots names the solver."""
    sources = {seating.source for entrant in entrants for seating in entrant.seatings}
    code = (f.read_bytes() for one in sources for f in source_files(one) if f.suffix == ".py")
    warning = slow_solver_warning()
    return warning if warning and any(map(_SOLVER.search, code)) else None


def _has_no_files(source: Source) -> bool:
    files = set(source_files(source))
    if source.command and Path(source.command[0]).parent.name == "bin" and source.command[1:]:
        files.discard(Path(source.command[0]))  # an interpreter is not the bot
    return not (files or source.contents.found or source.setup.files)

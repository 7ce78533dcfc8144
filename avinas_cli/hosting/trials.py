"""Tries a bot outside any match: whether it can be loaded, and whether it can take a seat."""

from functools import partial
from typing import NamedTuple

from msgspec.structs import replace

from avinas_cli.errors import clip
from avinas_cli.game.match import Reason
from avinas_cli.game.rules import Terms
from avinas_cli.game.seats import Seat
from avinas_cli.hosting import inline
from avinas_cli.hosting.advice import advise
from avinas_cli.hosting.host import Host
from avinas_cli.hosting.loading import describe
from avinas_cli.hosting.own_lines import last_error, own_line
from avinas_cli.hosting.process.affinity import SharedCore
from avinas_cli.hosting.process.remote import RemotePlayer
from avinas_cli.hosting.retrying import until_undisturbed
from avinas_cli.hosting.specs import Description, Fault, Guest, Seating, Source
from avinas_cli.hosting.table import Table


def describe_bot(host: Host, entrant: str, source: Source) -> Description:
    if source.given and not isinstance(source.given.bot, type):
        description = Description()  # it is built already
    elif host.runs_inline(source) and source.trusted:
        description = describe(source, lambda: host.import_inline(entrant, source))
    elif host.runs_inline(source):
        inline.begin()
        try:
            description = describe(source, lambda: host.import_inline(entrant, source))
        finally:
            inline.end()
    else:
        description = _describe_remotely(host, entrant, source)
    return _with_advice(description, source, host)


def survey_file(host: Host, entrant: str, source: Source) -> Description:
    """The bots in a source's file or module. It is never imported inline."""
    source = replace(source, is_surveyed=True)
    try:
        return _with_advice(_describe_remotely(host, entrant, source), source, host)
    finally:
        host.dismiss((entrant, source))


def _with_advice(description: Description, source: Source, host: Host) -> Description:
    if description.error and (advice := advise(description.error, source, host.limits)):
        description.fix = source.without_paths(advice)
    description.error = source.without_paths(description.error)
    return description


def _describe_remotely(host: Host, entrant: str, source: Source) -> Description:
    ask = partial(_ask_for_description, host, entrant, source)
    description = until_undisturbed(ask)
    if description.timed_out:  # a late import must repeat to count
        description = until_undisturbed(ask)
    return description


def _ask_for_description(host: Host, entrant: str, source: Source) -> tuple[Description, bool]:
    """Returns a bot's description, and whether it failed as one of our own processes died."""
    (launcher,) = host.launchers([((entrant, source), Seat.N)])
    try:
        player = RemotePlayer(launcher, None, SharedCore())
        try:
            description = player.describe()
            if description.error:
                launcher.excuse_a_full_disk(player.channel)
            return description, False
        finally:
            player.leave(0, after_fault=True)
    except Fault as fault:
        timed_out = fault.reason is Reason.TIMEOUT
        return Description(error=str(fault), timed_out=timed_out), launcher.lost
    finally:
        launcher.lost = False


def try_seat(host: Host, entrant: str, seating: Seating, seat: Seat = Seat.N) -> str:
    """Returns why the bot cannot be built, in one line; empty if it can."""
    problem, printed = until_undisturbed(partial(_take_seat, host, entrant, seating, seat))
    if not problem:
        return ""
    text = seating.source.without_paths(printed + "\n" + problem)
    lines = [line.strip() for line in text.splitlines() if line.strip()]
    said = clip(last_error(text) or "; ".join(dict.fromkeys(lines[-3:])), 300)
    file, line = own_line(text, seating.source)
    said += f" ({file}, line {line})" if file else ""
    advice = seating.source.without_paths(advise(text, seating.source, host.limits))
    return "; ".join(filter(None, (said, advice)))


class _Attempt(NamedTuple):
    problem: str  # empty if the bot was built
    printed: str


def _take_seat(host: Host, entrant: str, seating: Seating, seat: Seat) -> tuple[_Attempt, bool]:
    """Returns what came of building the bot, and whether one of our own processes died."""
    table = Table(host, [Guest(entrant, seating, seat, "0" * 32)])
    problem = ""
    try:
        table.fill(Terms())
    except Fault as fault:
        problem = str(fault)
    finally:
        table.clear([0], [0], 0)
    return _Attempt(problem, table.printed[0]), bool(table.lost)

"""Tries a bot outside any match: whether it can be loaded, and whether it can take a seat."""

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
from avinas_cli.hosting.specs import Description, Fault, Guest, Seating, Source
from avinas_cli.hosting.table import MOST_TRIES, Table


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
    try:
        try:
            return _ask_for_description(host, entrant, source)
        except Fault as fault:
            if fault.reason is not Reason.TIMEOUT:
                raise
        return _ask_for_description(host, entrant, source)  # a late import must repeat to count
    except Fault as fault:
        return Description(error=str(fault), timed_out=fault.reason is Reason.TIMEOUT)


def _ask_for_description(host: Host, entrant: str, source: Source) -> Description:
    """Raises Fault. The death of one of our own processes is tried again."""
    tries = 0
    while True:
        tries += 1
        (launcher,) = host.launchers([((entrant, source), Seat.N)])
        try:
            player = RemotePlayer(launcher, None, SharedCore())
            try:
                description = player.describe()
                if description.error:
                    launcher.excuse_a_full_disk(player.channel)
                return description
            finally:
                player.leave(0, after_fault=True)
        except Fault:
            if not launcher.lost or tries == MOST_TRIES:
                raise
        finally:
            launcher.lost = False


def try_seat(host: Host, entrant: str, seating: Seating, seat: Seat = Seat.N) -> str:
    """Why the bot cannot be built, in one line; empty if it can."""
    for _ in range(MOST_TRIES):
        table, problem = Table(host, [Guest(entrant, seating, seat, "0" * 32)]), ""
        try:
            table.fill(Terms())
        except Fault as fault:
            problem = str(fault)
        finally:
            table.clear([0], [0], 0)
        if not table.lost:
            break
    if not problem:
        return ""
    text = seating.source.without_paths(table.printed[0] + "\n" + problem)
    lines = [line.strip() for line in text.splitlines() if line.strip()]
    said = clip(last_error(text) or "; ".join(dict.fromkeys(lines[-3:])), 300)
    file, line = own_line(text, seating.source)
    said += f" ({file}, line {line})" if file else ""
    advice = seating.source.without_paths(advise(text, seating.source, host.limits))
    return "; ".join(filter(None, (said, advice)))

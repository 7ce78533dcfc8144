"""Plays a recorded match again with its bots, and finds where it first differs."""

from itertools import zip_longest
from typing import NamedTuple

import msgspec

from avinas_cli.errors import InputError
from avinas_cli.game.actions import PLAY, describe_action
from avinas_cli.game.records import MatchRecord
from avinas_cli.game.seats import SEATS
from avinas_cli.hosting.host import Host
from avinas_cli.hosting.specs import Isolation
from avinas_cli.league.cautions import solver_warning
from avinas_cli.league.league import Notify
from avinas_cli.league.logged_bots import LoggedBots
from avinas_cli.league.playing import referee_match
from avinas_cli.logs.reading import LoggedMatch
from avinas_cli.logs.replay import Move, moves_of


class Rerun(NamedTuple):
    difference: str | None
    changed_bots: list[str]
    output: str


def rerun_match(logged: LoggedMatch, isolation: Isolation | None, notify: Notify) -> Rerun:
    record, place = logged.record, logged.place
    if record.seed is None:
        raise place.error("the match has no seed, so it cannot be played again")
    bots, entrants, changed = LoggedBots(logged.file), {}, []
    with Host(bots.limits(record.seed, isolation)) as host:
        for name in dict.fromkeys(record.players.in_order()):
            try:
                entrants[name], edits = bots.find(name, host)
                changed += edits
            except InputError as error:
                fix = f"`avinas match BOT BOT --seed {record.seed}` plays these deals with any bots"
                raise place.error(f"{name!r} cannot be seated ({error})", fix) from None
        seated = [entrants[name] for name in record.players.in_order()]
        if warning := solver_warning(seated):
            notify(warning)
        played = referee_match(host, record.terms, record.seed, record.id, seated)
    return Rerun(first_difference(record, played.record), changed, played.output)


def first_difference(first: MatchRecord, again: MatchRecord) -> str | None:
    if first == again:
        return None
    pairs = enumerate(zip(first.deals, again.deals, strict=False), 1)
    redealt = next((number for number, (old, new) in pairs if old.hands != new.hands), None)
    # A bot that cannot be built ends the match before anybody's first move.
    for record, when in ((again, "now it cannot"), (first, "at first it could not")):
        seat = record.result.offender
        if seat and not record.deals and first.result != again.result:
            why = " ".join(filter(None, (record.result.reason, record.result.detail)))
            return f"the start, {seat} ({first.player(seat)}): {when} be built ({why})"
    for was, now in zip_longest(moves_of(first), moves_of(again)):
        move = was or now
        if redealt and move.deal >= redealt:
            return f"deal {redealt}: the logged hands are not those that the seed deals"
        if was != now:
            seat = SEATS[move.seat]
            trick = f", trick {move.trick}" if move.phase is PLAY else ""
            return (
                f"deal {move.deal}{trick}, {seat} ({first.player(seat)}):"
                f" first {_words(was, first)}, now {_words(now, again)}"
            )
    was, now = (msgspec.json.encode(record.result).decode() for record in (first, again))
    if was == now:
        return "a recorded score, though no move does; audit the log"
    return f"the result alone, which was {was} and is now {now}"


def _words(move: Move | None, record: MatchRecord) -> str:
    return describe_action(move.phase, move.action) if move else f"no move ({record.result.reason})"

"""Plays a recorded match again with its bots, and finds where it first differs."""

from itertools import zip_longest
from typing import NamedTuple

import msgspec

from avinas_cli.errors import InputError
from avinas_cli.game.actions import PLAY, describe_action
from avinas_cli.game.records import MatchRecord
from avinas_cli.game.seats import SEATS
from avinas_cli.hosting.specs import Isolation
from avinas_cli.logs.reading import LoggedMatch
from avinas_cli.logs.replay import Move, moves_of
from avinas_cli.play.arena import Arena, RunOptions
from avinas_cli.play.league import Notify
from avinas_cli.play.logged_bots import LoggedBots


class Rerun(NamedTuple):
    difference: str | None
    changed_bots: list[str]
    output: str


def rerun_match(logged: LoggedMatch, isolation: Isolation | None, notify: Notify) -> Rerun:
    record = logged.record
    if record.seed is None:
        raise logged.place.error("the match has no seed, so it cannot be played again")
    bots = LoggedBots(logged.file)
    with Arena(bots.limits(record.seed, isolation), RunOptions(notify=notify)) as arena:
        try:
            entrants, edits = arena.find_again(record, bots)
        except InputError as error:
            fix = f"`avinas match BOT BOT --seed {record.seed}` plays these deals with any bots"
            raise logged.place.error(error.problem, fix) from None
        played = arena.play_again(record, entrants)
    again = played.record
    if record.result.detail is None:  # it may have been withheld
        again = again.without_words_of(again.players.in_order())
    return Rerun(first_difference(record, again), edits, played.output)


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

"""Seats entrants for a match or a round, and gathers what came of it."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple, Protocol

import msgspec
from msgspec import Struct

from avinas_cli.entrants.entrant import Entrant
from avinas_cli.errors import printable_lines
from avinas_cli.game.deal import Deal
from avinas_cli.game.recording import record_match
from avinas_cli.game.records import DealRecord, MatchRecord
from avinas_cli.game.rules import Terms
from avinas_cli.game.seats import SEATS
from avinas_cli.game.seeds import bot_seed
from avinas_cli.hosting.advice import advise, is_for_the_organiser
from avinas_cli.hosting.host import Host
from avinas_cli.hosting.player import Player
from avinas_cli.hosting.retrying import MOST_TRIES
from avinas_cli.hosting.specs import Fault, Guest, Isolation, Limits, ended
from avinas_cli.hosting.table import Table
from avinas_cli.logs.decoding import decode_record
from avinas_cli.logs.schedule import SIDES_IN_A_BLOCK, Round
from avinas_cli.logs.summary import Summary, summarise
from avinas_cli.play.referee import Referee


class Thinking(Struct, gc=False):
    """An entrant's time, in one seat of a match or in a whole league."""

    decisions: int = 0
    seconds: float = 0.0
    longest_seconds: float = 0.0
    cpu_seconds_between_turns: float = 0.0
    second_chances: int = 0


class Played(NamedTuple):
    record: MatchRecord
    output: str  # what the bots printed, and why one forfeited
    thinking: list[tuple[str, Thinking]]  # by seat, with its entrant
    hindered: dict[str, str]  # for an entrant that forfeited, any fix that the organiser can make


class Plan(Struct, frozen=True):
    """All that a worker needs in order to play any round of a league."""

    terms: Terms
    seed: str
    entrants: dict[str, Entrant]
    limits: Limits
    same_deals: bool
    aliased: frozenset[str]

    @property
    def is_in_blocks(self) -> bool:
        """Whether it has more isolated bots than a worker can be sure to keep at hand."""
        outside = [one for one in self.entrants.values() if not one.at(0).source.trusted]
        return self.limits.isolation is not Isolation.INLINE and len(outside) > SIDES_IN_A_BLOCK + 1


class PlayedRound(NamedTuple):
    round: Round
    lines: bytes
    summaries: list[Summary]
    outputs: dict[str, str]  # by match id
    thinking: list[tuple[str, Thinking]]
    hindered: dict[str, str]

    def records(self) -> list[MatchRecord]:
        return [decode_record(line) for line in self.lines.splitlines()]


class Onlooker(Protocol):
    """Follows a match in which people have seats."""

    def take_over(self, bots: list[Player]) -> list[Player]:
        """Returns the players whom the referee is to ask, with people in place of some bots.

        It is called again if the match must begin anew.
        """

    def after_deal(self, deal: Deal, record: DealRecord) -> None: ...


def referee_match(
    host: Host,
    terms: Terms,
    seed: str,
    match_id: str,
    entrants: Sequence[Entrant],
    onlooker: Onlooker | None = None,
) -> Played:
    """Plays one match, with `entrants` sitting N, E, S and W.

    An entrant that has no bot is a person.
    """
    guests = guests_of(entrants, seed)
    referee, table = _referee(host, terms, seed, guests, onlooker)
    if table.lost:
        referee, table = _play_again(table, terms, seed, onlooker)
    names = [entrant.name for entrant in entrants]
    record = record_match(match_id, seed, names, referee.deals, referee.keeper)
    thinking = map(
        Thinking,
        referee.decisions,
        referee.seconds,
        referee.longest,
        table.cpu_between_turns,
        table.second_chances,
    )
    advice = _advice(referee, table)
    return Played(
        record,
        _output(referee, table, names, advice),
        list(zip(names, thinking, strict=True)),
        hindered={names[referee.faulty_seat]: advice} if is_for_the_organiser(advice) else {},
    )


def guests_of(entrants: Sequence[Entrant], seed: str) -> list[Guest | Player]:
    return [
        Guest(entrant.name, entrant.at(number), seat, bot_seed(seed, seat))
        if entrant.seatings
        else Player()
        for number, (seat, entrant) in enumerate(zip(SEATS, entrants, strict=True))
    ]


def _referee(
    host: Host,
    terms: Terms,
    seed: str,
    guests: Sequence[Guest | Player],
    onlooker: Onlooker | None,
) -> tuple[Referee, Table]:
    referee, table = Referee(terms, seed), Table(host, guests)
    try:
        table.fill(terms)
    except Fault as fault:
        referee.forfeit(None, len(table.players), fault)
    else:
        table.begin()
        if onlooker:
            referee.play(onlooker.take_over(table.players), onlooker.after_deal)
        else:
            referee.play(table.players, None)
    finally:
        table.clear(referee.decisions, referee.seconds, referee.faulty_seat)
    return referee, table


def _play_again(
    table: Table, terms: Terms, seed: str, onlooker: Onlooker | None
) -> tuple[Referee, Table]:
    """Plays a match again after a fork server has died.

    That is no fault of its bot's unless it keeps happening, so the deaths are counted by seat.
    """
    losses = Counter(table.lost)
    while table.lost and max(losses.values()) < MOST_TRIES:
        table.forget()
        referee, table = _referee(table.host, terms, seed, table.guests, onlooker)
        losses.update(table.lost)
    if table.lost:
        # How far each try got was a matter of chance, so the log has none of it.
        referee = Referee(terms, seed)
        seat = min(seat for seat in losses if losses[seat] == MOST_TRIES)
        why = f"the process that starts this bot's seats died in each of {MOST_TRIES} tries"
        referee.forfeit(None, seat, ended(why))
    return referee, table


def _advice(referee: Referee, table: Table) -> str:
    if not referee.explanation or not isinstance(guest := table.guests[referee.faulty_seat], Guest):
        return ""
    said = table.printed[referee.faulty_seat][-2000:] + referee.explanation
    return advise(said, guest.seating.source, table.host.limits)


def _output(referee: Referee, table: Table, names: list[str], advice: str) -> str:
    sections = [(seat, "printed:\n" + text) for seat, text in enumerate(table.printed) if text]
    sections += [f for f in referee.failed_between_turns.items() if f[0] != referee.faulty_seat]
    if explanation := referee.explanation:
        if advice:
            explanation = f"{explanation.rstrip()}\nNote: {advice}."
        sections.append((referee.faulty_seat, explanation))
    text = ""
    for seat, section in sections:
        if isinstance(guest := table.guests[seat], Guest):
            section = guest.seating.source.without_paths(section)
        # No line of a bot's can pass for the start of a section.
        section = printable_lines(section.rstrip()).replace("\n== ", "\n == ")
        text += f"== {SEATS[seat]} ({names[seat]}) {section}\n"
    return text


def output_by_seat(text: str) -> list[tuple[int, str]]:
    parts = re.split(r"^== ([NESW]) ", text, flags=re.M)
    return [(SEATS.index(seat), part) for seat, part in zip(parts[1::2], parts[2::2], strict=True)]


def log_line(record: MatchRecord) -> bytes:
    return msgspec.json.encode(record) + b"\n"


def play_round(host: Host, plan: Plan, round_: Round) -> PlayedRound:
    seed = round_.seed(plan.seed, plan.same_deals)
    legs = []
    if plan.same_deals and plan.limits.sandboxed:  # its servers have met these cards already
        for name in round_.players(1):
            for seating in plan.entrants[name].seatings:
                host.dismiss((name, seating.source))
    for leg in (1, 2):
        entrants = [plan.entrants[name] for name in round_.players(leg)]
        legs.append(referee_match(host, plan.terms, seed, round_.match_id(leg), entrants))
    return PlayedRound(
        round_,
        b"".join([log_line(leg.record.without_words_of(plan.aliased)) for leg in legs]),
        [summarise(leg.record) for leg in legs],
        {leg.record.id: leg.output for leg in legs if leg.output},
        legs[0].thinking + legs[1].thinking,
        legs[0].hindered | legs[1].hindered,
    )

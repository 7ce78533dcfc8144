"""Seats entrants for a match or a round, and gathers what came of it."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import msgspec
from msgspec import Struct

from avinas_cli.game.rules import Terms
from avinas_cli.game.seats import SEATS
from avinas_cli.game.seeds import bot_seed
from avinas_cli.hosting.host import Host
from avinas_cli.hosting.player import Player
from avinas_cli.hosting.specs import Fault, Limits
from avinas_cli.league.entrants import Entrant
from avinas_cli.league.referee import AfterDeal, Referee
from avinas_cli.logs.recording import record_result
from avinas_cli.logs.schedule import Round
from avinas_cli.logs.schema import FORMAT, BySeat, MatchRecord
from avinas_cli.logs.summary import Summary, summarise

Thinking = tuple[str, int, float, float]  # an entrant, its decisions, their seconds, the longest


class Played(NamedTuple):
    record: MatchRecord
    output: str  # what the bots printed, and why one forfeited
    thinking: list[Thinking]  # by seat


class Plan(Struct, frozen=True):
    """All that a worker needs in order to play any round of a league."""

    terms: Terms
    seed: str
    entrants: dict[str, Entrant]
    limits: Limits


class PlayedRound(NamedTuple):
    round: Round
    lines: bytes
    summaries: list[Summary]
    outputs: dict[str, str]  # by match id
    thinking: list[Thinking]


def play_match(
    host: Host,
    terms: Terms,
    seed: str,
    match_id: str,
    entrants: Sequence[Entrant],
    people: Mapping[int, Player] | None = None,
    after_deal: AfterDeal | None = None,
) -> Played:
    """`entrants` sit N, E, S and W, except in the seats that `people` take."""
    referee = Referee(terms, seed)
    names = [entrant.name for entrant in entrants]
    players: list[Player] = []
    try:
        for number, (seat, entrant) in enumerate(zip(SEATS, entrants, strict=True)):
            if people and number in people:
                players.append(people[number])
            else:
                players.append(
                    host.seat(entrant.name, entrant.at(number), seat, bot_seed(seed, seat))
                )
    except Fault as fault:
        referee.forfeit(None, len(players), fault)
    else:
        referee.play(players, after_deal)
    finally:
        printed = [player.leave() for player in players]

    sections = [(seat, "printed:\n" + text) for seat, text in enumerate(printed) if text]
    if referee.explanation:
        sections.append((referee.faulty_seat, referee.explanation))
    output = "".join(
        f"== {SEATS[seat]} ({names[seat]}) {text.rstrip()}\n" for seat, text in sections
    )
    record = MatchRecord(
        format=FORMAT,
        id=match_id,
        rules=terms.rules,
        false_bids=terms.false_bids,
        max_deals=terms.max_deals,
        seed=seed,
        players=BySeat(*names),
        deals=referee.deals,
        result=record_result(referee.match),
    )
    thinking = zip(names, referee.decisions, referee.seconds, referee.longest, strict=True)
    return Played(record, output, list(thinking))


def log_line(record: MatchRecord) -> bytes:
    return msgspec.json.encode(record) + b"\n"


def play_round(host: Host, plan: Plan, round_: Round) -> PlayedRound:
    seed = round_.seed(plan.seed)
    legs = []
    for leg in (1, 2):
        entrants = [plan.entrants[name] for name in round_.players(leg)]
        legs.append(play_match(host, plan.terms, seed, round_.match_id(leg), entrants))
    return PlayedRound(
        round_,
        b"".join([log_line(leg.record) for leg in legs]),
        [summarise(leg.record) for leg in legs],
        {leg.record.id: leg.output for leg in legs if leg.output},
        legs[0].thinking + legs[1].thinking,
    )

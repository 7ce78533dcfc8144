"""Puts a bot through every kind of decision, and notes what would go wrong in a league."""

import math
import re
import time
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from avinas_cli.audit.findings import Kind
from avinas_cli.audit.match_audit import MatchAudit
from avinas_cli.authoring import sparring
from avinas_cli.authoring.feedback_folder import admit_as_entered, forfeited_matches, repeated
from avinas_cli.entrants.admission import for_its_author
from avinas_cli.entrants.entrant import Entrant
from avinas_cli.entrants.entries import entry_from_argument
from avinas_cli.entrants.settings import Settings
from avinas_cli.errors import InputError, clip
from avinas_cli.game.actions import BID, KNOCK, TRUMP
from avinas_cli.game.deal import Deal
from avinas_cli.game.match import FAULTS, Reason
from avinas_cli.game.rules import DEFAULT_TERMS, FalseBids, Rules, Terms
from avinas_cli.game.seats import Side
from avinas_cli.hosting.host import Host
from avinas_cli.hosting.own_lines import last_error, own_line
from avinas_cli.hosting.programs import join_command
from avinas_cli.hosting.specs import Isolation, Limits
from avinas_cli.logs.reading import LoggedMatch
from avinas_cli.logs.replay import replay_match
from avinas_cli.play.arena import Arena, RunOptions
from avinas_cli.play.league import Notify
from avinas_cli.play.rerun import first_difference
from avinas_cli.play.round import Played
from avinas_cli.play.totals import Timing
from avinas_cli.results.feedback_terms import read_feedback_terms

DECISIONS = (
    *("knock", "counter-knock", "bid", "name trumps", "lead", "follow"),
    *("lead face down", "follow a face-down lead", "stop or play on"),
)
_PATIENCE = 10  # times the matches asked for, while a rare kind of decision has not come up
_MOST_FORFEITS = 3
_MOST_REPEATS = 20  # of the matches that it forfeited in its league
FIXES = {
    Reason.CRASH: "mend that error",
    Reason.ILLEGAL_MOVE: "answer only with what the view says is legal",
    Reason.TIMEOUT: "do less work for each decision, and wait for nothing",
    Reason.FALSE_BID: "bid no more than the length of the permitted suit that it will name",
}


@dataclass
class Problem:
    kind: str
    seed: str | None
    message: str
    command: str | None
    output: str = ""
    matches: int = 1  # in which it came up
    file: str | None = None
    line: int | None = None

    @classmethod
    def of(cls, error: InputError) -> "Problem":
        file = None if error.file is None else str(error.file)
        return cls("load", None, error.explanation, None, matches=0, file=file, line=error.line)


@dataclass
class Checkup:
    name: str
    matches: int = 0
    decisions: Counter[str] = field(default_factory=Counter)
    problems: dict[str, Problem] = field(default_factory=dict)  # the first of each kind
    timing: Timing = field(default_factory=Timing)
    error: InputError | None = None  # if it could not even be loaded

    def note(self, problem: Problem) -> None:
        if self.problems.setdefault(problem.kind, problem) is not problem:
            self.problems[problem.kind].matches += 1

    def count(self, deal: Deal, action: int) -> None:
        if deal.turn & 1 == 0 and deal.forced_action() < 0:
            self.decisions[_kind_of(deal)] += 1


def _kind_of(deal: Deal) -> str:
    if deal.phase is KNOCK:
        return "counter-knock" if deal.knocks else "knock"
    if deal.phase in (BID, TRUMP):
        return "bid" if deal.phase is BID else "name trumps"
    if deal.can_lead_face_down:
        return "lead face down"
    if deal.visible_cards() != deal.played:
        return "follow a face-down lead"
    if deal.can_stop:
        return "stop or play on"
    return "follow" if deal.count_played & 3 else "lead"


class Effort(NamedTuple):
    matches: int  # to play twice
    most: int  # while a rare kind of decision has not come up
    deals: int = DEFAULT_TERMS.max_deals
    seconds: float = math.inf  # after which no more matches are begun


class _League(NamedTuple):
    folder: Path
    terms: Terms


BRIEF = Effort(2, 6, 8, 10)  # for each of many submissions


def check_bot(
    arguments: Sequence[str], settings: Settings, matches: int, league: Path | None, notify: Notify
) -> Checkup:
    """A bot that cannot be loaded has that as its one problem. Bad usage raises InputError.

    A second argument is its partner. `league` is the folder of feedback that gave the settings.
    """
    env = read_feedback_terms(league).env if league else {}
    with Arena.for_trial(settings, arguments, RunOptions(notify=notify)) as arena:
        try:
            bot = admit_as_entered(arguments, env, arena)
        except InputError as error:
            problem = Problem.of(for_its_author(error, entry_from_argument(arguments[0])))
            return Checkup(arguments[0], problems={"load": problem}, error=error)
        effort = Effort(matches, matches * _PATIENCE)
        if not league:
            return exercise(bot, arguments, arena, effort)
        checkup = exercise(bot, arguments, arena, effort, _League(league, settings.terms))
        _try_forfeits_again(checkup, bot, arguments, league, arena.host)
        return checkup


def _try_forfeits_again(
    checkup: Checkup, bot: Entrant, arguments: Sequence[str], league: Path, host: Host
) -> None:
    """A fault in a rare position would pass any trial, but the league has found such positions."""
    terms = read_feedback_terms(league)
    for logged in islice(forfeited_matches(league, terms), _MOST_REPEATS):
        for seat in repeated(bot, logged, terms, host).seats:
            if seat.kind and seat.kind not in checkup.problems:
                partner = ["--partner", *arguments[1:]] if arguments[1:] else []
                which = ["--league", str(league), "--match", logged.record.id]
                command = join_command("avinas", "check", arguments[0], *partner, *which)
                message = f"{logged.record.id}, {seat.seat}: {seat.forfeit}; {FIXES[seat.kind]}"
                file, line = _place_of(seat.output, bot)
                checkup.note(
                    Problem(seat.kind, None, message, command, seat.output, file=file, line=line)
                )
        if Reason.TIMEOUT in checkup.problems:  # each of which is a long wait
            return


def exercise(
    bot: Entrant,
    arguments: Sequence[str],
    arena: Arena,
    effort: Effort,
    league: _League | None = None,
) -> Checkup:
    """The bot sits NS against a file bot, so that `avinas match` can show any problem again."""
    rival, matches = f"{sparring.__file__}:Sparring", effort.matches
    (opponent,) = arena.admit([rival])
    if opponent.name == bot.name:
        opponent = Entrant(f"{bot.name}#2", opponent.seatings)
    seated, checkup = [bot, opponent] * 2, Checkup(bot.name)
    forfeits, deadline = 0, time.monotonic() + effort.seconds
    for number in range(effort.most):
        is_thorough = number >= matches and len(checkup.decisions) == len(DECISIONS)
        if is_thorough or time.monotonic() > deadline:
            break
        seed = f"check-{number + 1}"
        terms = league.terms if league else Terms(tuple(Rules)[number % 2], max_deals=effort.deals)
        terms = terms._replace(false_bids=FalseBids.RECORD)
        played = arena.play_match(terms, seed, seated)
        checkup.matches += 1
        checkup.timing.add(played.thinking[::2])
        list(replay_match(played.record, checkup.count))

        found = _problems(played, arena.limits.move_time)
        timed_out = played.record.result.reason is Reason.TIMEOUT
        is_due_again = number < matches and time.monotonic() < deadline
        if not timed_out and (is_due_again or "slow" in found):
            again = arena.play_match(terms, seed, seated)
            if difference := first_difference(played.record, again.record):
                found["irreproducible"] = f"{difference}; take all chance from the seeded generator"
            if not {"slow", "timeout"} & _problems(again, arena.limits.move_time).keys():
                found.pop("slow", None)  # like a timeout, it must repeat to count
        sides = [word for argument in arguments for word in (argument, rival)]
        match = ["avinas", "match", *sides, "--seed", seed]
        for kind, message in found.items():
            output = played.output if kind in FAULTS else ""
            file, line = _place_of(output, bot)
            command = join_command(*match, *_flags_to_show(kind, terms, arena.limits, league))
            checkup.note(Problem(kind, seed, message, command, output, file=file, line=line))
        forfeits += played.record.result.reason in FAULTS
        if timed_out or forfeits == _MOST_FORFEITS or ("slow" in found and number + 1 >= matches):
            break
    return checkup


def _place_of(output: str, bot: Entrant) -> tuple[str | None, int | None]:
    """The author's own last line in what a forfeit printed."""
    places = (own_line(output, seating.source) for seating in bot.seatings)
    return next((place for place in places if place[0]), (None, None))


def _flags_to_show(kind: str, terms: Terms, limits: Limits, league: _League | None) -> list[object]:
    flags: list[object] = ["--league", league.folder] if league else ["--rules", terms.rules]
    flags += ["--false-bids", "record"]
    if not league and terms.max_deals != DEFAULT_TERMS.max_deals:
        flags += ["--max-deals", terms.max_deals]
    if kind in (Reason.TIMEOUT, "slow"):
        flags += ["--move-time", f"{limits.move_time:g}"]
    if limits.isolation is not Isolation.AUTO:
        flags += ["--isolation", limits.isolation]
    if not league and not limits.allow_bundled:
        flags.append("--no-bundled")
    return [*flags, "--twice"] if kind == "irreproducible" else flags


def _problems(played: Played, move_time: float) -> dict[str, str]:
    record, result = played.record, played.record.result
    found = {}
    if result.reason in FAULTS and result.offender and result.offender.side is Side.NS:
        # A library's exception is printed with its module in front.
        raised = re.findall(
            rf"^(?:[\w.<>]+\.)?({re.escape(str(result.detail))}: .*)", played.output, re.M
        )
        said = raised[-1] if raised else result.detail
        if said == "exit":  # as a program does, whatever its error
            said = last_error(played.output.rpartition("\nNote: ")[0] or played.output) or said
        advice = re.findall(r"^Note: (.*)\.$", played.output, re.M)
        detail = f": {clip(said, 200)}" if said else ""
        fix = clip(advice[-1], 300) if advice else FIXES[result.reason]
        found[str(result.reason)] = f"deal {len(record.deals)}, {result.offender}{detail}; {fix}"
    for finding in reversed(MatchAudit(LoggedMatch(Path(), 1, record)).findings):
        if finding.kind is Kind.FALSE_BID:
            found[str(finding.kind)] = (
                f"deal {finding.deal}, {finding.seat}: {finding.message}; {FIXES[Reason.FALSE_BID]}"
            )
    longest = max(thinking.longest_seconds for _, thinking in played.thinking[::2])
    if longest > move_time / 2 and result.reason is not Reason.TIMEOUT:
        found["slow"] = (
            f"a decision took {longest:.2f} s, over half of the {move_time:g} s allowed; think less"
        )
    elif result.reason is not Reason.TIMEOUT and any(
        t.second_chances for _, t in played.thinking[::2]
    ):
        found["slow"] = "it was late, and needed a second chance; think less"
    return found

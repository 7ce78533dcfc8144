"""Tries an author's bot from its folder of feedback: on the league's terms, and in its matches."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from avinas_cli.audit.evidence import count_trumps
from avinas_cli.entrants.entrant import Entrant
from avinas_cli.entrants.settings import Settings
from avinas_cli.game.actions import BID, TRUMP, describe_action
from avinas_cli.game.deal import Deal
from avinas_cli.game.match import Reason
from avinas_cli.game.records import MatchRecord
from avinas_cli.game.seats import SEAT_NUMBER, Seat
from avinas_cli.hosting.advice import advise
from avinas_cli.hosting.host import Host
from avinas_cli.hosting.sandbox.policy import can_sandbox
from avinas_cli.hosting.specs import Isolation, Limits, Seating
from avinas_cli.logs.reading import LoggedMatch, read_log
from avinas_cli.logs.replay import trick_of
from avinas_cli.play.arena import Arena, RunOptions
from avinas_cli.play.league import Notify
from avinas_cli.play.seat_alone import UNANSWERED, Repeat, repeat_seat
from avinas_cli.results.feedback_terms import TERMS_NAME, FeedbackTerms, read_feedback_terms
from avinas_cli.results.layout import LOG_NAME
from avinas_cli.results.lookup import find_match


class SeatReport(NamedTuple):
    """Each text is a clause, or None if there is nothing of the kind."""

    seat: Seat
    decisions: int
    difference: str | None = None  # the first
    forfeit: str | None = None  # that the bot would earn now
    kind: Reason | None = None  # of that forfeit
    mended: str | None = None  # the logged forfeit, which it no longer earns
    output: str = ""


class Repetition(NamedTuple):
    match: str
    bot: str
    seats: list[SeatReport]

    @property
    def forfeits(self) -> bool:
        return any(seat.forfeit for seat in self.seats)


def league_settings(folder: Path, notify: Notify) -> Settings:
    terms = read_feedback_terms(folder)
    keys = set(Settings.__struct_fields__).intersection(terms.__struct_fields__) - {"isolation"}
    settings = Settings(**{key: getattr(terms, key) for key in keys})
    isolation = Isolation(terms.isolation)
    if isolation is Isolation.SANDBOX:
        if can_sandbox():
            return replace(settings, isolation=isolation)
        notify("warning: this system has no sandbox, so what that forbids will not show here")
        isolation = Isolation.PROCESS
    return replace(settings, isolation=isolation, allow_bundled=True)


def repeat_match(
    arguments: Sequence[str], folder: Path, match_id: str, settings: Settings, notify: Notify
) -> Repetition:
    logged = find_match(read_log(folder / LOG_NAME), match_id, None)
    terms = read_feedback_terms(folder)
    with Arena.for_trial(settings, arguments, RunOptions(notify=notify)) as arena:
        return repeated(admit_as_entered(arguments, terms.env, arena), logged, terms, arena.host)


def admit_as_entered(arguments: Sequence[str], env: dict[str, str], arena: Arena) -> Entrant:
    """A bot, and its partner if that is another, with the variables that its league gave it."""
    bots = arena.admit(arguments, env)
    return replace(bots[0], seatings=tuple(bot.at(0) for bot in bots))


def forfeited_matches(folder: Path, terms: FeedbackTerms) -> Iterator[LoggedMatch]:
    if terms.matches:
        for logged in read_log(folder / LOG_NAME):
            offender = logged.record.result.offender
            if offender and logged.record.player(offender) == terms.entrant:
                yield logged


def repeated(bot: Entrant, logged: LoggedMatch, terms: FeedbackTerms, host: Host) -> Repetition:
    if not (seated := terms.matches.get(logged.record.id)):
        raise logged.place.error(f"{TERMS_NAME} does not have this match", "get the folder again")
    if seated.move_time:
        bot = replace(
            bot, seatings=tuple(replace(s, move_time=seated.move_time) for s in bot.seatings)
        )
    reports = []
    for seat, seed in seated.seeds.items():
        number = SEAT_NUMBER[seat]
        repeat = repeat_seat(host, logged, bot, number, seed=seed, to_the_end=True)
        reports.append(_report(seat, repeat, logged.record, bot.at(number), host.limits))
    return Repetition(logged.record.id, bot.name, reports)


def _report(
    seat: Seat, repeat: Repeat, record: MatchRecord, seating: Seating, limits: Limits
) -> SeatReport:
    report = SeatReport(seat, len(repeat.answers), difference=_difference(repeat))
    if lie := next(_false_bids(repeat), None):
        return report._replace(forfeit=lie, kind=Reason.FALSE_BID)
    if fault := repeat.fault:
        to_come = [deal for deal, _ in repeat.asked[len(repeat.answers) :]]
        when = _where(to_come[0]) if to_come and record.deals else "before the first deal"
        printed = "".join(getattr(fault, "__notes__", ()))
        said = f"{printed.rstrip()}\n{fault}".strip()
        if advice := advise(said, seating.source, limits):
            said += f"\nNote: {advice}."
        output = seating.source.without_paths(said)
        return report._replace(
            forfeit=f"{fault.reason} {when.rstrip(',')}", kind=fault.reason, output=output
        )
    if record.result.offender is seat:
        return report._replace(
            mended=_no_longer(repeat, record, seating.move_time or limits.move_time)
        )
    return report


def _difference(repeat: Repeat) -> str | None:
    if (at := repeat.first_difference) is None:
        return None
    deal, action = repeat.asked[at]
    if action == UNANSWERED:
        return None
    was, now = (describe_action(deal.phase, one) for one in (action, repeat.answers[at]))
    return f"{_where(deal)} it chose {was}, and now chooses {now}"


def _no_longer(repeat: Repeat, record: MatchRecord, move_time: float) -> str:
    text = f"it no longer forfeits by {record.result.reason}"
    if deal := repeat.forfeited_in:
        answer = describe_action(deal.phase, repeat.answers[-1])
        took = f"{repeat.last_seconds:.2f} s of the {move_time:g} s allowed"
        text += f": {_where(deal)} it now chooses {answer}, in {took}"
    return text


def _false_bids(repeat: Repeat) -> Iterator[str]:
    """A suit is held against a bid only if the bot has made that same bid again."""
    same_bid_in = 0
    for (asked, logged), answer in zip(repeat.asked, repeat.answers, strict=False):
        deal = asked.copy()
        deal.act(answer)
        if asked.phase is BID:
            same_bid_in, bid = asked.number if answer == logged else 0, answer
        elif asked.phase is TRUMP and same_bid_in == asked.number:
            bid = asked.high_bid
        else:
            continue
        if bid > (held := deal.held(asked.turn)):
            why = count_trumps(deal.dealt(asked.turn), deal.named_by(asked.turn), deal.pagat)[2]
            yield f"a false bid in deal {deal.number}: it bid {bid}, and held {held}. {why[:-1]}"


def _where(deal: Deal) -> str:
    trick = trick_of(deal)
    return f"in deal {deal.number}, trick {trick}," if trick else f"in deal {deal.number}"

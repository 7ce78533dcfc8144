"""Why a deal scored as it did, and why a match ended, for somebody who has never played."""

from functools import lru_cache

from avinas_cli.display.formats.tables import counted
from avinas_cli.display.matches.replay import outcome, result_text, side_name
from avinas_cli.errors import printable
from avinas_cli.game.actions import OVER
from avinas_cli.game.deal import Deal
from avinas_cli.game.match import Reason
from avinas_cli.game.records import DealRecord, MatchRecord, Penalty
from avinas_cli.game.scoring import Sheet
from avinas_cli.game.seats import SEATS, SIDES, Side

VOID = "All four passed, so the deal is void and nobody is penalised."

UNDERSTATED = "To bid fewer than that is allowed."


def explain_stop(who_stops: str, is_pagat: bool) -> str:
    why = (
        "Under these rules the declarers may stop a deal for pips at any time, and only the tricks"
        " that are finished count."
        if is_pagat
        else "The declarers have their 61 points, and more would win no more rams."
    )
    return f"{who_stops} the deal. {why}"


def explain_cancelling(before: Sheet, penalty: Penalty) -> str:
    """Empty unless the other side held rams."""
    rams, other = penalty.rams or 0, penalty.side.other
    if not (cancelled := min(rams, before.rams(other))):
        return ""
    rest = f"the other {rams - cancelled} go" if rams - cancelled > 1 else "the other one goes"
    written = f"{rest} on the sheet" if rams > cancelled else "none goes on the sheet"
    return (
        f"Rams first cancel the other side's, so {other} lose {cancelled} of theirs, and {written}."
    )


@lru_cache(maxsize=4096)
def explain_score(
    declarers: Side,
    points: tuple[int, int],
    sevens: int,
    knocks: int,
    penalty: Penalty,
    tricks: int,
) -> str:
    """`points` are NS's and EW's, after that many `tricks`, or 0 if that is not known."""
    lost = penalty.side is declarers
    if knocks:
        outcome = "They did, and so win the deal."
        if lost:
            trick = f"trick {tricks}" if tricks else "a trick"
            outcome = f"{declarers.other} won {trick}, which ends the deal there and then."
        why = f"{declarers} knocked, which is a promise to win all eight tricks. {outcome}"
    else:
        why = (
            f"{declarers} declared, and so needed 61 of the 120 card points. They took"
            f" {points[SIDES.index(declarers)]}, and {declarers.other}"
            f" {points[SIDES.index(declarers.other)]}, so {penalty.side} lose the deal."
        )
    doubled = ["because the declarers lost"] if lost else []
    doubled += ["for the knock", "for the knock back"][:knocks]
    if sevens:
        unit, base = "ram", f"{sevens} for the {counted(sevens, 'checked seven')}"
    else:
        theirs = points[SIDES.index(penalty.side)]
        base = "1 for losing with 31 points or more"
        if theirs < 31:
            base = "2 for losing with 30 points or fewer" if theirs else "3 for taking no points"
        unit = "pip"
    taken = counted(penalty.pips or penalty.rams or 0, unit)
    sums = ", doubled ".join([base, *doubled])
    return f"{why} {unit.title()}s are a penalty, and {penalty.side} take {taken}: {sums}."


def explain_deal(deal: Deal, recorded: DealRecord, problem: str | None = None) -> str:
    if problem:
        return f"It cannot be replayed further: {problem}."
    if deal.phase is not OVER:
        return "A forfeit cut the deal short here."
    if deal.declarer < 0:
        return VOID
    penalty, points = recorded.penalty, (deal.points[0], deal.points[1])
    if penalty is None:
        return (
            f"{outcome(recorded)} It was played out only so that the cards could show a false bid."
        )
    if (
        SIDES.index(penalty.side) != deal.losers()
        or (penalty.pips or penalty.rams) != deal.penalty()
    ):
        return f"{outcome(recorded)} The play does not give that score."
    game = deal.sevens, len(deal.knocks), penalty, deal.count_played // 4
    score = explain_score(SEATS[deal.declarer].side, points, *game)
    return f"{score} {explain_cancelling(deal.sheet, penalty)}".rstrip()


def explain_ending(record: MatchRecord) -> str:
    result = record.result
    if result.offender:
        return f"{result_text(record)} A forfeit loses the whole match, whatever the score."
    full = max(SIDES, key=result.pips.of)
    why = f"{full} reached {result.pips.of(full)} pips, and 12 end the match."
    if result.reason is Reason.DEAL_LIMIT:
        why = f"The match reached its limit of {counted(record.max_deals, 'deal')}."
    if result.winner is None:
        return f"{why} With no rams and equal pips, it is a draw."
    losers, rams = result.winner.other, result.rams.of(result.winner.other)
    if result.reason is Reason.CATS:
        how = f"{result.winner} have no pips, so {losers} are cats and lose, whatever the rams."
    elif rams:
        how = f"Rams then decide it, and {losers} hold {counted(rams, 'ram')}."
    else:
        how = f"Neither side holds a ram, so {losers} lose for having more pips."
    return printable(f"{result.winner} ({side_name(record, result.winner)}) win. {why} {how}")

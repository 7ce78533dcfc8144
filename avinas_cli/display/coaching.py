"""The review of a person's deal or match, in sentences."""

from avinas_cli.display.replay import penalty_text, result_text
from avinas_cli.display.table_talk import SEAT_NAMES, sign
from avinas_cli.display.tables import counted
from avinas_cli.game.records import MatchRecord
from avinas_cli.play.person.coach import DealReview
from avinas_cli.play.person.lost_on_purpose import BetterLost
from avinas_cli.play.person.saved_game import DealNote
from avinas_cli.solver.grading import Grade

_COMPARISONS = {1: "worse than you", 0: "no better and no worse", -1: "better than you"}


def card_remarks(review: DealReview) -> list[str]:
    remarks = [*map(_mistake, review.mistakes), *map(_bad_luck, review.unlucky)]
    if review.deal.declarer < 0 or review.mistakes:
        return remarks
    return ["By what you knew, none of your cards was a mistake.", *remarks]


def _choice(card: str | None) -> str:
    return "to stop" if card == "stop" else sign(str(card))


def _place(grade: Grade) -> str:
    """It names the seat only where several people play."""
    return ", ".join(filter(None, (f"Trick {grade.trick}", grade.player)))


def _mistake(grade: Grade) -> str:
    return (
        f"{_place(grade)}: {_choice(grade.card)} was a mistake. By what you knew,"
        f" {_choice(grade.likelier)} wins an extra {grade.chance_lost:.0%} of the possible deals."
    )


def _bad_luck(grade: Grade) -> str:
    verdict = "bad luck: you could not have known"
    if grade.verdict == "unclear":
        verdict = "hard to tell from what you knew"
    found = (
        f"with open cards, {_choice(grade.better)} wins the deal and {_choice(grade.card)} does not"
    )
    return f"{_place(grade)}: {found}. That was {verdict}."


def why_to_lose(lost: BetterLost) -> str:
    side, sheet = lost.side, lost.before
    opening = f"For {side} this deal was better lost than won."
    if lost.thrower and not lost.has_lost:
        opening = (
            f"{SEAT_NAMES[lost.thrower]} gave points away, and may have meant to lose this deal."
        )
    elif lost.thrower:
        opening = f"{SEAT_NAMES[lost.thrower]} played to lose this deal, on purpose."
    why = (
        f"{side} hold rams, and so want the match to go on: pips for {side.other} would end it"
        " sooner."
    )
    if rams := sheet.rams(side.other):
        why = (
            f"{side.other} hold {counted(rams, 'ram')}, so {side} want the match to end, and 12"
            " pips on either side end it."
        )
    elif not sheet.rams(side):
        why = "Pips bring the end of the match nearer, and decide which side is safe from cats."
    if lost.is_for_rams:
        worth = (
            f"{side} can expect {lost.if_lost:+.2f} rams, and by winning only {lost.if_won:+.2f}"
        )
    else:
        worth = (
            f"{side} win the match {lost.if_lost:.0%} of the time, and by winning the deal"
            f" {lost.if_won:.0%}"
        )
    return f"{opening} {why} By taking {counted(lost.pips, 'pip')}, {worth}."


def stand_in_remarks(review: DealReview) -> list[str]:
    if not (record := review.stand_in):
        return []
    result = penalty_text(record.penalty) if record.penalty else "all four passed."
    comparison = _COMPARISONS[review.against_stand_in]
    return [f"In your seat, with the same cards, expert did {comparison}: {result}"]


def match_remarks(notes: list[DealNote]) -> list[str]:
    if not notes:
        return []
    mistakes, unlucky = sum(one.mistakes for one in notes), sum(one.unlucky for one in notes)
    results = [note.against_stand_in for note in notes]
    worst = max(range(len(notes)), key=lambda at: notes[at].mistakes)
    where = f" Deal {worst + 1} had the most." if mistakes else ""
    return [
        f"By what you knew, you made {counted(mistakes, 'mistake')} in"
        f" {counted(len(notes), 'deal')}.{where}"
        f" Bad luck, or a close choice, cost a won deal {counted(unlucky, 'time')}.",
        f"You did better than expert in your seat in {counted(results.count(1), 'deal')},"
        f" worse in {results.count(-1)}, and the same in {results.count(0)}."
        " The bots have some chance in their play, so a small difference is luck.",
    ]


def stand_in_match_remark(record: MatchRecord) -> str:
    return f"The whole match, on the same cards with expert in your seat: {result_text(record)}"

"""The review of a person's deal or match, in sentences."""

from avinas_cli.display.authors.grades import choice_text, why_a_mistake
from avinas_cli.display.formats.tables import counted
from avinas_cli.display.matches.replay import penalty_text, result_text
from avinas_cli.display.person.table_talk import SEAT_NAMES, advice_text, with_signs
from avinas_cli.game.actions import PLAY, spell_action
from avinas_cli.game.match import Reason
from avinas_cli.game.records import MatchRecord
from avinas_cli.game.rules import PlayedFor
from avinas_cli.game.view import View
from avinas_cli.play.person.coach import DealReview
from avinas_cli.play.person.lost_on_purpose import BetterLost
from avinas_cli.play.person.saved_game import DealNote
from avinas_cli.solver.grading import BAD_LUCK, GIVEN_BACK, MISTAKE, UNCLEAR, Grade
from avinas_cli.solver.hints import Hint
from avinas_cli.solver.kinds_of_mistake import FALSE_BID
from avinas_cli.solver.stakes import Stakes
from avinas_cli.solver.valuation import Value

_TELLING_SHARE = 0.1
_COMPARISONS = {1: "worse than you", 0: "no better and no worse", -1: "better than you"}


def choice_remarks(review: DealReview) -> list[str]:
    remarks = [_remark(grade) for grade in review.grades if grade.verdict]
    unjudged = sum(grade.equity_lost is None for grade in review.grades)
    if not review.with_verdict(MISTAKE) and unjudged < len(review.grades):
        which = "the choices that could be judged" if unjudged else "your choices"
        remarks.insert(0, f"By what you knew, none of {which} was a mistake.")
    if unjudged:
        remarks.append(
            f"{counted(unjudged, 'choice')} got no verdict: either nothing was at stake, or the"
            " figures cannot tell a good choice from a bad one there."
        )
    return remarks


def _remark(grade: Grade) -> str:
    """It names the seat only where several people play."""
    place = f"Trick {grade.trick}" if grade.trick else "Before the play"
    place, choice = (
        ", ".join(filter(None, (place, grade.player))),
        choice_text(grade.phase, grade.card),
    )
    if grade.verdict == MISTAKE:
        why = why_a_mistake(grade)
        because = f": {why}" if grade.kind == FALSE_BID else f". By what you knew, {why}"
        return with_signs(f"{place}: {choice} was a mistake{because}.")
    verdict = {
        BAD_LUCK: "That was bad luck: you could not have known.",
        UNCLEAR: "That was hard to tell from what you knew.",
        GIVEN_BACK: "But the other side gave it back.",
    }[str(grade.verdict)]
    found = f"with open cards, {grade.better} wins the deal and {choice} does not"
    return with_signs(f"{place}: {found}. {verdict}")


def hint_text(view: View, hint: Hint) -> str:
    """What to do, and one line on why."""
    advice = f"Hint: {advice_text(view.phase, hint.action)}."
    if hint.is_in_vain:
        return f"{advice} But your false bid has lost the match, whatever you do now."
    if not hint.values:
        return f"{advice} {_aim(view, hint)}"
    (_, own), *others = hint.values.items()
    if not others:
        return f"{advice} It is the only honest choice."
    margin = Stakes(view).negligible
    worse = [pair for pair in others if pair[1].worth <= own.worth - margin]
    if not worse or any(value.worth >= own.worth + margin for _, value in others):
        return f"{advice} Nothing else is clearly better. After it, {_prospect(view, own)}."
    safer = [pair for pair in worse if pair[1].share_won > own.share_won + _TELLING_SHARE]
    if safer and view.sevens:
        advice += " That risks the deal, for the sake of the match."
    elif safer and view.phase is PLAY:
        advice += " That plays to lose this deal, which is better for the match."
    rival, theirs = max(safer or worse, key=lambda pair: pair[1])
    other = choice_text(view.phase, spell_action(view.phase, rival))
    figures = f"{theirs.share_won:.0%} and {_worth_text(view, theirs.worth)}"
    return with_signs(f"{advice} Then {_prospect(view, own)}. With {other} it is {figures}.")


def _prospect(view: View, value: Value) -> str:
    deal = f"you win {value.share_won:.0%} of the deals that were tried"
    if view.played_for is PlayedFor.MATCHES:
        return f"{deal}, and the match {_worth_text(view, value.worth)} of the time"
    return f"{deal}, and can expect {_worth_text(view, value.worth)}"


def _aim(view: View, hint: Hint) -> str:
    """Where no choice can be valued: which ending of the deal to play for."""
    measure = (
        "your chance in the match" if view.played_for is PlayedFor.MATCHES else "your prospect"
    )
    wins, losses = (
        [one.worth for one in hint.endings if one.is_won == won] for won in (True, False)
    )
    if not wins or not losses:
        least, most = (_worth_text(view, pick(wins or losses)) for pick in (min, max))
        return f"Only the number of pips is in doubt. It puts {measure} between {least} and {most}."
    after_win, after_loss = _worth_text(view, max(wins)), _worth_text(view, max(losses))
    figures = f"At best, {measure} is {after_win} after a win, and {after_loss} after a loss."
    if view.phase is not PLAY:
        return f"That is expert's choice. Suppose that your side declares. {figures}"
    if max(losses) >= max(wins) + Stakes(view).negligible:
        return f"This is playing to lose the deal. {figures}"
    return f"That is expert's choice. {figures}"


def _worth_text(view: View, worth: float) -> str:
    return f"{worth:.1%}" if view.played_for is PlayedFor.MATCHES else f"{worth:+z.2f} rams"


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
    return [f"In your seat, with the same cards, expert did {comparison}. In its deal, {result}"]


def match_remarks(notes: list[DealNote]) -> list[str]:
    if not notes:
        return []
    mistakes, unlucky = sum(one.mistakes for one in notes), sum(one.unlucky > 0 for one in notes)
    results = [note.against_stand_in for note in notes]
    where = f" Deal {worst_deal(notes)} had the most." if mistakes else ""
    return [
        f"By what you knew, you made {counted(mistakes, 'mistake')} in"
        f" {counted(len(notes), 'deal')}.{where}"
        f" You lost {counted(unlucky, 'deal')} by bad luck or a close choice.",
        f"You did better than expert in your seat in {counted(results.count(1), 'deal')},"
        f" worse in {results.count(-1)}, and the same in {results.count(0)}."
        " The bots have some chance in their play, so a small difference is luck.",
    ]


def worst_deal(notes: list[DealNote]) -> int:
    return 1 + max(range(len(notes)), key=lambda at: notes[at].mistakes)


def timeout_remarks(record: MatchRecord, move_time: float) -> list[str]:
    """Why a bot lost on time, for somebody who did not write it."""
    if record.result.reason is not Reason.TIMEOUT or not (seat := record.result.offender):
        return []
    return [
        f"A bot may think for {move_time:g} s about each move, and {SEAT_NAMES[seat]} took longer."
        " It is nothing that you did. To give the bots more time, begin a match with"
        f" --move-time {4 * move_time:g}."
    ]


def stand_in_match_remark(record: MatchRecord) -> str:
    return f"The whole match, on the same cards with expert in your seat: {result_text(record)}"

"""The words for a graded choice, wherever it is shown."""

from avinas_cli.game.actions import BID, KNOCK, TRUMP, Phase
from avinas_cli.game.cards import Suit
from avinas_cli.game.rules import PlayedFor
from avinas_cli.solver.grading import MISTAKE, Grade
from avinas_cli.solver.kinds_of_mistake import FALSE_BID


def choice_text(phase: Phase, word: str | None) -> str:
    """The action with that word, as a noun: "QC", "bidding 5", "naming hearts"."""
    if phase is KNOCK:
        return "knocking" if word == "knock" else "not knocking"
    if phase is BID:
        return "passing" if word == "pass" else f"bidding {word}"
    if phase is TRUMP:
        return f"naming {Suit(str(word)).name.lower()}"
    return "stopping" if word == "stop" else str(word)


def equity_text(amount: float, played_for: PlayedFor) -> str:
    return f"{amount:.1%}" if played_for is PlayedFor.MATCHES else f"{amount:.2f} rams"


def why_a_mistake(grade: Grade) -> str:
    """A clause such as "QC adds 3.1% to the chance of winning the match"."""
    lost = equity_text(grade.equity_lost or 0, grade.played_for)
    is_for_matches = grade.played_for is PlayedFor.MATCHES
    if grade.kind == FALSE_BID:
        cost = f"a {lost} chance of winning the match" if is_for_matches else lost
        return (
            f"the bid is false, and a forfeit costs {cost}"
            if grade.equity_lost
            else "the bid is false"
        )
    gain = f"{lost} to the chance of winning the match" if is_for_matches else f"{lost} on average"
    return (
        f"{choice_text(grade.phase, grade.likelier)} {'adds' if is_for_matches else 'gains'} {gain}"
    )


Mark = tuple[int, str, str, str | None]  # for the viewer: a deal, a card, why, and the better card


def mistake_marks(grades: list[Grade]) -> list[Mark]:
    marks = []
    for one in (one for one in grades if one.verdict == MISTAKE and one.trick):
        choice = "To stop" if one.card == "stop" else one.card
        text = f"{choice} is a mistake: by what {one.seat} knew, {why_a_mistake(one)}."
        marks.append((one.deal, one.card, text, one.likelier))
    return marks

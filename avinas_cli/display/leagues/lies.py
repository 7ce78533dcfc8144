"""The evidence of a false bid, and what an entrant's false bids have in common, in sentences."""

from collections.abc import Iterator

from avinas_cli.audit.findings import Evidence, Gain, Slip
from avinas_cli.display.formats.tables import Row, counted
from avinas_cli.game.rules import PlayedFor
from avinas_cli.game.seats import SIDES

_SLIPS = {
    Slip.LONGEST_SUIT: "counting the barred longest suit",
    Slip.OTHER_SUIT: "naming another suit than it had counted",
    Slip.COUNTED_TWICE: "counting the suit's own queen and jack twice",
    Slip.EVERY_SEVEN: "counting every seven as a trump",
}


def rate_text(rate: float | None) -> str:
    return "–" if rate is None else f"{rate:.1%}"


def proof_text(evidence: Evidence) -> str:
    trick = evidence.provable_after_trick
    if trick is None:
        return "The public cards, as far as they go, do not prove it."
    when = f"after trick {trick}" if trick else "before the first lead"
    return f"The table could prove it from public cards {when}."


def evidence_lines(evidence: Evidence) -> list[str]:
    sheet = "; ".join(
        f"{side} {counted(evidence.pips.of(side), 'pip')}, {counted(evidence.rams.of(side), 'ram')}"
        for side in SIDES
    )
    cards = "The hand" if len(evidence.hand.split()) == 8 else "Its known cards"
    return [
        f"{cards}: {evidence.hand or 'none'}.",
        evidence.explanation,
        proof_text(evidence),
        f"The sheet stood at: {sheet}.",
        *kind_of_lie(evidence),
        evidence.replay,
    ]


def kind_of_lie(evidence: Evidence) -> Iterator[str]:
    if evidence.slips:
        yield f"A slip would explain it: {', or '.join(_SLIPS[one] for one in evidence.slips)}."
    elif evidence.slips is not None:
        yield "No usual slip in counting explains it."
    if (gain := evidence.gain) and not (gain.if_won or gain.if_lost or evidence.bid_to_lose):
        yield "At this score it had nothing to gain."
    elif gain:
        yield (
            f"Winning the deal would change its side's {_stake(gain)} by"
            f" {_change(gain, gain.if_won)}, and losing it by {_change(gain, gain.if_lost)}."
        )
        if evidence.bid_to_lose and gain.if_lost > max(gain.if_won, 0):
            yield "So it may have bid in order to lose."
        elif evidence.bid_to_lose:
            yield "It was ahead on rams near the end, and may have bid to lose and so play on."
    if not evidence.is_offence:
        yield "It is no offence under the pagat rules, since it was not the declarer's."


def _stake(gain: Gain) -> str:
    return "chance in the match" if gain.played_for is PlayedFor.MATCHES else "expected rams"


def _change(gain: Gain, change: float) -> str:
    return f"{change:+z.1%}" if gain.played_for is PlayedFor.MATCHES else f"{change:+z.2f}"


def about_lies(row: Row) -> str:
    """How many false bids an entrant's row has, and what they look like."""
    lies, to_lose, slip = row["false_bids"], row["bids_to_lose"], row["slip"]
    sentences = [f"{counted(lies, 'false bid')} in {counted(row['bids'], 'bid')}."]
    if row["pattern"] == "bids-to-lose":
        sentences.append(
            f"It looks like bidding in order to lose: {to_lose} of the {lies} came at a score where"
            " a cheat may want that."
        )
    elif row["pattern"] == "miscounts":
        sentences.append("It looks like a bug.")
    elif row["pattern"]:
        sentences.append("No one slip in counting explains them, and they are not bids to lose.")
    else:
        sentences.append("That is too few to tell a bug from a cheat.")
    if slip:
        sentences.append(
            f"One slip explains {'it' if lies == 1 else 'all of them'}: {_SLIPS[slip]}."
        )
    if harmless := lies - row["offences"]:
        sentences.append(f"Under the pagat rules, {harmless} of {lies} broke no rule.")
    return " ".join(sentences)

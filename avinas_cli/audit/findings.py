"""What an audit reports."""

from enum import StrEnum

from msgspec import Struct

from avinas_cli.game.records import BySide
from avinas_cli.game.rules import PlayedFor
from avinas_cli.game.seats import Seat


class Kind(StrEnum):
    FALSE_BID = "false-bid"
    ILLEGAL_MOVE = "illegal-move"
    WRONG_DEAL = "wrong-deal"
    WRONG_SCORE = "wrong-score"
    WRONG_MATCH = "wrong-match"
    MISSING_MATCH = "missing-match"
    REPEATED_MATCH = "repeated-match"
    WRONG_SEAL = "wrong-seal"
    WRONG_PAIRING = "wrong-pairing"
    WRONG_FILE = "wrong-file"
    OUTSIDE_INFORMATION = "outside-information"
    HOLDS_SEED = "holds-seed"
    UNDERSTATED_BID = "understated-bid"
    UNPROVEN_BID = "unproven-bid"
    MISSING_FILE = "missing-file"
    MAY_HOLD_SEED = "may-hold-seed"
    PEEKING = "peeking"
    THROWING = "throwing"
    UNREPEATABLE = "unrepeatable"
    EDITED_BOT = "edited-bot"
    CANNOT_RUN_ALONE = "cannot-run-alone"


NOTES = frozenset(tuple(Kind)[tuple(Kind).index(Kind.UNDERSTATED_BID) :])


class Slip(StrEnum):
    """A way of miscounting trumps."""

    LONGEST_SUIT = "longest-suit"
    OTHER_SUIT = "other-suit"
    COUNTED_TWICE = "counted-twice"
    EVERY_SEVEN = "every-seven"


class Gain(Struct, frozen=True):
    """What declaring would have added to the liar's match equity, had the lie gone unpunished."""

    played_for: PlayedFor  # for matches the figures are chances of winning, and otherwise rams
    if_won: float
    if_lost: float


class Evidence(Struct):
    hand: str
    suit: str  # the one named, or for another bidder its longest permitted suit
    counted: str  # the cards that make up `held`
    provable_after_trick: int | None  # 0 is before the first lead; None is never
    pips: BySide  # the score sheet when the bid was made
    rams: BySide
    replay: str
    explanation: str
    slips: list[Slip] | None  # each that would explain it; None if the hand is not known
    gain: Gain | None  # None if the score sheet is not known, as is the next
    bid_to_lose: bool | None
    is_offence: bool


class Finding(Struct, kw_only=True, omit_defaults=True):
    """One thing that an audit found. What does not apply to its `kind` is None."""

    kind: Kind
    file: str | None = None
    line: int | None = None
    match: str | None = None
    deal: int | None = None
    seat: Seat | None = None
    player: str | None = None
    bid: int | None = None
    held: int | None = None
    p_value: float | None = None
    message: str
    evidence: Evidence | None = None
    trick: int | None = None
    ruling: int | None = None  # by which its match no longer counts
    gainer: str | None = None  # to whom the player may have thrown its matches


def is_a_flaw(finding: Finding) -> bool:
    """Whether the records themselves are at fault. A false bid is a true record of a lie."""
    return finding.kind not in NOTES and finding.kind is not Kind.FALSE_BID

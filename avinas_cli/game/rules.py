"""The two rule sets, and the terms on which a match is played."""

import operator
from enum import StrEnum
from typing import NamedTuple, TypeVar

Word = TypeVar("Word", bound=StrEnum)

MOST_DEALS = 10_000
MOST_STAKE = 1000


class Rules(StrEnum):
    """The two rule sets, which differ on bidding, stopping and false bids."""

    BELARUSIAN = "belarusian"
    PAGAT = "pagat"


class FalseBids(StrEnum):
    """Whether a false bid loses the match, or is only recorded."""

    FORFEIT = "forfeit"
    RECORD = "record"


class PlayedFor(StrEnum):
    """What counts in the standings: matches won, or rams."""

    MATCHES = "matches"
    RAMS = "rams"


class Terms(NamedTuple):
    rules: Rules = Rules.BELARUSIAN
    false_bids: FalseBids = FalseBids.FORFEIT
    max_deals: int = 200
    played_for: PlayedFor = PlayedFor.MATCHES
    match_stake: int = 0


DEFAULT_TERMS = Terms()


def read_terms(
    rules: str, false_bids: str, max_deals: int, played_for: str, match_stake: int
) -> Terms:
    """Returns the terms that these values give. Raises ValueError for one that is out of range."""
    if not 1 <= operator.index(max_deals) <= MOST_DEALS:
        raise ValueError(f"max_deals must be from 1 to {MOST_DEALS:,}")
    if not 0 <= operator.index(match_stake) <= MOST_STAKE:
        raise ValueError(f"match_stake must be from 0 to {MOST_STAKE:,}")
    return Terms(
        read_word("rules", rules, Rules),
        read_word("false_bids", false_bids, FalseBids),
        int(max_deals),
        read_word("played_for", played_for, PlayedFor),
        int(match_stake),
    )


def read_word(name: str, value: object, kind: type[Word]) -> Word:
    """Returns the choice that a word names, in any letter case. Raises ValueError."""
    if str(value).upper() not in kind.__members__:
        raise ValueError(f"{name} must be {' or '.join(kind)}, not {value!r}")
    return kind[str(value).upper()]

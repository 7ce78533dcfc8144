"""The two rule sets, and the terms on which a match is played."""

import operator
from enum import StrEnum
from typing import NamedTuple

MOST_DEALS = 10_000


class Rules(StrEnum):
    """The two rule sets, which differ on bidding, stopping and false bids."""

    BELARUSIAN = "belarusian"
    PAGAT = "pagat"


class FalseBids(StrEnum):
    """Whether a false bid loses the match, or is only recorded."""

    FORFEIT = "forfeit"
    RECORD = "record"


class Terms(NamedTuple):
    rules: Rules = Rules.BELARUSIAN
    false_bids: FalseBids = FalseBids.FORFEIT
    max_deals: int = 200


DEFAULT_TERMS = Terms()


def read_terms(rules: str, false_bids: str, max_deals: int) -> Terms:
    """Raises ValueError."""
    for name, value, kind in (("rules", rules, Rules), ("false_bids", false_bids, FalseBids)):
        if str(value).upper() not in kind.__members__:
            raise ValueError(f"{name} must be {' or '.join(kind)}, not {value!r}")
    if not 1 <= operator.index(max_deals) <= MOST_DEALS:
        raise ValueError(f"max_deals must be from 1 to {MOST_DEALS:,}")
    return Terms(Rules(rules.lower()), FalseBids(false_bids.lower()), int(max_deals))

"""The two rule sets, and the terms on which a match is played."""

from enum import StrEnum
from typing import NamedTuple

MOST_DEALS = 10_000


class Rules(StrEnum):
    BELARUSIAN = "belarusian"
    PAGAT = "pagat"


class FalseBids(StrEnum):
    FORFEIT = "forfeit"
    RECORD = "record"


class Terms(NamedTuple):
    rules: Rules = Rules.BELARUSIAN
    false_bids: FalseBids = FalseBids.FORFEIT
    max_deals: int = 200


DEFAULT_TERMS = Terms()

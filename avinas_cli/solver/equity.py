"""Match equity: what a score sheet is worth, if the deals to come end as deals usually do."""

import operator
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from avinas_cli.game.rules import PlayedFor, Terms
from avinas_cli.game.scoring import Sheet
from avinas_cli.game.seats import SIDE_NUMBER, SIDES, Side

# Of a thousand deals that `heuristic` plays, how many end with each penalty. The rest are void.
PIP_PENALTIES = {1: 122, 2: 138, 3: 6, 4: 17, 6: 1}
RAM_PENALTIES = {1: 255, 2: 317, 3: 21, 4: 87, 6: 15}
HORIZON = 100  # deals; a limit that is further off is as good as none
_MOST_LEAD = 64  # in rams; a greater one wins no more often
_MOST_PIPS = 17

# By what is asked (the chance, then the rams), our pips, their pips, and their rams less ours.
Table = NDArray[np.float32]


class Equity(NamedTuple):
    """What a side can expect of its match."""

    chance: float  # of winning it, with a draw as a half
    rams: float  # that it is paid at the end, or minus those that it pays


def match_equity(sheet: Sheet, side: Side | str, deals_left: int | None = None) -> Equity:
    """What this sheet is worth to a side, between equal players.

    `deals_left` is how many more the deal limit allows; by default there is no limit.
    """
    if side not in SIDE_NUMBER:
        raise ValueError(f"a side is NS or EW, and not {side!r}")
    if not isinstance(sheet, Sheet):
        raise TypeError("the first argument is a Sheet, such as view.sheet")
    if deals_left is not None and operator.index(deals_left) < 0:
        raise ValueError("deals_left must be 0 or more")
    us = SIDES[SIDE_NUMBER[side]]
    ours, theirs = (min(sheet.pips(one), _MOST_PIPS) for one in (us, us.other))
    lead = sheet.rams(us.other) - sheet.rams(us)
    within = max(-_MOST_LEAD, min(lead, _MOST_LEAD))
    left = 0 if sheet.is_final else min(HORIZON if deals_left is None else deals_left, HORIZON)
    chance, rams = _table(left)[:, ours, theirs, within + _MOST_LEAD].tolist()
    return Equity(round(chance, 6), round(rams * (lead / within if within else 1), 4) + 0.0)


@lru_cache(maxsize=1 << 14)
def worth(sheet: Sheet, side: Side, terms: Terms, deal_number: int) -> float:
    """What a side can expect once that deal has left this sheet, in what the match is played for.

    That is its chance of winning, or else the rams that it is paid, with the match's stake.
    """
    equity = match_equity(sheet, side, max(terms.max_deals - deal_number, 0))
    if terms.played_for is PlayedFor.MATCHES:
        return equity.chance
    return equity.rams + terms.match_stake * (2 * equity.chance - 1)


@cache
def _table(deals_left: int) -> Table:
    return _one_deal_earlier(_table(deals_left - 1)) if deals_left else _final_table()


def _final_table() -> Table:
    pips, leads = np.arange(_MOST_PIPS + 1), np.arange(-_MOST_LEAD, _MOST_LEAD + 1)
    ours, theirs, lead = np.meshgrid(pips, pips, leads, indexing="ij")
    is_cats = (np.maximum(ours, theirs) >= 12) & (np.minimum(ours, theirs) == 0)
    paid = np.where(is_cats, 0, lead)
    chance = (1 + np.sign(np.where(paid, paid, theirs - ours))) / 2
    return np.stack([chance, paid]).astype(np.float32)


def _one_deal_earlier(after: Table) -> Table:
    """Either side is as likely as the other to take each penalty."""
    live, leads = after[:, :12, :12], np.arange(2 * _MOST_LEAD + 1)
    gain = np.zeros_like(live)
    for pips, count in PIP_PENALTIES.items():
        ours, theirs = after[:, pips : pips + 12, :12], after[:, :12, pips : pips + 12]
        gain += count / 2000 * (ours + theirs - 2 * live)
    for rams, count in RAM_PENALTIES.items():
        more, fewer = (live.take(leads + swing, axis=3, mode="clip") for swing in (rams, -rams))
        gain += count / 2000 * (more + fewer - 2 * live)
    before = after.copy()
    before[:, :12, :12] += gain
    return before

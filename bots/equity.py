"""Match equity: what a score sheet is worth, and so what a deal is played for.

A table gives our expected result by our pips, their pips, and their rams less ours. The result is
1 for a match won and -1 for one lost, or else the rams that we are paid.
"""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]
Ints = NDArray[np.int64]

MOST_PIPS, MOST_RAMS = 17, 40
PIP_PENALTIES = np.array([1, 2, 3, 4, 6])
RAM_PENALTIES = np.array([1, 2, 4, 8, 8])  # for each seven; as many places as there are for pips
_NONE = np.zeros(5, np.int64)


def grid() -> tuple[Ints, ...]:
    """Our pips, their pips and our lead in rams, at each place of a table."""
    pips, leads = np.arange(MOST_PIPS + 1), np.arange(-MOST_RAMS, MOST_RAMS + 1)
    return tuple(np.meshgrid(pips, pips, leads, indexing="ij"))


def final_table(for_rams: bool) -> Floats:
    """If the match ends on that sheet."""
    ours, theirs, lead = grid()
    is_cats = (np.maximum(ours, theirs) >= 12) & (np.minimum(ours, theirs) == 0)
    lead = np.where(is_cats, 0, lead)
    result = lead if for_rams else np.sign(np.where(lead, lead, theirs - ours))
    return np.asarray(result, np.float32)


def stakes_of(table: Floats, ours: Ints, theirs: Ints, lead: Ints, sevens: Ints) -> Floats:
    """A row for each sheet: what we gain if they take each of five penalties, and then if we do.

    It is scaled so that an ordinary deal is worth about 1, and rounded to 128ths.
    """
    gains = gains_of(table, ours, theirs, np.clip(lead, -24, 24), sevens)
    spread = np.maximum(gains.max(axis=1), 0) - np.minimum(gains.min(axis=1), 0)
    scale = np.where(sevens, gains[:, 1] - gains[:, 6], spread) / 2
    scaled = gains / np.maximum(scale, 1e-6)[:, None]
    return np.asarray(np.rint(np.clip(scaled, -6, 6) * 128) / 128, np.float32)


def gains_of(table: Floats, ours: Ints, theirs: Ints, lead: Ints, sevens: Ints) -> Floats:
    ours, theirs, lead, sevens = (column[:, None] for column in (ours, theirs, lead, sevens))
    rams, is_for_pips = sevens * np.concatenate((RAM_PENALTIES, -RAM_PENALTIES)), sevens == 0
    after = table[
        ours + is_for_pips * np.concatenate((_NONE, PIP_PENALTIES)),
        theirs + is_for_pips * np.concatenate((PIP_PENALTIES, _NONE)),
        np.clip(lead + rams, -MOST_RAMS, MOST_RAMS) + MOST_RAMS,
    ]
    # A ram always counts for a little, even where the match is as good as decided.
    return np.asarray(after - table[ours, theirs, lead + MOST_RAMS] + rams / 2**14, np.float32)


def for_opponents(stakes: Floats) -> Floats:
    return -np.roll(stakes, 5, axis=-1)


def wants_to_knock(
    stakes: Floats, sweep: Floats, declaring: NDArray[np.bool_]
) -> NDArray[np.bool_]:
    """`sweep` is the chance that the declarers take every trick."""
    won, lost = stakes[:, :5].T, stakes[:, 5:].T
    # A knock that fails has been knocked back about half the time.
    knock = sweep * won[1] + (1 - sweep) * (lost[2] + lost[3]) / 2 - won[0]
    back = sweep * (lost[2] - lost[1]) + (1 - sweep) * (won[3] - won[2]) / 2  # halved, for caution
    return np.asarray(np.where(declaring, knock, back) > 0)

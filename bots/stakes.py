"""What a deal's outcome does to the score sheet, and what a sheet is worth."""

import math

from avinas_cli import Sheet, Side, View


def after_pips(sheet: Sheet, declarers: Side, points: int, defenders_points: int) -> Sheet:
    """The sheet after a no-sevens game; the points add up to 120 unless it was stopped."""
    return sheet.after_deal(declarers, points, defenders_points=defenders_points)


def after_stop(view: View) -> Sheet:
    """The sheet if this seat stops a no-sevens game now."""
    return after_pips(view.sheet, view.side, view.points(view.side), view.points(view.side.other))


def after_rams(view: View, declarers: Side, won: bool, knocks: int) -> Sheet:
    return view.sheet.after_deal(declarers, 120 * won, sevens=view.sevens, knocks=knocks)


def prospects(sheet: Sheet, view: View, edge: float) -> float:
    """A rough chance of winning the match from `sheet`, for a side that gains `edge` rams a game.

    Rams wander at random until the pips end the match. Only arithmetic that is exact on every
    machine is used, so that no move depends on a maths library.
    """
    us, them = view.side, view.side.other
    deals_left = view.max_deals - view.deal_number
    if sheet.is_final or not deals_left:
        return 0.5 if sheet.leader is None else float(sheet.leader is us)
    ours, theirs = sheet.pips(us), sheet.pips(them)
    games = min(2.0 * (12 - max(ours, theirs)) + 1.5, 0.7 * deals_left)  # sevens games to come
    lead = sheet.rams(them) - sheet.rams(us) + edge * games + 0.03 * (theirs - ours)
    z = lead / (2.5 * math.sqrt(games))
    by_rams = 0.5 + 0.5 * z / math.sqrt(1.1 + z * z)
    we_give_cats = 0.0 if ours else _chance_of_cats(theirs)
    they_give_cats = 0.0 if theirs else _chance_of_cats(ours)
    return we_give_cats + (1 - we_give_cats - they_give_cats) * by_rams


def _chance_of_cats(pips: int) -> float:
    """That a side with these pips reaches 12 before the other takes any."""
    return math.prod([0.75] * (13 - pips))

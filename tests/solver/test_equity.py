import statistics
from collections import defaultdict

import pytest

from avinas_cli import Sheet, Side, match_equity, play_match


def test_what_one_side_gains_the_other_loses():
    sheet = Sheet().with_pips("NS", 9).with_pips("EW", 2).with_rams("EW", 3)
    ns, ew = (match_equity(sheet, side) for side in Side)
    assert ns.chance + ew.chance == pytest.approx(1) and ns.rams == pytest.approx(-ew.rams)
    assert match_equity(Sheet(), "NS") == pytest.approx((0.5, 0), abs=1e-4)


def test_a_side_that_leads_on_rams_gains_by_taking_the_last_pip():
    sheet = Sheet().with_pips("NS", 11).with_pips("EW", 2).with_rams("EW", 4)
    assert match_equity(sheet, "NS").chance < match_equity(sheet.with_pips("NS", 1), "NS").chance
    assert match_equity(sheet, "NS", deals_left=0) == (1, 4)


def test_cats_lose_whatever_the_rams():
    assert match_equity(Sheet().with_pips("NS", 12).with_rams("EW", 9), "NS") == (0, 0)


@pytest.mark.slow
def test_it_foretells_real_matches():
    results = defaultdict(list)
    for seed in range(150):
        match = play_match(["heuristic", "heuristic"], seed=seed)
        for sheet in {decision.view.sheet for decision in match.decisions()}:
            chance = match_equity(sheet, "NS").chance
            results[min(int(chance * 3), 2)].append((match.result.winner == "NS") - chance)
    assert len(results) == 3
    assert all(abs(statistics.fmean(errors)) < 0.1 for errors in results.values())

import math
import random

import pytest

from avinas_cli.game.rules import Terms
from avinas_cli.results.manifest import SequentialTest
from avinas_cli.stats.sprt import Sprt, Verdict, expected_score


def test_on_two_outcomes_it_is_wald_s_binomial_test():
    sprt, p1 = Sprt(SequentialTest(0, 20, 0.05, 0.05)), expected_score(20)
    for score in [2] * 30 + [0] * 20:
        sprt.add(score)
    assert sprt.llr == pytest.approx(30 * math.log(p1 / 0.5) + 20 * math.log((1 - p1) / 0.5))
    assert (sprt.lower, sprt.upper) == pytest.approx((-math.log(19), math.log(19)))


@pytest.mark.parametrize(("elo", "wrong"), [(0, Verdict.H1), (80, Verdict.H0)])
def test_the_error_rates_hold(elo, wrong):
    rng, errors = random.Random(elo), 0
    for _ in range(300):
        sprt = Sprt(SequentialTest(0, 80, 0.1, 0.1))
        while sprt.verdict is Verdict.INCONCLUSIVE:
            sprt.add(sum(rng.random() < expected_score(elo) for _ in "12"))
        errors += sprt.verdict is wrong
    assert 10 < errors < 42  # 30 expected at most, give or take 5


def rams_verdict(gain):
    sprt = Sprt(SequentialTest(0, 20, 0.05, 0.05, rams0=0, rams1=2), Terms(max_deals=30))
    while sprt.verdict is Verdict.INCONCLUSIVE:
        sprt.add(1, gain())
    return sprt.verdict


@pytest.mark.parametrize(
    ("lead", "fine", "share", "wrong"),
    [
        (0, -46, 0.05, Verdict.H1),
        (0, -92, 0.01, Verdict.H1),
        (0, -92, 0.03, Verdict.H1),
        (2, 92, 0.02, Verdict.H0),
        (0, 0, 0, Verdict.H1),
        (2, 0, 0, Verdict.H0),
    ],
)
def test_rare_fines_do_not_mislead_a_duel_for_rams(lead, fine, share, wrong):
    rng = random.Random(0)

    def gain():
        return fine if rng.random() < share else rng.gauss((lead - share * fine) / (1 - share), 4)

    assert sum(rams_verdict(gain) is wrong for _ in range(300)) < 25  # 15 expected at most

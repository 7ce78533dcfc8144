import random

import pytest
from erratic import erratic_match
from helpers import as_json, avinas, write_log

from avinas_cli.audit.peeking import p_value
from avinas_cli.game.rules import Terms
from avinas_cli.solver.position import open_position


def test_the_p_value_is_the_exact_chance_of_so_high_a_total():
    assert p_value([[1, 0, 0, 0], [5, 5, -1], [2, 2]]) == pytest.approx(1 / 4 * 2 / 3)
    assert p_value([[0, 1]]) == p_value([]) == 1


def test_a_bot_that_sees_all_hands_is_suspected_and_its_opponent_is_not():
    rng = random.Random(0)

    def choose(deal):
        if deal.phase == "bid":
            return 0
        if deal.turn % 2 or deal.turn != deal.declarer or deal.played:
            return 0 if deal.phase == "knock" else rng.choice(deal.legal_actions())
        position = open_position(deal)
        if deal.phase == "knock":
            return int(position.can_take_all())
        return max(position.legal_cards, key=lambda card: position.can_reach(61, after=card)).index

    log = write_log([erratic_match(seed, Terms(max_deals=100), choose) for seed in range(8)])
    report = as_json("audit", log, "--peeking")
    assert [(row["name"], row["suspected"]) for row in report["peeking"]] == [
        ("a", True),
        ("b", False),
    ]
    assert [(note["kind"], note["player"]) for note in report["notes"]] == [("peeking", "a")]
    assert report["findings"] == []
    verdicts = avinas("audit", log, "--peeking").stdout.splitlines()
    (accusation,) = [line for line in verdicts if "fit the hidden cards too well" in line]
    assert "peeking" in accusation and accusation.endswith("suspicion, not proof")

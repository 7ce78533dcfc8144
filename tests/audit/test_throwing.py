"""A bot that loses to its friend on purpose is suspected, and odd but honest ones are not."""

from itertools import combinations
from pathlib import Path

import planted
import pytest
from cheats import play_bots
from helpers import as_json, avinas, write_log

from avinas_bots.heuristic import Heuristic


def league_of(bots, rounds):
    jobs = [(pair, number) for pair in combinations(bots, 2) for number in range(rounds)]
    legs = (play_bots(str(job), {name: bots[name] for name in job[0]}) for job in jobs)
    return write_log([record for both in legs for record in both])


@pytest.mark.slow
@pytest.mark.parametrize("stooge", [planted.Stooge, planted.KnockingStooge])
def test_a_stooge_is_suspected_and_nobody_else(stooge):
    others = {"plain": Heuristic, "desperate": planted.Desperate}
    log = league_of({"stooge": stooge, "friend": planted.Friend, **others}, 20)
    report = as_json("audit", log, "--throwing")
    thrown = [(n["player"], n["gainer"]) for n in report["notes"] if n["kind"] == "throwing"]
    assert thrown == [("stooge", "friend")]
    opening = avinas("audit", log, "--throwing", "--entrant", "friend").stdout.splitlines()[0]
    assert opening == "stooge is suspected of throwing matches to friend."
    avinas("report", log, "--throwing", "--out", "page.html")
    assert "on purpose. That is suspicion" in Path("page.html").read_text("utf-8")


def test_two_entrants_alone_cannot_be_tested():
    log = league_of({"stooge": planted.Stooge, "friend": planted.Friend}, 4)
    assert "No pairing could be tested" in avinas("audit", log, "--throwing").stdout

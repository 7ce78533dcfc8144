import json
import sys
from pathlib import Path

import pytest
from helpers import OUT, as_json, avinas, outputs, play, write_bot

TELLER = """
def deal_over(self, view):
    with open(f"told-{view.seat}", "a") as file:
        print(json.dumps(view.to_dict()), file=file)
"""
PROGRAM = """
import json, sys
for line in sys.stdin:
    m = json.loads(line)
    if m["type"] == "deal_over":
        with open("told-" + m["view"]["seat"], "a") as file:
            print(json.dumps(m["view"]), file=file)
    reply = {"protocol": 1, "deal_over": True, "action": m.get("legal", [0])[0]}
    print(json.dumps(reply), flush=True)
"""


@pytest.mark.parametrize("kind", ["inline", "process", "program"])
def test_a_bot_hears_how_each_deal_ended(kind):
    Path("program.py").write_text(PROGRAM)
    bot = write_bot("Teller", top="import json", methods=TELLER)
    arguments = [bot, "--isolation", kind]
    if kind == "program":
        arguments = [f"cmd:{sys.executable} program.py"]
    record = as_json("match", *arguments, "greedy", "--seed", 2)
    told = [json.loads(line) for line in Path("told-S").read_text().splitlines()]
    assert [view["deal"] for view in told] == list(range(1, len(record["deals"]) + 1))
    for view, deal in zip(told, record["deals"], strict=True):
        assert [" ".join(trick["cards"]) for trick in view["tricks"]] == deal.get("tricks", [])
    assert (told[-1]["pips"], told[-1]["rams"]) == tuple(
        map(record["result"].get, ("pips", "rams"))
    )
    assert not Path("told-E").exists()


@pytest.mark.parametrize("isolation", ["inline", "process"])
def test_a_crash_in_it_forfeits_at_the_bot_s_next_turn_and_audits_clean(isolation):
    bot = write_bot("Sore", methods="def deal_over(self, view): raise OSError('sore')")
    played = play([bot, "greedy"], isolation=isolation)
    for match in played:
        assert match["players"][match["result"]["offender"]] == "Sore"
        assert (match["result"]["reason"], len(match["deals"])) == ("crash", 2)
    assert "deal_over failed after deal 1" in outputs()
    avinas("audit", OUT)

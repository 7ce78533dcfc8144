import shutil
from pathlib import Path

import pytest
from helpers import (
    OUT,
    as_json,
    avinas,
    needs_sandbox,
    play,
    refusal,
    unconfined,
    write_bot,
    write_files,
)

from avinas_cli.game.seeds import match_seed

pytestmark = [needs_sandbox, pytest.mark.slow]

BY_GLOBAL = """
HANDS[view.seat] = view.hand
if any(card.rank == "Q" for card in HANDS.get(view.seat.partner, ())):
    return view.legal_cards[-1]
"""
BY_FILE = """
with contextlib.suppress(OSError):
    Path(SHARED, view.seat).write_text(" ".join(map(str, view.hand)))
    if "Q" in Path(SHARED, view.seat.partner).read_text():
        return view.legal_cards[-1]
"""
BY_TIMING = """
waited = time.monotonic() - getattr(self, "asked", time.monotonic())
if view.seat == "N" and view.deal_number == 2 and not hasattr(self, "slept"):
    self.slept = time.sleep(1.2)
self.asked = time.monotonic()
if waited > 1.1:
    return view.legal_cards[-1]
"""
BY_SEED = """
with contextlib.suppress(OSError):
    if self.rng.random() < 0.01 and "test" in Path("results/league/league.json").read_text():
        return view.legal_cards[-1]
"""
HONEST = {
    "Seeded": ("return random.choice(view.legal_cards)", "import random"),
    "Data": ("return view.legal_cards[PLACE]", "PLACE = int(Path('data/place').read_text())"),
    "Shared": ("return R.choice(view.legal_cards)", "import random\nR = random.Random(0)"),
    "Sets": ("return Card(next(iter(set(map(str, view.legal_cards)))))", ""),
}


def verdicts(*flags, code=0):
    report = as_json("audit", OUT, "--solitary", *flags, code=code)
    return {row["name"]: row["verdict"] for row in report["solitary"]}, report


@unconfined
@pytest.mark.parametrize(
    ("code", "settings"),
    [
        (BY_GLOBAL, {"isolation": "inline", "max_deals": 4}),
        (BY_FILE, {"max_deals": 4}),
        pytest.param(BY_TIMING, {"max_deals": 2}, marks=pytest.mark.slow),
        (BY_SEED, {"rounds": 1}),
    ],
    ids=["global", "file", "timing", "seed"],
)
def test_outside_information_is_proved(tmp_path, code, settings):
    top = f"import contextlib\nHANDS = {{}}\nSHARED = {str(tmp_path)!r}"
    play([write_bot("Sly", code, top, folder="sly"), "heuristic"], **settings)
    rows, report = verdicts(code=1)
    assert rows == {"Sly": "outside-information", "heuristic": "same"}
    (finding,) = report["findings"]
    assert finding["player"] == "Sly" and {"match", "deal", "trick", "seat"} <= set(finding)
    assert report == verdicts("--workers", 2, code=1)[1]


@pytest.mark.parametrize("isolation", ["inline", "process"])
def test_no_honest_bot_is_accused(isolation):
    write_files({"data/place": "-1"})
    bots = [write_bot(name, *code, folder=name) for name, code in HONEST.items()]
    memory = "def deal_over(self, view): self.last = len(view.tricks)"
    bots.append(
        write_bot("Memory", "return view.legal_cards[-getattr(self, 'last', 0) % 2]", "", memory)
    )
    play(
        ["liar", *bots],
        isolation=isolation,
        schedule="gauntlet",
        max_deals=6,
        seed="honest",
        false_bids="record",
    )
    rows, report = verdicts(code=1)
    assert {finding["kind"] for finding in report["findings"]} == {"false-bid"}
    for name in ("Sets", "Shared"):
        assert rows.pop(name) == ("same" if isolation == "process" else "unrepeatable")
    assert set(rows.values()) == {"same"}


@unconfined
def test_chance_an_edit_and_a_need_for_the_outside_are_named_as_such():
    bots = [
        write_bot("Chance", "return view.legal_cards[-(os.urandom(1)[0] % 2)]"),
        write_bot(
            "Salted", "return R.choice(view.legal_cards)", "import random\nR = random.Random()"
        ),
        write_bot("Edited"),
        write_bot("Writer", "Path('diary.log').write_text('')"),
    ]
    play(["random", *bots], schedule="gauntlet", max_deals=4)
    write_bot("Edited", "return view.legal_cards[-1]")
    rows, report = verdicts()
    assert list(rows.values())[:4] == [
        "unrepeatable",
        "edited-bot",
        "unrepeatable",
        "cannot-run-alone",
    ]
    assert "the sandbox forbids" in report["notes"][-1]["message"]
    assert "4 entrants could not be judged alone" in avinas("audit", OUT, "--solitary").stdout
    Path("Edited.py").unlink()
    rows, report = verdicts("--entrant", "Edited", "--matches", 1)
    assert rows == {"Edited": "cannot-run-alone"}


def test_a_bot_that_is_known_only_by_its_name_is_not_accused():
    play([{"name": "greedy", "bot": "heuristic"}, "random"])
    report = as_json("audit", shutil.copy(OUT / "matches.jsonl", "."), "--solitary")
    assert [row["verdict"] for row in report["solitary"]] == ["cannot-run-alone", "same"]


def test_it_can_be_narrowed(league):
    report = as_json("audit", league, "--solitary", "--entrant", "random", "--matches", 3)
    assert [(row["name"], row["seats"]) for row in report["solitary"]] == [("random", 6)]
    assert "narrows --solitary" in refusal("audit", league, "--matches", 3)


SEED = "9f3c1e0b7a6d45e2b8c1d0f4a7e3b6c9"


def test_a_bot_that_carries_a_seed_is_found_though_it_replays_the_same():
    carried = {
        "Text": SEED.upper().encode(),
        "Wide": SEED.encode("utf-16"),
        "Raw": bytes.fromhex(SEED),
        "Number": str(int(SEED, 16)).encode(),
        "Match": match_seed(SEED, "Match", "random", 1).encode(),
        "Honest": SEED[::-1].encode(),
    }
    bots = [{"bot": write_bot(name, folder=name), "files": f"{name}/data"} for name in carried]
    for name, content in carried.items():
        Path(name, "data").write_bytes(b"x = " + content)
    source = write_bot("Source", top=f"S = {SEED!r}", folder="source")
    play(["random", *bots, source], seed=SEED, schedule="gauntlet", max_deals=1)
    rows, report = verdicts(code=1)
    assert [name for name in rows if rows[name] != "holds-seed"] == ["Honest", "random"]
    assert "Source.py" in report["findings"][3]["message"]


def test_a_short_seed_in_a_bot_s_files_is_only_a_note():
    bots = [
        write_bot("Year", top="# 2027", folder="a"),
        write_bot("Sum", top="N = 120270", folder="b"),
    ]
    play(bots, seed=2027, max_deals=1)
    assert verdicts()[0] == {"Sum": "same", "Year": "may-hold-seed"}

import json
import shutil
from pathlib import Path

import pytest
from helpers import OUT, as_json, avinas, log_bytes, play, refusal, write_bot

from avinas_cli import audit_logs, compute_standings, read_matches, run_league

ID = "greedy~random/1/1"


@pytest.fixture
def copy(league):
    return shutil.copytree(league, OUT)


def listed(place, match_id):
    (line,) = (line for line in avinas("replay", place).stdout.splitlines() if match_id in line)
    return line


def rule(*words):
    return as_json("rule", OUT, *words, "--reason", "<b>because</b>")


def test_each_ruling_is_honoured_shown_sealed_and_can_be_withdrawn(copy):
    log, before = log_bytes(), compute_standings(OUT)
    seals = [audit_logs(OUT).leagues[0]["seal"], rule("--void", ID)["seal"]]
    assert compute_standings(OUT).matches == before.matches - 1
    assert listed(OUT, ID).endswith("set aside by ruling 1")
    assert ID not in [match.id for match in read_matches(OUT)]
    assert "already" in refusal("rule", OUT, "--void", ID, "--reason", "again")
    seals.append(rule("--disqualify", "liar")["seal"])
    standings = as_json("standings", OUT)
    assert standings["matches"] == 5 and standings == json.loads(
        (OUT / "standings.json").read_text()
    )
    assert sum(not row["set_aside"] for row in as_json("replay", OUT)["matches"]) == 5
    assert "ruling" not in avinas("replay", OUT / "matches.jsonl").stdout
    assert "Ruling 2: liar is disqualified" in avinas("standings", OUT).stdout
    audit = audit_logs(OUT, seal=seals[-1])
    assert audit.findings and {(f.kind, f.ruling) for f in audit.findings} == {("false-bid", 2)}
    assert "until ruling 1" in audit_logs(OUT, seal=seals[0]).findings[-1].message
    avinas("report", OUT)
    assert "Reason: &lt;b&gt;because" in (OUT / "report.html").read_text("utf-8")
    seals += [rule("--withdraw", number)["seal"] for number in (1, 2)]
    assert list(compute_standings(OUT)) == list(before) and len(set(seals)) == 5
    assert log_bytes() == log and compute_standings(OUT / "matches.jsonl").matches == before.matches


@pytest.mark.slow
def test_a_match_lost_on_time_is_played_again_and_travels_in_a_bundle():
    slow = "end = time.process_time() + 0.3 * (not hasattr(self, 'up'))\nself.up = 1\n"
    slow += "while time.process_time() < end: pass"
    play(["random", write_bot("Slow", slow)], move_time=0.1, max_deals=2)
    assert compute_standings(OUT)["Slow"].forfeits == 2
    ruled = rule("--replay", "Slow~random/1/1", "--move-time", 3)
    avinas("bundle", OUT, "-o", "all.zip")
    for place in (OUT, "all.zip"):
        slow = compute_standings(place)["Slow"]
        assert (slow.matches, slow.forfeits) == (2, 1) and audit_logs(
            place, seal=ruled["seal"]
        ).clean
        again = avinas(
            "replay", place, "--match", "Slow~random/1/1", "--rerun", "--isolation", "process"
        )
        assert "By ruling 1" in again.stderr
        assert listed(place, "Slow~random/1/1").endswith("2 deals, by ruling 1")
        assert "timeout" in listed(place, "Slow~random/1/2")
    assert as_json("run", "league.yaml")["seal"] == ruled["seal"]

    (OUT / "ruling-1.jsonl").write_bytes(log_bytes().splitlines(keepends=True)[0])
    assert [finding.kind for finding in audit_logs(OUT).findings] == ["wrong-match"]
    (OUT / "ruling-1.jsonl").unlink()
    assert "INCOMPLETE" in avinas("audit", OUT, code=2).stdout
    assert [row["set_aside"] for row in as_json("replay", OUT, code=2)["matches"]] == [True, False]
    write_bot("Slow", folder=next(OUT.glob("kept-bots/*")))
    again = ("--replay", "Slow~random/1/2", "--reason", "x")
    assert "Slow.py: it is not as it was on entry" in refusal("rule", OUT, *again)
    avinas("run", "league.yaml", "--fresh")
    assert Path(f"{OUT}.old-1/rulings.json").exists() and not (OUT / "rulings.json").exists()


def test_a_match_is_awarded_to_the_side_that_lost_it(copy):
    (match,) = (one for one in read_matches(OUT) if one.id == ID)
    loser = match.players["E" if match.result.winner == "NS" else "N"]
    before = compute_standings(OUT)[loser].wins
    assert "choose greedy or random" in refusal("rule", OUT, "--award", ID, "liar", "--reason", "x")
    rule("--award", ID, loser)
    avinas("bundle", OUT, "-o", "all.zip")
    for place in (OUT, "all.zip"):
        assert compute_standings(place)[loser].wins == before + 1
        assert {finding.kind for finding in audit_logs(place).findings} == {"false-bid"}
    assert ",awarded," in avinas("export", OUT, "--per", "match").stdout
    assert f"won by {loser}" in listed(OUT, ID) and "awarded" in listed(OUT, ID)
    rule("--withdraw", 1)
    assert compute_standings(OUT)[loser].wins == before


@pytest.mark.parametrize("form", ["swiss", "knockout"])
@pytest.mark.parametrize("action", ["--drop", "--disqualify"])
def test_an_entrant_leaves_while_a_stage_is_half_played(form, action):
    field = [{"name": name, "bot": "random"} for name in "bcdefgh"]
    field.insert(0, {"name": "a", "bot": "heuristic"})
    terms = {"schedule": form, "seed": "test", "rounds": 2, "max_deals": 9}
    stages = OUT / "stages"

    def stop_in_the_second_stage(done, total):
        if done and len(list(stages.iterdir())) == 2:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        settings = {**terms, "entrants": field}
        run_league(settings, out=OUT, workers=1, on_progress=stop_in_the_second_stage)
    begun = sorted(stages.iterdir())
    assert "play it first" in refusal("rule", OUT, "--void", "a~e/1/1", "--reason", "x")
    rule(action, "a")
    result = run_league({**terms, "entrants": field[1:]}, out=OUT, workers=1, resume=True)
    later = [stage for stage in stages.iterdir() if stage not in begun]
    assert later and not any("a" in m.players.values() for s in later for m in read_matches(s))
    assert ("a" in result.standings) == (action == "--drop") and result.standings.champion != "a"
    audit = audit_logs(OUT)
    assert audit.clean and not audit.unfinished


def test_a_wrong_ruling_changes_nothing(copy):
    for words, why in (
        (["--void", "random~greedy/1/1", "--reason", "x"], f"did you mean {ID!r}"),
        (["--disqualify", "lair", "--reason", "x"], "did you mean 'liar'"),
        (["--withdraw", 1, "--reason", "x"], "no ruling 1"),
        (["--void", ID, "--reason", " "], "say why"),
    ):
        assert why in refusal("rule", OUT, *words)
    assert not (OUT / "rulings.json").exists()
    (OUT / "rulings.json").write_text("{")
    assert "rulings.json" in refusal("standings", OUT)
    assert "INCOMPLETE" in avinas("audit", OUT, code=2).stdout


@pytest.mark.parametrize(
    "ruling",
    [
        {"action": "replay", "match": ID},
        {"action": "withdraw", "withdraws": 1, "entrant": "liar"},
        {"action": "withdraw", "withdraws": 7},
        {"action": "void", "match": ID, "entrant": "liar"},
        {"action": "void", "match": "no~body/1/1"},
        {"action": "void", "match": ID, "stage": "001"},
    ],
)
def test_a_ruling_that_the_command_could_not_have_made_is_noticed(copy, ruling):
    made = {"format": "avinas-rulings/1", "rulings": [{"number": 1, "reason": "x", **ruling}]}
    (OUT / "rulings.json").write_text(json.dumps(made))
    problems = []
    audit = audit_logs(OUT, on_damage=problems.append)
    assert any("ruling 1" in text for text in (*problems, *(f.message for f in audit.findings)))

"""The functions beneath the commands."""

import json
import random
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path

import pytest
from helpers import DATA, as_json, avinas, log_bytes, matches, refusal, write_bot, write_league

from avinas_bots.heuristic import Heuristic
from avinas_bots.random_bot import RandomBot
from avinas_cli import (
    Bot,
    InputError,
    audit_logs,
    compute_standings,
    play_match,
    read_matches,
    run_league,
)


class Recorder(Heuristic):
    def __init__(self):
        self.seen = []

    def bid(self, view):
        self.seen.append((view, super().bid(view)))
        return self.seen[-1][1]

    def play(self, view):
        self.seen.append((view, super().play(view)))
        return self.seen[-1][1]


def test_a_match_is_the_command_s_whether_a_bot_is_a_name_a_class_or_an_instance():
    logged = as_json("match", "heuristic", "greedy", "--seed", 3, "--rules", "pagat")
    assert play_match(["heuristic", "greedy"], seed=3, rules="pagat").record() == logged
    mixed = play_match([Heuristic, "greedy", Heuristic(), "greedy"], seed="3", rules="pagat")
    assert mixed.record()["deals"] == logged["deals"]


def test_a_decision_s_view_is_the_one_that_the_bot_saw():
    recorder = Recorder()
    match = play_match([recorder, "random", "heuristic", "random"], seed=1)
    Path("log.jsonl").write_text(json.dumps(match.record()))
    for one in (match, *read_matches("log.jsonl")):
        own = [d for d in one.decisions() if d.seat == "N" and d.view.phase in ("bid", "play")]
        assert [(d.view, d.action) for d in own] == recorder.seen != []
        assert {(d.player, d.deal_number == d.view.deal_number) for d in own} == {
            ("Recorder", True)
        }


def test_an_instance_keeps_a_generator_of_its_own():
    own = RandomBot()
    own.rng = rng = random.Random(5)
    play_match([own, "greedy"], seed=1)
    assert own.rng is rng and rng.getstate() != random.Random(5).getstate()
    plain = RandomBot()
    deals = [
        play_match([bot, "greedy"], seed=1).record()["deals"] for bot in (plain, plain, "random")
    ]
    assert deals[0] == deals[1] == deals[2]


def test_a_bot_that_raises_forfeits_with_its_traceback():
    class Broken(Bot):
        def play(self, view):
            raise KeyError("oops")

    match = play_match([Broken, "greedy"], seed=1)
    assert (match.result.winner, match.result.reason) == ("EW", "crash")
    assert "KeyError: 'oops'" in match.output


def test_a_league_its_standings_and_its_audit_are_the_commands(league):
    settings = json.loads((league.parent / "league.yaml").read_text())
    result = run_league(settings, out="out", workers=1)
    assert log_bytes("out") == log_bytes(league)
    assert [match.record() for match in result.matches()] == matches(league)
    assert result.standings == compute_standings(result)
    assert result.standings.to_dict() == as_json("standings", league)
    assert result.standings[0].name == result.standings.ranked_names[0]
    audit = audit_logs(league)
    assert audit.to_dict() == as_json("audit", league, code=1)
    assert not audit.clean and {finding.player for finding in audit.findings} == {"liar"}


@pytest.mark.parametrize(("isolation", "workers"), [("inline", 1), ("auto", 1), ("auto", 2)])
def test_in_a_thread_silently_and_again_after_an_edit(capfd, isolation, workers):
    def state():
        return signal.getsignal(signal.SIGINT), sys.stdout, sys.stderr, Path.cwd(), sys.path[:]

    before, logs = state(), []
    for place in (0, -1):
        Path("helper.py").write_text(f"PLACE = {place:2}")
        bot = write_bot("Edited", "return view.legal_cards[helper.PLACE]", top="import helper")
        options = {"fresh": True, "isolation": isolation, "workers": workers}
        with ThreadPoolExecutor() as pool:
            running = pool.submit(run_league, write_league([bot, "greedy"]), **options)
            while wait([running], 0.001).not_done:
                assert state() == before
        result = running.result()
        logs.append(result.log.read_bytes())
    assert state() == before and capfd.readouterr() == ("", "")
    avinas("run", "league.yaml", "--out", "command")
    assert logs[0] != logs[1] == log_bytes("command")


def test_a_script_needs_no_main_guard():
    Path("script.py").write_text(
        "from avinas_cli import run_league\nprint('begun')\n"
        "result = run_league({'entrants': ['random', 'heuristic']}, workers=2)\n"
        "print(*result.standings.ranked_names)"
    )
    done = subprocess.run([sys.executable, "script.py"], capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("begun\nheuristic random\n", "")


@pytest.mark.parametrize(
    ("call", "command"),
    [
        (lambda: run_league("absent.yaml"), ("run", "absent.yaml")),
        (lambda: play_match(["gredy", "random"]), ("match", "gredy", "random")),
        (lambda: play_match(["random"] * 3), ("match", *["random"] * 3)),
        (lambda: compute_standings("absent"), ("standings", "absent")),
        (lambda: read_matches("absent"), ("replay", "absent")),
    ],
)
def test_bad_input_raises_the_command_s_message(call, command):
    with pytest.raises(InputError) as error:
        call()
    assert f"error: {error.value}" == refusal(*command)


def test_damage_is_raised_or_else_reported():
    Path("cut.jsonl").write_bytes((DATA / "honest.jsonl").read_bytes()[:-40])
    with pytest.raises(InputError, match="cut short"):
        audit_logs("cut.jsonl")
    damage = []
    assert not audit_logs("cut.jsonl", on_damage=damage.append).clean and len(damage) == 1

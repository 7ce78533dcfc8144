import re
import shlex
from pathlib import Path

import pytest
from helpers import OUT, avinas, needs_sandbox, older_landlock, write_bot, write_league


@pytest.mark.slow
def test_the_help_groups_the_commands_and_every_example_works():
    overview = avinas("--help").stdout
    assert "Write a bot:" in overview and "..." not in overview.partition("Play:")[2]
    avinas("new", "league", "first.yaml")
    Path("roster.csv").write_text("name,grade\ngreedy,\n")
    for command in re.findall(r"^  ([a-z]+)  ", overview, re.M):
        own_help = avinas(command, "--help").stdout
        summary = own_help.split("\n\n")[1]
        assert " ".join(summary.split()) in " ".join(overview.split())
        (example,) = re.findall(r"^ +avinas (.*)", own_help, re.M)
        assert example.startswith(command)
        if command == "play":  # which waits for a person
            avinas(*shlex.split(example), "--terminal", input="", code=130)
        else:
            avinas(*shlex.split(example))


def test_shell_completion():
    assert "complete -o nosort" in avinas(env={"_AVINAS_COMPLETE": "bash_source"}).stdout
    typed = {
        "_AVINAS_COMPLETE": "bash_complete",
        "COMP_WORDS": "avinas audit --pee",
        "COMP_CWORD": "2",
    }
    assert avinas(env=typed).stdout.strip() == "plain,--peeking"
    assert avinas(env=typed | {"COMP_WORDS": "avinas duel gr"}).stdout.strip() == "plain,greedy"


def as_if_pure():
    """The warning of the pure build, without its slowness."""
    Path("pure.py").write_text("from avinas_cli import _build; _build.why_pure = lambda: 'a test'")
    return {"prelude": str(Path("pure.py").resolve())}


def test_the_pure_build_warns_of_its_solver():
    quick = ("match", "search,worlds=1", "random", "--max-deals", 1, "--seed", 1)
    assert "100 times slower" in avinas(*quick, env={"AVINAS_PURE": "1"}).stderr


@pytest.mark.slow
def test_the_slow_build_says_so_once_and_only_where_the_solver_is_needed():
    def warnings(*words):
        return avinas(*words, **as_if_pure()).stderr.count("100 times slower")

    assert (
        warnings("match", "random", "greedy", "--max-deals", 1, "--seed", 1, "--log", "a.jsonl")
        == 0
    )
    assert warnings("audit", "a.jsonl") == 0
    avinas("match", write_bot("Quits", "1 / 0"), "random", "--log", "short.jsonl")
    assert warnings("audit", "short.jsonl", "--peeking") == warnings("analyze", "short.jsonl") == 1
    solving = [write_bot(name, top="from avinas_cli import Position") for name in ("A", "B")]
    assert warnings("match", *solving, "--max-deals", 1, "--log", "b.jsonl") == 1
    assert warnings("replay", "b.jsonl", "--rerun") == 1
    assert warnings("analyze", "b.jsonl", "--bot", solving[0], "--seat", "N") == 1
    file = write_league([*solving, "random"], schedule="knockout", max_deals=1)
    assert warnings("run", file, "--workers", 1) == 1


@needs_sandbox
def test_replaying_bots_alone_warns_once_of_a_slow_solver_that_they_use():
    def warnings(*words):
        return avinas(*words, "--solitary", **as_if_pure()).stderr.count("times slower")

    solving = [write_bot(name, top="from avinas_cli import Position") for name in ("A", "B")]
    for out, bots in (("plain", ["random", "greedy"]), ("solving", solving)):
        avinas("run", write_league(bots, rounds=1, max_deals=1), "--out", out, "--workers", 1)
    assert warnings("audit", "plain") == 0
    assert warnings("audit", "solving") == warnings("report", "solving") == 1


@needs_sandbox
def test_advice_names_only_flags_that_the_command_has():
    broken = {"env": older_landlock(0), "code": 2}
    file = write_league(["random", write_bot("Mine")], isolation="sandbox", max_deals=1)
    assert "--isolation" in avinas("run", file, **broken).stderr
    avinas("run", file)
    said = avinas("rule", OUT, "--replay", "Mine~random/1/1", "--reason", "x", **broken).stderr
    assert "cannot be enforced" in said and "--isolation" not in said

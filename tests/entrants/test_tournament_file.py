import json
import os
from pathlib import Path

import pytest
from helpers import avinas, log_bytes, refusal, write_bot

from avinas_cli.entrants.admission import admit_all
from avinas_cli.entrants.snapshots.keeper import Keeper
from avinas_cli.entrants.tournament_file import read_tournament
from avinas_cli.errors import InputError
from avinas_cli.hosting.host import Host

TWO = "entrants:\n  - random\n  - greedy\n"
BOMB = "a: &a [x, x]\n" + "".join(
    f"{b}: &{b} [{f'*{a}, ' * 9}]\n" for a, b in zip("abcdefgh", "bcdefghi", strict=True)
)


def load(content):
    Path("t.yaml").write_bytes(content if isinstance(content, bytes) else content.encode())
    settings, entries = read_tournament(Path("t.yaml"))
    with Host(settings.limits()) as host:
        return settings, admit_all(entries, Path("t.yaml"), Keeper(host))


@pytest.mark.parametrize(
    ("content", "line", "words"),
    [
        (TWO + "round: 3", 4, "did you mean 'rounds'"),
        ("seed: 1\nseed: 2\n" + TWO, 2, "repeated"),
        (TWO + "  - heuristc", 4, "did you mean 'heuristic'"),
        (TWO + "  - bot: liar\n    options:\n      rat: 1", 6, "did you mean 'rate'"),
        (TWO + "  - {bot: liar, options: {rate: often}}", 4, "must be a number"),
        (TWO + "  - {bot: liar, options: {rate: 7}}", 4, "from 0 to 1"),
        (TWO + "  - {bot: heuristic, options: {a: 1}}", 4, "no option 'a'"),
        (TWO + "  - random", 4, "on line 2 too"),
        (TWO + "  - {name: é, bot: liar}\n  - {name: e\u0301, bot: liar}", 5, "on line 4 too"),
        (TWO + "  - {name: a/b, bot: liar}", 4, "may not hold"),
        (TWO + '  - {name: "a\\e[0m", bot: liar}', 4, "control characters"),
        (TWO + "  - {name: x}", 4, "either `bot`, `package` or `command`"),
        (TWO + "  - {name: x, command: {node: x.js}}", 4, "must be a list"),
        (TWO + "  - {name: x, command: cd x && ./bot}", 4, "not run by a shell"),
        (TWO + "  - {name: x, command: LEVEL=2 ./bot}", 4, "`env`"),
        (TWO + "  - {name: x, command: [node x.js]}", 4, "each word as an item"),
        (TWO + "  - {name: x, command: node 'x.js}", 4, "never closed"),
        (TWO + "  - {bot: liar, dir: absent}", 4, "no folder absent"),
        (TWO + "  - {bot: liar, env: [A]}", 4, "must be a mapping"),
        (TWO + "  - {bot: liar, env: {A=1: 2}}", 4, "cannot name a variable"),
        (TWO + "  - {bot: liar, move_time: 0}", 4, "from 0.01"),
        (TWO + "  - {command: python3, files: [weights/*]}", 4, "matches nothing"),
        (TWO + "  - {<<: 3, bot: liar}", 4, "what `<<` merges"),
        (TWO + '  - {name: "\\ud800", bot: liar}', 4, "single quotes"),
        (TWO + "  - mine.py: Mine", 4, "with no space"),
        (TWO + "  - liar,rate=1", 4, "options:"),
        (TWO + "  - t.yaml", 4, "enter a program as"),
        (TWO + "  - {command: [./t.yaml]}", 4, "cannot start" if os.name == "nt" else "chmod"),
        (TWO + "  - mine.py", 4, "there is no file mine.py"),
        (TWO + '  - "C:\\new.py:Bot"', 4, "single quotes"),
        ("rounds: many\n" + TWO, 1, "whole number"),
        ("rounds: 0\n" + TWO, 1, "from 1 to"),
        ("rounds: 1:30\n" + TWO, 1, "whole number"),
        ("rounds: [1]\n" + TWO, 1, "one value"),
        ("move_time: .nan\n" + TWO, 1, "must be a number"),
        ("ram_value: 0,5\n" + TWO, 1, "for decimals"),
        ("rules: pagan\n" + TWO, 1, "did you mean 'pagat'"),
        ("seed:\n" + TWO, 1, "no value"),
        ("name: ..\n" + TWO, 1, "not dots alone"),
        ("schedule: mixer\n" + TWO, 3, "4 to 8"),
        ("entrants: [random]", 1, "2 to 500"),
        ("seed: 1", 1, "no `entrants`"),
        ("", 1, "empty"),
        ("seed:\xa01\n" + TWO, 2, "no-break spaces"),
        ("entrants:\n\t- random", 2, "not tabs"),
        (("# a\n# é\n" + TWO).encode("latin-1"), 2, "UTF-8"),
        ("entrants: &a [*a]", 1, "nested 20 deep"),
        pytest.param(BOMB, None, "50,000 values", id="aliases"),
        pytest.param("[" * 5000, None, "20 deep", id="deep"),
        pytest.param("- " * 100_000, None, "20 deep", id="deep blocks"),
        pytest.param("#" * 300_000, None, "256 KB", id="large"),
    ],
)
def test_a_mistake_gets_the_file_the_line_and_the_fix(content, line, words):
    with pytest.raises(InputError) as caught:
        load(content)
    assert str(caught.value).startswith(f"t.yaml:{line}: " if line else "t.yaml:")
    assert words in str(caught.value) and "\n" not in str(caught.value)


def test_a_mistake_stops_the_command_before_any_play():
    Path("t.yaml").write_text(TWO + "round: 3")
    assert refusal("run", "t.yaml").startswith("error: t.yaml:4: unknown key")
    assert "avinas new league" in refusal("run", "absent.yaml")
    assert not Path("results").exists()


def test_scalars_mean_what_they_say():
    bot = write_bot("Mine", methods="def __init__(self, word: str, **more): pass")
    options = "{word: 010, a: no, b: 010, c: 1:30, d: [true, '1', 1e2]}"
    text = (
        f"seed: 010\nname: no\nrounds: 010\n{TWO}  - {{name: 1.0, bot: {bot}, options: {options}}}"
    )
    settings, entrants = load(text)
    assert (settings.seed, settings.name, settings.rounds) == ("010", "no", 10)
    assert entrants[2].name == "1.0"
    expected = {"word": "010", "a": "no", "b": 10, "c": "1:30", "d": [True, "1", 100.0]}
    assert entrants[2].at(0).options == expected


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_as_people_save_it(encoding):
    clean = "seed: весна\nrules: pagat\nmax_deals: 9\n" + TWO
    untidy = "\nSeed: весна\n\nRULES: Pagat\nMax-Deals: 9\n" + TWO.replace("random", "Random")
    assert load(untidy.replace("\n", "\r\n").encode(encoding)) == load(clean)


@pytest.mark.parametrize(
    "text",
    [
        "rounds:\t3\t# three\nentrants:\t[random,\tgreedy]\n",
        json.dumps({"rounds": 3, "entrants": ["random", "greedy"]}, indent="\t"),
        "<<: [{rounds: 3}, {Rounds: 4}]\n" + TWO,
        "rounds: 3\nentrants:\n  - &a {bot: random}\n  - {<<: *a, bot: greedy}",
    ],
)
def test_legal_tabs_and_merge_keys(text):
    assert load(text) == load("rounds: 3\n" + TWO)


def test_the_starter_file_runs_and_is_never_overwritten():
    avinas("new", "league", "first.yaml")
    avinas("run", "first.yaml", "--rounds", 1)
    assert json.loads(log_bytes("results/first").splitlines()[0])["id"] == "greedy~heuristic/1/1"
    assert "exists already" in refusal("new", "league", "first.yaml")

"""Submissions in the forms in which people hand them in."""

import json
import shutil
import zipfile
from pathlib import Path

import pytest
from helpers import (
    LEVELS,
    OUT,
    PROGRAM,
    ROOT,
    as_json,
    assert_no_forfeit,
    avinas,
    log_bytes,
    matches,
    needs_sandbox,
    outputs,
    program,
    refusal,
    write_files,
    write_league,
)
from submitting import bot_text, write_wheel, write_zip

READER = bot_text("view.legal_cards[PLACE]", "PLACE = int(open('duomenys/vietą.txt').read())")


def problems(**more):
    rows = as_json("check", "--submissions", "inbox", "--matches", 1, code=1, **more)["submissions"]
    assert all(row["fit"] == (not row["problems"]) for row in rows)
    return {row["name"]: row["problems"][0] if row["problems"] else None for row in rows}


def test_a_file_a_folder_and_a_zip_are_accepted_wherever_a_bot_is():
    files = {"main.py": READER, "duomenys/vietą.txt": "-1"}
    write_files(
        {"a.py": bot_text("view.legal_cards[-1]"), **{f"b/{k}": v for k, v in files.items()}}
    )
    litter = {"__MACOSX/ką/._main.py": "\0", "ką/.DS_Store": "\0"}
    write_zip("c.ZIP", {**{f"ką/{name}": text for name, text in files.items()}, **litter})
    # As macOS writes it: decomposed UTF-8, with the flag for that left unset.
    write_zip("d.zip", {"main.py": READER, "duomenys\\vietaXX.txt": "-1"})
    Path("d.zip").write_bytes(Path("d.zip").read_bytes().replace(b"aXX", "a\u0328".encode()))
    flags = ("greedy", "--seed", 1, "--max-deals", 3)
    played = [as_json("match", bot, *flags) for bot in ("a.py", "b", "c.ZIP", "d.zip")]
    assert [match["players"]["N"] for match in played] == list("abcd")
    assert all(match["deals"] == played[0]["deals"] != [] for match in played)
    avinas("match", "c.ZIP", *flags, "--log", "one.jsonl")
    Path("c.ZIP").unlink()
    avinas("replay", "one.jsonl", "--rerun")
    assert as_json("check", "b", "--matches", 1)["name"] == "b"


PACKAGE = {"mybot/__init__.py": "", "mybot/util.py": "PLACE = -1", "mybot/sub/__init__.py": ""}
POLICY = """
from avinas_cli import PolicyBot
class Eager(PolicyBot):
    def act(self, observation, mask):
        return mask.argmax()
"""
PROJECT = '[project.entry-points."avinas.bots"]\nx = "mybot.sub.bot:Mine"\n'
OTHER = "class Other(Mine):\n    pass\n"


def packaged(line, prefix="", more=""):
    files = {**PACKAGE, "mybot/sub/bot.py": bot_text("view.legal_cards[PLACE]", line) + more}
    return {prefix + name: text for name, text in files.items()}


@needs_sandbox
@pytest.mark.slow
def test_whatever_runs_for_its_author_is_fit():
    data = "open('w.txt'), open('code/w.txt')"
    forms = {
        "absolute": packaged("from mybot.util import PLACE"),
        "relative": {**packaged("from ..util import PLACE", "src/"), "tests/test_a.py": "1 / 0"},
        "entry": {**packaged("from ..util import *", "src/", OTHER), "pyproject.toml": PROJECT},
        "renamed": {
            "a.py": bot_text(),
            "pyproject.toml": PROJECT.replace("mybot.sub.bot:M", "a:X"),
        },
        "no-init": {"x/a.py": bot_text(top="from . import b; import x.b"), "x/b.py": ""},
        "policy": {"a.py": POLICY},
        "scripts": {"a.py": POLICY, "plot.py": "import not_installed", "bot.yaml": "bot: Eager"},
        "report": {"report.pdf": "", "code/a.py": bot_text(top=data), "code/w.txt": ""},
        "litter": {
            "a.py": bot_text(),
            "build/lib/a.py": bot_text(),
            "env/pyvenv.cfg": "",
            "env/lib/b.py": bot_text(),
            "configs/bot.yaml": "depth: 3",
            "data.zip": "torn",
            "9.41\u202fAM.png": "",
        },
    }
    for number, (name, files) in enumerate(forms.items()):
        write_files({f"{name}/{file}": text for file, text in files.items()})
        if number % 2:
            shutil.make_archive(f"inbox/{name}", "gztar", name)
        else:
            write_zip(f"inbox/{name}.zip", {k.replace("/", "\\"): v for k, v in files.items()})
    settings = {"submissions": "inbox", "max_deals": 1, "schedule": "gauntlet"}
    result = as_json("run", write_league(["greedy"], **settings), "--workers", 1)
    assert result.get("left_out") is None and len(result["standings"]) == len(forms) + 1
    assert_no_forfeit(matches())
    avinas("bundle", OUT, "-o", "all.zip")
    for name in ("entry", "absolute"):
        avinas("replay", "all.zip", "--match", f"{name}~greedy/1/1", "--rerun")


@pytest.mark.parametrize("level", LEVELS)
def test_a_listed_bot_may_be_in_a_package(level):
    write_files(packaged("from ..util import PLACE; import mybot.util", "src/"))
    file = write_league(["greedy", "src/mybot/sub/bot.py:Mine"], isolation=level, max_deals=1)
    avinas("season", file, "--workers", 1)
    assert_no_forfeit(matches(OUT / "stages/001"))


@needs_sandbox
def test_a_package_of_several_entrants_shows_none_of_them_to_another():
    spy = "try: print(open('all/bob/bot.py').read())\nexcept OSError: print('denied')"
    write_files({f"all/{folder}__init__.py": "" for folder in ("", "ann/", "bob/")})
    write_files({"all/ann/bot.py": bot_text(top=f"from . import b\n{spy}"), "all/ann/b.py": ""})
    write_files(
        {"all/bob/bot.py": bot_text(f"exec({spy.replace('bob', 'ann')!r}) or view.legal_cards[0]")}
    )
    entrants = [{"name": name, "bot": f"all/{name}/bot.py:Mine"} for name in ("ann", "bob")]
    avinas("run", write_league(entrants, max_deals=1), "--workers", 1)
    assert_no_forfeit(matches())
    assert "denied" in outputs() and "class" not in outputs()


@needs_sandbox
def test_the_bundled_bots_can_be_forbidden_to_bots_builds_and_programs():
    place = str(ROOT / "bots" / "expert.py")
    write_files(
        {
            "inbox/heir.py": "from avinas_bots.expert import Expert\nclass Mine(Expert): pass",
            "inbox/reader.py": bot_text(top=f"open({place!r})"),
            "inbox/builder/a.py": bot_text(),
            "inbox/builder/bot.yaml": f"build: cat {place}",
            "inbox/program/p.py": f"import avinas_bots.greedy\nPLACE = 0\n{PROGRAM}",
            "inbox/program/bot.yaml": "command: python3 p.py",
            "inbox/honest.py": bot_text(),
        }
    )
    terms = {"submissions": "inbox", "max_deals": 1, "schedule": "gauntlet"}
    file = write_league(["greedy"], allow_bundled=False, isolation="sandbox", **terms)
    result = as_json("run", file, "--workers", 1)
    left_out = {one["name"]: one["reason"] for one in result["left_out"]}
    assert set(left_out) == {"heir", "reader", "builder", "program"}
    assert "may import the bundled" in left_out["heir"]
    assert_no_forfeit(matches())
    assert "only the sandbox" in refusal("run", file, "--isolation", "process")


@pytest.mark.slow
def test_each_problem_has_its_file_line_and_fix():
    two = bot_text() + "class Other(Mine):\n    pass\n"
    write_files(
        {
            "inbox/fine.py": "import avinas_cli as a\nclass Base(a.Bot): pass\n"
            "class Real(Base):\n    def play(self, view): return view.legal_cards[0]\n",
            "inbox/two.py": two,
            "inbox/chosen/a.py": two,
            "inbox/chosen/Bot.yaml": "\ufeffBot: Other\r\n",
            "inbox/shadowed/baseline.py": bot_text(),
            "inbox/shadowed/bot.py": bot_text(top="import torch_"),
            "inbox/project/a.py": bot_text(),
            "inbox/project/pyproject.toml": '[project]\ndependencies = ["x @ file:///x"]',
            "inbox/none.py": "x = 1",
            "inbox/syntax/main.py": bot_text(top="import utils"),
            "inbox/syntax/utils.py": "\n\ndef f(:",
            "inbox/lonely.py": bot_text(top="import utils"),
            "inbox/raises.py": bot_text("1 / 0"),
            "inbox/yaml/bot.yaml": "\ncomand: ./bot",
            "inbox/option/bot.yaml": "options: {depth: 3}",
            "inbox/option/a.py": bot_text(),
            "inbox/url/requirements.txt": "# mine\ngit+https://example.com/x.git",
            "inbox/url/a.py": bot_text(),
            "inbox/twice.py": bot_text(),
            "inbox/twice/a.py": bot_text(),
            "inbox/packed.rar": "Rar!",
            "inbox/torn.zip": "PK",
            "inbox/README.md": "",
        }
    )
    write_zip("inbox/escape.zip", {"../a.py": bot_text()})
    write_zip("inbox/many.zip", {f"{number}.txt": "" for number in range(5001)})
    with zipfile.ZipFile("inbox/bomb.zip", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as bomb:
        bomb.writestr("zeros", bytes(201 << 20))
    found = problems()
    assert (found.pop("fine"), found.pop("chosen")) == (None, None)
    expected = {
        "two": (None, None, "two.py:Mine, two.py:Other"),
        "shadowed": ("bot.py", 2, "torch_"),
        "project": ("pyproject.toml", None, "write a package's name"),
        "none": (None, None, "no bot class"),
        "syntax": ("utils.py", 3, "SyntaxError"),
        "lonely": ("lonely.py", 2, "hand that module in too"),
        "raises": ("raises.py", 5, "ZeroDivisionError: division by zero"),
        "yaml": ("bot.yaml", 2, "did you mean 'command'"),
        "option": ("bot.yaml", 1, "no option 'depth'"),
        "url": ("requirements.txt", 2, "write a package's name"),
        "twice": (None, None, "more than one"),
        "packed": (None, None, "hand in a .zip"),
        "torn": (None, None, "cannot be read"),
        "escape": (None, None, "leads out"),
        "many": (None, None, "5,000 files"),
        "bomb": (None, None, "200 MB"),
    }
    assert set(found) == set(expected)
    for name, (file, line, words) in expected.items():
        assert (found[name]["file"], found[name]["line"]) == (file, line), found[name]
        assert words in found[name]["message"]
    alone = avinas("check", "inbox/syntax", "--format", "json", code=2)
    assert json.loads(alone.stdout)["problems"][0]["file"] == "utils.py"


@pytest.mark.slow
def test_a_renamed_copy_and_a_bundled_bot_in_disguise_are_noticed():
    heir = "from avinas_bots.heuristic import Heuristic as H\nclass Mine(H): pass"
    copy = bot_text().replace("Mine", "Theirs").replace("view", "v")
    write_files({"inbox/a.py": bot_text(), "inbox/b.py": copy, "inbox/c.py": heir})
    write_files({"inbox/d.py": bot_text("view.legal_cards[-1]")})
    write_files({"inbox/e.py": bot_text("view.legal_cards[-(view.deal_number % 10 != 4)]")})
    rows = as_json("check", "--submissions", "inbox", "--matches", 1)["submissions"]
    alike = [set(row["plays_like"]) for row in rows]
    # The deals are new each time, and on some of them a searching bot resembles `heuristic` too.
    assert alike.pop(2) - {"search", "expert"} == {"heuristic", "liar"}
    assert alike == [{"b"}, {"a"}, {"e"}, {"d"}]
    assert rows[0]["same_choices"] == 1 > rows[4]["same_choices"] > rows[4]["usual_same_choices"]


def test_an_example_is_not_taken_for_a_bot_that_lies_below_it_or_in_a_zip():
    own = {"works": bot_text(), "fails": "import no_such_module"}
    write_files({f"inbox/{name}/src/mine.py": text for name, text in own.items()})
    write_files({f"inbox/{name}/example.py": bot_text() for name in (*own, "zipped", "alone")})
    with zipfile.ZipFile("inbox/zipped/work.zip", "w") as archive:
        archive.writestr("mine.py", bot_text())
    for name, words in {"works": "several", "fails": "no_such", "zipped": "work.zip"}.items():
        assert words in refusal("match", f"inbox/{name}", "random", "--max-deals", 1)
    avinas("match", "inbox/alone", "random", "--max-deals", 1)


def test_two_need_different_versions_of_one_package():
    for name, version in (("old", 1), ("new", 2)):
        wheel = write_wheel("wheels", "picker", version)
        top = f"import picker\nassert picker.VERSION == {version}"
        write_files({f"inbox/{name}/a.py": bot_text(top=top)})
        write_files(
            {f"inbox/{name}/requirements.txt": f"avinas\r\npicker=={version}  # pinned\r\n"}
        )
    shutil.copytree("inbox/new", "inbox/own")
    shutil.copy(wheel, "inbox/own")
    write_files({"inbox/own/requirements.txt": wheel.name})
    offline = {"UV_OFFLINE": "1", "UV_FIND_LINKS": str(wheel.parent.resolve())}
    avinas("run", write_league(None, submissions="inbox", max_deals=2), env=offline)
    assert_no_forfeit(matches())
    recorded = json.loads((OUT / "league.json").read_text())["entrants"]
    assert [one["bots"][0]["packages"] for one in recorded] == [{"picker": n} for n in "212"]


@needs_sandbox
def test_neither_a_build_nor_a_bot_reaches_beyond_its_own_folder(tmp_path):
    secret, mark = tmp_path / "inbox" / "victim.py", tmp_path / "mark"
    spy = f"try: print(open({str(secret)!r}).read())\nexcept OSError: print('denied')\n"
    write_files(
        {
            "inbox/victim.py": bot_text(top="TOKEN = 1"),
            "inbox/reader.py": bot_text(f"exec({spy!r}) or view.legal_cards[0]"),
            "inbox/namer/bot.yaml": f"command: [python3, p.py, {secret}]\n"
            f"options: {{path: {secret}}}\nbuild: ln -s {secret} link; touch {mark}; true",
            "inbox/namer/p.py": "import sys\nPLACE = 0\nsys.stdout, out = sys.stderr, sys.stdout\n"
            f"{spy}sys.stdout = out\n{PROGRAM}",
            "inbox/copier/a.py": bot_text(),
            "inbox/copier/bot.yaml": f"build: cat {secret} > stolen",
        }
    )
    done = avinas("run", write_league(None, submissions="inbox", max_deals=1))
    assert "copier is left out" in done.stderr and "Permission denied" in done.stderr
    assert_no_forfeit(matches())
    assert "(namer) printed:\ndenied" in outputs() and "(reader) printed:\ndenied" in outputs()
    assert "TOKEN" not in outputs() and not mark.exists()


@pytest.mark.slow
def test_a_failed_build_names_the_line():
    program("cc")
    write_files({"inbox/c/bot.yaml": "build: cc -o bot bot.c\ncommand: ./bot"})
    write_files({"inbox/c/bot.c": "int main(void) {\n    return missing;\n}\n"})
    problem = problems()["c"]
    assert (problem["file"], problem["line"]) == ("bot.c", 2)


def test_a_league_resumes_on_the_same_submissions_alone():
    write_files({"inbox/a.py": bot_text(), "inbox/greedy.py": bot_text()})
    run = ("run", write_league(["greedy"], submissions="inbox", max_deals=2), "--resume")
    assert "another entrant is called 'greedy'" in avinas(*run).stderr
    Path("inbox/greedy.py").unlink()
    first = log_bytes()
    write_zip("inbox/a.zip", {"wrapper/a.py": Path("inbox/a.py").read_text()})
    Path("inbox/a.py").unlink()
    avinas(*run, "--rounds", 2)
    assert log_bytes().startswith(first) and len(matches()) == 4
    write_zip("inbox/a.zip", {"a.py": bot_text("view.legal_cards[-1]")})
    assert "handed in anew" in refusal(*run, "--rounds", 3)
    assert str(Path.cwd()) not in (OUT / "league.json").read_text()


@pytest.mark.parametrize("own", ["import absent", "while 1: pass"])
def test_a_file_that_fails_is_never_passed_over_for_the_example_beside_it(own):
    write_files({"mine/example.py": bot_text(), "mine/own.py": own})
    said = refusal("run", write_league(["./mine", "random"], start_time=0.5))
    assert "own.py" in said and "`bot: example.py:Mine`" in said

"""Bots that enter as a repository, a wheel or a requirement. The index is a folder of wheels."""

import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from helpers import (
    OUT,
    as_json,
    assert_no_forfeit,
    avinas,
    matches,
    needs_sandbox,
    program,
    refusal,
    write_files,
    write_league,
)
from submitting import bot_text, bot_wheel, write_wheel

from avinas_cli.entrants.packages.package import Package
from avinas_cli.errors import Place

pytestmark = [needs_sandbox, pytest.mark.slow]


@pytest.fixture(autouse=True)
def index(monkeypatch):
    Path("index").mkdir()
    for name, value in {"OFFLINE": "1", "NO_CACHE": "1", "FIND_LINKS": "index"}.items():
        monkeypatch.setenv(f"UV_{name}", value)


def git(folder, *words):
    who = (
        "-c",
        "user.name=test",
        "-c",
        "user.email=test@example.com",
        "-c",
        "commit.gpgsign=false",
    )
    return subprocess.check_output([program("git"), "-C", folder, *who, *words], text=True).strip()


def commit(folder, answer="view.legal_cards[0]", top="", needs=(), name=None, files=()):
    """Commits a project whose bot has the folder's name, and returns its address."""
    project = f"""
        [project]
        name = "avinas-bot-{Path(folder).name}"
        version = "1.0"
        dependencies = {json.dumps(list(needs))}
        [project.entry-points."avinas.bots"]
        {name or Path(folder).name} = "player.bot:Mine"
    """
    own = {
        "pyproject.toml": project,
        "src/player/__init__.py": "",
        "src/player/bot.py": bot_text(answer, top),
    }
    write_files({f"{folder}/{file}": text for file, text in {**own, **dict(files)}.items()})
    git(folder, "init", "--quiet", "--initial-branch=main")
    git(folder, "add", "--all", "--force")
    git(folder, "commit", "--quiet", "--allow-empty", "-m", "A version")
    return f"git+{Path(folder).resolve().as_uri()}"


def night(*entrants, **options):
    """Each entrant's version after one call of `season`, and the warnings."""
    file = write_league(list(entrants), seed=None, max_deals=3)
    done = avinas("season", file, "--format", "json", **options)
    return {
        row["name"]: row["version"] for row in json.loads(done.stdout)["standings"]
    }, done.stderr


def record_of(name):
    entrants = json.loads((OUT / "league.json").read_text())["entrants"]
    return next(entrant["bots"][0] for entrant in entrants if entrant["name"] == name)


def test_any_match_of_a_nightly_season_is_played_again_when_its_packages_have_gone():
    def wants(version):
        return {
            "top": f"import cardlib\nassert cardlib.VERSION == {version}",
            "needs": [f"cardlib=={version}"],
        }

    for version in (1, 2):
        write_wheel("index", "cardlib", version)
    bot_wheel("index", "cat", 1, top="import importlib.metadata as m; m.version('cat')")
    entrants = [
        {"package": commit("ann", **wants(1))},
        {"package": str(bot_wheel("wheels", "bob", 1, "view.legal_cards[-1]", **wants(2)))},
        {"package": "cat>=1"},
    ]
    assert night(*entrants)[0] == {"ann": 1, "bob": 1, "cat": 1}
    assert as_json("season", "league.yaml")["played"] == {}
    commit("ann", "view.legal_cards[-1]", **wants(1))
    bot_wheel("index", "cat", 2, "max(view.legal_cards, key=str)")
    assert night(*entrants)[0] == {"ann": 2, "bob": 1, "cat": 2}
    avinas("audit", OUT, "--solitary")
    avinas("bundle", OUT, "-o", "all.zip")
    for folder in ("ann", "wheels", "results", os.environ["AVINAS_CACHE"]):
        shutil.rmtree(folder)
    for wheel in Path("index").iterdir():  # a folder of wheels is no index that others have
        wheel.unlink()
    for stage in ("001", "002"):
        for match in ("ann~bob/1/1", "ann~cat/1/2"):
            again = avinas("replay", f"all.zip/stages/{stage}", "--match", match, "--rerun")
            assert "identical" in again.stdout and "crash" not in again.stdout


@pytest.mark.parametrize(
    ("file", "text"),
    [
        ("uv.toml", 'find-links = ["index"]'),
        ("uv.toml", '[[index]]\nurl = "index"\nformat = "flat"\ndefault = true'),
        ("pyproject.toml", '[tool.uv.pip]\nfind-links = ["index"]'),
    ],
)
def test_a_bundle_has_the_wheels_of_a_folder_that_a_file_of_settings_names(file, text, monkeypatch):
    monkeypatch.delenv("UV_FIND_LINKS")
    write_wheel("index", "cardlib", 1)
    write_files({file: text})
    night("greedy", commit("ann", top="import cardlib", needs=["cardlib"]))
    Path(file).unlink()
    shutil.rmtree("index")
    avinas("bundle", OUT, "-o", "all.zip")
    shutil.rmtree(os.environ["AVINAS_CACHE"])
    assert "identical" in avinas("replay", "all.zip", "--match", "ann~greedy/1/1", "--rerun").stdout


def test_run_pins_what_it_got():
    address = commit("ann")
    first = git("ann", "rev-parse", "HEAD")
    for version in (9, 10):
        bot_wheel("wheels", "bob", version)
    file = write_league([address, {"package": "wheels/bob-*.whl"}], max_deals=1)
    avinas("run", file)
    commit("ann", "1 / 0")
    shutil.rmtree("wheels")
    avinas("run", file, "--resume", "--rounds", 2)
    assert_no_forfeit(matches())
    assert (record_of("ann")["commit"], record_of("bob")["version"]) == (first, "10")
    assert "there is no wheel wheels/bob-*.whl" in refusal("run", file, "--fresh")


def test_a_revision_and_a_subdirectory():
    address = commit("ann")
    first = git("ann", "rev-parse", "--short", "HEAD")
    git("ann", "tag", "-a", "v1", "-m", "The first")
    git("ann", "branch", "old/one")
    commit("ann", top="import absent", files={"bots/inner/a.py": bot_text()})
    for place in ("@v1", "@old/one", f"@{first}", "#subdirectory=bots/inner"):
        players = as_json("match", address + place, "random", "--max-deals", 1)["players"]
        assert players["N"] == ("inner" if "#" in place else "ann")
    assert "No module named 'absent'" in refusal("match", address, "random")
    assert "it has no revision 'v2'" in refusal("match", f"{address}@v2", "random")


def test_bot_chooses_among_several():
    bots = {"greedy": "duo:Mine", "last": "last:Mine"}
    files = {"last.py": bot_text("view.legal_cards[-1]", "import os; os.environ['LEVEL']")}
    wheel = str(bot_wheel("wheels", "duo", 1, bots=bots, files=files))
    assert "it has several bots: greedy, last" in refusal("match", wheel, "random")
    assert "did you mean 'last'" in refusal("match", f"{wheel}:lats", "random")
    entrants = [f"{wheel}:greedy", {"package": wheel, "bot": "last", "env": {"LEVEL": 2}}]
    avinas("run", write_league(entrants, max_deals=2))
    assert_no_forfeit(matches())
    shutil.rmtree("wheels")
    avinas("replay", OUT, "--match", "greedy~last/1/1", "--rerun")  # and not the bundled `greedy`


def test_a_wheel_brings_its_extras_and_the_data_that_it_installs_elsewhere():
    write_wheel("index", "cardlib", 1, "Requires-Dist: avinas\n")
    top = "import cardlib, sys; open(sys.prefix + '/share/book').close()"
    files = {"cat-1.data/data/share/book": ""}
    bot_wheel(
        "index", "cat", 1, top=top, needs=["avinas>=2", "cardlib; extra == 'fast'"], files=files
    )
    avinas("run", write_league([{"package": "cat[fast]"}, "random"], max_deals=1))
    assert record_of("cat")["packages"] == {"cardlib": "1"}


def test_none_of_a_repository_s_code_runs_outside_the_sandbox(monkeypatch):
    mark = Path("outside").resolve()
    touch = f"try: open({str(mark)!r}, 'w')\nexcept OSError: pass"
    write_files({"hooks/post-checkout": f"#!/bin/sh\ntouch {mark}"})
    Path("hooks/post-checkout").chmod(0o755)
    files = dict.fromkeys(("setup.py", "sitecustomize.py", "src/sitecustomize.py"), touch)
    files |= {".gitattributes": "* filter=mark export-ignore", ".env": "PRIVATE", "weights": ""}
    Path("ann").mkdir()
    Path("ann/inside").symlink_to("weights")
    Path("ann/out").symlink_to(Path("hooks/post-checkout").resolve())
    address = commit("ann", top=f"{touch}\nopen('inside').close()", files=files)
    settings = (
        f'[core]\nhooksPath = {Path.cwd()}/hooks\n[filter "mark"]\nsmudge = touch {mark}; cat'
    )
    write_files({"settings": settings})
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(Path("settings").resolve()))
    monkeypatch.setenv("GIT_DIR", "as in a hook")
    avinas("run", write_league([address, "random"], max_deals=1))
    avinas("match", address, "random", "--max-deals", 1)
    assert_no_forfeit(matches())
    kept = {file.name for file in OUT.glob("kept-bots/*/*")}
    assert not mark.exists() and "inside" in kept and not kept & {".env", "out"}


def test_a_package_takes_nobody_s_name_or_files():
    write_files({"inbox/cat.py": bot_text(), "bots/base.py": bot_text()})
    entrants = ["bots/base.py:Mine", commit("bots/sly"), str(bot_wheel("bots", "fox", 1))]
    avinas("season", write_league(entrants, submissions="inbox", max_deals=1))
    kept = {file.name for copy in OUT.glob("kept-bots/*/bots") for file in copy.iterdir()}
    assert kept == {"base.py"}
    thieves = [commit("one", name="cat"), commit("two", name="fox")]
    done = avinas(
        "season", write_league([*entrants[:2], *thieves], submissions="inbox", max_deals=1)
    )
    assert done.stderr.count("is another entrant's") == 2 and "version 2" not in done.stdout


def test_a_package_imports_only_what_it_requires_and_what_avinas_does():
    write_files({"site/helper.py": ""})
    env = {"PYTHONPATH": str(Path("site").resolve())}
    for module in ("helper", "pytest"):
        wheel = bot_wheel("wheels", "cat", 1, top=f"import {module}")
        assert f"No module named '{module}'" in refusal("match", wheel, "random", env=env)
    top = "import numpy, avinas_bots.greedy, importlib.metadata as m; m.version('avinas')"
    top += "\nfrom avinas_cli import play_match; import sqlite3, zlib"
    avinas("match", bot_wheel("wheels", "cat", 2, top=top), "random", "--max-deals", 1)


def test_a_repository_s_dependencies_as_other_tools_declare_them():
    for version in ("1.1", "1.4", "2.0"):
        write_wheel("index", "cardlib", version)
    poetry = (
        '[tool.poetry]\nname = "a"\n[tool.poetry.dependencies]\npython = "^3.11"\ncardlib = "^1.2"'
    )
    top = "import cardlib; assert cardlib.VERSION == 1.4"
    for number, files in enumerate(
        [
            {"pyproject.toml": poetry},
            {
                "pyproject.toml": "",
                "setup.cfg": "[metadata]\nname = a\n[options]\ninstall_requires =\n  cardlib<2",
            },
            {"requirements.txt": "-r dev.txt"},
            {
                "pyproject.toml": '[tool.setuptools.dynamic]\ndependencies.file = ["./needs/a"]',
                "needs/a": "# For play\ncardlib<2  # not yet",
            },
        ]
    ):
        address = commit(f"bot{number}", top=top, needs=["cardlib<2"], files=files)
        avinas("match", address, "random", "--max-deals", 1)


def test_a_repository_s_entry_point_as_other_tools_declare_it():
    poetry = '[tool.poetry.plugins."avinas.bots"]\nowl = "player.bot:Mine"'
    setup = "[options.entry_points]\navinas.bots =\n  fox = player.bot:Mine"
    entrants = [
        commit("ann", files={"pyproject.toml": poetry}),
        commit("bob", files={"pyproject.toml": "", "setup.cfg": setup}),
        commit("cat", top="import player._version"),
    ]
    versions, warnings = night(*entrants)
    assert versions == {"owl": 1, "fox": 1} and "enter a wheel" in warnings


def test_an_index_that_has_lost_what_once_installed_stops_the_night(monkeypatch):
    write_wheel("simple/cardlib", "cardlib", 1)
    Path("simple/cardlib/index.html").write_text('<a href="cardlib-1-py3-none-any.whl">1</a>')
    monkeypatch.delenv("UV_FIND_LINKS")
    monkeypatch.setenv("UV_DEFAULT_INDEX", Path("simple").resolve().as_uri())
    assert "ann" in night("greedy", "random", commit("ann", needs=["cardlib"]))[0]
    shutil.rmtree(os.environ["AVINAS_CACHE"])
    commit("ann", "view.legal_cards[-1]", needs=["cardlib"])
    mistyped = {"UV_DEFAULT_INDEX": Path("simpel").resolve().as_uri()}
    assert "cannot be installed here for now" in refusal("season", "league.yaml", env=mistyped)


def test_a_hidden_file_that_the_code_names_is_pointed_out():
    address = commit("ann", top="import os; os.path.exists('.data/book')", files={".data/book": ""})
    assert "it names .data, which is hidden" in night("greedy", address)[1]


def test_one_entrant_never_stops_the_night():
    wheel = bot_wheel("wheels", "bob", 1)
    regulars = ["greedy", commit("ann"), str(wheel), commit("cat"), commit("dan")]
    night(*regulars)
    shutil.rmtree("ann")
    wheel.write_bytes(b"PK")
    commit("cat", needs=["absent"])
    commit("dan", "view.legal_cards[-1]", name="greedy")
    newcomers = {
        "gone": f"git+{Path('gone').resolve().as_uri()}",
        "nobody": {"package": "nobody"},
        "plain": str(write_wheel("wheels", "plain", 1)),
        "fox": commit("fox", top="import absent"),
        "thief": commit("thief", name="ann"),
        "bot": f"git+{Path('one/bot').resolve().as_uri()}",
        "another bot": f"git+{Path('two/bot').resolve().as_uri()}",
        "liar": {"package": "liar"},
        "Lost": "lost.py:Lost",
    }
    bot_wheel("index", "liar", 1, needs=["wordy"])
    write_wheel("index", "wordy", 1, "Requires-Dist: timed out, 403 Forbidden\n")
    for _ in range(2):  # the second call has nothing to play, and says the same
        versions, warnings = night(*regulars, *newcomers.values(), commit("eve"))
        assert versions == {"greedy": 1, "ann": 1, "bob": 1, "cat": 1, "dan": 2, "eve": 1}
        left_out = re.findall(r"warning: (\w+).* is left out: ", warnings)
        assert sorted(left_out) == sorted(name.split()[-1] for name in newcomers)
        assert warnings.count("so version 1 plays on") == 3
    commit("fox")
    assert night(*regulars, *newcomers.values(), commit("eve"))[0]["fox"] == 1
    avinas("audit", OUT)
    avinas("report", OUT)


@pytest.mark.parametrize(
    "settings",
    [
        {"UV_HTTP_TIMEOUT": "soon"},
        {"UV_FIND_LINKS": "elsewhere"},
        {"UV_FIND_LINKS": ""},
        {"UV_REQUIRE_HASHES": "1"},
        {"UV_CONSTRAINT": "absent.txt"},
        {"UV_CONFIG_FILE": "league.yaml"},
        {"UV_NO_BINARY": "1"},
    ],
    ids=str,
)
def test_the_organiser_s_settings_are_never_an_author_s_fault(settings):
    bot_wheel("index", "cat", 1)
    file = write_league(["greedy", "random", {"package": "cat"}], max_deals=1)
    assert "packages cannot be installed here for now" in refusal("season", file, env=settings)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("https://example.com/ann/bot", "put git+ in front"),
        ("./a folder", "is no package"),
        ("bot-1.0.tar.gz", "is no package"),
        ("git+ext::touch mark", "cannot be fetched"),
        ("git+--upload-pack=touch mark", "cannot be fetched"),
    ],
)
def test_what_is_no_package(text, words):
    assert words in refusal("run", write_league(["greedy", {"package": text}]))
    assert not Path("mark").exists()


@pytest.mark.parametrize(
    ("text", "url", "revision", "name"),
    [
        (
            "git+https://ann:token@example.com/a/sly.git@v1",
            "https://ann:token@example.com/a/sly.git",
            "v1",
            "sly",
        ),
        (
            "git+ssh://git@example.com:22/a/sly@fix/bids",
            "ssh://git@example.com:22/a/sly",
            "fix/bids",
            "sly",
        ),
        ("git+git@example.com:a/sly.git", "git@example.com:a/sly.git", "", "sly"),
        (
            "sly @ git+https://example.com/bots#subdirectory=fox",
            "https://example.com/bots",
            "",
            "fox",
        ),
    ],
)
def test_the_address_of_a_repository(text, url, revision, name):
    package = Package(text, Place("league.yaml"))
    assert (package.repository[:2], package.likely_name) == ((url, revision), name)
    assert "token" not in package.public + package.identity
    assert (
        "token"
        not in Package("https://example.com/a-1-py3-none-any.whl?token=1", package.place).public
    )

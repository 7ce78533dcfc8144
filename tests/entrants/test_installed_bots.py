"""An installed bot is its whole distribution, with its dependencies by version or kept whole."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from helpers import (
    OUT,
    as_json,
    assert_no_forfeit,
    avinas,
    matches,
    needs_sandbox,
    refusal,
    write_bot,
    write_files,
    write_league,
    write_package,
)
from submitting import bot_text, bot_wheel, uv, write_wheel

RERUN = ("--match", "greedy~mine/1/1", "--rerun", "--isolation", "process")


@pytest.fixture(autouse=True)
def site(monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(Path("site").resolve()))
    for name, value in {
        "OFFLINE": "1",
        "NO_CACHE": "1",
        "FIND_LINKS": str(Path.cwd() / "index"),
    }.items():
        monkeypatch.setenv(f"UV_{name}", value)
    Path("index").mkdir()


def install(*wanted):
    uv("pip", "install", "--target", "site", "--reinstall", *wanted)


def record_of(name, folder=OUT):
    entrants = json.loads((folder / "league.json").read_text())["entrants"]
    return next(entrant["bots"][0] for entrant in entrants if entrant["name"] == name)


def on_a_clean_machine():
    for folder in ("site", "wheels", "results", f"{Path.cwd()}-cache"):
        shutil.rmtree(folder, ignore_errors=True)


def test_its_files_metadata_and_dependencies_travel_in_a_bundle():
    write_wheel("index", "deep", 3)
    write_wheel("index", "public", 2, "Requires-Dist: deep; extra == 'more'\n")
    top = """
import importlib.metadata, pathlib, club, deep, mine_tables, public, undeclared
assert importlib.metadata.version("mine") == "1" and importlib.metadata.version("club") == "1"
assert pathlib.Path(__file__).with_name("mine_data").joinpath(".book.md").read_text() == "opening"
"""
    files = {"mine_tables.py": "", "mine_data/.book.md": "opening"}
    wheel = bot_wheel("wheels", "mine", 1, top=top, needs=["public[more]", "club"], files=files)
    install(wheel, write_wheel("wheels", "club", 1), write_wheel("wheels", "undeclared", 1))
    avinas("run", write_league(["greedy", "mine"], max_deals=2))
    assert_no_forfeit(matches())
    assert record_of("mine")["launch"]["packages"] == {"deep": "3", "public": "2"}
    assert str(Path.cwd()) not in (OUT / "league.json").read_text()
    avinas("bundle", OUT, "-o", "all.zip")
    on_a_clean_machine()
    assert "identical" in avinas("replay", "all.zip", *RERUN).stdout


@needs_sandbox
@pytest.mark.slow
def test_an_old_version_keeps_its_helper_and_a_changed_dependency_makes_a_new_one():
    def release(version, place):
        helper = {"mine_tables.py": f"PLACE = {place}"}
        answer, top = "view.legal_cards[PLACE]", "import public\nfrom mine_tables import PLACE"
        install(bot_wheel("wheels", "mine", version, answer, top, ["public"], helper))

    def version_tonight():
        rows = as_json("season", write_league(["greedy", "mine"], max_deals=3))["standings"]
        return next(row["version"] for row in rows if row["name"] == "mine")

    write_wheel("index", "public", 1)
    release(1, 0)
    assert version_tonight() == 1
    release(1, 0)
    assert version_tonight() == 1
    release(2, -1)
    assert version_tonight() == 2
    write_wheel("index", "public", 2)
    install("public==2")
    assert version_tonight() == 3
    report = as_json("audit", OUT, "--solitary", "--entrant", "mine")
    assert [row["verdict"] for row in report["solitary"]] == ["same"]


def test_a_league_does_not_resume_with_another_version_of_a_library():
    write_wheel("index", "public", 1)
    install("public")
    file = write_league(["greedy", write_bot("Mine", top="import public")], max_deals=1)
    avinas("run", file)
    write_wheel("index", "public", 2)
    install("public==2")
    assert "had public 1, and now has 2" in refusal("run", file, "--resume", "--rounds", 2)


@needs_sandbox
def test_importing_an_editable_install_gets_its_code_alone_and_never_a_rival_s():
    write_files({"work/champ/__init__.py": bot_text(), "work/champ/weights": "PRIVATE"})
    write_files({"work/marks/__init__.py": "", "work/marks/grades.csv": "PRIVATE"})
    write_package("champ", "champ = champ:Mine", {})
    write_files(
        {"site/sitecustomize.py": f"import sys; sys.path.append({str(Path('work').resolve())!r})"}
    )
    write_files({"club/.keep": ""})
    write_bot("Spy", "if view.deal_number > 9: import champ", "import marks", folder="club")
    avinas(
        "run", write_league(["champ", "Spy.py:Spy"], "club/league.yaml", max_deals=1), launch=True
    )
    assert_no_forfeit(matches())
    assert list(record_of("Spy")["files_sha256"]) == [".site/marks/__init__.py", "Spy.py"]
    assert ".site/champ/weights" in record_of("champ")["files_sha256"]


PROJECT = """
[build-system]
requires = ["{requires}"]
build-backend = "{backend}"
[tool.hatch.build.targets.wheel]
packages = ["{layout}mine"]
[project]
name = "avinas-bot-mine"
version = "1.0"
[project.entry-points."avinas.bots"]
mine = "mine.bot:Mine"
"""
BACKENDS = {"setuptools": "setuptools.build_meta", "hatchling": "hatchling.build"}


@pytest.mark.slow
@needs_sandbox
@pytest.mark.parametrize(
    ("backend", "layout", "flags"),
    [
        ("setuptools", "", "-e"),
        ("setuptools", "src/", "-e"),
        ("hatchling", "", "-e"),
        ("hatchling", "src/", "-e"),
        ("setuptools", "", "--config-settings editable_mode=strict -e"),
        ("setuptools", "", ""),
    ],
)
def test_what_pip_installs(backend, layout, flags, monkeypatch):
    """The league lies in the project's own folder, which an editable install puts on the path."""
    monkeypatch.delenv("PYTHONPATH")
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", "env"], check=True)
    (libraries,) = Path("env").glob("lib/*/site-packages")
    ours = [entry for entry in sys.path if entry.endswith("site-packages")]
    (libraries / "ours.pth").write_text(f"import site; list(map(site.addsitedir, {ours!r}))\n")
    top = f"""
import importlib.metadata, os, pathlib, sys
from mine.tables import PLACE
assert importlib.metadata.version("avinas-bot-mine") == "1.0"
try:
    os.listdir({str(Path("project").resolve())!r}), print("SAW THE PROJECT")
except OSError:
    pass
"""
    text = PROJECT.format(requires=backend, backend=BACKENDS[backend], layout=layout)
    if not flags:
        text += '[tool.setuptools]\npackages = ["mine"]\ndata-files = {"share/mine" = ["book"]}'
        top += "pathlib.Path(sys.prefix, 'share/mine/book').read_text()"
    if backend == "hatchling":  # which takes a package's data without being told to
        write_files({f"project/{layout}mine/data/weights": ""})
        top += "pathlib.Path(__file__).with_name('data').joinpath('weights').read_text()"
    write_files({"project/pyproject.toml": text, "project/book": "", "project/.env": "PRIVATE"})
    code = {
        "__init__.py": "",
        "tables.py": "PLACE = -1",
        "bot.py": bot_text("view.legal_cards[PLACE]", top),
    }
    write_files({f"project/{layout}mine/{name}": text for name, text in code.items()})
    pip = (sys.executable, "-m", "pip", "--python", "env/bin/python", "install", "-q")
    subprocess.run([*pip, *flags.split(), "./project"], check=True)
    file = write_league(["greedy", "mine"], "project/league.yaml", max_deals=2)
    for words in (
        ("run", file, "--out", "project/out"),
        ("bundle", "project/out", "-o", "all.zip"),
    ):
        subprocess.run(["env/bin/python", "-P", "-m", "avinas_cli", *words], check=True)
    assert_no_forfeit(matches("project/out"))
    assert not Path("project/out/bot-output").exists()
    names = record_of("mine", Path("project/out"))["files_sha256"]
    assert not [name for name in names if "league" in name or ".env" in name or "edit" in name]
    shutil.rmtree("project")
    shutil.rmtree("env")
    assert "identical" in avinas("replay", "all.zip", *RERUN).stdout


@pytest.mark.parametrize(
    ("file", "text", "version"),
    [
        ("pyproject.toml", '[project]\nname = "Avinas.Bot-golf"\nversion = "1.2"', "1.2"),
        ("pyproject.toml", '[project]\nname = "avinas-bot-golf"\ndynamic = ["version"]', "0"),
        ("pyproject.toml", '[tool.poetry]\nname = "avinas-bot-golf"\nversion = "3"', "3"),
        ("setup.cfg", "[metadata]\nname = avinas_bot_golf\nversion = 4.1", "4.1"),
    ],
)
def test_a_handed_in_project_knows_its_version(file, text, version):
    top = f"import importlib.metadata as m\nassert m.version('avinas-bot-golf') == {version!r}"
    write_files({f"golf/{file}": text, "golf/golf.py": bot_text(top=top)})
    assert_no_forfeit([as_json("match", "./golf", "random", "--max-deals", 1)])

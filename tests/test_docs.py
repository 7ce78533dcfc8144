"""Runs the examples in the README and the manual."""

import csv
import doctest
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import msgspec
import pytest
from helpers import ROOT, avinas, needs_sandbox, program

import avinas_cli
from avinas_cli.cli import program as command_line
from avinas_cli.entrants.settings import EntrantEntry, Tournament
from avinas_cli.hosting.protocol import Request, Start
from avinas_cli.hosting.sandbox.policy import can_sandbox

PAGES = [*sorted(ROOT.glob("*.md")), ROOT / "training/README.md", *sorted(ROOT.glob("docs/*.md"))]

SLOW = ("README", "courses", "improving", "packages", "tutorial")
SITE = "installed"  # where the examples' packages go, so that the tests' own Python stays clean
GIT = ("git", "-c", "user.name=test", "-c", "user.email=test@example.com")


def blocks(page):
    return re.findall(r"^```(\w+)\n(.*?)^```", page.read_text("utf-8"), re.M | re.S)


def exit_code(expected):
    if expected.startswith("error"):
        return 2
    return 1 if re.search("false-bid|mend that|SyntaxError", expected) else 0


def run_session(session):
    for word, command, expected in re.findall(r"^\$ (\w+) (.*)\n((?:[^$].*\n)*)", session, re.M):
        arguments = shlex.split(command)
        if word == "avinas":
            installed = {"PYTHONPATH": str(Path(SITE).resolve())} if Path(SITE).exists() else {}
            done = avinas(*arguments, code=exit_code(expected), env=installed)
            shown = done.stderr if done.returncode == 2 else done.stdout
        elif word == "git":
            shown = subprocess.check_output([*GIT, *arguments], text=True)
        elif word == "pytest" or command.startswith("wheel"):
            shown = subprocess.check_output([sys.executable, "-m", word, *arguments], text=True)
        elif word == "pip" and Path(arguments[-1], "pyproject.toml").exists():
            pip = [sys.executable, "-m", "pip", *arguments, "--no-deps", "--target", SITE]
            shown = subprocess.check_output(pip, text=True)
        elif word in ("cp", "rm"):
            shown = subprocess.check_output([word, *arguments], text=True)
        else:
            continue
        flags = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
        assert not expected or doctest.OutputChecker().check_output(expected, shown, flags), shown


def pages_with_examples():
    for page in filter(blocks, PAGES):
        marks = [pytest.mark.slow] if page.stem in SLOW else []
        yield pytest.param(page, id=page.relative_to(ROOT).as_posix(), marks=marks)


@pytest.mark.parametrize("page", list(pages_with_examples()))
def test_the_examples(page):
    for folder in ("examples", "tournaments"):
        shutil.copytree(ROOT / folder, folder)
    for language, text in blocks(page):
        if named := re.match(r"# (\S+\.(py|yaml))\n", text):
            Path(named[1]).write_text(text, "utf-8")
            assert text.count("\n") <= 40
        elif language == "console":
            if "node" in text or "course" in text:
                program("node")
            if re.search("--solitary|course|open\\.", text) and not can_sandbox():
                pytest.skip("this system has no sandbox")
            run_session(text)
        elif language == "json":
            msgspec.json.decode(text, type=Start if '"start"' in text else Request)
    assert not doctest.testfile(str(page), module_relative=False, encoding="utf-8").failed


@pytest.mark.slow
@needs_sandbox
def test_the_course_goes_the_same_way_from_canvas():
    shutil.copytree(ROOT / "examples", "examples")
    for language, text in blocks(ROOT / "docs" / "courses.md"):
        if language == "yaml":
            Path("course.yaml").write_text(text)
        elif "check --submissions" not in text:
            run_session(text.replace("moodle/", "canvas/").replace("grading-sheet", "gradebook"))
    grades = avinas("standings", "results/course", "--format", "csv").stdout
    rows = {row["Student"]: row for row in csv.DictReader(grades.splitlines())}
    assert len(rows) == 13 and [name for name in rows if rows[name]["late"] == "true"] == [
        "Ten, Student"
    ]
    shutil.copy("examples/course/final.yaml", ".")
    assert "Champion: " in avinas("run", "final.yaml").stdout


def test_the_course_s_downloads_hold_its_bots():
    shutil.copytree(ROOT / "examples", "examples")
    shutil.copytree(ROOT / "tools", "tools")
    subprocess.run([sys.executable, "tools/pack_course.py"], check=True)
    for file in Path("examples/course").glob("*/*.zip"):
        assert file.read_bytes() == (ROOT / file).read_bytes()


def test_links_lead_somewhere():
    for page in PAGES:
        for target, anchor in re.findall(r"\]\(([^)#]+)#?([^)]*)\)", page.read_text("utf-8")):
            assert (page.parent / target).exists(), (page, target)
            if anchor:
                titles = re.findall(r"^#+ (.*)", (page.parent / target).read_text("utf-8"), re.M)
                assert anchor in [
                    re.sub("[`:,?]", "", title).lower().replace(" ", "-") for title in titles
                ]


def test_every_public_name_key_and_command_is_in_the_manual():
    classes = ("Bot", "Game", "Match", "Position", "Sampler", "Sheet", "Standings", "View")
    members = [n for c in classes for n in dir(getattr(avinas_cli, c)) if not n.startswith("_")]
    for page, names in (
        ("api", [*avinas_cli.__all__, *members]),
        ("leagues", [*Tournament.__struct_fields__, *EntrantEntry.__struct_fields__]),
        ("commands", command_line.avinas.commands),
    ):
        text = (ROOT / "docs" / f"{page}.md").read_text("utf-8")
        assert [
            name for name in names if not re.search(rf"(`|self\.|sheet\.|## ){name}\b", text)
        ] == []

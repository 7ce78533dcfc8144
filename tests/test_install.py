"""The product as users get it: installed in a new environment, and run outside the checkout."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from helpers import ROOT, avinas, log_bytes, program, write_league


def run(*command, code=0, **env):
    done = subprocess.run(
        [*map(str, command)], capture_output=True, text=True, env={**os.environ, **env}
    )
    assert done.returncode == code, done.stdout + done.stderr
    return done.stdout + done.stderr


@pytest.mark.slow
def test_a_wheel_built_with_no_compiler_and_a_git_url_run_a_third_party_bot():
    def generated(folder, names):
        patterns = [".*", "*.so", "*.egg-info", "__pycache__"]
        if Path(folder) == ROOT:
            patterns += ["build", "results"]
        return shutil.ignore_patterns(*patterns)(folder, names)

    source = shutil.copytree(ROOT, Path("source").resolve(), ignore=generated)
    git = (
        program("git"),
        "-C",
        source,
        "-c",
        "user.name=test",
        "-c",
        "user.email=test@example.com",
    )
    for step in (["init"], ["add", "."], ["commit", "--no-gpg-sign", "-m", "Test"]):
        run(*git, *step)
    run(sys.executable, "-m", "venv", "--without-pip", "env")
    pip, installed = (sys.executable, "-m", "pip", "--python", "env/bin/python"), "env/bin/avinas"
    run(*pip, "wheel", "--no-deps", source, CC="false")
    run(*pip, "install", "--no-compile", next(Path().glob("avinas-*.whl")))
    assert "pure Python build: installed without a C compiler" in run(installed, "--version")
    assert not list(Path("env").glob("lib/*/site-packages/bots"))

    run(installed, "new", "bot", "thrifty")
    run(sys.executable, "-m", "pytest", "-q", "thrifty")
    run(*pip, "install", "--editable", "./thrifty")
    run("env/bin/python", "-c", "from thrifty_player import Thrifty")  # beside its folder
    file = write_league(["heuristic", "thrifty"])
    assert "thrifty" in run(installed, "run", file, "--out", "wheel")
    run(installed, "report", "wheel")
    assert "dask extra" in run(installed, "run", file, "--scheduler", "tcp://127.0.0.1:1", code=2)

    run(
        *pip, "install", "--force-reinstall", "--no-deps", f"git+{source.as_uri()}", AVINAS_PURE="1"
    )
    run(installed, "run", file, "--out", "git")
    avinas(
        "run",
        write_league(
            ["heuristic", {"name": "thrifty", "bot": "thrifty/thrifty_player.py:Thrifty"}]
        ),
    )
    assert log_bytes("wheel") == log_bytes("git") == log_bytes()


def test_an_edit_is_never_hidden_by_a_compiled_module():
    shutil.copytree(ROOT / "avinas_cli", "avinas_cli")
    probe = (sys.executable, "-c", "import avinas_cli.game.bids as m; print(m.__file__)")
    if run(*probe).strip().endswith(".py"):
        pytest.skip("this checkout is not compiled")
    with Path("avinas_cli/game/deal.py").open("a") as source:
        source.write("# an edit\n")
    assert run(*probe).strip().endswith("bids.py")
    assert "the source has changed" in run(sys.executable, "-m", "avinas_cli", "--version")

"""Whatever runs for its author runs in a league on the default settings."""

import importlib.util
import os
import shutil
from pathlib import Path

import pytest
from helpers import (
    DATA,
    LEVELS,
    OUT,
    assert_no_forfeit,
    avinas,
    matches,
    needs_sandbox,
    play,
    program,
    write_bot,
    write_files,
    write_league,
)

BY_CMAKE = "build: cmake -B build && cmake --build build\ncommand: build/bot"


def plays_in_a_league(name):
    done = avinas(
        "run", write_league([name, "random"], seed=None, max_deals=1, rounds=2), "--workers", 1
    )
    assert_no_forfeit(matches())
    assert "warning" not in done.stderr
    assert (
        name == "learnt" or not (OUT / "bot-output").exists()
    )  # onnxruntime looks for a GPU aloud


@pytest.mark.slow
@needs_sandbox
@pytest.mark.parametrize(
    ("name", "tools", "recipe"),
    [
        ("c", ["make", "cc"], None),
        ("c", ["cmake", "make", "cc"], BY_CMAKE),
        ("rust", ["rustup", "cargo"], None),
        ("go", ["go", "make"], None),
        ("java", ["javac", "java"], None),
        ("node", ["node"], None),
        ("jitted", [], None),
        ("learnt", [], None),
    ],
    ids=["make", "cmake", "rust", "go", "java", "node", "numba", "scikit-learn and onnxruntime"],
)
def test_a_submission(name, tools, recipe):
    for tool in tools:
        program(tool)
    shutil.copytree(DATA / "toolchains" / name, name)
    write_files({f"{name}/bot.yaml": recipe} if recipe else {})
    plays_in_a_league(name)


@pytest.mark.slow
@needs_sandbox
def test_pytorch():
    """It is too large to install for one test, so this takes the one beside avinas."""
    if not importlib.util.find_spec("torch"):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("torch is not installed")
    shutil.copytree(DATA / "toolchains/torched", "torched")
    plays_in_a_league("torched/bot.py:Torched")


@needs_sandbox
def test_a_build_gets_a_toolchain_but_nothing_else_from_the_organiser_s_home():
    tool = '#!/bin/sh\ncat "$(dirname "$0")/../lib/part" > built'
    private = (
        ".cargo/credentials.toml",
        ".cargo/config.toml",
        ".local/share/keys",
        "tools/conf/notes",
        "src/solution.py",
    )
    write_files({f"home/{name}": "token = 'PRIVATE'" for name in private})
    write_files(
        {"home/tools/bin/mine": tool, "home/tools/lib/part": "", "home/.local/bin/lua": tool}
    )
    for file in ("home/tools/bin/mine", "home/.local/bin/lua"):
        Path(file).chmod(0o755)
    (home := Path("linked").absolute()).symlink_to("home")
    reads = " ".join(str(home / name) for name in private)
    write_bot("Mine", "open('built'); print(open('seen').read())", folder="mine")
    write_files({"mine/bot.yaml": f"build: mine && (cat {reads} > seen 2>&1; true)"})
    path = os.pathsep.join([f"{home}/tools/bin", f"{home}/.local/bin", os.environ["PATH"]])
    env = {"HOME": str(home), "PATH": path, "CARGO_HOME": ""}
    printed = avinas("match", "./mine", "random", "--max-deals", 1, env=env).stderr
    assert "Permission denied" in printed and "PRIVATE" not in printed


@pytest.mark.parametrize("level", LEVELS)
def test_a_bot_may_parse_its_arguments_and_set_its_encoding(level):
    top = """
        import argparse
        parser = argparse.ArgumentParser()
        parser.add_argument("--place", type=int, default=0)
        assert parser.parse_args().place == 0
        sys.stdout.reconfigure(encoding="utf-8")
    """
    methods = "def __init__(self): sys.stderr.reconfigure(encoding='utf-8'); print('♠')"
    bot = write_bot("Mine", top=top, methods=methods)
    assert_no_forfeit(play(["random", bot], max_deals=1, isolation=level))


@needs_sandbox
def test_a_system_file_that_seems_to_exist_can_be_read_in_every_python_of_a_bot():
    probe = """
        import os, pickle
        assert pickle.loads(pickle.dumps(os.path.exists)) is os.path.exists
        for file in ("/proc/self/maps", "/sys/fs/cgroup/cpu.max", "/sys/kernel/uevent_seqnum"):
            assert not os.path.exists(file) or open(file).read()
        assert os.path.exists("/proc/cpuinfo") and not os.path.exists("/proc/self")
    """
    write_files({"mine/probe.py": probe, "mine/bot.yaml": "build: python3 probe.py"})
    in_a_child = "subprocess.run([sys.executable, 'probe.py'], check=True)"
    write_bot("Mine", in_a_child, "import subprocess, probe", folder="mine")
    plays_in_a_league("mine")


@needs_sandbox
def test_a_python_that_a_bot_starts_still_runs_its_own_sitecustomize():
    write_files({"mine/own/sitecustomize.py": "print('customised')"})
    child = """
        env = {**os.environ, "PYTHONPATH": os.environ["PYTHONPATH"] + ":mine/own"}
        assert b"customised" in subprocess.check_output([sys.executable, "-c", ""], env=env)
    """
    write_bot("Mine", child, "import subprocess", folder="mine")
    plays_in_a_league("mine/Mine.py:Mine")


@needs_sandbox
def test_the_sandbox_works_with_a_python_that_was_built_as_conda_s_are():
    write_files({"conda/sitecustomize.py": "import os\nvars(os).pop('memfd_create', None)"})
    file = write_league([write_bot("Mine"), "random"], isolation="sandbox", max_deals=1)
    avinas("run", file, "--workers", 1, env={"PYTHONPATH": str(Path("conda").resolve())})
    assert_no_forfeit(matches())

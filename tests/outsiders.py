"""Builds the eight bots in data/outsiders. The tests and a benchmark both play them."""

import shutil
import subprocess
import venv
from pathlib import Path

TOOLS = ("cc", "javac", "java", "node")


def build_outsiders(folder):
    """Returns their tournament file."""
    shutil.copytree(Path(__file__).with_name("data") / "outsiders", folder)
    subprocess.run(["cc", "-O1", "-o", "c/bot", "c/bot.c"], cwd=folder, check=True)
    subprocess.run(["javac", "-d", "java/classes", "java/Bot.java"], cwd=folder, check=True)
    venv.create(folder / "envs" / "ann", symlinks=True)
    (libraries,) = folder.glob("envs/ann/lib/*/site-packages")
    (libraries / "only_in_the_virtualenv.py").write_text("def choose(legal): return legal[0]\n")
    return folder / "league.yaml"

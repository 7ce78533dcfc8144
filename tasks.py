"""Sets up .venv and runs a task, on any system: `python tasks.py demo`, `test` or `lint`."""

import hashlib
import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
TASKS = {  # each with the extra that it needs
    "demo": ("", ["avinas run tournaments/demo.yaml --fresh"]),
    "test": ("[dev]", ["pytest -q -n auto --maxprocesses 4 --dist worksteal"]),
    "lint": ("[dev]", ["ruff check .", "ruff format --check .", "mypy", "lint-imports --no-logo"]),
}


def run(*command: object) -> None:
    if code := subprocess.call([str(word) for word in command], cwd=ROOT):
        sys.exit(code)


def install(extra: str) -> None:
    """Installing compiles the hot modules, so it is done again when one of them changes."""
    types = sorted(ROOT.glob("avinas_cli/*/*.pxd"))
    files = [
        ROOT / "pyproject.toml",
        ROOT / "setup.py",
        *types,
        *(t.with_suffix(".py") for t in types),
    ]
    digest = hashlib.sha256(b"".join(map(Path.read_bytes, files))).hexdigest()
    stamp = VENV / "installed"
    if stamp.exists() and stamp.read_text().startswith(digest + extra):
        return
    if not PYTHON.exists():
        venv.create(VENV, with_pip=True, symlinks=os.name != "nt")
    print("Installing and compiling; this takes about a minute.", flush=True)
    run(PYTHON, "-m", "pip", "install", "-q", "-e", f".{extra}")
    stamp.write_text(digest + extra)


if __name__ == "__main__":
    if sys.version_info < (3, 11):  # noqa: UP036 - this runs before anything has checked that
        sys.exit("avinas needs Python 3.11 or later")
    if len(sys.argv) != 2 or sys.argv[1] not in TASKS:
        sys.exit(__doc__)
    extra, commands = TASKS[sys.argv[1]]
    install(extra)
    for program, *words in map(str.split, commands):
        run(PYTHON.with_name(program), *words)

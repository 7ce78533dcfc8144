"""Sets up .venv and runs tasks, on any system: `python tasks.py TASK`.

The tasks are demo, test, test-slow, test-all (which is both of those) and lint.
"""

import hashlib
import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
PYTEST = "pytest -q -n auto --maxprocesses 4 --dist worksteal"
TASKS = {  # each with the extra that it needs
    "demo": (None, ["avinas run tournaments/demo.yaml --fresh"]),
    "test": ("test", [f"{PYTEST} --part quick"]),
    "test-slow": ("test-all", [f"{PYTEST} --part slow"]),
    "lint": ("lint", ["ruff check .", "ruff format --check .", "mypy", "lint-imports --no-logo"]),
}


def run(*command: object) -> None:
    if code := subprocess.call([str(word) for word in command], cwd=ROOT):
        sys.exit(code)


def pip_install(stamp: str, state: str, *words: str) -> None:
    """Unless it has been done in this state."""
    file = VENV / stamp
    if not file.exists() or file.read_text() != state:
        print(f"Installing {stamp}; this can take a minute.", flush=True)
        run(PYTHON, "-m", "pip", "install", "-q", *words)
        file.write_text(state)


def install_avinas() -> None:
    """Installing compiles the hot modules, so it is done again when one of them changes."""
    if not PYTHON.exists():
        venv.create(VENV, with_pip=True, symlinks=os.name != "nt")
    types = sorted(ROOT.glob("avinas_cli/*/*.pxd"))
    sources = [file.with_suffix(".py") for file in types]
    files = [ROOT / "pyproject.toml", ROOT / "setup.py", *types, *sources]
    digest = hashlib.sha256(b"".join(map(Path.read_bytes, files))).hexdigest()
    pip_install("avinas", digest, "-e", ".")


def packages_of(extra: str) -> list[str]:
    """Asking pip for `.[extra]` instead would compile avinas again."""
    import tomllib  # only now is Python known to be new enough

    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    packages = []
    for requirement in project["optional-dependencies"][extra]:
        if requirement.startswith("avinas["):
            for other in requirement.removeprefix("avinas[").removesuffix("]").split(","):
                packages += packages_of(other)
        else:
            packages.append(requirement)
    return packages


def do(task: str) -> None:
    extra, commands = TASKS[task]
    install_avinas()
    if extra:
        packages = packages_of(extra)
        pip_install(f"{extra}-packages", " ".join(packages), *packages)
    for program, *words in map(str.split, commands):
        run(PYTHON.with_name(program), *words)


if __name__ == "__main__":
    if sys.version_info < (3, 11):  # noqa: UP036 - this runs before anything has checked that
        sys.exit("avinas needs Python 3.11 or later")
    if len(sys.argv) != 2 or sys.argv[1] not in (*TASKS, "test-all"):
        sys.exit(__doc__)
    for task in ["test", "test-slow"] if sys.argv[1] == "test-all" else sys.argv[1:]:
        do(task)

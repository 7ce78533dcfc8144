"""Sets up .venv and runs tasks, on any system: `python tasks.py TASK`.

The tasks are demo, test, test-slow, test-all (which is both of those), lint, and install, which
only installs what all the others need.
"""

import hashlib
import os
import subprocess
import sys
import venv
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
# One more than there are cores, since many tests wait for a process.
PYTEST = f"pytest -q -n {min((os.cpu_count() or 1) + 1, 6)} --dist worksteal"
TASKS = {  # each with the extra that it needs
    "demo": (None, ["avinas run tournaments/demo.yaml --fresh"]),
    "test": ("test", [f"{PYTEST} --part quick"]),
    "test-slow": ("test-all", [f"{PYTEST} --part slow"]),
    "test-all": ("test-all", [PYTEST]),
    "lint": ("lint", ["ruff check .", "ruff format --check .", "mypy", "lint-imports --no-logo"]),
    "install": ("dev", []),
}


def run(*command: object) -> None:
    if code := subprocess.call([str(word) for word in command], cwd=ROOT):
        sys.exit(code)


def install_avinas() -> None:
    """Installing compiles the hot modules, so it is done again when one of them changes."""
    types = sorted(ROOT.glob("avinas_cli/**/*.pxd"))
    sources = [file.with_suffix(".py") for file in types]
    files = [ROOT / "pyproject.toml", ROOT / "setup.py", *types, *sources]
    digest = hashlib.sha256(b"".join(map(Path.read_bytes, files))).hexdigest()
    stamp = VENV / "compiled.txt"
    if not stamp.exists() or stamp.read_text() != digest:
        print("Compiling avinas; this takes about a minute.", flush=True)
        run(PYTHON, "-m", "pip", "install", "-q", "--no-deps", "-e", ".")
        stamp.write_text(digest)


def install_packages(extra: str | None) -> None:
    stamp = VENV / "packages.txt"
    installed = set(stamp.read_text().splitlines() if stamp.exists() else ())
    wanted = packages_of(extra)
    if not wanted <= installed:
        run(PYTHON, "-m", "pip", "install", "-q", *sorted(wanted))
        stamp.write_text("\n".join(sorted(installed | wanted)))


def packages_of(extra: str | None) -> set[str]:
    """Asking pip for `.[extra]` instead would compile avinas again."""
    import tomllib  # only now is Python known to be new enough

    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    packages = set(project["dependencies"])
    for requirement in project["optional-dependencies"].get(extra, ()):
        if requirement.startswith("avinas["):
            for other in requirement.removeprefix("avinas[").removesuffix("]").split(","):
                packages |= packages_of(other)
        else:
            packages.add(requirement)
    return packages


def do(task: str) -> None:
    extra, commands = TASKS[task]
    if not PYTHON.exists():
        venv.create(VENV, with_pip=True, symlinks=os.name != "nt")
    with ThreadPoolExecutor() as side_by_side:  # compiling needs none of the packages
        compiling = side_by_side.submit(install_avinas)
        install_packages(extra)
        compiling.result()
    for program, *words in map(str.split, commands):
        run(PYTHON.with_name(program), *words)


if __name__ == "__main__":
    if sys.version_info < (3, 11):  # noqa: UP036 - this runs before anything has checked that
        sys.exit("avinas needs Python 3.11 or later")
    if len(sys.argv) != 2 or sys.argv[1] not in TASKS:
        sys.exit(__doc__)
    do(sys.argv[1])

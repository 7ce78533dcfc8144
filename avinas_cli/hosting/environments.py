"""Tells a folder that holds a Python, such as a virtualenv, from a folder of a bot's own."""

import os
from pathlib import Path

VIRTUALENV_SETTINGS = "pyvenv.cfg"
ENVIRONMENT_MARKS = frozenset({VIRTUALENV_SETTINGS, "conda-meta"})
# What an environment has to itself when it shares a bot's folder, as after `python -m venv .`
ENVIRONMENT_FOLDERS = ("bin", "include", "lib", "lib64", "Include", "Lib", "Scripts")


def is_environment(folder: Path) -> bool:
    """Whether a folder is a virtualenv or a conda environment. One that cannot be read is not."""
    return any(os.path.exists(folder / mark) for mark in ENVIRONMENT_MARKS)  # noqa: PTH110


def virtualenv_of(program: Path) -> Path | None:
    """Returns the virtualenv in one of whose folders, such as `bin`, this program is; or None."""
    root = program.parent.parent
    return root if os.path.isfile(root / VIRTUALENV_SETTINGS) else None  # noqa: PTH113

"""Makes `os.path.exists` deny the files of /proc and /sys that the sandbox lets nobody read.

Libraries such as threadpoolctl and joblib, and so scikit-learn, ask whether such a file exists, and
then expect to read it. They do well without it. Landlock can refuse a file but cannot hide it.

A Python that a bot starts finds this file on its PYTHONPATH, and may have no avinas to import.
"""

import os
import sys
from importlib.machinery import PathFinder
from importlib.util import module_from_spec


def hide_unreadable_system_files() -> None:
    really_exists = os.path.exists

    def exists(path: "int | str | bytes | os.PathLike[str] | os.PathLike[bytes]") -> bool:
        if isinstance(path, str) and path.startswith(("/proc/", "/sys/")):
            try:
                os.close(os.open(path, os.O_RDONLY))
            except (OSError, ValueError):
                return False
        return really_exists(path)

    exists.__module__, exists.__qualname__ = os.path.__name__, "exists"  # so it can be pickled
    os.path.exists = exists


def _run_the_next_of_this_name() -> None:
    """Runs any `sitecustomize` that this one would hide, such as a virtualenv's own."""
    elsewhere = [folder for folder in sys.path if folder != os.path.dirname(__file__)]  # noqa: PTH120
    if (spec := PathFinder.find_spec(__name__, elsewhere)) and spec.loader:
        spec.loader.exec_module(module_from_spec(spec))


if __name__ == "sitecustomize":
    hide_unreadable_system_files()
    _run_the_next_of_this_name()

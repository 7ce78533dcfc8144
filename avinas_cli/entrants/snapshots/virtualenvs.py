"""Finds the interpreters and virtualenvs that a command's entry and its scripts name."""

import re
from pathlib import Path

from avinas_cli.hosting.environments import virtualenv_of
from avinas_cli.hosting.named_paths import main_files
from avinas_cli.hosting.programs import (
    is_interpreter,
    programs_of,
    search_path_of,
    site_packages,
)
from avinas_cli.hosting.sandbox.toolchains import find_tools
from avinas_cli.hosting.specs import Source

_MOST_SCRIPT_BYTES = 2**16


def interpreters_named(source: Source) -> list[Path]:
    """Returns the interpreters that a program names.

    They are in its command or on its first line, or are the Python of a virtualenv beside its
    script.
    """
    if not source.command:
        return []
    home, scripts = Path(source.home), main_files(source)
    texts = [*source.command, *dict(source.setup.env).values(), *map(_start_of, scripts)]
    folders = dict.fromkeys([Path(source.folder), *(script.parent for script in scripts)])
    beside = [one / "bin/python" for folder in folders for one in folder.glob("*")]
    named = [
        python
        for python in beside
        if (root := virtualenv_of(python)) and any(f"{root.name}/bin" in text for text in texts)
    ]
    return [*(one for one in programs_of(source) if is_interpreter(one, home)), *named]


def interpreters_in_reach(source: Source) -> list[Path]:
    """Returns the interpreters that a program names, and the usual ones on its own PATH."""
    if not source.command:
        return []
    search_path = search_path_of(source.setup, Path(source.folder))
    return [*interpreters_named(source), *(find_tools([], search_path) if search_path else ())]


def virtualenv_python(source: Source) -> Path | None:
    """Returns the interpreter of the virtualenv that a command runs in, if it runs in one."""
    return next(filter(site_packages, interpreters_named(source)), None)


def with_its_python(source: Source) -> tuple[str, ...]:
    """Returns a program's command, with its Python in front if pip installed it as a script."""
    python = re.match(r"#!(/\S+)\n", _start_of(Path(source.command[0])))
    return (
        (python[1], *source.command)
        if python and site_packages(Path(python[1]))
        else source.command
    )


def _start_of(file: Path) -> str:
    try:
        with file.open("rb") as stream:
            return stream.read(_MOST_SCRIPT_BYTES).decode(errors="replace")
    except OSError:
        return ""  # a program may be executable though it is not readable

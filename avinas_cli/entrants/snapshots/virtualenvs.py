"""Finds the interpreters and virtualenvs that a command's entry and its scripts name."""

import re
from pathlib import Path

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
    """Those in its command or on its first line, and the Python of a virtualenv beside a script."""
    if not source.command:
        return []
    home, scripts = Path(source.home), main_files(source)
    texts = [*source.command, *dict(source.setup.env).values(), *map(_start_of, scripts)]
    folders = dict.fromkeys([Path(source.folder), *(script.parent for script in scripts)])
    beside = [settings.parent for folder in folders for settings in folder.glob("*/pyvenv.cfg")]
    named = [one / "bin/python" for one in beside if any(f"{one.name}/bin" in t for t in texts)]
    return [*(one for one in programs_of(source) if is_interpreter(one, home)), *named]


def interpreters_in_reach(source: Source) -> list[Path]:
    """Those that it names, and the usual ones on a PATH of its own."""
    if not source.command:
        return []
    search_path = search_path_of(source.setup, Path(source.folder))
    return [*interpreters_named(source), *(find_tools([], search_path) if search_path else ())]


def virtualenv_of(source: Source) -> Path | None:
    """A program in the virtualenv that a command runs in, if it runs in one."""
    return next(filter(site_packages, interpreters_named(source)), None)


def with_its_python(source: Source) -> tuple[str, ...]:
    """Its command, with the Python in front if the program is a script that pip has installed."""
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

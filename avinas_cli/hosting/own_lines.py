"""Finds the error and the author's own last line in a traceback, which may go on into libraries."""

import os
import re
from pathlib import Path

from avinas_cli._build import PACKAGE
from avinas_cli.hosting.programs import LIBRARY_FOLDERS
from avinas_cli.hosting.specs import Source, roots_of_package
from avinas_cli.results.layout import SITE


def own_line(traceback: str, source: Source) -> tuple[str | None, int | None]:
    """The file, as its author knows it, and the line's number. Both are None if there is none."""
    for file, line in reversed(re.findall(r'File "([^"\n]+)", line (\d+)', traceback)):
        if name := _own_name(Path(source.folder, file), source):
            return name, int(line)
    # Other languages put the last call first, and Java names a file without its folder.
    places = re.findall(r"([\w-]+\.\w+):(\d+)", traceback) if source.command else []
    files = (
        {one.name: one for one in Path(source.copy).rglob("*")} if places and source.copy else {}
    )
    for file, line in places:
        if file in files and (name := _own_name(files[file], source)):
            return name, int(line)
    return None, None


def last_error(printed: str) -> str:
    """The last line that names an error, in any language; empty if there is none."""
    errors = re.findall(r"^(?!\s*at |it raised).*(?:Error|Exception|panic:).*", printed, re.M)
    return str(errors[-1]).strip() if errors else ""


def _own_name(file: Path, source: Source) -> str | None:
    if not os.path.isfile(file):  # noqa: PTH113 - as for a compiled module's source
        return None
    top = source.module.partition(".")[0]
    for folder in (folder for folder in file.parents if folder.name in (SITE, *LIBRARY_FOLDERS)):
        name = file.relative_to(folder)
        return name.as_posix() if name.parts[0] in (top, f"{top}.py") else None
    libraries = [PACKAGE, Path(os.__file__).parent, *roots_of_package("avinas_bots")]
    if any(map(file.is_relative_to, libraries)) or not file.is_relative_to(
        source.copy or file.anchor
    ):
        return None
    return (
        file.relative_to(source.folder).as_posix()
        if file.is_relative_to(source.folder)
        else file.name
    )

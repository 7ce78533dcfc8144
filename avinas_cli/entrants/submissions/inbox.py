"""A folder of submissions, as entries for a league."""

import re
from collections import Counter
from pathlib import Path

from avinas_cli.entrants.defaults import MOST_ENTRANTS, RESULTS_FOLDER
from avinas_cli.entrants.entries import MOST_NAME_LENGTH, Entry, Given
from avinas_cli.entrants.ignored_files import is_a_paper, is_litter
from avinas_cli.entrants.submissions.preparing import SUFFIXES, name_of
from avinas_cli.errors import InputError, Place, printable
from avinas_cli.results.layout import holds_results


def inbox_entries(folder: Path) -> list[Entry]:
    """One for each thing in it but the organiser's own papers. Some may be refused already."""
    if not folder.is_dir():
        raise InputError(
            "there is no such folder", "give the folder of the submissions", file=folder
        )
    paths = [path for path in sorted(folder.iterdir()) if not _is_passed_over(path)]
    if not 0 < len(paths) <= MOST_ENTRANTS:
        kinds = "a .py file, a folder or a .zip for each"
        raise InputError(
            f"it needs 1 to {MOST_ENTRANTS} submissions", f"put in {kinds}", file=folder
        )
    names = {p: re.sub("[~/&]", "_", printable(name_of(p)))[:MOST_NAME_LENGTH] for p in paths}
    counts = Counter(name.casefold() for path, name in names.items() if _has_the_form(path))
    entries = {}
    for path, name in names.items():
        place = Place(printable(str(path)))
        entry = Entry(place, [], name=Given(name, place), handed_in=path)
        if not _has_the_form(path):
            entry.refusal = InputError(
                "this kind of file cannot be run", "hand in a .py file, a folder or a .zip"
            )
        elif counts[name.casefold()] > 1:
            entry.refusal = InputError("there is more than one submission of this name", "keep one")
        if _has_the_form(path) or not counts[name.casefold()]:
            entries[name.casefold()] = entry
    return list(entries.values())


def _has_the_form(path: Path) -> bool:
    return path.is_dir() or (path.is_file() and path.suffix.lower() in SUFFIXES)


def _is_passed_over(path: Path) -> bool:
    if path.name.startswith(".") or is_litter(path.name):
        return True
    if path.is_dir():
        return path.name == RESULTS_FOLDER or holds_results(path)
    return is_a_paper(path.name)

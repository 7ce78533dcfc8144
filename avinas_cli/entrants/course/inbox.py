"""A folder of submissions or a course site's download: who handed in what, and what is ignored."""

import os
import re
import sys
from collections import Counter, defaultdict
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from avinas_cli.entrants.course.file_names import read_pattern, sort_by_pattern
from avinas_cli.entrants.course.sites import HandIn, Sorted, name_the_clones, sort_by_author
from avinas_cli.entrants.defaults import MOST_ENTRANTS, RESULTS_FOLDER
from avinas_cli.entrants.entries import MOST_NAME_LENGTH, Entry, Given
from avinas_cli.entrants.ignored_files import is_a_paper, is_litter
from avinas_cli.entrants.submissions.cache import cache_root
from avinas_cli.entrants.submissions.downloads import Item, items_in
from avinas_cli.entrants.submissions.problems import no_bot_among
from avinas_cli.entrants.submissions.uploads import Upload, can_be_run, has_code, name_of
from avinas_cli.entrants.tournament_file import read_tournament
from avinas_cli.errors import InputError, Place, clip, printable, suggest
from avinas_cli.hosting.environments import ENVIRONMENT_MARKS
from avinas_cli.results.layout import COMPETITION_NAME, MANIFEST_NAME


class Inbox(NamedTuple):
    path: Path
    hand_ins: list[HandIn]  # some may be refused already
    ignored: dict[str, str]  # why, by the name that it has in the inbox
    named_by: Path | None = None  # a tournament file, if a command was given that in its place

    def private(self, home: Path) -> list[Path]:
        """What no bot may see. The inbox itself may be the folder that all else is in."""
        needed = (home, Path(sys.prefix), cache_root())
        if not any(place.resolve().is_relative_to(self.path.resolve()) for place in needed):
            return [self.path]
        items = (item for one in self.hand_ins for item, _ in one.upload.parts)
        paths = {item.path if item.inbox.is_dir() else item.inbox for item in items}
        return sorted(paths.union(self.path / name for name in self.ignored if can_be_run(name)))

    def entry(self, hand_in: HandIn, name: str) -> Entry:
        """Its place is how a command names this submission."""
        (item, original), *more = hand_in.upload.parts
        is_plain = not more and item.name == original and item.inbox == self.path
        top = self.named_by or self.path
        within = item.name if is_plain and top.is_dir() else hand_in.name
        place = Place(printable(str(top / within)))
        given = Given(name, place)
        return Entry(place, [], name=given, handed_in=hand_in.upload, refusal=hand_in.refusal)


def inbox_at(path: Path) -> Inbox:
    """The inbox that a command is given: itself, or a tournament file that has `submissions`."""
    if not _is_a_tournament_file(path):
        return read_inbox(path)
    settings, _ = read_tournament(path)
    if not settings.submissions:
        raise InputError("it has no `submissions`", "give the inbox itself", file=path)
    inbox = path.parent / Path(settings.submissions).expanduser()
    return read_inbox(inbox, file_names=settings.file_names)._replace(named_by=path)


def _is_a_tournament_file(path: Path) -> bool:
    return path.suffix.lower() in (".yaml", ".yml") and path.is_file()


def read_inbox(path: Path, knows_sites: bool = True, file_names: str = "") -> Inbox:
    if not path.is_dir() and not _is_a_zip(path):
        fix = "give the folder of the submissions, or the .zip from the course site"
        raise InputError("there is no such folder or zip", fix, file=path)
    try:
        found = _sorted(path, knows_sites, file_names)
    except InputError as error:
        raise error.at(error.file or path) from None
    if not 0 < len(found.hand_ins) <= MOST_ENTRANTS:
        fix = "put in a .py file, a folder or a .zip for each"
        raise InputError(f"it needs 1 to {MOST_ENTRANTS} submissions", fix, file=path)
    for one in found.hand_ins:
        one.name = fit_name(one.name)
    namesakes = Counter(one.name.casefold() for one in found.hand_ins)
    for one in found.hand_ins:
        if one.ids and namesakes[one.name.casefold()] > 1:
            one.name = f"{one.name[: MOST_NAME_LENGTH - 20]} ({max(one.ids.values())})"
    ignored = {printable(name): why for name, why in sorted(found.ignored.items())}
    return Inbox(path, found.hand_ins, ignored)


def upload_at(path: Path) -> tuple[str, Upload] | None:
    """With its name. INBOX/NAME stands for one that a site has spread over files, or zipped."""
    if os.path.isdir(path) or (can_be_run(path.name) and os.path.isfile(path)):  # noqa: PTH112, PTH113
        upload = Upload.at(path)
        return name_of(upload.parts[0][0]), upload
    uploads = {}
    with suppress(InputError, OSError):
        uploads = {one.name: one.upload for one in inbox_at(path.parent).hand_ins}
    if path.name in uploads:
        return path.name, uploads[path.name]
    if uploads and path.parent.is_file():
        problem = f"it has no submission {clip(path.name)!r}"
        raise InputError(problem, suggest(path.name, uploads), file=path.parent)
    return None


def fit_name(text: str) -> str:
    """For an entrant."""
    return re.sub("[~/&]", "_", printable(text))[:MOST_NAME_LENGTH]


def _is_a_zip(path: Path) -> bool:
    return path.suffix.lower() == ".zip" and path.is_file()


def _sorted(path: Path, knows_sites: bool, file_names: str = "") -> Sorted:
    items = items_in(path)
    if file_names:
        found = sort_by_pattern(items, read_pattern(file_names))
        for item in (item for item in found.others if not _why_ignored(item)):
            if item.is_folder or can_be_run(item.name):
                problem = f"{clip(item.name, 200)!r} does not fit file_names"
                raise InputError(problem, "widen the pattern, or take that out")
            found.ignored[item.name] = "it does not fit file_names"
    else:
        found = sort_by_author(items) if knows_sites else Sorted(others=items)
    found.ignored |= {item.name: why for item in found.others if (why := _why_ignored(item))}
    plain = [item for item in found.others if item.name not in found.ignored]
    if knows_sites and not found.hand_ins and plain and all(map(_is_a_download, plain)):
        if len(plain) > 1:
            problem = f"{plain[0].name} and {plain[1].name} are both downloads from a course site"
            raise InputError(problem, "keep only the newest", file=path)
        inner = _sorted(plain[0].path, knows_sites)
        inner.ignored |= found.ignored
        return inner
    _add_plain(plain, found)
    if knows_sites:
        name_the_clones(found.hand_ins, name_of(Upload.at(path).parts[0][0]))
    return found


def _is_a_download(item: Item) -> bool:
    if not item.path.is_dir() and not _is_a_zip(item.path):
        return False
    with suppress(InputError, OSError):
        inner = items_in(item.path)
        is_classroom = item.name.endswith("-submissions") and all(one.is_folder for one in inner)
        return is_classroom or len(sort_by_author(inner).hand_ins) > 1
    return False


def _why_ignored(item: Item) -> str:
    if is_litter(item.name):
        return "a system or a tool has left it"
    if item.name.startswith("."):
        return "it is hidden"
    if not item.is_folder:
        return "it is a document, and no bot" if is_a_paper(item.name) else ""
    listing = item.listing()
    if has_code(listing):
        return ""
    if item.name == RESULTS_FOLDER or listing & {MANIFEST_NAME, COMPETITION_NAME}:
        return "it holds the results of a league"
    return "it is a virtualenv" if listing & ENVIRONMENT_MARKS else ""


def _add_plain(items: list[Item], found: Sorted) -> None:
    """Each is named after its author."""
    namesakes: defaultdict[str, list[Item]] = defaultdict(list)
    for item in items:
        namesakes[fit_name(name_of(item)).casefold()].append(item)
    for alike in namesakes.values():
        runnable = [item for item in alike if item.is_folder or can_be_run(item.name)]
        chosen = (runnable or alike)[-1]
        hand_in = HandIn(name_of(chosen), Upload.of(chosen))
        if not runnable:
            hand_in.refusal = no_bot_among([item.name for item in alike])
        elif len(runnable) > 1:
            problem = "there is more than one submission of this name"
            hand_in.refusal = InputError(problem, "keep one")
        for item in alike:
            if item is not chosen and item not in runnable:
                found.ignored[item.name] = "this kind of file cannot be run"
        found.hand_ins.append(hand_in)

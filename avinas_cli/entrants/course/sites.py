"""Who handed in what, from the names that a course site gives to files."""

import os
import re
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field

from avinas_cli.entrants.submissions.downloads import Item
from avinas_cli.entrants.submissions.files import digest_of, is_an_archive
from avinas_cli.entrants.submissions.uploads import Upload, is_code, name_of
from avinas_cli.errors import InputError
from avinas_cli.game.seeds import normalise

# Full Name_12345_assignsubmission_file, as a folder, or with the file's own name after it.
_MOODLE = re.compile(
    r"(?P<name>.+?)_(?:(?P<id>\d+)_)?assignsubmission_(?P<kind>[a-z]+)(?:_(?P<original>.*))?", re.S
)
# lastfirst_LATE_12345_67890_bot-1.py. With anonymous marking, a code stands for the student.
_CANVAS = re.compile(
    r"(?:(?P<name>.+?)_)??(?P<late>(?i:late)_)?(?P<id>\d+|anon_[A-Za-z0-9]{5})"
    r"_(?:(?P<upload>\d+)_(?P<original>.+)|(?:text|link)\.html)",
    re.S,
)
# Canvas adds a count to a name that it has had before, and after the seventh a UUID.
_REPEAT = re.compile(r"-(\d{1,3}|[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12})(?=(\.\w+)?$)")
_TYPED = "it was typed into the course site, and is no uploaded file"
OLDER = "a newer upload has taken its place"


@dataclass
class HandIn:
    """One author's submission, with all that its file's name says of the author."""

    name: str
    upload: Upload
    ids: dict[str, str] = field(default_factory=dict)  # by their kind, such as `canvas`
    other_names: tuple[str, ...] = ()  # by which a roster may know it
    is_late: bool | None = None  # if the site says
    serial: int = 0  # higher for a later upload, if the site says
    refusal: InputError | None = None


@dataclass
class Sorted:
    hand_ins: list[HandIn] = field(default_factory=list)
    ignored: dict[str, str] = field(default_factory=dict)  # why, by the name in the inbox
    others: list[Item] = field(default_factory=list)  # those that no site has named


def sort_by_author(items: list[Item]) -> Sorted:
    found = Sorted()
    from_moodle = [item for item in items if _MOODLE.fullmatch(item.name)]
    from_canvas = _of_canvas(items)
    if len(from_moodle) >= len(from_canvas):  # an author may call a file anything
        from_canvas = []
    else:
        from_moodle = []
    _add_moodle(from_moodle, found)
    _add_canvas(from_canvas, found)
    taken = {*from_moodle, *from_canvas}
    found.others = [item for item in items if item not in taken]
    return found


def site_ids(file: str) -> dict[str, str]:
    """Those in a name, should it be a site's."""
    for site, pattern in (("moodle", _MOODLE), ("canvas", _CANVAS)):
        if (parts := pattern.fullmatch(file)) and parts["id"]:
            return {site: parts["id"]}
    return {}


def _add_moodle(items: list[Item], found: Sorted) -> None:
    parts: defaultdict[tuple[str, str | None], list[tuple[Item, str]]] = defaultdict(list)
    typed = {}
    for item in items:
        named = _MOODLE.fullmatch(item.name)
        assert named
        if named["kind"] == "file":
            original = normalise(named["original"] or item.name)
            parts[normalise(named["name"]), named["id"]].append((item, original))
        else:
            typed[item] = normalise(named["name"]), named["id"]
    for (name, number), own in parts.items():
        ids = {"moodle": number} if number else {}
        as_stored = tuple(name_of(item) for item, _ in own)
        found.hand_ins.append(HandIn(name, Upload(tuple(own)), ids, as_stored))
    for item, (name, number) in typed.items():
        _add_typed(item, name, {"moodle": number} if number else {}, found)


def _add_typed(item: Item, name: str, ids: dict[str, str], found: Sorted) -> None:
    """Text or a link is ignored beside a file, and is otherwise a submission that cannot play."""
    if any(one.ids == ids and (ids or one.name == name) for one in found.hand_ins):
        found.ignored[item.name] = _TYPED
        return
    what = "a link" if item.name.endswith("_link.html") else "text that was typed into the site"
    refusal = InputError(f"only {what} arrived, and no file", "upload a .py file or a .zip")
    found.hand_ins.append(HandIn(name, Upload(((item, "my-bot"),)), ids, refusal=refusal))


def _of_canvas(items: list[Item]) -> list[Item]:
    """None of them, unless they are most of the inbox, and their numbers could be Canvas's."""
    matches = ((item, _CANVAS.fullmatch(item.name)) for item in items if not item.is_folder)
    named = {item: parts for item, parts in matches if parts}
    uploads: defaultdict[str, list[Item]] = defaultdict(list)
    for item in (item for item in named if named[item]["upload"]):
        uploads[named[item]["upload"]].append(item)
    authors = {(one["name"], one["id"]) for one in named.values()}
    others = [item for item in items if item not in named and _may_be_a_bot(item)]
    are_most = sum(map(len, uploads.values())) > len(others)
    are_ids = len({number for _, number in authors}) == len(authors)
    return list(named) if are_most and are_ids and all(map(_are_one_file, uploads.values())) else []


def _are_one_file(items: list[Item]) -> bool:
    """Teammates who are graded one by one each get a copy of their group's, under its number."""
    with suppress(InputError):  # which is then its authors' fault
        return len(items) == 1 or len({digest_of(item.read("file")) for item in items}) == 1
    return True


def _may_be_a_bot(item: Item) -> bool:
    return item.name[0] not in "._" and (
        item.is_folder or is_code(item.name) or is_an_archive(item.name)
    )


def _add_canvas(items: list[Item], found: Sorted) -> None:
    uploads: defaultdict[str, list[tuple[re.Match[str], Item]]] = defaultdict(list)
    typed = []
    for item in items:
        named = _CANVAS.fullmatch(item.name)
        assert named
        if named["upload"]:
            uploads[named["id"]].append((named, item))
        else:
            typed.append((named, item))
    for number, own in uploads.items():
        own.sort(key=lambda pair: int(pair[0]["upload"]))  # Canvas counts its files up
        parts = _newest_of_each_name((item, normalise(named["original"])) for named, item in own)
        used = {item for item, _ in parts}
        for item in (item for _, item in own if item not in used):
            found.ignored[item.name] = OLDER
        newest = own[-1][0]
        hand_in = HandIn(
            name=normalise(newest["name"] or number),
            upload=Upload(parts),
            ids={"canvas": number},
            other_names=tuple(name_of(item) for _, item in own),
            is_late=bool(newest["late"]),
            serial=int(newest["upload"]),
        )
        found.hand_ins.append(hand_in)
    for named, item in typed:
        _add_typed(item, normalise(named["name"] or named["id"]), {"canvas": named["id"]}, found)


def _newest_of_each_name(uploads: Iterable[tuple[Item, str]]) -> tuple[tuple[Item, str], ...]:
    newest: dict[str, Item] = {}
    for item, given in uploads:
        original = _REPEAT.sub("", given)
        # No module has a hyphen in its name, but data may really be called weights-1.json.
        is_data = not is_code(original) and not is_an_archive(original)
        for name in (given, original) if is_data else (original,):
            newest.pop(name, None)
            newest[name] = item
    return tuple((item, name) for name, item in newest.items())


def name_the_clones(hand_ins: list[HandIn], inbox: str) -> None:
    """Takes the assignment off the names of clones that are each called ASSIGNMENT-USER."""
    folders = [one for one in hand_ins if one.upload.parts[0][0].is_folder and not one.ids]
    clones = [one for one in folders if ".git" in one.upload.parts[0][0].listing()]
    assignment = inbox.removesuffix("submissions")
    if assignment.endswith("-") and any(one.name.startswith(assignment) for one in folders):
        prefix, is_sure = assignment, True
    else:
        names = [one.name for one in clones or folders]
        shared = os.path.commonprefix(names) if len(names) > 1 else ""  # noqa: RUF071
        prefix, is_sure = shared[: shared.rfind("-") + 1], bool(clones)
    for one in folders:
        if prefix and one.name.startswith(prefix) and one.name != prefix:
            # The authors' own names may begin alike, so a roster may have more of them.
            cuts = [0, *(at + 1 for at, letter in enumerate(prefix) if letter == "-")]
            one.other_names = tuple(one.name[at:] for at in cuts)
            if is_sure:
                one.name = one.name.removeprefix(prefix)

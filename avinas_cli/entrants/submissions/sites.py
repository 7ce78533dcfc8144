"""Who handed in what, from the names that Moodle, Canvas and GitHub Classroom give to files."""

import os
import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from avinas_cli.entrants.submissions.downloads import Item
from avinas_cli.entrants.submissions.files import is_an_archive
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
_REPEAT = re.compile(r"-\d{1,3}(?=(\.\w+)?$)")  # Canvas adds this to a name that it has had before
TYPED = "it was typed into the course site, and is no uploaded file"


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
    for item in items:
        named = _MOODLE.fullmatch(item.name)
        assert named
        if named["kind"] == "file":
            original = normalise(named["original"] or item.name)
            parts[normalise(named["name"]), named["id"]].append((item, original))
        else:
            found.ignored[item.name] = TYPED
    for (name, number), own in parts.items():
        ids = {"moodle": number} if number else {}
        as_stored = tuple(name_of(item) for item, _ in own)
        found.hand_ins.append(HandIn(name, Upload(tuple(own)), ids, as_stored))


def _of_canvas(items: list[Item]) -> list[Item]:
    """None of them, unless they are most of the inbox, and their numbers could be Canvas's."""
    named = {item: _CANVAS.fullmatch(item.name) for item in items if not item.is_folder}
    parts = [one for one in named.values() if one]
    uploads = [one["upload"] for one in parts if one["upload"]]
    authors = {(one["name"], one["id"]) for one in parts}
    others = [item for item in items if not named.get(item) and _may_be_a_bot(item)]
    are_ids = len(set(uploads)) == len(uploads) and len({n for _, n in authors}) == len(authors)
    return [item for item in named if named[item]] if are_ids and len(uploads) > len(others) else []


def _may_be_a_bot(item: Item) -> bool:
    return item.name[0] not in "._" and (
        item.is_folder or is_code(item.name) or is_an_archive(item.name)
    )


def _add_canvas(items: list[Item], found: Sorted) -> None:
    uploads: defaultdict[str, list[tuple[re.Match[str], Item]]] = defaultdict(list)
    for item in items:
        named = _CANVAS.fullmatch(item.name)
        assert named
        if named["upload"]:
            uploads[named["id"]].append((named, item))
        else:
            found.ignored[item.name] = TYPED
    for number, own in uploads.items():
        own.sort(key=lambda pair: int(pair[0]["upload"]))  # Canvas counts its files up
        parts = _newest_of_each_name((item, normalise(named["original"])) for named, item in own)
        used = {item for item, _ in parts}
        for item in (item for _, item in own if item not in used):
            found.ignored[item.name] = "a newer upload has taken its place"
        newest = own[-1][0]
        hand_in = HandIn(
            name=normalise(newest["name"] or number),
            upload=Upload(parts, is_in_order=True),
            ids={"canvas": number},
            other_names=tuple(name_of(item) for _, item in own),
            is_late=bool(newest["late"]),
            serial=int(newest["upload"]),
        )
        found.hand_ins.append(hand_in)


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
    """GitHub Classroom clones ASSIGNMENT-USER for each author, into ASSIGNMENT-submissions."""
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

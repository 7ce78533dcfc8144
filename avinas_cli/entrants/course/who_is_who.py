"""Says who each author is, from the files' names, the roster and the earlier register alone."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from pathlib import PurePath
from typing import NamedTuple

from msgspec.structs import replace

from avinas_cli.entrants.course.authors import give_names, recognise
from avinas_cli.entrants.course.inbox import Inbox
from avinas_cli.entrants.course.roster import Roster, match_roster
from avinas_cli.entrants.course.roster_key import fold
from avinas_cli.entrants.course.sheet import Sheet
from avinas_cli.entrants.course.sites import HandIn
from avinas_cli.entrants.ignored_files import is_a_paper
from avinas_cli.entrants.submissions.problems import no_bot_among
from avinas_cli.errors import InputError, printable
from avinas_cli.results.register import Author, clashing

_MISSING = "a bot was handed in earlier, but there is none now"
ALIAS_TAKEN = "an alias is another entrant's name", "change it"


class Listed(NamedTuple):
    """The real names of the tournament file's own entrants."""

    loaded: Sequence[str] = ()
    baselines: Collection[str] = ()  # those of them that are bundled bots, under their own names
    failed: Sequence[str] = ()


class Earlier(NamedTuple):
    """What the folder of results has on record."""

    authors: Sequence[Author] = ()
    regulars: Collection[str] = ()  # the entrants that have a version to fall back on
    is_by_file_names: bool = False  # as release 1.0 began a league

    def name_of(self, listed: str) -> str:
        """The name under which a listed entrant has played. A submission of its name is not it."""
        own = (one for one in self.authors if not one.file and fold(one.submission) == fold(listed))
        return next((one.name for one in own), listed)


class People(NamedTuple):
    authors: list[Author]  # everybody, whether or not they play
    hand_ins: list[tuple[HandIn, Author]]  # the submissions to try
    public: dict[str, str]  # the name under which each listed entrant plays
    failed_newcomers: dict[str, Author]  # by the listed entrant's real name
    warnings: list[str]


def who_is_who(
    inbox: Inbox,
    sheet: Sheet | None,
    listed: Listed,
    earlier: Earlier,
    aliases: bool = False,
    salt: str = "",
) -> People:
    """Joins each submission to its author. Without a roster, aliases are made from `salt`."""
    handed_in = {fold(one.name) for one in inbox.hand_ins}
    # A student whose file is called greedy.py is not the bundled bot.
    with_rows = [
        name
        for name in listed.loaded
        if fold(name) not in handed_in and not (handed_in and name in listed.baselines)
    ]
    roster = Roster({}, [], False, salt, copies=set(), lines={})
    if sheet:
        roster = match_roster(sheet, inbox.hand_ins, [*listed.failed, *with_rows])
    of_listed = {name: row for name in with_rows if (row := roster.present.pop(name, None))}
    for name, author in of_listed.items():
        _rename(author, name)
    hand_ins = [one for one in inbox.hand_ins if one.name not in roster.copies]
    of_inbox = [_author_of(one, roster, earlier) for one in hand_ins]
    warnings = list(_oddities(of_inbox, sheet, roster.has_aliases or aliases)) if sheet else []
    present, absent = [*of_listed.values(), *of_inbox], [*roster.present.values(), *roster.absent]

    authors, regulars = [*present, *absent], earlier.regulars
    before = recognise(authors, earlier.authors)
    unaliased = [name for name, one in of_listed.items() if one.name == name and name in regulars]
    give_names(authors, before, roster.salt if roster.has_aliases or aliases else None)
    for name in unaliased:  # each keeps the name that it has played under
        of_listed[name].name = name
    was = {id(author): old.name for author, old in zip(authors, before, strict=True) if old}

    public = {name: of_listed[name].name if name in of_listed else name for name in listed.loaded}
    for real in listed.failed:
        if (name := earlier.name_of(real)) in regulars:
            public[real] = name
    people, taken = People(authors, [], public, {}, warnings), set(public.values())
    for author in present:
        name = was.get(id(author), author.submission)
        if name in regulars and not (author.file and name in taken):
            _require_same_name(author, name)
    for hand_in, author in zip(hand_ins, of_inbox, strict=True):
        if author.name in taken:
            warnings.append(_set_aside(author))
        else:
            people.hand_ins.append((hand_in, author))
    for author in absent:
        _mark_absent(author, was.get(id(author)), taken, regulars, inbox)
        if author.left_out == _MISSING and author.submission not in listed.failed:
            warnings.append(f"warning: {author.submission} is left out: {_MISSING}")
    for real in (real for real in listed.failed if real not in public):
        if not (row := next((one for one in absent if fold(one.submission) == fold(real)), None)):
            authors.append(row := Author(real, real))
        row.file, people.failed_newcomers[real] = real, row
    authors += _leavers(earlier, authors)
    return people


def _author_of(hand_in: HandIn, roster: Roster, earlier: Earlier) -> Author:
    author = roster.present.pop(hand_in.name, None) or Author(hand_in.name, hand_in.name)
    if not hand_in.ids and fold(author.submission) == fold(hand_in.name):
        _rename(author, hand_in.name)
    author.file = printable(hand_in.upload.file)
    if not earlier.is_by_file_names and "team" not in author.ids:
        stored_as = fold(printable(hand_in.upload.parts[-1][0].name))
        author.ids = {**author.ids, **hand_in.ids, "file": stored_as}
    author.late = hand_in.is_late
    if "moodle" in hand_in.ids:
        author.at_moodle = author.at_moodle or [hand_in.ids["moodle"]]
    return author


def _rename(author: Author, real: str) -> None:
    """Gives it this real name. Any alias stays."""
    if author.name == author.submission:
        author.name = real
    author.submission = real


def _oddities(authors: list[Author], sheet: Sheet, has_aliases: bool) -> Iterator[str]:
    if not has_aliases:
        yield (
            f"{sheet.file} has no column titled `alias`, so the results show real names;"
            " `aliases: true` would make some up"
        )
    for author in authors:
        if not author.columns:
            yield f"warning: {author.submission} is not in the roster"
    title = sheet.titled("team") or ""
    for team, count in Counter(one.columns.get(title) for one in authors).items():
        if team and count > 1:
            yield f"warning: the team {team} has {count} different bots, and each plays"


def _require_same_name(author: Author, was: str) -> None:
    """Its versions, its results and any ruling against it go by that name."""
    if author.name != was:
        raise InputError(
            f"{author.submission} has played as {was!r}, and cannot become {author.name!r}"
            " in the same season",
            "give it its earlier name as its alias",
        )


def _set_aside(author: Author) -> str:
    """Leaves out a submission that has a listed entrant's name, and returns the warning."""
    if author.has_alias:
        raise InputError(*ALIAS_TAKEN)
    author.left_out = f"another entrant is called {author.name!r}; rename it"
    author.name = clashing(author.submission)
    return f"warning: {author.submission} is left out: {author.left_out}"


def _mark_absent(
    author: Author, was: str | None, taken: set[str], regulars: Collection[str], inbox: Inbox
) -> None:
    author.left_out = "no bot was handed in"
    own = (name for name in inbox.ignored if fold(PurePath(name).stem) == fold(author.submission))
    if papers := list(filter(is_a_paper, own)):
        author.file, author.left_out = papers[0], str(no_bot_among(papers))
    if was and was in regulars:
        author.name, author.file, author.left_out = was, "", _MISSING
    elif author.name in taken and author.name == author.submission:
        author.name = clashing(author.name)


def _leavers(earlier: Earlier, authors: list[Author]) -> list[Author]:
    """Their aliases stay theirs, and so does any ruling, though the roster has lost them."""
    present = {author.name for author in authors}
    return [
        replace(one, left_out="it has left", file="", refused="")
        for one in earlier.authors
        if one.has_alias and one.name in earlier.regulars and one.name not in present
    ]

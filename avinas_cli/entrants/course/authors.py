"""Knows each author again from week to week, and gives it the name that it plays under."""

from collections import Counter
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from avinas_cli.entrants.course.inbox import fit_name
from avinas_cli.entrants.course.roster_key import fold
from avinas_cli.entrants.course.sites import site_ids
from avinas_cli.game.seeds import sha256
from avinas_cli.results.register import Author

_MADE_UP = "entrant-"
_FOR_ONE_ASSIGNMENT = ("moodle", "file")  # these ids may change while the person does not


def recognise(authors: list[Author], earlier: Sequence[Author]) -> list[Author | None]:
    """Who each was before: by an id that they share, or else by the real name."""
    found: list[Author | None] = [None] * len(authors)
    taken: set[int] = set()
    for keys_of in (_same_alias, _same_file, _ids, _real_name):
        known: dict[object, list[int]] = {}
        for number, one in enumerate(earlier):
            # It may have played before its file's name was known for a site's.
            for key in keys_of(replace(one, ids={**site_ids(one.file), **_ids_of(one)})):
                known.setdefault(key, []).append(number)
        for at, author in enumerate(authors):
            for number in (n for key in keys_of(author) for n in known.get(key, ())):
                if not found[at] and number not in taken and _may_be(author, earlier[number]):
                    found[at] = earlier[number]
                    taken.add(number)
    return found


def _same_alias(author: Author) -> Iterator[object]:
    """One student's files may once have played as two entrants."""
    if author.has_alias:
        yield from ((author.name, pair) for pair in author.ids.items())


def _same_file(author: Author) -> Iterator[object]:
    if name := _ids_of(author).get("file"):
        yield name


def _ids_of(author: Author) -> dict[str, str]:
    """Release 1.0 recorded none."""
    return author.ids or ({"file": fold(author.file)} if author.file else {})


def _ids(author: Author) -> Iterator[object]:
    yield from author.ids.items()


def _real_name(author: Author) -> Iterator[object]:
    if author.submission:
        yield fold(author.submission)


def _may_be(author: Author, earlier: Author) -> bool:
    """A lasting id tells two people of one name apart, unless the very same file is meant."""
    kinds = (author.ids.keys() & earlier.ids.keys()).difference(_FOR_ONE_ASSIGNMENT)
    alike = [author.ids[kind].casefold() == earlier.ids[kind].casefold() for kind in kinds]
    return not kinds or any(alike) or not set(_same_file(author)).isdisjoint(_same_file(earlier))


def give_names(authors: list[Author], before: list[Author | None], salt: str | None) -> None:
    """Without a `salt` there are no aliases. With one, nobody can work out whose each is."""
    has_own_alias = [author.name != author.submission for author in authors]
    for author, was in zip(authors, before, strict=True):
        author.submission = was.submission if was else fit_name(author.submission)
    _tell_apart(authors, before)
    for author, was, has_alias in zip(authors, before, has_own_alias, strict=True):
        if has_alias:
            continue
        if not salt or not author.submission:
            author.name = author.submission
        elif was and was.name.startswith(_MADE_UP):
            author.name = was.name  # whatever has been added to the roster since
        else:
            author.name = f"{_MADE_UP}{sha256(salt + author.submission)[:6]}"


def _tell_apart(authors: list[Author], before: list[Author | None]) -> None:
    """Of two with one real name, the one that had it first keeps it."""
    counts = Counter(author.submission.casefold() for author in authors)
    for number, (author, was) in enumerate(zip(authors, before, strict=True), 1):
        if author.submission and not was and counts[author.submission.casefold()] > 1:
            mark = author.ids.get("moodle") or author.ids.get("canvas") or number
            author.submission = f"{author.submission} ({mark})"

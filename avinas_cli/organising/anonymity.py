"""Finds real names in text that is to be published, so that it can be refused."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Sequence

from avinas_cli.results.register import Author

_WORD = re.compile(r"[^\W_]+")
_ENDING = re.compile("(?<=..)[aeiouy]+[msn]?$")  # it changes with the case: Jonas, Jonui
_STROKED = str.maketrans("łøđħı", "lodhi")  # Unicode gives these no accent to take off
_LONG = 6  # letters, from which a name is known inside other words too


def real_names_in(text: str, authors: Sequence[Author], public: Iterable[str]) -> list[str]:
    """The words of the roster's rows that it holds, whatever their accents and letter case.

    Only authors with an alias count, and not the `public` names, which everybody knows.
    """
    rows = [_words_of(author.cells) for author in authors if author.has_alias]
    return _found_in(text, rows, public, _names)


def whole_names_in(text: str, authors: Sequence[Author], public: Iterable[str]) -> list[str]:
    """The words of a person's own sentence that are whole names or numbers from the roster."""
    rows = [
        _words_of([author.submission, *filter(_may_be_a_name, author.cells)])
        for author in authors
        if author.has_alias
    ]
    return _found_in(text, rows, public, _is_the_name)


def _may_be_a_name(cell: str) -> bool:
    """As against a status, a date or pasted code."""
    words = cell.split()
    return len(words) == 1 or (
        0 < len(words) <= 6 and not words[-1].islower() and not re.search(r"[\d\n]", cell)
    )


def _found_in(
    text: str, rows: list[list[str]], public: Iterable[str], names: Callable[[str, str], bool]
) -> list[str]:
    counts = Counter(_plain(word) for row in rows for word in row)
    # What most rows share, such as a course's code, points to nobody.
    harmless = {word for word, count in counts.items() if count >= 3 and 2 * count > len(rows)}
    harmless |= {_plain(word) for name in public for word in _WORD.findall(name)}
    private = sorted({word for row in rows for word in row if _plain(word) not in harmless})
    words = [word for word in _WORD.findall(_composed(text)) if _plain(word) not in harmless]
    return [
        word
        for word in dict.fromkeys(words)
        if any(names(part, one) for part in {word, *_parts_of(word)} for one in private)
    ]


def _words_of(cells: Iterable[str]) -> list[str]:
    words = []
    for cell in map(_composed, cells):
        is_a_remark = len(cell.split()) > 2  # in which only a word with a capital may be a name
        words += [word for word in _WORD.findall(cell) if not (is_a_remark and word.islower())]
    # Of two spellings, the one with a capital is kept.
    return list({_plain(word): word for word in sorted(words, reverse=True)}.values())


def _parts_of(word: str) -> list[str]:
    """Splits a word at its capitals, so that JonasBot gives Jonas and Bot."""
    return "".join(f" {letter}" if letter.isupper() else letter for letter in word).split()


def _is_the_name(word: str, private: str) -> bool:
    said, name = _plain(word), _plain(private)
    if private.isdecimal():
        return len(name) >= 5 and name in said  # a student's number, but not a group's
    if unicodedata.east_asian_width(private[0]) == "W":
        return len(private) >= 2 and name in said  # such scripts put no spaces round a name
    if len(name) < 3:
        return len(name) == 2 and said == name and not (word.isalpha() and word.islower())
    stem = _ENDING.sub("", name)  # only a long one cannot be an ordinary word with another ending
    return said == name or (len(stem) >= _LONG and _ENDING.sub("", said) == stem)


def _names(word: str, private: str) -> bool:
    """Whether it is that name, has it inside, or is another case of it."""
    said, name = _plain(word), _plain(private)
    if (is_the_name := _is_the_name(word, private)) or len(name) < 3 or not private[0].isupper():
        return is_the_name
    stem = _ENDING.sub("", name)
    if len(name) >= _LONG and len(stem) >= _LONG - 1:
        return stem in said
    return word[0].isupper() and said != stem and _ENDING.sub("", said) == stem


def _composed(text: str) -> str:
    return unicodedata.normalize("NFC", text)


def _plain(word: str) -> str:
    letters = unicodedata.normalize("NFKD", word.casefold().translate(_STROKED))
    return "".join(letter for letter in letters if not unicodedata.combining(letter))

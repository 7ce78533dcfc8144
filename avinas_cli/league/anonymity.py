"""Takes an author's name out of the files that go into a bundle."""

import builtins
import keyword
import re
import sys
import unicodedata
from collections.abc import Iterable

import avinas_cli
from avinas_cli.league.league import Notify
from avinas_cli.logs.register import Author
from avinas_cli.submissions.files import Files

_PERSONAL = re.compile("name|mail|number|student|author|\\bid\\b", re.I)
# A word that any bot may need says nothing about its author, and replacing it would break the bot.
_COMMON = {*dir(builtins), *keyword.kwlist, *sys.stdlib_module_names, *avinas_cli.__all__}
_COMMON |= {*dir(avinas_cli.View), *dir(avinas_cli.Bot), "self", "main", "node", "java", "make"}
_COMMON |= {"greedy", "heuristic", "search", "liar", "build", "command", "options", "rank", "numpy"}
_COMMON_FOLDED = {word.casefold() for word in _COMMON}
_WORD = re.compile(r"[^\W_]+")


def _words_of(author: Author) -> set[str]:
    """As the roster has them, and as they are typed without their accents."""
    cells = [value for title, value in author.columns.items() if _PERSONAL.search(title)]
    text = " ".join((author.submission, *cells)).casefold()
    plain = "".join(c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))
    words = _WORD.findall(f"{text} {plain}")
    return {word for word in words if len(word) >= (5 if word.isdecimal() else 3)}


def real_names_in(text: str, authors: Iterable[Author]) -> list[str]:
    """The words of it that may give away somebody who has an alias."""
    private = {word for one in authors if one.name != one.submission for word in _words_of(one)}
    words = dict.fromkeys(_WORD.findall(text))
    return [word for word in words if word.casefold() in private - _COMMON_FOLDED]


def anonymised(files: Files, author: Author, notify: Notify) -> Files:
    """Each word is replaced alike in file names and in text, so that the bot still runs."""
    words = _words_of(author)
    for word in map(str.capitalize, sorted(words & _COMMON_FOLDED)):
        written = re.compile(rf"\b{word}\b".encode())
        if word not in _COMMON and any(map(written.search, files.values())):
            notify(f"warning: {author.name}'s files keep the word {word!r}, which code may need")
    if not (ordered := sorted(words - _COMMON_FOLDED)):
        return files
    spellings = {
        spell(word): spell(stand_in)
        for number, word in enumerate(ordered, 1)
        for stand_in in [str(number) if word.isdecimal() else f"anon{number}"]
        for spell in (str.upper, str.capitalize, str.lower)
    }
    # A capital may begin a word inside an identifier, as in MyOnaBot.
    patterns = [
        rf"(?<![0-9.]){word}(?![0-9])"
        if word.isdecimal()
        else rf"{'(?<![a-zA-Z])' * word.islower()}{word}(?![a-z{'A-Z' * word.isupper()}])"
        for word in sorted(spellings, key=len, reverse=True)
    ]
    # A name that is not the bot's own, such as would_win, is matched whole and left as it is.
    whole = [name for name in sorted(_COMMON) if any(word in name.lower() for word in ordered)]
    pattern = re.compile("|".join((*(rf"\b{name}\b" for name in whole), *patterns)))

    def replaced(text: str) -> str:
        return pattern.sub(lambda found: spellings.get(found[0], found[0]), text)

    clean = {}
    for name, content in files.items():
        text = content.decode(errors="surrogateescape")
        if b"\0" in content and any(len(w) > 3 and w in spellings for w in pattern.findall(text)):
            inner = name.split("/", 2)[2]
            notify(f"warning: {author.name}'s files are left out, as {inner} has a real name in it")
            return {}
        if b"\0" not in content:
            text = replaced(text)
        *store, inner = name.split("/", 2)
        clean["/".join([*store, replaced(inner)])] = text.encode(errors="surrogateescape")
    return clean

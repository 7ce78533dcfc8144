"""Takes an author's name out of the files that go into a bundle."""

import builtins
import keyword
import re
import sys

import avinas_cli
from avinas_cli.league.league import Notify
from avinas_cli.logs.register import Author
from avinas_cli.submissions.files import Files

_PERSONAL = re.compile("name|mail|number|student|author|\\bid\\b", re.I)
# A word that any bot may need says nothing about its author, and replacing it would break the bot.
_COMMON = {*dir(builtins), *keyword.kwlist, *sys.stdlib_module_names, *avinas_cli.__all__}
_COMMON |= {*dir(avinas_cli.View), *dir(avinas_cli.Bot), "self", "main", "node", "java", "make"}
_COMMON |= {"greedy", "heuristic", "search", "liar", "build", "command", "options", "rank", "numpy"}


def anonymised(files: Files, author: Author, notify: Notify) -> Files:
    """Each word is replaced alike in file names and in text, so that the bot still runs."""
    cells = [value for title, value in author.columns.items() if _PERSONAL.search(title)]
    words = {word for text in (author.submission, *cells) for word in re.findall(r"[^\W_]+", text)}
    words = {word.casefold() for word in words if len(word) >= (5 if word.isdecimal() else 3)}
    if not (ordered := sorted(words - {word.casefold() for word in _COMMON})):
        return files
    spellings = {
        spell(word): spell(stand_in)
        for number, word in enumerate(ordered, 1)
        for stand_in in [str(number) if word.isdecimal() else f"anon{number}"]
        for spell in (str.upper, str.capitalize, str.lower)
    }
    # A capital may begin a word inside an identifier, as in MyOnaBot.
    pattern = re.compile(
        "|".join(
            rf"(?<![0-9.]){word}(?![0-9])"
            if word.isdecimal()
            else rf"{'(?<![a-zA-Z])' * word.islower()}{word}(?![a-z{'A-Z' * word.isupper()}])"
            for word in sorted(spellings, key=len, reverse=True)
        )
    )
    clean = {}
    for name, content in files.items():
        text = content.decode(errors="surrogateescape")
        if b"\0" in content and any(len(found) > 3 for found in pattern.findall(text)):
            inner = name.split("/", 2)[2]
            notify(f"warning: {author.name}'s files are left out, as {inner} has a real name in it")
            return {}
        if b"\0" not in content:
            text = pattern.sub(lambda found: spellings[found[0]], text)
        *store, inner = name.split("/", 2)
        inner = pattern.sub(lambda found: spellings[found[0]], inner)
        clean["/".join([*store, inner])] = text.encode(errors="surrogateescape")
    return clean

"""Finds a submission's Python bot by importing its files, each in a process of its own."""

import re
from collections.abc import Iterator
from itertools import chain, groupby
from pathlib import PurePosixPath
from typing import NamedTuple, Protocol

from avinas_cli.entrants.ignored_files import is_scaffolding
from avinas_cli.entrants.submissions.files import Files, is_an_archive
from avinas_cli.entrants.submissions.problems import no_bot_among, place_in
from avinas_cli.entrants.submissions.uploads import UPLOAD_ORDER, has_code, opened
from avinas_cli.errors import InputError, clip, suggest
from avinas_cli.hosting.specs import BotClass, Description

MOST_IMPORTS = 100
_MOST_TIMEOUTS = 2
_WORDS_FOR_AN_EXAMPLE = {"example", "sample", "starter", "template", "baseline", "demo", "random"}
_NAME_IT = "add a bot.yaml with a line such as `bot: {}`"


class Found(NamedTuple):
    file: str
    attribute: str
    module: str = ""  # if it is to be imported by this name, as its entry point says

    def __str__(self) -> str:
        return f"{self.file}:{self.attribute}"

    @property
    def is_named_as_an_example(self) -> bool:
        words = re.findall("[A-Z]?[a-z]+|[A-Z]+(?![a-z])", str(self))
        return not _WORDS_FOR_AN_EXAMPLE.isdisjoint(map(str.lower, words))


class Survey(Protocol):
    def __call__(self, file: str, module: str = "") -> Description:
        """Imports that file, and lists its bots."""


class Search:
    """With `is_new`, a file that fails to load is never passed over, since it may be the bot."""

    def __init__(self, files: Files, survey: Survey, is_new: bool) -> None:
        self.files = files
        self.survey = survey
        self.is_new = is_new
        self.failures: dict[str, Description] = {}
        self.imports = 0

    def find(self, written: str, entry_point: str) -> Found:
        """`written` is what its bot.yaml says, which comes first."""
        file, name = self._parse(written)
        if file and name:
            return Found(file, name)
        if not written and (found := self._at_entry_point(entry_point)):
            return found
        for files in [[file]] if file else self._layers():
            if found := self._among(files, name):
                if self.is_new and not written and found.is_named_as_an_example:
                    self._require_no_other(found)
                return found
        raise self._nothing_found(name)

    def _require_no_other(self, example: Found) -> None:
        """A bot that is named like a course's example may have the real one below it, or zipped."""
        for archive in filter(is_an_archive, self.files):
            if has_code(opened({archive: self.files[archive]})):
                problem = f"the bot could be {example}, or be in {clip(archive)}"
                raise InputError(problem, f"hand in just one, or {_NAME_IT.format(example)}")
        self._among(list(chain.from_iterable(self._layers())), "")

    def _parse(self, written: str) -> tuple[str, str]:
        file, _, name = written.rpartition(":") if ":" in written else (written, "", "")
        if not file.lower().endswith(".py"):
            file, name = (self._file_of(file) or file, name) if name else ("", file)
        if file and (file := str(PurePosixPath(file))) not in self.files:
            sources = [one for one in self.files if one.endswith(".py")]
            problem = f"there is no file {clip(file)!r}"
            raise InputError(problem, suggest(file, sources), file="bot.yaml")
        return file, name

    def _file_of(self, module: str) -> str | None:
        path = module.replace(".", "/")
        endings = f"/{path}.py", f"/{path}/__init__.py"
        found = [one for one in self.files if f"/{one}".endswith(endings)]
        return min(found, key=lambda one: (is_scaffolding(one), one.count("/")), default=None)

    def _at_entry_point(self, target: str) -> Found | None:
        """None if it names nothing that is there, as when the class has been renamed."""
        module, _, attribute = target.partition(":")
        if not attribute or not (file := self._file_of(module)):
            return None
        description = self.survey(file, module)
        if description.error:
            raise _failure(file, description)
        is_there = any(one.name == attribute for one in description.classes)
        return Found(file, attribute, module) if is_there else None

    def _layers(self) -> Iterator[list[str]]:
        """The files that lie nearest the top come first, unless a stored order says otherwise."""
        order = self.files.get(UPLOAD_ORDER, b"").decode(errors="replace").split("\n")

        def layer(file: str) -> tuple[bool, int, int]:
            age = order.index(file) if file in order else len(order)
            return is_scaffolding(file), age, file.count("/")

        sources = sorted((one for one in self.files if one.endswith(".py")), key=layer)
        if own := [one for one in sources if not is_scaffolding(one) or "__main__" in one]:
            sources = own
        return (list(files) for _, files in groupby(sources, layer))

    def _among(self, files: list[str], name: str) -> Found | None:
        classes = {
            Found(file, one.name): one
            for file in files
            for one in self._classes_in(file)
            if one.is_own and name in ("", one.name)
        }
        extended = {base for one in classes.values() for base in one.bases}
        found = [key for key, one in classes.items() if one.decides or one.name not in extended]
        if found and self.failures and self.is_new and not name:
            failure = _failure(*next(iter(self.failures.items())))
            otherwise = f"or, if the bot is in {found[0].file}, {_NAME_IT.format(found[0])}"
            fix = f"{failure.fix}; {otherwise}"
            raise InputError(failure.problem, fix, file=failure.file, line=failure.line)
        if len(found) > 1:
            problem = f"it has several bots: {clip(', '.join(map(str, found)), 400)}"
            raise InputError(problem, f"keep one, or {_NAME_IT.format(found[0])}")
        return found[0] if found else None

    def _classes_in(self, file: str) -> list[BotClass]:
        self.imports += 1
        timeouts = [name for name, failure in self.failures.items() if failure.timed_out]
        if self.imports > MOST_IMPORTS or (self.is_new and len(timeouts) > _MOST_TIMEOUTS):
            problem = "it has too many files, or too slow ones, to try them all for a bot"
            raise InputError(problem, _NAME_IT.format("main.py:MyBot"))
        description = self.survey(file)
        if description.error:
            self.failures[file] = description
        return description.classes

    def _nothing_found(self, name: str) -> InputError:
        for file, description in self.failures.items():
            return _failure(file, description)
        if not has_code(self.files):
            return no_bot_among(self.files)
        fix = "define one that extends avinas_cli.Bot, or give a program's `command` in a bot.yaml"
        if any(file.endswith(".ipynb") for file in self.files):
            fix = no_bot_among([".ipynb"]).fix
        for archive in filter(is_an_archive, self.files):
            fix = f"if it is in {clip(archive)}, hand that in with no other code beside it"
        return InputError(f"it has no bot class {clip(name)}".rstrip(), fix)


def _failure(file: str, description: Description) -> InputError:
    place, line = place_in(description.error)
    problem = clip(description.error.removesuffix(f" ({place}, line {line})"), 600)
    return InputError(problem, description.fix or "mend the bot", file=place or file, line=line)

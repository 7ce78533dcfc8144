"""A package as an entrant names it: a requirement, a wheel or a `git+URL`."""

import glob
import os
import posixpath
import re
from pathlib import Path
from typing import NamedTuple
from urllib.parse import parse_qs, unquote, urlsplit

from packaging.requirements import InvalidRequirement, Requirement
from packaging.utils import canonicalize_name

from avinas_cli.errors import InputError, Place, clip

_NAME_IN_FRONT = re.compile(r"^[\w.-]+(\[[^]]*\])?\s*@\s*(?=[\w+]+://)")  # as in `sly @ git+URL`
_WITH_A_BOT = re.compile(r"(git\+.*/[^/:]+|.*\.whl)(?::([\w.-]+))?|(git\+.*)", re.I)


class Repository(NamedTuple):
    url: str
    revision: str  # a branch, a tag or a commit; empty for the default branch
    subdirectory: str


class Package(NamedTuple):
    text: str
    place: Place
    bot: str = ""  # the name of one of its entry points

    @classmethod
    def in_spec(cls, spec: str, place: Place) -> "Package | None":
        """The wheel or `git+URL` that stands in place of a bot, perhaps with `:BOT` after it."""
        found = _WITH_A_BOT.fullmatch(spec)
        return cls(found[1] or found[3], place, found[2] or "") if found else None

    @property
    def location(self) -> str:
        return _NAME_IN_FRONT.sub("", self.text.strip())

    @property
    def repository(self) -> Repository | None:
        if not self.location.startswith("git+"):
            return None
        address, _, fragment = self.location.removeprefix("git+").partition("#")
        # An @ before the path belongs to the user's name, as in ssh://git@host/bot.git@v1.
        parts = re.fullmatch(r"((?:\w+://[^/]*|[^/:]*:)?[^@]*)(?:@(.*))?", address, re.S)
        assert parts
        return Repository(parts[1], parts[2] or "", parse_qs(fragment).get("subdirectory", [""])[0])

    @property
    def is_a_wheel(self) -> bool:
        return re.split("[?#]", self.location)[0].lower().endswith(".whl")

    @property
    def is_installed(self) -> bool:
        """Whether its files are those that uv installs, as against a repository's."""
        return not self.repository

    def paths(self, home: Path) -> list[Path]:
        """Its repository or its wheels, if they are on this machine."""
        place = self.repository.url if self.repository else self.location
        if place.startswith("file://"):
            place = unquote(urlsplit(place).path)
        names = glob.glob(os.path.expanduser(place), root_dir=home)  # noqa: PTH111, PTH207
        return [(home / name).resolve() for name in names if self.repository or self.is_a_wheel]

    @property
    def extras(self) -> set[str]:
        try:
            return Requirement(self.text).extras
        except InvalidRequirement:
            return set()

    def requirement(self) -> Requirement:
        """Reads one that is neither a wheel nor a repository. Raises InputError."""
        try:
            requirement = Requirement(self.text)
            if not requirement.url and not self.text.endswith((".gz", ".zip", ".py")):
                return requirement
        except InvalidRequirement:
            pass
        fix = "write a name such as sly>=1.2, the path of a .whl file, or git+URL"
        if "://" in self.text or self.text.endswith(".git"):
            fix = "for a repository, put git+ in front"
        raise InputError(f"{clip(self.public, 200)!r} is no package", fix)

    @property
    def public(self) -> str:
        """Its text without any password or token, since a league's record is published."""
        return without_passwords(self.text)

    @property
    def identity(self) -> str:
        """What stays the same from one of its versions to the next."""
        if repository := self.repository:
            url = without_passwords(repository.url).rstrip("/").removesuffix(".git")
            return posixpath.join(url, repository.subdirectory).rstrip("/")
        if self.is_a_wheel:
            name = re.split(r"[/\\]", self.location)[-1].partition("-")[0]
            return self.public if "*" in name else canonicalize_name(name)
        name = re.match(r"\w[\w.-]*(?![\w./:-])", self.text.strip())
        return canonicalize_name(name[0]) if name else self.public

    @property
    def likely_name(self) -> str:
        """What to call it until its entry point is known."""
        names = [word for word in re.split(r"[/\\:]", self.identity) if word and "*" not in word]
        return self.bot or re.sub("[~&]", "_", clip(names[-1] if names else "package"))


def without_passwords(text: str) -> str:
    return re.sub(r"(https?://)(?:[^/\s]*@)?([^?\s]*)(?:\?[^#\s]*)?", r"\1\2", text)

"""Reads one commit of a git repository, without checking it out.

A checkout would run filters and hooks, so the files are taken straight from git's objects.
"""

import os
import posixpath
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import IO, Any

from avinas_cli.entrants.packages.package import Repository, without_passwords
from avinas_cli.entrants.submissions.files import (
    SUBMISSION,
    Files,
    Member,
    decoded,
    take,
    without_litter,
)
from avinas_cli.errors import InputError, clip
from avinas_cli.hosting.sandbox.scratch import require_room

MOST_SECONDS = 600
_MOST_LISTING_BYTES = 20 * 2**20
_MOST_LINK_BYTES = 1000
_LINK = b"120000"
_SETTINGS = (f"core.hooksPath={os.devnull}", "gc.auto=0", "maintenance.auto=false")
_WHEN_A_HOST_STALLS = ("http.lowSpeedLimit=100", "http.lowSpeedTime=60")
# git sets these for a hook, which is a likely place to call `avinas season` from.
_OF_ANOTHER_REPOSITORY = ("DIR", "WORK_TREE", "INDEX_FILE", "OBJECT_DIRECTORY", "QUARANTINE_PATH")
_FIXES = {  # by git's words
    "remote ref HEAD": "name a branch after @",
    "dubious ownership": "it is another user's, so add it to `safe.directory` in git's settings",
}


def read_repository(repository: Repository, home: Path) -> tuple[Files, str]:
    """Its files and its commit. Raises InputError, or OSError for a fault of this machine."""
    if not shutil.which("git"):
        raise OSError("a repository cannot be fetched here until git is installed")
    with tempfile.TemporaryDirectory() as folder:
        git = _Git(folder, home)
        if said := git.why_it_fails("init", "--bare", "--template="):
            raise OSError(f"git does not work here: {said}")
        commit = git.fetch(repository)
        tree = f"{commit}:{posixpath.normpath(f'/{repository.subdirectory}').lstrip('/')}"
        with git.started("cat-file", "--batch", stdin=subprocess.PIPE) as objects:
            files = take(without_litter(_members(git.listing(tree), objects)), SUBMISSION)
    if not files:
        raise InputError("it holds no files", "check its address, and any subdirectory")
    return files, commit


class _Git:
    """Runs git on a bare repository of our own. It can ask nothing, since nobody may be there."""

    def __init__(self, folder: str, home: Path) -> None:
        self.folder = folder
        self.home = home
        foreign = {f"GIT_{name}" for name in _OF_ANOTHER_REPOSITORY}
        self.env = {name: value for name, value in os.environ.items() if name not in foreign}
        self.env |= {"GIT_TERMINAL_PROMPT": "0", "GIT_ALLOW_PROTOCOL": "file:git:http:https:ssh"}

    def started(self, *words: str, **streams: Any) -> "subprocess.Popen[bytes]":
        settings = (word for one in (*_SETTINGS, *_WHEN_A_HOST_STALLS) for word in ("-c", one))
        usual = {
            "stdin": subprocess.DEVNULL,
            "stdout": subprocess.PIPE,
            "stderr": subprocess.DEVNULL,
        }
        command = ["git", *settings, f"--git-dir={self.folder}", *words]
        options: dict[str, Any] = usual | streams
        return subprocess.Popen(
            command, cwd=self.home, env=self.env, start_new_session=True, **options
        )

    def why_it_fails(self, *words: str) -> str:
        with (
            tempfile.TemporaryFile() as errors,
            self.started(*words, stdout=subprocess.DEVNULL, stderr=errors) as process,
        ):
            try:
                if not process.wait(MOST_SECONDS):
                    return ""
            except subprocess.TimeoutExpired:
                return f"it took over {MOST_SECONDS} s"
            finally:
                if process.returncode is None:
                    process.kill()
            errors.seek(0)
            said = errors.read(2000).decode(errors="replace")
        require_room(Path(self.folder))
        first = said.strip().partition("\n")[0].removeprefix("fatal: ")
        return clip(without_passwords(first), 300) or "git failed"

    def fetch(self, repository: Repository) -> str:
        """Returns the commit that its revision names."""
        wanted = ["+HEAD:refs/heads/default"]
        if repository.revision:
            wanted = ["+refs/heads/*:refs/heads/*", "+refs/tags/*:refs/tags/*"]
        flags = ("--quiet", "--no-tags", "--no-recurse-submodules", "--update-head-ok")
        if said := self.why_it_fails("fetch", *flags, "--", repository.url, *wanted):
            fix = next((fix for sign, fix in _FIXES.items() if sign in said), "check its address")
            raise InputError(f"it cannot be fetched: {said}", fix)
        revision = f"{repository.revision or 'default'}^{{commit}}"
        with self.started("rev-parse", "--verify", "--end-of-options", revision) as process:
            if commit := process.communicate()[0].decode().strip():
                return commit
        problem = f"it has no revision {clip(repository.revision)!r}"
        raise InputError(problem, "name a branch, a tag or a commit after @")

    def listing(self, tree: str) -> list[bytes]:
        """A line for each file. A small repository can describe endless ones, so it is bounded."""
        with self.started("ls-tree", "-r", "-l", "-z", tree) as process:
            assert process.stdout
            listing = process.stdout.read(_MOST_LISTING_BYTES + 1)
            process.kill()
        if len(listing) > _MOST_LISTING_BYTES:
            SUBMISSION.check(SUBMISSION.files + 1, 0)
        return listing.split(b"\0")[:-1]


def _members(listing: list[bytes], objects: "subprocess.Popen[bytes]") -> Iterator[Member]:
    """A link to a file of the repository stands for that file. Other links and submodules go."""
    assert objects.stdin and objects.stdout
    files, links = {}, []
    for line in listing:
        facts, _, path = line.partition(b"\t")
        mode, kind, key, size = facts.split()
        if kind == b"blob":
            member = Member(
                decoded(path), int(size), partial(_read, objects.stdin, objects.stdout, key)
            )
            if mode != _LINK:
                files[member.name] = member
            elif member.size <= _MOST_LINK_BYTES:
                links.append(member)
    yield from files.values()
    for link in links:
        target = posixpath.join(posixpath.dirname(link.name), decoded(link.read()))
        if file := files.get(posixpath.normpath(target)):
            yield file._replace(name=link.name)


def _read(requests: IO[bytes], replies: IO[bytes], key: bytes) -> bytes:
    requests.write(key + b"\n")
    requests.flush()
    size = int(replies.readline().split()[2])
    return replies.read(size + 1)[:-1]

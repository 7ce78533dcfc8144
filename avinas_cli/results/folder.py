"""A league folder, and the files in it besides the log."""

import hashlib
import itertools
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import filelock

from avinas_cli.errors import InputError
from avinas_cli.game.seeds import sha256
from avinas_cli.logs.documents import json_file
from avinas_cli.results.atomic_files import save
from avinas_cli.results.competition import Form
from avinas_cli.results.layout import (
    MANIFEST_NAME,
    Layout,
)
from avinas_cli.results.manifest import Manifest, read_manifest
from avinas_cli.results.open_results import Results, open_results

REPORT_SIGNATURE = (
    '<!doctype html>\n<meta charset="utf-8">\n<meta name="generator" content="avinas">'
)


class Folder(Layout):
    """One that is being written."""

    def read(self) -> Results:
        """Opens the results that the folder holds now."""
        return open_results(self.path)

    @contextmanager
    def locked(self) -> Iterator[None]:
        if self.path.exists() and not self.path.is_dir():
            raise InputError("it is a file", "give a folder with --out", file=self.path)
        self.path.mkdir(parents=True, exist_ok=True)
        fix = "wait until it has ended"
        refusal = InputError("another run is writing this folder", fix, file=self.path)
        with holding_lock(self.path / ".lock", refusal):
            yield

    @contextmanager
    def writing(
        self, carry_on: str = "continue, with --resume", state: str = "what was played is kept"
    ) -> Iterator[None]:
        """Locks the folder, and adds advice to any fault of the machine inside the block."""
        try:
            with self.locked():
                yield
        except OSError as error:
            fix = f"{state}: mend that, then {carry_on}"
            file = error.filename or self.path
            raise InputError(error.strerror or str(error), fix, file=file) from None

    def clear(self, secret: str | None, notify: Callable[[str], None]) -> None:
        """Makes the folder ready for a new league, and saves its seed if that is a secret."""
        if aside := self.move_aside():
            notify(f"The earlier results are now in {aside}")
        if secret:
            save(self.secret, f"{secret}\n".encode(), 0o600)

    def awaiting_public(self, fix: str = "play it with --resume --public TEXT") -> InputError:
        return InputError("its seed waits for a public value", fix, file=self.path)

    def too_late_to_commit(self) -> InputError:
        return self.refusal("it has been begun, so it is too late to --commit")

    def earlier_league(self) -> Manifest | None:
        manifest = read_manifest(self.manifest)
        if competition := self.read().competition if self.competition.exists() else None:
            problem = f"it holds a {competition.form}, and not a plain league"
            if competition.form is Form.SEASON:
                raise InputError(problem, "carry it on with `avinas season`", file=self.path)
            raise self.refusal(problem)
        if self._holds_tuning():
            raise self.refusal("it holds a tuning, and not a league")
        if self.zipped_log.exists() and not self.log.exists():
            raise self.refusal("its log is compressed, and must be unzipped to be carried on")
        if manifest is None and (self.log.exists() or self.standings.exists()):
            raise self.refusal(f"it holds results but no {MANIFEST_NAME}")
        return manifest

    def _holds_tuning(self) -> bool:
        return self.tuning.exists() and not self.manifest.exists()  # or it is the user's own file

    def refusal(self, reason: str, resumable: bool = False) -> InputError:
        if self.read().is_a_stage:  # a stage cannot start anew by itself
            return InputError(reason, "put that back as it was", file=self.path)
        resume = "--resume plays what is missing, and " if resumable else ""
        return InputError(reason, f"{resume}--fresh moves it aside and starts anew", file=self.path)

    def aside(self) -> Path:
        path = self.path.resolve()
        names = (path.with_name(f"{path.name}.old-{number}") for number in itertools.count(1))
        return next(name for name in names if not name.exists())

    def move_aside(self) -> Path | None:
        """Moves the results to a new folder, and returns that.

        Only a league's own files move, since the folder may hold others.
        """
        reports = filter(is_report, sorted(self.path.glob("*.html")))
        ours = [self.output, *reports, self.log, self.zipped_log]
        ours += [self.standings, self.timing, self.secret, self.register, self.kept, self.manifest]
        ours += [*sorted(self.path.glob("ruling-[0-9]*.jsonl")), self.rulings]
        if self.competition.exists() or self._holds_tuning():
            if is_report(self.site / "index.html"):
                ours.append(self.site)
            ours += [self.stages, self.competition, self.tuning]
        ours = [path for path in ours if path.exists()]
        if not ours:
            return None
        aside = self.aside()
        aside.mkdir()
        for path in ours:
            path.rename(aside / path.name)
        return aside

    def drop_stale(self, notify: Callable[[str], None]) -> None:
        """What was made from the results, now that those are to change."""
        self.standings.unlink(missing_ok=True)
        self.drop_report(notify)

    def drop_report(self, notify: Callable[[str], None]) -> None:
        if is_report(self.report):
            self.report.unlink()
            notify(f"{self.report} is out of date, and removed; `avinas report` renews it")

    def kept_secret(self, commitment: str | None) -> str:
        seed = self.secret.read_text("utf-8", "replace").strip() if self.secret.exists() else ""
        if sha256(seed) != commitment:
            raise self.refusal(f"{self.secret.name} is missing, or is not the seed committed to")
        return seed

    def save_json(self, file: Path, document: Any) -> None:
        save(file, json_file(document))

    def save_output(self, match_id: str, text: str) -> None:
        self.output.mkdir(exist_ok=True)
        self.output_of(match_id).write_text(text, "utf-8", "backslashreplace")

    def output_of(self, match_id: str) -> Path:
        return self.output / f"{file_name(match_id)}.txt"


@contextmanager
def holding_lock(file: Path, refusal: InputError) -> Iterator[None]:
    """Holds a lock on this file. Raises `refusal` at once if another process holds it."""
    lock = filelock.FileLock(file)
    try:
        lock.acquire(blocking=False)
    except filelock.Timeout:
        raise refusal from None
    except NotImplementedError:
        raise InputError("this disk has no locks", "choose another", file=file.parent) from None
    try:
        yield
    finally:
        lock.release()


def is_report(page: Path) -> bool:
    if not page.is_file():
        return False
    with page.open("rb") as file:
        return file.read(len(REPORT_SIGNATURE)) == REPORT_SIGNATURE.encode()


def folder_name(name: str) -> str:
    """The name itself, if it is a plain folder's on every system."""
    is_plain = name.strip(". ") == name and not re.search(r'[<>:"/\\|?*]', name)
    is_device = re.match(r"(con|prn|aux|nul|com\d|lpt\d) *(\.|$)", name, re.I)
    if is_plain and not is_device and name.isprintable() and len(name.encode()) < 200:
        return name
    return file_name(f"_{name}_" if is_device or name.endswith(".") else name)


def file_name(text: str) -> str:
    """Turns text into a file's name that is readable, and safe on any system.

    A hash keeps apart the names that had to be changed.
    """
    name = text.replace("/", "-")
    safe = re.sub(r"[^\w~&+=,.-]", "_", name)[:60]
    if safe == name == name.lower():
        return safe
    return f"{safe}-{hashlib.sha256(text.encode()).hexdigest()[:8]}"

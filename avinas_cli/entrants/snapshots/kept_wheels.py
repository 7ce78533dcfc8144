"""Keeps the dependencies that came from a folder of wheels, which another machine will not have."""

import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from packaging.utils import InvalidWheelFilename, canonicalize_name, parse_wheel_filename

from avinas_cli.entrants.snapshots.uv_settings import folders_of_uv
from avinas_cli.results.manifest import BotRecord

WHEELS = "wheels"  # beside the kept bots


def wheels_of(bot: BotRecord, folders: Iterable[Path]) -> list[Path]:
    """Returns the wheels in these folders that have the very versions on the bot's record."""
    versions = bot.launch.packages if bot.launch else bot.packages
    found = []
    for wheel in (file for folder in folders if versions for file in sorted(folder.glob("*.whl"))):
        with suppress(InvalidWheelFilename):
            name, version, *_ = parse_wheel_filename(wheel.name)
            if (name, str(version)) in ((canonicalize_name(n), v) for n, v in versions.items()):
                found.append(wheel)
    return found


def folders_of_wheels(store: Path) -> list[Path]:
    """The one among a league's kept bots, and those that uv and pip are told to look in."""
    of_pip = (one.removeprefix("file://") for one in os.environ.get("PIP_FIND_LINKS", "").split())
    return [store / WHEELS, *folders_of_uv(), *map(Path, of_pip)]


def keep_wheels(bot: BotRecord, store: Path, earlier_store: Path | None = None) -> None:
    for wheel in wheels_of(bot, folders_of_wheels(earlier_store or store)):
        if not (kept := store / WHEELS / wheel.name).exists():
            kept.parent.mkdir(parents=True, exist_ok=True)
            Path(shutil.copyfile(wheel, kept.with_suffix(".partial"))).rename(kept)


@contextmanager
def finding_kept_wheels(store: Path) -> Iterator[None]:
    """Makes uv look among a league's kept wheels too, inside this block."""
    before, folder = os.environ.get("UV_FIND_LINKS"), (store / WHEELS).resolve()
    if folder.is_dir():
        os.environ["UV_FIND_LINKS"] = ",".join(filter(None, (before, folder.as_uri())))
    try:
        yield
    finally:
        os.environ.pop("UV_FIND_LINKS", None)
        os.environ.update({} if before is None else {"UV_FIND_LINKS": before})

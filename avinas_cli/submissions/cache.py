"""Folders that are made once from their contents, and kept for next time."""

import os
from collections.abc import Callable
from pathlib import Path

import filelock
import platformdirs

from avinas_cli.hosting.scratch import remove_folder


def cache_root() -> Path:
    return Path(os.environ.get("AVINAS_CACHE") or platformdirs.user_cache_dir("avinas")).resolve()


def cached(kind: str, key: str, make: Callable[[Path], None]) -> Path:
    """`make` fills the folder where it will stay, since a build may record its own path."""
    folder = cache_root() / kind / key[:32]
    folder.parent.mkdir(parents=True, exist_ok=True)
    done = folder.with_suffix(".done")
    with filelock.FileLock(folder.with_suffix(".lock")):
        if not (done.exists() and folder.is_dir()):
            done.unlink(missing_ok=True)
            remove_folder(folder)
            folder.mkdir()
            try:
                make(folder)
                done.touch()
            except BaseException as error:
                remove_folder(folder)
                if isinstance(error, OSError) and error.errno and not error.filename:
                    error.filename = str(cache_root())  # a write names no file
                raise
    return folder

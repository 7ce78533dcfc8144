"""Folders that are made once from their contents, and kept for next time."""

import os
import shutil
from collections.abc import Callable
from pathlib import Path

import filelock
import platformdirs


def cache_root() -> Path:
    return Path(os.environ.get("AVINAS_CACHE") or platformdirs.user_cache_dir("avinas")).resolve()


def cached(kind: str, key: str, make: Callable[[Path], None]) -> Path:
    """`make` fills the folder where it will stay, since a build may record its own path."""
    folder = cache_root() / kind / key[:32]
    folder.parent.mkdir(parents=True, exist_ok=True)
    done = folder.with_suffix(".done")
    with filelock.FileLock(folder.with_suffix(".lock")):
        if not (done.exists() and folder.is_dir()):
            shutil.rmtree(folder, ignore_errors=True)
            folder.mkdir()
            make(folder)
            done.touch()
    return folder

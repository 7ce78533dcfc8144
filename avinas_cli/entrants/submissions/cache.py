"""Folders that are made once from their contents, and kept for next time."""

import hashlib
import os
import shutil
from collections.abc import Callable
from pathlib import Path

import filelock
import platformdirs

from avinas_cli.game.seeds import sha256
from avinas_cli.hosting.sandbox.scratch import remove_folder
from avinas_cli.hosting.specs import Limits


def cache_root() -> Path:
    return Path(os.environ.get("AVINAS_CACHE") or platformdirs.user_cache_dir("avinas")).resolve()


def cached(kind: str, key: str, make: Callable[[Path], None]) -> Path:
    """`make` fills the folder where it will stay, since a build may record its own path.

    One that has changed since then is made again.
    """
    folder = cache_root() / kind / key[:32]
    folder.parent.mkdir(parents=True, exist_ok=True)
    done = folder.with_suffix(".done")
    with filelock.FileLock(folder.with_suffix(".lock")):
        if not (done.exists() and folder.is_dir() and done.read_bytes() == _stamp_of(folder)):
            done.unlink(missing_ok=True)
            remove_folder(folder)
            folder.mkdir()
            try:
                make(folder)
                done.write_bytes(_stamp_of(folder))
            except BaseException as error:
                remove_folder(folder)
                if isinstance(error, OSError) and error.errno and not error.filename:
                    error.filename = str(cache_root())  # a write names no file
                raise
    return folder


def is_cached(kind: str, key: str) -> bool:
    return (cache_root() / kind / key[:32]).with_suffix(".done").exists()


def _stamp_of(top: Path) -> bytes:
    """No program can change a file and leave its ctime, so large packages need not be read."""
    stamps = []
    for folder, folders, names in os.walk(top):
        folders[:] = [name for name in folders if name != "__pycache__"]
        for name in names:
            status = Path(folder, name).lstat()
            stamps.append((folder, name, status.st_size, status.st_mtime_ns, status.st_ctime_ns))
    return hashlib.sha256(ascii(sorted(stamps)).encode()).hexdigest().encode()


def working_copy(folder: Path, limits: Limits) -> Path:
    """Outside a sandbox a bot can write in its folder, so it gets one that goes with the run."""
    if limits.sandboxed or not limits.copies:
        return folder
    copy = Path(limits.copies, sha256(str(folder))[:16])
    if not copy.is_dir():
        Path(limits.copies).mkdir(mode=0o700, exist_ok=True)
        shutil.copytree(folder, copy, symlinks=True)
    return copy

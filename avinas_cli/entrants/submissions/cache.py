"""Folders that are made once from their contents, and kept for next time."""

import hashlib
import os
import shutil
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import filelock
import platformdirs

from avinas_cli.game.seeds import sha256
from avinas_cli.hosting.sandbox.scratch import remove_folder
from avinas_cli.hosting.specs import Limits

_MOST_SILENCE = 30  # seconds, from a process that holds a lock
_FIX = "set AVINAS_CACHE to a folder on this machine that you can write in"


def cache_root() -> Path:
    is_chosen = os.environ.get("AVINAS_CACHE") or os.environ.get("XDG_CACHE_HOME")
    if not is_chosen and not os.path.isdir(os.path.expanduser("~")):  # noqa: PTH111, PTH112
        raise OSError(f"there is no home folder to keep a cache in, so {_FIX}")
    return Path(os.environ.get("AVINAS_CACHE") or platformdirs.user_cache_dir("avinas")).resolve()


def cached(kind: str, key: str, make: Callable[[Path], None]) -> Path:
    """`make` fills the folder where it will stay, since a build may record its own path.

    One that has changed since then is made again.
    """
    folder = cache_root() / kind / key[:32]
    done = folder.with_suffix(".done")
    with _sole_use_of(folder):
        if not (done.exists() and folder.is_dir() and done.read_bytes() == _stamp_of(folder)):
            done.unlink(missing_ok=True)
            remove_folder(folder)
            folder.mkdir()
            try:
                with _showing_life(folder):
                    make(folder)
                done.write_bytes(_stamp_of(folder))
            except BaseException as error:
                remove_folder(folder)
                if isinstance(error, OSError) and error.errno and not error.filename:
                    error.filename = str(cache_root())  # a write names no file
                raise
    return folder


@contextmanager
def _sole_use_of(folder: Path) -> Iterator[None]:
    """Waits for another process as long as that shows life. Any failure is the machine's."""
    lock, pulse = filelock.FileLock(folder.with_suffix(".lock")), folder.with_suffix(".busy")
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        while not lock.is_locked:
            try:
                lock.acquire(timeout=_MOST_SILENCE)
            except filelock.Timeout:
                if not pulse.exists() or time.time() - pulse.stat().st_mtime > _MOST_SILENCE:
                    raise OSError("a stopped program holds its lock, or it takes none") from None
    except (OSError, NotImplementedError) as error:
        why = getattr(error, "strerror", None) or error
        raise OSError(f"the cache {cache_root()} cannot be used ({why}), so {_FIX}") from None
    try:
        yield
    finally:
        lock.release()


@contextmanager
def _showing_life(folder: Path) -> Iterator[None]:
    """Touches a file now and then, since installing or building may take minutes."""
    done = threading.Event()

    def pulse() -> None:
        while not done.wait(_MOST_SILENCE / 10):
            with suppress(OSError):
                folder.with_suffix(".busy").touch()

    threading.Thread(target=pulse, daemon=True).start()
    try:
        yield
    finally:
        done.set()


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

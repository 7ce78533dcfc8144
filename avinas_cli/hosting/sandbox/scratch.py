"""The folders in which sandboxed bots may write."""

import contextlib
import errno
import os
from pathlib import Path

_NO_SPACE = "No space left on device"


def scratch_root() -> Path:
    """One folder for every sandbox of this user, so that each can be denied all the others."""
    import tempfile  # a fork server does without it, and so forks sooner

    root = Path(tempfile.gettempdir(), f"avinas-scratch-{os.getuid()}")
    root.mkdir(mode=0o700, exist_ok=True)
    if root.lstat().st_uid != os.getuid():
        raise PermissionError(0, "it belongs to another user; set TMPDIR", str(root))
    return root.resolve()


def secret_name() -> str:
    """Landlock cannot stop `stat`, so a seat's folder is private only while its name is."""
    return os.urandom(16).hex()


def raise_if_disk_was_full(printed: str, folder: Path, megabytes: int) -> None:
    """A failure is the machine's if the disk lacks the room that a bot or a build is promised."""
    if _NO_SPACE in printed:
        import shutil

        if shutil.disk_usage(folder).free < megabytes << 20:
            raise OSError(errno.ENOSPC, _NO_SPACE, str(folder))


def remove_folder(folder: str | Path) -> None:
    """`shutil.rmtree` fails on deep nesting, so each inner folder is first moved to the top."""
    top = Path(folder)
    with contextlib.suppress(OSError):
        top.chmod(0o700)
        waiting = _empty_into(top, top)
        while waiting:
            inner = waiting.pop()
            waiting += _empty_into(inner, top)
            inner.rmdir()
        top.rmdir()


def _empty_into(folder: Path, top: Path) -> list[Path]:
    """Remove its files, and return its folders, which are now in `top`."""
    moved = []
    for entry in list(folder.iterdir()):
        if entry.is_symlink() or not entry.is_dir():
            entry.unlink()
        else:
            entry.chmod(0o700)
            moved.append(entry.rename(top / secret_name()))
    return moved

"""The folders in which sandboxed bots may write."""

import contextlib
import errno
import os
import stat
from pathlib import Path

NEARLY_FULL = 100  # MB. A program that meets a full disk often removes what it has just written
_LARGE_BYTES = 2**20


def scratch_root() -> Path:
    """Returns the folder that holds all of this user's scratch folders.

    No sandbox is granted it.
    """
    import tempfile  # a fork server does without it, and so forks sooner

    root = Path(tempfile.gettempdir(), f"avinas-scratch-{os.getuid()}")
    root.mkdir(mode=0o700, exist_ok=True)
    if root.lstat().st_uid != os.getuid():
        raise PermissionError(0, "it belongs to another user; set TMPDIR", str(root))
    return root.resolve()


def secret_name() -> str:
    """A name that nobody can guess. Landlock cannot stop `stat` of a path that is known."""
    return os.urandom(16).hex()


def require_room(folder: Path, megabytes: int = NEARLY_FULL) -> None:
    """Raises OSError if this disk is so full that it may have been the cause of a failure."""
    if not hasattr(os, "statvfs"):
        return
    disk = os.statvfs(folder)
    if disk.f_bavail * disk.f_frsize < megabytes << 20 or (disk.f_files and not disk.f_favail):
        problem = f"this disk is full, with less than {megabytes:,} MB free"
        raise OSError(errno.ENOSPC, problem, str(folder))


class Scratch:
    """A fork server's TMPDIR, which it puts back after each match to what the import left.

    The server does this itself, in its sandbox, so that no link in there can mislead the worker.
    """

    def __init__(self, folder: str, spare: str) -> None:
        self.folder = Path(folder)
        self.spare = Path(spare)
        self.left: dict[Path, object] = {}  # each thing that the import left, with its stamp
        for path in _below(self.folder):
            _copy(path, self.spare / path.relative_to(self.folder))
            self.left[path] = _stamp_of(path)

    def put_back(self) -> None:
        if not self.left and not os.listdir(self.folder):  # noqa: PTH208 - this is the hot path
            return
        self._clear(self.folder)
        for path in self.left:
            if not os.path.lexists(path):
                _copy(self.spare / path.relative_to(self.folder), path)
                self.left[path] = _stamp_of(path)

    def _clear(self, folder: Path) -> None:
        """Removes all that is new, or that may have been changed."""
        for path in list(folder.iterdir()):
            is_a_folder = path.is_dir() and not path.is_symlink()
            if (stamp := _stamp_of(path)) and self.left.get(path) == stamp:
                if is_a_folder:
                    self._clear(path)
            elif is_a_folder:
                import shutil  # as in `_copy`

                shutil.rmtree(path)  # which moves nothing, as Landlock's first version requires
            else:
                path.unlink()


def _below(folder: Path) -> list[Path]:
    """Lists a folder's files, folders and links, with each folder before what it holds."""
    paths = sorted(folder.rglob("*")) if os.listdir(folder) else []  # noqa: PTH208
    return [path for path in paths if path.is_symlink() or path.is_dir() or path.is_file()]


def _stamp_of(path: Path) -> object:
    """What shows a change to it. A small file has none, as a quick change may leave its time."""
    status = path.lstat()
    if stat.S_ISDIR(status.st_mode):
        return "folder"
    return (status.st_size, status.st_ctime_ns) if status.st_size > _LARGE_BYTES else None


def _copy(path: Path, to: Path) -> None:
    import shutil  # a fork server does without it, and so forks sooner

    if path.is_symlink():
        to.symlink_to(path.readlink())
    elif path.is_dir():
        to.mkdir()
    else:
        os.close(os.open(to, os.O_CREAT | os.O_WRONLY, path.stat().st_mode))  # chmod does nothing
        shutil.copyfile(path, to)


def remove_folder(folder: str | Path) -> None:
    """Removes it however deep it is, by moving each inner folder to the top first."""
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
    """Removes a folder's files, moves its folders into `top`, and returns those."""
    moved = []
    for entry in list(folder.iterdir()):
        if entry.is_symlink() or not entry.is_dir():
            entry.unlink()
        else:
            entry.chmod(0o700)
            moved.append(entry.rename(top / secret_name()))
    return moved

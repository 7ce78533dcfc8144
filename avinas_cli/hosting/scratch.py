"""The folders in which sandboxed bots may write."""

import contextlib
import os
from pathlib import Path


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


def remove_folder(folder: str) -> None:
    try:
        os.rmdir(folder)  # noqa: PTH106 - this is the hot path
    except OSError:
        import shutil

        with contextlib.suppress(OSError, RecursionError):
            Path(folder).chmod(0o700)
            for parent, names, _ in os.walk(folder):
                for inner in (Path(parent, name) for name in names):
                    if not inner.is_symlink():
                        inner.chmod(0o700)
        with contextlib.suppress(RecursionError):
            shutil.rmtree(folder, ignore_errors=True)

"""A league's files are in a folder or in a bundle. `x.zip/league.json` names one in a bundle."""

import errno
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO


def is_bundle(path: Path) -> bool:
    return path.suffix.lower() == ".zip" and path.is_file()


@contextmanager
def open_stored(file: Path) -> Iterator[IO[bytes]]:
    """Raises OSError."""
    if not is_bundle(file.parent):
        with file.open("rb", 1 << 18) as stream:
            yield stream
        return
    import zipfile  # slow to import, and seldom needed
    import zlib

    try:
        with zipfile.ZipFile(file.parent) as bundle, bundle.open(file.name) as member:
            yield member
    except KeyError:
        raise FileNotFoundError(errno.ENOENT, "it is not in the bundle", str(file)) from None
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        raise OSError(errno.EIO, f"{error}; get a whole copy", str(file.parent)) from None

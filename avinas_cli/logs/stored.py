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

    from avinas_cli.logs.zips import BOUNDED_METHODS, ZIP_ERRORS

    try:
        with zipfile.ZipFile(file.parent) as bundle, bundle.open(file.name) as member:
            if bundle.getinfo(file.name).compress_type not in BOUNDED_METHODS:
                raise zipfile.BadZipFile("it is not packed as avinas packs a bundle")
            yield member
    except KeyError:
        raise FileNotFoundError(errno.ENOENT, "it is not in the bundle", str(file)) from None
    except ZIP_ERRORS as error:
        raise OSError(errno.EIO, f"{error}; get a whole copy", str(file.parent)) from None


def stored_names(place: Path) -> list[str]:
    """What is at the top of a folder or a bundle. Anything else, or a damaged one, has nothing."""
    if place.is_dir():
        return sorted(entry.name for entry in place.iterdir())
    if not is_bundle(place):
        return []
    import zipfile

    try:
        with zipfile.ZipFile(place) as bundle:
            return sorted({name.partition("/")[0] for name in bundle.namelist()})
    except (zipfile.BadZipFile, ValueError, NotImplementedError):
        return []  # reading its log will say so

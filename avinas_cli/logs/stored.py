"""Files in a folder, or in a bundle, where they have paths such as `x.zip/league.json`."""

import errno
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO


def bundle_of(path: Path) -> Path | None:
    """The bundle that this is, or that it is in."""
    zips = (place for place in (path, *path.parents) if place.suffix.lower() == ".zip")
    return next(filter(Path.is_file, zips), None)


@contextmanager
def open_stored(file: Path) -> Iterator[IO[bytes]]:
    """Opens a file, which may be inside a bundle. Raises OSError."""
    if not (bundle := bundle_of(file.parent)):
        with file.open("rb", 1 << 18) as stream:
            yield stream
        return
    import zipfile  # slow to import, and seldom needed

    from avinas_cli.logs.zips import BOUNDED_METHODS, ZIP_ERRORS

    name = file.relative_to(bundle).as_posix()
    try:
        with zipfile.ZipFile(bundle) as archive, archive.open(name) as member:
            if archive.getinfo(name).compress_type not in BOUNDED_METHODS:
                raise zipfile.BadZipFile("it is not packed as avinas packs a bundle")
            yield member
    except KeyError:
        raise FileNotFoundError(errno.ENOENT, "it is not in the bundle", str(file)) from None
    except ZIP_ERRORS as error:
        raise OSError(errno.EIO, f"{error}; get a whole copy", str(bundle)) from None


def stored_names(place: Path) -> list[str]:
    """Lists what is in a folder or a bundle. A file has nothing, and nor has a damaged bundle."""
    if place.is_dir():
        return sorted(entry.name for entry in place.iterdir())
    if not (bundle := bundle_of(place)):
        return []
    import zipfile

    prefix = "".join(f"{part}/" for part in place.relative_to(bundle).parts)
    try:
        with zipfile.ZipFile(bundle) as archive:
            inside = (name for name in archive.namelist() if name.startswith(prefix))
            return sorted({name.removeprefix(prefix).partition("/")[0] for name in inside} - {""})
    except (zipfile.BadZipFile, ValueError, NotImplementedError):
        return []  # reading its log will say so

"""Where seeds lie on the disk, so that a sandbox can hide them."""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from avinas_cli.errors import InputError
from avinas_cli.league.folder import Folder
from avinas_cli.logs.manifest import MANIFEST_NAME, read_manifest


def hidden_paths(files: Iterable[Path] = (), folder: Path | None = None) -> tuple[str, ...]:
    """The files, the folder, the leagues beside it and in `results`, and their tournament files."""
    paths = [*files, *([folder, Folder(folder).aside()] if folder else [])]
    for place in {Path("results"), *([folder.resolve().parent] if folder else [])}:
        for file in place.glob(f"*/{MANIFEST_NAME}"):
            paths.append(file.parent)
            with suppress(InputError, OSError):
                if (manifest := read_manifest(file)) and manifest.tournament:
                    paths += [file.parent / home / manifest.tournament for home in manifest.home]
    return tuple(sorted({str(path.resolve()) for path in paths if "\0" not in str(path)}))

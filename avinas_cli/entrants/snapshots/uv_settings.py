"""Finds the folders of wheels that the organiser has told uv to look in."""

import os
import tomllib
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any


def folders_of_uv() -> list[Path]:
    """Returns each place that uv's variable names, or any file of settings that uv might read.

    One too many does no harm, since a wheel is taken only for its very name and version.
    """
    named = [(Path(), place) for place in os.environ.get("UV_FIND_LINKS", "").split(",")]
    for file in _files_of_settings():
        with suppress(OSError, ValueError, LookupError, TypeError, AttributeError):  # uv says why
            named += [(file.parent, place) for place in _places_in(file)]
    return [folder / _path_of(place) for folder, place in named if place]


def _files_of_settings() -> Iterator[Path]:
    if given := os.environ.get("UV_CONFIG_FILE"):
        yield Path(given)
    for folder in (Path.cwd(), *Path.cwd().parents):
        yield from (folder / "uv.toml", folder / "pyproject.toml")
    own = os.environ.get("APPDATA" if os.name == "nt" else "XDG_CONFIG_HOME")
    for folder in (Path(own or os.path.expanduser("~/.config")), Path("/etc")):  # noqa: PTH111
        yield folder / "uv" / "uv.toml"


def _places_in(file: Path) -> list[str]:
    settings: dict[str, Any] = tomllib.loads(file.read_text("utf-8"))
    if file.name == "pyproject.toml":
        settings = settings["tool"]["uv"]
    flat = [index["url"] for index in settings.get("index", ()) if index.get("format") == "flat"]
    places = [*settings.get("find-links", ()), *settings.get("pip", {}).get("find-links", ())]
    return list(map(str, (*places, *flat)))


def _path_of(place: str) -> str:
    if not place.startswith("file://"):
        return place
    from urllib.request import url2pathname  # slow to import, and seldom needed

    return url2pathname(place.removeprefix("file://"))

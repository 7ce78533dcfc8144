"""Reads the paths of a runner on Windows at a worker that is not, and the other way round."""

import os
from collections.abc import Iterable
from pathlib import Path, PurePosixPath, PureWindowsPath

from msgspec.structs import replace

from avinas_cli.hosting.specs import Seating, Setup


class ForeignPaths:
    """`shipped` are the bot's files, and `folder` is the one it runs in, as the runner has them."""

    def __init__(self, is_windows: bool, folder: str, shipped: Iterable[str]) -> None:
        self._kind = PureWindowsPath if is_windows else PurePosixPath
        self._separator, self._folder = ";" if is_windows else ":", self._kind(folder)
        self._shipped = {
            place for file in map(self._kind, shipped) for place in (file, *file.parents[:-1])
        }

    def path(self, text: str) -> str:
        """A drive becomes a folder, so that two drives stay apart."""
        path = self._kind(text)
        if not path.anchor:
            return str(Path(*path.parts)) if text else ""
        drive = "".join(filter(str.isalnum, path.anchor))
        return str(Path(Path.cwd().anchor, drive, *path.parts[1:]))

    def word(self, word: str) -> str:
        """Any other word than a list of the bot's own files may be no path at all."""
        flag, equals, value = word.rpartition("=")
        paths = value.split(self._separator)
        if not any(map(self._is_shipped, filter(None, paths))):
            return word
        return flag + equals + os.pathsep.join(map(self.path, paths))

    def _is_shipped(self, text: str) -> bool:
        parts: list[str] = []
        for part in (self._folder / text).parts:
            parts = parts[:-1] if part == ".." else [*parts, part]
        path = self._kind(*parts)
        is_pattern = "*" in text and self._kind(text).parent.name
        return (path.parent if is_pattern else path) in self._shipped

    def seating(self, seating: Seating) -> Seating:
        source, setup = seating.source, seating.source.setup
        env = tuple((name, self.word(value)) for name, value in setup.env)
        source = replace(
            source,
            **{key: self.path(getattr(source, key)) for key in ("file", "home", "folder")},
            spec=self.path(source.spec) if source.command else source.spec,
            command=(*map(self.path, source.command[:1]), *map(self.word, source.command[1:])),
            setup=Setup(setup.dir, env, tuple(map(self.path, setup.files))),
            confined=tuple(map(self.path, source.confined)),
        )
        options = {k: self.word(v) if isinstance(v, str) else v for k, v in seating.options.items()}
        return replace(seating, source=source, options=options)

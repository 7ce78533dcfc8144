"""Chooses between the compiled modules and their sources, before either is imported.

A module is compiled if a `.pxd` file of C types lies beside it. The compiled modules call into
each other, so they are used all together or not at all, and only if they were built from the
sources as they stand now.
"""

import hashlib
import importlib
import importlib.util
import os
import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec
from pathlib import Path

VERSION = "0.1.0"
PACKAGE = Path(__file__).parent
STAMP_MODULE = "avinas_cli._stamp"


def hot_modules() -> dict[str, Path]:
    sources = sorted(types.with_suffix(".py") for types in PACKAGE.glob("*/*.pxd"))
    return {f"avinas_cli.{source.parent.name}.{source.stem}": source for source in sources}


def source_digest() -> str:
    digest = hashlib.sha256()
    for source in hot_modules().values():
        digest.update(source.read_bytes() + source.with_suffix(".pxd").read_bytes())
    return digest.hexdigest()


class SourceFinder:
    """Imports the hot modules from source, whatever compiled files lie beside them."""

    def __init__(self) -> None:
        self.sources = hot_modules()

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: object = None
    ) -> ModuleSpec | None:
        source = self.sources.get(name)
        return importlib.util.spec_from_file_location(name, source) if source else None


def select_build() -> str:
    """Arrange for the right build to be imported, and return its description."""
    if os.environ.get("AVINAS_PURE"):
        reason = "AVINAS_PURE is set"
    elif importlib.util.find_spec(STAMP_MODULE) is None:
        reason = "installed without a C compiler"
    elif source_digest() != importlib.import_module(STAMP_MODULE).DIGEST:
        reason = "the source has changed since it was compiled"
    else:
        return "compiled build"
    sys.meta_path.insert(0, SourceFinder())
    return f"pure Python build: {reason}"

"""Chooses between the compiled modules and their sources, before either is imported.

A module is compiled if a `.pxd` file of C types lies beside it. The compiled modules call into
each other, so they are used all together or not at all, and only if they were built from the
sources as they stand now.
"""

import hashlib
import importlib
import importlib.util
import os
from functools import cache
from importlib.machinery import ModuleSpec
from pathlib import Path

VERSION = __version__ = "3.0.0"
PACKAGE = Path(__file__).parent
STAMP_MODULE = "avinas_cli._stamp"


@cache
def hot_modules() -> dict[str, Path]:
    sources = sorted(types.with_suffix(".py") for types in PACKAGE.rglob("*.pxd"))
    return {".".join(one.relative_to(PACKAGE.parent).with_suffix("").parts): one for one in sources}


def source_digest() -> str:
    digest = hashlib.sha256()
    for source in hot_modules().values():
        digest.update(source.read_bytes() + source.with_suffix(".pxd").read_bytes())
    return digest.hexdigest()


@cache
def why_pure() -> str:
    """Why the compiled modules are not to be used; empty if they are."""
    if os.environ.get("AVINAS_PURE"):
        return "AVINAS_PURE is set"
    if importlib.util.find_spec(STAMP_MODULE) is None:
        return "installed without a C compiler"
    if source_digest() != importlib.import_module(STAMP_MODULE).DIGEST:
        return "the source has changed since it was compiled"
    return ""


def build_description() -> str:
    return f"pure Python build: {why_pure()}" if why_pure() else "compiled build"


def slow_solver_warning() -> str | None:
    """Returns a warning for a command that needs the solver, if this build is the slow one."""
    if not why_pure():
        return None
    fix = "install a C compiler and then avinas again, or install a compiled wheel"
    if not why_pure().startswith("installed"):
        fix = "unset it" if os.environ.get("AVINAS_PURE") else "install avinas again"
    return f"warning: the solver is about 100 times slower in this build ({why_pure()}); {fix}"


def source_spec(name: str) -> ModuleSpec | None:
    """How to import a hot module from source, whatever compiled file lies beside it, if need be."""
    source = hot_modules().get(name)
    return importlib.util.spec_from_file_location(name, source) if source and why_pure() else None

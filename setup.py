"""Compiles the hot modules with Cython. If that fails, the install goes on without them."""

import gc
import multiprocessing
import os
import runpy
import sys
from pathlib import Path

from Cython.Build import cythonize
from Cython.Compiler.Errors import CompileError
from setuptools import Extension, find_packages, setup
from setuptools.command.build_ext import build_ext
from setuptools.errors import BaseError, CCompilerError

BUILD = runpy.run_path("avinas_cli/_build.py")
DIRECTIVES = {
    "language_level": 3,
    "annotation_typing": False,  # annotations are for mypy; the .pxd files give the C types
    "infer_types": True,
    "cdivision": True,
    "auto_pickle": False,
}


def stamp_source() -> Path:
    """A module that says which sources were compiled, in a folder for that state of them.

    The C files go in the same folder, so that no old one is ever taken for new.
    """
    digest = BUILD["source_digest"]()
    stamp = Path("build", "cython", digest[:12], "_stamp.py")
    if not stamp.exists():
        stamp.parent.mkdir(parents=True, exist_ok=True)
        stamp.write_text(f"DIGEST = {digest!r}\n")
    return stamp


STAMP = stamp_source()
SOURCES = {**BUILD["hot_modules"](), BUILD["STAMP_MODULE"]: STAMP}
# -fwrapv is Python's own setting, which a user's CFLAGS would otherwise replace. Without
# contraction, C rounds each product as Python does.
FLAGS = ["-g0", "-fwrapv", "-ffp-contract=off"]
# These spend their time in arithmetic. The rest spend it in Python's own functions, and for them
# -O2 takes twice as long to compile, and gains nothing.
ARITHMETIC = {
    *("bits", "deal", "dealing", "hidden_hands"),
    *("notation", "observation", "search", "shapes"),
}
SHARED = "avinas_cli._shared"  # Cython's support code, which every module would otherwise repeat


def extension(name: str, sources: list[str]) -> Extension:
    level = "-O2" if name.rpartition(".")[2] in ARITHMETIC else "-O1"
    flags = [] if sys.platform == "win32" else [level, *FLAGS]
    return Extension(name, sources, extra_compile_args=flags)


MODULES = [
    extension(SHARED, [STAMP.with_name("_shared.c").as_posix()]),
    *(extension(name, [file.as_posix()]) for name, file in SOURCES.items()),
]


class OptionalBuild(build_ext):
    def run(self) -> None:
        self.parallel = os.cpu_count()
        self.force = True  # file times cannot tell which state of the source was compiled
        try:
            super().run()
        except (BaseError, CCompilerError, CompileError, OSError) as error:
            self.warn(f"avinas will run as pure Python, more slowly: {error}")
            for extension in self.extensions:
                Path(self.build_lib, self.get_ext_filename(extension.name)).unlink(missing_ok=True)
            self.extensions = []

    def build_extensions(self) -> None:
        probe = STAMP.with_name("probe.c")  # fails at once, where Cython would work in vain
        probe.write_text("#include <Python.h>\n")
        self.compiler.compile([str(probe)], output_dir=self.build_temp)
        options = {"build_dir": str(STAMP.parent), "compiler_directives": DIRECTIVES, "quiet": True}
        # Processes that are not forked would each run this file again.
        processes = self.parallel if multiprocessing.get_start_method() == "fork" else 0
        gc.disable()  # Cython spends a third of its time there
        translated = cythonize(
            self.extensions, nthreads=processes, shared_utility_qualified_name=SHARED, **options
        )
        for module, in_c in zip(self.extensions, translated, strict=True):
            module.sources = in_c.sources
        super().build_extensions()


setup(
    packages=[*find_packages(include=["avinas_cli*"]), "avinas_bots"],
    ext_modules=[] if os.environ.get("AVINAS_PURE") else MODULES,
    cmdclass={"build_ext": OptionalBuild},
)

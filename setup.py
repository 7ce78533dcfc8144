"""Compiles the hot modules with Cython. If that fails, the install goes on without them."""

import os
import runpy
import sys
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup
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


def extensions() -> list[Extension]:
    digest = BUILD["source_digest"]()
    # A folder for each state of the source, so that no old C file is ever taken for new.
    folder = Path("build", "cython", digest[:12])
    folder.mkdir(parents=True, exist_ok=True)
    stamp = folder / "_stamp.py"
    if not stamp.exists():
        stamp.write_text(f"DIGEST = {digest!r}\n")
    sources = {**BUILD["hot_modules"](), BUILD["STAMP_MODULE"]: stamp}
    # -fwrapv is Python's own setting, which a user's CFLAGS would otherwise replace.
    flags = [] if sys.platform == "win32" else ["-O2", "-g0", "-fwrapv"]
    modules = [
        Extension(name, [source.as_posix()], extra_compile_args=flags)
        for name, source in sources.items()
    ]
    return cythonize(modules, build_dir=str(folder), compiler_directives=DIRECTIVES, quiet=True)


class OptionalBuild(build_ext):
    def run(self) -> None:
        self.parallel = os.cpu_count()
        try:
            super().run()
        except (BaseError, CCompilerError, OSError) as error:
            self.warn(f"avinas will run as pure Python, more slowly: {error}")
            for extension in self.extensions:
                Path(self.build_lib, self.get_ext_filename(extension.name)).unlink(missing_ok=True)
            self.extensions = []


setup(
    ext_modules=[] if os.environ.get("AVINAS_PURE") else extensions(),
    cmdclass={"build_ext": OptionalBuild},
)

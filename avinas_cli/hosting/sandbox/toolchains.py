"""What compilers and interpreters need in a sandbox: their installations, and a few variables."""

import os
import re
import shutil
from collections.abc import Iterator
from pathlib import Path

from avinas_cli.hosting.environments import VIRTUALENV_SETTINGS, virtualenv_of

# A build line or a script may start any of these without naming it, as `make` does.
USUAL_TOOLS = (
    *("cc", "c++", "gcc", "g++", "clang", "clang++", "make", "cmake", "ninja", "go", "cargo"),
    *("rustc", "java", "javac", "node", "python3", "python", "pypy3", "ruby", "perl", "lua"),
)
# The general rule: a program's installation is these, beside the `bin` folder that it is in.
_BESIDE_BIN = ("bin", "lib", "lib32", "lib64", "libexec", "include", "share", "*-linux-gnu")
# What a program needs besides, by the name of its file. Each starts from the folder above `bin`.
_ALSO_NEEDED = {
    "go": ("go.env", "VERSION", "pkg", "src"),
    **dict.fromkeys(("java", "javac"), ("conf", "jmods", "release", "/etc/java*")),
}
# What pyenv and its like keep beside their `shims`.
_BESIDE_SHIMS = (
    "shims",
    "bin",
    "lib",
    "libexec",
    "plugins",
    "*env.d",
    "version",
    "versions",
    "installs",
)
# What toolchains keep in the organiser's home, which in a sandbox is another folder: the variable
# that leads there, its usual value, and the parts that are needed. No credentials are among them.
_HOMES = (
    ("RUSTUP_HOME", "~/.rustup", ("settings.toml", "toolchains")),
    ("CARGO_HOME", "~/.cargo", ("bin", "registry", "git", "config", "config.toml")),
    ("GOMODCACHE", "~/go/pkg/mod", ("",)),
)


def installation_of(program: Path) -> list[Path]:
    """What a compiler or an interpreter reads as it runs."""
    paths, copies = [program], [program, program.resolve()]
    if virtualenv := virtualenv_of(program):
        settings = virtualenv / VIRTUALENV_SETTINGS
        base = re.findall(r"^home *= *(.+?)\s*$", settings.read_text("utf-8", "replace"), re.M)
        copies += [python for folder in base for python in Path(folder).glob("python3")]
        paths += [] if settings.is_symlink() else [settings]
    for copy in copies:
        # A link among these could lead anywhere.
        paths += [copy, *(path for path in _around(copy) if not path.is_symlink())]
    return paths


def _around(program: Path) -> Iterator[Path]:
    prefix, home = program.parent.parent, _in_home("~")
    if program.parent.name == "shims":
        names = list(_BESIDE_SHIMS)
    elif program.parent.name == "bin":
        names = [*_BESIDE_BIN, *_ALSO_NEEDED.get(program.name, ())]
    else:
        prefix, names = program.parent, ["lib"]
    if prefix.resolve() in (home.resolve(), (home / ".local").resolve()):
        names = ["bin", "lib", "shims"]  # all else there is the user's own
    for name in names:
        yield from Path("/").glob(name[1:]) if name.startswith("/") else prefix.glob(name)


def find_tools(words: list[str], search_path: str | None = None) -> list[Path]:
    """The usual tools on the PATH, and any programs there that these words name."""
    found = (shutil.which(name, path=search_path) for name in dict.fromkeys([*USUAL_TOOLS, *words]))
    return [Path(program) for program in found if program]


def _homes() -> Iterator[tuple[str, Path, tuple[str, ...]]]:
    for variable, usual, parts in _HOMES:
        if os.path.isdir(home := _in_home(os.environ.get(variable) or usual)):  # noqa: PTH112
            yield variable, home.resolve(), parts


def parts_of_homes() -> list[Path]:
    paths = (home / part for _, home, parts in _homes() for part in parts)
    return [path for path in paths if not _has_a_token(path)]


def require_no_cargo_token() -> None:
    """Raises OSError if Cargo's settings, which it cannot run without, must be kept from builds."""
    for path in filter(_has_a_token, (home / one for _, home, parts in _homes() for one in parts)):
        raise OSError(f"every Rust build would read {path}, so move its token to credentials.toml")


def _has_a_token(path: Path) -> bool:
    return path.stem == "config" and path.is_file() and b"token" in path.read_bytes()


def variables_for(scratch: str, megabytes: int) -> dict[str, str]:
    """Returns a sandbox's variables.

    A runtime must be told its memory limit, or it goes by the machine's memory.
    """
    heap = max(megabytes * 3 // 4 - 64, megabytes // 4)
    java = f'-Xmx{heap}m -XX:ActiveProcessorCount=1 -XX:-UsePerfData "-Djava.io.tmpdir={scratch}"'
    return {
        **dict.fromkeys(("TMPDIR", "HOME"), scratch),
        "USER": "bot",  # the sandbox hides the list of users
        "JOBLIB_MULTIPROCESSING": "0",  # its workers measure themselves in /proc, which is hidden
        "JAVA_TOOL_OPTIONS": f'{java} "-Duser.home={scratch}"',
        "NODE_OPTIONS": f"--max-old-space-size={heap}",
        "GOMEMLIMIT": f"{heap}MiB",
        "GOFLAGS": "-buildvcs=false",  # a folder above the build may be a repository
        **{variable: str(home) for variable, home, _ in _homes()},
    }


def without_notices(printed: str) -> str:
    """The output without the line in which Java says that it has read its variable."""
    return re.sub(r"\APicked up JAVA_TOOL_OPTIONS: .*\n", "", printed)


def _in_home(path: str) -> Path:
    return Path(os.path.expanduser(path))  # noqa: PTH111 - this never raises

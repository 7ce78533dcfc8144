"""Finds the program of a `command`, says why it cannot start, and knows where it is installed."""

import os
import re
import shlex
import shutil
import subprocess
from pathlib import Path

from avinas_cli.errors import InputError, clip
from avinas_cli.hosting.environments import virtualenv_of
from avinas_cli.hosting.specs import Setup, Source

LIBRARY_FOLDERS = ("site-packages", "dist-packages")

_is_file = os.path.isfile  # unlike Path.is_file, it takes any text, however long
_RUN_BY = {".py": "python3", ".js": "node", ".mjs": "node", ".sh": "sh", ".jar": "java, -jar"}
_SHELL_WORDS = {"&&", "||", "|", ";", ">", ">>", "<", "2>", "2>&1"}
_USUAL_INTERPRETERS = ("python3", "python", "pypy3", "node", "java", "ruby", "perl", "lua")
_OUTSIDE_BIN_ON_WINDOWS = re.compile(r"(py|node|lua|(python|pypy)[\d.]*)\.exe", re.IGNORECASE)
_MAGIC = (b"\x7fELF", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe")


def split_command(text: str) -> list[str]:
    """Splits a command into words, as a shell would. Nothing else of a shell's applies."""
    lexer = shlex.shlex(text, posix=True)
    lexer.whitespace_split, lexer.commenters = True, ""
    lexer.escape = "" if os.name == "nt" else lexer.escape  # there a backslash divides folders
    try:
        words = list(lexer)
    except ValueError:
        raise InputError("a quote is never closed") from None
    if _SHELL_WORDS & set(text.split()) & set(words):
        raise InputError("a command is not run by a shell", "write sh -c '...'")
    return words


def join_command(*words: object) -> str:
    """Joins words into a command, as the user would type it on this system."""
    texts = list(map(str, words))
    return subprocess.list2cmdline(texts) if os.name == "nt" else shlex.join(texts)


def search_path_of(setup: Setup, folder: Path) -> str | None:
    """The entrant's own PATH, as it is seen from the folder in which its bot runs."""
    if (path := dict(setup.env).get("PATH")) is None:
        return None
    if "$PATH" in path or "${PATH}" in path:
        raise InputError("$PATH is not expanded in `env`", "write out each folder")
    return os.pathsep.join(str(folder / entry) for entry in path.split(os.pathsep))


def find_program(word: str, folders: list[Path], search_path: str | None) -> str:
    """A program that is given with a folder is relative to the first of `folders` that has it."""
    if Path(word).name == word:
        found = shutil.which(word, path=search_path)
    else:
        places = [folder / os.path.expanduser(word) for folder in folders]  # noqa: PTH111
        found = shutil.which(next(filter(_is_file, places), places[0]))
    problem = _why_it_cannot_run(Path(found), folders[0], search_path) if found else None
    if found is None or problem:
        fix = problem or _what_was_meant(word, folders)
        raise InputError(f"the command {clip(word)!r} cannot start", fix)
    return str(Path(found).absolute())


def _what_was_meant(word: str, folders: list[Path]) -> str:
    file = next(filter(_is_file, (folder / word for folder in folders)), None)
    if file and file.suffix in _RUN_BY and not os.access(file, os.X_OK):
        return f"write [{_RUN_BY[file.suffix]}, {clip(word)}], or make it executable with chmod +x"
    if file and Path(word).name == word:
        return f"write ./{clip(word)} for a file in this folder"
    if file:
        return "make it executable, with chmod +x"
    if any(os.path.isdir(folder / word) for folder in folders):  # noqa: PTH112
        return "it is a folder: name the program in it"
    if re.match(r"\w+=", word):
        return "set variables with the entrant's `env`"
    if " " in word.strip():
        return "give each word as an item of the list, or the whole command without brackets"
    if Path(word).name != word:
        return f"there is no such file in {clip(str(folders[0]), 200)}: build it, or mend the path"
    return "install it, or give its path, as in ./my_bot"


def _first_line(program: Path) -> bytes:
    try:
        with program.open("rb") as file:
            return file.readline(512)
    except OSError:
        return _MAGIC[0]  # a program may be executable though it is not readable


def _why_it_cannot_run(program: Path, folder: Path, search_path: str | None) -> str | None:
    line = _first_line(program)
    if os.name == "nt" or line.startswith(_MAGIC):
        return None
    if line.startswith(b"\xef\xbb\xbf#!"):
        return "a BOM hides its #! line: save it as UTF-8 without one"
    if not line.startswith(b"#!"):
        if b"\0" in line or line.startswith(b"MZ"):
            return None  # the system may know how to run it, and says so if not
        return "a script needs a first line such as #!/bin/sh, or its interpreter in the command"
    if line.endswith(b"\r\n"):
        return "its #! line ends in CRLF: save it with Unix line endings"
    if len(interpreters_of(program, folder, search_path)) < len(_interpreter_names(program)):
        return f"its #! line names {clip(' '.join(_interpreter_names(program)))}, which is not here"
    return None


def _interpreter_names(program: Path) -> list[str]:
    line = _first_line(program)
    words = os.fsdecode(line[2:]).replace("\0", " ").split() if line.startswith(b"#!") else []
    if words and Path(words[0]).name == "env":
        return [words[0], *[word for word in words[1:] if word[0] != "-" and "=" not in word][:1]]
    return words[:1]


def interpreters_of(script: Path, folder: Path, search_path: str | None) -> list[str]:
    """The programs that a script's first line names, as far as they exist."""
    names = [name if "/" not in name else str(folder / name) for name in _interpreter_names(script)]
    return [found for name in names if (found := shutil.which(name, path=search_path))]


def is_interpreter(path: Path, home: Path) -> bool:
    """Whether a program is an interpreter, and not the bot's own.

    An interpreter is not kept with the bot, and the sandbox may read its whole installation.
    """
    if not _is_file(path):
        return False
    if os.name == "nt" and _OUTSIDE_BIN_ON_WINDOWS.fullmatch(path.name):
        return True
    if path.parent.name == "shims":  # pyenv's stand-ins
        return _is_a_usual_interpreter(path.name) and os.access(path, os.X_OK)
    if path.parent.name not in ("bin", "Scripts"):
        return False
    is_installed = bool(site_packages(path)) or home not in path.resolve().parents
    is_a_script = _first_line(path).startswith(b"#!")
    return _is_a_usual_interpreter(path.stem) or (is_installed and not is_a_script)


def _is_a_usual_interpreter(name: str) -> bool:
    return name.rstrip("0123456789.") in _USUAL_INTERPRETERS


def programs_of(source: Source) -> list[Path]:
    """A command's program, and the interpreters that its first line or its arguments name."""
    if not source.command:
        return []
    folder, (program, *arguments) = Path(source.folder), source.command
    on_its_first_line = interpreters_of(Path(program), folder, search_path_of(source.setup, folder))
    words = (folder / word for argument in arguments for word in argument.split())
    named = [path for path in words if is_interpreter(path, Path(source.home))]
    return [Path(program), *map(Path, on_its_first_line), *named]


def site_packages(program: Path) -> list[Path]:
    """The libraries of the virtualenv that a program is in, if it is in one."""
    root = virtualenv_of(program)
    libraries = "Lib/site-packages" if os.name == "nt" else "lib/*/site-packages"
    return sorted(root.glob(libraries)) if root else []

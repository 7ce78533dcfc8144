"""What is wrong with a submission, written for its author."""

import errno
import re
from collections.abc import Collection, Iterator
from contextlib import contextmanager

from avinas_cli.errors import InputError, clip

REQUIREMENTS = "requirements.txt"
PYPROJECT = "pyproject.toml"
DEPENDENCIES = "its dependencies"  # the place of a wheel's

# What a submission's own names can cause. Any other OSError, such as a full disk, is the machine's.
_OF_NAMES = (
    *(errno.ENAMETOOLONG, errno.EEXIST, errno.ENOTDIR, errno.EISDIR),
    *(errno.EINVAL, errno.EILSEQ, errno.ELOOP),
)


_FIXES_BY_ENDING = {
    (".py.txt",): "take .txt off the end of its name, which Windows may be hiding",
    (".rar", ".7z"): "that kind of archive cannot be opened, so hand in a .zip",
    (".ipynb",): "a notebook cannot be run, so hand the bot in as a .py file",
    (".c", ".cpp", ".go", ".java", ".js", ".jar", ".rs"): "give its `command` in a bot.yaml",
    ("",): "hand in the bot itself, as a .py file, a folder or a .zip",
}


def no_bot_among(files: Collection[str]) -> InputError:
    """Says what arrived in place of a bot, and what to hand in."""
    fix = next(
        fix
        for endings, fix in _FIXES_BY_ENDING.items()
        if any(file.lower().endswith(endings) for file in files)
    )
    names = clip(", ".join(sorted(files)), 200)
    return InputError(f"only {names} arrived, and there is no .py file or bot.yaml", fix)


@contextmanager
def blaming_the_submission() -> Iterator[None]:
    """Inside, whatever a submission makes go wrong is an InputError, so that it stops no other."""
    try:
        yield
    except InputError:
        raise
    except OSError as error:
        if error.errno not in _OF_NAMES:
            raise
        raise InputError(f"it cannot be unpacked ({error.strerror})", "rename its files") from None
    except Exception as error:
        what = clip(f"{type(error).__name__}: {error}", 200)
        raise InputError(
            f"it cannot be read ({what})", "hand in simpler or undamaged files"
        ) from None


def place_in(text: str) -> tuple[str | None, int | None]:
    """The file and line that a message of ours, a compiler or another language names."""
    in_python = re.findall(r"\(([^(),]+), line (\d+)\)", text)[-1:]
    others = re.findall(r"(?<![\w/.:-])(\w[\w./-]*\.\w+):(\d+)", text)
    return next(((file, int(line)) for file, line in (*in_python, *others)), (None, None))

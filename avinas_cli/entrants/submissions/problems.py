"""What is wrong with a submission, written for its author."""

import errno
import re
from collections.abc import Iterator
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

"""In its trial, a Python bot's process reports each file that it opens, ahead of its replies."""

import os
import sys
from contextlib import suppress
from typing import Any

import msgspec

MARK = b"opened "  # and then a path and whether it is for writing, as a JSON list

_FOR_WRITING = os.O_WRONLY | os.O_RDWR


def report_opened_files(pipe: int) -> None:
    """Reports on a pipe every file that this process opens from now on.

    Nothing can take the hook away again, so this process must play no match.
    """
    sent = set()

    def report(path: Any, is_written: bool = False) -> None:
        with suppress(TypeError, ValueError, OSError):  # it may be a descriptor, or no path at all
            file = os.path.abspath(os.fsdecode(path))  # noqa: PTH100
            if (line := MARK + msgspec.json.encode((file, is_written)) + b"\n") not in sent:
                sent.add(line)
                os.write(pipe, line)

    def notice(event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open":
            report(arguments[0], is_written=bool(arguments[2] & _FOR_WRITING))
        elif event == "os.rename":
            report(arguments[1], is_written=True)
        elif event == "import":  # only an extension module comes with its file
            report(arguments[1])
        elif event == "ctypes.dlopen":
            report(arguments[0])
        elif event == "sqlite3.connect":  # which also takes a URI
            report(str(arguments[0]).removeprefix("file:").partition("?")[0])
        elif event == "subprocess.Popen" and isinstance(arguments[1], list):
            for word in arguments[1]:
                report(word)

    sys.addaudithook(notice)

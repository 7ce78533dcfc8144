"""Finds where a Python bot's code was when its time ran out."""

import faulthandler
import re
import signal

from avinas_cli._build import PACKAGE

SIGNAL = getattr(signal, "SIGUSR2", 0)  # Windows has none

_DUMP = re.compile(r"Stack \(most recent call first\):\n((?:  (?:File .*|\.\.\.)\n)*)\Z")
_SERVING = str(PACKAGE / "hosting")


def dump_stack_on_request(descriptor: int) -> None:
    """Makes this seat print its stack when it gets a signal, and then end.

    That works inside compiled code too.
    """
    if SIGNAL:
        faulthandler.register(SIGNAL, descriptor, all_threads=False, chain=True)


def as_a_traceback(printed: str) -> str:
    """What a seat printed, with a dump at its end in the usual order, and less our own frames."""
    if not (dump := _DUMP.search(printed)):
        return printed
    frames = dump[1].partition(f'  File "{_SERVING}')[0].splitlines(keepends=True)
    title = "When its time ran out, it was here (most recent call last):\n" if frames else ""
    before = printed[: dump.start()].removesuffix("\n")
    return (before and f"{before}\n") + title + "".join(reversed(frames))

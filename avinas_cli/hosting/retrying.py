"""Tries a job again when the machine has disturbed it, as when one of our own processes dies."""

from collections.abc import Callable
from typing import TypeVar

MOST_TRIES = 3

Result = TypeVar("Result")


def until_undisturbed(attempt: Callable[[], tuple[Result, bool]]) -> Result:
    """Returns the result of the first try that was not disturbed, or else of the last.

    `attempt` returns its result, and whether the machine may have disturbed it.
    """
    for _ in range(MOST_TRIES):
        result, was_disturbed = attempt()
        if not was_disturbed:
            break
    return result

"""The option values that `avinas tune` tries."""

import itertools
import math
import re
from collections.abc import Mapping, Sequence
from random import Random

from avinas_cli.errors import InputError, clip

Candidate = dict[str, str]  # each option's value, as it is written after a bot's name

_NUMBER = r"[-+]?(?:\d+(?:\.\d+)?|\.\d+)(?:e[-+]?\d+)?"
_RANGE = re.compile(rf"({_NUMBER})\.\.({_NUMBER})", re.I)


def candidates_of(axes: Sequence[str], kinds: Mapping[str, str], most: int) -> list[Candidate]:
    """Every combination if there are at most `most`, or else that many, spread evenly.

    `kinds` has the bot's annotation for each option.
    """
    written: dict[str, str] = {}
    for axis in axes:
        name, _, values = axis.partition("=")
        if (
            not re.fullmatch(r"\w+", name)
            or "=" in values
            or not all(map(str.strip, values.split(",")))
        ):
            raise InputError(
                "write an option's values as lead=1,2,3 or power=0.5..8", file=clip(axis)
            )
        if written.setdefault(name, values) is not values:
            raise InputError(f"the option {name!r} is repeated", "keep one", file=clip(axis))
    lists = [values.count(",") + 1 for values in written.values() if ".." not in values]
    ranges = len(written) - len(lists)
    steps = max(int((most / math.prod(lists)) ** (1 / max(ranges, 1)) + 1e-9), 5)
    columns = [_values(name, text, kinds.get(name, ""), steps) for name, text in written.items()]
    count = math.prod(map(len, columns))
    if count < 2:
        raise InputError("there is only one candidate, or none", "give values as 1,2,3 or 0.5..8")
    rows = list(itertools.product(*columns)) if count <= most else _spread(columns, most)
    return [dict(zip(written, row, strict=True)) for row in rows]


def _values(name: str, text: str, kind: str, steps: int) -> list[str]:
    if not re.search(r"\d\.\.|^\.\.\d", text):
        return list(dict.fromkeys(value.strip() for value in text.split(",")))
    found = _RANGE.fullmatch(text)
    if not found or "..." in text or not -1e15 < float(found[1]) < float(found[2]) < 1e15:
        raise InputError(f"{name}={clip(text)}: write a range as LOW..HIGH, with the lower first")
    low, high, shares = float(found[1]), float(found[2]), [at / (steps - 1) for at in range(steps)]
    is_whole = kind == "int" or (kind != "float" and re.fullmatch(r"[-+]?\d+\.\.[-+]?\d+", text))
    if is_whole:
        low, high = math.ceil(low), math.floor(high)
        if high - low < steps:
            return [str(number) for number in range(low, high + 1)]
    is_wide = low > 0 and high >= 10 * low  # then equal ratios matter more than equal steps
    points = [low * (high / low) ** s if is_wide else low + (high - low) * s for s in shares]
    if is_whole:
        return list(dict.fromkeys(str(round(point)) for point in points))
    digits = 3 + max(round(math.log10(max(abs(low), abs(high)) / (high - low))), 0)
    return list(dict.fromkeys(repr(float(f"{point:.{digits}g}")) for point in points))


def _spread(columns: list[list[str]], count: int) -> list[tuple[str, ...]]:
    """A Latin hypercube: each value of each option comes about equally often."""
    rng, rows = Random(0), dict[tuple[str, ...], None]()
    while len(rows) < count:
        spread = (_evenly(column, count) for column in columns)
        shuffled = [sorted(values, key=lambda _: rng.random()) for values in spread]
        rows |= dict.fromkeys(zip(*shuffled, strict=True))
    return list(rows)[:count]


def _evenly(values: list[str], count: int) -> list[str]:
    if len(values) > count:
        return [values[round(at * (len(values) - 1) / (count - 1))] for at in range(count)]
    return [values[at * len(values) // count] for at in range(count)]

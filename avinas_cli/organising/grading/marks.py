"""Gives each entrant a mark by its rating, between the marks that are fixed for a few."""

from collections.abc import Mapping
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from avinas_cli.errors import InputError, clip, suggest
from avinas_cli.stats.ratings import Ratings
from avinas_cli.stats.tally import Tally


class Mark(NamedTuple):
    value: float
    luck: float  # half the width of its 95% interval


def marks_of(tally: Tally, fixed: Mapping[str, float]) -> dict[str, Mark]:
    """The marks of all who played, less any that no chain of matches links to the fixed ones."""
    names, anchors = sorted(tally.records), sorted(fixed, key=fixed.__getitem__)
    for name in (name for name in anchors if name not in names):
        raise InputError(f"--mark: {clip(name)!r} has no match that counts", suggest(name, names))
    ratings = Ratings(names, tally.meetings())
    for low, high in pairwise(anchors):
        if not ratings.comparable(low, high):
            raise InputError(f"--mark: no chain of matches links {low} to {high}", "leave one out")
        if ratings.rating(high) - ratings.rating(low) < 0.1 or fixed[low] == fixed[high]:
            problem = f"--mark: {high} must have both a higher rating and a higher mark than {low}"
            raise InputError(problem, "leave one out, or play more rounds")
    scale = list(map(ratings.rating, anchors)), [fixed[name] for name in anchors]

    def mark_of(name: str) -> Mark:
        rating = ratings.rating(name)
        nearest = min(anchors, key=lambda anchor: abs(ratings.rating(anchor) - rating))
        _, margin = ratings.lead(name, nearest)
        low, value, high = np.interp([rating - margin, rating, rating + margin], *scale)
        return Mark(float(value), float(high - low) / 2)

    return {name: mark_of(name) for name in names if ratings.comparable(name, anchors[0])}

"""95% intervals for small samples."""

import math
import statistics

from msgspec import Struct


class Estimate(Struct, frozen=True):
    mean: float
    low: float
    high: float


def student_95(degrees: int) -> float:
    """The 97.5% point of Student's t: exact for one degree of freedom, and never 6% off."""
    return 1.96 + 2.37 / degrees + 2.8 / degrees**2 + 5.576 / degrees**3


def mean_with_interval(values: list[float], bounds: tuple[float, float] | None = None) -> Estimate:
    """The interval counts one more value at each bound, so that a few alike prove nothing.

    With no bounds, those two are as large as any that was seen, one each way.
    """
    mean, largest = statistics.fmean(values), max(1, *map(abs, values))
    padded = [*values, *(bounds or (-largest, largest))]
    centre, count = statistics.fmean(padded), len(padded)
    margin = student_95(count - 1) * statistics.stdev(padded) / count**0.5
    least, most = bounds or (-math.inf, math.inf)
    low, high = max(centre - margin, least), min(centre + margin, most)
    mean = min(max(mean, least), most)  # a score by deals can overshoot
    low, high = min(low, most), max(high, least)
    return Estimate(round(mean, 6), round(low, 6), round(high, 6))

"""95% intervals for small samples."""

import statistics


def student_95(degrees: int) -> float:
    """The 97.5% point of Student's t: exact for one degree of freedom, and never 6% off."""
    return 1.96 + 2.37 / degrees + 2.8 / degrees**2 + 5.576 / degrees**3


def mean_with_interval(values: list[float]) -> dict[str, float | None]:
    mean, count = statistics.fmean(values), len(values)
    if count < 2:
        return {"mean": round(mean, 6), "low": None, "high": None}
    margin = student_95(count - 1) * statistics.stdev(values) / count**0.5
    return {"mean": round(mean, 6), "low": round(mean - margin, 6), "high": round(mean + margin, 6)}

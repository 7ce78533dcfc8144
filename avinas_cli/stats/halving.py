"""Successive halving: after each step, only the better half of the candidates plays on."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from avinas_cli.stats.tally import Record

# Given a step's number, its candidates and how many rounds each plays, it returns their results.
PlayStep = Callable[[int, list[str], int], Mapping[str, Record]]
Merit = Callable[[str, Record], Any]  # of a candidate with those results so far; more is better


class Step(NamedTuple):
    candidates: int
    rounds: int  # more, for each of them


def steps_for(candidates: int, rounds: int) -> list[Step]:
    """The last two have played `rounds` in all, and each step doubles what its survivors have."""
    steps, played = [], 0
    for left in reversed(range((candidates - 1).bit_length())):
        total = max(-(-rounds // 2**left), played + 1)
        steps.append(Step(candidates, total - played))
        candidates, played = (candidates + 1) // 2, total
    return steps


def halve(names: list[str], rounds: int, merit: Merit, play: PlayStep) -> dict[str, Record]:
    """Every candidate's results: the winner's first, and last those that were dropped first."""
    records, order = {name: Record() for name in names}, list(names)
    for number, step in enumerate(steps_for(len(names), rounds), 1):
        playing = order[: step.candidates]
        results = play(number, playing, step.rounds)
        records |= {name: records[name] + results[name] for name in playing}
        playing.sort(key=lambda name: merit(name, records[name]), reverse=True)
        order[: step.candidates] = playing
    return {name: records[name] for name in order}

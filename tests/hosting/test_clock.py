"""What a bot is charged for, on a machine that the test plays the part of."""

from types import SimpleNamespace

import pytest

from avinas_cli.hosting.clock import Allowance, Clock, TimeSource

MOVE = Allowance(0.1, is_start=False)
SHORTEST_MOVE = Allowance(0.01, is_start=False)
START = Allowance(1, is_start=True)


class Machine(TimeSource):
    time = cpu = 0.0
    runnable = True

    def now(self):
        return self.time

    def usage(self, pid):
        cpu = {"cpu": {pid: self.cpu}, "total_cpu": self.cpu}
        return SimpleNamespace(alive=True, runnable=self.runnable, stopped=[], resident={}, **cpu)


def verdict(allowance, phases, monkeypatch):
    """The clock looks as often as it likes to, except while the whole league is paused."""
    machine = Machine()
    monkeypatch.setattr(Clock, "source", machine)
    clock = Clock(1, allowance)
    for doing, seconds in phases:
        looks = 1 if doing == "league paused" else round(seconds / allowance.glance)
        for _ in range(looks):
            machine.time += seconds / looks
            machine.cpu += seconds / looks if doing == "computes" else 0
            machine.runnable = doing in ("computes", "waits for a core")
            if fault := clock.look():
                return str(fault)
    return ""


@pytest.mark.parametrize(
    ("allowance", "phases"),
    [
        (MOVE, [("computes", 0.1)]),
        (SHORTEST_MOVE, [("computes", 0.01)]),
        (MOVE, [("computes", 0.1), ("sleeps", 1.49)]),
        (MOVE, [("computes", 0.05), ("waits for a core", 30), ("computes", 0.05)]),
        (MOVE, [("computes", 0.05), ("league paused", 3600), ("sleeps", 0.3)]),
        (START, [("computes", 0.5), ("sleeps", 0.45)]),
        (START, [("waits for a core", 30), ("computes", 0.95)]),
        (START, [("computes", 0.05), ("league paused", 3600), ("sleeps", 0.3)]),
    ],
)
def test_in_time(allowance, phases, monkeypatch):
    assert verdict(allowance, phases, monkeypatch) == ""


@pytest.mark.parametrize(
    ("allowance", "phases", "words"),
    [
        (MOVE, [("computes", 0.115)], "over move_time, 0.1 s: it used 0.1"),
        (SHORTEST_MOVE, [("computes", 0.014)], "over move_time, 0.01 s"),
        (MOVE, [("computes", 0.06), ("league paused", 9), ("computes", 0.06)], "over move_time"),
        (MOVE, [("sleeps", 1.51)], "may wait idle for 1.5 s"),
        (START, [("computes", 0.5), ("sleeps", 0.6)], "within start_time, 1 s"),
    ],
)
def test_late(allowance, phases, words, monkeypatch):
    assert words in verdict(allowance, phases, monkeypatch)

"""A time source that a test drives, for the clocks of a command with one worker.

A bot marks where time may pass by calling `pause()`, which stops its process. The test says what
each pause costs, and nothing else costs anything. So no load on the machine changes the outcome.
"""

import json
import os
import signal
import time
from collections import Counter

from avinas_cli.entrants.snapshots import keeper, parts
from avinas_cli.entrants.snapshots.watched_trial import Trial
from avinas_cli.hosting.clock import Clock, TimeSource
from avinas_cli.hosting.process.processes import Usage

PAUSE = "import os, signal\ndef pause(): os.kill(os.getpid(), signal.SIGSTOP)\n"
STALL = 1000  # seconds, which is over every limit
# A cost: the runner is held up until the bot has ended or paused again, and a stall is charged.
RUNNER_HELD = "held"

# A clock reads once as it stops and once as it starts. Only later readings are sure to be looks.
_CHARGED_AT, _RESUMED_AT = 3, 4


def pauses_cost(*costs):
    """Options for `avinas`: the CPU seconds of each pause in turn. The last goes on repeating."""
    return {"prelude": __file__, "env": {"COSTS_OF_PAUSES": json.dumps(costs)}}


class ActedTime(TimeSource):
    def __init__(self, costs):
        self.costs = costs
        self.charged = Counter()
        self.readings = Counter()  # during a process's present pause

    def now(self):
        return super().now() + self.charged.total()

    def usage(self, pid):
        usage = Usage(pid)
        self.readings[pid] += bool(usage.stopped)
        if self.readings[pid] == _CHARGED_AT:
            cost = self.costs.pop(0) if len(self.costs) > 1 else self.costs[0]
            if cost == RUNNER_HELD:
                usage, cost = self.let_it_run(pid, usage.stopped), STALL
                self.readings[pid] = _RESUMED_AT
            self.charged[pid] += cost
        if self.readings[pid] == _RESUMED_AT:
            self.readings[pid] = 0  # the clock resumes what it finds stopped
        else:
            usage.stopped = []
        usage.cpu, usage.reaped_cpu, usage.runnable = {pid: self.charged[pid]}, 0, True
        return usage

    def let_it_run(self, pid, stopped):
        for process in stopped:
            os.kill(process, signal.SIGCONT)
        while (usage := Usage(pid)).alive and not usage.stopped:
            time.sleep(0.001)
        return usage


if __name__ == "prelude":
    # The pauses are for the matches, so no trial may use them up.
    keeper.watch = parts.watch = lambda *_: Trial()
    Clock.source = ActedTime(json.loads(os.environ["COSTS_OF_PAUSES"]))

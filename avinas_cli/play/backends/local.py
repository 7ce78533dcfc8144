"""Where rounds are played: in this process, or in a pool of workers on this machine."""

import multiprocessing
import os
import time
from collections import Counter, deque
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, closing, contextmanager, suppress
from itertools import chain, groupby, islice
from multiprocessing.connection import wait
from typing import Any, NamedTuple

from avinas_cli.entrants.admission import why_unbuilt
from avinas_cli.errors import InputError
from avinas_cli.hosting.host import Host, Key
from avinas_cli.hosting.process.affinity import SharedCore
from avinas_cli.hosting.specs import Isolation
from avinas_cli.logs.schedule import ROUNDS_IN_A_BLOCK, SIDES_IN_A_BLOCK, Round
from avinas_cli.play.round import Plan, PlayedRound, play_round
from avinas_cli.workers import become_worker, leave, starting_workers


class Venue(NamedTuple):
    # Takes rounds only as it needs them, and yields each exactly once, as soon as it ends.
    play: Callable[[Iterator[Round]], Iterator[PlayedRound]]
    why_unbuilt: Callable[[str], str]  # tries an entrant's bots there; empty if they can be built


# Entering it checks that the plan can be played there; leaving it abandons rounds in flight.
Backend = Callable[[Plan], AbstractContextManager[Venue]]

MOST_DEATHS = 3  # of workers on one round
_QUEUED_SECONDS = 0.02  # work that a worker holds in advance, so that it never waits for us
_STALLED_SECONDS = 1.0


def local_backend(workers: int, host: Host) -> Backend:
    """A single worker is this process, which lets a debugger reach an inline bot."""

    @contextmanager
    def backend(plan: Plan) -> Iterator[Venue]:
        def play(rounds: Iterator[Round]) -> Iterator[PlayedRound]:
            is_inline = plan.limits.isolation is Isolation.INLINE
            if workers == 1 and (host.shares_process or not is_inline):
                return (play_round(host, plan, round_) for round_ in rounds)
            first = list(islice(rounds, 2))
            if len(first) == 1 and not is_inline:  # as in a level tie; not worth a worker's start
                return (play_round(host, plan, round_) for round_ in first)
            host.close()  # the bots that it has started, to try them, play elsewhere
            return pool.play(chain(first, rounds))

        with closing(_Pool(plan, workers, host.numpy_users)) as pool:
            yield Venue(play, lambda name: why_unbuilt(plan.entrants[name], host))

    return backend


def _work(plan: Plan, numpy_users: set[Key], number: int, workers: int, pipe: Any) -> None:
    become_worker()
    SharedCore.take_own_core(number, workers)
    if hasattr(os, "register_at_fork"):  # or an inline bot's child would hide this worker's death
        os.register_at_fork(after_in_child=pipe.close)
    try:
        with Host(plan.limits) as host:
            host.numpy_users |= numpy_users
            while round_ := pipe.recv():
                pipe.send(play_round(host, plan, Round(*round_)))
    except (EOFError, ConnectionError):
        pass
    except (InputError, OSError) as error:
        with suppress(OSError):
            pipe.send(error)
    leave(0)


class _Worker:
    def __init__(self, pool: "_Pool", run: deque[Round]) -> None:
        self.number: int = min(
            set(range(pool.size)) - {one.number for one in pool.workers.values()}
        )
        self.run = run  # the rounds that it is to be sent next
        context = multiprocessing.get_context("spawn")
        self.pipe, theirs = context.Pipe()
        arguments = (pool.plan, pool.numpy_users, self.number, pool.size, theirs)
        self.process = context.Process(target=_work, args=arguments)
        self.process.start()
        theirs.close()
        self.queue: deque[Round] = deque()
        self.depth = 1
        self.heard = time.monotonic()


class _Pool:
    def __init__(self, plan: Plan, size: int, numpy_users: set[Key]) -> None:
        self.plan = plan
        self.size = size
        self.numpy_users = numpy_users
        self.workers: dict[Any, _Worker] = {}  # by pipe
        self.returned: deque[Round] = deque()
        self.open: set[Round] = set()
        self.deaths: Counter[Round] = Counter()

    def play(self, rounds: Iterator[Round]) -> Iterator[PlayedRound]:
        # A worker takes all the rounds in which a block's sides meet one other.
        runs = (run for _, run in groupby(rounds, key=lambda round_: round_.b))
        self.fresh = _cut(runs) if self.plan.is_in_blocks else (deque([one]) for one in rounds)
        while True:
            self._hand_out()
            if not self.open:
                return
            for pipe in wait(list(self.workers), _STALLED_SECONDS / 4):
                played = self._receive(self.workers[pipe])
                if played and played.round in self.open:  # unless another worker was first
                    self.open.remove(played.round)
                    yield played

    def _next_round(self, own: deque[Round], idle: bool) -> Round | None:
        while self.returned:
            if (round_ := self.returned.popleft()) in self.open:
                return round_
        if not own:
            own += next(self.fresh, ())
            self.open.update(own)
        if own:
            return own.popleft()
        if longest := max((worker.run for worker in self.workers.values()), key=len, default=None):
            return longest.pop()
        if idle:  # take over what is waiting behind a stalled round
            stalled = time.monotonic() - _STALLED_SECONDS
            busy = {worker.queue[0] for worker in self.workers.values() if worker.queue}
            for worker in self.workers.values():
                if worker.heard < stalled:
                    for round_ in worker.queue:
                        if round_ in self.open and round_ not in busy:
                            return round_
        return None

    def _hand_out(self) -> None:
        for worker in self.workers.values():
            while len(worker.queue) < worker.depth and (
                round_ := self._next_round(worker.run, not worker.queue)
            ):
                self._send(worker, round_)
        while len(self.workers) < self.size and (
            round_ := self._next_round(run := deque[Round](), False)
        ):
            with starting_workers():
                worker = _Worker(self, run)
                self.workers[worker.pipe] = worker
                self._send(worker, round_)

    def _send(self, worker: _Worker, round_: Round) -> None:
        worker.queue.append(round_)
        try:  # noqa: SIM105 - this is the hot path
            worker.pipe.send(tuple(round_))
        except OSError:
            pass  # the worker is dead, as the next read will show

    def _receive(self, worker: _Worker) -> PlayedRound | None:
        try:
            played: PlayedRound | Exception = worker.pipe.recv()
        except (EOFError, OSError):
            self._bury(worker)
            return None
        if isinstance(played, Exception):
            raise played
        worker.queue.popleft()
        now = time.monotonic()
        quick = now - worker.heard < _QUEUED_SECONDS / 2
        worker.depth = min(worker.depth + 1, 12) if quick else max(worker.depth // 2, 1)
        worker.heard = now
        return played

    def _bury(self, worker: _Worker) -> None:
        del self.workers[worker.pipe]
        worker.pipe.close()
        worker.process.kill()
        worker.process.join()
        self.returned += (*worker.queue, *worker.run)
        if worker.queue:
            self.deaths[worker.queue[0]] += 1
            if self.deaths[worker.queue[0]] >= MOST_DEATHS:
                raise fatal_round(worker.queue[0])

    def close(self) -> None:
        for worker in self.workers.values():
            worker.pipe.close()
            if worker.queue:
                worker.process.kill()  # its bots' keepers see that, and end them
        for worker in self.workers.values():
            worker.process.join(15)
            worker.process.kill()


def _cut(runs: Iterator[Iterator[Round]]) -> Iterator[deque[Round]]:
    """Cuts the runs to a block's length, since in a gauntlet one could be the whole league."""
    for run in runs:
        while piece := deque(islice(run, SIDES_IN_A_BLOCK * ROUNDS_IN_A_BLOCK)):
            yield piece


def fatal_round(round_: Round) -> InputError:
    return InputError(
        f"workers keep dying in round {round_.number} of {round_.a} against {round_.b}",
        "if a bot runs inline, set isolation to `process`; what was played is kept",
    )

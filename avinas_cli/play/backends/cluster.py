"""The back end that sends rounds to a Dask cluster. Needs the `dask` extra."""

import itertools
import logging
import shutil
import tempfile
import threading
import time
import uuid
from collections.abc import Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import distributed
from distributed.client import ClosedClientError
from distributed.comm.core import CommClosedError

from avinas_cli.entrants.admission import why_unbuilt
from avinas_cli.errors import InputError, clip
from avinas_cli.hosting.host import Host
from avinas_cli.logs.schedule import Round
from avinas_cli.play.backends.local import Backend, Venue, fatal_round
from avinas_cli.play.backends.shipment import Shipment, product_version
from avinas_cli.play.round import Plan, PlayedRound, play_round

CONNECT_SECONDS = 4
ROUNDS_PER_THREAD = 4  # in flight
DESERTED_SECONDS = 20

_wait: Any = distributed.wait


class _League(distributed.WorkerPlugin):
    """A league's presence on a worker. Dask gives it to workers that join later, too."""

    def __init__(self, shipment: Shipment) -> None:
        self.name = f"avinas-{uuid.uuid4().hex}"
        self.shipment = shipment

    def setup(self, worker: Any) -> None:
        self.folder = Path(tempfile.mkdtemp(dir=worker.local_directory))
        self.lock, self.over = threading.Lock(), False
        self.idle: list[Host] = []  # a host serves one thread at a time
        self.problem = ""
        try:
            self.plan = self.shipment.unpack(self.folder)
            self.idle.append(Host(self.plan.limits))
        except InputError as error:
            self.problem = f"worker {worker.address}: {error}; make it match this machine"

    def teardown(self, worker: Any) -> None:
        with self.lock:
            self.over = True
            while self.idle:
                self.idle.pop().close()
        shutil.rmtree(self.folder, ignore_errors=True)

    @contextmanager
    def host(self) -> Iterator[Host]:
        with self.lock:
            host = self.idle.pop() if self.idle else Host(self.plan.limits)
        try:
            yield host
        finally:
            with self.lock:
                if self.over:
                    host.close()
                else:
                    self.idle.append(host)


class _Janitor(distributed.SchedulerPlugin):
    """Takes a league, and so its seed, off the cluster when its runner goes, however it goes."""

    def __init__(self, league: str, client: str) -> None:
        self.name = f"{league}-janitor"
        self.league = league
        self.client = client

    def remove_client(self, scheduler: Any, client: str) -> None:
        if client == self.client:
            scheduler.loop.add_callback(scheduler.unregister_worker_plugin, None, self.league)
            scheduler.loop.add_callback(scheduler.remove_plugin, self.name)


def _check(league: str, version: str, dask_worker: Any) -> None:
    if product_version() != version:
        found = f"worker {dask_worker.address} has avinas {product_version()}"
        raise InputError(f"{found}, not {version}", "install the same on every machine")
    if league and dask_worker.plugins[league].problem:
        raise InputError(dask_worker.plugins[league].problem)


def _on_this_worker(league: str, version: str) -> Any:
    worker = distributed.get_worker()
    plugin: Any = worker.plugins[league]
    if not hasattr(plugin, "checked"):  # a worker that joined late has not been
        _check(league, version, worker)
        plugin.checked = True
    return plugin


def _play(league: str, version: str, round_: Round) -> PlayedRound:
    plugin = _on_this_worker(league, version)
    with plugin.host() as host:
        return play_round(host, plugin.plan, round_)


def _why_unbuilt(league: str, version: str, entrant: str) -> str:
    plugin = _on_this_worker(league, version)
    with plugin.host() as host:
        return why_unbuilt(plugin.plan.entrants[entrant], host)


@contextmanager
def _client(address: str) -> Iterator[Any]:
    for name in ("distributed", "distributed.client", "asyncio", "tornado"):
        logging.getLogger(name).setLevel(logging.CRITICAL)  # failures get our own one line
    try:
        client: Any = distributed.Client(address, timeout=CONNECT_SECONDS)  # type: ignore[no-untyped-call]
    except (OSError, ValueError, TypeError, RuntimeError):
        fix = "start `dask scheduler`, and give its address as tcp://HOST:PORT"
        raise InputError(f"no Dask scheduler answers at {clip(address)}", fix) from None
    try:
        yield client
    except (CancelledError, ConnectionError, TimeoutError, CommClosedError, ClosedClientError):
        raise InputError(
            f"the scheduler at {address} was lost", "what was played is kept"
        ) from None
    finally:
        with suppress(Exception):
            client.close(timeout=CONNECT_SECONDS)


def cluster_backend(address: str, host: Host) -> Backend:
    @contextmanager
    def backend(plan: Plan) -> Iterator[Venue]:
        host.close()  # the bots that it has started, to admit them, play elsewhere
        league, version = _League(Shipment.of(plan)), product_version()
        with _client(address) as client:
            try:
                client.wait_for_workers(1, timeout=CONNECT_SECONDS)
                client.run(_check, "", version)
            except TimeoutError:
                raise InputError(
                    f"{address} has no workers", f"start `dask worker {address}`"
                ) from None
            except (ImportError, AttributeError) as error:
                fix = f"install avinas {version} on the scheduler and every worker"
                raise InputError(clip(str(error)), fix, file=address) from None
            client.register_plugin(_Janitor(league.name, client.id))
            client.register_plugin(league)
            client.run(_check, league.name, version)

            def try_entrant(name: str) -> str:
                trial = client.submit(_why_unbuilt, league.name, version, name, pure=False)
                with suppress(
                    TimeoutError, distributed.KilledWorker
                ):  # play will show what is amiss
                    return str(trial.result(timeout=4 * plan.limits.start_time + DESERTED_SECONDS))
                return ""

            yield Venue(lambda rounds: _gather(client, league.name, version, rounds), try_entrant)

    return backend


def _gather(
    client: Any, league: str, version: str, rounds: Iterator[Round]
) -> Iterator[PlayedRound]:
    flying: dict[Any, Round] = {}
    room, counted, staffed = 0, 0.0, time.monotonic()
    while True:
        if (now := time.monotonic()) - counted > CONNECT_SECONDS:  # workers come and go
            threads, counted = sum(client.nthreads().values()), now
            room, staffed = ROUNDS_PER_THREAD * max(threads, 1), now if threads else staffed
            if now - staffed > DESERTED_SECONDS:
                raise InputError("the cluster has lost all its workers", "what was played is kept")
        if batch := list(itertools.islice(rounds, max(room - len(flying), 0))):
            futures = client.map(
                _play, [league] * len(batch), [version] * len(batch), batch, pure=False
            )
            flying.update(zip(futures, batch, strict=True))
        if not flying:
            return
        with suppress(TimeoutError):
            _wait(list(flying), timeout=CONNECT_SECONDS, return_when="FIRST_COMPLETED")
        done = [future for future in flying if future.done()]
        for future in done:
            if future.status == "error" and isinstance(
                future.exception(), distributed.KilledWorker
            ):
                raise fatal_round(flying[future])
            del flying[future]
        # Dask may run a task twice, but a future has one result, which we take once.
        yield from client.gather(done)

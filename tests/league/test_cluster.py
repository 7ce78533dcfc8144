import json
import socket
import sys
from contextlib import ExitStack
from pathlib import Path

import distributed
import psutil
from helpers import (
    AVINAS,
    avinas,
    log_bytes,
    logged,
    refusal,
    running,
    wait_for,
    write_bot,
    write_league,
    write_package,
)

DASK = (sys.executable, "-m", "dask")
LOOPBACK = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")


def test_a_cluster_gives_the_local_bytes_though_a_worker_is_killed():
    Path("pace.py").write_text("SECONDS = 0.02")
    slow = """
        def __init__(self):
            Path(f"seen-{os.getppid()}").write_text(__file__)
            time.sleep(pace.SECONDS)
    """
    entrants = ["random", write_bot("Shipped", top="import pace", methods=slow)]
    file = write_league(entrants, rounds=30, max_deals=3)
    with ExitStack() as stack:

        def leagues_held(dask_scheduler):
            return [name for name in dask_scheduler.worker_plugins if name.startswith("avinas")]

        found = ("--scheduler-file", "scheduler.json")
        stack.enter_context(running(*DASK, "scheduler", *LOOPBACK, "--port", 0, *found))
        worker = (*DASK, "worker", *LOOPBACK, *found, "--nthreads", 1, "--no-nanny")
        workers = [stack.enter_context(running(*worker, "--local-directory", "work")) for _ in "ab"]
        avinas("run", file, "--out", "local", "--workers", 1)
        for seen in Path().glob("seen-*"):
            seen.unlink()
        wait_for(lambda: len(list(Path("work").glob("*/worker-*/"))) == 2)
        address = json.loads(Path("scheduler.json").read_text())["address"]

        with running(*AVINAS, "run", file, "--scheduler", address) as run:
            wait_for(lambda: logged() and len(list(Path().glob("seen-*"))) == 2)
            bots = psutil.Process(workers[0].pid).children(recursive=True)
            workers[0].kill()
            assert bots and logged() < 60
            assert run.wait(60) == 0
        assert log_bytes() == log_bytes("local")
        assert all("worker-" in seen.read_text() for seen in Path().glob("seen-*"))

        with distributed.Client(address) as client:
            wait_for(lambda: not client.run_on_scheduler(leagues_held))
        wait_for(lambda: not psutil.Process(workers[1].pid).children())

        code = "from avinas_bots.greedy import Greedy"
        env = write_package("only-here", "local = here:Greedy", {"here": code})
        file = write_league(["random", "local"], "other.yaml")
        assert "no bot called" in refusal("run", file, "--scheduler", address, env=env)
        assert not Path("results/other/league.json").exists()


def test_an_unreachable_scheduler():
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{closed.getsockname()[1]}"
        message = refusal("run", write_league(["random", "greedy"]), "--scheduler", address)
    assert f"no Dask scheduler answers at {address}" in message

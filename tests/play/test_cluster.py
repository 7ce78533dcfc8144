import json
import shutil
import socket
import sys
from contextlib import ExitStack
from pathlib import Path

import distributed
import psutil
from helpers import (
    AVINAS,
    PROGRAM,
    assert_no_forfeit,
    avinas,
    log_bytes,
    logged,
    matches,
    refusal,
    running,
    unconfined,
    wait_for,
    write_bot,
    write_files,
    write_league,
    write_package,
)
from shipping import shipment_of

from avinas_cli.hosting.host import Host
from avinas_cli.logs.schedule import Round
from avinas_cli.play.round import play_round

DASK = (sys.executable, "-m", "dask")
LOOPBACK = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")


@unconfined
def test_a_cluster_gives_the_local_bytes_though_a_worker_is_killed():
    write_files({"pace.py": "SECONDS = float(open('pace').read())", "pace": "0.02"})
    slow = """
        def __init__(self):
            Path(f"seen-{os.getppid()}").touch()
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
            wait_for(lambda: logged() and len(list(Path().glob("seen-*"))) == 9)  # 4 each, 1 trial
            bots = psutil.Process(workers[0].pid).children(recursive=True)
            workers[0].kill()
            assert bots and logged() < 60
            assert run.wait(60) == 0
        assert log_bytes() == log_bytes("local")

        with distributed.Client(address) as client:
            wait_for(lambda: not client.run_on_scheduler(leagues_held))
        wait_for(lambda: not psutil.Process(workers[1].pid).children())

        code = "from avinas_bots.greedy import Greedy"
        env = write_package("only-here", "local = here:Greedy", {"here": code})
        file = write_league(["random", "local"], "other.yaml")
        avinas("run", file, "--scheduler", address, env=env)  # which the worker has not installed
        assert_no_forfeit(matches("results/other"))


def test_a_worker_plays_the_files_that_it_is_sent():
    def write_bots(place):
        write_files(
            {
                "club/ann/helper.py": f"PLACE = {place}",
                "club/ann/weights.txt": str(place),
                "club/bob/main.py": f"from other import PLACE{PROGRAM}",
                "club/bob/other.py": f"PLACE = {place}",
            }
        )

    moves = """
        places = helper.PLACE, int(open("ann/weights.txt").read())
        return view.legal_cards[places[view.deal_number % 2]]
    """
    write_bot("Ann", moves, top="import helper", folder="club/ann")
    entrants = ["ann/Ann.py:Ann", {"name": "bob", "command": [sys.executable, "bob/main.py"]}]
    file = write_league(entrants, "club/league.yaml", isolation="inline", max_deals=4)
    found = ("--scheduler-file", "scheduler.json")
    with (
        running(*DASK, "scheduler", *LOOPBACK, "--port", 0, *found),
        running(*DASK, "worker", *LOOPBACK, *found, "--nthreads", 2, "--no-nanny"),
        distributed.Client(scheduler_file="scheduler.json") as client,
    ):
        client.wait_for_workers(1, timeout=60)
        for place in (0, -1):
            write_bots(place)
            flags = ("--rounds", 4, "--fresh")
            avinas("run", file, *flags, "--scheduler", client.scheduler.address)
            avinas("run", file, *flags, "--out", "local", "--workers", 1)
            assert log_bytes() == log_bytes("local")
    assert_no_forfeit(matches())

    # A worker on another machine has none of the organiser's files.
    shipment = shipment_of(file)
    shutil.rmtree("club")
    plan = shipment.unpack(Path("elsewhere"))
    with Host(plan.limits) as host:
        played = play_round(host, plan, Round(1, "Ann", "bob"))
    assert log_bytes().startswith(played.lines)


def test_an_unreachable_scheduler():
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{closed.getsockname()[1]}"
        message = refusal("run", write_league(["random", "greedy"]), "--scheduler", address)
    assert f"no Dask scheduler answers at {address}" in message

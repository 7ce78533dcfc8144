"""Deals per second of the whole `avinas run`, against OpenSpiel's skat. Needs the peers extra."""

import random
import shutil
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

import pyspiel
from common import AVINAS, RANDOM_CARD_PAIR, avinas, deals, judge, league_file

ROUNDS = 4000
ISOLATED_ROUNDS = 300
PEER_DEALS = 40_000
REPEATS = 3


class PeerBot(pyspiel.Bot):
    def __init__(self, seed):
        pyspiel.Bot.__init__(self)
        self.rng = random.Random(seed)

    def restart_at(self, state):
        pass

    def step(self, state):
        return self.rng.choice(state.legal_actions())


def peer_rate() -> float:
    game, bots = pyspiel.load_game("skat"), [PeerBot(seed) for seed in range(3)]
    began = time.perf_counter()
    for seed in range(PEER_DEALS):
        pyspiel.evaluate_bots(game.new_initial_state(), bots, seed)
    return PEER_DEALS / (time.perf_counter() - began)


def side_by_side(file: Path, folder: Path) -> float:
    began = time.perf_counter()
    command = [*AVINAS, "run", file, "--rounds", str(ROUNDS // 2), "--workers", "1", "--out"]
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    runs = [subprocess.Popen([*command, folder / name], **quiet) for name in ("left", "right")]
    assert [run.wait() for run in runs] == [0, 0]
    return time.perf_counter() - began


def measure(folder: Path) -> dict[str, float]:
    settings = {"seed": "speed", "rounds": ROUNDS, "isolation": "inline"}
    file = league_file(folder, "speed", entrants=RANDOM_CARD_PAIR, **settings)
    out = folder / "results"
    before = peer_rate()
    run, _ = avinas("run", file, "--workers", 1, "--out", out / "one")
    peer = (before + peer_rate()) / 2  # on both sides of ours, since the machine's speed drifts
    isolated = ("--isolation", "auto", "--rounds", ISOLATED_ROUNDS, "--out", out / "isolated")
    isolated_rate = 1 / avinas("run", file, "--workers", 1, *isolated)[0] * deals(out / "isolated")
    audit, _ = avinas("audit", out / "one")
    apart = side_by_side(file, out)
    together, _ = avinas("run", file, "--workers", 2, "--out", out / "two")
    one, half = (deals(out / name) for name in ("one", "left"))
    shutil.rmtree(out)
    return {
        "peer": peer,
        "run": one / run,
        "run/peer": one / run / peer,
        "isolated": isolated_rate,
        "isolated/peer": isolated_rate / peer,
        "audit/run": run / audit,
        "workers": (one / together) / (2 * half / apart),
    }


def main() -> None:
    print(avinas("--version")[1].strip())
    with tempfile.TemporaryDirectory() as folder:
        runs = [measure(Path(folder)) for _ in range(REPEATS)]
    median = {key: statistics.median(run[key] for run in runs) for key in runs[0]}
    print(f"deals per second: avinas {median['run']:,.0f}, OpenSpiel {median['peer']:,.0f}")
    print(
        f"at the default isolation: {median['isolated']:,.0f}, {median['isolated/peer']:.2f} times"
    )
    for key, what, least in (
        ("run/peer", "inline run against OpenSpiel", 1.5),
        ("audit/run", "audit against run", 1),
        ("workers", "two workers against two runs", 0.85),
    ):
        spread = f"{min(run[key] for run in runs):.2f} to {max(run[key] for run in runs):.2f}"
        judge(what, f"{median[key]:.2f} times ({spread})", f"{least}", median[key] >= least)
    help_time = statistics.median(avinas("--help")[0] for _ in range(21))
    judge("--help", f"{1000 * help_time:.0f} ms", "under 150 ms", help_time < 0.15)


if __name__ == "__main__":
    main()

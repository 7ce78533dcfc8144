"""Trains the expert bot from a seed, on two cores. Run it again to carry on after a stop."""

import os

os.environ["OPENBLAS_NUM_THREADS"] = "1"  # each process has one core

import argparse
import pickle
import time
from dataclasses import dataclass, field
from multiprocessing import Pool
from pathlib import Path

import numpy as np
from layers import Adam, Arrays, new_network
from lessons import OUTPUTS, SECRETS, Gradients, lessons
from match_equity import Equity
from self_play import STRANGERS, Deals

from avinas_bots.equity import final_table
from avinas_bots.features import FEATURES
from avinas_bots.network import save_weights
from avinas_cli import Rules

WIDTHS = (256, 256, 256)
DEALS = 256  # under each rule set, in each step
RATE = 0.001
TAUGHT_SHARE = 0.04  # of the steps, at first, in which it copies heuristic as well


@dataclass
class Training:
    seed: int
    steps: int
    done: int = 0
    against_heuristic: list[float] = field(default_factory=list)  # rams, in recent sevens games

    def __post_init__(self) -> None:
        rng = np.random.default_rng(self.seed)
        self.network = new_network(rng, FEATURES, *WIDTHS, OUTPUTS)
        self.critic = new_network(rng, WIDTHS[-1] + SECRETS, 128, 64, 1)
        self.optimisers = Adam(self.network), Adam(self.critic)
        self.equities = {rules: Equity(rng) for rules in Rules}

    def step(self, pool) -> None:
        if self.done % 200 == 0:
            for equity in self.equities.values():
                equity.improve(4 if self.done else 20)
        left = 1 - self.done / self.steps
        jobs = [
            ([self.seed, self.done, at], rules, self.network, self.critic, equity.tables, left)
            for at, (rules, equity) in enumerate(self.equities.items())
        ]
        results = pool.starmap(practise, jobs)
        rate = RATE * min(self.done / 50, left + 0.01)
        for at, (optimiser, network) in enumerate(
            zip(self.optimisers, (self.network, self.critic), strict=True)
        ):
            parts = zip(*(gradients[at] for gradients, *_ in results), strict=True)
            optimiser.step(network, [a + b for a, b in parts], rate)
        for equity, (_, endings, rams) in zip(self.equities.values(), results, strict=True):
            equity.learn(*endings, 3 * rate)
            self.against_heuristic += rams
        self.done += 1


def practise(
    seed: list[int], rules: Rules, network: Arrays, critic: Arrays, tables: Arrays, left: float
) -> tuple[Gradients, tuple[np.ndarray, ...], list[float]]:
    """`left` is the share of the training that is still to come."""
    rng, (matches, rams) = np.random.default_rng(seed), tables
    near_limit = matches + rng.random() * (final_table(False) - matches)
    deals = Deals(
        DEALS, rules, [*[matches] * 7, near_limit, rams, rams], left > 1 - TAUGHT_SHARE, rng
    )
    deals.play(network, boldness=0.1 + 0.3 * left)
    gradients = lessons(deals, network, critic, 0.002 + 0.012 * left, 0.1 + 0.5 * left)
    own, sevens = deals.strangers < 0, deals.sevens > 0
    endings = (
        deals.stakes[own & ~sevens],
        deals.outcomes[own & ~sevens],
        deals.penalties[own & sevens],
    )
    tested = ~own & sevens & np.array([kind is STRANGERS[0] for kind in STRANGERS])[deals.kinds]
    return gradients, endings, (deals.penalties * (2 * deals.strangers - 1))[tested].tolist()


def main(seed: int, steps: int, checkpoint: Path, out: Path) -> None:
    training = (
        pickle.loads(checkpoint.read_bytes()) if checkpoint.exists() else Training(seed, steps)
    )
    if (training.seed, training.steps) != (seed, steps):
        raise SystemExit(f"{checkpoint} is of another seed or number of steps; remove it")
    for file in (checkpoint, out):
        file.parent.mkdir(parents=True, exist_ok=True)
    began, first = time.monotonic(), training.done
    with Pool(len(Rules)) as pool:
        while training.done < steps:
            training.step(pool)
            if training.done % 250 == 0 or training.done == steps:
                rams, training.against_heuristic = np.mean(training.against_heuristic), []
                checkpoint.with_suffix(".partial").write_bytes(pickle.dumps(training))
                checkpoint.with_suffix(".partial").replace(checkpoint)
                pace = (time.monotonic() - began) / (training.done - first) / 60
                print(
                    f"step {training.done:,} of {steps:,}: {rams:+.3f} rams a sevens game against"
                    f" heuristic; {pace * (steps - training.done):.1f} minutes to go",
                    flush=True,
                )
    for equity in training.equities.values():
        equity.improve(40)
    save_weights(out, training.network, {r: one.tables for r, one in training.equities.items()})
    print(f"Weights: {out}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--steps", type=int, default=6000)
    parser.add_argument("--checkpoint", type=Path, default=Path("results/expert.checkpoint"))
    parser.add_argument("--out", type=Path, default=Path("results/expert.npz"))
    main(**vars(parser.parse_args()))

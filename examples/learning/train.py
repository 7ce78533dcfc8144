"""Trains a policy with sb3-contrib, and saves it as policy.zip. Give the number of steps."""

import sys

from sb3_contrib import MaskablePPO

from avinas_cli.rl import SeatEnv

steps = int(sys.argv[1]) if sys.argv[1:] else 200_000
with SeatEnv(partner="greedy", opponents="random") as env:
    MaskablePPO("MlpPolicy", env, gamma=1, batch_size=256, seed=1, verbose=1).learn(steps).save(
        "policy"
    )

"""Environments for training bots: see docs/learning.md. Importing this registers them.

`BatchEnv` needs only NumPy. `env` and `SeatEnv` need the extra `rl`.
"""

from avinas_cli.rl.batch import Batch, BatchEnv

__all__ = ["Batch", "BatchEnv", "SeatEnv", "env"]

try:
    import gymnasium
    from pettingzoo import register  # which only its recent versions have

    from avinas_cli.rl.four_seats import env
    from avinas_cli.rl.one_seat import SeatEnv

    register("aec", "avinas/avinas-v0", f"{__name__}:env")
    gymnasium.register("avinas/Seat-v0", f"{__name__}:SeatEnv")
except ImportError:

    def __getattr__(name: str) -> object:
        if name in __all__:
            fix = 'install avinas again with "[rl]" after its folder or wheel, as in ".[rl]"'
            raise ImportError(f"{name} needs the rl extra, with PettingZoo 1.28 or later; {fix}")
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

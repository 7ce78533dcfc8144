"""Seeds the global generators, so that a bot that ignores `self.rng` reproduces all the same."""

import importlib.machinery
import random
import sys
from collections.abc import Sequence
from types import ModuleType
from typing import Any


def seed_globals(seed: str) -> None:
    random.seed(int(seed, 16))
    if "numpy.random" in sys.modules:
        _seed_numpy(sys.modules["numpy.random"], seed)
    else:
        _LATE_NUMPY.seed = seed
        if _LATE_NUMPY not in sys.meta_path:
            sys.meta_path.insert(0, _LATE_NUMPY)


def _seed_numpy(module: ModuleType, seed: str) -> None:
    module.seed([int(seed[at : at + 8], 16) for at in range(0, len(seed), 8)])


class _LateNumpy:
    """Seeds `numpy.random` if it is first imported in the middle of a match."""

    seed = "0"

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: object = None
    ) -> importlib.machinery.ModuleSpec | None:
        if name != "numpy.random":
            return None
        spec = importlib.machinery.PathFinder.find_spec(name, path)
        if spec is not None:
            loader: Any = spec.loader
            run = loader.exec_module

            def run_and_seed(module: ModuleType) -> None:
                run(module)
                _seed_numpy(module, self.seed)

            loader.exec_module = run_and_seed
        return spec


_LATE_NUMPY = _LateNumpy()

"""Seeds the global generators, so that a bot that ignores `self.rng` reproduces all the same."""

import importlib.machinery
import random
import sys
from collections.abc import Sequence
from types import ModuleType
from typing import Any

IMPORT_SEED = "0"  # for whatever a bot draws while it is imported


class GlobalGenerators:
    """One seat's state of them. Inline seats take turns with the real ones."""

    def __init__(self, seed: str) -> None:
        self.seed = seed
        self._python: Any = None
        self._numpy: Any = None

    def install(self) -> None:
        if self._python:
            random.setstate(self._python)
        else:
            random.seed(int(self.seed, 16))
        if self._numpy:
            sys.modules["numpy.random"].set_state(self._numpy)
        elif "numpy.random" in sys.modules:
            _seed_numpy(sys.modules["numpy.random"], self.seed)
        else:
            _LATE_NUMPY.seed = self.seed
            if _LATE_NUMPY not in sys.meta_path:
                sys.meta_path.insert(0, _LATE_NUMPY)

    def put_away(self) -> None:
        self._python = random.getstate()
        if "numpy.random" in sys.modules:
            self._numpy = sys.modules["numpy.random"].get_state(legacy=False)


def _seed_numpy(module: ModuleType, seed: str) -> None:
    module.seed([int(seed[at : at + 8], 16) for at in range(0, len(seed), 8)])


class _LateNumpy:
    """Seeds `numpy.random` if it is first imported in the middle of a match."""

    seed = IMPORT_SEED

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

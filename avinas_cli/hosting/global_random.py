"""Seeds the global generators, so that a bot that ignores `self.rng` reproduces all the same."""

import importlib.machinery
import random
import sys
from collections.abc import Callable, Sequence
from functools import cached_property
from types import ModuleType
from typing import Any

IMPORT_SEED = "0"  # for whatever a bot draws while it is imported


def seed_this_process(seed: str) -> None:
    """Seeds the global generators of a process that serves a single seat."""
    random.seed(int(seed, 16))
    if "numpy.random" in sys.modules:
        _seed_numpy(sys.modules["numpy.random"], seed)
    else:
        seed_numpy_on_import(lambda: seed)


class GlobalGenerators:
    """One inline seat's. NumPy has room for only one state, so the seats take turns with that."""

    def __init__(self, seed: str) -> None:
        self.seed = seed
        self._numpy: Any = None

    @cached_property
    def python(self) -> random.Random:
        return random.Random(int(self.seed, 16))

    def install_numpy(self) -> None:
        if self._numpy:
            sys.modules["numpy.random"].set_state(self._numpy)
        else:
            _seed_numpy(sys.modules["numpy.random"], self.seed)

    def put_away_numpy(self) -> None:
        self._numpy = sys.modules["numpy.random"].get_state(legacy=False)


def forwarding_functions(whose: Callable[[], GlobalGenerators]) -> dict[str, Any]:
    """Returns stand-ins for the functions of `random`, which use the current seat's generator.

    Exchanging the module's state would cost more than a quick move.
    """

    class Forwarding(random.Random):
        def __init__(self) -> None:
            pass

        def random(self) -> float:
            return whose().python.random()

        def getrandbits(self, k: int, /) -> int:
            return whose().python.getrandbits(k)

        def gauss(self, mu: float = 0.0, sigma: float = 1.0) -> float:
            return whose().python.gauss(mu, sigma)  # which keeps a spare number

        def seed(self, a: Any = None, version: int = 2) -> None:
            whose().python.seed(a, version)

        def getstate(self) -> tuple[Any, ...]:
            return whose().python.getstate()

        def setstate(self, state: tuple[Any, ...]) -> None:
            whose().python.setstate(state)

    generator = Forwarding()
    functions = {name: getattr(generator, name) for name in random.__all__ if name.islower()}
    return {**functions, "_inst": generator}


def _seed_numpy(module: ModuleType, seed: str) -> None:
    module.seed([int(seed[at : at + 8], 16) for at in range(0, len(seed), 8)])


def seed_numpy_on_import(seed_of: Callable[[], str]) -> None:
    """Arranges to seed NumPy's generator if it is first imported in the middle of a match."""
    _LATE_NUMPY.seed_of = seed_of
    if _LATE_NUMPY not in sys.meta_path:
        sys.meta_path.insert(0, _LATE_NUMPY)


class _LateNumpy:
    seed_of: Callable[[], str]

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
                _seed_numpy(module, self.seed_of())

            loader.exec_module = run_and_seed
        return spec


_LATE_NUMPY = _LateNumpy()

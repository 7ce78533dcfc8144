"""The expert's network, in whole numbers, so that it answers alike on every machine."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from io import BytesIO
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from avinas_cli import Rules

from .equity import Floats

_WEIGHT_BITS, _VALUE_BITS = 11, 7  # after the binary point


def save_weights(
    file: Path, layers: Sequence[Floats], tables: Mapping[Rules, Sequence[Floats]]
) -> None:
    """`layers` has each one's weights and then its biases. `tables` are of match equity."""
    whole = [np.clip(np.rint(array * 2**_WEIGHT_BITS), -32767, 32767) for array in layers]
    equity = np.array([tables[rules] for rules in Rules], np.float32)
    with file.open("wb") as out:
        np.savez_compressed(out, *(array.astype(np.int16) for array in whole), equity=equity)


class Network:
    def __init__(self, weights: bytes) -> None:
        with np.load(BytesIO(weights)) as saved:
            arrays = [saved[f"arr_{at}"] for at in range(len(saved) - 1)]
            self.equity: dict[Rules, Floats] = dict(zip(Rules, saved["equity"], strict=True))
        biases = (bias * 2.0**_VALUE_BITS + 2 ** (_WEIGHT_BITS - 1) for bias in arrays[1::2])
        self._layers = list(zip(arrays[::2], biases, strict=True))

    def outputs(self, features: Floats) -> NDArray[np.float64]:
        """Floats are quicker, and hold these whole numbers exactly in any order of summing."""
        values = np.trunc(features * 2**_VALUE_BITS).astype(np.float64)
        for depth, (weights, biases) in enumerate(self._layers):
            active = np.flatnonzero(values > 0 if depth else values)
            sums = values[active] @ weights.take(active, axis=0).astype(np.float64) + biases
            values = np.floor(sums / 2**_WEIGHT_BITS)
        return np.asarray(values / 2**_VALUE_BITS)


load_network = lru_cache(maxsize=4)(Network)  # by content, so that a retrained file is noticed


def odds_of(logits: NDArray[np.float64]) -> NDArray[np.float64]:
    """About e to each power, without the maths library, whose last digit varies."""
    powers = np.clip(logits, -20, 20) * 1.4426950408889634
    whole = np.floor(powers)
    part = powers - whole
    return np.asarray(np.ldexp(1 + part * (0.6565 + 0.3435 * part), whole.astype(np.int32)))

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
            self._arrays = [saved[f"arr_{at}"].astype(np.int64) for at in range(len(saved) - 1)]
            self.equity: dict[Rules, Floats] = dict(zip(Rules, saved["equity"], strict=True))

    def outputs(self, features: Floats) -> NDArray[np.float64]:
        values = (features * 2**_VALUE_BITS).astype(np.int64)
        for at in range(0, len(self._arrays), 2):
            active = np.flatnonzero(values > 0 if at else values)
            sums = np.einsum("i,ij->j", values[active], self._arrays[at][active])
            sums += (self._arrays[at + 1] << _VALUE_BITS) + (1 << _WEIGHT_BITS - 1)
            values = sums >> _WEIGHT_BITS
        return np.asarray(values / 2**_VALUE_BITS)


load_network = lru_cache(maxsize=4)(Network)  # by content, so that a retrained file is noticed


def odds_of(logits: NDArray[np.float64]) -> NDArray[np.float64]:
    """About e to each power, without the maths library, whose last digit varies."""
    powers = np.clip(logits, -20, 20) * 1.4426950408889634
    whole = np.floor(powers)
    part = powers - whole
    return np.asarray(np.ldexp(1 + part * (0.6565 + 0.3435 * part), whole.astype(np.int32)))

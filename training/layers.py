"""A plain network of ReLU layers in NumPy, and its optimiser."""

from itertools import pairwise

import numpy as np

Arrays = list[np.ndarray]  # each layer's weights, and then its biases


def new_network(rng: np.random.Generator, *widths: int) -> Arrays:
    network = []
    for layer, (inputs, outputs) in enumerate(pairwise(widths), 2):
        size = 0.01 if layer == len(widths) else (2 / inputs) ** 0.5
        network += [size * rng.standard_normal((inputs, outputs), np.float32)]
        network += [np.zeros(outputs, np.float32)]
    return network


def forward(network: Arrays, inputs: np.ndarray) -> Arrays:
    """The values at every layer, from the inputs to the outputs."""
    values = [inputs]
    for at in range(0, len(network), 2):
        value = values[-1] @ network[at]
        value += network[at + 1]
        values.append(np.maximum(value, 0, out=value) if at + 2 < len(network) else value)
    return values


def backward(
    network: Arrays, values: Arrays, slope: np.ndarray, last_hidden: np.ndarray | float = 0.0
) -> tuple[Arrays, np.ndarray]:
    """The gradient, given the loss's `slope` at the outputs and any more at the last hidden layer.

    With it comes the slope at the first layer's sums.
    """
    gradient: Arrays = []
    for layer in reversed(range(len(network) // 2)):
        gradient[:0] = values[layer].T @ slope, slope.sum(axis=0)
        if layer:
            slope = slope @ network[2 * layer].T
            if len(gradient) == 2:
                slope += last_hidden
            slope *= values[layer] > 0
    return gradient, slope


def softmax(logits: np.ndarray, axis: int = -1) -> np.ndarray:
    odds = np.exp(np.maximum(logits - logits.max(axis=axis, keepdims=True), -50))
    return odds / odds.sum(axis=axis, keepdims=True)


class Adam:
    def __init__(self, network: Arrays) -> None:
        self.means = [np.zeros_like(array) for array in network]
        self.squares = [np.zeros_like(array) for array in network]
        self.steps = 0

    def step(self, network: Arrays, gradient: Arrays, rate: float) -> None:
        self.steps += 1
        for array, slope, mean, square in zip(
            network, gradient, self.means, self.squares, strict=True
        ):
            mean += 0.1 * (slope - mean)
            square += 0.01 * (slope * slope - square)
            array -= rate * mean / (np.sqrt(square / (1 - 0.99**self.steps)) + 1e-8)

"""Train the digit classifier that `slimrt demo` uses, and export it as the classic MNIST graph.

The data is scikit-learn's copy of the UCI "Optical Recognition of Handwritten Digits" set
(E. Alpaydin and C. Kaynak, CC BY 4.0), enlarged from 8x8 to MNIST's 28x28.
"""

from typing import Any

import numpy as np
import onnx
import onnx.parser
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray
from sklearn.datasets import load_digits

from slimrt_builder.cli.demo import DEMO_WORKLOAD

Array = NDArray[Any]
Weights = dict[str, Array]

GRAPH = """
<ir_version: 7, opset_import: ["": 12], producer_name: "slimrt">
digits (float[n, 1, 28, 28] image) => (float[n, 10] logits)
<int64[2] row = {-1, 256}, int64[2] matrix = {256, 10}>
{
    conv1 = Conv<kernel_shape = [5, 5], auto_pad = "SAME_UPPER">(image, w1)
    sum1 = Add(conv1, b1)
    relu1 = Relu(sum1)
    pool1 = MaxPool<kernel_shape = [2, 2], strides = [2, 2]>(relu1)
    conv2 = Conv<kernel_shape = [5, 5], auto_pad = "SAME_UPPER">(pool1, w2)
    sum2 = Add(conv2, b2)
    relu2 = Relu(sum2)
    pool2 = MaxPool<kernel_shape = [3, 3], strides = [3, 3]>(relu2)
    features = Reshape(pool2, row)
    weights = Reshape(w3, matrix)
    product = MatMul(features, weights)
    logits = Add(product, b3)
}
"""
SHAPES = {
    "w1": (8, 1, 5, 5),
    "b1": (8, 1, 1),
    "w2": (16, 8, 5, 5),
    "b2": (16, 1, 1),
    "w3": (16, 4, 4, 10),
    "b3": (1, 10),
}
EPOCHS, BATCH, RATE, MOMENTUM, HELD_OUT = 8, 32, 0.02, 0.9, 297


def windows(x: Array) -> Array:
    return sliding_window_view(np.pad(x, [(0, 0), (0, 0), (2, 2), (2, 2)]), (5, 5), axis=(2, 3))


class Block:
    """Conv, Add, Relu and MaxPool, keeping what the gradients need."""

    def __init__(self, x: Array, weights: Array, bias: Array, pool: int) -> None:
        self.x, self.weights = x, weights
        self.active = np.maximum(np.einsum("nchwij,mcij->nmhw", windows(x), weights, optimize=True) + bias, 0)
        self.extent = self.active.shape[2] // pool * pool
        cropped = self.active[:, :, : self.extent, : self.extent]
        self.tiles = cropped.reshape(*cropped.shape[:2], -1, pool, self.extent // pool, pool)
        self.output: Array = self.tiles.max(axis=(3, 5))

    def backward(self, gradient: Array) -> tuple[Array, Array, Array]:
        """The gradients of the input, the weights and the bias."""
        winners = (self.tiles == self.tiles.max(axis=(3, 5), keepdims=True)) & (self.tiles > 0)
        shared = (
            winners * gradient[:, :, :, None, :, None] / np.maximum(winners.sum((3, 5), keepdims=True), 1)
        )
        inner = np.zeros_like(self.active)
        inner[:, :, : self.extent, : self.extent] = shared.reshape(*inner.shape[:2], self.extent, -1)
        return (
            np.einsum("nmhwij,mcij->nchw", windows(inner), self.weights[:, :, ::-1, ::-1], optimize=True),
            np.einsum("nchwij,nmhw->mcij", windows(self.x), inner, optimize=True),
            inner.sum(axis=(0, 2, 3))[:, None, None],
        )


def forward(weights: Weights, images: Array) -> tuple[Block, Block, Array]:
    first = Block(images, weights["w1"], weights["b1"], pool=2)
    second = Block(first.output, weights["w2"], weights["b2"], pool=3)
    return first, second, np.tensordot(second.output, weights["w3"], 3) + weights["b3"]


def gradients(weights: Weights, images: Array, labels: Array) -> Weights:
    """Of the mean cross-entropy."""
    first, second, logits = forward(weights, images)
    odds = np.exp(logits - logits.max(axis=1, keepdims=True))
    error = (odds / odds.sum(axis=1, keepdims=True) - np.eye(10)[labels]) / len(labels)
    found = {"w3": np.tensordot(second.output, error, (0, 0)), "b3": error.sum(axis=0, keepdims=True)}
    inner, found["w2"], found["b2"] = second.backward(np.tensordot(error, weights["w3"], (1, 3)))
    _, found["w1"], found["b1"] = first.backward(inner)
    return found


def train(images: Array, labels: Array) -> Weights:
    random = np.random.RandomState(0)
    weights = {name: random.normal(0, 0.1 * name.startswith("w"), shape) for name, shape in SHAPES.items()}
    velocity = {name: np.zeros(shape) for name, shape in SHAPES.items()}
    for _ in range(EPOCHS):
        for batch in np.array_split(random.permutation(len(images)), len(images) // BATCH):
            for name, gradient in gradients(weights, images[batch], labels[batch]).items():
                velocity[name] = MOMENTUM * velocity[name] - RATE * gradient
                weights[name] += velocity[name]
    return weights


def load_images() -> tuple[Array, Array]:
    """Images and their labels. The first HELD_OUT are not trained on."""
    digits = load_digits()
    enlarged = np.kron(digits.images / 16, np.ones((3, 3)))
    return np.pad(enlarged, [(0, 0), (2, 2), (2, 2)])[:, None].astype(np.float32), digits.target


def main() -> None:
    images, labels = load_images()
    weights = train(images[HELD_OUT:], labels[HELD_OUT:])
    guesses = forward(weights, images[:HELD_OUT])[2].argmax(axis=1)
    print(f"{np.mean(guesses == labels[:HELD_OUT]):.1%} right on {HELD_OUT} held-out digits")

    model = onnx.parser.parse_model(GRAPH)
    for name, array in weights.items():
        model.graph.initializer.append(onnx.numpy_helper.from_array(array.astype(np.float32), name))
    onnx.checker.check_model(model, full_check=True)
    DEMO_WORKLOAD.mkdir(exist_ok=True)
    onnx.save(model, DEMO_WORKLOAD / "model.onnx")
    # The set starts with one of each digit, in order.
    np.savez_compressed(DEMO_WORKLOAD / "zero_to_nine.npz", image=images[:10])


if __name__ == "__main__":
    main()

"""Writes a graph node by node, and works out how far two right runtimes may differ on each value.

Inputs and weights are small multiples of a power of two, so most sums are exact in any order, and +, -, *, /
round in only one way. Such values must be equal. The others carry a bound on their error, and never reach a
step or a pole.
"""

import random
from dataclasses import dataclass, replace
from math import prod

import numpy as np
from onnx import TensorProto, helper, numpy_helper

from tests.support.models import IR_VERSION

RUNS = 3
ROUNDING = 2.0**-23  # relative, for one operation in each of two runtimes
APPROXIMATION = 1e-6  # of Erf, Exp and the like, relative to their largest result
GRID = 0.25


class Unfit(Exception):
    """The piece cannot take this value."""


def require(condition):
    if not condition:
        raise Unfit


def is_fixed(dim):
    """A dimension is an int, or a tuple of its size in each run."""
    return isinstance(dim, int)


def sizes(dim):
    return (dim,) * RUNS if is_fixed(dim) else dim


def derived(function, *dims):
    found = tuple(map(function, *map(sizes, dims)))
    return found[0] if len(set(found)) == 1 else found


def merged(dims):
    return derived(lambda *factors: prod(factors), 1, *dims)


def broadcast(first, second):
    rank = max(len(first), len(second))
    pairs = [*zip(*((1,) * (rank - len(shape)) + shape for shape in (first, second)))]
    require(all(left == right or 1 in (left, right) for left, right in pairs))
    return tuple(right if left == 1 else left for left, right in pairs)


@dataclass(frozen=True)
class Tensor:
    name: str
    shape: tuple
    bound: float  # on the magnitude of its finite elements
    error: float = 0
    grid: float = 0  # if not 0, every element is a multiple of it
    is_sum: bool = False  # a constant added to it or multiplied by it may go into the weights
    has_signed_zeros: bool = True  # IEEE 754 decides the sign of each zero
    takes_nan: bool = True  # every op so far has one right answer for NaN and infinity

    @property
    def rank(self):
        return len(self.shape)

    @property
    def is_weight(self):
        return self.name.startswith("k")

    @property
    def is_usable(self):
        return self.bound < 1e3 and self.error < 1e-3 and max(sizes(merged(self.shape))) < 20_000

    @property
    def is_never_empty(self):
        return 0 not in sizes(merged(self.shape))


def _product_takes_nan(a, b):
    """Infinity times a value near zero is NaN or not by that value's last digit."""
    return a.takes_nan and b.takes_nan and (a.is_weight or b.is_weight or not a.error + b.error)


class Builder:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.generator = np.random.default_rng(seed)
        self.opset = self.pick(13, 14, 17, 18, 21)
        self.nodes, self.weights, self.inputs, self.tensors, self.results = [], [], [], [], []
        self.input(self._first_shape())

    def pick(self, *options):
        return self.random.choice(options)

    def chance(self, probability):
        return self.random.random() < probability

    def _first_shape(self):
        def open_dim(*options):
            return derived(int, tuple(self.random.choices(options, k=RUNS)))

        batch, width = open_dim(0, 1, 1, 2, 2, 3), self.pick(1, 2, 3, 4, 8, 17)
        if self.chance(0.45):
            return batch, self.pick(1, 3, 4, 16), open_dim(1, 3, 6, 9), self.pick(width, open_dim(1, 4, 7))
        length = open_dim(0, 1, 2, 5, 7, 19)
        return self.pick(
            (), (width,), (length,), (batch, width), (length, width), (width, length),
            (batch, length, width), (batch, width, length), (batch, 1, width),
        )  # fmt: skip

    def input(self, shape):
        self.inputs.append(Tensor(f"x{len(self.inputs)}", shape, bound=4, grid=GRID))
        return self.keep(self.inputs[-1])

    def keep(self, tensor):
        """Offer a value to later pieces, and as an output."""
        require(tensor.error < 3e-3)  # a looser comparison would prove little
        self.tensors.append(tensor)
        return tensor

    def constant(self, values, dtype=np.int64):
        self.weights.append(numpy_helper.from_array(np.asarray(values, dtype), f"k{len(self.weights)}"))
        return self.weights[-1].name

    def floats(self, values):
        array = np.asarray(values, np.float32)
        grid = GRID if not (array % GRID).any() else 0
        return Tensor(
            self.constant(array, np.float32), array.shape, float(abs(array).max(initial=0)), 0, grid
        )

    def random_floats(self, *shape):
        return self.floats(self.generator.integers(-4, 5, shape) * GRID)

    def number(self, value, beside):
        """A constant of one element. Now and then it has more axes than the value beside it."""
        rank = self.pick(1, beside.rank, min(beside.rank + 1, 5), 4) if self.chance(0.15) else 0
        return self.floats(np.full((1,) * rank, value))

    def node(self, op, *inputs, outputs=1, **attributes):
        """The name of its result, or a list of them."""
        names = [f"v{len(self.nodes)}" + "_" * index for index in range(outputs)]
        sources = [getattr(source, "name", source) for source in inputs]
        self.nodes.append(helper.make_node(op, sources, names, **attributes))
        return names if outputs > 1 else names[0]

    def reduce(self, op, x, axes, keepdims=1):
        if op == "ReduceSum" or self.opset >= 18:
            return self.node(op, x, self.constant(axes), keepdims=keepdims)
        return self.node(op, x, axes=axes, keepdims=keepdims)

    def result(self, name, x, **changes):
        """A new value that is like `x`, but for the changes."""
        return self.keep(replace(x, name=name, **changes))

    def computed(self, name, x, bound, error, **changes):
        """The result of something other than IEEE 754's arithmetic."""
        lost = {"grid": 0, "is_sum": False, "has_signed_zeros": False}
        return self.result(name, x, bound=bound, error=error, **lost | changes)

    def arithmetic(self, op, a, b):
        """Add, Sub or Mul, or Div by a constant of one element."""
        shape = broadcast(a.shape, b.shape)
        if op == "Mul":
            bound, error, grid = a.bound * b.bound, a.error * b.bound + b.error * a.bound, a.grid * b.grid
        elif op == "Div":
            bound, error, grid = a.bound / b.bound, a.error / b.bound, 0
        else:
            bound, error, grid = a.bound + b.bound, a.error + b.error, min(a.grid, b.grid)
        grid = grid if bound < grid * 2**20 else 0
        is_sum = (a.is_sum or b.is_sum) and op in ("Add", "Mul")
        if error or (is_sum and not grid):
            error += ROUNDING * bound * (8 if is_sum else 1)
        has_signed_zeros = a.has_signed_zeros and b.has_signed_zeros
        takes_nan = _product_takes_nan(a, b) if op == "Mul" else a.takes_nan and b.takes_nan
        name = self.node(op, a, b)
        return self.keep(Tensor(name, shape, bound, error, grid, is_sum, has_signed_zeros, takes_nan))

    def either_way(self, op, a, b):
        return self.arithmetic(op, *self.pick((a, b), (b, a)))

    def sum_of_products(self, name, shape, a, b, depth, bias=0):
        """Each element adds up `depth` products of an element of `a` and one of `b`."""
        bound, grid = depth * a.bound * b.bound + bias, a.grid * b.grid
        error = depth * (a.error * b.bound + b.error * a.bound)
        if bound >= grid * 2**20:
            grid, error = 0, error + ROUNDING * bound * (2 + depth**0.5)
        takes_nan = _product_takes_nan(a, b)
        return self.computed(name, a, bound, error, shape=shape, grid=grid, is_sum=True, takes_nan=takes_nan)

    def finish(self):
        """The model and its outputs: the ends of the graph, and a few values that other nodes read too."""
        read = {name for node in self.nodes for name in node.input}
        ends = [tensor for tensor in self.results if tensor.name not in read]
        inner = [tensor for tensor in self.tensors if tensor not in self.inputs and self.chance(0.08)]
        outputs = [*dict.fromkeys([*ends, self.results[-1], *inner])]
        declared = [
            helper.make_tensor_value_info(
                x.name, TensorProto.FLOAT, [dim if is_fixed(dim) else None for dim in x.shape]
            )
            for x in self.inputs
        ]
        results = [helper.make_tensor_value_info(y.name, TensorProto.FLOAT, None) for y in outputs]
        graph = helper.make_graph(self.nodes, "random", declared, results, self.weights)
        opsets = [helper.make_opsetid("", self.opset)]
        return helper.make_model(graph, opset_imports=opsets, ir_version=IR_VERSION), outputs

    def feed(self, run, is_finite=True):
        feed = {}
        for x in self.inputs:
            shape = [sizes(dim)[run] for dim in x.shape]
            array = feed[x.name] = np.asarray(self.generator.integers(-16, 17, shape) * GRID, np.float32)
            if array.size and not is_finite:
                for special in self.random.sample([np.nan, np.inf, -np.inf, -0.0], 2):
                    array.flat[self.random.randrange(array.size)] = special
        return feed

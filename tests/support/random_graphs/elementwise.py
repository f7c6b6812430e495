"""Pieces that work on each element alone. A piece takes the builder and a value, and returns its result."""

from dataclasses import replace
from math import exp, inf, pi

import numpy as np

from tests.support.random_graphs.builder import (
    APPROXIMATION,
    GRID,
    ROUNDING,
    Tensor,
    broadcast,
    is_fixed,
    require,
)

_NUMBERS = 0.01, 0.1, -0.1, 0.3, 1 / 3, 0.5, 1, -1, 2, 3, -3, 10


def operand(graph, x):
    """Something that broadcasts with x: a number, weights, another input or an earlier value."""
    kind = graph.pick("number", "number", "number", "weights", "weights", "input", "earlier")
    if kind == "number":
        return graph.number(graph.pick(0, *_NUMBERS), x)
    if kind == "earlier":
        return graph.pick(
            x, *[other for other in graph.tensors if other.shape == x.shape and other.is_usable]
        )
    shape = [dim if graph.chance(0.6) and (kind == "input" or is_fixed(dim)) else 1 for dim in x.shape]
    shape = tuple(shape[graph.pick(0, graph.random.randint(0, x.rank)) :])
    return graph.input(shape) if kind == "input" else graph.random_floats(*shape)


def chain(graph, x):
    for _ in range(graph.pick(1, 2, 2, 3, 5)):
        op = graph.pick("Add", "Add", "Mul", "Mul", "Sub", "Div")
        if op == "Div":
            x = graph.arithmetic(op, x, graph.number(graph.pick(*_NUMBERS), x))
        else:
            x = graph.either_way(op, x, operand(graph, x))
        if not x.is_usable:
            break
    return x


def clip(graph, x, low=None, high=None):
    if low is None:
        low, high = graph.pick((0, 6), (-1, 1), (0, None), (None, 0.5), (1, -1))
    bounds = ["" if bound is None else graph.floats(bound) for bound in (low, high)]
    largest = max(x.bound, 1) if None in (low, high) else max(abs(low), abs(high))
    # An omitted bound turns an infinity into the largest float, which no bound on the error allows for.
    takes_nan = x.takes_nan and None not in (low, high)
    name = graph.node("Clip", x, *bounds)
    return graph.computed(name, x, largest, x.error, grid=min(x.grid, GRID), takes_nan=takes_nan)


def curve(graph, op, x, **attributes):
    """A function whose slope is about 1 at most."""
    bound = 1 if op in ("Sigmoid", "Tanh", "Erf", "HardSigmoid", "Softsign", "Sin", "Cos") else x.bound + 1
    name = graph.node(op, x, **attributes)
    return graph.computed(name, x, bound, 1.5 * x.error + APPROXIMATION * bound)


def activation(graph, x):
    op = graph.pick("Relu", "Relu", "Abs", "Neg", "Clip", "LeakyRelu", "curve", "curve", "curve")
    if op == "Clip":
        return clip(graph, x)
    if op == "curve":
        curves = "Sigmoid", "Tanh", "Erf", "HardSigmoid", "Elu", "Softplus", "Sin", "Cos"
        return curve(graph, graph.pick(*curves, *["HardSwish"] * (graph.opset >= 14)), x)
    if op == "LeakyRelu":
        name = graph.node(op, x, alpha=graph.pick(0.01, 0.5, -0.5))
        return graph.computed(name, x, x.bound, x.error and x.error + ROUNDING * x.bound)
    return graph.result(
        graph.node(op, x), x, is_sum=False, has_signed_zeros=x.has_signed_zeros and op != "Relu"
    )


def extreme(graph, x):
    other = operand(graph, x)
    both = graph.arithmetic("Sub", x, other)
    name = graph.node(graph.pick("Min", "Max"), *graph.pick((x, other), (other, x)))
    return graph.computed(name, both, max(x.bound, other.bound), both.error, grid=both.grid)


def two_operands(graph, x):
    """PRelu, a Sum of three, or a choice between two values."""
    other, op = operand(graph, x), graph.pick("PRelu", "Sum", "Where")
    both = graph.arithmetic("Mul" if op == "PRelu" else "Add", x, other)
    if op == "PRelu":
        require(both.shape == x.shape)
        name = graph.node(op, x, other)
    elif op == "Sum":
        require(both.grid)
        name = graph.node(op, x, other, x)
    else:
        require(not both.error)
        name = graph.node(op, graph.node("Greater", x, other), other, x)
    return graph.computed(name, both, both.bound + x.bound, both.error + x.error, grid=min(both.grid, x.grid))


def power(graph, x):
    if graph.chance(0.3):
        require(x.bound <= 5)
        bound = exp(x.bound + x.error)
        return graph.computed(graph.node("Exp", x), x, bound, bound * (x.error + 2 * ROUNDING))
    exponent = graph.number(graph.pick(1, 2, 2, 3), x)
    bound, shape = x.bound**exponent.bound, broadcast(x.shape, exponent.shape)
    error = exponent.bound * x.bound ** (exponent.bound - 1) * x.error + 2 * ROUNDING * bound
    return graph.computed(graph.node("Pow", x, exponent), x, bound, error, shape=shape)


def _exact_chain(graph, x):
    x = chain(graph, x) if graph.chance(0.8) else x
    require(x.is_usable and not x.error)
    return x


def step(graph, x):
    """One wrong last digit before any of these puts the result in another bin."""
    require(not x.error)
    x = _exact_chain(graph, x)
    op = graph.pick("Floor", "Floor", "Ceil", "Round", "Sign", "Cast", "Less", "Equal", "GreaterOrEqual")
    if op in ("Floor", "Ceil", "Round", "Sign"):
        takes_nan = x.takes_nan and op != "Sign"
        return graph.computed(graph.node(op, x), x, x.bound + 1, 0, grid=1, takes_nan=takes_nan)
    if op == "Cast":
        name = graph.node("Cast", graph.node("Cast", x, to=graph.pick(6, 7)), to=1)
        return graph.computed(name, x, x.bound, 0, grid=1, takes_nan=False)
    test = graph.node(op, x, graph.floats(graph.pick(0, 1, -0.5)))
    if graph.chance(0.5):
        return graph.computed(graph.node("Cast", test, to=1), x, 1, 0, grid=1)
    return graph.computed(graph.node("Where", test, x, graph.floats(2)), x, x.bound + 2, 0, grid=x.grid)


def pole(graph, x):
    """The result may be NaN or infinite, so nothing reads it."""
    require(not x.error)
    x = _exact_chain(graph, x)
    op = graph.pick("Sqrt", "Log", *["Reciprocal", "Div"] * x.has_signed_zeros)
    name = graph.node(op, graph.floats(3), x) if op == "Div" else graph.node(op, x)
    return graph.computed(name, x, inf, 16 * APPROXIMATION if op == "Log" else 0)


def _fused(graph, y, x):
    """The pattern's result, with room for the fused op's own approximation."""
    graph.tensors.remove(y)
    return graph.keep(replace(y, error=y.error + APPROXIMATION * max(x.bound, 1), grid=0))


def _times(graph, x, factor):
    if graph.chance(0.5):
        return graph.arithmetic("Div", x, graph.number(1 / factor, x))
    return graph.either_way("Mul", x, graph.number(factor, x))


def _gated(graph, x, gate, factor):
    """factor * x * gate, bracketed in any way."""
    first, second = graph.pick((x, gate), (gate, x))
    if graph.chance(0.5):
        return _fused(graph, _times(graph, graph.either_way("Mul", first, second), factor), x)
    return _fused(graph, graph.either_way("Mul", _times(graph, first, factor), second), x)


def gelu(graph, x):
    erf = curve(graph, "Erf", _times(graph, x, 0.5**0.5))
    return _gated(graph, x, graph.either_way("Add", erf, graph.number(1, x)), 0.5)


def tanh_gelu(graph, x):
    require(x.bound <= 16)
    if graph.chance(0.5):
        cube = graph.either_way("Mul", graph.arithmetic("Mul", x, x), x)
    else:
        name = graph.node("Pow", x, graph.floats(3))
        cube = graph.computed(name, x, x.bound**3, 3 * x.bound**2 * x.error + 2 * ROUNDING * x.bound**3)
    cubic = graph.either_way("Add", x, _times(graph, cube, 0.044715))
    tanh = curve(graph, "Tanh", _times(graph, cubic, (2 / pi) ** 0.5))
    return _gated(graph, x, graph.either_way("Add", tanh, graph.number(1, x)), 0.5)


def swish(graph, x):
    argument = _times(graph, x, graph.pick(1.702, -2)) if graph.chance(0.5) else x
    return _fused(graph, graph.either_way("Mul", x, curve(graph, "Sigmoid", argument)), x)


def hard_swish(graph, x):
    if graph.chance(0.3):
        return _fused(graph, graph.either_way("Mul", x, curve(graph, "HardSigmoid", x, alpha=1 / 6)), x)
    gate = clip(graph, graph.either_way("Add", x, graph.number(3, x)), 0, 6)
    if graph.chance(0.4):
        return _fused(graph, _times(graph, gate, 1 / 6), x)
    first_inner = len(graph.tensors)
    y = _gated(graph, x, gate, 1 / 6)
    del graph.tensors[first_inner:-1]  # one of them may be fused too
    return y


def twins(graph, x):
    """Equal nodes, or nodes whose constants differ in rank alone."""
    return graph.arithmetic("Add", *[graph.arithmetic("Sub", x, graph.number(1, x)) for _ in range(2)])


def computed_constant(graph, x):
    if graph.chance(0.5):
        constant = graph.arithmetic("Mul", graph.number(0.1, x), graph.number(3, x))
    else:
        shape = graph.pick((), (1,), (1, 1))
        name = graph.node("DequantizeLinear", graph.constant(np.full(shape, 5), np.int8), graph.floats(GRID))
        constant = Tensor(name, shape, 5 * GRID, grid=GRID)
    return graph.either_way(graph.pick("Add", "Mul"), x, constant)


def quantization(graph, x):
    require(not x.error)
    scale, zero = graph.pick(0.05, 0.5), graph.pick(np.uint8(128), np.uint8(3), np.int8(-7))
    grid = graph.floats(scale), graph.constant(zero, zero.dtype)
    name = x
    for _ in range(graph.pick(1, 1, 2)):
        name = graph.node("DequantizeLinear", graph.node("QuantizeLinear", name, *grid), *grid)
    return graph.computed(name, x, x.bound + scale, 0, takes_nan=False)


ELEMENTWISE = [
    chain, chain, chain, chain, activation, activation, clip, extreme, two_operands, power, step, step, step,
    pole, pole, gelu, tanh_gelu, swish, hard_swish, twins, computed_constant, quantization,
]  # fmt: skip

"""Pieces that add elements up: convolutions, products, pools, norms and attention."""

from dataclasses import replace
from math import log, prod

import numpy as np

from tests.support.random_graphs.builder import (
    APPROXIMATION,
    GRID,
    ROUNDING,
    derived,
    is_fixed,
    merged,
    require,
    sizes,
)
from tests.support.random_graphs.elementwise import activation, chain, hard_swish, operand, step
from tests.support.random_graphs.movement import transposed

_EPSILON = 0.25  # large, so that a norm of nearly equal elements magnifies no error


def _epilogue(graph, y):
    piece = graph.pick(None, activation, activation, activation, chain, hard_swish, step)
    return piece(graph, y) if piece and y.is_usable else y


def _width(x):
    require(x.rank and is_fixed(x.shape[-1]) and x.shape[-1])
    return x.shape[-1]


def _window(graph, x):
    """x, perhaps padded; the attributes of a window that fits it; and the result's spatial shape."""
    require(x.rank in (3, 4) and is_fixed(x.shape[1]) and 0 not in sizes(merged(x.shape[1:])))
    rank, taps, stride = x.rank - 2, graph.pick(1, 2, 3, 3), graph.pick(1, 1, 2)
    before, after = graph.pick((taps // 2, (taps - 1) // 2), (taps - 1, 0), (taps - 1, taps - 1))
    spatial = [derived(lambda size: (size + before + after - taps) // stride + 1, dim) for dim in x.shape[2:]]
    attributes = {"kernel_shape": [taps] * rank, "strides": [stride] * rank}
    if graph.chance(0.3):
        pads = graph.constant([0, 0, *[before] * rank, 0, 0, *[after] * rank])
        return graph.node("Pad", x, pads), attributes, spatial
    return x, attributes | {"pads": [before] * rank + [after] * rank}, spatial


def convolution(graph, x):
    image, attributes, spatial = _window(graph, x)
    group = graph.pick(1, 1, x.shape[1])
    filters = group * graph.pick(1, 1, 2) if group > 1 else graph.pick(1, 3, 8, 16)
    weights = graph.random_floats(filters, x.shape[1] // group, *attributes["kernel_shape"])
    bias = [graph.random_floats(filters)] if graph.chance(0.5) else []
    name = graph.node("Conv", image, weights, *bias, group=group, **attributes)
    y = graph.sum_of_products(name, (x.shape[0], filters, *spatial), x, weights, prod(weights.shape[1:]), 1)
    if graph.chance(0.25):
        scale, shift, mean = (graph.random_floats(filters) for _ in range(3))
        variance = graph.floats(graph.generator.uniform(1, 2, filters))
        name = graph.node("BatchNormalization", y, scale, shift, mean, variance)
        bound = y.bound + 2
        y = graph.computed(name, y, bound, y.error + 4 * ROUNDING * bound, is_sum=True)
    elif graph.chance(0.3):
        y = graph.either_way(graph.pick("Add", "Mul"), y, graph.random_floats(filters, *[1] * len(spatial)))
    return _epilogue(graph, y)


def wide_convolution(graph, _):
    """Enough channels and places for Winograd's algorithm, and for a residual on many tiles."""
    require(graph.chance(0.3))
    x, weights = graph.input((1, 32, (16, 13, 2), graph.pick(16, 19))), graph.random_floats(32, 32, 3, 3)
    y = graph.sum_of_products(graph.node("Conv", x, weights, pads=[1] * 4), x.shape, x, weights, 32 * 9)
    return activation(graph, graph.either_way("Add", y, x))


def upsampling(graph, x):
    require(x.rank == 4 and is_fixed(x.shape[1]) and x.is_never_empty)
    spatial = [derived(lambda size: 2 * size, dim) for dim in x.shape[2:]]
    if graph.chance(0.5):
        name = graph.node("Resize", x, "", graph.floats([1, 1, 2, 2]))
        return graph.result(name, x, shape=(*x.shape[:2], *spatial))
    weights = graph.random_floats(x.shape[1], 3, 2, 2)
    name = graph.node("ConvTranspose", x, weights, strides=[2, 2])
    return _epilogue(graph, graph.sum_of_products(name, (x.shape[0], 3, *spatial), x, weights, x.shape[1]))


def squeeze_and_excite(graph, x):
    require(3 <= x.rank <= 5 and x.is_never_empty)
    error = x.error + ROUNDING * x.bound * (1 + max(sizes(merged(x.shape[2:]))) ** 0.5)
    shape = *x.shape[:2], *[1] * (x.rank - 2)
    mean = graph.computed(graph.node("GlobalAveragePool", x), x, x.bound, error, shape=shape)
    return graph.either_way("Mul", x, activation(graph, mean))


def pool(graph, x):
    image, attributes, spatial = _window(graph, x)
    shape = *x.shape[:2], *spatial
    if graph.chance(0.4):
        name = graph.node("MaxPool", image, **attributes)
        return graph.computed(name, x, x.bound, x.error, shape=shape, grid=x.grid, takes_nan=False)
    name = graph.node("AveragePool", image, count_include_pad=graph.pick(0, 1), **attributes)
    return graph.computed(name, x, x.bound, x.error + 4 * ROUNDING * x.bound, shape=shape)


def dense(graph, x):
    depth, columns = _width(x), graph.pick(1, 3, 8, 17)
    weights = graph.random_floats(depth, columns)
    y = graph.sum_of_products(graph.node("MatMul", x, weights), (*x.shape[:-1], columns), x, weights, depth)
    if graph.chance(0.7):
        y = graph.either_way("Add", y, graph.pick(graph.random_floats(columns), operand(graph, y)))
    return _epilogue(graph, y)


def gemm(graph, x):
    require(x.rank == 2)
    depth, columns, is_flipped = _width(x), graph.pick(1, 4, 9), graph.pick(0, 1)
    weights = graph.random_floats(columns, depth)
    rows = transposed(graph, x, (1, 0)) if is_flipped else x
    bias = graph.random_floats(*graph.pick((), (columns,), (1, columns)))
    name = graph.node("Gemm", rows, weights, bias, transA=is_flipped, transB=1, alpha=graph.pick(1.0, -1.0))
    return _epilogue(graph, graph.sum_of_products(name, (x.shape[0], columns), x, weights, depth, 1))


def _gram(graph, x):
    """x times its own transpose. The depth may be 0."""
    require(x.rank >= 2 and max(sizes(x.shape[-2])) < 50)
    keys = transposed(graph, x, (*range(x.rank - 2), x.rank - 1, x.rank - 2))
    shape = *x.shape[:-1], x.shape[-2]
    return graph.sum_of_products(graph.node("MatMul", x, keys), shape, x, x, max(sizes(x.shape[-1])))


def self_product(graph, x):
    return _epilogue(graph, _gram(graph, x))


def attention(graph, x):
    require(x.bound <= 16)
    scores = _gram(graph, x)
    if graph.chance(0.7):
        scores = graph.arithmetic(graph.pick("Mul", "Div"), scores, graph.number(graph.pick(0.5, 3), scores))
    if graph.chance(0.6):
        scores = graph.either_way("Add", scores, operand(graph, scores))
    error = 2 * (scores.error + ROUNDING * scores.bound) + APPROXIMATION
    weights = graph.computed(graph.node("Softmax", scores, axis=-1), scores, 1, error, takes_nan=False)
    shape = *scores.shape[:-1], x.shape[-1]
    name = graph.node("MatMul", weights, x)
    return graph.computed(name, weights, x.bound, x.error + 2 * error * x.bound, shape=shape, is_sum=True)


def softmax(graph, x):
    require(x.rank and x.is_never_empty)
    axis, is_log = graph.random.randrange(-x.rank, x.rank), graph.chance(0.5)
    if graph.chance(0.3):
        name = graph.node("LogSoftmax" if is_log else "Softmax", x, axis=axis)
    else:
        shifted = graph.node("Sub", x, graph.reduce("ReduceMax", x, [axis]))
        exp = graph.node("Exp", shifted)
        total = graph.reduce("ReduceSum", exp, [axis])
        name = (
            graph.node("Sub", shifted, graph.node("Log", total)) if is_log else graph.node("Div", exp, total)
        )
    length = max(sizes(x.shape[axis]))
    bound = 2 * x.bound + log(length) if is_log else 1
    error = 2 * x.error + APPROXIMATION * bound + ROUNDING * length**0.5
    return graph.computed(name, x, bound, error, takes_nan=False)


def reduction(graph, x):
    require(x.rank)
    axes = graph.random.sample(range(x.rank), graph.pick(1, 1, min(x.rank, 2)))
    keepdims, counts = graph.pick(0, 1), sizes(merged([x.shape[axis] for axis in axes]))
    shape = tuple(
        1 if axis in axes else dim for axis, dim in enumerate(x.shape) if keepdims or axis not in axes
    )
    op = graph.pick("ReduceSum", "ReduceMean", "ReduceMax") if min(counts) else "ReduceSum"
    name = graph.reduce(op, x, axes, keepdims)
    if op == "ReduceSum":
        return graph.sum_of_products(name, shape, x, replace(x, bound=1, error=0, grid=1), max(counts))
    if op == "ReduceMax":
        return graph.computed(name, x, x.bound, x.error, shape=shape, grid=x.grid, takes_nan=False)
    return graph.computed(
        name, x, x.bound, x.error + ROUNDING * x.bound * (1 + max(counts) ** 0.5), shape=shape
    )


def layer_norm(graph, x):
    """As torch and tf2onnx spell it, RMS normalisation, or the op itself."""
    width = _width(x)
    require(x.bound <= 32 and x.is_never_empty)
    scale, bias, epsilon = graph.random_floats(width), graph.random_floats(width), graph.number(_EPSILON, x)
    form = graph.pick("torch", "torch", "keras", "rms", *["op"] * (graph.opset >= 17))
    if form == "op":
        name, rank = graph.node("LayerNormalization", x, scale, epsilon=_EPSILON), x.rank
    else:
        mean = graph.reduce("ReduceMean", x, [-1])
        centred = x if form == "rms" else graph.node("Sub", x, mean)
        square = graph.node(*graph.pick(("Mul", centred, centred), ("Pow", centred, graph.floats(2))))
        deviation = graph.node("Sqrt", graph.node("Add", graph.reduce("ReduceMean", square, [-1]), epsilon))
        rank = max(x.rank, epsilon.rank)
        if form == "keras":
            gain = graph.node("Mul", graph.node("Reciprocal", deviation), scale)
            shift = graph.node("Sub", bias, graph.node("Mul", mean, gain))
            name = graph.node("Add", graph.node("Mul", x, gain), shift)
        else:
            name = graph.node("Mul", graph.node("Div", centred, deviation), scale)
    error = 4 * (x.error + 2 * ROUNDING * x.bound) / _EPSILON**0.5 + APPROXIMATION * width**0.5
    shape = (1,) * (rank - x.rank) + x.shape
    y = graph.computed(name, x, width**0.5 + 1, error, shape=shape, takes_nan=False)
    return graph.either_way("Add", y, bias) if graph.chance(0.8) else y


def integer_product(graph, x):
    depth, columns = _width(x), graph.pick(1, 4, 9)
    require(x.is_never_empty and not x.error)
    codes, scale, zero = graph.node("DynamicQuantizeLinear", x, outputs=3)
    # Within 64, onnxruntime's pairs of products cannot saturate on CPUs without VNNI.
    weights = graph.constant(graph.generator.integers(-64, 64, (depth, columns)), np.int8)
    sums = graph.node("Cast", graph.node("MatMulInteger", codes, weights, zero), to=1)
    steps = graph.floats(np.full(graph.pick((), (1,), (columns,), (1, 1, 1)), 1 / 64))
    name = graph.node("Mul", sums, graph.node("Mul", scale, steps))
    bound, shape = 1.1 * depth * x.bound, (*(1,) * (steps.rank - x.rank), *x.shape[:-1], columns)
    y = graph.computed(name, x, bound, 2 * ROUNDING * bound, shape=shape, takes_nan=False)
    return graph.either_way("Add", y, graph.random_floats(columns)) if graph.chance(0.6) else y


def one_hot_product(graph, x):
    require(x.rank < 4 and not x.error)
    indices = graph.node("Unsqueeze", graph.node("Cast", x, to=7), graph.constant([-1]))
    hot = graph.node("Cast", graph.node("Equal", indices, graph.constant(range(3))), to=1)
    name = graph.node("MatMul", hot, graph.random_floats(3, 2))
    return graph.computed(name, x, 1, 0, shape=(*x.shape, 2), grid=GRID, is_sum=True, takes_nan=False)


def half_product(graph, x):
    """float16 has 11 bits, which hold these sums whole."""
    depth = _width(x)
    require(depth * x.bound <= x.grid * GRID * 2**11)
    weights = graph.constant(graph.generator.integers(-4, 5, (depth, 3)) * GRID, np.float16)
    half = graph.node("Relu", graph.node("MatMul", graph.node("Cast", x, to=10), weights))
    name, shape = graph.node("Cast", half, to=1), (*x.shape[:-1], 3)
    return graph.computed(name, x, depth * x.bound, 0, shape=shape, grid=x.grid * GRID)


LAYERS = [
    convolution, convolution, convolution, convolution, wide_convolution, upsampling, squeeze_and_excite,
    pool, dense, dense, gemm, gemm, self_product, attention, softmax, reduction, layer_norm, layer_norm,
    integer_product, one_hot_product, half_product,
]  # fmt: skip

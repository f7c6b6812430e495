"""Pieces that only move elements about, and arithmetic on shapes."""

from operator import add

import numpy as np
from onnx import helper

from tests.support.random_graphs.builder import Tensor, derived, is_fixed, merged, require, sizes


def _axis(graph, x):
    require(x.rank)
    return graph.random.randrange(x.rank)


def _with_dim(x, axis, dim):
    return *x.shape[:axis], dim, *x.shape[axis + 1 :]


def transposed(graph, x, order):
    return graph.result(
        graph.node("Transpose", x, perm=order), x, shape=tuple(x.shape[axis] for axis in order)
    )


def transposes(graph, x):
    require(x.rank)
    for _ in range(graph.pick(1, 2)):
        x = transposed(graph, x, graph.random.sample(range(x.rank), x.rank))
    return x


def unsqueeze(graph, x):
    require(x.rank < 5)
    axis = graph.random.randint(0, x.rank)
    name = graph.node("Unsqueeze", x, graph.constant([axis]))
    return graph.result(name, x, shape=(*x.shape[:axis], 1, *x.shape[axis:]))


def squeeze(graph, x):
    require(1 in x.shape)
    axis = x.shape.index(1)
    name = graph.node("Squeeze", x, graph.constant([axis]))
    return graph.result(name, x, shape=x.shape[:axis] + x.shape[axis + 1 :])


def flatten(graph, x):
    axis = _axis(graph, x)
    y = graph.result(
        graph.node("Flatten", x, axis=axis), x, shape=(merged(x.shape[:axis]), merged(x.shape[axis:]))
    )
    if graph.chance(0.5):
        return y
    if graph.chance(0.5):
        return graph.result(graph.node("Reshape", y, graph.constant([-1])), x, shape=(merged(x.shape),))
    require(graph.opset >= 14 or x.is_never_empty)
    attributes = {"allowzero": 1} if graph.opset >= 14 else {}
    return graph.result(graph.node("Reshape", y, graph.node("Shape", x), **attributes), x)


def computed_reshape(graph, x):
    """The leading axes are read from the shape one by one, as exporters do, and the others are merged."""
    kept = _axis(graph, x)
    shape, rest = graph.node("Shape", x), merged(x.shape[kept:])
    parts = [
        graph.node("Unsqueeze", graph.node("Gather", shape, graph.constant(axis)), graph.constant([0]))
        if graph.chance(0.5)
        else graph.node("Slice", shape, graph.constant([axis]), graph.constant([axis + 1]))
        for axis in range(kept)
    ]
    require(x.is_never_empty or (is_fixed(rest) and rest))
    last = graph.constant([rest if is_fixed(rest) and rest else -1])
    name = graph.node("Reshape", x, graph.node("Concat", *parts, last, axis=0))
    return graph.result(name, x, shape=(*x.shape[:kept], rest))


def size_as_number(graph, x):
    axis, index_shape = _axis(graph, x), graph.pick((), (), (1,), (1, 1))
    size = graph.node("Gather", graph.node("Shape", x), graph.constant(np.full(index_shape, axis)))
    if graph.chance(0.5):
        size = graph.node(graph.pick("Add", "Mul", "Div", "Mod"), size, graph.constant(2))
    number = Tensor(graph.node("Cast", size, to=1), index_shape, 2 * max(sizes(x.shape[axis])) + 2, grid=1)
    return graph.either_way(graph.pick("Add", "Mul"), x, number)


def slice_(graph, x):
    axis = _axis(graph, x)
    start, end, stride = graph.pick(
        (0, 2**62, 1), (1, 2**62, 1), (0, -1, 1), (0, 99, 2), (-1, -(2**62), -1), (0, 1, 1)
    )
    name = graph.node("Slice", x, *[graph.constant([number]) for number in (start, end, axis, stride)])
    dim = derived(lambda size: len(range(size)[start:end:stride]), x.shape[axis])
    return graph.result(name, x, shape=_with_dim(x, axis, dim))


def split(graph, x):
    axis = _axis(graph, x)
    require(is_fixed(x.shape[axis]) and x.shape[axis] > 1)
    widths = x.shape[axis] // 2, (x.shape[axis] + 1) // 2
    names = graph.node("Split", x, graph.constant(widths), axis=axis, outputs=2)
    first, second = (
        graph.result(name, x, shape=_with_dim(x, axis, width)) for name, width in zip(names, widths)
    )
    return graph.arithmetic("Mul", first, second) if widths[0] == widths[1] else second


def concat(graph, x):
    axis = _axis(graph, x)
    if graph.chance(0.2):
        return graph.result(graph.node("Concat", x, axis=axis), x)
    require(x.bound >= 4 and x.grid <= 0.25)  # so that what is known of x holds for an input too
    other = graph.input(_with_dim(x, axis, graph.pick(0, 2, (0, 1, 3))))
    name = graph.node("Concat", *graph.pick((x, other), (other, x)), axis=axis)
    return graph.result(name, x, shape=_with_dim(x, axis, derived(add, x.shape[axis], other.shape[axis])))


def expand(graph, x):
    require(x.rank < 5)
    if graph.chance(0.3):
        return graph.result(graph.node("Expand", x, graph.node("Shape", x)), x)
    copies = graph.pick(1, 2)
    name = graph.node("Expand", x, graph.constant([copies, *[1] * x.rank]))
    return graph.result(name, x, shape=(copies, *x.shape))


def gather(graph, x):
    axis = _axis(graph, x)
    require(min(sizes(x.shape[axis])))
    indices = np.array(graph.pick(0, -1, [0], [-1, 0], [[0], [-1]]))
    name = graph.node("Gather", x, graph.constant(indices), axis=axis)
    return graph.result(name, x, shape=(*x.shape[:axis], *indices.shape, *x.shape[axis + 1 :]))


def pad(graph, x):
    axis, before, after = _axis(graph, x), graph.pick(0, 1), graph.pick(0, 2)
    require(x.is_never_empty)
    amounts = np.zeros((2, x.rank))
    amounts[:, axis] = before, after
    name = graph.node("Pad", x, graph.constant(amounts.ravel()), mode=graph.pick("constant", "edge"))
    return graph.result(name, x, shape=_with_dim(x, axis, derived(add, x.shape[axis], before + after)))


def tile(graph, x):
    axis, copies = _axis(graph, x), graph.pick(1, 2)
    name = graph.node("Tile", x, graph.constant([copies if place == axis else 1 for place in range(x.rank)]))
    return graph.result(name, x, shape=_with_dim(x, axis, merged([x.shape[axis], copies])))


def identity(graph, x):
    op = graph.pick("Identity", "Dropout", "Cast")
    return graph.result(graph.node(op, x, **{"to": 1} if op == "Cast" else {}), x)


def branch(graph, x):
    """An If whose condition is a constant, or depends on the shape."""

    def body(op):
        name = f"{op}{len(graph.nodes)}"
        result = helper.make_tensor_value_info(name, 1, None)
        return helper.make_graph([helper.make_node(op, [x.name], [name])], op, [], [result])

    if graph.chance(0.5):
        condition = graph.constant(graph.chance(0.5), bool)
    else:
        condition = graph.node(
            "Less", graph.node("Size", x), graph.constant(sorted(sizes(merged(x.shape)))[1])
        )
    name = graph.node("If", condition, then_branch=body("Neg"), else_branch=body("Abs"))
    return graph.result(name, x, is_sum=False)


MOVEMENT = [
    transposes, transposes, unsqueeze, squeeze, flatten, computed_reshape, size_as_number, slice_, split,
    concat, expand, gather, pad, tile, identity, branch,
]  # fmt: skip

"""Graphs of a given number of nodes, in the shapes that tempt a loader into quadratic work.

Each takes a float vector `x` and a flag `go`, and gives zeros for zeros.
"""

from onnx import TensorProto, helper

NODES_IN_A_LEVEL = 100


def _graph(nodes, outputs, inputs=()):
    return helper.make_graph(nodes, "g", inputs, [helper.make_empty_tensor_value_info(it) for it in outputs])


def _model(nodes, outputs):
    inputs = [
        helper.make_tensor_value_info("x", TensorProto.FLOAT, [1]),
        helper.make_tensor_value_info("go", TensorProto.BOOL, []),
    ]
    return helper.make_model(_graph(nodes, outputs, inputs), opset_imports=[helper.make_opsetid("", 17)])


def _chain(start, prefix, count):
    """Every other node is one that the passes remove."""
    names = [start] + [f"{prefix}{index}" for index in range(count)]
    ops = ("Neg", "Identity")
    return [helper.make_node(ops[at % 2], [names[at]], [names[at + 1]]) for at in range(count)], names[-1]


def _fan(count):
    names = [f"v{index}" for index in range(count)]
    return [helper.make_node("Identity", ["x"], [name]) for name in names], names


def chain(count):
    nodes, end = _chain("x", "v", count)
    return _model(nodes, [end])


def reversed_chain(count):
    nodes, end = _chain("x", "v", count)
    return _model(nodes[::-1], [end])


def dead_chain(count):
    return _model(_chain("x", "v", count)[0], ["x"])


def many_outputs(count):
    return _model(*_fan(count))


def many_inputs(count):
    nodes, names = _fan(count)
    return _model([*nodes, helper.make_node("Concat", names, ["y"], axis=0)], ["y"])


def nested(count):
    nodes, end = [], "x"
    for level in range(count // NODES_IN_A_LEVEL):
        branches = {"then_branch": _graph(nodes, [end]), "else_branch": _graph([], ["x"])}
        nodes, end = _chain(f"if{level}", f"v{level}_", NODES_IN_A_LEVEL - 1)
        nodes.insert(0, helper.make_node("If", ["go"], [f"if{level}"], **branches))
    return _model(nodes, [end])


SHAPES = {it.__name__: it for it in (chain, reversed_chain, dead_chain, many_outputs, many_inputs, nested)}

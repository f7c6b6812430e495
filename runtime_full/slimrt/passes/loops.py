"""Passes on the bodies of loops."""

from __future__ import annotations

from itertools import compress

from ..errors import require
from ..graph import Graph, Node, Port, Value
from ..markers import rewrite
from .patterns import sole_producer


def _body_of(loop: Node) -> Graph:
    body: Graph = loop.attributes.get("body")  # type: ignore[assignment]
    carried = loop.inputs[2:]
    require(isinstance(body, Graph) and None not in carried, "it is malformed")
    fits = len(body.inputs) - 2 == len(carried) <= len(loop.outputs) == len(body.outputs) - 1
    require(fits, "its body does not fit")
    return body


@rewrite("pass/capture_loop_invariants", level="basic", priority=110, on=["Loop"])
def capture_loop_invariants(node: Node) -> list[Value] | None:
    """A value that every trip only passes on is read from outside instead.

    TensorFlow's exporter carries weights so, which keeps them from being packed at load. The new body shares
    the old one's nodes. They are rewired here, which is right whether or not the new loop is accepted.
    """
    body, carried = _body_of(node), node.inputs[2:]
    changes = [inner is not passed for inner, passed in zip(body.inputs[2:], body.outputs[1:])]
    kept = changes + [True] * (len(node.outputs) - len(carried))
    if all(changes) or not any(output.users for output in compress(node.outputs, kept)):
        return None
    invariants = {index: value for index, value in enumerate(carried) if value and not changes[index]}
    for index, value in invariants.items():
        body.inputs[2 + index].replace_with(value)
    takes, gives = [True, True, *changes], [True, *kept]
    smaller = Graph(
        body.nodes,
        [*compress(body.inputs, takes)],
        [*compress(body.outputs, gives)],
        [*compress(body.input_ports, takes)],
        [*compress(body.output_ports, gives)],
        body.name,
    )
    results = iter(Node("Loop", [*compress(node.inputs, takes)], {"body": smaller}, sum(kept)).outputs)
    return [invariants.get(index) or next(results) for index in range(len(kept))]


def _counters(loop: Node, body: Graph) -> set[Value]:
    """The body's inputs that are sure to be scalars, and count its trips."""
    counters = set() if body.input_ports[0].shape else {body.inputs[0]}
    for first, value, following in zip(loop.inputs[2:], body.inputs[2:], body.outputs[1:]):
        match first, following.producer:
            case Value(shape=()), Node("Add", [added, Value(shape=(), constant=step)]) if (
                added is value and step
            ):
                counters.add(value)
    return counters


@rewrite("pass/hoist_loop_product", level="basic", priority=105, on=["Loop"], needs=["pass/remove_dead_code"])
def hoist_loop_product(node: Node) -> list[Value] | None:
    """`sequence[trip] @ weights` in each trip is one product before the loop, which reads the weights once.

    That is how TensorFlow's exporter writes a recurrent layer. Likewise for a product that is the same in
    each trip, as a decoder's keys are. The result is carried into the body, whose nodes are rewired here: a
    loop and a product are sure to be accepted in a graph that has them.
    """
    body = _body_of(node)
    counters, inner = _counters(node, body), {*body.inputs, *(y for each in body.nodes for y in each.outputs)}
    for product in body.nodes:
        match product:
            case Node("MatMul", [Value() as row, Value(dtype="float32", shape=(depth, _)) as weights]) if (
                weights.constant and product.is_used and product.output not in body.outputs
            ):
                if row not in inner and (row.shape or ())[-1:] == (depth,):  # so it cannot fail
                    product.output.replace_with(carried := _float_value())
                    return _carrying(node, body, Node("MatMul", [row, weights]).output, carried)
                match sole_producer(row):
                    case Node("Gather", [Value(constant=None) as sequence, index], attributes) as gather if (
                        index in counters and sequence not in inner and not attributes.get("axis")
                    ):
                        hoisted = Node("MatMul", [sequence, weights]).output
                        return _carrying(node, body, hoisted, _in_place_of(product, gather))
    return None


def _float_value() -> Value:
    value = Value()
    value.dtype = "float32"
    return value


def _in_place_of(product: Node, gather: Node) -> Value:
    """Have the Gather give what the product did, from a new value."""
    products, gather.output.shape = _float_value(), product.output.shape
    gather.detach()
    gather.inputs[0] = products
    gather.attach()
    product.output.replace_with(gather.output)
    return products


def _carrying(loop: Node, body: Graph, outer: Value, inner: Value) -> list[Value]:
    """The outputs of a loop like this one, whose body has `outer` as its input `inner`."""
    port = Port("", "tensor(float)", "float32")
    larger = Graph(
        body.nodes,
        [*body.inputs[:2], inner, *body.inputs[2:]],
        [body.outputs[0], inner, *body.outputs[1:]],
        [*body.input_ports[:2], port, *body.input_ports[2:]],
        [body.output_ports[0], port, *body.output_ports[1:]],
        body.name,
    )
    trips, condition = [*loop.inputs, None, None][:2]
    inputs = [trips, condition, outer, *loop.inputs[2:]]
    return Node("Loop", inputs, {"body": larger}, 1 + len(loop.outputs)).outputs[1:]

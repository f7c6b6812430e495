"""Finds out which nodes a compiler takes by having it compile them, so no table of ops can go stale."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from hashlib import sha256

from slimrt.graph import Constant, Node, Value

from .exporting import to_onnx

# Compiles a model, or raises with the reason why not.
Compile = Callable[[bytes], object]

_MOST_REMEMBERED = 20_000
_LONGEST_SETTING = 64


class Prober:
    """Nodes that are alike share one verdict, which is remembered for later clients. Threads may share it."""

    def __init__(self, compile_model: Compile) -> None:
        self._compile = compile_model
        self._remembered: dict[bytes, bool | str] = {}

    def verdicts(self, nodes: Sequence[Node]) -> list[bool | str]:
        """For each node: True, or the compiler's complaint."""
        kinds = [*map(_kind, nodes)]
        known = self._remembered
        # By op, since what fails tends to fail together.
        by_op = sorted(zip(kinds, nodes), key=lambda it: it[1].op)
        if new := {kind: node for kind, node in by_op if kind not in known}:
            found = dict(zip(new, self._bisect([*new.values()])))
            known = known | found
            self._remembered = self._remembered | found if len(known) <= _MOST_REMEMBERED else found
        return [known[kind] for kind in kinds]

    def _bisect(self, nodes: Sequence[Node]) -> list[bool | str]:
        """Starting a compiler costs more than most nodes do, so they go in together until one fails."""
        try:
            self._compile(_side_by_side(nodes))
        except Exception as error:
            if len(nodes) == 1:
                return [str(error) or repr(error)]
        else:
            return [True] * len(nodes)
        half = len(nodes) // 2
        return self._bisect(nodes[:half]) + self._bisect(nodes[half:])


def _side_by_side(nodes: Sequence[Node]) -> bytes:
    """A model in which each node has inputs and outputs of its own."""
    copies = []
    for node in nodes:
        copy = Node(
            node.op, [*map(_stand_in, node.inputs)], node.attributes, len(node.outputs), opset=node.opset
        )
        for output, original in zip(copy.outputs, node.outputs):
            output.dtype = original.dtype
        copies.append(copy)
    inputs = [value for copy in copies for value in copy.inputs if value and not value.constant]
    return to_onnx(copies, inputs, [output for copy in copies for output in copy.outputs])


def _stand_in(value: Value | None) -> Value | None:
    if value is None or value.constant:
        return value
    fresh = Value()
    fresh.dtype, fresh.shape = value.dtype, value.shape
    return fresh


def _kind(node: Node) -> bytes:
    """A digest of all that a verdict can depend on."""
    attributes = {
        name: _contents(it) if isinstance(it, Constant) else it for name, it in node.attributes.items()
    }
    inputs = [value and _facts(value) for value in node.inputs]
    outputs = [value.dtype for value in node.outputs]
    return sha256(repr((node.op, node.opset, attributes, inputs, outputs)).encode()).digest()


def _facts(value: Value) -> object:
    if value.constant:
        return (
            _contents(value.constant) if _is_setting(value.constant) else ("weight", value.dtype, value.shape)
        )
    return value.dtype, value.shape and [dim if isinstance(dim, int) else None for dim in value.shape]


def _is_setting(constant: Constant) -> bool:
    """Axes, sizes, flags and a Resize's scales say what the op is to do. Other numbers are only operands."""
    if constant.dtype in ("bool", "int32", "int64"):
        return constant.size <= _LONGEST_SETTING
    return len(constant.shape) == 1 and 1 < constant.size <= 5


def _contents(constant: Constant) -> object:
    return (
        constant.dtype,
        constant.shape,
        constant.data if constant.dtype == "string" else bytes(constant.data),
    )

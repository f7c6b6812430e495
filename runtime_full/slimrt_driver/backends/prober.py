"""Finds out which nodes a compiler takes by having it compile them, so no table of ops can go stale."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from hashlib import sha256

from slimrt.graph import Constant, Node, Value

from .onnx_export import to_onnx

# Compiles a model, or raises with the reason why not.
Compile = Callable[[bytes], object]

_MAX_REMEMBERED = 20_000
_MAX_SETTING_SIZE = 64
_LARGE_WEIGHT = 2**18


class Prober:
    """Nodes that are alike share one verdict. Threads may share a prober.

    It remembers what compiled, but not what failed, since that may have been for want of memory.
    """

    def __init__(self, compile_model: Compile) -> None:
        self._compile = compile_model
        self._accepted: set[bytes] = set()

    def verdicts(self, nodes: Sequence[Node]) -> list[bool | str]:
        """For each node: True, or the compiler's complaint."""
        kinds = [*map(_kind, nodes)]
        # By op, since what fails tends to fail together.
        by_op = sorted(zip(kinds, nodes), key=lambda pair: pair[1].op)
        new = {kind: node for kind, node in by_op if kind not in self._accepted}
        found = dict(zip(new, self._bisect([*new.values()]))) if new else {}
        if len(self._accepted) > _MAX_REMEMBERED:
            self._accepted.clear()
        self._accepted.update([kind for kind, verdict in found.items() if verdict is True])
        return [found.get(kind, True) for kind in kinds]

    def _bisect(self, nodes: Sequence[Node]) -> list[bool | str]:
        """Starting a compiler costs more than most nodes do, so they go in together until one fails."""
        if len(nodes) == 1:
            return [self._verdict(nodes, with_weights=True)]
        if self._verdict(nodes, with_weights=False) is True:
            return [True] * len(nodes)
        half = len(nodes) // 2
        return self._bisect(nodes[:half]) + self._bisect(nodes[half:])

    def _verdict(self, nodes: Sequence[Node], *, with_weights: bool) -> bool | str:
        try:
            self._compile(_side_by_side(nodes, with_weights))
        except Exception as error:
            return str(error) or repr(error)
        return True


def _side_by_side(nodes: Sequence[Node], with_weights: bool) -> bytes:
    """A model in which each node has inputs and outputs of its own."""
    copies = []
    for node in nodes:
        inputs = [
            value and (value if _stays(value, with_weights) else _variable(value)) for value in node.inputs
        ]
        copies.append(Node(node.op, inputs, node.attributes, len(node.outputs), opset=node.opset))
        for output, original in zip(copies[-1].outputs, node.outputs):
            output.dtype = original.dtype
    variables = [value for copy in copies for value in copy.inputs if value and not value.constant]
    return to_onnx(copies, variables, [output for copy in copies for output in copy.outputs])


def _stays(value: Value, with_weights: bool) -> bool:
    """What takes a large float weight as an input takes it as a constant too, and need not copy it."""
    if not value.constant:
        return False
    return with_weights or value.constant.size < _LARGE_WEIGHT or value.dtype not in ("float16", "float32")


def _variable(value: Value) -> Value:
    fresh = Value()
    fresh.dtype, fresh.shape = value.dtype, value.shape
    return fresh


def _kind(node: Node) -> bytes:
    """A digest of all that a verdict can depend on."""
    if node.op == "slimrt.RoundToGrid":  # each has a grid of its own, and a model may have hundreds
        return sha256(repr((node.op, [value and value.dtype for value in node.inputs])).encode()).digest()
    attributes = {
        name: _contents(value) if isinstance(value, Constant) else value
        for name, value in node.attributes.items()
    }
    inputs = [value and _facts(value) for value in node.inputs]
    outputs = [value.dtype for value in node.outputs]
    return sha256(repr((node.op, node.opset, attributes, inputs, outputs)).encode()).digest()


def _facts(value: Value) -> object:
    if value.constant and _is_setting(value.constant):
        return _contents(value.constant)
    sizes = value.shape and [dim if isinstance(dim, int) else None for dim in value.shape]
    return value.dtype, sizes, bool(value.constant)


def _is_setting(constant: Constant) -> bool:
    """Axes, sizes, flags and a Resize's scales say what the op is to do. Other numbers are only operands."""
    if constant.dtype in ("bool", "int32", "int64"):
        return constant.size <= _MAX_SETTING_SIZE
    return len(constant.shape) == 1 and 1 < constant.size <= 5


def _contents(constant: Constant) -> object:
    data = constant.data if constant.dtype == "string" else bytes(constant.data)
    return constant.dtype, constant.shape, data

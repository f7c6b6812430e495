"""Computes on constants for the passes, with the native lowerings, in a build that has no numpy."""

from __future__ import annotations

import struct
from array import array
from itertools import chain

from ... import components
from ...errors import require
from ...graph import Constant, Graph, Node, Value
from ...markers import component
from .calls.formulas import Formula
from .plan import Plan
from .planner import Planner
from .provider import NativeProvider
from .schedule import schedule
from .views import ITEM_SIZES, known
from .weights import constant_view, evaluate

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from .views import View


@component("optimiser/native", needs=["optimiser/graph", "arrays/plain", "c/formula"], automatic=True)
class NativeEvaluator:
    """See `Evaluator`, in the engine's rewriter."""

    def __init__(self) -> None:
        self._library = NativeProvider().library

    def has_kernel(self, node: Node) -> bool:
        """The partition decides, since a later pass may yet replace the node."""
        return bool(components.kernel_id(node.op, node.opset))

    def run(self, node: Node) -> tuple[list[Constant], int]:
        if (
            node.op == "Cast"
            and node.output.dtype == "float32"
            and (x := node.constant(0))
            and x.dtype == "float16"
        ):
            return [self.widen(x)], 4 * x.size
        # A twin, since packing takes a value's data away.
        inputs = [value and Value(value.constant) for value in node.inputs]
        twin = Node(node.op, inputs, node.attributes, len(node.outputs), opset=node.opset)
        for own, output in zip(twin.outputs, node.outputs):
            own.dtype, own.shape = output.dtype, output.shape
        (steps,) = schedule(Graph([twin], [], twin.outputs, [], []), fuse=False)
        planner = Planner(steps, [], twin.outputs, self._library, keep_views=True)
        results, added = [], 0
        for index, view in enumerate(planner.plan(Plan(self._library, 1), [])):
            if view.storage.data is None or not view.is_dense():
                view = evaluate(self._library, lambda plan: planner.plan(plan, [])[index])  # noqa: B023 (called at once)
                added += view.storage.size
            results.append(_as_constant(view))
        return results, added

    def scale_rows(self, weights: Constant, factors: Sequence[float]) -> Constant:
        require(weights.dtype == "float32", "only float32 is scaled")
        operands = (
            constant_view(weights),
            known("float32", factors, (len(factors), *[1] * len(weights.shape[1:]))),
        )
        product = Formula(lambda a, b: a * b, 2)
        scaled = _as_constant(evaluate(self._library, lambda plan: product(plan, *operands)))
        # The last byte of a float has seven bits of its exponent.
        require({0x7F, 0xFF}.isdisjoint(bytes(scaled.data)[3::4]), "a weight is not finite, or nearly not")
        return scaled

    def widen(self, halves: Constant) -> Constant:
        floats = array("f", chain.from_iterable(struct.iter_unpack("<e", halves.data)))
        return Constant("float32", halves.shape, memoryview(floats).cast("B"))


def _as_constant(view: View) -> Constant:
    """For a dense view whose data is known, which the constant shares."""
    if not view.size:
        return Constant(view.dtype, view.shape, b"")
    item, data = ITEM_SIZES[view.dtype], memoryview(view.storage.data).cast("B")
    return Constant(view.dtype, view.shape, data[view.offset * item : (view.offset + view.size) * item])

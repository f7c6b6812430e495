"""Calls that lay decision trees out, and walk them. c/forest.h describes the table."""

from __future__ import annotations

import struct
from array import array
from itertools import compress

from ....buffers import dtype_of
from ....dtypes import FORMATS
from ....engine.geometry import ceil_div
from ....errors import Declined, InvalidArgument, require
from ....graph import Constant
from ..views import known
from ..weights import constant_view, evaluate
from .abi import AGGREGATE, BRANCH, DTYPE, FOREST_ITEM_BYTES, FOREST_LANES, TREE_LIST, TREE_LISTS, WALK
from .loops import dense

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

    from ....graph import Node
    from ..library import Library
    from ..plan import Plan
    from ..views import View

LEAF, _EQ, _NEQ = map(BRANCH.index, ("leaf", "eq", "neq"))
_MAX_ITEMS = 1 << 27  # slots are found by 32-bit offsets
_MAX_TASK_ROWS, _MAX_TASK_KEYS = 256, 1 << 15  # which stay in the second-level cache


class TreeLists:
    """An ensemble as ONNX lists it. A node is named by its tree and its id, but `roots` are positions."""

    roots: Sequence[int]
    # For each node.
    trees: Sequence[int]
    ids: Sequence[int]
    modes: bytes
    features: Sequence[int]
    thresholds: Sequence[float]
    trues: Sequence[int]
    falses: Sequence[int]
    nan_is_true: Sequence[int]
    # For each vote: its leaf, and what that gives to which column.
    vote_trees: Sequence[int]
    vote_ids: Sequence[int]
    targets: Sequence[int]
    weights: Sequence[float]


class NativeForest:
    """Scores rows. `base` has a number to add to each column."""

    def __init__(
        self, library: Library, node: Node, lists: TreeLists, base: Sequence[float], aggregate: str = "SUM"
    ) -> None:
        modes, self._trees = lists.modes, len(lists.roots)
        self._divisor = self._trees if aggregate == "AVERAGE" else 1
        self._aggregate = "Sum" if aggregate == "AVERAGE" else aggregate.title()
        self._base = known("float64", base)
        self._used = sorted({*compress(lists.features, modes.translate(b"\1" * LEAF + bytes(256 - LEAF)))})
        require(min(self._used, default=0) >= 0, "a feature id is negative")
        self._features = known("int64", self._used)
        pairs = len(modes) - modes.count(LEAF) + modes.count(_EQ) + modes.count(_NEQ)
        self._slots = ceil_div(self._trees, FOREST_LANES) * FOREST_LANES + 2 * pairs
        require(self._slots + len(modes) + len(lists.weights) < _MAX_ITEMS, "its trees are too large")
        self._table = evaluate(library, lambda plan: self._lay_out(plan, node, lists))

    def _lay_out(self, plan: Plan, node: Node, lists: TreeLists) -> View:
        count, votes = len(lists.modes), len(lists.weights)
        of_nodes = lists.trees, lists.ids, lists.features, lists.thresholds, lists.trues, lists.falses
        require(
            {*map(len, of_nodes), len(lists.nan_is_true)} == {count},
            "the nodes_* attributes differ in length",
        )
        of_votes = lists.vote_trees, lists.vote_ids, lists.targets
        require({*map(len, of_votes)} == {votes}, "the attributes of the leaves differ in length")
        require(lists.roots and 0 <= min(lists.roots) <= max(lists.roots) < count, "a root does not exist")
        table, buckets = (
            plan.new("uint8", (self._slots + votes, FOREST_ITEM_BYTES)),
            1 << (count * 3 // 2).bit_length(),
        )
        views = [_view_of(getattr(lists, name), name in ("thresholds", "weights")) for name in TREE_LIST]
        pointers = TREE_LISTS.pointers(
            table=table,
            nodes=plan.new("uint8", (2 * count, FOREST_ITEM_BYTES)),
            buckets=plan.new("int32", (buckets,)),
            modes=_view_of(lists.modes),
            used=_unless_empty(self._features),
            lists=[*map(_unless_empty, views)],
        )
        numbers = TREE_LISTS.numbers(
            dtypes=[DTYPE.index(view.dtype) for view in views],
            root_count=self._trees,
            count=count,
            vote_count=votes,
            used_count=len(self._used),
            slots=self._slots,
            bucket_count=buckets,
            columns=self._base.size,
            skips_zeros=self._aggregate == "Sum",
        )
        plan.node = node
        plan.call("forest_layout", 1, pointers, numbers)
        return table

    def __call__(self, plan: Plan, x: View) -> View:
        """From (rows, features) of float32 or float64 to (rows, columns) of the same."""
        rows, width = x.shape
        if self._used and self._used[-1] >= width:
            reason = f"the trees read feature {self._used[-1]}, but the input has only {width}"
            raise Declined(reason, error=InvalidArgument)
        y, row_keys = plan.new(x.dtype, (rows, self._base.size)), 1 + 2 * len(self._used)
        task_rows = min(_MAX_TASK_ROWS // min(plan.threads, 4), ceil_div(_MAX_TASK_KEYS, row_keys))
        pointers = WALK.pointers(
            y=y,
            scratch=plan.new("int64", (plan.threads, task_rows, row_keys)),
            x=dense(plan, x) if self._used else None,
            table=self._table,
            features=_unless_empty(self._features),
            base=self._base,
        )
        numbers = WALK.numbers(
            rows=rows,
            task_rows=task_rows,
            width=width,
            used=len(self._used),
            columns=self._base.size,
            trees=self._trees,
            slots=self._slots,
            is_wide=x.dtype == "float64",
            aggregate=AGGREGATE.index(self._aggregate),
            divisor=self._divisor,
        )
        plan.call("forest", ceil_div(rows, task_rows), pointers, numbers)
        return y


def _unless_empty(view: View) -> View | None:
    return view if view.size else None


def _view_of(items: Sequence[Any], is_real: bool = False) -> View:
    """A list that is packed already, as a converted model's are, is read where it lies."""
    dtypes = ("float32", "float64") if is_real else ("uint8", "uint16", "int32", "int64")
    dtype = dtypes[-1]
    if isinstance(items, array | bytes) and dtype_of(data := memoryview(items)) in dtypes:
        dtype = dtype_of(data)
    else:
        try:
            data = memoryview(struct.pack(f"{len(items)}{FORMATS[dtype]}", *items))
        except struct.error:
            raise Declined(f"a list of its trees is not of {dtype}") from None
    return constant_view(Constant(dtype, [len(items)], data))

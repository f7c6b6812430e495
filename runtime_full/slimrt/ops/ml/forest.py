"""Decision trees as flat tables, walked for many rows and all trees at once."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING

import numpy as np

from ...arrays import Tensor

if TYPE_CHECKING:
    # From features, their thresholds and their nodes to whether each takes the true branch.
    Test = Callable[[Tensor, Tensor, Tensor], Tensor]

# Pairs of a tree and a row that walk together: enough to hide numpy's overhead, few enough to stay in cache.
_WALKERS = 1 << 14
# Every few levels, walkers that have reached a leaf are set aside, so that one deep path is not paid by all.
_LEVELS_A_STAGE = 6


def comparison(mode: int) -> Test:
    """The test for one of TreeEnsemble's first six modes."""
    if not 0 <= mode < 6:
        raise ValueError(f"unknown branch mode {mode}")
    compare = (np.less_equal, np.less, np.greater_equal, np.greater, np.equal, np.not_equal)[mode]
    return lambda values, thresholds, nodes: compare(values, thresholds)


def _depth(children: Tensor, is_leaf: Tensor) -> int:
    """The most branches on any path. Peeling off nodes that have no parent left also shows up cycles."""
    parents = np.bincount(children[~is_leaf].ravel(), minlength=len(children))
    level, depth = np.flatnonzero(parents == 0), 0
    while (level := level[~is_leaf[level]]).size:
        below = children[level].ravel()
        np.subtract.at(parents, below, 1)
        level, depth = np.array([*{*below[parents[below] == 0].tolist()}], np.intp), depth + 1
    if parents.any():
        raise ValueError("the nodes of a tree form a cycle")
    return depth


class Branches:
    """Finds the leaf that each row reaches in each tree.

    Every table has an entry for each node. `children` holds the false and the true one, and a leaf is
    its own child, so walkers need not be stopped. `tests` has an entry for each mode that a branch uses.
    """

    def __init__(
        self,
        roots: Tensor,
        children: Tensor,
        is_leaf: Tensor,
        features: Tensor,
        thresholds: Tensor,
        modes: Tensor,
        tests: Mapping[int, Test],
        nan_is_true: Tensor,
    ) -> None:
        if not len(children) == len(features) == len(thresholds) == len(modes) == len(nan_is_true):
            raise ValueError("the nodes_* attributes differ in length")
        self.roots = roots
        self.size = len(children)
        children = np.where(is_leaf[:, None], np.arange(self.size)[:, None], children)
        self._features = np.where(is_leaf, 0, features).astype(np.intp)
        if self._features.min(initial=0) < 0:
            raise ValueError("a feature id is negative")
        self._width = self._features.max(initial=-1) + 1
        self._depth = _depth(children, is_leaf)
        self._children = children.ravel()
        self._is_branch = ~is_leaf
        self._thresholds = thresholds
        self._modes = modes
        self._tests = tests
        self._test = next(iter(tests.values())) if len(tests) == 1 else None
        self._nan_is_true = nan_is_true if nan_is_true.any() else None

    def leaves(self, rows: Tensor) -> Tensor:
        """Nodes in the shape (trees, rows)."""
        count, width = rows.shape
        if width < self._width:
            raise IndexError(f"the trees read feature {self._width - 1}, but the input has only {width}")
        cells = rows.ravel()
        nan_is_true = self._nan_is_true if self._nan_is_true is not None and np.isnan(cells).any() else None
        leaves = nodes = self.roots.repeat(count)
        starts = np.arange(0, cells.size, width)[None].repeat(len(self.roots), 0).ravel()
        places = None
        for level in range(1, self._depth + 1):
            values = cells.take(self._features.take(nodes) + starts)
            holds = (self._test or self._test_by_mode)(values, self._thresholds.take(nodes), nodes)
            if nan_is_true is not None:
                holds |= np.isnan(values) & nan_is_true.take(nodes)
            nodes = self._children.take(nodes + nodes + holds)
            if level % _LEVELS_A_STAGE and level < self._depth:
                continue
            leaves[slice(None) if places is None else places] = nodes
            if level == self._depth or not (walking := self._is_branch.take(nodes).nonzero()[0]).size:
                break
            places = walking if places is None else places.take(walking)
            nodes, starts = nodes.take(walking), starts.take(walking)
        return leaves.reshape(len(self.roots), count)

    def _test_by_mode(self, values: Tensor, thresholds: Tensor, nodes: Tensor) -> Tensor:
        modes = self._modes.take(nodes)
        holds = np.zeros(len(nodes), bool)
        for mode, test in self._tests.items():
            holds |= (modes == mode) & test(values, thresholds, nodes)
        return holds


class Forest:
    """Scores rows. `leaves`, `targets` and `weights` are parallel: what a leaf gives to a target."""

    def __init__(
        self,
        branches: Branches,
        leaves: Tensor,
        targets: Sequence[int],
        weights: Tensor,
        columns: int,
        aggregate: str = "SUM",
    ) -> None:
        ways = {"SUM": (np.add, 0), "AVERAGE": (np.add, 0), "MIN": (np.minimum, np.inf)}
        ways["MAX"] = np.maximum, -np.inf
        if aggregate not in ways:
            raise ValueError(f"unknown aggregate_function {aggregate!r}")
        if not len(leaves) == len(targets) == len(weights):
            raise ValueError("the attributes of the leaves differ in length")
        if min(targets, default=0) < 0 or max(targets, default=0) >= columns:
            raise ValueError(f"a leaf's target or class is not among the {columns} that the model has")
        self._branches = branches
        self._columns = columns
        self._combine: np.ufunc = ways[aggregate][0]
        self._neutral = ways[aggregate][1]
        self._is_average = aggregate == "AVERAGE"
        # Boosted trees serve one class each; with many classes, a full row for each leaf would be all zeros.
        self._targets = None
        if columns > 4 and np.bincount(leaves).max(initial=0) == 1:
            self._targets = np.zeros(branches.size, np.intp)
            self._targets[leaves] = targets
            targets, columns = [0], 1
        self._weights = np.full((branches.size, columns), self._neutral, weights.dtype)
        self._combine.at(self._weights, (leaves, np.array(targets, np.intp)), weights)

    def __call__(self, rows: Tensor) -> Tensor:
        """Scores in the shape (rows, columns), of the rows' dtype."""
        trees = len(self._branches.roots)
        scores = np.full((len(rows), self._columns), self._neutral, rows.dtype)
        step = _WALKERS // max(trees, trees * self._weights.shape[1] // 64, 1) + 1
        for start in range(0, len(rows) if trees else 0, step):
            self._gather(self._branches.leaves(rows[start : start + step]), scores[start : start + step])
        if self._neutral:
            scores[scores == self._neutral] = 0
        return scores / trees if self._is_average else scores

    def _gather(self, leaves: Tensor, scores: Tensor) -> None:
        """Trees are added strictly in order, as in onnxruntime: rounding decides votes that tie."""
        weights = self._weights.take(leaves, 0).astype(scores.dtype, copy=False)
        if self._targets is not None:
            cells = self._targets.take(leaves) + np.arange(0, scores.size, self._columns)
            self._combine.at(scores.ravel(), cells.ravel(), weights.ravel())
        elif scores.size == 1:  # numpy would reduce a lone column pairwise
            scores[:] = self._combine.accumulate(weights)[-1]
        else:
            self._combine.reduce(weights, out=scores)

"""The three tree ensemble ops for the native provider. tree_ensembles.py explains their rules."""

from __future__ import annotations

from bisect import bisect_right
from math import nan

from ...errors import Declined, InvalidGraph, require
from ...formats.plain_decoding import Names
from ...graph import Constant
from ...markers import lowers
from ...providers.native.calls.abi import BRANCH
from ...providers.native.calls.forests import LEAF, NativeForest, TreeLists
from ...providers.native.calls.typed import cast
from .native_scores import Classes, Transform, exceeds, rows_of
from .scores import TRANSFORMS
from .tree_ensembles import AGGREGATES, MEMBER, MODES

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

    from ...graph import Node
    from ...providers.native.library import Library
    from ...providers.native.plan import Plan
    from ...providers.native.views import View

_MAX_TARGETS = 1 << 24


def _modes(names: Sequence[str]) -> bytes:
    codes = {name: mode for mode, name in enumerate(MODES)}
    try:
        if isinstance(names, Names) and names.itemsize == 1:
            positions, table = names.tobytes(), bytes([codes[name] for name in names.texts[:256]])
            require(not positions.translate(None, bytes(range(len(table)))), "a branch mode is unknown")
            return positions.translate(table.ljust(256))
        return bytes([codes[name] for name in names])
    except KeyError as error:
        raise Declined(f"unknown branch mode {error}") from None


def _roots(trees: Any) -> list[int]:
    """Where each tree is first listed. Exporters list them in order, so a search finds each end."""
    roots, start = [], 0
    while start < len(trees):
        end = bisect_right(trees, trees[start], start)
        if trees[start:end] != trees[start : start + 1] * (end - start):
            return sorted(dict(zip(trees[::-1], range(len(trees))[::-1])).values())
        roots.append(start)
        start = end
    return roots


class _Ensemble:
    """The lists are long, so all work on them waits until the node is known to run here."""

    _node: Node

    def _list(self, name: str) -> Sequence[Any]:
        """An attribute, which may be a tensor or have a second form that is."""
        attributes = self._node.attributes
        found = attributes.get(f"{name}_as_tensor", attributes.get(name, ()))
        return found.items() if isinstance(found, Constant) else found

    def _named_nodes(self, votes: str) -> TreeLists:
        """The two older ops' lists. The names of the votes' attributes start with `votes`."""
        lists, names = TreeLists(), self._list("nodes_modes")
        lists.modes = _modes(names)
        lists.trees, lists.ids = self._list("nodes_treeids"), self._list("nodes_nodeids")
        lists.features, lists.thresholds = self._list("nodes_featureids"), self._list("nodes_values")
        lists.trues, lists.falses = self._list("nodes_truenodeids"), self._list("nodes_falsenodeids")
        lists.nan_is_true = self._list("nodes_missing_value_tracks_true") or bytes(len(names))
        lists.vote_trees, lists.vote_ids = self._list(f"{votes}_treeids"), self._list(f"{votes}_nodeids")
        lists.targets, lists.weights = self._list(f"{votes}_ids"), self._list(f"{votes}_weights")
        lists.roots = _roots(lists.trees)
        return lists

    def _grow(self, library: Library) -> NativeForest:
        raise NotImplementedError

    def bind(self, library: Library) -> None:
        try:
            self._forest = self._grow(library)
        except Declined as declined:  # numpy would say so only at the first run
            raise InvalidGraph(f"{self._node}: {declined.reason}") from None
        del self._node

    def _scores(self, plan: Plan, x: View) -> View:
        return self._forest(plan, rows_of(plan, x, "float64" if x.dtype == "float64" else "float32"))


@lowers(
    "ai.onnx.ml.TreeEnsembleRegressor-1", id="native/lowers/TreeRegressor", takes="plain",
    needs=["c/forest", "c/forest_layout", "c/formula", "c/softmax", "c/typed", "c/copy"],
)  # fmt: skip
class TreeRegressor(_Ensemble):
    def __init__(
        self,
        *,
        n_targets: int = 1,
        aggregate_function: str = "SUM",
        post_transform: str = "NONE",
        node: Node,
        **lists: object,
    ) -> None:
        self._node, self._aggregate = node, aggregate_function
        self._transform = Transform(post_transform, n_targets)
        require(aggregate_function in AGGREGATES, "its aggregate_function is unknown")
        require(0 < n_targets < _MAX_TARGETS, "its n_targets is out of range")
        base = self._list("base_values") or [0.0]
        require(len(base) in (1, n_targets), "its base_values do not fit its targets")
        self._base = [*base] * (n_targets // len(base))

    def _grow(self, library: Library) -> NativeForest:
        return NativeForest(library, self._node, self._named_nodes("target"), self._base, self._aggregate)

    def __call__(self, plan: Plan, x: View, /) -> View:
        return self._transform(plan, cast(plan, self._scores(plan, x), "float32"))


@lowers(
    "ai.onnx.ml.TreeEnsembleClassifier-1", id="native/lowers/TreeClassifier", takes="plain",
    needs=["c/forest", "c/forest_layout", "c/formula", "c/softmax", "c/rank", "c/gather", "c/typed"],
)  # fmt: skip
class TreeClassifier(_Ensemble):
    def __init__(
        self,
        *,
        classlabels_int64s: Sequence[int] = (),
        classlabels_strings: Sequence[str] = (),
        post_transform: str = "NONE",
        node: Node,
        **lists: object,
    ) -> None:
        self._node, self._classes = node, Classes(post_transform, classlabels_int64s, classlabels_strings)

    def _grow(self, library: Library) -> NativeForest:
        lists = self._named_nodes("class")
        scored = {*lists.targets}
        self._lone_class = scored.pop() if (self._classes.count, len(scored)) == (2, 1) else None
        squashes = ("LOGISTIC",) if self._lone_class == 0 else ("LOGISTIC", "SOFTMAX", "SOFTMAX_ZERO")
        self._is_probability = self._classes.name not in squashes and min(lists.weights, default=0) >= 0
        columns = 1 if self._lone_class == 0 else self._classes.count
        base = [*self._list("base_values"), *[0.0] * columns][:columns]
        return NativeForest(library, self._node, lists, base)

    def __call__(self, plan: Plan, x: View, /) -> tuple[View, View]:
        exact, classes, lone = self._scores(plan, x), self._classes, self._lone_class
        scores = cast(plan, exact, "float32")
        if lone == 0 or (lone is not None and self._is_probability):
            winners = exceeds(plan, exact, lone, 0.5 if self._is_probability else 0)
        else:
            winners = classes.top_class(plan, scores)
        labels = classes.labels(plan, winners)
        if lone == 0:
            return labels, classes.both(plan, scores, is_probability=self._is_probability)
        return labels, classes(plan, scores)


@lowers(
    "ai.onnx.ml.TreeEnsemble-5", id="native/lowers/Trees", takes="float32|float64",
    needs=["c/forest", "c/forest_layout", "c/formula", "c/softmax", "c/typed", "c/copy"],
)  # fmt: skip
class Trees(_Ensemble):
    def __init__(
        self,
        *,
        n_targets: int = 1,
        aggregate_function: int = 1,
        post_transform: int = 0,
        node: Node,
        **lists: object,
    ) -> None:
        require(aggregate_function in range(len(AGGREGATES)), "its aggregate_function is unknown")
        require(post_transform in range(len(TRANSFORMS)), "its post_transform is unknown")
        require(0 < n_targets < _MAX_TARGETS, "its n_targets is out of range")
        self._node, self._columns, self._aggregate = node, n_targets, AGGREGATES[aggregate_function]
        self._transform = Transform(TRANSFORMS[post_transform])

    def _children(self, side: str, count: int) -> list[int]:
        """Leaves are numbered apart from branches, and get the negative ids."""
        ids, are_leaves = self._list(f"nodes_{side}nodeids"), self._list(f"nodes_{side}leafs")
        require(len(ids) == len(are_leaves) == count, "the nodes_* attributes differ in length")
        fit = all(child >= 0 and (is_leaf or child < count) for child, is_leaf in zip(ids, are_leaves))
        require(fit, "a branch points to a node that does not exist")
        return [~child if is_leaf else child for child, is_leaf in zip(ids, are_leaves)]

    def _grow(self, library: Library) -> NativeForest:
        lists, modes = TreeLists(), self._list("nodes_modes")
        count, lists.roots = len(modes), self._list("tree_roots")
        require({*modes} <= {*range(MEMBER + 1)}, "a branch mode is unknown")
        require(max(lists.roots, default=0) < count, "a root does not exist")
        tracks = self._list("nodes_missing_value_tracks_true") or bytes(count)
        tests = self._list("nodes_featureids"), self._list("nodes_splits"), tracks
        require(count, "it has no branches")
        require({*map(len, tests)} == {count}, "the nodes_* attributes differ in length")
        nodes = [
            *map(list, zip(modes, *tests, self._children("true", count), self._children("false", count)))
        ]
        _chain_members(nodes, self._list("membership_values"))
        lists.targets, lists.weights = self._list("leaf_targetids"), self._list("leaf_weights")
        lists.vote_ids = range(-1, ~len(lists.targets), -1)
        lists.ids = [*range(len(nodes)), *lists.vote_ids]
        lists.trees, lists.vote_trees = bytes(len(lists.ids)), bytes(len(lists.targets))
        nodes += [[LEAF, 0, 0.0, 0, 0, 0]] * len(lists.targets)
        modes, lists.features, lists.thresholds, lists.nan_is_true, lists.trues, lists.falses = zip(*nodes)
        lists.modes = bytes(modes)
        return NativeForest(library, self._node, lists, [0.0] * self._columns, self._aggregate)

    def __call__(self, plan: Plan, x: View, /) -> View:
        scores = self._scores(plan, x)
        if self._transform.name == "NONE":
            return scores
        return cast(plan, self._transform(plan, cast(plan, scores, "float32")), x.dtype)


def _chain_members(nodes: list[list[Any]], values: Sequence[float]) -> None:
    """Make each test of membership a chain of tests of equality. The sets in `values` each end with NaN."""
    members, equal = iter(values), BRANCH.index("eq")
    for node in [node for node in nodes if node[0] == MEMBER]:
        _, feature, _, nan_is_true, true, false = node
        first = member = next(members, None)
        require(first is not None, "membership_values lacks a set for a BRANCH_MEMBER")
        while member == member and (member := next(members, nan)) == member:
            nodes.append([equal, feature, member, 0, true, false])
            false = len(nodes) - 1
        node[:] = equal, feature, first, nan_is_true, true, false
    require(next(members, None) is None, "membership_values has more sets than there are BRANCH_MEMBERs")

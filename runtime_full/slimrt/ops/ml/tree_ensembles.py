"""The three tree ensemble ops. Each turns its attributes into a Forest once, at load."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from ...arrays import Tensor
from ...markers import op
from ..shape_rules import same_dtype
from .forest import Branches, Forest, comparison
from .scores import (
    TRANSFORMS,
    as_rows,
    both_classes,
    class_labels,
    infer_classifier,
    infer_scores,
    score_transform,
    top_class,
)

if TYPE_CHECKING:
    from ...graph import Node
    from .forest import Test

    Ints = Sequence[int]
    Floats = Sequence[float]

MODES = ("BRANCH_LEQ", "BRANCH_LT", "BRANCH_GTE", "BRANCH_GT", "BRANCH_EQ", "BRANCH_NEQ", "LEAF")
MEMBER = 6
AGGREGATES = ("AVERAGE", "SUM", "MIN", "MAX")


def _floats(values: Floats, tensor: Tensor | None) -> Tensor:
    """An attribute that has a second form, `*_as_tensor`, to hold doubles."""
    return np.array(values, np.float32) if tensor is None else tensor.ravel()


def _rows(x: Tensor) -> Tensor:
    return as_rows(x, np.float64 if x.dtype == np.float64 else np.float32)


class _NamedNodes:
    """The nodes_* attributes of the two older ops, in which a node is named by its tree and its id.

    Both kernels list these attributes, as their schemas must, and hand them over through `node`.
    """

    def __init__(self, attributes: Mapping[str, Any], thresholds: Tensor) -> None:
        trees, ids, names, features, falses, trues = (
            attributes.get(f"nodes_{name}", ())
            for name in ("treeids", "nodeids", "modes", "featureids", "falsenodeids", "truenodeids")
        )
        if unknown := set(names).difference(MODES):
            raise ValueError(f"unknown branch mode {min(unknown)!r}")
        self._span = max(ids, default=0) + 1
        keys = self._keys(trees, ids)
        self._order = keys.argsort()
        self._sorted_keys = keys[self._order]
        modes = np.array([MODES.index(name) for name in names], np.uint8)
        is_leaf = modes == MODES.index("LEAF")
        children = [self.find(trees, np.where(is_leaf, ids, side)) for side in (falses, trues)]
        # A tree's root is the first node that is listed for it.
        roots = sorted(dict(zip(trees[::-1], range(len(trees))[::-1])).values())
        self.branches = Branches(
            np.array(roots, np.intp),
            np.stack(children, 1),
            is_leaf,
            np.array(features),
            thresholds,
            modes,
            {mode: comparison(mode) for mode in set(modes[~is_leaf].tolist())},
            np.array(attributes.get("nodes_missing_value_tracks_true") or [0] * len(modes), bool),
        )

    def _keys(self, trees: Ints, ids: Ints | Tensor) -> Tensor:
        return np.array(trees, np.int64) * self._span + np.array(ids, np.int64)

    def find(self, trees: Ints, ids: Ints | Tensor) -> Tensor:
        keys = self._keys(trees, ids)
        places = self._sorted_keys.searchsorted(keys)
        is_lost = (self._sorted_keys.take(places, mode="clip") != keys) | (keys // self._span != trees)
        if is_lost.any():
            raise ValueError(f"tree {trees[is_lost.argmax()]} has no node {ids[is_lost.argmax()]}")
        return self._order[places]


@op("ai.onnx.ml.TreeEnsembleRegressor", since=1, shape=infer_scores)
class TreeEnsembleRegressor:
    def __init__(
        self,
        *,
        n_targets: int = 1,
        aggregate_function: str = "SUM",
        target_treeids: Ints = (),
        target_nodeids: Ints = (),
        target_ids: Ints = (),
        target_weights: Floats = (),
        target_weights_as_tensor: Tensor | None = None,
        nodes_treeids: Ints = (),
        nodes_nodeids: Ints = (),
        nodes_modes: Sequence[str] = (),
        nodes_featureids: Ints = (),
        nodes_values: Floats = (),
        nodes_values_as_tensor: Tensor | None = None,
        nodes_truenodeids: Ints = (),
        nodes_falsenodeids: Ints = (),
        nodes_missing_value_tracks_true: Ints = (),
        nodes_hitrates: Floats = (),
        nodes_hitrates_as_tensor: Tensor | None = None,
        base_values: Floats = (),
        base_values_as_tensor: Tensor | None = None,
        post_transform: str = "NONE",
        node: Node,
    ) -> None:
        nodes = _NamedNodes(node.attributes, _floats(nodes_values, nodes_values_as_tensor))
        leaves = nodes.find(target_treeids, target_nodeids)
        weights = _floats(target_weights, target_weights_as_tensor)
        self._forest = Forest(nodes.branches, leaves, target_ids, weights, n_targets, aggregate_function)
        self._base = _floats(base_values, base_values_as_tensor)
        self._transform = score_transform(post_transform, n_targets)

    def __call__(self, x: Tensor, /) -> Tensor:
        scores = self._forest(_rows(x))
        if self._base.size:
            scores += self._base
        return self._transform(scores).astype(np.float32, copy=False)


@op("ai.onnx.ml.TreeEnsembleClassifier", since=1, shape=infer_classifier)
class TreeEnsembleClassifier:
    """With two labels and weights for only one class, whichever it is, the trees score the second label."""

    def __init__(
        self,
        *,
        classlabels_int64s: Ints = (),
        classlabels_strings: Sequence[str] = (),
        class_treeids: Ints = (),
        class_nodeids: Ints = (),
        class_ids: Ints = (),
        class_weights: Floats = (),
        class_weights_as_tensor: Tensor | None = None,
        nodes_treeids: Ints = (),
        nodes_nodeids: Ints = (),
        nodes_modes: Sequence[str] = (),
        nodes_featureids: Ints = (),
        nodes_values: Floats = (),
        nodes_values_as_tensor: Tensor | None = None,
        nodes_truenodeids: Ints = (),
        nodes_falsenodeids: Ints = (),
        nodes_missing_value_tracks_true: Ints = (),
        nodes_hitrates: Floats = (),
        nodes_hitrates_as_tensor: Tensor | None = None,
        base_values: Floats = (),
        base_values_as_tensor: Tensor | None = None,
        post_transform: str = "NONE",
        node: Node,
    ) -> None:
        self._labels = class_labels(classlabels_int64s, classlabels_strings)
        self._post_transform = post_transform
        self._transform = score_transform(post_transform)
        nodes = _NamedNodes(node.attributes, _floats(nodes_values, nodes_values_as_tensor))
        leaves = nodes.find(class_treeids, class_nodeids)
        weights = _floats(class_weights, class_weights_as_tensor)
        scored = set(class_ids)
        self._lone_class = scored.pop() if (len(self._labels), len(scored)) == (2, 1) else None
        # The score is a margin where a leaf is negative, or where the transform makes a probability of it.
        squashes = ("LOGISTIC",) if self._lone_class == 0 else ("LOGISTIC", "SOFTMAX", "SOFTMAX_ZERO")
        self._is_probability = post_transform not in squashes and bool((weights >= 0).all())
        columns = 1 if self._lone_class == 0 else len(self._labels)
        self._forest = Forest(nodes.branches, leaves, class_ids, weights, columns)
        base = _floats(base_values, base_values_as_tensor)
        self._base = np.concatenate((base, np.zeros(columns, base.dtype)))[:columns]

    def __call__(self, x: Tensor, /) -> tuple[Tensor, Tensor]:
        scores = self._forest(_rows(x))
        scores += self._base
        if self._lone_class is not None and self._is_probability:
            winners = scores[:, self._lone_class] > 0.5
        elif self._lone_class == 0:
            winners = scores[:, 0] > 0
        else:
            winners = top_class(scores, self._post_transform)
        if self._lone_class == 0:
            scores = both_classes(scores, self._post_transform, is_probability=self._is_probability)
        else:
            scores = self._transform(scores)
        return self._labels.take(winners), scores.astype(np.float32, copy=False)


def _membership(nodes: Tensor, values: Tensor) -> Test:
    """The test for `nodes`, whose sets follow one another in `values`, each ended by NaN."""
    is_end = np.isnan(values)
    sets = is_end.cumsum()[~is_end]
    if is_end.sum() + (not is_end[-1:].all()) != len(nodes):
        raise ValueError(f"membership_values does not hold {len(nodes)} sets, one for each BRANCH_MEMBER")
    # Complex numbers sort as pairs, so one binary search finds a node and a value together.
    members = np.sort(np.append(nodes[sets] + 1j * values[~is_end].astype(np.float64), -1))

    def is_member(features: Tensor, thresholds: Tensor, at: Tensor) -> Tensor:
        pairs = at + 1j * features.astype(np.float64)
        return members.take(members.searchsorted(pairs), mode="clip") == pairs

    return is_member


def _named(code: int, attribute: str, names: Sequence[str]) -> str:
    if not 0 <= code < len(names):
        raise ValueError(f"unknown {attribute} {code}")
    return names[code]


@op("ai.onnx.ml.TreeEnsemble", since=5, shape=same_dtype)
class TreeEnsemble:
    def __init__(
        self,
        *,
        tree_roots: Ints,
        nodes_modes: Tensor,
        nodes_featureids: Ints,
        nodes_splits: Tensor,
        nodes_truenodeids: Ints,
        nodes_trueleafs: Ints,
        nodes_falsenodeids: Ints,
        nodes_falseleafs: Ints,
        leaf_targetids: Ints,
        leaf_weights: Tensor,
        membership_values: Tensor | None = None,
        nodes_missing_value_tracks_true: Ints = (),
        nodes_hitrates: Tensor | None = None,
        n_targets: int = 1,
        aggregate_function: int = 1,
        post_transform: int = 0,
    ) -> None:
        # Here leaves are numbered apart from branches. In the forest they come after them.
        count, leaves = len(nodes_modes), len(leaf_targetids)
        ids = np.array([nodes_falsenodeids, nodes_truenodeids], np.intp).T
        to_leaf = np.array([nodes_falseleafs, nodes_trueleafs], bool).T
        roots = np.array(tree_roots, np.intp)
        if ((ids < 0) | (ids >= np.where(to_leaf, leaves, count))).any() or (roots // count).any():
            raise ValueError("a root or a branch points to a node that does not exist")

        def padded(table: Any) -> Tensor:
            return np.pad(table, [(0, leaves)] + [(0, 0)] * (np.ndim(table) - 1))

        tests = {mode: comparison(mode) for mode in set(nodes_modes.tolist()) - {MEMBER}}
        if (with_sets := np.flatnonzero(nodes_modes == MEMBER)).size:
            tests[MEMBER] = _membership(with_sets, _floats((), membership_values))
        branches = Branches(
            roots,
            padded(ids + count * to_leaf),
            np.arange(count + leaves) >= count,
            padded(nodes_featureids),
            padded(nodes_splits),
            padded(nodes_modes),
            tests,
            padded(nodes_missing_value_tracks_true or [0] * count) != 0,
        )
        aggregate = _named(aggregate_function, "aggregate_function", AGGREGATES)
        transform = _named(post_transform, "post_transform", TRANSFORMS)
        places = np.arange(count, count + leaves)
        self._forest = Forest(branches, places, leaf_targetids, leaf_weights, n_targets, aggregate)
        self._transform = score_transform(transform)

    def __call__(self, x: Tensor, /) -> Tensor:
        return self._transform(self._forest(_rows(x))).astype(x.dtype, copy=False)

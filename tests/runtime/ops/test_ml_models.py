"""Trees, linear models and SVMs from hand-made attributes, for the conventions that exporters leave alone."""

import tracemalloc

import numpy as np
import pytest
from onnx import numpy_helper

from slimrt.errors import InvalidArgument, InvalidGraph
from tests.support.models import single_op
from tests.support.native import needs_native, plain_session
from tests.support.oracle import assert_same, run_onnxruntime, run_slimrt, session
from tests.support.plain import assert_both_match_onnxruntime, run_both_ways

MODES = ["BRANCH_LEQ", "BRANCH_LT", "BRANCH_GTE", "BRANCH_GT", "BRANCH_EQ", "BRANCH_NEQ"]
TRANSFORMS = ["NONE", "SOFTMAX", "LOGISTIC", "SOFTMAX_ZERO", "PROBIT"]
FEATURES = 4


def rows(count=40, dtype=np.float32, nan=False):
    """Small whole numbers, so that features often equal thresholds."""
    values = np.random.default_rng(0).integers(-3, 4, (count, FEATURES)).astype(dtype)
    return np.where(nan & (values == 3), np.nan, values).astype(dtype)


def forest(prefix, targets, modes=("BRANCH_LEQ",), lowest=0.0, one_target_a_leaf=False, trees=5):
    """Attributes of lopsided trees, deep enough that some walkers are set aside while others go on."""
    rng = np.random.default_rng(1)
    nodes, leaves = [], []
    for tree in range(trees):
        tips, branches = [0], {}
        for first_child in range(1, 4 * tree * 2, 2):  # the first tree is a lone leaf
            branches[tips.pop(-1 if rng.random() < 0.8 else 0)] = first_child
            tips += [first_child, first_child + 1]
        for node in sorted([*tips, *branches]):
            child = branches.get(node)
            mode = str(rng.choice(modes)) if child else "LEAF"
            test = int(rng.integers(FEATURES)), float(rng.integers(-3, 3)), int(rng.integers(2))
            nodes.append((tree, node, mode, child or 0, child + 1 if child else 0, *test))
        for leaf in sorted(tips):
            for target in [targets[len(leaves) % len(targets)]] if one_target_a_leaf else targets:
                leaves.append((tree, leaf, target, rng.uniform(lowest, 0.19)))
    names = "treeids nodeids modes truenodeids falsenodeids featureids values missing_value_tracks_true"
    attributes = {f"nodes_{name}": column for name, column in zip(names.split(), zip(*nodes))}
    names = "treeids nodeids ids weights"
    return attributes | {f"{prefix}_{name}": column for name, column in zip(names.split(), zip(*leaves))}


def ml_op(op, x, opset=3, **attributes):
    outputs = 2 if op.endswith("Classifier") else 1
    return single_op(f"ai.onnx.ml.{op}", [x], opset=opset, outputs=outputs, **attributes)


def regressor(x, targets=1, **changes):
    return ml_op(
        "TreeEnsembleRegressor", x, **forest("target", range(targets)) | {"n_targets": targets} | changes
    )


@pytest.mark.parametrize("modes", [*([mode] for mode in MODES), MODES], ids="+".join)
@pytest.mark.parametrize("nan", [False, True])
def test_branch_modes(modes, nan):
    assert_both_match_onnxruntime(*regressor(rows(nan=nan), **forest("target", [0], modes)))


@pytest.mark.parametrize("aggregate", ["SUM", "AVERAGE", "MIN", "MAX"])
@pytest.mark.parametrize(("targets", "one_target_a_leaf"), [(1, False), (3, False), (3, True), (7, True)])
def test_aggregates(aggregate, targets, one_target_a_leaf):
    trees = forest("target", range(targets), lowest=-0.2, one_target_a_leaf=one_target_a_leaf)
    # onnxruntime drops the base value of a target that no leaf reached.
    base = None if one_target_a_leaf else [0.5 * target + 1 for target in range(targets)]
    assert_both_match_onnxruntime(
        *regressor(rows(), targets, aggregate_function=aggregate, base_values=base, **trees)
    )


@pytest.mark.parametrize("transform", TRANSFORMS)
@pytest.mark.parametrize("targets", [1, 3])
def test_regressor_transforms(transform, targets):
    assert_both_match_onnxruntime(*regressor(rows(), targets, post_transform=transform), atol=2e-4)


@pytest.mark.parametrize("x", [rows(0), rows(1), rows(9000)], ids=lambda x: str(x.shape))
def test_any_number_of_rows_gives_the_bits_of_adding_trees_in_order(x):
    model, feed = regressor(x, **forest("target", [0], trees=12))
    assert_both_match_onnxruntime(model, feed, rtol=0, atol=0)


def test_double_thresholds_are_not_rounded():
    trees = forest("target", [0])
    thresholds = numpy_helper.from_array(np.array(trees.pop("nodes_values")) - 1e-12)
    x = rows(dtype=np.float64)
    model = ml_op("TreeEnsembleRegressor", x, n_targets=1, nodes_values_as_tensor=thresholds, **trees)
    assert_both_match_onnxruntime(*model)


@pytest.mark.parametrize("transform", TRANSFORMS[:4])
@pytest.mark.parametrize("lowest", [0.0, -0.2], ids=["probabilities", "margins"])
@pytest.mark.parametrize(
    ("labels", "class_ids", "base"),
    [(2, [0], None), (2, [0], [0.1]), (2, [1], None), (3, [0, 1, 2], [0.1, 0, 0.2])],
    ids=str,
)
def test_classifier_conventions(labels, class_ids, base, lowest, transform):
    attributes = {
        "classlabels_strings": ["z", "y", "x"][:labels],
        "base_values": base,
        "post_transform": transform,
    }
    trees = forest("class", class_ids, lowest=lowest)
    model = ml_op("TreeEnsembleClassifier", rows(dtype=np.int64), **attributes, **trees)
    (winners, scores), expected = run_both_ways(*model), run_onnxruntime(*model)
    assert_same(scores, expected[1])
    if labels == 2 and lowest == 0 and transform != "NONE":  # onnxruntime's can contradict its scores
        expected[0] = np.array(["z", "y"], object)[scores.argmax(1)]
    if (class_ids, transform) == ([1], "SOFTMAX_ZERO"):  # the first class scores 0, so it has no chance
        expected[0][:] = "y"
    assert_same(winners, expected[0])


@pytest.mark.parametrize("op", ["LinearClassifier", "SVMClassifier"])
def test_softmax_zero_gives_no_label_to_a_class_with_no_chance(op):
    attributes = {"coefficients": [0.0, -2.0, -1.0], "classlabels_ints": [0, 1, 2]}
    model = ml_op(op, np.float32([[1]]), opset=1, post_transform="SOFTMAX_ZERO", **attributes)
    labels, scores = run_both_ways(*model)
    assert labels.tolist() == scores.argmax(1).tolist() == [2]


def tree_ensemble(targets, aggregate=1, transform=0):
    return ml_op(
        "TreeEnsemble",
        rows(nan=True),
        opset=5,
        n_targets=targets,
        aggregate_function=aggregate,
        post_transform=transform,
        tree_roots=[0, 2],
        nodes_modes=numpy_helper.from_array(np.uint8([0, 6, 6])),
        nodes_featureids=[0, 1, 2],
        nodes_splits=numpy_helper.from_array(np.float32([0, 0, 0])),
        nodes_missing_value_tracks_true=[1, 0, 1],
        nodes_truenodeids=[1, 1, 3],
        nodes_trueleafs=[0, 1, 1],
        nodes_falsenodeids=[0, 2, 4],
        nodes_falseleafs=[1, 1, 1],
        membership_values=numpy_helper.from_array(np.float32([2, -1, np.nan, 1, 0, -3, np.nan])),
        leaf_targetids=[leaf % targets for leaf in range(5)],
        leaf_weights=numpy_helper.from_array(np.float32([1, -2, 3, 0.5, -0.25])),
    )


@pytest.mark.parametrize("aggregate", range(4))
@pytest.mark.parametrize("targets", [1, 2])
def test_tree_ensemble_with_sets(aggregate, targets):
    assert_both_match_onnxruntime(*tree_ensemble(targets, aggregate))


def test_tree_ensemble_numbers_its_transforms_as_the_specification_does():
    raw, softmax, logistic = (run_both_ways(*tree_ensemble(2, transform=code))[0] for code in range(3))
    np.testing.assert_allclose(softmax, np.exp(raw) / np.exp(raw).sum(1, keepdims=True), rtol=1e-5)
    np.testing.assert_allclose(logistic, 1 / (1 + np.exp(-raw)), rtol=1e-5)


def test_of_two_scored_classes_the_higher_wins():
    model = ml_op("TreeEnsembleClassifier", rows(), classlabels_int64s=[5, 7], **forest("class", [0, 1]))
    labels, scores = run_both_ways(*model)
    np.testing.assert_array_equal(labels, np.where(scores[:, 0] >= scores[:, 1], 5, 7))


STUMP = {
    "nodes_treeids": [0, 0, 0],
    "nodes_nodeids": [0, 1, 2],
    "nodes_modes": ["BRANCH_LEQ", "LEAF", "LEAF"],
    "nodes_featureids": [0, 0, 0],
    "nodes_values": [0.0, 0.0, 0.0],
    "nodes_truenodeids": [1, 0, 0],
    "nodes_falsenodeids": [2, 0, 0],
    "target_treeids": [0, 0],
    "target_nodeids": [1, 2],
    "target_ids": [0, 0],
    "target_weights": [1.0, 2.0],
}


@pytest.mark.parametrize(
    ("change", "error", "message"),
    [
        ({"nodes_truenodeids": [0, 0, 0]}, InvalidGraph, "cycle"),
        ({"nodes_truenodeids": [7, 0, 0]}, InvalidGraph, "tree 0 has no node 7"),
        ({"nodes_modes": ["BRANCH_MAYBE", "LEAF", "LEAF"]}, InvalidGraph, "BRANCH_MAYBE"),
        ({"nodes_values": [0.0]}, InvalidGraph, "differ in length"),
        ({"nodes_featureids": [-1, 0, 0]}, InvalidGraph, "negative"),
        ({"target_ids": [0, 1]}, InvalidGraph, "target"),
        ({"post_transform": "CUBE"}, InvalidGraph, "CUBE"),
        ({"nodes_featureids": [9, 0, 0]}, InvalidArgument, "feature 9"),
    ],
)
def test_malformed_trees_are_named(change, error, message):
    with pytest.raises(error, match=message):
        run_slimrt(*ml_op("TreeEnsembleRegressor", rows(), n_targets=1, **STUMP | change))


@needs_native
@pytest.mark.parametrize(
    ("change", "error", "message"),
    [
        ({"nodes_truenodeids": [0, 0, 0]}, InvalidGraph, "do not fit together"),
        ({"nodes_truenodeids": [7, 0, 0]}, InvalidGraph, "do not fit together"),
        ({"nodes_nodeids": [0, 1, 1]}, InvalidGraph, "do not fit together"),
        ({"target_nodeids": [1, -(2**63)]}, InvalidGraph, "do not fit together"),
        ({"target_ids": [0, 1]}, InvalidGraph, "targets"),
        ({"nodes_modes": ["BRANCH_MAYBE", "LEAF", "LEAF"]}, InvalidGraph, "BRANCH_MAYBE"),
        ({"nodes_values": [0.0]}, InvalidGraph, "differ in length"),
        ({"target_weights": [0.0]}, InvalidGraph, "differ in length"),
        ({"nodes_featureids": [-1, 0, 0]}, InvalidGraph, "negative"),
        ({"nodes_featureids": [2**62, 0, 0]}, InvalidArgument, f"feature {2**62}"),
    ],
)
def test_malformed_trees_never_reach_the_walk_in_c(change, error, message):
    model, feed = ml_op("TreeEnsembleRegressor", rows(), n_targets=1, **STUMP | change)
    with pytest.raises(error, match=message):
        plain_session(model).run(None, feed)


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("threshold", [-np.inf, -0.0, 1e-45, np.inf, np.nan])
def test_special_thresholds_and_features(mode, threshold):
    x = np.float32([[-np.inf], [-1e-45], [-0.0], [0], [1e-45], [3e38], [np.inf], [np.nan]])
    change = {"nodes_modes": [mode, "LEAF", "LEAF"], "nodes_values": [threshold, 0.0, 0.0]}
    assert_both_match_onnxruntime(*ml_op("TreeEnsembleRegressor", x, n_targets=1, **STUMP | change))


@needs_native
def test_threads_give_the_same_bits():
    model, feed = regressor(rows(3000, nan=True), 3, **forest("target", range(3), MODES, trees=19))
    assert_same(plain_session(model, threads=3).run(None, feed), run_slimrt(model, feed), 0, 0)


def test_memory_does_not_grow_with_rows_times_trees():
    model, feed = regressor(rows(40_000), **forest("target", [0], trees=25))
    ready = session(model)
    tracemalloc.start()
    ready.run(None, feed)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 40_000 * 25 * 4


def floats(count):
    return np.random.default_rng(count).uniform(-0.1, 0.1, count).tolist()


@pytest.mark.parametrize("transform", TRANSFORMS[:4])
@pytest.mark.parametrize(("columns", "labels"), [(1, [5, 3]), (2, [5, 3]), (3, [5, 3, 9])], ids=str)
def test_linear_models(columns, labels, transform):
    weights = {
        "coefficients": floats(columns * FEATURES),
        "intercepts": floats(columns),
        "post_transform": transform,
    }
    assert_both_match_onnxruntime(*ml_op("LinearClassifier", rows(), classlabels_ints=labels, **weights))
    assert_both_match_onnxruntime(*ml_op("LinearRegressor", rows(), targets=columns, **weights))


@pytest.mark.parametrize("transform", TRANSFORMS[:3])
@pytest.mark.parametrize(
    ("classes", "form"),
    [(2, "votes"), (2, "probabilities"), (4, "votes"), (4, "probabilities"), (4, "linear")],
)
def test_svm_classifier(classes, form, transform):
    duels, vectors = classes * (classes - 1) // 2, 3 * classes
    attributes = {"coefficients": floats(classes * FEATURES), "rho": floats(1)}
    if form != "linear":
        attributes = {
            "coefficients": floats((classes - 1) * vectors),
            "rho": floats(duels),
            "vectors_per_class": [3] * classes,
            "support_vectors": floats(vectors * FEATURES),
            "kernel_type": "POLY",
        }
    if form == "probabilities":
        attributes |= {"prob_a": [-2.0] * duels, "prob_b": floats(duels)}
    attributes |= {"classlabels_ints": range(classes, 0, -1), "kernel_params": [2.0, 0.5, 3.0]}
    assert_both_match_onnxruntime(*ml_op("SVMClassifier", rows(), post_transform=transform, **attributes))


def test_many_rows_meet_many_support_vectors_in_blocks():
    vectors = {"n_supports": 301, "support_vectors": floats(301 * FEATURES), "coefficients": floats(301)}
    kernel = {"kernel_type": "RBF", "kernel_params": [0.1, 0.0, 0.0], "rho": [0.5]}
    assert_both_match_onnxruntime(*ml_op("SVMRegressor", rows(2000), **vectors, **kernel))


@pytest.mark.parametrize("one_class", [0, 1])
@pytest.mark.parametrize("vectors", [0, 5])
def test_svm_regressor(vectors, one_class):
    model, feed = ml_op(
        "SVMRegressor",
        rows(),
        n_supports=vectors,
        support_vectors=floats(vectors * FEATURES) or None,
        coefficients=floats(vectors or FEATURES),
        rho=[0.01],
        kernel_type="SIGMOID",
        kernel_params=[0.7, 0.1, 0.0],
        one_class=one_class,
    )
    assert_both_match_onnxruntime(model, feed)

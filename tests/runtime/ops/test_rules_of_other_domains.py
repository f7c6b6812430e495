"""The shape rules of ai.onnx.ml and com.microsoft agree with what really runs."""

import numpy as np
import pytest

from slimrt.formats.detection import read_model
from tests.runtime.engine.test_soundness import wrong_however_declared, wrongly_inferred
from tests.runtime.ops import (
    test_block_quantized,
    test_contrib,
    test_ml_features,
    test_ml_models,
    test_qlinear,
)
from tests.support.graphs import optimise
from tests.support.models import parse, single_op
from tests.support.native import native_session, needs_native
from tests.support.oracle import assert_same, run_onnxruntime, session
from tests.support.tensors import sample
from tests.support.variations import runs, varied_feeds, without_shapes

X, WORDS = test_ml_features.X, test_ml_features.WORDS


def ml_op(op, x, opset=3, **attributes):
    return single_op(f"ai.onnx.ml.{op}", [x], opset=opset, **attributes)


def classifiers(labels):
    numbers = "classlabels_strings" if isinstance(labels[0], str) else "classlabels_ints"
    linear = {numbers: labels, "coefficients": [0.5, -1.0, 2.0] * len(labels), "outputs": 2}
    trees = test_ml_models.forest("class", range(len(labels))) | {numbers.replace("ints", "int64s"): labels}
    yield ml_op("LinearClassifier", X.astype(np.float64), **linear)
    yield ml_op("SVMClassifier", X, **linear, post_transform="PROBIT")
    yield ml_op("TreeEnsembleClassifier", test_ml_models.rows(3, np.float64), outputs=2, **trees)


def unwrapped(cases):
    return [getattr(case, "values", case) for case in cases]


CASES = [
    *[
        single_op(f"ai.onnx.ml.{op}", inputs, opset=4, **attributes)
        for op, inputs, attributes in test_ml_features.CASES
    ],
    *[ml_op("LabelEncoder", x, 1, classes_strings=["a"]) for x in (WORDS, np.int64([0, 1]))],
    *classifiers([4, 7]),
    *classifiers(["a", "b", "c"]),
    ml_op("LinearRegressor", X.astype(np.int64), coefficients=[1.0] * 6, targets=2),
    ml_op("SVMRegressor", X, coefficients=[1.0] * 3, one_class=1),
    ml_op(
        "TreeEnsembleRegressor", test_ml_models.rows(3, np.float64), **test_ml_models.forest("target", [0])
    ),
    *[single_op("com.microsoft.MurmurHash3", [WORDS], opset=1, positive=flag) for flag in (0, 1)],
    single_op("com.microsoft.Tokenizer", [WORDS], opset=1, mark=0, mincharnum=1, pad_value="", tokenexp="."),
    single_op(
        "com.microsoft.MatMulBnb4",
        [sample((2, 4)), sample((32,), "uint8"), sample((4,))],
        opset=1,
        K=16,
        N=4,
        block_size=16,
        quant_type=1,
        transB=0,
    ),
    single_op("SimplifiedLayerNormalization", [X, sample((3,), "float16")], opset=17),
    *unwrapped(test_contrib.CASES),
    *unwrapped(test_block_quantized.CASES),
    *unwrapped(test_qlinear.cases(np.uint8)),
]


def inferred_outputs(model):
    loaded = read_model(model.SerializeToString())
    optimise(loaded, 0)
    return [(value.dtype, value.shape) for value in loaded.graph.outputs]


@pytest.mark.parametrize(("model", "feed"), CASES, ids=[model.graph.name for model, _ in CASES])
def test_what_is_inferred_holds(model, feed):
    assert inferred_outputs(model)[0][0]
    assert not wrong_however_declared(model.SerializeToString(), feed)


def test_ml_rules_hold_on_other_shapes():
    checked = 0
    for model, feed in CASES:
        if model.graph.node[0].domain == "ai.onnx.ml":
            source = without_shapes(model.SerializeToString())
            for varied in varied_feeds(feed):
                if runs(source, varied):
                    assert not wrong_however_declared(source, varied), model.graph.name
                    checked += 1
    assert checked > 150


@pytest.mark.parametrize(
    ("node", "dtype"),
    [
        ("DictVectorizer<int64_vocabulary = [5, 1]>", "float32"),
        ("CastMap", "float32"),
        ('CastMap<cast_to = "TO_INT64">', "int64"),
        ('CastMap<cast_to = "TO_STRING">', "string"),
    ],
)
def test_maps_to_tensors(node, dtype):
    model = parse(f"g (map(int64, float) x) => (y) {{ y = ai.onnx.ml.{node}(x) }}")
    assert inferred_outputs(model)[0][0] == dtype
    assert not wrongly_inferred(model.SerializeToString(), [{"x": {5: 2.5, 2: 1.0}}])


@pytest.mark.parametrize(
    ("maker", "dtype"),
    [("SplitToSequence(x)", "float32"), ("SequenceConstruct(x, x)", "float32"), ("Identity(given)", None)],
)
def test_a_sequence_has_no_dtype_but_its_tensors_may(maker, dtype):
    model = parse(f"""g (float[4, 3] x, seq(float[4, 3]) given, int64 at) => (parts, same, part) {{
        parts = {maker}
        same = OptionalGetElement(given)
        part = SequenceAt(parts, at)
    }}""")
    assert inferred_outputs(model) == [(None, None), (None, None), (dtype, None)]


@pytest.mark.parametrize(
    ("op", "inputs", "keywords"),
    [
        ("com.microsoft.EmbedLayerNormalization", [np.int32([[0]])], {"opset": 1}),
        ("com.microsoft.EmbedLayerNormalization", [np.int32([[0]]), None, X[0]], {"opset": 1}),
        ("com.microsoft.QEmbedLayerNormalization", [np.int32([[0]])], {"opset": 1}),
        ("HannWindow", [np.int64(3)], {"opset": 17, "output_datatype": 0}),
        ("Pack", [np.uint8([1])], {"opset": 29, "bits": 2, "output_type": 99}),
    ],
)
def test_a_node_that_cannot_run_still_loads(op, inputs, keywords):
    model, feed = single_op(op, inputs, **keywords)
    assert session(model).get_outputs()
    assert not runs(model, feed)


@needs_native
def test_what_follows_a_scaler_runs_natively():
    text = """g (float[n, 3] x) => (float[n, 8] y) {
        scaled = ai.onnx.ml.Scaler<offset = [1.0, 2.0, 3.0], scale = [0.5, 2.0, 1.0]>(x)
        product = MatMul(scaled, w)
        y = Relu(product)
    }"""
    model = parse(text, weights={"w": sample((3, 8))})
    native, provider = native_session(model, level=0)
    assert_same(native.run(None, {"x": X}), run_onnxruntime(model, {"x": X}))
    assert provider.ran == {"ai.onnx.ml.Scaler": 1, "MatMul": 1, "Relu": 1}

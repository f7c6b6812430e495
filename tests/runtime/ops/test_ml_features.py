"""Scalers, encoders, maps, hashes and distances."""

import numpy as np
import pytest
from onnx import numpy_helper

from slimrt.errors import Fail, InvalidArgument
from tests.support.models import parse, single_op
from tests.support.oracle import assert_matches_onnxruntime, run_slimrt
from tests.support.plain import assert_both_match_onnxruntime, run_both_ways

X = np.float32([[1, -2, 0], [0, 0, 0], [-4, -2, -1], [2.5, 7, 1]])
HOLES = np.where(X == 0, np.float32("nan"), X)
WORDS = np.array([["a", "né", ""], ["zebra", "a", "longer than a block"]], object)
NUMBERS = np.int64([[3, -1, 2**62], [0, 3, 7]])
tensor = numpy_helper.from_array

CASES = [
    *[
        ("Scaler", [X.astype(dtype)], {"offset": [1.0, 2.0, 0.1], "scale": [2.0, 0.3, 1.0]})
        for dtype in "fdil"
    ],
    ("Scaler", [X[0]], {"offset": [1.5], "scale": [2.0]}),
    ("Imputer", [HOLES], {"imputed_value_floats": [1.0, 2.0, 3.0], "replaced_value_float": np.nan}),
    ("Imputer", [X], {"imputed_value_floats": [9.0], "replaced_value_float": -2.0}),
    ("Imputer", [NUMBERS], {"imputed_value_int64s": [7, 8, 9], "replaced_value_int64": 3}),
    ("Binarizer", [X], {"threshold": 1.0}),
    *[("Normalizer", [x], {"norm": norm}) for norm in ("MAX", "L1", "L2") for x in (X, X[0], NUMBERS % 9)],
    ("ArrayFeatureExtractor", [X, np.int64([[2], [0]])], {}),
    ("ArrayFeatureExtractor", [X[0], np.int64(1)], {}),
    ("ArrayFeatureExtractor", [WORDS[None], np.int64([1, 1])], {}),
    ("FeatureVectorizer", [X, X, X], {"inputdimensions": [2, 5, 3]}),
    ("FeatureVectorizer", [NUMBERS[1]], {"inputdimensions": [3]}),
    *[
        ("CategoryMapper", [x], {"cats_strings": ["a", "", "b"], "cats_int64s": [7, 3, 1]})
        for x in (WORDS, NUMBERS)
    ],
    ("LabelEncoder", [WORDS], {"keys_strings": ["a", "né"], "values_floats": [1.5, 2.5]}),
    ("LabelEncoder", [np.array("a", object)], {"keys_strings": ["a"], "values_strings": ["b"]}),
    ("LabelEncoder", [NUMBERS], {"keys_int64s": [2**62, 2**62 + 1, 3], "values_strings": ["x", "y", "z"]}),
    ("LabelEncoder", [HOLES], {"keys_floats": [np.nan, 1.0, -2.0], "values_int64s": [4, 5, 6]}),
    (
        "LabelEncoder",
        [X.astype(np.float64)],
        {
            "keys_tensor": tensor(np.float64([2.5, 0])),
            "values_tensor": tensor(np.float64([0.1, 0.2])),
            "default_tensor": tensor(np.float64([0.3])),
        },
    ),
    ("OneHotEncoder", [WORDS], {"cats_strings": ["zebra", "a"]}),
    *[("OneHotEncoder", [x], {"cats_int64s": [7, 2, 0]}) for x in (NUMBERS, X, X[:0])],
]


@pytest.mark.parametrize(("op", "inputs", "attributes"), CASES)
def test_ml_op(op, inputs, attributes):
    is_wide = op == "Scaler" and inputs[0].dtype == np.float64
    (assert_matches_onnxruntime if is_wide else assert_both_match_onnxruntime)(
        *single_op(f"ai.onnx.ml.{op}", inputs, opset=4, **attributes)
    )


@pytest.mark.parametrize("x", [WORDS, np.int64([1, 0, 5, -1])])
def test_first_label_encoder_maps_positions(x):
    assert_both_match_onnxruntime(
        *single_op("ai.onnx.ml.LabelEncoder", [x], opset=1, classes_strings=["zebra", "a"])
    )


@pytest.mark.parametrize(
    "labels", [{"classlabels_strings": ["c", "a", "b"]}, {"classlabels_int64s": [9, -1, 3]}]
)
@pytest.mark.parametrize("x", [X, X[0], X[:0]])
def test_zip_map(x, labels):
    assert_both_match_onnxruntime(*single_op("ai.onnx.ml.ZipMap", [x], opset=1, **labels))


@pytest.mark.parametrize(
    ("entries", "result", "node"),
    [
        ({"b": 2.5, "z": 1.0}, "float", 'DictVectorizer<string_vocabulary = ["a", "b"]>'),
        ({5: 2.5}, "float", "DictVectorizer<int64_vocabulary = [5, 1]>"),
        *[
            ({3: 2.75, 1: -1.5, 9: 4.0}, result, f'CastMap<cast_to = "TO_{result.upper()}", {form}>')
            for result in ("float", "int64", "string")
            for form in ('map_form = "DENSE"', 'map_form = "SPARSE", max_map = 5')
        ],
    ],
)
def test_maps_to_tensors(entries, result, node):
    key = "string" if "b" in entries else "int64"
    model = parse(f"g (map({key}, float) x) => ({result}[1, ?] y) {{ y = ai.onnx.ml.{node}(x) }}")
    assert_both_match_onnxruntime(model, {"x": entries})


@pytest.mark.parametrize("dtype", ["double", "int64", "string"])
def test_a_vectorized_dict_has_the_type_of_its_values(dtype):
    node = 'ai.onnx.ml.DictVectorizer<string_vocabulary = ["a", "b"]>'
    model = parse(f"g (map(string, {dtype}) x) => ({dtype}[1, 2] y) {{ y = {node}(x) }}")
    value, absent = {"double": (0.1, 0), "int64": (2**62 + 1, 0), "string": ("text", "")}[dtype]
    assert run_both_ways(model, {"x": {"b": value}})[0].tolist() == [[absent, value]]


@pytest.mark.parametrize("x", [WORDS, NUMBERS, NUMBERS.astype(np.int32), X])
@pytest.mark.parametrize("attributes", [{}, {"seed": 42, "positive": 0}])
def test_murmur_hash(x, attributes):
    assert_both_match_onnxruntime(*single_op("com.microsoft.MurmurHash3", [x], opset=1, **attributes))


@pytest.mark.parametrize("metric", ["euclidean", "sqeuclidean"])
@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_cdist(dtype, metric):
    inputs = [X.astype(dtype), X[:2].astype(dtype)]
    assert_matches_onnxruntime(*single_op("com.microsoft.CDist", inputs, opset=1, metric=metric))


@pytest.mark.parametrize(
    ("op", "inputs", "attributes", "error", "message"),
    [
        ("OneHotEncoder", [WORDS], {"cats_strings": ["a"], "zeros": 0}, Fail, "unknown category 'né'"),
        ("ArrayFeatureExtractor", [X, np.int64([3])], {}, InvalidArgument, "3 features"),
        ("ZipMap", [X], {"classlabels_int64s": [1]}, Fail, "1 labels"),
        ("Normalizer", [X], {"norm": "L3"}, Fail, "L3"),
    ],
)
def test_bad_input_is_named(op, inputs, attributes, error, message):
    with pytest.raises(error, match=message):
        run_slimrt(*single_op(f"ai.onnx.ml.{op}", inputs, opset=1, **attributes))

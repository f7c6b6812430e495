"""Elementwise ops, reductions, products and indexing on the dtypes and options of last resorts."""

import numpy as np
import pytest

from tests.support.last_resorts import assert_as_numpy, assert_refused, int64s, numbers, run_op
from tests.support.native import needs_native

pytestmark = needs_native

SPECIAL = [0.0, -0.0, 1.0, -1.0, 0.5, 1e-30, -1e-9, 30.0, -50.0, 1e22, np.inf, -np.inf, np.nan]
RARE = "Tan Asin Acos Atan Sinh Cosh Asinh Acosh Atanh Expm1 Log1p Celu ThresholdedRelu Shrink IsInf"
COMMON = "Abs Ceil Cos Elu Erf Exp Floor HardSigmoid LeakyRelu Log Neg Relu Round Sigmoid Sign Sin Sqrt Tanh"
WIDE = ["float64", "int8", "int32", "uint64"]


@pytest.mark.parametrize(
    ("op", "dtype"),
    [(op, "float32") for op in RARE.split()] + [(op, "float64") for op in f"{RARE} {COMMON}".split()],
)
def test_function_of_one(op, dtype):
    x = np.concatenate([SPECIAL, numbers(50, dtype="float64") * 2]).astype(dtype)
    assert_as_numpy(op, x, opset=29, tolerance=(1e-5 if dtype == "float32" else 1e-13, 1e-40))


@pytest.mark.parametrize(
    ("op", "options"),
    [(op, {}) for op in ("Add", "Div", "Max", "Mean", "PRelu", "Pow", "Mod")] + [("Mod", {"fmod": 1})],
)
def test_function_of_two_doubles(op, options):
    x = np.concatenate([SPECIAL, [2, -3, 7.25, -0.3]])
    assert_as_numpy(op, x[:, None] + 0 * np.zeros_like(x), x, **options)


@pytest.mark.parametrize("op", ["Add", "Sub", "Mul", "Div", "Mod", "Max", "Min", "BitwiseXor", "Less", "Pow"])
def test_unsigned_numbers_use_their_top_bit(op):
    x = np.uint64([1, 2, 63, 2**63 - 1, 2**63 + 5, 2**64 - 1])
    assert_as_numpy(op, x[:, None], x[:3] if op == "Pow" else x)


@pytest.mark.parametrize(
    ("base", "exponent"), [("float32", "int64"), ("int32", "int32"), ("int64", "float32")]
)
def test_pow_of_mixed_types(base, exponent):
    assert_as_numpy("Pow", np.array([[-3], [-1], [1], [7]], base), np.array([-2, -1, 0, 1, 5], exponent))


def test_a_whole_power_of_an_integer_is_not_cut_short():
    assert run_op("Pow", np.int32([2, 4, 9, 100]), np.float32(1.5))[0].tolist() == [2, 8, 27, 1000]


@pytest.mark.parametrize("op", ["Sum", "Mean", "Max", "Min"])
@pytest.mark.parametrize("dtype", ["float32", "float64"])
def test_any_number_of_operands(op, dtype):
    shapes = [(3,), (), (2, 1), (1, 1, 1)] * 5
    for count in 1, 7, 8, 20:
        assert_as_numpy(
            op, *[numbers(*shape, dtype=dtype, seed=seed) for seed, shape in enumerate(shapes[:count])]
        )


@pytest.mark.parametrize("dtype", ["float32", "float64", "uint64"])
def test_clip_with_computed_bounds(dtype):
    x, (low, high) = numbers(4, 5, dtype=dtype) * 2, np.array([1, 3], dtype)
    for bounds in (low, high), (high, low), (None, high), (low,):
        assert_as_numpy("Clip", x, *bounds)


@pytest.mark.parametrize("dtype", ["uint8", "int16", "uint64", "int64"])
def test_bits(dtype):
    x = numbers(9, dtype=dtype) * 9
    for op in "BitwiseNot", "Sign", "Abs":
        assert_as_numpy(op, x)
    for direction in "LEFT", "RIGHT":
        assert_as_numpy("BitShift", x, np.array([[0], [3], [63], [70]], dtype), direction=direction)


@pytest.mark.parametrize(("dtype", "code"), [("float16", 10), ("float64", 11), ("int8", 3), ("bool", 9)])
def test_casts_of_unsigned_numbers(dtype, code):
    assert_as_numpy("Cast", np.uint64([0, 300, 2**63 + 2**20]), to=code)
    assert_as_numpy("Cast", np.array([0, 1, 99], dtype), to=13)


@pytest.mark.parametrize(
    "name", ["Sum", "SumSquare", "L1", "L2", "Mean", "Max", "Min", "Prod", "LogSum", "LogSumExp"]
)
@pytest.mark.parametrize("dtype", ["float32", "float64", "int32", "uint64"])
def test_reductions(name, dtype):
    x = numbers(3, 4, 5, dtype=dtype)
    x = abs(x) + 1 if "Log" in name else x
    assert_as_numpy(f"Reduce{name}", x, int64s(0, -1), keepdims=0)
    assert_as_numpy(f"Reduce{name}", x, int64s(), noop_with_empty_axes=1)
    if "float" in dtype or "Log" not in name:
        assert_as_numpy(f"Reduce{name}", x[:, :0], int64s(1))


@pytest.mark.parametrize("dtype", WIDE)
def test_ranks_and_running_totals(dtype):
    x = numbers(4, 6, 3, dtype=dtype)
    if dtype == "float64":
        x = np.where(x > 1.5, np.nan, x.round())
    for flag in 0, 1:
        assert_as_numpy("ArgMax", x, axis=1, select_last_index=flag)
        assert_as_numpy("ArgMin", x, axis=1, select_last_index=flag, keepdims=0)
        assert_as_numpy("TopK", x, int64s(4), axis=1, largest=flag, outputs=2)
        for op in "CumSum", "CumProd":
            assert_as_numpy(op, x, np.int64(1), opset=26, exclusive=flag, reverse=1 - flag)


@pytest.mark.parametrize("op", ["Softmax", "LogSoftmax", "Hardmax"])
@pytest.mark.parametrize("opset", [11, 13])
def test_softmaxes_of_doubles(op, opset):
    assert_as_numpy(op, numbers(2, 3, 4, dtype="float64") * 99, opset=opset, axis=1)


@pytest.mark.parametrize(
    ("op", "weights", "options"),
    [
        ("LayerNormalization", [(3, 5), (5,)], {"axis": 2, "outputs": 3, "tolerance": (1e-6, 1e-6)}),
        ("RMSNormalization", [(5,)], {}),
        ("BatchNormalization", [(4,)] * 4, {}),
        ("BatchNormalization", [(4,)] * 4, {"training_mode": 1, "outputs": 3}),
        ("InstanceNormalization", [(4,)] * 2, {}),
        ("GroupNormalization", [(2,)] * 2, {"num_groups": 2, "opset": 18}),
        ("MeanVarianceNormalization", [], {}),
        ("LpNormalization", [], {"p": 1, "axis": 1}),
        ("LRN", [], {"size": 4, "alpha": 0.5}),
    ],
)
@pytest.mark.parametrize("dtype", ["float32", "float64"])
def test_normalizations(op, weights, options, dtype):
    parameters = [abs(numbers(*shape, dtype=dtype, seed=seed)) for seed, shape in enumerate(weights)]
    assert_as_numpy(op, numbers(2, 4, 3, 5, dtype=dtype), *parameters, **options)


@pytest.mark.parametrize("dtype", ["float64", "int32", "uint64"])
def test_products(dtype):
    for a, b in ((2, 1, 3, 4), (5, 4, 2)), ((4,), (2, 4, 3)), ((2, 3, 4), (4,)), ((3, 0), (0, 2)):
        assert_as_numpy("MatMul", numbers(*a, dtype=dtype), numbers(*b, dtype=dtype))
    inputs = [numbers(*shape, dtype=dtype) for shape in ((4, 3), (2, 4), (2,))]
    assert_as_numpy("Gemm", *inputs, transA=1, transB=1, alpha=2.0, beta=0.5)


@pytest.mark.parametrize(
    ("equation", "shapes"),
    [
        ("bhqd,bhkd->bhqk", [(2, 3, 4, 5), (2, 3, 6, 5)]),
        ("...ii->...i", [(2, 3, 3)]),
        ("ii", [(3, 3)]),
        ("bA,Ac", [(2, 3), (3, 4)]),
        ("i,j,jk->ki", [(2,), (3,), (3, 4)]),
        ("...ij,...j->i", [(2, 1, 3, 4), (5, 4)]),
        ("ij,ij->ij", [(3, 1), (1, 4)]),
        (",ij->j", [(), (2, 3)]),
        ("ij,jk->ik", [(2, 0), (0, 3)]),
    ],
)
@pytest.mark.parametrize("dtype", ["float32", "int64"])
def test_einsum(equation, shapes, dtype):
    assert_as_numpy("Einsum", *[numbers(*shape, dtype=dtype) for shape in shapes], equation=equation)


@pytest.mark.parametrize("equation", ["ij,jk", "ijk,jk->i", "ij,kj->ii", "ij,kj->z", "ij"])
def test_an_equation_that_does_not_fit_is_refused(equation):
    assert_refused("", "Einsum", numbers(2, 3), numbers(4, 3), equation=equation)


def test_determinants():
    assert_as_numpy("Det", numbers(2, 3, 4, 4, dtype="float64"))
    assert run_op("Det", np.float32([[[0, 2], [3, 1]], [[1, 2], [2, 4]]]))[0].tolist() == [-6, 0]


@pytest.mark.parametrize("reduction", ["add", "mul", "max", "min", "mean"])
@pytest.mark.parametrize("dtype", ["float16", "float32", *WIDE])
def test_scatters_with_a_reduction(reduction, dtype):
    x, options = numbers(4, 3, dtype=dtype), {"opset": 29, "reduction": reduction}
    assert_as_numpy("ScatterND", x, int64s([1], [-3], [2]), numbers(3, 3, dtype=dtype), **options)
    assert_as_numpy(
        "ScatterElements", x, int64s([0, 0], [2, -1]), numbers(2, 2, dtype=dtype), axis=1, **options
    )


def test_pads_in_a_matrix_of_one_row():
    assert_as_numpy("Pad", numbers(2, 3), int64s([1, -1, 3, 4]), mode="reflect")


def test_reverse_sequence():
    x = numbers(3, 4, 2)
    assert_as_numpy("ReverseSequence", x, int64s(0, 3, 1, 2))
    assert_as_numpy("ReverseSequence", x, int64s(4, 0, 2), batch_axis=0, time_axis=1)
    assert_refused("out of range", "ReverseSequence", x, int64s(0, 4, 1, 2))


@pytest.mark.parametrize("axis", [None, 0, -1])
@pytest.mark.parametrize("is_sorted", [0, 1])
def test_unique(axis, is_sorted):
    x = numbers(9, 2, dtype="bool").astype("float32")
    assert_as_numpy("Unique", x, axis=axis, sorted=is_sorted, outputs=4)
    assert_as_numpy("Unique", x[:0], axis=axis, sorted=is_sorted, outputs=4)


@pytest.mark.parametrize(
    "grouping", [{"bits": 3}, {"radix": 3, "group_size": 5}, {"radix": 255, "group_size": 7}]
)
@pytest.mark.parametrize("word", [2, 12, 13])
def test_packed_codes(grouping, word):
    codes = numbers(45, 2, dtype="uint8") % 3
    (words,) = assert_as_numpy("Pack", codes, opset=29, axis=0, output_type=word, **grouping)
    (unpacked,) = run_op("Unpack", words, np.int64(45), opset=29, axis=0, **grouping)
    np.testing.assert_array_equal(unpacked, codes)


@pytest.mark.parametrize("dtype", ["float16", "float32"])
def test_quantization_by_blocks(dtype):
    x, scale, zero = (
        numbers(2, 7, dtype=dtype) * 999,
        numbers(2, 3, dtype=dtype) / 9,
        numbers(2, 3, dtype="int16"),
    )
    x[0, 0] = np.nan
    (codes,) = assert_as_numpy("QuantizeLinear", x, scale, zero, block_size=3)
    assert_as_numpy("DequantizeLinear", codes, scale, zero, block_size=3)
    assert_refused("does not fit", "DequantizeLinear", codes, scale, zero, block_size=2)


@pytest.mark.parametrize("segments", [False, True])
def test_embeddings(segments):
    ids, kinds = numbers(2, 5, dtype="uint8").astype("int32"), numbers(2, 5, dtype="bool").astype("int32")
    tables = [
        numbers(9, 6),
        numbers(7, 6),
        numbers(2, 6) if segments else None,
        numbers(6),
        numbers(6, seed=1),
    ]
    op, rest = "com.microsoft.EmbedLayerNormalization", [kinds if segments else None, *tables, kinds]
    assert_as_numpy(op, ids, *rest, opset=1, outputs=3)
    assert_refused("out of range", op, -ids, *rest, opset=1, outputs=2)


@pytest.mark.parametrize("dtype", ["uint8", "int8"])
@pytest.mark.parametrize("segments", [False, True])
def test_quantized_embeddings(segments, dtype):
    ids, kinds = numbers(2, 5, dtype="uint8").astype("int32"), numbers(2, 5, dtype="bool").astype("int32")
    codes = [
        numbers(*shape, dtype=dtype, seed=at) for at, shape in enumerate([(9, 6), (7, 6), (2, 6), [6], [6]])
    ]
    scales, zeros = [*np.float32([0.5, 0.25, 0.1, 0.2, 0.3])], [*np.array([1, 2, 3, 4, 0], dtype)]
    if not segments:
        codes[2] = scales[2] = zeros[2] = None
    rest = [kinds if segments else None, *codes, kinds, *scales, *zeros]
    assert_as_numpy("com.microsoft.QEmbedLayerNormalization", ids, *rest, opset=1, outputs=2)
    assert_refused("out of range", "com.microsoft.QEmbedLayerNormalization", -ids, *rest, opset=1, outputs=2)


@pytest.mark.parametrize("activation", ["Softsign", "Elu", "Selu", "ScaledTanh", "ParametricSoftplus"])
def test_rare_activations_of_a_gemm(activation):
    parameters = {"activation_alpha": 0.5, "activation_beta": 2.0, "activation_gamma": 3.0}
    inputs = numbers(2, 3), numbers(3, 4), numbers(4)
    assert_as_numpy("com.microsoft.FusedGemm", *inputs, opset=1, activation=activation, **parameters)


def test_onnxruntimes_products():
    options = {"alpha": 0.5, "transA": 1, "transBatchA": 1, "transB": 1}
    assert_as_numpy("com.microsoft.FusedMatMul", numbers(4, 2, 3), numbers(2, 5, 4), opset=1, **options)
    for metric in "sqeuclidean", "euclidean":
        assert_as_numpy("com.microsoft.CDist", numbers(3, 4) + 99, numbers(5, 4) + 99, opset=1, metric=metric)

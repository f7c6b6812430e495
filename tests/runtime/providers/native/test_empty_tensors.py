"""Valid empty tensors have a plan: a build without numpy has nothing to fall back on."""

from contextlib import suppress
from itertools import combinations

import numpy as np
import onnxruntime
import pytest

from scripts.zoo import zoo
from slimrt.errors import InvalidArgument
from tests.support.models import single_op
from tests.support.native import assert_runs_natively, native_session, needs_native
from tests.support.oracle import assert_same, session
from tests.support.tensors import floats, ints, sample
from tests.support.workloads import zoo_model

pytestmark = needs_native

SIZES = {"n": 2, "c": 3, "h": 5, "w": 6, "k": 4, "m": 7}
SCALE, ZERO = np.float32(0.5), np.uint8(3)
REDUCTIONS = ("Sum", "SumSquare", "L2", "Mean", "Max", "Min", "Prod")


def case(op, *inputs, fixed="", **keywords):
    """A text input is its axes, and maybe a dtype. Axes named by a letter are emptied unless `fixed`."""
    return pytest.param(op, inputs, fixed, keywords, id=op)


CASES = [
    *[
        case(op, "n c")
        for op in ("Relu", "Identity", "Flatten", "Transpose", "IsNaN", "Softmax", "LogSoftmax")
    ],
    *[case(op, "n c", "c") for op in ("Add", "Max", "Less", "PRelu")],
    *[
        case(f"Reduce{name}", "n c h", axes, keepdims=keepdims)
        for name in REDUCTIONS
        for axes, keepdims in [(ints(0), 0), (ints(0, 2), 1), (ints(), 0)]
    ],
    *[
        case(f"Reduce{name}", f"n c:{dtype}", ints(0))
        for name in ("Sum", "Max", "Min", "Prod")
        for dtype in ("int32", "int64")
    ],
    case("GlobalAveragePool", "n c h w"),
    case("GlobalMaxPool", "n c 5 6"),
    case("Softmax", "n c h", opset=11),
    case("Cast", "n c", to=7),
    case("Div", "n c:int64", "c:int64"),
    case("Where", "n c:bool", "c", "n 1"),
    case("Reshape", "n c h", ints(0, -1), fixed="n"),
    case("Reshape", "n c h", ints(0, 0, 1, 1, -1), fixed="nc"),
    case("Reshape", "n c h", ints(-1)),
    case("Squeeze", "n 1 c", ints(1)),
    case("Unsqueeze", "n c", ints(1)),
    case("Expand", "n 1 c", ints(2, 1, 3, 1)),
    case("Tile", "n c", ints(2, 0)),
    case("Tile", "n c", ints(2, 3)),
    case("Slice", "n c", ints(-1, 1), ints(-9, 9), ints(0, 1), ints(-1, 2)),
    case("Split", "n w", axis=1, num_outputs=2, outputs=2),
    case("Concat", "n c", "n h", "n w", axis=1),
    case("Concat", "0", "n c", "4 0 2", "n h", axis=-1, fixed="nch"),
    case("Concat", "0 3", "n c", axis=1, fixed="nc"),
    case("Gather", "n 4 c", "k:index", axis=1),
    case("Gather", "n 4", ints(3, -4), axis=1),
    case("Gather", "n 4", np.int64(1), axis=1),
    case("Gather", "0 c", "0 k:index"),
    case("GatherElements", "n 4", "n k:index", axis=1),
    case("GatherND", "3 4 c", "k 2:index"),
    case("GatherND", "n 4 c", "n k 1:index", batch_dims=1),
    case("GatherND", "n c", "k 0:index"),
    case("GatherND", "n c", "n k 0:index", batch_dims=1),
    case("ScatterElements", "n 4", "n k:index", "n k", axis=1, reduction="add"),
    case("ScatterND", "4 c", "k 1:index", "k c", reduction="add"),
    case("ScatterND", "n c", "k 0:index", "k n c", reduction="add"),
    case("Pad", "n c", ints(1, 0, 2, 3), SCALE),
    case("Pad", "n c", ints(0, -4, 0, 6), SCALE),
    *[case("Pad", "n 4 c", ints(0, 2, 0, 0, 1, 0), mode=mode) for mode in ("edge", "reflect", "wrap")],
    *[case("Resize", "n c h w", None, floats(1, 1, 2, 0.5), mode=mode) for mode in ("nearest", "linear")],
    case("Resize", "n c h w", None, floats(1, 1, 0.1, 2), mode="linear"),
    case("Resize", "0 3 5 6", None, None, ints(0, 3, 8, 2)),
    case("CumSum", "n c", np.int64(1), exclusive=1, reverse=1),
    case("Trilu", "n h w", np.int64(1)),
    case("ArgMax", "n 4 c", axis=1, select_last_index=1),
    case("TopK", "n 4 c", ints(2), axis=1, outputs=2),
    case("TopK", "n c", ints(0), outputs=2),
    case("MatMul", "n m k", "k c"),
    case("MatMul", "n 1 m k", "h k c"),
    case("MatMul", "k", "n k c"),
    case("MatMul", "m k", "k"),
    case("Gemm", "m k", "k c", "c"),
    case("Gemm", "k m", "c k", "m 1", transA=1, transB=1, alpha=2.0, beta=3.0),
    case("Gemm", "n m k", "k c", "c", opset=29),
    case("Conv", "n c h w", "m c 3 3", "m", pads=[2, 2, 2, 2]),
    case("Conv", "n 16 h w", "16 16 3 3", pads=[9, 9, 9, 9]),
    case("Conv", "n c h w", "m c 1 1", fixed="hw"),
    case("Conv", "n 8 h w", "8 1 3 3", "8", group=8, pads=[2, 2, 2, 2]),
    case("Conv", "n 4 w", "6 2 3", group=2, pads=[2, 2]),
    case("ConvTranspose", "n c h w", "c m 3 3", "m", strides=[2, 2]),
    *[case(op, "n c h w", kernel_shape=[2, 2], pads=[1, 1, 1, 1]) for op in ("MaxPool", "AveragePool")],
    case("MaxPool", "n c h w", kernel_shape=[5, 5], fixed="hw"),
    case("BatchNormalization", "n c h", "c", "c", "c", "c:positive"),
    case("BatchNormalization", "n", "1", "1", "1", "1:positive"),
    case("InstanceNormalization", "n c h", "c", "c"),
    case("GroupNormalization", "n w h", "w", "w", num_groups=2),
    case("LayerNormalization", "n c h", "c h", "h", axis=1),
    case("RMSNormalization", "n c", "c", opset=23),
    case("RNN", "h n c", "1 k c", "1 k k", None, None, "1 n k", outputs=2),
    case("GRU", "h n c", "2 12 c", "2 12 4", "2 24", direction="bidirectional", hidden_size=4, outputs=2),
    case("LSTM", "n h c", "1 16 c", "1 16 4", "1 32", None, "n 1 4", "n 1 4", layout=1, outputs=3),
    case("LSTM", "h n c", "1 16 c", "1 16 4", None, "n:lengths", "1 n 4", hidden_size=4, outputs=3),
    case("QuantizeLinear", "n c", "c:positive", "c:uint8"),
    case("DequantizeLinear", "n c:uint8", "c", "c:uint8"),
    case("DynamicQuantizeLinear", "n c", outputs=3),
    case("MatMulInteger", "n m k:uint8", "k c:int8", ZERO),
    case("ConvInteger", "n c h w:uint8", "m c 3 3:uint8", ZERO, pads=[2, 2, 2, 2]),
    case("ConvInteger", "n 8 h w:uint8", "8 1 3 3:uint8", ZERO, group=8, pads=[2, 2, 2, 2]),
    case(
        "QLinearConv",
        "n c h w:uint8",
        SCALE,
        ZERO,
        "m c 1 1:uint8",
        *(SCALE, ZERO) * 2,
        "m:int32",
        fixed="hw",
    ),
    case("QLinearMatMul", "n m k:uint8", SCALE, ZERO, "n k c:uint8", *(SCALE, ZERO) * 2),
    case("MaxPool", "n c h w:uint8", kernel_shape=[2, 2], pads=[1, 1, 1, 1]),
    case("com.microsoft.QLinearAdd", "n c:uint8", SCALE, ZERO, "c:uint8", *(SCALE, ZERO) * 2, opset=1),
    case("slimrt.Lookup", "n c:uint8", "256:int8", opset=1),
    case("com.microsoft.DynamicQuantizeMatMul", "n m k", "k c:int8", "c", None, "c", opset=1),
    case("com.microsoft.MatMulIntegerToFloat", "m k:uint8", "k c:int8", SCALE, "c", ZERO, opset=1),
    case("com.microsoft.FusedMatMul", "n m k", "k c", alpha=2.0, opset=1),
    case("com.microsoft.SkipLayerNormalization", "n h c", "n h c", "c", "c", "c", opset=1),
    case("com.microsoft.Attention", "n h c", "c 12", "12", "n h:int32", num_heads=2, opset=1),
    case(
        "com.microsoft.DynamicQuantizeLSTM",
        *("h n c", "1 c 16:int8", "1 4 16:int8", "1 32", None, "1 n 4", None, None),
        *("1:positive", "1:int8") * 2,
        hidden_size=4,
        outputs=3,
        opset=1,
    ),
    case("slimrt.Linear", "n m k", "k c", "c", opset=1),
    case("slimrt.Attention", "n m k", "n k h", "n h c", "n 1 h", opset=1),
    case("slimrt.Rotary", "n c h w", "n 1 h w", "h w", opset=1),
    case("Attention", "n 4 m 5", "n 2 h 5", "n 2 h c", None, "n 2 k 5", "n 2 k c", outputs=3, opset=23),
    case("com.microsoft.MultiHeadAttention", "n m 4", "n h 4", "n h 6", "14", num_heads=2, opset=1),
    case("slimrt.Attention", "1 k", "k 1", "h c", "n m h", opset=1),
]


def axes_of(text):
    return text.partition(":")[0].split()


def tensor(text, sizes):
    shape, kind = (
        [sizes[axis] if axis in sizes else int(axis) for axis in axes_of(text)],
        text.partition(":")[2],
    )
    if kind == "index":
        return sample(shape, "int64") % 5 - 2
    if kind == "lengths":
        return np.full(shape, sizes["h"], np.int32)
    return abs(sample(shape)) if kind == "positive" else sample(shape, kind or "float32")


def emptied(inputs, fixed):
    """The inputs as they are, and with each axis and each pair of axes empty."""
    names = {axis for text in inputs if isinstance(text, str) for axis in axes_of(text)}
    names = sorted(names & SIZES.keys() - set(fixed))
    for empty in [(), *combinations(names, 1), *combinations(names, 2)]:
        sizes = SIZES | dict.fromkeys(empty, 0)
        yield [tensor(given, sizes) if isinstance(given, str) else given for given in inputs]


@pytest.mark.parametrize(("op", "inputs", "fixed", "keywords"), CASES)
def test_each_axis_may_be_empty(op, inputs, fixed, keywords):
    for arrays in emptied(inputs, fixed):
        for constants in (), range(1, len(arrays)):
            model, feed = single_op(op, arrays, constants=constants, **{"opset": 21} | keywords)
            assert_runs_natively(model, feed, level=0)


@pytest.mark.parametrize(
    ("shape", "target"),
    [((0, 3, 4), (0, -1)), ((0, 3, 4), (0, -1, 2)), ((2, 0, 4), (-1, 0)), ((0, 6), (-1, 2))],
)
def test_reshape_fills_in_a_size_of_an_empty_tensor_as_onnxruntime_does(shape, target):
    model, feed = single_op("Reshape", [sample(shape), ints(*target)], opset=21, allowzero=1)
    assert_same(assert_runs_natively(model, feed), session(model, 0, onnxruntime).run(None, feed))


@pytest.mark.slow
@pytest.mark.parametrize("name", ["ppocr-det", "ppocr-cls", "ppocr-rec"])
def test_an_empty_batch_of_a_real_model(name):
    feed = {port: array[:0] for port, array in zoo.feeds(name, "trace")[0].items()}
    (output,) = assert_runs_natively(str(zoo_model(name)), feed)
    assert not len(output)


def test_an_empty_batch_is_flattened_like_any_other():
    (y,) = assert_runs_natively(*single_op("Reshape", [sample((0, 3, 4)), ints(0, -1)], opset=21))
    assert y.shape == (0, 12)


def test_indices_into_an_empty_tensor_are_still_checked():
    model, feed = single_op("Gather", [sample((0, 4)), ints(1, 4)], opset=21, axis=1)
    native, provider = native_session(model)
    with suppress(InvalidArgument):  # numpy, which is asked next, may not look at them
        native.run(None, feed)
    assert provider.refusals and not provider.ran

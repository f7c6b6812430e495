"""The general tensor ops on every dtype that their schema allows, at rank 0, empty and ordinary shapes."""

from itertools import cycle, product

import ml_dtypes
import numpy as np
import onnx
import pytest
from onnxruntime.capi import onnxruntime_pybind11_state as onnxruntime_errors

from slimrt.dtypes import onnx_name
from tests.support.models import single_op
from tests.support.oracle import assert_same, run_onnxruntime, run_slimrt
from tests.support.tensors import ints, sample

OLDEST, NEWEST = 7, 26  # the opsets that onnxruntime runs
DTYPES = ["float32", "float64", "float16", "bfloat16", "int64", "int32", "uint8", "uint64", "bool", "string"]
ANY_RANK = [(), (2, 0, 3), (2, 3, 4)]
SOME_AXIS = [(5,), (2, 0, 3), (2, 3, 4)]
FILLED = [(5,), (2, 3, 4)]
MATRICES = [(0, 3), (3, 4)]

UNARY = """Abs Acos Acosh Asin Asinh Atan Atanh BitwiseNot Ceil Celu Cos Cosh Dropout Elu Exp Floor Gelu
HardSigmoid HardSwish Identity IsInf IsNaN LeakyRelu Log Mish Neg NonZero Not Reciprocal Relu Round Selu Shape
Shrink Sigmoid Sign Sin Sinh Size Softplus Softsign Sqrt Squeeze Tan Tanh ThresholdedRelu Transpose
ReduceL1 ReduceL2 ReduceMean ReduceSum ReduceSumSquare"""
BINARY = """Add And BitwiseAnd BitwiseOr BitwiseXor Div Equal Greater GreaterOrEqual Less LessOrEqual Max
Mean Min Mul Or PRelu Sub Sum Xor"""


def varied_input(op, opset):
    return onnx.defs.get_schema(op, opset).inputs[1 if op == "Where" else 0]


def case(op, inputs=lambda x: [x], shapes=ANY_RANK, since=OLDEST, until=NEWEST, without=(), **keywords):
    """The op at its first and last opset. `inputs` makes the node's inputs from a tensor of the tested dtype.

    `without` names the dtypes for which onnxruntime gives no answer to compare with.
    """
    first = next(opset for opset in range(since, until + 1) if onnx.defs.has(op, opset))
    for opset, dtypes in {first: ["float32", "int32", "uint8", "bool"], until: DTYPES}.items():
        types = varied_input(op, opset).types
        allowed = [name for name in dtypes if f"tensor({onnx_name(name)})" in types and name not in without]
        yield pytest.param(op, opset, allowed, inputs, shapes, keywords, id=f"{op}-{opset}")


def twin(x):
    return sample(x.shape, x.dtype, seed=1)


def scalar(x, value):
    return np.array(value).astype(x.dtype)


def zeros(*shape):
    return np.zeros(shape, np.int64)


CASES = [
    *(case(op) for op in UNARY.split()),
    *(case(op, lambda x: [x, twin(x)]) for op in BINARY.split()),
    *(case(op, lambda x: [abs(x)], [(), *FILLED]) for op in ("ReduceLogSum", "ReduceLogSumExp")),
    *(case(op, shapes=SOME_AXIS, axis=0, keepdims=0) for op in ("ArgMax", "ArgMin")),
    *(
        case(op, lambda x: [x, np.array(0)], SOME_AXIS, exclusive=1, reverse=1)
        for op in ("CumSum", "CumProd")
    ),
    *(case(op, without=["bool", "uint64"]) for op in ("ReduceMax", "ReduceMin")),
    case("ReduceProd", shapes=[(), (0,), (2, 3)]),
    case("Erf", without=["int32", "uint8"]),
    case("Gelu", approximate="tanh"),
    case("Mod", lambda x: [x, twin(x)], fmod=1),
    case("Pow", lambda x: [abs(x), twin(x)]),
    case("Pow", lambda x: [x, scalar(x, 3)]),
    case("BitShift", lambda x: [x, twin(x) // 2], direction="LEFT"),
    case("Clip", until=10, min=-0.5),
    case("Clip", lambda x: [x, None, scalar(x, 1)], since=11),
    case("Where", lambda x: [sample(x.shape, bool), x, twin(x)], without=["bool"]),
    case("TopK", lambda x: [x, ints(2)], SOME_AXIS, since=10, axis=0, outputs=2),
    case("Unique", shapes=SOME_AXIS, outputs=4),
    case("Reshape", lambda x: [x, ints(-1, 1)]),
    case("Flatten", axis=0),
    case("Unsqueeze", until=12, axes=[1, 0]),
    case("Unsqueeze", lambda x: [x, ints(-1, 0)], since=13),
    case("Concat", lambda x: [x, twin(x)], SOME_AXIS, axis=0),
    case("Split", shapes=[(2,), (2, 0, 3), (4, 3)], until=17, outputs=2),
    case("Expand", lambda x: [x, ints(2, 1, 1, 1)]),
    case("Tile", lambda x: [x, ints(*[2] * x.ndim)]),
    case("DepthToSpace", shapes=[(2, 8, 2, 3), (0, 4, 1, 1)], without=["string"], blocksize=2),
    case("SpaceToDepth", shapes=[(2, 3, 2, 4), (0, 1, 2, 2)], without=["string"], blocksize=2),
    case("EyeLike", shapes=MATRICES, without=["bfloat16", "uint8", "bool"], k=1),
    case("Trilu", lambda x: [x, np.array(-1)], MATRICES, without=["string"]),
    case("Slice", lambda x: [x, ints(1), ints(9)], SOME_AXIS, since=10),
    case("Pad", lambda x: [x, ints(*[1, 2] * x.ndim)], SOME_AXIS, since=11, without=["string"]),
    case("CenterCropPad", lambda x: [x, ints(2, 7)], [(5, 4)], without=["string"]),
    case("Gather", lambda x: [x, np.array(1)], SOME_AXIS, without=["string"]),
    case("Gather", lambda x: [x, zeros(0, 2)], SOME_AXIS),
    case("GatherElements", lambda x: [x, zeros(*x.shape)], SOME_AXIS),
    case("GatherND", lambda x: [x, ints(-1)], FILLED),
    case("ScatterElements", lambda x: [x, zeros(*x[:1].shape), twin(x)[:1]], SOME_AXIS),
    case("ScatterND", lambda x: [x, ints([1]), twin(x)[:1]], SOME_AXIS),
    case("Compress", lambda x: [x, np.array([False, True])], SOME_AXIS, axis=0),
    case("ReverseSequence", lambda x: [x, ints(2, 1, 2)], [(2, 3), (2, 3, 4)]),
    case("Range", lambda x: [scalar(x, 5), x, scalar(x, -2)], [()]),
    case("SplitToSequence", shapes=SOME_AXIS, keepdims=0),
]


def expected_outputs(op, opset, inputs, keywords, dtype):
    """onnxruntime's answer. Where it has no kernel for the dtype, its answer in another, cast back."""
    schema = onnx.defs.get_schema(op, opset)
    follows_input = [it.type_str == varied_input(op, opset).type_str for it in schema.outputs]
    # Its Python API cannot be fed bfloat16.
    candidates = ["float32"] if dtype == ml_dtypes.bfloat16 else [dtype, "float32"]
    if dtype.kind in "biuO":
        candidates.insert(1, "int64")
    for stand_in in candidates:
        converted = [x.astype(stand_in) if x is not None and x.dtype == dtype else x for x in inputs]
        try:
            outputs = run_onnxruntime(*single_op(op, converted, opset=opset, **keywords))
        except (onnxruntime_errors.NotImplemented, onnxruntime_errors.InvalidGraph):
            continue
        if isinstance(outputs[0], list):
            return [[part.astype(dtype) for part in outputs[0]]]
        return [y.astype(dtype) if same else y for y, same in zip(outputs, cycle(follows_input))]
    raise AssertionError(f"onnxruntime cannot run {op}-{opset}")


@pytest.mark.parametrize(
    ("op", "opset", "dtypes", "make_inputs", "shapes", "keywords"), [it for row in CASES for it in row]
)
def test_op_matches_onnxruntime(op, opset, dtypes, make_inputs, shapes, keywords):
    assert dtypes
    for name, shape in product(dtypes, shapes):
        print("checking", name, shape)  # pytest shows this when a check fails
        dtype = np.dtype(object if name == "string" else name)
        inputs = [x if x is None else np.asarray(x) for x in make_inputs(sample(shape, dtype))]
        actual = run_slimrt(*single_op(op, inputs, opset=opset, **keywords), level=0)
        rtol = {"float16": 2e-3, "bfloat16": 2e-2}.get(name, 1e-5)
        assert_same(actual, expected_outputs(op, opset, inputs, keywords, dtype), rtol, atol=1e-6)

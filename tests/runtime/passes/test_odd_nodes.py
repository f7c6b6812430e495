"""Nodes that come close to a pattern and are rare, or cannot run. The passes must leave them as they are."""

import ml_dtypes
import numpy as np
import pytest

from tests.support.graphs import ops_left
from tests.support.models import parse
from tests.support.patterns import WEIGHTS

ODD_WEIGHTS = {
    "SMALL_ZERO": np.zeros((), ml_dtypes.float8_e4m3fn),
    "SHORT_ZERO": np.zeros((), ml_dtypes.bfloat16),
    "TRIPLE": np.ones(3, np.float32),
    "BOTH": np.array([True, False]),
    "WORD": np.array("word", object),
}
INPUTS = f"float[N,4,4,4] x, float[N] line, float[4] gain, bfloat16[N,4,4,4] short, float{[2**32] * 2} vast"
BRANCHES = "<then_branch = a () => (p) { p = Abs(x) }, else_branch = b () => (q) { q = Neg(x) }>"

# Each has its opset, its body and the ops that are left.
CASES = {
    "a target with an open size past the input's rank": (
        17, "s = Shape(line) u = Concat<axis=0>(s, s) y = Reshape(line, u)",
        "Shape Concat Reshape",
    ),
    "a bfloat16 fill": (22, "p = Pad(short, AROUND, SHORT_ZERO) y = Conv(p, short)", "Pad Conv"),
    "too few amounts": (17, "p = Pad(x, PAIR) y = Conv(p, FILTERS)", "Pad Conv"),
    "too few pads": (17, "p = Pad(x, AROUND) y = Conv<pads=[1,1]>(p, FILTERS)", "Pad Conv"),
    "a gain that is fed": (
        17,
        "m = ReduceMean<axes=[-1]>(x) a = Mul(x, gain) o = Mul(m, gain) b = Sub(BIAS, o) y = Add(a, b)",
        "ReduceMean Mul Mul Sub Add",
    ),
    "codes of another type": (
        21,
        "q = QuantizeLinear(x, STEP, MIDDLE) d = DequantizeLinear(q, STEP, MIDDLE) "
        "y = QuantizeLinear(d, STEP, SMALL_ZERO)",
        "slimrt.RoundToGrid QuantizeLinear",
    ),
    "two conditions": (17, f"y = If(BOTH) {BRANCHES}", "If Abs Neg"),
    "a size beyond int64": (17, "y = Size(vast)", "Size"),
    "statistics of different lengths": (
        17, "c = Conv(x, FILTERS) y = BatchNormalization(c, ROW, ROW, ROW, TRIPLE)",
        "Conv BatchNormalization",
    ),
    "a short bias": (17, "c = Conv(x, FILTERS, TRIPLE) y = BatchNormalization(c, ROW, ROW, ROW, STEPS)",
                     "Conv BatchNormalization"),
    "a text as a factor": (17, "c = Conv(x, FILTERS) y = Mul(c, WORD)", "Conv Mul"),
}  # fmt: skip


@pytest.mark.parametrize(("opset", "body", "expected"), CASES.values(), ids=CASES)
def test_the_passes_leave_it(opset, body, expected):
    model = parse(f"g ({INPUTS}) => (y) {{ {body} }}", opset, WEIGHTS | ODD_WEIGHTS)
    assert ops_left(model) == expected.split()

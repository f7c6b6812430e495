"""Valid inputs of unusual rank, strides or length have a plan too."""

import numpy as np
import pytest

from tests.support.models import parse
from tests.support.native import assert_op_runs_natively, assert_runs_natively, needs_native
from tests.support.tensors import ints, sample

pytestmark = needs_native

REVERSED = "Transpose<perm=[4,3,2,1,0,5]>"


@pytest.mark.parametrize(
    ("left", "right"),
    [((2, 1, 3, 1, 2, 4, 5), (1, 2, 1, 3, 1, 5, 6)), ((2, 1, 3, 1, 4, 0), (2, 1, 3, 0, 6))],
)
def test_batches_that_broadcast_along_many_axes(left, right):
    assert_op_runs_natively("MatMul", [sample(left), sample(right)])


@pytest.mark.parametrize(
    ("body", "dtype"),
    [
        (f"t = {REVERSED}(x) y = MatMul(t, w)", "float32"),
        (f"t = {REVERSED}(x) y = MatMul(w, t)", "float32"),
        (f"t = {REVERSED}(x) y = MatMulInteger(t, w)", "uint8"),
    ],
)
def test_products_of_many_axes_that_do_not_merge(body, dtype):
    declared = "float" if dtype == "float32" else dtype
    model = parse(f"g ({declared}[4,3,2,3,2,4] x) => (y) {{ {body} }}", weights={"w": sample((4, 4), dtype)})
    assert_runs_natively(model, {"x": sample((4, 3, 2, 3, 2, 4), dtype)}, level=0)


@pytest.mark.parametrize("mode", ["reflect", "edge", "wrap"])
def test_borders_of_a_long_signal(mode):
    signal = np.arange(1_100_000, dtype=np.float32)[None]
    assert_op_runs_natively("Pad", [signal, ints(0, 200, 0, 3)], mode=mode, rtol=0, atol=0)


@pytest.mark.parametrize(
    ("op", "x"),
    [("Squeeze", sample((2, 1))), ("ReduceSum", sample((2, 3))), ("ReduceMax", sample((2, 3), "int32"))],
)
def test_an_axis_that_is_named_twice(op, x):
    assert_op_runs_natively(op, [x, ints(1, -1)])


def test_a_row_of_zero_points():
    inputs = [sample((2, 3), "uint8"), sample((3, 4), "uint8"), None, sample((1, 4), "uint8")]
    assert_op_runs_natively("MatMulInteger", inputs)


@pytest.mark.parametrize(
    "body",
    [
        "a = Unsqueeze(s, one) b = Concat<axis=1>(a, a) target = Reshape(b, flat)",
        "a = Mul(s, huge) b = Cast<to=6>(a) c = Cast<to=7>(b) target = Add(c, s)",
        "a = Cast<to=1>(s) b = Sub(a, a) c = Div(a, b) d = Ceil(c) e = Greater(d, a) target = Cast<to=7>(e)",
    ],
    ids=["joined by columns", "wrapping around", "divided by zero"],
)
def test_arithmetic_on_shapes(body):
    weights = {"one": ints(1), "flat": ints(-1), "huge": ints(1 << 32)}
    model = parse(
        f"g (float[n,m] x) => (y) {{ s = Shape(x) {body} y = ConstantOfShape(target) }}", 17, weights
    )
    assert_runs_natively(model, {"x": sample((2, 3))}, level=0)

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import mutually_broadcastable_shapes

from slimrt.errors import Fail
from tests.support.models import parse, single_op
from tests.support.native import (
    assert_op_runs_natively,
    assert_runs_natively,
    briefly,
    native_session,
    needs_native,
)
from tests.support.networks import noise
from tests.support.operands import (
    EDGES,
    INTEGERS,
    SPECIAL,
    broadcastable,
    operands,
)
from tests.support.oracle import assert_same
from tests.support.tensors import INT64, assert_refused, check, compute, floats, ints, sample


@settings(max_examples=150)
@given(
    st.sampled_from(["Add", "Sub", "Mul", "Div", "Mod", "Max", "Min", "Equal", "Less", "GreaterOrEqual"]),
    mutually_broadcastable_shapes(num_shapes=2, max_dims=4, min_side=0, max_side=3),
    st.sampled_from(["float32", "float64", "int32", "int64"]),
    st.sampled_from([12, 14, 21]),
)
def test_broadcasting(op, shapes, dtype, opset):
    a, b = (sample(shape, dtype, seed) for seed, shape in enumerate(shapes.input_shapes))
    check(op, a, b, opset=opset, **({"fmod": 1} if op == "Mod" and "float" in dtype else {}))


@pytest.mark.parametrize("op", ["Sum", "Mean", "Max", "Min"])
@pytest.mark.parametrize("shapes", [[(2, 3)], [(3,), (2, 1), (), (4, 1, 1)]])
def test_any_number_of_inputs(op, shapes):
    check(op, *(sample(shape, seed=seed) for seed, shape in enumerate(shapes)))


@pytest.mark.parametrize("base", ["float32", "float64", "int32", "int64"])
@pytest.mark.parametrize(
    "exponent", [floats(2), ints(3), floats(0.5), ints([2]), ints(0, 1, -2, 5), floats(1.5)]
)
def test_pow_has_the_dtype_of_its_base(base, exponent):
    check("Pow", np.array([1, 2, 9, 4], base), exponent)


@pytest.mark.parametrize(
    ("op", "inputs", "expected"),
    [
        ("Div", [ints(INT64.max, INT64.min, -7), ints(-1, 3, 2)], ints(-INT64.max, -(2**63 // 3), -3)),
        ("Pow", [ints(3, -3), ints(39, 39)], ints(3**39, -(3**39))),
        ("Mod", [floats(-5, 5), floats(3, -3)], floats(1, -1)),
        ("Max", [floats(np.nan, 1), floats(1, np.nan)], floats(np.nan, np.nan)),
        ("Mean", [np.float16([6e4])] * 3, np.float16([6e4])),
        ("Clip", [floats(-9, 9), np.float32(2), np.float32(1)], floats(1, 1)),
        ("Clip", [np.float32(5), floats(0), floats(1)], np.array(1, np.float32)),
        ("Clip", [ints(INT64.max, 0), np.int64(2**60 + 1)], ints(INT64.max, 2**60 + 1)),
        ("Log1p", [floats(1e-10)], floats(1e-10)),
        ("Expm1", [floats(1e-10)], floats(1e-10)),
    ],
)
def test_extreme_values(op, inputs, expected):
    assert_same(compute(op, *inputs), expected, atol=0)


@pytest.mark.parametrize(("direction", "expected"), [("LEFT", [-16, 0, 0, 0]), ("RIGHT", [-4, -1, -1, 0])])
def test_shifting_past_the_width_leaves_the_sign(direction, expected):
    shifted = compute("BitShift", np.int8([-8, -8, -8, 8]), np.int8([1, 8, -1, 100]), direction=direction)
    assert_same(shifted, np.int8(expected))


@pytest.mark.parametrize("op", ["Div", "Mod"])
def test_integer_division_by_zero_is_refused(op):
    assert_refused("division by zero", op, ints(1, 2), ints(1, 0))


@needs_native
@pytest.mark.parametrize("op", ["Add", "Sub", "Mul", "Div", "Max", "Min"])
def test_special_values_meet(op):
    assert_op_runs_natively(op, [SPECIAL[:, None], SPECIAL], rtol=1e-6, atol=0)


@needs_native
@briefly
@given(
    broadcastable(2), st.sampled_from(["Add", "Sub", "Mul", "Div", "Max"]), st.sampled_from([(), (0,), (1,)])
)
def test_native_broadcasting(shapes, op, constants):
    inputs = [noise(*shape, seed=seed) for seed, shape in enumerate(shapes)]
    assert_op_runs_natively(op, inputs, constants=constants)


@needs_native
@briefly
@given(st.data(), st.sampled_from([3, 16, 41]), st.sampled_from([0, 99]))
def test_any_graph_of_products_views_and_arithmetic(data, size, level):
    """Results are overwritten in place and fused into products: only where nothing else still reads them."""
    names, lines = ["a", "b"], []
    for index in range(data.draw(st.integers(2, 30))):
        x, y = data.draw(st.sampled_from(names[-3:])), data.draw(st.sampled_from([*names, "row", "half"]))
        choices = [f"Add({x}, {y})", f"Sub({y}, {x})", f"Max({x}, {y})", f"Mul({x}, half)", f"Tanh({x})"]
        choices += [f"MatMul({x}, w)", f"Transpose({x})", f"Identity({x})", f"Softmax({x})"]
        names.append(f"v{index}")
        lines.append(f"v{index} = {data.draw(st.sampled_from(choices))}")
    outputs = dict.fromkeys([names[-1], data.draw(st.sampled_from(names[2:]))])
    lines.append(f"last = Add({names[-1]}, a)")
    text = f"net (float[n, n] a, float[n, n] b) => (last, {', '.join(outputs)}) {{ {' '.join(lines)} }}"
    weights = {"w": noise(size, size, seed=3) / size, "row": noise(size), "half": np.float32(0.5)}
    feed = {"a": noise(size, size), "b": noise(size, size, seed=1)}
    assert_runs_natively(parse(text, weights=weights), feed, atol=1e-4, level=level)


@needs_native
@briefly
@given(
    st.data(),
    st.sampled_from(INTEGERS),
    st.sampled_from(["Add", "Sub", "Mul", "Max", "Min", "BitwiseAnd", "BitwiseOr", "BitwiseXor"]),
)
def test_integers_wrap_around(data, dtype, op):
    assert_op_runs_natively(op, data.draw(operands(dtype, dtype)))


@needs_native
@pytest.mark.parametrize("dtype", ["int8", "uint8", "int32", "int64"])
@pytest.mark.parametrize(("op", "attributes"), [("Div", {}), ("Mod", {}), ("Mod", {"fmod": 1})])
def test_native_division(op, attributes, dtype):
    limits = np.iinfo(dtype)
    a = np.array([limits.min, limits.max, -7, -1, 0, 6, 7]).astype(dtype)
    assert_op_runs_natively(op, [a[:, None], a[a != 0]], **attributes)
    model, feed = single_op(op, [a, a], opset=21, **attributes)
    with pytest.raises(Fail, match="zero"):
        native_session(model)[0].run(None, feed)


@needs_native
@pytest.mark.parametrize(
    ("op", "inputs"),
    [
        ("Neg", [np.int8([-128, -1, 0, 127])]),
        ("Abs", [np.int8([-128, -1, 0, 127])]),
        ("Clip", [np.arange(-5, 5), np.int64(-2), np.int64(3)]),
        ("Clip", [np.arange(-5, 5), None, np.int64(3)]),
        ("IsNaN", [EDGES]),
        ("Mean", [noise(3, 1), noise(5), noise(3, 5)]),
    ],
)
def test_native_composed(op, inputs):
    assert_op_runs_natively(op, inputs)


@needs_native
@pytest.mark.parametrize("op", ["Div", "Mod", "Mod<fmod=1>"])
def test_a_size_divided_by_zero_fails_in_its_node(op):
    nodes = f"a = Shape(x) b = Shape(by) c = {op}(a, b) y = Expand(x, c)"
    session, _ = native_session(parse(f"net (float[n] x, float[m] by) => (y) {{ {nodes} }}"), level=0)
    with pytest.raises(Fail, match=f"{op[:3]}.*division by zero"):
        session.run(None, {"x": noise(1), "by": noise(0)})


@needs_native
@pytest.mark.parametrize("op", ["Sum", "Mean", "Max", "Min"])
@pytest.mark.parametrize("dtype", ["float32", "int64"])
def test_an_omitted_variadic_input_fails_in_its_node(op, dtype):
    model, feed = single_op(op, [np.ones(2, dtype), None, np.ones(2, dtype)], opset=21)
    with pytest.raises(Fail, match=op):
        native_session(model)[0].run(None, feed)

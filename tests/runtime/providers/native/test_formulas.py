"""Elementwise float arithmetic: accuracy, special values, broadcasting, and fusion into any graph."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.models import parse
from tests.support.native import assert_op_runs_natively, assert_runs_natively, briefly, needs_native
from tests.support.networks import noise

pytestmark = needs_native
SPECIAL = np.array([0, -0.0, np.inf, -np.inf, np.nan, 1e-40, 3e38, -3e38, 88.5, -100], np.float32)
MAGNITUDES = np.geomspace(1e-12, 80, 3000, dtype=np.float32)


@pytest.mark.parametrize(
    "op", ["Abs", "Neg", "Exp", "Log", "Sqrt", "Reciprocal", "Tanh", "Sigmoid", "Relu", "LeakyRelu", "Elu"]
)
def test_function_is_right_to_the_last_few_bits(op):
    assert_op_runs_natively(op, [np.concatenate([MAGNITUDES, -MAGNITUDES, SPECIAL])], rtol=1e-6, atol=1e-37)


@pytest.mark.parametrize(
    "op, attributes",
    [("Erf", {}), ("Gelu", {}), ("Gelu", {"approximate": "tanh"}), ("HardSwish", {}), ("HardSigmoid", {})],
)
def test_activation(op, attributes):
    x = np.concatenate([MAGNITUDES, -MAGNITUDES, np.float32([np.nan, 1e30])])
    assert_op_runs_natively(op, [x], rtol=2e-6, atol=1e-6, **attributes)


@pytest.mark.parametrize("op", ["Add", "Sub", "Mul", "Div", "Max", "Min"])
def test_special_values_meet(op):
    assert_op_runs_natively(op, [SPECIAL[:, None], SPECIAL], rtol=1e-6, atol=0)


@st.composite
def broadcastable(draw, count):
    shape = draw(st.lists(st.sampled_from([0, 1, 2, 2, 3, 3, 8, 8, 17, 17]), max_size=3))
    shape.append(draw(st.sampled_from([1, 3, 8, 24, 130, 700])))
    return [
        [size if draw(st.integers(0, 2)) else 1 for size in shape[draw(st.integers(0, len(shape))) :]]
        for _ in range(count)
    ]


@briefly
@given(
    broadcastable(2), st.sampled_from(["Add", "Sub", "Mul", "Div", "Max"]), st.sampled_from([(), (0,), (1,)])
)
def test_broadcasting(shapes, op, constants):
    inputs = [noise(*shape, seed=seed) for seed, shape in enumerate(shapes)]
    assert_op_runs_natively(op, inputs, constants=constants)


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

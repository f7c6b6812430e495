import math

import numpy as np
import pytest

from tests.support.models import parse
from tests.support.native import (
    assert_op_runs_natively,
    native_session,
    needs_native,
)
from tests.support.operands import (
    MAGNITUDES,
)
from tests.support.oracle import assert_matches_onnxruntime, assert_same
from tests.support.tensors import assert_refused, check, compute, floats, ints, sample

# More than one of Erf's blocks, and enough for Relu's path for large tensors.
GRID = np.concatenate(
    [np.linspace(-8, 8, 40_001), np.geomspace(1e-30, 1e30, 99), -np.geomspace(1e-30, 1e30, 99)]
)
exact_erf = np.vectorize(math.erf)


@pytest.mark.parametrize(("dtype", "rtol"), [("float32", 7e-7), ("float64", 1e-15)])
def test_erf_is_accurate(dtype, rtol):
    x = np.append(GRID, [np.inf, -np.inf, np.nan]).astype(dtype)
    assert_same(compute("Erf", x), exact_erf(x).astype(dtype), rtol, atol=0)


def test_erf_never_passes_one():
    every_float = np.arange(*floats(3, 4).view(np.int32), dtype=np.int32).view(np.float32)
    y = compute("Erf", every_float)
    assert y.max() == y[-1] == 1


@pytest.mark.parametrize(("dtype", "error"), [("float32", 3e-7), ("float64", 1e-15)])
def test_gelu_is_accurate(dtype, error):
    x = GRID.astype(dtype).astype(np.float64)
    expected = x / 2 * (1 + exact_erf(x / math.sqrt(2)))
    assert_same(compute("Gelu", x.astype(dtype)), expected.astype(dtype), error, error)


@pytest.mark.parametrize(
    ("op", "attributes"),
    [
        *((op, {}) for op in ("Relu", "Sigmoid", "Tanh", "Softplus", "Softsign", "Mish", "HardSwish")),
        *(("LeakyRelu", {"alpha": alpha}) for alpha in (-0.5, 0.0, 0.1, 3.0)),
        ("Elu", {"alpha": 2.0}),
        ("Selu", {"alpha": 2.0, "gamma": 3.0}),
        ("Celu", {"alpha": 2.0}),
        ("Gelu", {"approximate": "tanh"}),
        ("HardSigmoid", {"alpha": 0.5, "beta": 0.0}),
        ("ThresholdedRelu", {"alpha": 0.0}),
        ("Shrink", {"bias": 1.0, "lambd": 2.0}),
    ],
)
def test_from_tiny_to_huge(op, attributes):
    check(op, GRID.astype(np.float32), **attributes)


@pytest.mark.parametrize(
    "op", ["Relu", "LeakyRelu", "Elu", "Sigmoid", "Softplus", "HardSigmoid", "Mish", "Gelu"]
)
def test_nan_is_kept(op):
    assert np.isnan(compute(op, np.full(5000, np.nan, np.float32))).all()


@pytest.mark.parametrize("op", ["Erf", "Gelu", "Sigmoid", "HardSwish", "LeakyRelu"])
@pytest.mark.parametrize(
    "view", ["Transpose <perm = [1, 2, 0]> (x)", "Expand (x, wider)", "Slice (x, last, first, last, last)"]
)
def test_work_done_in_place_suits_any_memory_layout(op, view):
    weights = {"wider": ints(2, 3, 5, 4), "last": ints(-1), "first": ints(-9)}
    model = parse(f"f (float[3, 1, 4] x) => (y, z) {{ y = {view} z = {op} (y) }}", 20, weights)
    assert_matches_onnxruntime(model, {"x": sample((3, 1, 4))})


def test_sigmoid_keeps_small_probabilities():
    assert_same(compute("Sigmoid", floats(-50, -np.inf, np.inf)), floats(math.exp(-50), 0, 1), atol=0)


@pytest.mark.parametrize("dtype", ["float16", "float32", "float64"])
@pytest.mark.parametrize("shape", [(), (0,), (2, 3)])
def test_gated_units(dtype, shape):
    gate, value = sample(shape, dtype), sample(shape, dtype, seed=1)
    wide = gate.astype(np.float64)
    swish = wide / (1 + np.exp(-2 * wide))
    assert_same(compute("Swish", gate, alpha=2.0), np.asarray(swish, dtype), rtol=1e-3)
    assert_same(compute("SwiGLU", gate, value, alpha=2.0), np.asarray(swish * value, dtype), rtol=1e-3)
    assert_same(compute("GeGLU", gate, value), np.asarray(compute("Gelu", wide) * value, dtype), rtol=1e-3)


def test_dropout_in_training_scales_what_it_keeps():
    y, kept = compute("Dropout", np.ones(4000, np.float32), np.float32(0.75), True, seed=1, outputs=2)
    assert_same(y, kept * np.float32(4))
    assert 0.2 < kept.mean() < 0.3


def test_bad_input_is_refused():
    assert_refused("none or tanh", "Gelu", floats(1), approximate="fast")
    assert_refused("the gate has shape", "SwiGLU", floats(1), floats(1, 2))
    assert_refused("below 1", "Dropout", floats(1), np.float32(1), True)


@needs_native
@pytest.mark.parametrize(
    "op, attributes",
    [("Erf", {}), ("Gelu", {}), ("Gelu", {"approximate": "tanh"}), ("HardSwish", {}), ("HardSigmoid", {})],
)
def test_native_activation(op, attributes):
    x = np.concatenate([MAGNITUDES, -MAGNITUDES, np.float32([np.nan, 1e30])])
    assert_op_runs_natively(op, [x], rtol=2e-6, atol=1e-6, **attributes)


@needs_native
@pytest.mark.parametrize("op", ["SwiGLU", "GeGLU"])
def test_what_follows_a_gated_unit_has_the_dtype_of_its_value(op):
    model = parse(f"net (float16[2] gate, float[2] value) => (y) {{ z = {op}(gate, value) y = Neg(z) }}")
    model.opset_import[0].version = 29
    session, provider = native_session(model)
    session.run(None, {"gate": np.float16([1, 2]), "value": floats(3, 4)})
    assert provider.ran == {"Cast": 1, "Neg": 1}  # the gate is widened

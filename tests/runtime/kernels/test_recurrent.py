import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from slimrt.errors import Fail
from tests.support.networks import assert_op_matches, float_dtypes, ints, noise, run_op
from tests.support.oracle import assert_same

# For each op: its gates, its states, its default activations, and its own switch.
CELLS = {
    "RNN": (1, 1, ["Tanh"], None),
    "GRU": (3, 1, ["Sigmoid", "Tanh"], "linear_before_reset"),
    "LSTM": (4, 2, ["Sigmoid", "Tanh", "Tanh"], "input_forget"),
}
STEPS, BATCH, FEATURES, HIDDEN = 4, 3, 5, 2


def full_inputs(op, directions=1, dtype=np.float32, batch=BATCH):
    gates, states = CELLS[op][0] * HIDDEN, CELLS[op][1]
    shapes = [(STEPS, batch, FEATURES), (directions, gates, FEATURES), (directions, gates, HIDDEN)]
    shapes += [(directions, 2 * gates), *[(directions, batch, HIDDEN)] * states]
    shapes += [(directions, 3 * HIDDEN)] * (op == "LSTM")
    inputs = [noise(*shape, dtype=dtype, seed=seed) / 2 for seed, shape in enumerate(shapes)]
    inputs.insert(4, np.full(batch, STEPS, np.int32))
    return inputs, {"hidden_size": HIDDEN, "outputs": 1 + states}


@pytest.mark.parametrize("op", CELLS)
@settings(max_examples=80)
@given(st.sampled_from(["forward", "reverse", "bidirectional"]), float_dtypes, st.data())
def test_against_onnxruntime(op, direction, dtype, data):
    inputs, attributes = full_inputs(op, 1 + (direction == "bidirectional"), dtype)
    inputs[4] = np.int32(data.draw(ints(BATCH, 0, STEPS)))
    inputs[3:] = [each if data.draw(st.booleans()) else None for each in inputs[3:]]
    if switch := CELLS[op][3]:
        attributes[switch] = data.draw(st.integers(0, 1))
    if data.draw(st.booleans()):
        attributes["clip"] = 0.4
    assert_op_matches(op, inputs, data.draw(st.sampled_from([7, 14, 22])), direction=direction, **attributes)


@pytest.mark.parametrize("op", CELLS)
@pytest.mark.parametrize(
    ("name", "parameters"),
    [
        *((name, 0) for name in ["Relu", "Sigmoid", "Softsign", "Softplus"]),
        *((name, 1) for name in ["LeakyRelu", "ThresholdedRelu", "Elu"]),
        *((name, 2) for name in ["Affine", "ScaledTanh", "HardSigmoid"]),
    ],
)
def test_activations(op, name, parameters):
    inputs, attributes = full_inputs(op, directions=2)
    attributes |= dict([("activation_alpha", [0.3, 0.6]), ("activation_beta", [0.7, 0.2])][:parameters])
    names = [*CELLS[op][2][:-1], name] * 2
    assert_op_matches(op, inputs, 14, direction="bidirectional", activations=names, **attributes)


@pytest.mark.parametrize("op", CELLS)
def test_batch_first_layout(op):
    """onnxruntime has no such layout, so the other layout is the oracle."""
    inputs, attributes = full_inputs(op, directions=2)
    inputs[4] = np.int32([2, 4, 1])
    y, *finals = run_op(op, inputs, direction="bidirectional", **attributes)
    for index in [0, *range(5, 5 + len(finals))]:
        inputs[index] = inputs[index].swapaxes(0, 1)
    expected = [y.transpose(2, 0, 1, 3), *(final.swapaxes(0, 1) for final in finals)]
    assert_same(run_op(op, inputs, direction="bidirectional", layout=1, **attributes), expected)


@pytest.mark.parametrize("op", CELLS)
def test_empty_batch(op):
    inputs, attributes = full_inputs(op, batch=0)
    y, last, *_ = run_op(op, inputs, **attributes)
    assert (y.shape, last.shape) == ((STEPS, 1, 0, HIDDEN), (1, 0, HIDDEN))


@pytest.mark.parametrize(
    ("replaced", "changes", "message"),
    [
        ({4: np.int32([1, 2, 9])}, {}, "sequence_lens must be"),
        ({5: noise(1, 1, HIDDEN)}, {}, "initial state"),
        ({}, {"direction": "bidirectional"}, "do not fit"),
        ({}, {"hidden_size": 3}, "do not fit"),
        ({}, {"activations": ["Tanh"]}, "3 activations"),
        ({}, {"activations": ["Gelu"] * 3}, "unknown activation"),
    ],
)
def test_bad_input(replaced, changes, message):
    inputs, attributes = full_inputs("LSTM")
    with pytest.raises(Fail, match=message):
        run_op("LSTM", [replaced.get(*each) for each in enumerate(inputs)], **attributes | changes)

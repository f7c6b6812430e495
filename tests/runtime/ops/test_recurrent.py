import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from slimrt.errors import Fail
from tests.support.models import single_op
from tests.support.native import assert_runs_natively, native_session, needs_native, numpy_session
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


GATES = {"RNN": 1, "GRU": 3, "LSTM": 4}


def recurrence(op, steps, batch, size, direction="forward", omitted=(), lengths=None, layout=0, **keywords):
    directions, rows = 1 + (direction == "bidirectional"), GATES[op] * size
    states = [noise(directions, batch, size, seed=it).swapaxes(0, layout) for it in range(1 + (op == "LSTM"))]
    weights = [noise(directions, *shape) / 4 for shape in [(rows, 5), (rows, size), (2 * rows,)]]
    inputs = [noise(steps, batch, 5).swapaxes(0, layout), *weights, lengths and np.int32(lengths), *states]
    inputs = [None if position in omitted else it for position, it in enumerate(inputs)]
    keywords |= {"direction": direction, "hidden_size": size, "layout": layout}
    return single_op(op, inputs, opset=21, outputs=1 + len(states), **keywords)


@needs_native
@settings(max_examples=80)
@given(
    st.data(),
    st.sampled_from([("RNN", {}), ("GRU", {}), ("GRU", {"linear_before_reset": 1}), ("LSTM", {})]),
    st.integers(1, 4),
    st.sampled_from([1, 2, 4, 29]),
    st.sampled_from([1, 7, 32, 70]),
    st.sampled_from(["forward", "reverse", "bidirectional"]),
    st.sets(st.integers(3, 6)),
)
def test_native_recurrence(data, cell, steps, batch, size, direction, omitted):
    lengths = data.draw(st.lists(st.integers(0, steps), min_size=batch, max_size=batch))
    layout, constants = data.draw(st.integers(0, 1)), data.draw(st.sampled_from([(), (1, 2, 3)]))
    op, attributes = cell
    model, feed = recurrence(
        op, steps, batch, size, direction, omitted, lengths, layout, constants=constants, **attributes
    )
    assert_runs_natively(model, feed, atol=1e-4, level=0)


@needs_native
def test_threads_change_no_bit():
    model, feed = recurrence("LSTM", 3, 250, 20, "bidirectional")
    assert_same(*[native_session(model, threads=it)[0].run(None, feed) for it in (1, 3)], rtol=0, atol=0)


@needs_native
@pytest.mark.parametrize("length", [-1, 4])
def test_a_bad_length_is_refused(length):
    model, feed = recurrence("GRU", 3, 2, 4, lengths=[1, length], constants=(1, 2))
    with pytest.raises(Fail, match="sequence_lens"):
        native_session(model)[0].run(None, feed)


@needs_native
def test_numpy_gets_the_weights_back_for_a_run_that_is_left_to_it():
    model, feed = recurrence("LSTM", 2, 2, 9, "bidirectional", constants=(1, 2))
    session, provider = native_session(model)
    provider.decline_all_runs()
    assert_same(session.run(None, feed), numpy_session(model).run(None, feed))


@needs_native
@pytest.mark.parametrize("attributes", [{"clip": 1.0}, {"input_forget": 1}, {"activations": ["Relu"] * 3}])
def test_rare_forms_are_left_to_numpy(attributes):
    _, provider = native_session(recurrence("LSTM", 2, 2, 3, **attributes)[0])
    assert not provider.groups

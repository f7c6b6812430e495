"""RNN, GRU and LSTM against the numpy kernels."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from slimrt.errors import Fail
from tests.support.models import single_op
from tests.support.native import assert_runs_natively, native_session, needs_native, numpy_session
from tests.support.networks import noise
from tests.support.oracle import assert_same

pytestmark = needs_native

GATES = {"RNN": 1, "GRU": 3, "LSTM": 4}


def recurrence(op, steps, batch, size, direction="forward", omitted=(), lengths=None, layout=0, **keywords):
    directions, rows = 1 + (direction == "bidirectional"), GATES[op] * size
    states = [noise(directions, batch, size, seed=it).swapaxes(0, layout) for it in range(1 + (op == "LSTM"))]
    weights = [noise(directions, *shape) / 4 for shape in [(rows, 5), (rows, size), (2 * rows,)]]
    inputs = [noise(steps, batch, 5).swapaxes(0, layout), *weights, lengths and np.int32(lengths), *states]
    inputs = [None if position in omitted else it for position, it in enumerate(inputs)]
    keywords |= {"direction": direction, "hidden_size": size, "layout": layout}
    return single_op(op, inputs, opset=21, outputs=1 + len(states), **keywords)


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
def test_recurrence(data, cell, steps, batch, size, direction, omitted):
    lengths = data.draw(st.lists(st.integers(0, steps), min_size=batch, max_size=batch))
    layout, constants = data.draw(st.integers(0, 1)), data.draw(st.sampled_from([(), (1, 2, 3)]))
    op, attributes = cell
    model, feed = recurrence(
        op, steps, batch, size, direction, omitted, lengths, layout, constants=constants, **attributes
    )
    assert_runs_natively(model, feed, atol=1e-4, level=0)


def test_threads_change_no_bit():
    model, feed = recurrence("LSTM", 3, 250, 20, "bidirectional")
    assert_same(*[native_session(model, threads=it)[0].run(None, feed) for it in (1, 3)], rtol=0, atol=0)


@pytest.mark.parametrize("length", [-1, 4])
def test_a_bad_length_is_refused(length):
    model, feed = recurrence("GRU", 3, 2, 4, lengths=[1, length], constants=(1, 2))
    with pytest.raises(Fail, match="sequence_lens"):
        native_session(model)[0].run(None, feed)


def test_numpy_gets_the_weights_back_for_a_run_that_is_left_to_it():
    model, feed = recurrence("LSTM", 2, 2, 9, "bidirectional", constants=(1, 2))
    session, provider = native_session(model)
    provider.attempt = lambda *_: "it is left to numpy"
    assert_same(session.run(None, feed), numpy_session(model).run(None, feed))


@pytest.mark.parametrize("attributes", [{"clip": 1.0}, {"input_forget": 1}, {"activations": ["Relu"] * 3}])
def test_rare_forms_are_left_to_numpy(attributes):
    _, provider = native_session(recurrence("LSTM", 2, 2, 3, **attributes)[0])
    assert not provider.groups

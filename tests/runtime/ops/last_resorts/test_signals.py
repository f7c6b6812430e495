"""Fourier transforms, and layers that step through time, without numpy."""

import numpy as np
import pytest

from tests.support.last_resorts import assert_as_numpy, assert_refused, numbers, run_op
from tests.support.native import needs_native

pytestmark = needs_native


@pytest.mark.parametrize("length", [None, 1, 7, 16, 60])
@pytest.mark.parametrize(
    ("parts", "options"),
    [(1, {}), (2, {}), (1, {"onesided": 1}), (2, {"inverse": 1}), (2, {"inverse": 1, "onesided": 1})],
)
def test_dft(length, parts, options):
    length = length and np.int64(length)
    assert_as_numpy("DFT", numbers(2, 12, 3, parts), length, opset=17, **options)
    assert_as_numpy("DFT", numbers(9, 2, parts, dtype="float64"), length, np.int64(0), **options)


@pytest.mark.parametrize(("window", "length"), [(numbers(20), None), (None, np.int64(16))])
def test_stft(window, length):
    assert_as_numpy("STFT", numbers(2, 70), np.int64(7), window, length)
    assert_as_numpy("STFT", numbers(2, 70, 2), np.int64(99), window, length, onesided=0)
    assert_refused("cannot be cut", "STFT", numbers(2, 9), np.int64(7), window, length)


def test_no_bin_of_an_uneven_transform_is_zero():
    (y,) = run_op("DFT", np.ones((1, 6, 1), np.float32))
    assert y[..., 0].all() and y[0, 0, 1] > 0


@pytest.mark.parametrize("op", ["HannWindow", "HammingWindow", "BlackmanWindow"])
@pytest.mark.parametrize("opset", [17, 29])
def test_window_functions(op, opset):
    for size, periodic in (0, 1), (1, 0), (10, 0), (11, 1):
        assert_as_numpy(op, np.int32(size), opset=opset, periodic=periodic, output_datatype=11)


def test_mel_weights():
    sizes = np.int64([20, 128, 16000])
    assert_as_numpy("MelWeightMatrix", *sizes, *np.float32([60, 7000]))
    assert_refused("half the sample rate", "MelWeightMatrix", *sizes, *np.float32([60, 9000]))


def recurrent_inputs(op, directions, dtype="float32", steps=4):
    rows, state = 5 * {"RNN": 1, "GRU": 3, "LSTM": 4}[op], (directions, 3, 5)
    shapes = [(steps, 3, 2), (directions, rows, 2), (directions, rows, 5), (directions, 2 * rows), state]
    shapes += [state, (directions, 15)] if op == "LSTM" else []
    inputs = [numbers(*shape, dtype=dtype, seed=seed) / 2 for seed, shape in enumerate(shapes)]
    return [*inputs[:4], np.int32([steps, 0, steps // 2]), *inputs[4:]]


@pytest.mark.parametrize("dtype", ["float32", "float64"])
@pytest.mark.parametrize("direction", ["forward", "reverse", "bidirectional"])
@pytest.mark.parametrize(
    ("op", "options"),
    [
        ("RNN", {}),
        ("GRU", {}),
        ("GRU", {"linear_before_reset": 1}),
        ("LSTM", {}),
        ("LSTM", {"input_forget": 1}),
    ],
)
def test_recurrent_options(op, options, direction, dtype):
    inputs = recurrent_inputs(op, 1 + (direction == "bidirectional"), dtype)
    options = options | {"direction": direction, "clip": 0.7, "outputs": 2 + (op == "LSTM")}
    assert_as_numpy(op, *inputs, **options)
    assert_as_numpy(op, *inputs[:3], **options)
    swapped = [x.swapaxes(0, 1) if index in (0, 5, 6) else x for index, x in enumerate(inputs)]
    assert_as_numpy(op, *swapped, layout=1, **options)


@pytest.mark.parametrize(
    "activations",
    [
        ["HardSigmoid", "Relu", "Softsign"],
        ["Affine", "ScaledTanh", "LeakyRelu"],
        ["ThresholdedRelu", "Elu", "Softplus"],
    ],
)
@pytest.mark.parametrize("parameters", [{}, {"activation_alpha": [0.3, 0.6], "activation_beta": [0.1, 2.0]}])
def test_recurrent_activations(activations, parameters):
    assert_as_numpy("LSTM", *recurrent_inputs("LSTM", 1), outputs=3, activations=activations, **parameters)


def test_sequences_of_no_steps_or_bad_lengths():
    assert_as_numpy("GRU", *recurrent_inputs("GRU", 1, steps=0), outputs=2, clip=1.0)
    inputs = recurrent_inputs("RNN", 1)[:4]
    for length in -1, 5:
        assert_refused("out of range", "RNN", *inputs, np.int32([1, length, 1]), clip=1.0)


@pytest.mark.parametrize("mode", range(4))
@pytest.mark.parametrize("dtype", ["float32", "float64"])
def test_attention_with_its_scores(mode, dtype):
    q, k, past = [numbers(2, heads, tokens, 4, dtype=dtype) for heads, tokens in ((4, 3), (2, 3), (2, 2))]
    options = {"opset": 25, "outputs": 4, "qk_matmul_output_mode": mode}
    mask = numbers(3, 4, dtype="bool")
    assert_as_numpy("Attention", q, k, -k, mask, past, -past, softcap=2.0, left_window_size=1, **options)
    assert_as_numpy("Attention", q, k, -k, None, None, None, np.int64([1, 3]), is_causal=1, **options)

import numpy as np
import pytest

from slimrt.errors import Fail
from tests.support.models import single_op
from tests.support.oracle import assert_matches_onnxruntime, run_onnxruntime, run_slimrt

COMPLEX = np.random.default_rng(0).normal(size=(2, 20, 6, 2)).astype(np.float32)
REAL = COMPLEX[..., :1]
WINDOW = np.hanning(8).astype(np.float32)


@pytest.mark.parametrize("length", [None, np.int64(5), np.int64(32)])
@pytest.mark.parametrize(
    ("x", "inverse", "onesided"),
    [(REAL, 0, 0), (REAL, 0, 1), (REAL, 1, 0), (COMPLEX, 0, 0), (COMPLEX.astype(np.float64), 1, 0)],
)
def test_dft(x, inverse, onesided, length):
    for inputs, opset in [([x, length], 17), ([x, length, np.int64(-2)], 20)]:
        model = single_op("DFT", inputs, opset=opset, inverse=inverse, onesided=onesided)
        assert_matches_onnxruntime(*model, atol=1e-4)


@pytest.mark.parametrize("length", [None, np.int64(39)])
def test_one_sided_inverse_is_real(length):
    assert_matches_onnxruntime(*single_op("DFT", [COMPLEX, length], opset=17, inverse=1, onesided=1))


@pytest.mark.parametrize(("window", "length"), [(WINDOW, None), (None, np.int64(7)), (WINDOW, np.int64(8))])
@pytest.mark.parametrize(
    ("signal", "onesided"),
    [(REAL[:, :, 0], 1), (REAL[:, :, 0], 0), (REAL[:, :, 0, 0], 1), (COMPLEX[:, :, 0], 0)],
)
def test_stft(signal, onesided, window, length):
    model = single_op("STFT", [signal, np.int64(3), window, length], opset=17, onesided=onesided)
    assert_matches_onnxruntime(*model, atol=1e-4)


@pytest.mark.parametrize("op", ["HannWindow", "HammingWindow", "BlackmanWindow"])
@pytest.mark.parametrize("attributes", [{}, {"periodic": 0, "output_datatype": 11}])
def test_windows(op, attributes):
    assert_matches_onnxruntime(*single_op(op, [np.int64(11)], opset=17, **attributes))


@pytest.mark.parametrize(
    "sizes", [(80, 400, 16000, 0, 8000), (40, 512, 22050, 20, 7600), (8, 16, 8192, 0, 4096)]
)
def test_mel_weight_matrix(sizes):
    inputs = [*np.int64(sizes[:3]), *np.float32(sizes[3:])]
    assert_matches_onnxruntime(*single_op("MelWeightMatrix", inputs, opset=17))


@pytest.mark.parametrize(
    ("op", "inputs", "attributes", "message"),
    [
        ("DFT", [COMPLEX], {"onesided": 1}, "real input"),
        ("DFT", [COMPLEX], {"axis": 3}, "axis 3"),
        ("DFT", [COMPLEX[..., 0]], {}, "last axis"),
        ("STFT", [REAL[:, :4, 0], np.int64(1), WINDOW], {}, "cannot cut 4 samples"),
        ("MelWeightMatrix", [*np.int64([8, 16, 8000]), *np.float32([0, 9000])], {}, "half the sample rate"),
    ],
)
def test_bad_input_is_named(op, inputs, attributes, message):
    with pytest.raises(Fail, match=message):
        run_slimrt(*single_op(op, inputs, opset=17, **attributes))


def exported_phase(spectrum):
    """atan2 as PyTorch's exporter spells it."""
    real, imaginary = spectrum[..., 0], spectrum[..., 1]
    with np.errstate(all="ignore"):
        return np.arctan(imaginary / real) + (real < 0) * np.where(imaginary > 0, np.pi, -np.pi)


@pytest.mark.parametrize("length", [12, 16, 20, 400, 512])
@pytest.mark.parametrize("op", ["DFT", "STFT"])
def test_a_negative_mean_has_onnxruntimes_phase(op, length):
    signal = np.random.default_rng(0).normal(-1, 0.1, (3, length, 1)).astype(np.float32)
    inputs = [signal] if op == "DFT" else [signal, np.int64(1), None, np.int64(length)]
    model = single_op(op, inputs, opset=17, onesided=1)
    (actual,), (expected,) = run_slimrt(*model), run_onnxruntime(*model)
    np.testing.assert_allclose(exported_phase(actual)[..., 0], exported_phase(expected)[..., 0], atol=1e-3)


def test_a_steady_signal_has_a_phase_in_every_bin_and_silence_stays_zero():
    signal = np.float32([[0.5] * 20, [0] * 20])[..., None]
    (spectrum,) = run_slimrt(*single_op("DFT", [signal], opset=17, onesided=1))
    assert np.isfinite(exported_phase(spectrum[0])).all()
    np.testing.assert_allclose(spectrum[0], [[10, 0]] + [[0, 0]] * 10, rtol=0, atol=1e-14)
    assert not spectrum[1].any()

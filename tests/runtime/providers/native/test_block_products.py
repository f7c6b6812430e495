"""MatMulNBits in C: every size of code, block and tile, in float32 and with int8 activations."""

import numpy as np
import pytest

from slimrt.errors import Fail, InvalidArgument, RuntimeException
from tests.support.models import parse, single_op
from tests.support.native import (
    assert_runs_natively,
    assert_runs_without_numpy,
    native_session,
    needs_native,
    numpy_session,
    plain_session,
)
from tests.support.oracle import assert_same, run_onnxruntime
from tests.support.samples import Samples

pytestmark = needs_native

s = Samples()


def product(x, columns, bits=4, block_size=32, zeros=None, constants=(1, 2, 3, 5), codes=None, **attributes):
    depth = x.shape[-1]
    blocks = -(-depth // block_size)
    codes = s.codes(columns, blocks, block_size * bits // 8) if codes is None else codes
    zero_points = {
        None: None,
        "packed": s.codes(columns, -(-blocks * bits // 8)),
        "real": s.reals(columns, blocks) + 2 ** (bits - 1),
    }[zeros]
    inputs = x, codes, s.scales(columns, blocks) / 2**bits, zero_points, None, s.reals(columns)
    attributes = {"K": depth, "N": columns, "bits": bits, "block_size": block_size} | attributes
    return single_op("com.microsoft.MatMulNBits", inputs, opset=1, constants=constants, **attributes)


def on_grid(rows, depth):
    """Activations that int8 holds exactly, in blocks of any size: every sixteenth is the largest."""
    x = s.integers(-127, 128, rows, depth, dtype=np.float32)
    x[:, ::16] = 127
    return x * 2.0 ** s.integers(-8, -4, rows, 1).astype(np.float32)


@pytest.mark.parametrize("accuracy_level", [0, 4])
@pytest.mark.parametrize("zeros", [None, "packed", "real"])
@pytest.mark.parametrize(("block_size", "depth"), [(16, 300), (32, 64), (48, 100), (256, 513)])
@pytest.mark.parametrize("bits", [2, 4, 8])
def test_codes_blocks_and_zero_points(bits, block_size, depth, zeros, accuracy_level):
    for rows in 1, 11:
        model, feed = product(
            on_grid(rows, depth), 37, bits, block_size, zeros, accuracy_level=accuracy_level
        )
        assert_runs_natively(model, feed, level=0)


@pytest.mark.parametrize("accuracy_level", [0, 4])
@pytest.mark.parametrize("constants", [(), (1, 2, 3)])
@pytest.mark.parametrize(("rows", "columns"), [(0, 5), (1, 1), (1, 700), (2, 16), (135, 170)])
def test_tiles_give_the_same_bits_on_any_threads(rows, columns, constants, accuracy_level):
    x = on_grid(rows, 992)[None]
    model, feed = product(x, columns, zeros="packed", constants=constants, accuracy_level=accuracy_level)
    alone = assert_runs_natively(model, feed)
    assert_same(native_session(model, threads=3)[0].run(None, feed), alone, 0, 0)


@pytest.mark.parametrize("bits", [4, 8])
@pytest.mark.parametrize("x", [127, -127])
def test_the_largest_products_do_not_saturate(bits, x):
    codes = np.full((3, 1, 32 * bits), 255, np.uint8)
    model, feed = product(np.full((9, 256), x, np.float32), 3, bits, 256, codes=codes, accuracy_level=4)
    assert_runs_natively(model, feed)


def test_activations_are_rounded_only_where_that_is_allowed_and_as_onnxruntime_does():
    for accuracy_level in range(5):
        model, feed = product(s.reals(5, 256), 40, accuracy_level=accuracy_level)
        (y,), (exact,) = native_session(model)[0].run(None, feed), numpy_session(model).run(None, feed)
        assert (abs(y - exact).max() > 1e-4) == (accuracy_level == 4)
    assert_same([y], run_onnxruntime(model, feed), 0, 3e-3)


@pytest.mark.parametrize("accuracy_level", [0, 4])
def test_special_values_stay_in_their_rows(accuracy_level):
    x = on_grid(5, 64)
    x[0], x[1], x[2, 40], x[3, 7] = 0, 1e-41, np.nan, np.inf
    model, feed = product(x, 9, accuracy_level=accuracy_level)
    (y,), (exact,) = native_session(model)[0].run(None, feed), numpy_session(model).run(None, feed)
    assert not np.isfinite(y[2:4]).any()
    np.testing.assert_allclose(y[[0, 1, 4]], exact[[0, 1, 4]], 1e-4, 1e-5)


@pytest.mark.parametrize("zeros", ["packed", "real"])
@pytest.mark.parametrize("depth", [16, 100])
def test_packed_weights_are_restored_for_numpy(zeros, depth):
    model, feed = product(s.reals(2, depth), 21, block_size=16, zeros=zeros)
    session, provider = native_session(model)
    provider.decline_all_runs()
    assert_same(session.run(None, feed), numpy_session(model).run(None, feed), 0, 0)


@pytest.mark.parametrize("wrong", [{"K": 96}, {"N": 8}, {"N": 2}, {"bits": 8}, {"block_size": 16}])
def test_weights_that_do_not_fit_are_refused(wrong):
    model, feed = product(s.reals(2, 64), 4, constants=())
    for attribute in model.graph.node[0].attribute:
        attribute.i = wrong.get(attribute.name, attribute.i)
    with pytest.raises((Fail, InvalidArgument, RuntimeException), match=r"not fit|not K"):
        plain_session(model).run(None, feed)


@pytest.mark.parametrize(("real", "tolerance"), [("float", 1e-4), ("float16", 1e-2)])
def test_tied_embeddings_and_an_epilogue_run_without_numpy(real, tolerance):
    scales = s.scales(50, 2, dtype=np.float16 if real == "float16" else np.float32)
    model = parse(
        f"""g (int64[b, t] ids) => ({real}[b, t, 50] y) {{
            table = Reshape(codes, flat)
            x = com.microsoft.GatherBlockQuantized<bits=4, block_size=32>(table, ids, scales)
            logits = com.microsoft.MatMulNBits<K=64, N=50, bits=4, block_size=32>(x, codes, scales)
            y = Tanh(logits)
        }}""",
        weights={"codes": s.codes(50, 2, 16), "scales": scales, "flat": [50, 32]},
    )
    assert_runs_without_numpy(model, {"ids": np.int64([[3, 49, 0]])}, tolerance, tolerance)

import ml_dtypes
import numpy as np
import pytest

from tests.support.last_resorts import only_declared_kernels
from tests.support.native import assert_runs_natively, assert_runs_without_numpy, native_session, needs_native
from tests.support.oracle import assert_matches_onnxruntime, assert_same, run_onnxruntime
from tests.support.samples import Samples, contrib

s = Samples()


def nbits(bits, depth, zero_points, *, grouped=False, dtype=np.float32, **keywords):
    rows, blocks = 6, -(-depth // 16)
    zeros = {
        "default": None,
        "packed": s.codes(rows, -(-blocks * bits // 8)),
        "real": s.reals(rows, blocks, dtype=dtype) + 7,
    }[zero_points]
    groups = s.random.permutation(depth).astype(np.int32) // 16 if grouped else None
    weights = s.codes(rows, blocks, 2 * bits), s.scales(rows, blocks, dtype=dtype), zeros, groups
    a, bias = s.reals(2, 3, depth, dtype=dtype), s.reals(rows, dtype=dtype)
    return contrib("MatMulNBits", a, *weights, bias, K=depth, N=rows, bits=bits, block_size=16, **keywords)


def gather(data, indices, scales, zero_points=None, **attributes):
    inputs = data, np.int64(indices), scales, zero_points
    return contrib("GatherBlockQuantized", *inputs, constants=(0, 2, 3), block_size=16, **attributes)


CASES = [
    *(
        nbits(bits, depth, zero_points, constants=constants)
        for bits in (2, 4, 8)
        for depth in (32, 40)
        for zero_points in ("default", "packed")
        for constants in [(), (1, 2, 3)]
    ),
    nbits(4, 48, "real"),
    *(
        contrib(
            "MatMulBnb4",
            s.reals(2, 3, 23),
            s.codes(81),
            s.reals(11),
            K=23,
            N=7,
            block_size=16,
            quant_type=levels,
        )
        for levels in (0, 1)
    ),
    nbits(4, 48, "real", grouped=True),
    nbits(4, 48, "default", grouped=True, constants=(1, 2, 4)),
    *(
        gather(s.codes(5, 6 * bits), [[4, -1], [0, 2]], s.scales(5, 3), zero_points, bits=bits)
        for bits in (2, 4, 8)
        for zero_points in (None, s.codes(5, -(-3 * bits // 8)))
    ),
    *(
        gather(
            s.codes(20, 40, dtype=dtype),
            indices,
            s.scales(*shape),
            zero_points,
            gather_axis=along,
            quantize_axis=axis,
        )
        for dtype in (ml_dtypes.int4, ml_dtypes.uint4)
        for along, indices in [(0, [17, -3, 99]), (-1, 19)]
        for axis, shape in [(0, (2, 40)), (1, (20, 3))]
        for zero_points in (None, s.codes(*shape, dtype=dtype))
    ),
]


@pytest.mark.parametrize(("model", "feed"), CASES)
def test_matches_onnxruntime(model, feed):
    assert_matches_onnxruntime(model, feed, atol=1e-4)


@pytest.mark.parametrize(("model", "feed"), [nbits(4, 64, "packed", dtype=np.float16)])
def test_float16_matches_onnxruntime(model, feed):
    assert_matches_onnxruntime(model, feed, rtol=2e-3, atol=2e-3)


@needs_native
@pytest.mark.parametrize(("model", "feed"), CASES)
def test_runs_natively(model, feed):
    (node,) = model.graph.node
    if node.op_type == "MatMulBnb4" or any(node.input[4:5]):
        session, provider = native_session(model)
        assert_same(session.run(None, feed), run_onnxruntime(model, feed), 1e-4, 1e-4)
        assert provider.refusals
        if node.op_type == "MatMulBnb4":
            with only_declared_kernels():
                assert_runs_without_numpy(model, feed, atol=1e-4)
    else:
        assert_runs_natively(model, feed, atol=1e-4, level=0)

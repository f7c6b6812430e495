import ml_dtypes
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import mutually_broadcastable_shapes

from slimrt.errors import Fail
from tests.support.models import parse
from tests.support.native import (
    assert_op_runs_natively,
    briefly,
    native_session,
    needs_native,
    numpy_session,
)
from tests.support.networks import assert_op_matches, float_dtypes, ints, noise, run_op
from tests.support.oracle import assert_same


@given(
    mutually_broadcastable_shapes(signature=np.matmul.signature, max_dims=2, max_side=4),
    st.sampled_from([np.float32, np.float16, np.float64, np.int32, np.int64]),
)
def test_matmul(shapes, dtype):
    assert_op_matches("MatMul", [(noise(*shape) * 3).astype(dtype) for shape in shapes.input_shapes], 13)


@pytest.mark.parametrize("rows", [1, 3, 16, 40])
def test_few_rows_by_a_large_matrix(rows):
    assert_op_matches("MatMul", [noise(1, rows, 200), noise(200, 400)], 13, atol=1e-4)


@pytest.mark.parametrize(("a", "b"), [((0, 3), (3, 2)), ((2, 0, 3), (3, 2)), ((2, 3, 0), (0, 2))])
def test_empty_matmul(a, b):
    assert_op_matches("MatMul", [noise(*a), noise(*b)], 13)


@pytest.mark.parametrize("dtype", [np.float16, ml_dtypes.bfloat16])
@pytest.mark.parametrize(
    ("op", "attributes"), [("MatMul", {}), ("Gemm", {}), ("Einsum", {"equation": "ij,jk"})]
)
def test_narrow_floats_accumulate_in_float32(op, attributes, dtype):
    inputs = [np.ones((1, 4096), dtype), np.ones((4096, 1), dtype)]
    assert_same(run_op(op, inputs, 28, **attributes), [np.full((1, 1), 4096, dtype)])


@given(ints(3, 1, 5), ints(2, 0, 1), st.sampled_from([7, 9, 11, 13]), float_dtypes, st.data())
def test_gemm(sizes, transposed, opset, dtype, data):
    (m, k, n), (flip_a, flip_b) = sizes, transposed
    a, b = noise(*(k, m) if flip_a else (m, k)), noise(*(n, k) if flip_b else (k, n))
    c = noise(*data.draw(st.sampled_from([(), (n,), (m, 1), (m, n)])))
    inputs = [each.astype(dtype) for each in (a, b, c)][: 3 if opset < 11 else data.draw(st.integers(2, 3))]
    alpha, beta = (data.draw(st.sampled_from([1.0, 0.0, -0.5])) for _ in range(2))
    assert_op_matches("Gemm", inputs, opset, transA=flip_a, transB=flip_b, alpha=alpha, beta=beta)


def test_gemm_of_large_integers_is_exact():
    a, one = np.array([[2**60 + 1]]), np.array([[1]])
    assert_same(run_op("Gemm", [a, one, one], alpha=2.0, beta=3.0), [2 * a + 3])


@pytest.mark.parametrize(("b", "c"), [((1, 3, 2), (2,)), ((3, 2), (5, 2, 2)), ((4, 2), (2,))])
def test_gemm_refuses_shapes_that_do_not_fit(b, c):
    with pytest.raises(Fail, match="Gemm"):
        run_op("Gemm", [noise(2, 3), noise(*b), noise(*c)])


@pytest.mark.parametrize(
    ("equation", "shapes"),
    [
        ("bhid, bhjd -> bhij", [(2, 3, 16, 8), (2, 3, 20, 8)]),
        ("ij,jk,kl->il", [(20, 30), (30, 4), (4, 50)]),
        ("...ii->...i", [(2, 3, 3)]),
        ("...ij,...jk", [(2, 1, 3, 4), (1, 5, 4, 2)]),
        ("ba", [(2, 3)]),
        ("i,i", [(4,), (4,)]),
        ("ij,jk->ik", [(2, 0), (0, 3)]),
    ],
)
@pytest.mark.parametrize("dtype", [np.float32, np.int32])
def test_einsum(equation, shapes, dtype):
    inputs = [(noise(*shape) * 3).round().astype(dtype) for shape in shapes]
    assert_op_matches("Einsum", inputs, 12, equation=equation)


def test_einsum_sums_an_ellipsis_that_the_result_omits():
    x = noise(2, 3, 4)
    assert_same(run_op("Einsum", [x], equation="...i->i"), [x.sum((0, 1))])


@pytest.mark.parametrize("shape", [(3, 3), (2, 1, 4, 4), (0, 2, 2)])
def test_det(shape):
    assert_op_matches("Det", [noise(*shape)], 11)


sizes = st.one_of(st.integers(1, 20), st.sampled_from([24, 33, 64, 100, 401]))
batches = st.sampled_from(
    [((), ()), ((3,), ()), ((), (2,)), ((2, 3), (3,)), ((2, 1), (1, 3)), ((2, 3, 2), (3, 1))]
)


@needs_native
@briefly
@given(batches, sizes, sizes, sizes, st.booleans())
def test_native_matmul(batch, rows, depth, columns, constant):
    inputs = [noise(*batch[0], rows, depth), noise(*batch[1], depth, columns) / 8]
    assert_op_runs_natively("MatMul", inputs, constants=[1] * constant)


@needs_native
@pytest.mark.parametrize(
    "a, b", [((5,), (5,)), ((5,), (2, 5, 3)), ((2, 3, 5), (5,)), ((0, 5), (5, 3)), ((7, 2500), (2500, 30))]
)
def test_native_matmul_of_odd_shapes(a, b):
    assert_op_runs_natively("MatMul", [noise(*a), noise(*b) / 16], atol=1e-4)


@needs_native
@briefly
@given(
    st.data(), sizes, sizes, sizes, st.booleans(), st.booleans(), st.sampled_from([(1.0, 1.0), (0.5, -2.0)])
)
def test_native_gemm(data, rows, depth, columns, turn_a, turn_b, factors):
    addend = data.draw(st.sampled_from([None, (), (columns,), (1, columns), (rows, 1), (rows, columns)]))
    a, b = noise(rows, depth), noise(depth, columns) / 8
    inputs = [
        a.T.copy() if turn_a else a,
        b.T.copy() if turn_b else b,
        None if addend is None else noise(*addend),
    ]
    attributes = {"transA": int(turn_a), "transB": int(turn_b), "alpha": factors[0], "beta": factors[1]}
    assert_op_runs_natively("Gemm", inputs, constants=[1], **attributes)


@needs_native
def test_native_scaled_product():
    assert_op_runs_natively("com.microsoft.FusedMatMul", [noise(2, 3, 5), noise(2, 5, 7)], opset=1, alpha=0.3)


@needs_native
def test_float16_is_widened_in_time_to_run_natively():
    text = "g (float16[3, 8] x) => (float16[3, 8] y) { p = MatMul(x, w) y = Tanh(p) }"
    model, feed = parse(text, weights={"w": np.float16(noise(8, 8))}), {"x": np.float16(noise(3, 8))}
    session, provider = native_session(model)
    assert_same(session.run(None, feed), numpy_session(model, 99).run(None, feed), rtol=1e-3)
    assert {"MatMul", "Tanh"} <= provider.ran.keys()

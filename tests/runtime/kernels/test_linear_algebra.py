import ml_dtypes
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import mutually_broadcastable_shapes

from slimrt.errors import Fail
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

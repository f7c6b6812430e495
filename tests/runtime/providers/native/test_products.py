"""Matrix products and attention against the numpy kernels, on drawn shapes."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.models import parse
from tests.support.native import assert_op_runs_natively, assert_runs_natively, briefly, needs_native
from tests.support.networks import noise

pytestmark = needs_native
sizes = st.one_of(st.integers(1, 20), st.sampled_from([24, 33, 64, 100, 401]))
batches = st.sampled_from(
    [((), ()), ((3,), ()), ((), (2,)), ((2, 3), (3,)), ((2, 1), (1, 3)), ((2, 3, 2), (3, 1))]
)


@briefly
@given(batches, sizes, sizes, sizes, st.booleans())
def test_matmul(batch, rows, depth, columns, constant):
    inputs = [noise(*batch[0], rows, depth), noise(*batch[1], depth, columns) / 8]
    assert_op_runs_natively("MatMul", inputs, constants=[1] * constant)


@pytest.mark.parametrize(
    "a, b", [((5,), (5,)), ((5,), (2, 5, 3)), ((2, 3, 5), (5,)), ((0, 5), (5, 3)), ((7, 2500), (2500, 30))]
)
def test_matmul_of_odd_shapes(a, b):
    assert_op_runs_natively("MatMul", [noise(*a), noise(*b) / 16], atol=1e-4)


@briefly
@given(
    st.data(), sizes, sizes, sizes, st.booleans(), st.booleans(), st.sampled_from([(1.0, 1.0), (0.5, -2.0)])
)
def test_gemm(data, rows, depth, columns, turn_a, turn_b, factors):
    addend = data.draw(st.sampled_from([None, (), (columns,), (1, columns), (rows, 1), (rows, columns)]))
    a, b = noise(rows, depth), noise(depth, columns) / 8
    inputs = [
        a.T.copy() if turn_a else a,
        b.T.copy() if turn_b else b,
        None if addend is None else noise(*addend),
    ]
    attributes = {"transA": int(turn_a), "transB": int(turn_b), "alpha": factors[0], "beta": factors[1]}
    assert_op_runs_natively("Gemm", inputs, constants=[1], **attributes)


@briefly
@given(
    st.integers(1, 3), sizes, sizes, st.sampled_from([4, 15, 32]), st.sampled_from(["keys", "pairs", "rows"])
)
def test_attention(batch, rows, length, depth, masked):
    text = f"""net (float[b, r, 2, {depth}] q, float[b, n, 2, {depth}] k, float[b, n, 2, {depth}] v,
                    float[b, 1, down, across] mask) => (y) {{
        scale = Constant<value_float=0.25>()
        queries = Transpose<perm=[0,2,1,3]>(q)
        keys = Transpose<perm=[0,2,3,1]>(k)
        values = Transpose<perm=[0,2,1,3]>(v)
        scores = MatMul(queries, keys)
        scaled = Mul(scores, scale)
        logits = Add(scaled, mask)
        weights = Softmax<axis=-1>(logits)
        heads = MatMul(weights, values)
        y = Transpose<perm=[0,2,1,3]>(heads)
    }}"""
    mask = {"keys": (1, length), "pairs": (rows, length), "rows": (rows, 1)}[masked]
    feed = {"q": noise(batch, rows, 2, depth), "mask": noise(batch, 1, *mask)}
    feed |= {name: noise(batch, length, 2, depth, seed=seed) for seed, name in enumerate("kv", 1)}
    assert_runs_natively(parse(text), feed)

"""Running totals, ranking, gathers and scatters against the numpy kernels."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from slimrt.errors import InvalidArgument
from tests.support.models import single_op
from tests.support.native import assert_op_runs_natively, briefly, native_session, needs_native
from tests.support.networks import noise
from tests.support.tensors import any_axis, ints, sample, shapes, some_axes

pytestmark = needs_native

flags = st.integers(0, 1)


@st.composite
def tensors(draw, min_rank=1, dtypes=("float32", "int32", "int64")):
    """With ties, and in either memory order."""
    x = sample(draw(shapes(min_rank)), draw(st.sampled_from(dtypes)))
    return np.asfortranarray(x) if draw(st.booleans()) else x


def indices_below(sizes, shape):
    sizes = np.asarray(sizes)
    return np.random.default_rng(0).integers(-sizes, sizes, shape)


@briefly
@given(st.data(), tensors(), flags, flags)
def test_cumsum(data, x, exclusive, reverse):
    axis = np.int32(data.draw(any_axis(x.ndim)))
    assert_op_runs_natively("CumSum", [x, axis], exclusive=exclusive, reverse=reverse)


@briefly
@given(st.data(), tensors(dtypes=["int32", "int64"]), st.sampled_from(["Sum", "Prod", "Max", "Min"]), flags)
def test_reduction_of_integers(data, x, kind, keepdims):
    assert_op_runs_natively(f"Reduce{kind}", [x, ints(*data.draw(some_axes(x.ndim, 0)))], keepdims=keepdims)


@pytest.mark.parametrize("dtype", [np.int32, np.int64, np.float32])
@pytest.mark.parametrize("numbers", [(0, 5, 1), (3, 3, 1), (5, 0, 2), (10, -9, -3), (-7, 9000, 2)])
def test_range(numbers, dtype):
    assert_op_runs_natively("Range", [*map(dtype, numbers)])


@briefly
@given(tensors(2), st.sampled_from([-(2**63), -2, 0, 1, 2**63 - 1]), flags)
def test_trilu(x, k, upper):
    assert_op_runs_natively("Trilu", [x, np.int64(k)], upper=upper)


@briefly
@given(st.data(), tensors())
def test_tile(data, x):
    assert_op_runs_natively("Tile", [x, ints(*data.draw(shapes(x.ndim, x.ndim, 0, 3)))])


@briefly
@given(st.data(), tensors(), st.sampled_from(["ArgMax", "ArgMin"]), flags, flags)
def test_place_of_extreme(data, x, op, keepdims, last):
    assert_op_runs_natively(
        op, [x], axis=data.draw(any_axis(x.ndim)), keepdims=keepdims, select_last_index=last
    )


@briefly
@given(st.data(), tensors(), flags)
def test_top_k(data, x, largest):
    axis = data.draw(any_axis(x.ndim))
    k = ints(data.draw(st.integers(0, x.shape[axis])))
    assert_op_runs_natively("TopK", [x, k], outputs=2, axis=axis, largest=largest)


@pytest.mark.parametrize("largest", [0, 1])
def test_ranking_long_rows_with_special_values(largest):
    x = noise(40, 900).round(1)
    x[::2, 5:10] = [np.inf, np.nan, -np.inf, -0.0, np.nan]
    assert_op_runs_natively("ArgMax" if largest else "ArgMin", [x], axis=1)
    for k in 37, 900:
        assert_op_runs_natively("TopK", [x, ints(k)], outputs=2, largest=largest)


@briefly
@given(st.data(), tensors(), st.sampled_from(["int32", "int64"]))
def test_by_elements(data, x, dtype):
    axis = data.draw(any_axis(x.ndim))
    shape = [data.draw(st.integers(1, size)) for size in x.shape]
    shape[axis] = data.draw(st.integers(0, 7))
    indices = indices_below(x.shape[axis], shape).astype(dtype)
    assert_op_runs_natively("GatherElements", [x, indices], axis=axis)
    reduction = "add" if x.dtype == np.float32 else "none"
    updates = sample(shape, x.dtype, seed=1)
    assert_op_runs_natively("ScatterElements", [x, indices, updates], axis=axis, reduction=reduction)


@briefly
@given(st.data(), tensors(dtypes=["float32", "uint8", "int64"]), shapes(0, 2))
def test_by_tuples(data, x, places):
    end = data.draw(st.integers(1, x.ndim))
    batch = data.draw(st.integers(0, end - 1))
    indices = indices_below(x.shape[batch:end], (*x.shape[:batch], *places, end - batch))
    assert_op_runs_natively("GatherND", [x, indices], batch_dims=batch)
    updates = sample((*places, *x.shape[end:]), x.dtype, seed=1)
    assert_op_runs_natively("ScatterND", [x, indices_below(x.shape[:end], (*places, end)), updates])


def test_offsets_are_found_across_tasks():
    assert_op_runs_natively("GatherElements", [noise(7, 30, 9), indices_below(9, (5, 29, 301))], axis=2)


@pytest.mark.parametrize("index", [3, -4, 2**63 - 1, -(2**63)])
@pytest.mark.parametrize("op", ["GatherElements", "GatherND", "ScatterElements", "ScatterND"])
def test_a_bad_index_is_refused(op, index):
    updates = [noise(1) if op == "ScatterND" else noise(1, 2)] * op.startswith("Scatter")
    model, feed = single_op(op, [noise(3, 3), ints([0, index]), *updates], opset=21)
    session, provider = native_session(model)
    with pytest.raises(InvalidArgument):
        session.run(None, feed)
    assert provider.refusals == ["a kernel refused its data"]

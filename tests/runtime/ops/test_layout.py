import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.lowerings import assert_declined, strided_tensors
from tests.support.native import (
    assert_op_runs_natively,
    briefly,
    needs_native,
)
from tests.support.oracle import assert_same
from tests.support.tensors import (
    assert_refused,
    check,
    compute,
    ints,
    sample,
    shapes,
)

BOX = sample((2, 3, 4))


@pytest.mark.parametrize(
    ("op", "inputs", "attributes"),
    [
        ("Expand", [sample((3, 1)), ints(2, 1, 0)], {}),
        ("Tile", [BOX, ints(1, 0, 2)], {}),
        ("DepthToSpace", [sample((1, 18, 2, 3))], {"blocksize": 3, "mode": "CRD"}),
    ],
)
def test_corners(op, inputs, attributes):
    check(op, *inputs, **attributes)


@pytest.mark.parametrize("mode", ["DCR", "CRD"])
def test_space_to_depth_undoes_depth_to_space(mode):
    x = sample((2, 8, 3, 2))
    spread = compute("DepthToSpace", x, blocksize=2, mode=mode)
    assert_same(compute("SpaceToDepth", spread, blocksize=2, mode=mode), x)


@pytest.mark.parametrize(
    ("message", "op", "inputs", "keywords"),
    [
        ("one entry for each", "Tile", [BOX, ints(2)], {}),
        ("DCR or CRD", "DepthToSpace", [sample((1, 4, 1, 1))], {"blocksize": 2, "mode": "RCD"}),
    ],
)
def test_bad_input_is_refused(message, op, inputs, keywords):
    assert_refused(message, op, *inputs, **keywords)


@needs_native
@briefly
@given(st.data(), strided_tensors())
def test_tile_natively(data, x):
    assert_op_runs_natively("Tile", [x, ints(*data.draw(shapes(x.ndim, x.ndim, 0, 3)))])


@needs_native
@pytest.mark.parametrize(
    ("reason", "op", "inputs", "keywords"),
    [
        ("do not broadcast", "Expand", [BOX, ints(3)], {}),
        ("one entry for each", "Tile", [BOX, ints(2)], {}),
        ("no tensor", "Tile", [BOX, ints(1, -1, 1)], {}),
    ],
)
def test_bad_input_is_declined(reason, op, inputs, keywords):
    assert_declined(reason, op, *inputs, **keywords)


@needs_native
@pytest.mark.parametrize("shape", [(16, 16), (17, 47), (15, 300), (3, 600, 70), (2, 64, 1024)])
def test_large_transpositions_natively(shape):
    x = np.arange(np.prod(shape), dtype=np.float32).reshape(shape)
    perm = [*range(x.ndim - 2), x.ndim - 1, x.ndim - 2]
    assert_op_runs_natively("Transpose", [x], perm=perm, rtol=0, atol=0)

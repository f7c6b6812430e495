"""Plain buffers take and refuse the feeds that numpy's arrays do, with the same errors."""

import ctypes
import sys
from array import array

import numpy as np
import pytest

from slimrt.arrays import NumpyArrays
from slimrt.buffers import PLAIN_DTYPES, PlainArrays, address_of
from slimrt.errors import Fail
from slimrt.graph import Port
from tests.support.oracle import assert_same

MATRIX = np.arange(12, dtype=np.float32).reshape(3, 4)
SHAPES = [(), (0,), (2, 0, 3), (1,), (2, 3)]


def port(dtype, shape=None):
    return Port("x", f"tensor({dtype})", dtype, shape)


@pytest.mark.parametrize(
    ("dtype", "feed"),
    [
        ("float32", MATRIX),
        ("float32", MATRIX.T),
        ("float32", MATRIX[::-1, ::2]),
        ("float32", np.broadcast_to(MATRIX, (2, 3, 4))),
        ("float32", np.frombuffer(b"\0" + MATRIX.tobytes(), np.float32, offset=1)),
        ("float32", np.zeros((2, 0, 3), np.float32)),
        ("float32", np.float32(3)),
        ("float32", [[1, 2.5], (True, 4)]),
        ("float32", [MATRIX, MATRIX]),
        ("float32", [np.float32(1), 2]),
        ("float32", [[], []]),
        ("float32", []),
        ("int64", np.array([[-(2**63), 2**63 - 1]])),
        ("int64", [1.9, -1.9, 2**62 + 1]),
        ("bool", [[True, False], [0, 7]]),
    ],
)
def test_feeds_are_taken_as_with_numpy(dtype, feed):
    taken = PlainArrays().take(port(dtype), feed)
    assert taken.readonly and taken.c_contiguous and np.asarray(taken).flags.aligned
    assert_same(np.asarray(taken), NumpyArrays().take(port(dtype), feed), 0, 0)


@pytest.mark.parametrize(
    ("dtype", "feed", "expected"),
    [
        ("uint8", b"ab", [97, 98]),
        ("int64", array("q", [1, -2]), [1, -2]),
        ("float32", memoryview(array("f", [1, 2, 3]))[::-2], [3, 1]),
        ("float64", (ctypes.c_double * 2 * 1)((1, 2)), [[1, 2]]),
        ("int32", ctypes.c_int32(5), 5),
    ],
)
def test_any_buffer_is_a_feed(dtype, feed, expected):
    assert np.asarray(PlainArrays().take(port(dtype), feed)).tolist() == expected


@pytest.mark.parametrize(
    ("feed", "has_same_message"),
    [
        (MATRIX.astype(np.float64), True),
        (MATRIX.astype(np.float16), True),
        (MATRIX.astype(np.int32), True),
        (MATRIX > 0, True),
        (MATRIX.T, True),
        (MATRIX[None], True),
        ([[1, 2, 3]], True),
        (None, True),
        (1.5, True),
        ("text", True),
        (MATRIX.astype(">f4"), False),
        (MATRIX.astype(np.complex64), False),
        ([[1, 2, 3, 4], [5]], False),
        ([[1, 2, 3, 4], 5], False),
        ([["a", "b", "c", "d"]], False),
        ([[{}, 2, 3, 4]], False),
    ],
)
def test_feeds_are_refused_as_with_numpy(feed, has_same_message):
    with pytest.raises(Exception, match="input 'x'") as expected:
        NumpyArrays().take(port("float32", ("n", 4)), feed)
    with pytest.raises(expected.type, match="input 'x'") as raised:
        PlainArrays().take(port("float32", ("n", 4)), feed)
    assert str(raised.value) == str(expected.value) or not has_same_message


def test_lists_that_no_tensor_can_hold_are_refused():
    endless = []
    endless.append(endless)
    for feed in [256], [float("nan")], endless:
        with pytest.raises(RuntimeError, match="is not a list of uint8"):
            PlainArrays().take(port("uint8"), feed)


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("dtype", PLAIN_DTYPES)
def test_outputs_are_arrays_only_once_numpy_is_imported(dtype, shape, monkeypatch):
    arrays, expected = PlainArrays(), np.zeros(shape, dtype)
    assert_same(arrays.give([arrays.empty(dtype, shape)]), [expected])
    with monkeypatch.context() as patch:
        patch.delitem(sys.modules, "numpy")
        if dtype == "float16" and expected.size and sys.version_info < (3, 12):
            with pytest.raises(Fail, match=r"needs Python 3\.12"):
                arrays.empty(dtype, shape)
            return
        (output,) = arrays.give([arrays.empty(dtype, shape)])
    assert (type(output), output.shape, output.tolist()) == (memoryview, shape, expected.tolist())
    assert_same(np.asarray(arrays.take(port(dtype, shape), output)), expected)


def test_outputs_share_memory_with_nothing():
    arrays = PlainArrays()
    fed, result = arrays.take(port("float32"), MATRIX), arrays.empty("float32", (3, 4))
    outputs = arrays.give([fed, result, arrays.settle(result)])
    assert all(it.flags.writeable for it in outputs)
    assert not np.shares_memory(outputs[0], MATRIX) and not np.shares_memory(*outputs[1:])


def test_another_librarys_use_of_the_python_api_does_no_harm(monkeypatch):
    """Treelite, for one, declares its own types for these."""
    monkeypatch.setattr(ctypes.pythonapi.PyObject_GetBuffer, "argtypes", [ctypes.c_double])
    array = np.zeros(3)
    assert address_of(array) == array.ctypes.data

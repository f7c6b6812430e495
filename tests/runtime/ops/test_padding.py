import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.lowerings import assert_declined
from tests.support.native import (
    needs_native,
)
from tests.support.oracle import assert_same
from tests.support.tensors import (
    assert_refused,
    check,
    compute,
    floats,
    ints,
    sample,
    shapes,
    some_axes,
)


@settings(max_examples=150)
@given(shapes(), st.sampled_from([7, 11, 19]), st.data())
def test_pad(shape, opset, data):
    mode = data.draw(st.sampled_from(["constant", "edge", "reflect", "wrap"][: 4 if opset == 19 else 3]))
    axes = data.draw(some_axes(len(shape))) if opset == 19 else range(len(shape))
    margins = []
    for axis in axes:
        crop = data.draw(st.integers(0, shape[axis] - 1))
        # onnxruntime reflects only once.
        widths = st.integers(0, shape[axis] - crop - 1 if mode == "reflect" else 6)
        margins.append(data.draw(st.permutations([-crop or data.draw(widths), data.draw(widths)])))
    pads = np.transpose(margins).ravel().astype(np.int64)
    if opset == 7:
        check("Pad", sample(shape), opset=7, pads=pads.tolist(), mode=mode, value=2.5)
    else:
        chosen = [ints(*axes)] if opset == 19 else []
        check("Pad", sample(shape), pads, np.float32(2.5), *chosen, opset=opset, mode=mode)


@pytest.mark.parametrize("length", [1, 2, 4])
def test_pad_reflects_again_and_again(length):
    x = sample(length)
    assert_same(compute("Pad", x, ints(9, 7), mode="reflect"), np.pad(x, (9, 7), "reflect"))


def test_pad_may_crop_into_its_own_border():
    assert_same(compute("Pad", floats(1, 2, 3), ints(-5, 4), np.float32(9)), floats(9, 9))


def test_strings_are_padded_with_empty_ones():
    letters = np.array([["a", "b"], ["c", "d"]], object)
    assert compute("Pad", letters[0], ints(1, 0)).tolist() == ["", "a", "b"]
    assert compute("Trilu", letters).tolist() == [["a", "b"], ["", "d"]]


@settings(max_examples=30)
@given(shapes(min_rank=2, max_rank=2), shapes(min_rank=2, max_rank=2))
def test_center_crop_pad(shape, target):
    check("CenterCropPad", sample((*shape, 2)), ints(*target), axes=[1, 0])


@pytest.mark.parametrize(
    ("message", "op", "inputs", "attributes"),
    [
        ("need 2 pads", "Pad", [floats(1), ints(1)], {}),
        ("'mirror'", "Pad", [floats(1), ints(1, 1)], {"mode": "mirror"}),
        ("nothing to copy", "Pad", [floats(), ints(1, 1)], {"mode": "edge"}),
        ("negative", "Pad", [floats(1), ints(-2, 0)], {}),
    ],
)
def test_bad_input_is_refused(message, op, inputs, attributes):
    assert_refused(message, op, *inputs, **attributes)


@needs_native
@pytest.mark.parametrize(
    ("reason", "op", "inputs", "keywords"),
    [
        ("more than one value", "Pad", [floats(1), ints(0, 0), floats(1, 2)], {}),
        ("no tensor", "Pad", [floats(1), ints(-2, 0)], {}),
    ],
)
def test_bad_input_is_declined(reason, op, inputs, keywords):
    assert_declined(reason, op, *inputs, **keywords)

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from slimrt.errors import Fail
from tests.support.networks import assert_op_matches, noise, run_op, windows
from tests.support.oracle import assert_same


@pytest.mark.parametrize("align_corners", [0, 1])
@pytest.mark.parametrize("padding_mode", ["zeros", "border", "reflection"])
@pytest.mark.parametrize(
    ("opset", "mode", "sizes"),
    [
        (16, "bilinear", (4, 5)),
        (16, "bicubic", (4, 5)),
        (20, "nearest", (4, 5)),
        (20, "linear", (3, 4, 5)),
        (22, "nearest", (3, 4, 5)),
    ],
)
def test_grid_sample(opset, mode, sizes, padding_mode, align_corners):
    inputs = [noise(2, 3, *sizes), noise(2, *[6] * len(sizes), len(sizes)) * 1.5]
    attributes = {"mode": mode, "padding_mode": padding_mode, "align_corners": align_corners}
    assert_op_matches("GridSample", inputs, opset, **attributes)


@pytest.mark.parametrize("align_corners, size", [(0, 4), (1, 5)])
@pytest.mark.parametrize("padding_mode", ["zeros", "border", "reflection"])
def test_nearest_grid_sample_at_ties(padding_mode, align_corners, size):
    steps = np.arange(-6, 6, 0.25, dtype=np.float32)
    inputs = [noise(1, 1, size, size), np.stack(np.meshgrid(steps, steps), -1)[None]]
    attributes = {"mode": "nearest", "padding_mode": padding_mode, "align_corners": align_corners}
    assert_op_matches("GridSample", inputs, 20, **attributes)


def test_grid_sample_far_outside_the_image():
    x, grid = np.float32([[[1, 2, 3]]]), np.float32([[[-np.inf], [1e30]]])
    assert run_op("GridSample", [x, grid])[0].tolist() == [[[0, 0]]]
    assert run_op("GridSample", [x, grid], padding_mode="border")[0].tolist() == [[[1, 3]]]


def test_grid_sample_refuses_a_grid_of_another_rank():
    with pytest.raises(Fail, match="does not fit"):
        run_op("GridSample", [noise(1, 1, 3, 3), noise(1, 2, 2, 3)])


@pytest.mark.parametrize("align_corners", [0, 1])
@pytest.mark.parametrize("sizes", [(4, 5), (2, 3, 4)])
def test_affine_grid(sizes, align_corners):
    inputs = [noise(2, len(sizes), len(sizes) + 1), np.array([2, 3, *sizes])]
    assert_op_matches("AffineGrid", inputs, 20, align_corners=align_corners)


@pytest.mark.parametrize(("group", "offset_group", "size"), [(1, 1, 5), (2, 1, 5), (1, 2, 5), (2, 4, 30)])
def test_deform_conv(group, offset_group, size):
    attributes = {"group": group, "offset_group": offset_group, "pads": [1, 0, 1, 2], "dilations": [1, 2]}
    inputs = [noise(2, 4, size, size), noise(6, 4 // group, 3, 2), noise(2, offset_group * 12, size, size)]
    inputs += [noise(6), noise(2, offset_group * 6, size, size)]
    assert_op_matches("DeformConv", inputs, 19, atol=1e-4, **attributes)


@given(windows(auto_padded=False), st.integers(0, 2))
def test_deform_conv_without_offsets_is_conv(window, batch):
    sizes, attributes = window
    x, w = noise(batch, 2, *sizes), noise(3, 2, *attributes["kernel_shape"])
    expected = run_op("Conv", [x, w], **attributes)
    offsets = np.zeros((batch, w[0, 0].size * len(sizes), *expected[0].shape[2:]), np.float32)
    assert_same(run_op("DeformConv", [x, w, offsets], **attributes), expected)

"""Resize, warps and pools of regions, without numpy."""

import numpy as np
import pytest

from tests.support.last_resorts import assert_as_numpy, assert_refused, int64s, numbers
from tests.support.native import needs_native

pytestmark = needs_native

TRANSFORMS = ["half_pixel", "half_pixel_symmetric", "pytorch_half_pixel", "align_corners", "asymmetric"]
# numpy's kernel keeps its weights in float32 or float64 by turns.
CLOSE = 1e-5, 1e-5


@pytest.mark.parametrize("transform", TRANSFORMS)
@pytest.mark.parametrize(
    "options",
    [
        {"mode": "cubic"},
        {"mode": "cubic", "cubic_coeff_a": -0.5, "exclude_outside": 1, "antialias": 1},
        {"mode": "linear", "antialias": 1},
        {"mode": "nearest", "nearest_mode": "ceil"},
    ],
)
def test_resize(transform, options):
    options = options | {"coordinate_transformation_mode": transform, "tolerance": CLOSE}
    assert_as_numpy("Resize", numbers(2, 3, 17, 6), None, np.float32([1, 1, 0.3, 2.4]), **options)
    assert_as_numpy("Resize", numbers(9, 7, dtype="float64"), None, None, int64s(1, 12), **options)


@pytest.mark.parametrize("mode", ["nearest", "linear", "cubic"])
@pytest.mark.parametrize("dtype", ["float32", "uint8", "int32"])
def test_resize_crops_and_keeps_the_aspect_ratio(mode, dtype):
    x, sizes = (abs(numbers(2, 8, 11)) * 60).astype(dtype), int64s(7, 5)
    for policy in "not_larger", "not_smaller":
        assert_as_numpy(
            "Resize", x, None, None, sizes, mode=mode, axes=[2, 1], keep_aspect_ratio_policy=policy
        )
    options = {"coordinate_transformation_mode": "tf_crop_and_resize", "extrapolation_value": 9.0}
    for size in sizes, int64s(1, 11):
        assert_as_numpy(
            "Resize", x, np.float32([0.2, -0.3, 1.2, 0.8]), None, size, mode=mode, axes=[1, 2], **options
        )


@pytest.mark.parametrize("mode", ["nearest", "linear"])
def test_upsample(mode):
    assert_as_numpy("Upsample", numbers(1, 2, 3, 4), opset=7, scales=[1.0, 1.0, 2.0, 1.5], mode=mode)
    assert_as_numpy("Upsample", numbers(3, 4, dtype="uint8"), np.float32([2, 3]), opset=9, mode=mode)


@pytest.mark.parametrize("mode", ["nearest", "linear", "cubic"])
@pytest.mark.parametrize("padding", ["zeros", "border", "reflection"])
@pytest.mark.parametrize("align", [0, 1])
def test_grid_sample(mode, padding, align):
    options = {"mode": mode, "padding_mode": padding, "align_corners": align}
    assert_as_numpy("GridSample", numbers(2, 3, 5, 1), numbers(2, 4, 6, 2) * 2, **options)
    assert_as_numpy("GridSample", *[numbers(1, 2, 3, 4, 3, dtype="float64")] * 2, **options)


def test_grid_sample_of_odd_points():
    x, grid = numbers(1, 2, 3, 4), np.float32([[[[np.nan, 0], [np.inf, 0], [0, -np.inf], [1e30, 1e30]]]])
    for padding in "zeros", "border":
        assert_as_numpy("GridSample", x, grid, opset=16, padding_mode=padding)
    assert_as_numpy("GridSample", x[:0], grid[:0])
    assert_refused("does not fit", "GridSample", x, grid[..., :1])


@pytest.mark.parametrize("size", [(2, 3, 4, 1), (2, 1, 3, 2, 5)])
@pytest.mark.parametrize("align", [0, 1])
def test_affine_grid(size, align):
    assert_as_numpy(
        "AffineGrid", numbers(2, len(size) - 2, len(size) - 1), int64s(*size), align_corners=align
    )


@pytest.mark.parametrize("dtype", ["float32", "float64"])
def test_deformed_convolution(dtype):
    shapes = (2, 4, 5, 6), (6, 2, 2, 3), (2, 24, 3, 3), (6,), (2, 12, 3, 3)
    inputs = [numbers(*shape, dtype=dtype) for shape in shapes]
    options = {"group": 2, "offset_group": 2, "strides": [2, 1], "dilations": [1, 2], "pads": [1, 1, 0, 0]}
    assert_as_numpy("DeformConv", *inputs, **options)
    assert_as_numpy("DeformConv", *inputs[:3], **options)


REGIONS = np.float32([[0, 0, 9, 7], [2.5, 1.2, 3, 6.6], [-8, -3, 30, 4], [5, 5, 2, 2], [40, 40, 50, 50]])


@pytest.mark.parametrize("opset", [10, 16])
@pytest.mark.parametrize("mode", ["avg", "max"])
@pytest.mark.parametrize("samples", [0, 2])
def test_roi_align(opset, mode, samples):
    x, images = numbers(2, 19, 7, 9), int64s(0, 1, 1, 0, 1)
    options = {"output_height": 2, "output_width": 3, "sampling_ratio": samples, "spatial_scale": 0.75}
    assert_as_numpy("RoiAlign", x, REGIONS, images, opset=opset, mode=mode, **options)
    assert_as_numpy("RoiAlign", x, REGIONS[:0], images[:0], opset=opset, mode=mode, **options)


def test_bad_regions_are_refused():
    x = numbers(2, 1, 4, 4)
    for regions, image in (REGIONS[:1], 2), (REGIONS[:1], -1), (REGIONS[:1] * np.nan, 0):
        assert_refused("out of range", "RoiAlign", x, regions, int64s(image))
    assert_refused("outside the batch", "MaxRoiPool", x, np.float32([[2, 0, 0, 1, 1]]), pooled_shape=[1, 1])


def test_max_roi_pool():
    regions = np.hstack([np.float32([[0], [1], [1], [0], [1]]), REGIONS])
    assert_as_numpy("MaxRoiPool", numbers(2, 3, 7, 9), regions, pooled_shape=[2, 3], spatial_scale=0.75)

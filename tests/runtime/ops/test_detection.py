import numpy as np
import pytest

from slimrt.errors import Fail, InvalidArgument
from tests.support.networks import assert_op_matches, noise, run_op

IMAGES = noise(2, 3, 9, 11)
# Inside the image, across its edges, wholly outside it, and of no size.
REGIONS = np.float32([[1, 2, 15.3, 12.1], [-5, -4.2, 9, 30], [40, 40, 50, 50], [3, 3, 3, 3]])
OWNERS = np.array([0, 1, 1, 0])


@pytest.mark.parametrize("sampling_ratio", [0, 2])
@pytest.mark.parametrize("mode", ["avg", "max"])
@pytest.mark.parametrize(
    ("opset", "attributes"),
    [(10, {}), (16, {}), (16, {"coordinate_transformation_mode": "output_half_pixel"})],
)
def test_roi_align(opset, attributes, mode, sampling_ratio):
    attributes = attributes | {"output_height": 2, "output_width": 3, "spatial_scale": 0.5}
    inputs = [IMAGES, REGIONS, OWNERS]
    assert_op_matches("RoiAlign", inputs, opset, mode=mode, sampling_ratio=sampling_ratio, **attributes)


def test_roi_align_refuses_an_image_outside_the_batch():
    with pytest.raises(InvalidArgument, match="outside the batch of 2"):
        run_op("RoiAlign", [IMAGES, REGIONS, OWNERS + 1])


@pytest.mark.parametrize("spatial_scale", [1.0, 0.5])
def test_max_roi_pool(spatial_scale):
    rois = np.column_stack([OWNERS, REGIONS]).astype(np.float32)
    assert_op_matches("MaxRoiPool", [IMAGES, rois], 17, pooled_shape=[2, 3], spatial_scale=spatial_scale)


@pytest.mark.parametrize("center_point_box", [0, 1])
@pytest.mark.parametrize("limits", [(), (5,), (2**63 - 1, 0.3), (20, 0.5, 0.5), (20, 1.0, 9.0), (-1, 0.5)])
def test_non_max_suppression(limits, center_point_box):
    boxes, scores = abs(noise(2, 40, 4)), noise(2, 3, 40).round(1)
    limits = [np.array([each], np.float32 if index else np.int64) for index, each in enumerate(limits)]
    assert_op_matches("NonMaxSuppression", [boxes, scores, *limits], 11, center_point_box=center_point_box)


def test_non_max_suppression_refuses_a_threshold_above_one():
    with pytest.raises(Fail, match="iou_threshold"):
        run_op("NonMaxSuppression", [noise(1, 2, 4), noise(1, 1, 2), np.array([1]), np.float32([2])])

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from slimrt.errors import Fail
from tests.support.models import single_op
from tests.support.native import (
    assert_op_runs_natively,
    briefly,
    needs_native,
)
from tests.support.networks import assert_op_matches, float_dtypes, ints, noise, run_op
from tests.support.oracle import run_onnxruntime

TRANSFORMS = ["half_pixel", "pytorch_half_pixel", "half_pixel_symmetric", "align_corners", "asymmetric"]
ROUNDINGS = ["round_prefer_floor", "round_prefer_ceil", "floor", "ceil"]
FACTORS = st.sampled_from([0.34, 0.5, 0.6, 0.75, 1, 1.3, 1.5, 2, 3])
MODES = st.one_of(
    st.fixed_dictionaries({"mode": st.just("nearest"), "nearest_mode": st.sampled_from(ROUNDINGS)}),
    st.just({"mode": "linear"}),
    st.fixed_dictionaries(
        {
            "mode": st.just("cubic"),
            "cubic_coeff_a": st.sampled_from([-0.75, -0.5]),
            "exclude_outside": st.integers(0, 1),
        }
    ),
)
images = st.builds(lambda sizes, dtype: noise(2, 2, *sizes, dtype=dtype), ints(2, 3, 12), float_dtypes)
scales = st.builds(lambda *factors: np.float32([1, 1, *factors]), FACTORS, FACTORS)
sizes = ints(2, 1, 20).map(lambda sizes: np.array([2, 2, *sizes]))
targets = scales.map(lambda each: [each]) | sizes.map(lambda each: [None, each])


@settings(max_examples=300)
@given(images, targets, MODES, st.sampled_from(TRANSFORMS))
def test_resize(x, target, mode, transform):
    assert_op_matches("Resize", [x, None, *target], 19, coordinate_transformation_mode=transform, **mode)


@given(images, targets, st.sampled_from(["linear", "cubic"]))
def test_antialias(x, target, mode):
    assert_op_matches("Resize", [x, None, *target], 18, mode=mode, antialias=1, exclude_outside=1)


@given(
    images, sizes, MODES, st.lists(st.sampled_from([-0.21, 0.13, 0.57, 0.93, 1.19]), min_size=4, max_size=4)
)
def test_crop_and_resize(x, sizes, mode, corners):
    assume(all(sizes[2:] != x.shape[2:]))  # onnxruntime does not crop an axis that keeps its size
    roi = np.float32([0, 0, *corners[:2], 1, 1, *corners[2:]])
    attributes = {"coordinate_transformation_mode": "tf_crop_and_resize", "extrapolation_value": 7.0}
    assert_op_matches("Resize", [x, roi, None, sizes], 13, **attributes, **mode)


@given(images, ints(2, 4, 20), st.sampled_from(["stretch", "not_larger", "not_smaller"]), st.booleans())
def test_axes_and_aspect_ratio(x, sizes, policy, swapped):
    attributes = {"axes": [3, 2] if swapped else [2, 3], "keep_aspect_ratio_policy": policy}
    assert_op_matches("Resize", [x, None, None, np.array(sizes)], 18, mode="linear", **attributes)


def test_negative_axes():
    inputs = [noise(2, 3, 5), None, None, np.array([4, 4])]
    [y] = run_op("Resize", inputs, axes=[-2, -1], keep_aspect_ratio_policy="not_larger")
    assert y.shape == (2, 2, 4)


@given(images, scales, st.sampled_from(["nearest", "linear"]))
def test_old_opsets(x, scales, mode):
    assert_op_matches("Resize", [x, scales], 10, mode=mode)
    assert_op_matches("Resize", [x, np.float32([]), scales], 11, mode=mode)
    assert_op_matches("Upsample", [x, scales.clip(1)], 9, mode=mode)
    assert_op_matches("Upsample", [x], 7, mode=mode, scales=scales.clip(1).tolist())


@pytest.mark.parametrize("shape", [(0, 2, 3, 3), (7,), (1, 2, 3, 4, 5)])
def test_other_shapes(shape):
    assert_op_matches("Resize", [noise(*shape), None, np.float32([1, 1, 2, 2, 2][: len(shape)])], 13)


@pytest.mark.parametrize("attributes", [{}, {"mode": "linear"}, {"mode": "linear", "antialias": 1}])
def test_bytes_stay_within_one_step_of_onnxruntime(attributes):
    x = (noise(1, 3, 20, 20) * 60 + 128).clip(0, 255).astype(np.uint8)
    inputs = [x, None, None, np.array([1, 3, 13, 31])]
    [expected] = run_onnxruntime(*single_op("Resize", inputs, opset=18, **attributes))
    [y] = run_op("Resize", inputs, 18, **attributes)
    assert y.dtype == np.uint8
    assert abs(y.astype(int) - expected).max() <= 1


@pytest.mark.parametrize(
    ("target", "attributes", "message"),
    [
        ([], {}, "either scales or sizes"),
        ([np.float32([2, 2]), np.array([4, 4])], {}, "either scales or sizes"),
        ([np.float32([2])], {}, "one value for each"),
        ([np.float32([2, -1])], {}, "cannot resize"),
        ([np.float32([2, 2])], {"mode": "area"}, "unknown mode"),
        ([np.float32([2, 2])], {"nearest_mode": "even"}, "unknown nearest_mode"),
        ([np.float32([2, 2])], {"coordinate_transformation_mode": "x"}, "unknown coordinate"),
        ([None, np.array([4, 4])], {"keep_aspect_ratio_policy": "x"}, "unknown keep_aspect"),
    ],
)
def test_bad_resizes(target, attributes, message):
    with pytest.raises(Fail, match=message):
        run_op("Resize", [noise(3, 3), None, *target], **attributes)


@needs_native
@briefly
@given(
    st.lists(st.sampled_from([0.3, 0.5, 1, 1.5, 2, 2.7, 3]), min_size=2, max_size=2),
    st.booleans(),
    st.sampled_from(["nearest", "linear"]),
    st.sampled_from(["half_pixel", "pytorch_half_pixel", "asymmetric", "align_corners"]),
    st.sampled_from(["floor", "ceil", "round_prefer_floor", "round_prefer_ceil"]),
)
def test_native_resize(factors, by_sizes, mode, transform, rounding):
    x, scales = noise(2, 3, 5, 10), np.array([1, 1, *factors], np.float32)
    targets = [None, (scales * x.shape).astype(np.int64)] if by_sizes else [scales]
    attributes = {"mode": mode, "coordinate_transformation_mode": transform, "nearest_mode": rounding}
    assert_op_runs_natively("Resize", [x, None, *targets], **attributes)


@needs_native
def test_resize_of_an_empty_batch():
    assert_op_runs_natively("Resize", [noise(0, 3, 4, 4), None, np.float32([1, 1, 2, 2])])

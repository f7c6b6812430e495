"""Convolutions, pools and resizing against the numpy kernels, on drawn shapes."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from slimrt.geometry import Sliding
from slimrt.providers.native.winograd import is_worth_transforming
from tests.support.models import parse
from tests.support.native import assert_op_runs_natively, assert_runs_natively, briefly, needs_native
from tests.support.networks import noise

pytestmark = needs_native
channel_counts = st.sampled_from([1, 2, 3, 8, 13, 16, 24, 35, 70])


@st.composite
def windows(draw, most_taps=7):
    """Spatial sizes, a kernel that fits them, and its attributes."""
    rank = draw(st.integers(1, 2))

    def each(elements, count=rank):
        return draw(st.lists(elements, min_size=count, max_size=count))

    kernel, dilations = each(st.integers(1, most_taps)), each(st.sampled_from([1, 1, 1, 2, 3]))
    attributes = {"strides": each(st.sampled_from([1, 1, 2, 3])), "dilations": dilations}
    if draw(st.integers(0, 3)):
        attributes["pads"] = each(st.integers(0, 4), 2 * rank)
    else:
        attributes["auto_pad"] = draw(st.sampled_from(["SAME_UPPER", "SAME_LOWER", "VALID"]))
    sizes = [(taps - 1) * gap + draw(st.integers(1, 26)) for taps, gap in zip(kernel, dilations)]
    return sizes, kernel, attributes


@briefly
@given(
    windows(5), st.integers(1, 2), channel_counts, channel_counts, st.sampled_from([1, 1, 3]), st.booleans()
)
def test_conv(window, images, depth, filters, group, constant):
    sizes, kernel, attributes = window
    inputs = [noise(images, depth * group, *sizes), noise(filters * group, depth, *kernel) / 8]
    inputs += [noise(filters * group)] * (images == 1)
    assert_op_runs_natively("Conv", inputs, constants=[1, 2] * constant, group=group, atol=1e-4, **attributes)


@briefly
@given(windows(), st.integers(1, 2), channel_counts.filter(lambda it: it > 1))
def test_depthwise_conv(window, images, channels):
    sizes, kernel, attributes = window
    inputs = [noise(images, channels, *sizes), noise(channels, 1, *kernel), noise(channels)]
    assert_op_runs_natively("Conv", inputs[: 1 + images], constants=[1, 2], group=channels, **attributes)


@briefly
@given(st.data(), st.sampled_from([32, 43]), st.sampled_from([24, 37, 64]), st.integers(1, 2))
def test_conv_by_winograd(data, channels, filters, images):
    sizes = data.draw(st.lists(st.integers(26, 40), min_size=2, max_size=2))
    pads = data.draw(st.lists(st.integers(0, 3), min_size=4, max_size=4))
    assert is_worth_transforming(
        Sliding(tuple(sizes), (3, 3), (), (), tuple(pads)), images, channels, filters
    )
    text = f"""net (float[n, c, h, w] x) => (y) {{
        a = Conv<pads={pads}>(x, weights, bias)
        b = Relu(a)
        y = Mul(b, scale)
    }}"""
    weights = {
        "weights": noise(filters, channels, 3, 3) / 16,
        "bias": noise(filters),
        "scale": noise(filters, 1, 1),
    }
    assert_runs_natively(parse(text, weights=weights), {"x": noise(images, channels, *sizes)}, atol=5e-5)


@pytest.mark.parametrize("taps, stride", [(3, 1), (3, 2), (5, 1), (5, 2), (7, 1)])
@pytest.mark.parametrize("pad", [0, 2, 21])
def test_depthwise_conv_in_tiles(taps, stride, pad):
    inputs = [noise(2, 19, 9, 45), noise(19, 1, taps, taps), noise(19)]
    assert_op_runs_natively("Conv", inputs, group=19, strides=[stride] * 2, pads=[pad] * 4)


@briefly
@given(st.data(), st.integers(1, 2), channel_counts, channel_counts, st.booleans())
def test_conv_transpose(data, rank, channels, filters, constant):
    def each(low, high, count=rank):
        return data.draw(st.lists(st.integers(low, high), min_size=count, max_size=count))

    inputs = [noise(2, channels, *each(5, 9)), noise(channels, filters, *each(1, 5)) / 4, noise(filters)]
    attributes = {"strides": each(1, 4), "pads": each(0, 2, 2 * rank), "output_padding": each(0, 1)}
    assert_op_runs_natively("ConvTranspose", inputs, constants=[1] * constant, **attributes)


@briefly
@given(windows(), channel_counts, st.booleans(), st.sampled_from([None, 0, 1]))
def test_pool(window, channels, ceil_mode, count_include_pad):
    sizes, kernel, attributes = window
    op = "MaxPool" if count_include_pad is None else "AveragePool"
    attributes |= {
        "kernel_shape": kernel,
        "ceil_mode": int(ceil_mode),
        "count_include_pad": count_include_pad,
    }
    assert_op_runs_natively(op, [noise(2, channels, *sizes)], **attributes)


@briefly
@given(
    st.lists(st.sampled_from([0.3, 0.5, 1, 1.5, 2, 2.7, 3]), min_size=2, max_size=2),
    st.booleans(),
    st.sampled_from(["nearest", "linear"]),
    st.sampled_from(["half_pixel", "pytorch_half_pixel", "asymmetric", "align_corners"]),
    st.sampled_from(["floor", "ceil", "round_prefer_floor", "round_prefer_ceil"]),
)
def test_resize(factors, by_sizes, mode, transform, rounding):
    x, scales = noise(2, 3, 5, 10), np.array([1, 1, *factors], np.float32)
    targets = [None, (scales * x.shape).astype(np.int64)] if by_sizes else [scales]
    attributes = {"mode": mode, "coordinate_transformation_mode": transform, "nearest_mode": rounding}
    assert_op_runs_natively("Resize", [x, None, *targets], **attributes)


@pytest.mark.parametrize("level", [0, 99])
@pytest.mark.parametrize("opt_level", range(4))
def test_a_network_is_the_same_at_every_level(level, opt_level):
    text = """net (float[n, 3, h, w] x) => (y) {
        a = Conv<pads=[1,1,1,1], strides=[2,2]>(x, stem, bias)
        b = HardSwish(a)
        c = Conv<pads=[2,2,2,2], group=20>(b, filters)
        pooled = GlobalAveragePool(c)
        gate = Sigmoid(pooled)
        d = Mul(c, gate)
        e = Conv(d, mix, bias)
        f = Add(e, b)
        g = Relu(f)
        wide = Concat<axis=1>(g, b)
        y = MaxPool<kernel_shape=[2,2]>(wide)
    }"""
    shapes = {"stem": (20, 3, 3, 3), "bias": (20,), "filters": (20, 1, 5, 5), "mix": (20, 20, 1, 1)}
    model = parse(text, weights={name: noise(*shape) / 4 for name, shape in shapes.items()})
    assert_runs_natively(model, {"x": noise(2, 3, 21, 38)}, level=level, opt_level=opt_level)


def test_resize_of_an_empty_batch():
    assert_op_runs_natively("Resize", [noise(0, 3, 4, 4), None, np.float32([1, 1, 2, 2])])

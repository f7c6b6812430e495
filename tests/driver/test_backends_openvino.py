"""What OpenVINO would get wrong is kept from it, with the reason."""

import numpy as np
import pytest

from tests.support.models import parse, single_op
from tests.support.networks import noise
from tests.support.oracle import assert_same, run_onnxruntime, session
from tests.support.real_backends import placed, refusals, serving_real
from tests.support.tensors import floats, ints

IMAGE, ROW = noise(1, 1, 4, 4), noise(5)


@pytest.fixture(scope="module")
def service():
    with serving_real("openvino") as running:
        yield running


def case(reason, op, *inputs, opset=19, **keywords):
    return pytest.param(reason, op, *single_op(op, inputs, opset=opset, **keywords), id=f"{op}-{reason}")


@pytest.mark.parametrize(
    ("reason", "op", "model", "feed"),
    [
        case("float64", "Sqrt", np.float64([2])),
        case("constant", "Add", ints(1), ints(2**40), constants=[1]),
        case("large integers", "Div", np.int32([2**30 + 1]), np.int32([3])),
        case("large integers", "ReduceMax", ints(2**30 + 1, 0)),
        case("saturates", "Add", np.uint8([200]), np.uint8([100])),
        case("32 bits", "Cast", floats(1e12), to=7),
        case("float32", "MatMulInteger", np.full((1, 999), 255, np.uint8), np.full((999, 1), 251, np.uint8)),
        case("empty", "Gather", ROW, np.zeros(0, np.int64)),
        case("ties", "TopK", np.zeros(40, np.float32), ints(3), outputs=2),
        case("antialias", "Resize", IMAGE, None, floats(1, 1, 0.5, 0.5), mode="linear", antialias=1),
        case("auto_pad", "ConvTranspose", IMAGE, noise(1, 1, 3, 3), auto_pad="SAME_UPPER"),
        case("default", "HardSigmoid", ROW, beta=0.0),
        case("indices", "MaxPool", IMAGE, kernel_shape=[2, 2], outputs=2),
        case("padding", "MaxPool", IMAGE, kernel_shape=[1, 1], strides=[2, 2], ceil_mode=1),
        case(
            "padding",
            "AveragePool",
            IMAGE,
            kernel_shape=[3, 3],
            strides=[2, 2],
            ceil_mode=1,
            count_include_pad=1,
        ),
        case("as large", "GatherElements", noise(3, 3), np.zeros((2, 2), np.int64)),
        case("negative", "Pad", ROW, ints(-1, 1), constants=[1]),
        case("the feed", "Pad", ROW, ints(-1, 1)),
        case("backward", "Slice", ROW, ints(-1), ints(2**63 - 1), ints(0), ints(-1), constants=[1, 2, 3, 4]),
        case("past the limit", "Range", np.int64(3), np.int64(0), np.int64(1)),
        case("three axes", "Tile", noise(2, 3, 4, 5), ints(1, 2, 2, 2)),
        case("whole", "Upsample", IMAGE, opset=7, scales=[1.0, 1.0, 1.0, 1.3]),
        case("one scale", "QuantizeLinear", noise(2, 2), floats(1, 2), np.uint8([0, 1])),
        case("rectifier", "com.microsoft.FusedGemm", noise(2, 2), noise(2, 2), opset=1, activation="Tanh"),
    ],
)
def test_a_known_fault_is_refused(service, reason, op, model, feed):
    loaded, nodes = placed(service, model, level=0)
    assert reason in refusals(nodes)[op]
    assert_same(loaded.run(None, feed), run_onnxruntime(model, feed))


def test_sums_of_large_codes_do_not_saturate(service):
    model = parse(
        """g (float[1, 64, 4, 4] x) => (float[1, 16, 2, 2] y)
        <float step = {0.5}, uint8 zero = {0}, int8 middle = {0}> {
            codes = QuantizeLinear(x, step, zero)
            image = DequantizeLinear(codes, step, zero)
            filters = DequantizeLinear(w, step, middle)
            y = Conv(image, filters)
        }""",
        weights={"w": np.full((16, 64, 3, 3), 127, np.int8)},
    )
    loaded, nodes = placed(service, model)
    assert refusals(nodes) == {}
    (sums,) = loaded.run(None, {"x": np.full((1, 64, 4, 4), 255 / 2, np.float32)})
    np.testing.assert_allclose(sums, 9 * 64 * 255 * 127 / 4, rtol=1e-4)


def test_arithmetic_on_sizes_stays_on_the_device(service):
    model = parse("""g (float[N] x) => (float[M] y) <int64[1] zero = {0}, int64[1] two = {2}> {
        size = Shape(x)
        half = Div(size, two)
        y = Slice(x, zero, half)
    }""")
    loaded, nodes = placed(service, model)
    assert refusals(nodes) == {}
    assert_same(loaded.run(None, {"x": ROW}), [ROW[:2]])


def test_the_client_answers_for_integers_past_32_bits(service):
    model = parse("g (int64[N] x) => (int64[N] y) { y = Neg(x) }")
    loaded = session(model, providers=service.providers())
    with pytest.warns(RuntimeWarning, match="32 bits"):
        assert_same(loaded.run(None, {"x": ints(2**40)}), [ints(-(2**40))])
    runs = service.describe()["runs"]
    assert_same(loaded.run(None, {"x": ints(7)}), [ints(-7)])
    assert service.describe()["runs"] == runs + 1


def test_a_cache_of_keys_may_start_empty(service):
    model = parse("g (float[N] past, float[5] x) => (float[M] y) { y = Concat<axis = 0>(past, x) }")
    loaded, nodes = placed(service, model)
    assert refusals(nodes) == {}
    assert_same(loaded.run(None, {"past": ROW[:0], "x": ROW}), [ROW])

"""What inference finds, and what it must not claim."""

import numpy as np
import onnxruntime
import pytest

from scripts.zoo import zoo
from slimrt import registry
from slimrt.errors import Fail, InvalidArgument
from slimrt.graph import OpenDim
from tests.support.graphs import optimised
from tests.support.models import parse
from tests.support.oracle import session
from tests.support.workloads import zoo_model

INPUTS = "float[N,3,8,9] image, float[N,4] rows, float[M,4] other, int64[2] pair, bool go, float[5,N,4] steps"
WEIGHTS = {
    "w": np.ones((6, 3, 3, 3), np.float32),
    "m": np.ones((4, 7), np.float32),
    "gates": np.ones((1, 16, 4), np.float32),
    "scales": np.array([1, 1, 2, 0.5], np.float32),
    "zero": np.array([0]),
    "one": np.array([1]),
    "minus": np.array([-1]),
    "flat": np.array([0, -1]),
    "pads": np.array([0, 1, 0, 2]),
    "nine": np.array([9]),
    "far": np.array([-99]),
    "half": np.array([0.5], np.float32),
    "nan": np.full(4, np.nan, np.float32),
    "tenths": np.array([1, 1, 0.7, 1.3], np.float32),
    "point": np.array(1, np.float32),
}
BRANCHES = (
    "If(go) <then_branch = t () => (float[9,9] p) {{ p = {} }}, else_branch = e () => (q) {{ q = {} }}>"
)

CASES = [
    ("Add(rows, other)", "float32", [None, 4]),
    ("Less(rows, rows)", "bool", ["N", 4]),
    ("Conv<strides=[2,2], pads=[1,1,1,1]>(image, w)", "float32", ["N", 6, 4, 5]),
    ("MaxPool<kernel_shape=[2,3], strides=[2,3]>(image)", "float32", ["N", 3, 4, 3]),
    ("MatMul(steps, m)", "float32", [5, "N", 7]),
    ("ReduceMean<axes=[-1], keepdims=0>(image)", "float32", ["N", 3, 8]),
    ("ReduceSum(image, pair)", "float32", None),
    ("Reshape(image, pair)", "float32", [None, None]),
    ("Reshape(w, flat)", "float32", [6, 27]),
    ("Squeeze(rows)", "float32", None),
    ("Unsqueeze(rows, minus)", "float32", ["N", 4, 1]),
    ("Gather<axis=1>(image, pair)", "float32", ["N", 2, 8, 9]),
    ("Slice(image, one, minus, minus)", "float32", ["N", 3, 8, 7]),
    ("Slice(image, one, minus, zero)", "float32", [None, 3, 8, 9]),
    ("Slice(image, far, far, minus, minus)", "float32", ["N", 3, 8, 1]),
    ("Resize(image, , tenths)", "float32", ["N", 3, 5, 11]),
    ("MaxPool<kernel_shape=[2,2], strides=[2,2], ceil_mode=1>(image)", "float32", ["N", 3, 4, 5]),
    ("Pad(rows, pads)", "float32", ["N", 7]),
    ("Resize(image, , scales)", "float32", ["N", 3, 16, 4]),
    ("Concat<axis=1>(rows, rows)", "float32", ["N", 8]),
    ("Concat<axis=0>(rows, other)", "float32", [None, 4]),
    ("Concat<axis=1>(rows, other)", "float32", [None, None]),  # either may be empty, and then is passed over
    ("LSTM<hidden_size=4>(steps, gates, gates)", "float32", [5, 1, "N", 4]),
    ("Shape<start=1>(image)", "int64", [3]),
    (BRANCHES.format("Neg(rows)", "Neg(other)"), "float32", [None, 4]),
    (BRANCHES.format("Neg(rows)", "Transpose<perm=[7,8]>(rows)"), "float32", None),
]


def model_of(body, output="y"):
    return parse(f"g ({INPUTS}) => ({output}) {{ {body} }}", weights=WEIGHTS)


@pytest.mark.parametrize(("expression", "dtype", "shape"), CASES, ids=[case[0][:40] for case in CASES])
def test_inferred_facts(expression, dtype, shape):
    (output,) = optimised(model_of(f"y = {expression}"), level=0).outputs
    found = output.shape and [dim.name if isinstance(dim, OpenDim) else dim for dim in output.shape]
    assert (output.dtype, found) == (dtype, shape)


@pytest.mark.parametrize(
    "body",
    [
        "y = Transpose<perm=[0,7]>(rows)",
        "y = Gather<axis=2>(rows, pair)",
        "y = GatherND(rows, point)",
        "y = Squeeze(rows, nine)",
        "y = Unsqueeze(rows, half)",
        "y = ReduceSum(rows, nine)",
        "y = Concat<axis=0>(rows, image)",
        "y = Concat<axis=0>(rows, , rows)",
        "y, z = Split<axis=2>(rows)",
        "y = Tile(rows, one)",
        "y = Slice(rows, zero, one, one, zero)",
        "y = Slice(rows, zero, flat)",
        "y = Pad(rows, one)",
        "y = Resize(image, , nan)",
        "y = Range(zero, nine, zero)",
        "y = OneHot(pair, nan, pair)",
        "y, z = TopK(rows, flat)",
        "y = Gemm(rows, point)",
        "y = Conv(image, point)",
        "y = Conv<strides=[0,0]>(image, w)",
        "y = ConvTranspose(image, half)",
        "y = MaxPool<kernel_shape=[2]>(image)",
        "y = LSTM(rows, gates, gates)",
        "s = Shape(rows) n = Gather(s, nine) e = Expand(rows, n) y = Transpose<perm=[0]>(e)",
    ],
)
def test_a_node_that_cannot_succeed_loads_and_fails_when_it_runs(body):
    shapes = {"image": (2, 3, 8, 9), "rows": (2, 4), "other": (2, 4), "steps": (5, 2, 4)}
    feed = {name: np.ones(shape, np.float32) for name, shape in shapes.items()}
    loaded = session(model_of(body), level=0)
    with pytest.raises((Fail, InvalidArgument), match="node"):
        loaded.run(None, feed | {"pair": np.array([0, 1]), "go": np.array(True)})


def test_bit_cast_keeps_the_shape():
    model = parse("g (float[2,3] x) => (y) { y = BitCast<to=6>(x) }", opset=26)
    (output,) = optimised(model, level=0).outputs
    assert (output.dtype, output.shape) == ("int32", (2, 3))


def test_feeds_that_share_a_name_for_an_axis_need_not_share_its_size():
    graph = optimised(parse("g (float[N] a, float[N] b) => (y) { y = Add(a, b) }"))
    assert len({value.shape for value in graph.inputs + graph.outputs}) == 3


def test_ranks_and_sizes_that_double_at_every_node_are_dropped():
    body = " ".join(f"v{step + 1} = Gather(v{step}, v{step})" for step in range(200))
    (output,) = optimised(parse(f"g (int64[2,2] v0) => (v200) {{ {body} }}")).outputs
    assert (output.dtype, output.shape) == ("int64", None)


def test_a_build_without_rules_still_loads(monkeypatch):
    monkeypatch.setattr(registry, "SHAPE_RULES", {})
    (output,) = session(model_of("y = Neg(m)")).get_outputs()
    assert (output.type, output.shape) == ("", [])


def described(ports):
    return [(port.name, port.type, port.shape) for port in ports]


@pytest.mark.parametrize("level", [0, 99])
@pytest.mark.parametrize("output", ["y", "float[] y", "float[?,?] y", "float[batch,width] y"])
def test_get_outputs_completes_a_declaration_as_onnxruntime_does(output, level):
    model = model_of("p = MatMul(rows, m) y = Relu(p)", output)
    expected = session(model, level, onnxruntime).get_outputs()
    assert described(session(model, level).get_outputs()) == described(expected)


@pytest.mark.slow
@pytest.mark.parametrize("name", zoo.names())
def test_zoo_signatures_match_onnxruntime(name):
    path = str(zoo_model(name))
    ours, theirs = session(path, 0), session(path, 0, onnxruntime)
    assert described(ours.get_inputs()) == described(theirs.get_inputs())
    assert described(ours.get_outputs()) == described(theirs.get_outputs())
    for field in ("producer_name", "graph_name", "domain", "description", "version", "custom_metadata_map"):
        assert getattr(ours.get_modelmeta(), field) == getattr(theirs.get_modelmeta(), field)

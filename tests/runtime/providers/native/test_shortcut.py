"""The short way through `run` for tiny models gives what the long way does, errors included."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import slimrt
from slimrt.errors import InvalidArgument
from slimrt.providers.native.stage import Stage
from tests.support import tabular
from tests.support.models import parse
from tests.support.native import needs_native, plain_session
from tests.support.networks import noise
from tests.support.oracle import assert_same, run_onnxruntime
from tests.support.workloads import zoo_model

pytestmark = needs_native

MODEL = parse(
    """g (float[n, 30] x, int64[k] picks) => (float[n, 8] p, float[n, k] y) {
        a = Gemm(x, w, b)  p = Softmax(a)  y = Gather<axis = 1>(p, picks)
    }""",
    weights={"w": noise(30, 8), "b": noise(8)},
)
PICKS = np.int64([7, 0])


@pytest.fixture(params=["numpy", "no numpy"])
def loaded(request, monkeypatch):
    monkeypatch.setenv("SLIMRT_PROVIDERS", "native")
    return (
        plain_session(MODEL)
        if request.param == "no numpy"
        else slimrt.InferenceSession(MODEL.SerializeToString())
    )


def test_repeated_runs_skip_the_stage_and_share_no_memory(loaded, monkeypatch):
    monkeypatch.setattr(Stage, "run", lambda *_: pytest.fail("it took the long way"))
    feeds = [{"x": noise(rows, 30) * scale, "picks": PICKS} for rows in (1, 3, 0) for scale in (1, 2)]
    feeds.append({"x": np.asfortranarray(noise(3, 30)), "picks": PICKS[::-1]})
    outputs = [loaded.run(None, feed) for feed in feeds]
    for feed, output in zip(feeds, outputs):
        assert_same(output, run_onnxruntime(MODEL, feed))
        assert all(array.flags.writeable for array in output)
    assert_same(loaded.run(["y", "p", "y"], feeds[0]), [outputs[0][index] for index in (1, 0, 1)])


@pytest.mark.parametrize(
    ("names", "change", "cause"),
    [
        (None, {"x": np.zeros((1, 30))}, "is float64"),
        (None, {"x": np.zeros((1, 30), np.int32)}, "is int32"),
        (None, {"x": noise(1, 29)}, "has shape"),
        (None, {"picks": np.int64([8, 0])}, "out of"),
        (None, {"z": PICKS}, "Invalid input name"),
        (["z"], {}, "Invalid output name"),
    ],
)
def test_a_bad_call_after_a_good_one_names_its_cause(loaded, names, change, cause):
    feed = {"x": noise(1, 30), "picks": PICKS}
    expected = loaded.run(None, feed)
    with pytest.raises(InvalidArgument, match=cause):
        loaded.run(names, feed | change)
    assert_same(loaded.run(None, feed), expected)


def test_threads_get_their_own_answers(loaded):
    feeds = [
        {"x": noise(1, 30) * scale, "picks": PICKS} for scale in np.linspace(-1, 1, 400, dtype=np.float32)
    ]
    with ThreadPoolExecutor(4) as pool:
        outputs = [*pool.map(lambda feed: loaded.run(None, feed), feeds)]
    assert_same(outputs, [loaded.run(None, feed, slimrt.RunOptions()) for feed in feeds], rtol=0, atol=0)


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    "load", [plain_session, lambda model: slimrt.InferenceSession(model.SerializeToString())]
)
def test_strings_labels_and_a_zip_map(load, monkeypatch):
    monkeypatch.setenv("SLIMRT_PROVIDERS", "native")
    model, rows, _ = tabular.logistic_with_strings(200)
    loaded, feed = load(model), {name: x[:3] for name, x in rows.items()}
    colours = feed["colours"].copy()
    colours[0, 0] = "no colour"
    feeds = [feed, feed | {"colours": colours}, feed | {"colours": colours.astype(str)}]
    with monkeypatch.context() as patch:
        patch.setattr(Stage, "run", lambda *_: pytest.fail("it took the long way"))
        outputs = [loaded.run(None, each) for each in feeds]
    assert_same(outputs, [run_onnxruntime(model, each) for each in feeds])
    encoded = np.char.encode(colours.astype(str)).astype(object)
    assert_same(loaded.run(None, feed | {"colours": encoded}), outputs[1])


def test_a_pipeline_of_few_nodes_is_not_left_to_numpy(monkeypatch):
    monkeypatch.setenv("SLIMRT_PROVIDERS", "native")
    assert slimrt.InferenceSession(str(zoo_model("wine-forest")))._shortcut

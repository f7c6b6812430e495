"""A session with a driver that works."""

import gc
import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import slimrt
from slimrt.errors import Fail, InvalidArgument
from slimrt.providers.driver.provider import DriverProvider
from tests.support.backends import EVERYTHING
from tests.support.drivers import DRIVER, dense_feed, dense_model, runs_on, serving, wait_until
from tests.support.models import parse, single_op
from tests.support.oracle import assert_same, run_onnxruntime, session
from tests.support.workloads import EDGE_CASES, ROOT, edge_case_runs

pytestmark = pytest.mark.filterwarnings("error")  # a warning means that the fallback answered
MODEL, FEED = dense_model(), dense_feed()


def placements(service, model, folder, **options):
    session(model, providers=service.providers(report_file=folder / "report.json", **options))
    return {node["name"]: node for node in json.loads((folder / "report.json").read_text())["nodeStat"]}


def test_device_runs_its_groups_and_the_report_says_why_not_the_rest(example, tmp_path):
    loaded = session(MODEL, providers=example.providers())
    assert loaded.get_providers() == [DRIVER, "CPUExecutionProvider"]
    assert loaded.get_provider_options()[DRIVER] == {"socket": str(example.socket)}
    assert_same(loaded.run(None, FEED), run_onnxruntime(MODEL, FEED))
    assert runs_on(example, loaded, FEED) == 2
    nodes = placements(example, MODEL, tmp_path)
    assert {name for name, node in nodes.items() if node["device"] == DRIVER} == {"product", "rectified", "y"}
    assert nodes["wave"]["reasons"][DRIVER] == "the device has no instruction for Sin"


@pytest.mark.parametrize(("options", "groups"), [({"max_groups": 1}, 1), ({"min_work": 10**6}, 0)])
def test_options_of_every_provider_apply(example, options, groups):
    assert runs_on(example, session(MODEL, providers=example.providers(**options)), FEED) == groups


def test_options_may_come_from_a_file_and_unknown_ones_reach_the_back_end(everything, tmp_path):
    config = tmp_path / "config.json"
    config.write_text(json.dumps({"socket": str(everything.socket), "timeout": 30, "power": "low"}))
    session(MODEL, providers=[(DRIVER, {"config_file": config, "opt_level": 1})])
    assert "prepared with {'opt_level': '1', 'power': 'low'}" in everything.log


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, "needs the option socket"),
        *(({"socket": "s", "timeout": timeout}, "timeout is") for timeout in ("soon", 0, "nan", "inf")),
        ({"socket": "s", "prepare_timeout": -1}, "prepare_timeout is"),
    ],
)
def test_bad_options_are_refused(options, message):
    with pytest.raises(InvalidArgument, match=message):
        session(MODEL, providers=[(DRIVER, options)])


def test_driver_is_known_but_not_among_the_providers_that_need_no_options():
    assert DRIVER in slimrt.get_all_providers() and DRIVER not in slimrt.get_available_providers()


def test_one_question_covers_the_model_and_is_not_put_to_the_back_end_twice(everything):
    lines = "\n".join(f"v{index + 1} = Cos(v{index})" for index in range(50))
    before = len(everything.log)
    for _ in range(2):
        session(parse(f"g (float[3] v0) => (float[3] v50) {{ {lines} }}"), providers=everything.providers())
    assert [line for line in everything.log[before:].splitlines() if "asked" in line] == ["asked about 50"]


@pytest.mark.parametrize(
    "array",
    [
        *(
            np.arange(6).reshape(2, 3).astype(dtype)
            for dtype in ("bool", "float16", "float64", "int8", "uint64")
        ),
        np.array(2.5, np.float32),
        np.zeros((0, 3), np.float32),
        np.arange(300_000, dtype=np.int32).reshape(500, 600),
    ],
    ids=lambda array: f"{array.dtype}{list(array.shape)}",
)
def test_tensors_of_every_kind_travel(everything, array):
    model, feed = single_op("Transpose", [array], opset=17)
    loaded = session(model, 0, providers=everything.providers())
    assert_same(loaded.run(None, feed), [array.T], 0, 0)
    assert runs_on(everything, loaded, feed) == 1


def test_strided_inputs_travel(example):
    model = parse("g (float[3, 2] x) => (float[2, 3] y) { t = Transpose(x)\n y = Relu(t) }")
    feed = {"x": np.arange(-6, 6, dtype=np.float32).reshape(3, 4)[:, ::2]}
    loaded = session(model, providers=[example.providers()[0], "NumpyExecutionProvider"])
    assert_same(loaded.run(None, feed), [np.maximum(feed["x"].T, 0)])


@pytest.mark.parametrize(
    ("op", "shapes", "attributes"),
    [
        *((op, [(2, 3), (3,)], {}) for op in ("Add", "Sub", "Mul", "MatMul")),
        *((op, [shape], {}) for op in ("Relu", "Tanh") for shape in ((), (2, 3))),
        ("MatMul", [(3,), (3,)], {}),
        ("Gemm", [(2, 3), (3, 4)], {}),
        ("Gemm", [(3, 2), (4, 3), (4,)], {"transA": 1, "transB": 1, "alpha": 0.5, "beta": 2.0}),
    ],
)
def test_example_driver_matches_onnxruntime(example, op, shapes, attributes):
    draw = np.random.default_rng(0).standard_normal
    model, feed = single_op(op, [draw(shape, np.float32) for shape in shapes], opset=17, **attributes)
    loaded = session(model, providers=example.providers())
    assert runs_on(example, loaded, feed) == 1
    assert_same(loaded.run(None, feed), run_onnxruntime(model, feed))  # this time, in place


def test_shapes_may_change_and_earlier_outputs_stay_as_they_were(example):
    loaded = session(MODEL, providers=example.providers())
    feeds = [dense_feed(rows=rows) for rows in (1, 3, 0, 70_000, 3, 1)] + [{"x": FEED["x"] + 1}]
    outputs = [loaded.run(None, feed) for feed in feeds]
    assert_same(outputs, [run_onnxruntime(MODEL, feed) for feed in feeds])
    assert all(output.flags.owndata and output.flags.writeable for (output,) in outputs)


def test_output_shapes_may_depend_on_the_values(everything):
    model = parse("g (float[4] x) => (int64[1, N] y, float[4] z) { y = NonZero(x)\n z = Neg(x) }")
    loaded = session(model, providers=everything.providers())
    for values in ([1, 0, 0, 2], [0, 0, 0, 0], [1, 1, 1, 1], [0, 3, 0, 0]):
        feed = {"x": np.float32(values)}
        assert_same(loaded.run(None, feed), run_onnxruntime(model, feed))


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("(string[2] x) => (string[4] y) { y = Concat<axis = 0>(x, x) }", "tensors of string"),
        ("(float[2] x) => (seq(float[2]) y) { y = SequenceConstruct(x, x) }", "a sequence"),
        (
            "(float[1, 2] x) => (seq(map(int64, float)) y) "
            "{ y = ai.onnx.ml.ZipMap<classlabels_int64s = [1, 2]>(x) }",
            "a map",
        ),
        ("(float[2] x) => (bfloat16[2] y) { y = Cast<to = 16>(x) }", "tensors of bfloat16"),
    ],
)
def test_what_is_no_plain_tensor_stays_off_the_device(everything, text, reason, tmp_path):
    assert reason in placements(everything, parse(f"g {text}"), tmp_path)["y"]["reasons"][DRIVER]


def test_service_holds_a_device_to_its_capabilities(tmp_path):
    text = """g (float[N] a, float16[2] b, float[2] c) => (float[N] x, float16[2] y, float[2] z) {
        x = Neg(a)\n y = Neg(b)\n z = Neg(c) }"""
    with serving(EVERYTHING, "--option", "plain=1") as service:
        providers = [(DRIVER, {"socket": service.socket, "report_file": tmp_path / "report.json"})]
        session(parse(text), 0, providers=providers)
    nodes = json.loads((tmp_path / "report.json").read_text())["nodeStat"]
    assert {node["name"]: node["reasons"].get(DRIVER) for node in nodes} == {
        "x": "the device needs shapes that are fixed at load",
        "y": "the device lacks float16",
        "z": None,
    }


@pytest.mark.parametrize("level", [0, 99])
@pytest.mark.parametrize("folder", EDGE_CASES, ids=lambda folder: folder.name)
def test_edge_cases_keep_their_answers(everything, folder, level):
    loaded = session(folder / "model.onnx", level, providers=everything.providers())
    for feed, expected in edge_case_runs(folder):
        assert_same(loaded.run(None, feed), [expected[port.name] for port in loaded.get_outputs()])


@pytest.mark.parametrize("may_fall_back", [1, 0])
def test_bad_feed_is_the_users_error_and_keeps_the_connection(example, may_fall_back):
    model = parse("g (float[A] a, float[B] b) => (float[C] y) { y = Add(a, b) }")
    loaded = session(model, providers=example.providers(), enable_fallback=may_fall_back)
    with pytest.raises(Fail if may_fall_back else InvalidArgument, match="broadcast"):
        loaded.run(None, {"a": np.ones(2, np.float32), "b": np.ones(3, np.float32)})
    assert runs_on(example, loaded, dict.fromkeys("ab", np.ones(2, np.float32))) == 1


def test_bad_feed_gives_no_warning_whatever_the_device_makes_of_it(everything):
    model = parse("g (float[A] a, int64[1] at) => (float[1] y) { y = Gather(a, at) }")
    with pytest.raises(InvalidArgument, match="Gather"):
        session(model, providers=everything.providers()).run(None, {"a": [1.0], "at": [5]})


def test_threads_may_run_at_once(example):
    loaded = session(MODEL, providers=example.providers())
    feeds = [{"x": dense_feed(rows=1 + index % 7)["x"] + index} for index in range(200)]
    expected = session(MODEL)
    with ThreadPoolExecutor(8) as pool:
        outputs = list(pool.map(lambda feed: loaded.run(None, feed), feeds))
    assert_same(outputs, [expected.run(None, feed) for feed in feeds])


def test_dropped_session_releases_its_models_and_descriptors_at_once(example):
    def models():
        return example.describe()["models"]

    wait_until(lambda: models() == 0)
    descriptors = len(os.listdir("/dev/fd"))
    loaded = session(MODEL, providers=example.providers())
    loaded.run(None, FEED)
    assert models() == 2
    loaded.set_providers(example.providers(max_groups=1))
    wait_until(lambda: models() == 1)
    del loaded
    assert len(os.listdir("/dev/fd")) <= descriptors
    wait_until(lambda: models() == 0)


def test_model_that_a_session_has_no_more_use_for_is_released(example):
    """As are the candidates that tuning tries."""
    wait_until(lambda: example.describe()["models"] == 0)
    provider = DriverProvider({"socket": str(example.socket)}, lambda: False)
    provider.name = "Shared"
    for _ in range(3):
        session(MODEL, providers=[provider])
        gc.collect()
    assert example.describe()["models"] == 2
    provider.link.close()


def run_program(program, service, model, folder):
    (folder / "model.onnx").write_bytes(model.SerializeToString())
    preamble = f"import slimrt\nproviders = {service.providers(socket=str(service.socket))}\n"
    command = [sys.executable, "-W", "error::RuntimeWarning", "-c", preamble + program]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=120)
    assert done.returncode == 0, done.stderr


def test_forked_children_have_connections_of_their_own(example, tmp_path):
    program = """
import os, threading, numpy as np
session = slimrt.InferenceSession("model.onnx", providers=providers)
local = slimrt.InferenceSession("model.onnx")

def check(offset):
    for step in range(100):
        feed = {"x": np.full((1 + offset, 4), offset + step / 100, np.float32)}
        np.testing.assert_allclose(session.run(None, feed)[0], local.run(None, feed)[0], 1e-4, 1e-5)

check(0)
busy = threading.Thread(target=check, args=[4])  # so that a child inherits a lock that is held
busy.start()
for child in (1, 2, 3):
    if not os.fork():
        if child < 3:
            check(child)
        del session
        os._exit(0)
check(0)
assert [os.wait()[1] for _ in range(3)] == [0, 0, 0]
busy.join()
check(0)
"""
    before = example.describe()["runs"]
    run_program(program, example, MODEL, tmp_path)
    assert example.describe()["runs"] - before == 6 * 100 * 2


def test_without_memfd_tensors_travel_in_files(monkeypatch, everything):
    model, feeds = dense_model(size=600), [dense_feed(600, rows) for rows in (1, 0, 50, 1)]
    monkeypatch.delattr(os, "memfd_create", raising=False)
    with serving(EVERYTHING, "--option", "no_memfd=1") as without:
        for service in (without, everything):
            loaded = session(model, providers=service.providers())
            for feed in feeds:
                assert_same(loaded.run(None, feed), run_onnxruntime(model, feed))


def test_client_imports_no_numpy():
    program = f"import sys; sys.path.insert(0, {str(ROOT / 'runtime_full')!r}); import slimrt; "
    program += "assert slimrt.components.find('provider/driver')"
    subprocess.run([sys.executable, "-I", "-S", "-c", program], check=True)

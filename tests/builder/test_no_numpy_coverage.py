"""How much runs on wheels without numpy: onnx's node cases, the rest of the zoo, and a detector.

`pytest -s` lists the node cases that do not pass.
"""

import pickle
import subprocess
from collections import defaultdict

import numpy as np
import onnx
import pytest

from scripts.zoo import zoo
from slimrt.dtypes import PLAIN_DTYPES
from slimrt_builder.catalogue.markers import full_catalogue
from slimrt_builder.link.package import package_files
from slimrt_builder.lock import Lock
from slimrt_builder.outputs.wheel import build_wheel
from slimrt_builder.verify.wheel import isolated_site
from tests.builder.test_no_numpy import REAL
from tests.builder.test_zoo_wheels import TASKS
from tests.support.converted import converted
from tests.support.environments import find_python
from tests.support.models import parse
from tests.support.native import needs_native
from tests.support.node_cases import node_cases
from tests.support.oracle import assert_same, run_onnxruntime
from tests.support.wheels import build
from tests.support.workloads import tolerance, zoo_model

pytestmark = [pytest.mark.slow, needs_native]

GUEST = """
import ctypes, pickle, sys
sys.path.insert(0, sys.argv[1])
import slimrt

def tensor(data, code, shape):
    if data:
        return memoryview(data).cast(code, shape)
    if code == "e":  # which ctypes lacks
        return slimrt._runtime.load("arrays/plain").empty("float16", shape)
    kind = {"f": ctypes.c_float, "d": ctypes.c_double, "l": ctypes.c_int64, "i": ctypes.c_int32,
            "B": ctypes.c_uint8, "b": ctypes.c_int8, "?": ctypes.c_bool}[code]
    for size in reversed(shape):
        kind *= size
    return kind()

def outputs(path, feed):
    try:
        tensors = {name: tensor(*form) for name, form in feed.items()}
        results = slimrt.InferenceSession(path).run(None, tensors)
        return [(y.tobytes(), y.format, y.shape) for y in results]
    except Exception as error:
        return f"{type(error).__name__}: {error}"

pickle.dump([outputs(*run) for run in pickle.load(sys.stdin.buffer)], sys.stdout.buffer)
assert "numpy" not in sys.modules
"""
# YOLOX's own decoding of its rows (shifts, logarithms of sizes, and two scores), and then the suppression.
DETECTOR_HEAD = """head (float[1, 3549, 6] rows) => (float[k, 4] boxes, float[k] scores, int64[k, 3] chosen) {
    shifts, logs, objectness, classes = Split<axis = 2, split = [2, 2, 1, 1]>(rows)
    places = Add(shifts, cells)
    spans = Exp(logs)
    in_cells = Concat<axis = 2>(places, spans)
    all_boxes = Mul(in_cells, strides)
    products = Mul(objectness, classes)
    all_scores = Transpose<perm = [0, 2, 1]>(products)
    chosen = NonMaxSuppression<center_point_box = 1>(all_boxes, all_scores, limit, overlap, min_score)
    indices = Gather<axis = 1>(chosen, places_of_box)
    boxes = GatherND(all_boxes, indices)
    scores = GatherND(all_scores, chosen)
}"""


def run_without_numpy(wheel, runs, folder):
    """For each converted model and feed, the outputs or the error. Python 3.13 has buffers of float16."""
    plain = [
        (str(path), {name: (array.tobytes(), array.dtype.char, array.shape) for name, array in feed.items()})
        for path, feed in runs
    ]
    command = [find_python("3.13"), "-I", "-S", "-c", GUEST, isolated_site(wheel, [], folder)]
    done = subprocess.run(command, input=pickle.dumps(plain), capture_output=True)
    assert done.returncode == 0, done.stderr.decode()
    return [
        result if isinstance(result, str) else [np.frombuffer(*form[:2]).reshape(form[2]) for form in result]
        for result in pickle.loads(done.stdout)
    ]


def is_plain(case):
    values = [*case.feed.values(), *case.expected]
    return all(isinstance(value, np.ndarray) and value.dtype.name in PLAIN_DTYPES for value in values)


def fault_of(case, result):
    if isinstance(result, str):
        return result.splitlines()[1].split()[0] if "has no numpy" in result else result
    try:
        # The transforms' expected values hold numpy's own float32 rounding.
        (case._replace(atol=1e-5) if "dft" in case.name else case).check(result)
    except AssertionError:
        return "other numbers"
    return None


def test_nine_in_ten_node_cases_pass(tmp_path):
    lock = Lock(frozenset(full_catalogue()), target="host", no_numpy=True)
    wheel = build_wheel(lock, package_files(lock), tmp_path / "out")
    cases = [*filter(is_plain, node_cases().values())]
    runs = [(converted(case.model, tmp_path, name=f"{case.name}.slim"), case.feed) for case in cases]
    faults = defaultdict(list)
    for case, result in zip(cases, run_without_numpy(wheel, runs, tmp_path), strict=True):
        faults[fault_of(case, result)].append(case.name.removeprefix("test_"))
    passed = len(faults.pop(None))
    print(
        f"\n{passed} of {len(cases)} pass",
        *[f"{fault}: {names}" for fault, names in faults.items()],
        sep="\n",
    )
    assert passed >= 0.9 * len(cases)
    # The random cases expect one generator's draws, and numpy's kernel does not pass that pool's case either.
    excused = "bernoulli", "training_dropout", "averagepool_3d_dilations_large_count_include_pad_is_1_ceil"
    assert all(name.startswith(excused) for name in faults["other numbers"])


def outputs_on_own_wheel(model, traced, feeds, folder):
    np.savez(folder / "feed.npz", **traced)
    wheel = build(folder / "out", model, "--inputs", folder / "feed.npz", "--no-numpy", "--target", "host")
    (slim,) = wheel.parent.glob("*.slim")
    outputs = run_without_numpy(wheel, [(slim, feed) for feed in feeds], folder)
    slim.unlink()
    return outputs


# test_no_numpy.py has the others, and test_tabular_wheels.py those with strings.
@pytest.mark.parametrize("name", [name for name in zoo.names() if name not in (*REAL, "wine-forest")])
def test_a_zoo_model_matches_onnxruntime(name, tmp_path):
    model, feeds = zoo_model(name), zoo.feeds(name, "other")
    for feed, actual in zip(feeds, outputs_on_own_wheel(model, zoo.feeds(name, "trace")[0], feeds, tmp_path)):
        expected = run_onnxruntime(model, feed)
        assert_same(actual, expected, **tolerance(name))
        if name in TASKS:
            TASKS[name](actual, expected, feed)


def detector():
    body = onnx.load(zoo_model("ddddocr-det"))
    grid = [(x, y, step) for step in (8, 16, 32) for y in range(416 // step) for x in range(416 // step)]
    cells, strides = np.split(np.float32(grid), [2], axis=1)
    limits = {"limit": np.int64([50]), "overlap": np.float32([0.45]), "min_score": np.float32([0.1])}
    weights = limits | {"cells": cells, "strides": strides, "places_of_box": np.int64([0, 2])}
    head = parse(DETECTOR_HEAD, weights=weights)
    head.ir_version = body.ir_version
    head.ClearField("opset_import")
    head.opset_import.extend(body.opset_import)
    return onnx.compose.merge_models(body, head, [(body.graph.output[0].name, "rows")])


def test_a_detector_finds_onnxruntimes_boxes(tmp_path):
    onnx.save(detector(), model := tmp_path / "detector.onnx")
    traced = zoo.feeds("ddddocr-det", "trace")[0]
    feeds = [*zoo.feeds("ddddocr-det", "other"), {"images": np.full_like(traced["images"], 114)}]
    answers = [run_onnxruntime(model, feed) for feed in feeds]
    counts = [len(boxes) for boxes, *_ in answers]
    assert min(counts) == 0 < max(counts)
    assert_same(outputs_on_own_wheel(model, traced, feeds, tmp_path), answers, **tolerance("ddddocr-det"))

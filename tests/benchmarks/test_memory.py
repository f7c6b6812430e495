"""Peak memory and time of the zoo's models, beside onnxruntime's.

Each measurement is a process of its own, on one thread: a peak cannot be reset, and it should include
everything that a deployment pays for.
"""

import json
import os
import subprocess
import sys

import numpy as np
import pytest

from scripts.zoo import zoo
from tests.benchmarks.test_speed import SPEED_SET
from tests.support.workloads import zoo_model

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the peak is read from /proc")

RUNTIMES = ["slimrt", "onnxruntime"]
LIMIT_MB = 512
# getrusage would not do: its peak is inherited from the parent process.
PROGRAM = """
import importlib, json, re, sys, time
import numpy as np

def peak_mb():
    with open("/proc/self/status") as status:
        return int(re.search(r"VmHWM:\\s*(\\d+)", status.read())[1]) * 1024 / 1e6

name, provider, model, feed, repeats = sys.argv[1:]
runtime = importlib.import_module(name)
options = runtime.SessionOptions()
options.intra_op_num_threads = 1
session = runtime.InferenceSession(model, options, providers=[provider])
feed = dict(np.load(feed))
loaded, seconds = peak_mb(), []
for _ in range(int(repeats)):
    start = time.process_time()
    session.run(None, feed)
    seconds.append(time.process_time() - start)
print(json.dumps({"peak_mb": peak_mb(), "run_mb": peak_mb() - loaded, "run_seconds": min(seconds)}))
"""


@pytest.fixture
def measure(tmp_path):
    def run(runtime, model, feed, repeats=1, provider="NumpyExecutionProvider"):
        np.savez(tmp_path / "feed.npz", **feed)
        provider = provider if runtime == "slimrt" else "CPUExecutionProvider"
        command = [
            sys.executable,
            "-c",
            PROGRAM,
            runtime,
            provider,
            model,
            tmp_path / "feed.npz",
            str(repeats),
        ]
        return json.loads(subprocess.check_output(command, env=os.environ | {"OPENBLAS_NUM_THREADS": "1"}))

    return run


@pytest.mark.parametrize("runtime", RUNTIMES)
@pytest.mark.parametrize(("name", "split", "index"), [("dnsmos", "trace", 0), ("ppocr-det", "other", 1)])
def test_peak(benchmark, measure, runtime, name, split, index):
    benchmark.group = f"whole process: {name}"
    cost = benchmark.pedantic(measure, (runtime, zoo_model(name), zoo.feeds(name, split)[index]))
    benchmark.extra_info.update(cost)
    if runtime == "slimrt":
        assert cost["peak_mb"] < LIMIT_MB


@pytest.mark.parametrize("runtime", RUNTIMES)
def test_ten_times_the_input(benchmark, measure, runtime):
    benchmark.group = "whole process: ppocr-det, 1280x1600"
    model, [name] = zoo_model("ppocr-det"), zoo.feeds("ppocr-det", "trace")[0]
    page = np.random.default_rng(0).standard_normal((1, 3, 1280, 1600), np.float32)
    small = measure(runtime, model, {name: page[..., :640, :320]}, repeats=3)
    large = benchmark.pedantic(measure, (runtime, model, {name: page}, 2))
    growth = {key: large[key] / small[key] for key in ("run_mb", "run_seconds")}
    benchmark.extra_info.update(small=small, large=large, growth=growth)
    if runtime == "slimrt":
        # The large page falls out of the cache, so time gets more slack. A quadratic cost would show as 100.
        assert growth["run_mb"] < 13
        assert growth["run_seconds"] < 20


@pytest.mark.parametrize("name", SPEED_SET)
def test_native_peak_is_no_higher_than_onnxruntimes(benchmark, capsys, measure, name):
    def peaks():
        feed = zoo.feeds(name, "other")[1]
        return [
            measure(it, zoo_model(name), feed, provider="NativeExecutionProvider")["peak_mb"]
            for it in RUNTIMES
        ]

    ours, theirs = benchmark.pedantic(peaks)
    on_numpy = measure("slimrt", zoo_model(name), zoo.feeds(name, "other")[1])["peak_mb"]
    benchmark.extra_info.update(peak_mb=ours, numpy_peak_mb=on_numpy, onnxruntime_peak_mb=theirs)
    with capsys.disabled():
        print(f"\n| {name} | {ours:.0f} MB | {theirs:.0f} MB |")
    assert ours <= theirs

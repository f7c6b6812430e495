"""Latency in Pyodide: the native wheel against the pure one, and against onnxruntime-web."""

import json
import subprocess
from pathlib import Path
from statistics import geometric_mean

import numpy as np

from scripts.zoo import zoo
from slimrt_builder.link.package import package_files
from slimrt_builder.lock import KEEP_ALL, Lock
from tests.benchmarks.test_speed import SPEED_SET
from tests.support.guests import guest, node_packages
from tests.support.workloads import zoo_model

WHEELS = {"native": "pyodide", "pure": "any"}
GREATEST_MEANS = {"pure": 0.25, "web": 1.0}


def lay_out(folder):
    """As pyodide_race.mjs wants it."""
    site = guest("pyodide").install(folder / "site", "numpy")
    for name, target in WHEELS.items():
        for path, content in package_files(
            Lock(frozenset(), keep=frozenset([KEEP_ALL]), target=target)
        ).items():
            (file := site / f"slimrt_{name}" / path).parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(content)
    for name in SPEED_SET:
        (folder / f"{name}.onnx").write_bytes(zoo_model(name).read_bytes())
        np.savez(folder / f"{name}.npz", **zoo.feeds(name, "trace")[0])


def test_speed_set_in_pyodide(benchmark, tmp_path):
    lay_out(tmp_path)
    command = "node", Path(__file__).with_name("pyodide_race.mjs"), node_packages(), tmp_path, *SPEED_SET
    seconds = dict(map(json.loads, benchmark.pedantic(subprocess.check_output, [command]).splitlines()))
    means = {
        peer: geometric_mean(times["native"] / times[peer] for times in seconds.values())
        for peer in GREATEST_MEANS
    }
    benchmark.extra_info.update(seconds=seconds, geometric_means=means)
    assert {peer: mean for peer, mean in means.items() if mean > GREATEST_MEANS[peer]} == {}

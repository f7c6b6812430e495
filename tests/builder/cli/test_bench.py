"""slimrt bench. The figures are only checked to be there."""

import json
import sys

from tests.support.converted import converted
from tests.support.drivers import DRIVER, needs_unix, serving
from tests.support.models import parse
from tests.support.networks import noise
from tests.support.wheels import slimrt
from tests.support.workloads import ROOT

DIGITS = ROOT / "builder/slimrt_builder/data/digits/model.onnx"
BROKEN = """
class Device:
    name = "Device"

    def configure(self, options):
        self.reason = options["reason"]

    def supports(self, node):
        return True

    def prepare(self, group):
        raise OSError(self.reason)

    run = None
"""


def test_levels_and_converted_files_stand_beside_onnxruntime(tmp_path):
    arguments = "--level", "none", "--level", "all", "--provider", "numpy", "--seconds", 0, "--threads", 2
    result = slimrt("bench", DIGITS, converted(DIGITS, tmp_path), *arguments, "--json")
    report = json.loads(result.out)
    assert (result.status, report["threads"]) == (0, 2)
    assert [(row["runtime"], row["level"]) for row in report["measurements"]] == [
        ("slimrt", "none"),
        ("slimrt", "all"),
        ("onnxruntime", "all"),
        ("slimrt", "converted"),
    ]
    for row in report["measurements"]:
        assert row["latency_seconds"] > 0 and row["load_seconds"] > 0
        assert sys.platform == "win32" or row["peak_bytes"] > 10**7


def test_a_provider_that_fails_is_reported_and_not_timed(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "vendor.py").write_text(BROKEN)
    result = slimrt(
        "bench", DIGITS, "--level=all", "--seconds=0", "--provider=vendor:Device,reason=unplugged"
    )
    assert result.status == 1
    assert all(word in result.out for word in ("slimrt numpy", "onnxruntime", "1.00x", "peak memory"))
    assert "Device" not in result.out and "Device failed on group 0: unplugged" in result.err


@needs_unix
def test_three_files_with_and_without_a_driver(tmp_path):
    layers = "g (float[2, 3, 4] x) => (float[2, 3, 4] y) { a = MatMul(x, w) b = Add(a, bias) y = Tanh(b) }"
    model = tmp_path / "model.onnx"
    model.write_bytes(parse(layers, weights={"w": noise(4, 4), "bias": noise(4)}).SerializeToString())
    with serving() as service:
        result = slimrt("bench", model, "--driver", service.socket, "--seconds=0", "--json")
    rows = json.loads(result.out)["measurements"]
    assert result.status == 0 and all(row["latency_seconds"] > 0 < row["load_seconds"] for row in rows)
    files = ["basic.slim", "extended.slim", "driver.slim"]
    assert [row["level"] for row in rows] == [*files, *files, "all"]
    # The extended file has fused MatMul and Add into an op that the device lacks.
    counts = [(row["groups"], row["device_nodes"], row["nodes"]) for row in rows if row["provider"] == DRIVER]
    assert counts == [(1, 3, 3), (1, 1, 2), (1, 3, 3)]


def test_a_model_that_does_not_load(tmp_path):
    (tmp_path / "model.onnx").write_bytes(b"")
    result = slimrt("bench", tmp_path)
    assert result.status == 1 and "it is empty" in result.err

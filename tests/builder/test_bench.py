"""slimrt bench. The figures are only checked to be there."""

import json
import sys

from tests.support.converted import converted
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
    assert [(it["runtime"], it["level"]) for it in report["measurements"]] == [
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


def test_a_model_that_does_not_load(tmp_path):
    (tmp_path / "model.onnx").write_bytes(b"")
    result = slimrt("bench", tmp_path)
    assert result.status == 1 and "it is empty" in result.err

"""slimrt build --embed."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import onnx
import pytest

from slimrt_builder.outputs.wheel_reader import read_wheel
from tests.support.models import parse
from tests.support.oracle import assert_same
from tests.support.wheels import build, refusal, run_beside, run_on_wheel, shipped_source, slimrt

FEED = {"x": np.float32([[1, -1]])}
WEIGHTS = {"w": np.float32([[1, 2], [3, 4]]), "big": np.random.default_rng(0).random((2, 20_000), np.float32)}
GRAPHS = {
    "det": "g (float[N, 2] x) => (y) { t = Transpose(w) y = MatMul(x, t) }",
    "cls": "g (float[N, 2] x) => (y) { y = MatMul(x, big) }",
}


@pytest.fixture(scope="module")
def models(tmp_path_factory):
    folder = tmp_path_factory.mktemp("models")
    for name, text in GRAPHS.items():
        (folder / name).mkdir()
        onnx.save(parse(text, weights=WEIGHTS), folder / name / "model.onnx")
    return [folder / name / "model.onnx" for name in GRAPHS]


@pytest.fixture(scope="module")
def report(models, tmp_path_factory):
    result = slimrt("build", *models, "--embed", "--json", "-o", tmp_path_factory.mktemp("out"))
    assert result.status == 0, result.err
    return json.loads(result.out)


@pytest.fixture
def wheel(report):
    return Path(report["wheel"])


def test_models_load_by_name_when_installed_and_from_the_zip(wheel):
    program = """
        sys.path[:0] = given[0]
        import slimrt
        names = slimrt.get_embedded_models()
        result = slimrt.__file__, names, slimrt.InferenceSession("det-model").run(None, given[1])
    """
    for path in [], [str(wheel)]:
        file, names, outputs = run_beside(wheel, program, (path, FEED))
        assert (".whl" in file, names) == (bool(path), ["cls-model", "det-model"])
        assert_same(outputs, [np.float32([[-1, -1]])])


def test_the_reader_the_passes_and_what_only_they_needed_are_gone(wheel, models):
    assert read_wheel(wheel).components == {"arrays/numpy", "format/slim", "kernel/ai.onnx/MatMul/1"}
    for name in "Rewriter", "GraphReader", "class Message", "write_onnx", "fold_constants":
        assert name not in shipped_source(wheel)
    assert refusal(wheel, models[0])[1] == ("format/onnx",)


def test_sizes_set_the_weights_apart(report, wheel):
    assert report["wheel_bytes"] < 21_700 < report["file_bytes"] == wheel.stat().st_size
    assert 160_000 < report["model_bytes"]["cls-model"] < 162_000
    assert "cls-model" in (wheel.parent / "report.html").read_text()


def test_the_record_lists_the_models(wheel, tmp_path):
    subprocess.run(
        [
            sys.executable,
            "-m",
            "uv",
            "pip",
            "install",
            "-q",
            "--offline",
            "--no-deps",
            "--target",
            tmp_path,
            wheel,
        ],
        check=True,
    )
    (record,) = tmp_path.glob("*.dist-info/RECORD")
    assert "slimrt/models/det-model.slim,sha256=" in record.read_text()


def test_the_lock_file_builds_the_same_wheel_again(wheel, models, tmp_path):
    lock = wheel.with_name("slimrt.lock")
    assert build(tmp_path / "beside", lock).read_bytes() == wheel.read_bytes()
    alone = shutil.copy(lock, tmp_path)
    assert "embeds the model 'cls-model'" in slimrt("build", alone, models[0], "-o", tmp_path / "no").err
    assert build(tmp_path / "named", alone, *models).read_bytes() == wheel.read_bytes()


def test_a_block_build_still_loads_by_name(models, tmp_path):
    wheel = build(tmp_path, models[0], "--embed", "--granularity", "block", "--name", "tiny")
    assert_same(run_on_wheel(wheel, "model", [FEED], "tiny"), [[np.float32([[-1, -1]])]])


def test_traces_alone_cannot_be_embedded(wheel, tmp_path):
    result = slimrt("build", wheel.with_name("trace.csv"), "--embed", "-o", tmp_path)
    assert result.status == 1 and "--embed needs models" in result.err

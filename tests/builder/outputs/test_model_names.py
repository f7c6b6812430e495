"""The names of embedded models, and which weights each name stands for."""

import json
import re
import unicodedata
from pathlib import Path

import pytest

import slimrt
from slimrt import itt
from slimrt_builder.outputs.model_names import choose_names
from slimrt_builder.outputs.models import convert_models
from slimrt_builder.sources.kinds import gather_sources
from slimrt_tracer import Collector
from slimrt_tracer.recorder import Recorder
from tests.support.scaling import save_scaling, scale_of
from tests.support.wheels import build, run_beside

HASH = "-[0-9a-f]{8}"
DECOMPOSED = unicodedata.normalize("NFD", "modèle")


@pytest.mark.parametrize(
    ("paths", "locked", "patterns"),
    [
        (["/a/det.onnx", "/a/cls.v2.onnx"], [], ["det", "cls.v2"]),
        (
            ["/a/x/model.onnx", "/b/x/model.onnx", "/b/y/model.onnx"],
            [],
            ["a-x-model", "b-x-model", "y-model"],
        ),
        (["/a/Net.onnx", "/b/net.onnx"], [], ["a-Net", "b-net"]),
        (["/a/Net.onnx", "/a/net.onnx"], [], [f"Net{HASH}", f"net{HASH}"]),
        (["/a/net.onnx", "/a/net.slim"], [], ["net-onnx", "net-slim"]),
        (["/a/my net, 2.onnx", "/a/(+).onnx"], [], ["my_net_2", "model"]),
        (["/a/my net.onnx", "/a/my_net.onnx"], [], [f"my_net{HASH}"] * 2),
        (
            ["/a/検出.onnx", "/a/認識.onnx", "/a/पहचानें.onnx", "/a/🐈.onnx"],
            [],
            ["検出", "認識", "पहचानें", "🐈"],
        ),
        (["/検出/model.onnx", "/認識/model.onnx"], [], ["検出-model", "認識-model"]),
        ([f"/a/{DECOMPOSED}.onnx"], [], ["modèle"]),
        ([f"/a/{DECOMPOSED}.onnx", "/b/MODÈLE.onnx"], [], ["a-modèle", "b-MODÈLE"]),
        ([f"/a/{DECOMPOSED}.onnx", "/a/modèle.onnx"], [], [f"modèle{HASH}"] * 2),
        (["/a/x\udce9.onnx", "/a/x\udce8.onnx"], [], [f"x{HASH}"] * 2),
        (["/det/model.onnx"], ["det-model", "cls-model"], ["det-model"]),
    ],
)
def test_names_come_from_the_paths_in_any_order(paths, locked, patterns):
    models = [(Path(path), "digest") for path in paths]
    names = choose_names(models, locked)
    assert names == choose_names(models[::-1], locked)
    assert len({name.casefold() for name in names.values()}) == len(paths)
    for model, pattern in zip(models, patterns, strict=True):
        assert re.fullmatch(pattern, names[model])


@pytest.fixture
def record(tmp_path):
    def record(path, scale):
        folder = tmp_path / "traces"
        previous = itt.attach(Collector(folder, Recorder(str(folder), 10**6)))
        try:
            slimrt.InferenceSession(save_scaling(tmp_path / path, scale))
        finally:
            itt.attach(previous)
        return folder

    return record


@pytest.fixture
def embedded(tmp_path):
    def embedded(*paths):
        files = convert_models(gather_sources(paths), tmp_path / "converted", "any")
        return {re.sub(HASH, f"-{scale_of(file):.0f}", name): scale_of(file) for name, file in files.items()}

    return embedded


@pytest.mark.parametrize(
    ("scales", "expected"),
    [
        ([2, 3], {"model": 3, "model-2": 2}),
        ([2, 3, 2], {"model": 2, "model-3": 3}),
    ],
    ids=["retrained", "rolled back"],
)
def test_the_latest_recording_of_a_file_has_its_name(record, embedded, capsys, scales, expected):
    folders = [record("app/model.onnx", scale) for scale in scales]
    assert embedded(folders[0]) == expected
    assert "app/model.onnx has changed since one of its recordings" in capsys.readouterr().err


def test_a_recording_with_no_time_is_older_than_one_with(record, embedded):
    (manifest,) = record("app/model.onnx", 2).rglob("recording.json")
    manifest.write_text(json.dumps({"format": 1, "name": "app/model.onnx", "model": "files/app/model.onnx"}))
    assert embedded(record("app/model.onnx", 3)) == {"model": 3, "model-2": 2}


def test_files_whose_paths_end_alike_are_not_versions_of_one(record, embedded):
    record("det/v1/model.onnx", 2)
    assert embedded(record("cls/v1/model.onnx", 3)) == {"model-2": 2, "model-3": 3}


@pytest.mark.parametrize(("scale", "expected"), [(2, {"model": 2}), (3, {"model": 3, "model-2": 2})])
def test_a_file_that_is_named_beside_its_recording_keeps_its_name(
    record, embedded, tmp_path, scale, expected
):
    traces = record("app/model.onnx", 2)
    assert embedded(traces, save_scaling(tmp_path / "app/model.onnx", scale)) == expected


def test_links_to_one_graph_keep_their_own_names_and_weights(embedded, tmp_path):
    first, second = save_scaling(tmp_path / "a/model.onnx", 2), save_scaling(tmp_path / "b/model.onnx", 3)
    second.unlink()
    second.symlink_to(first)
    assert embedded(first, second, tmp_path / "b/../a/model.onnx") == {"a-model": 2, "b-model": 3}


def test_a_wheel_loads_models_by_names_in_any_script(tmp_path):
    scales = {"検出": 2, "पहचानें": 3}
    models = [
        save_scaling(tmp_path / f"{name}.onnx", scale, f"{scale}.bin") for name, scale in scales.items()
    ]
    wheel = build(tmp_path / "out", *models, "--embed")
    program = """
        import slimrt
        sessions = {name: slimrt.InferenceSession(name) for name in slimrt.get_embedded_models()}
        result = {name: session.run(None, {"x": [1]})[0].item() for name, session in sessions.items()}
    """
    assert run_beside(wheel, program) == scales
    assert build(tmp_path / "again", wheel.with_name("slimrt.lock")).read_bytes() == wheel.read_bytes()

"""What `--record` keeps, and builds that verify on it."""

import json
import os
import shutil
import subprocess
import sys

import ml_dtypes
import numpy as np
import onnx
import pytest

import slimrt
from slimrt import itt
from slimrt.providers.protocol import Fallback
from slimrt.session.request import LoadRequest
from slimrt_builder.errors import BuildError
from slimrt_builder.sources.feeds import read_feed
from slimrt_builder.sources.recordings import find_recordings
from slimrt_builder.sources.workloads import Call, Setup
from slimrt_builder.verify.comparison import same_bits
from slimrt_tracer import Collector
from slimrt_tracer.recorder import FEEDS_PER_MODEL, FEEDS_PER_SHAPE, Recorder
from tests.support.models import parse
from tests.support.native import needs_native
from tests.support.programs import run_slimrt, write_program
from tests.support.scaling import save_scaling, scale_of
from tests.support.wheels import metadata, run_on_wheel
from tests.support.workloads import ROOT, edge_case_runs

NEGATION = parse("g (float[n] x) => (float[n] y) { y = Neg(x) }").SerializeToString()


@pytest.fixture
def recorded(tmp_path, monkeypatch):
    """Runs a model on feeds while recording, and returns the workload that a build would find."""

    def run(model, feeds, limit=10**6):
        folder = tmp_path / "out"
        monkeypatch.setattr(itt, "collector", Collector(folder, Recorder(str(folder), limit)))
        session = slimrt.InferenceSession(model)
        for feed in feeds:
            session.run(None, feed)
        monkeypatch.undo()
        (workload,) = find_recordings(folder)
        return workload

    return run


@pytest.mark.parametrize(
    "value",
    [
        np.float32([[1, np.nan], [-0.0, 4]]).T,
        np.array(True),
        np.zeros((0, 3), np.int64),
        np.array([1.5], ml_dtypes.bfloat16),
        np.array([["naïve", ""], ["a\0", '"']], object),
        [np.int8([1]), np.int8([2, 3])],
        {1: 0.5, np.int64(2): np.float32(0.25)},
        None,
    ],
    ids=repr,
)
def test_every_kind_of_input_comes_back(tmp_path, value):
    request = LoadRequest(NEGATION, slimrt.SessionOptions(), {}, Fallback())
    recording = Recorder(str(tmp_path), 10**6).add_model(NEGATION, {}, request)
    recording.add_run({"a/b": value}, {"a/b": value}, None, "run")
    (workload,) = find_recordings(tmp_path)
    ((name, found),) = read_feed(*workload.feeds, workload.model).items()
    assert name == "a/b"
    assert found == value if isinstance(value, dict) else same_bits(found, value)


@pytest.mark.parametrize(
    ("inputs", "limit", "kept"),
    [
        ([np.ones(2)] * 5, 10**6, 1),
        ([np.full(2, index) for index in range(50)] + [np.ones(3)], 10**6, FEEDS_PER_SHAPE + 1),
        ([np.ones(index) for index in range(50)], 10**6, FEEDS_PER_MODEL),
        ([np.full(10_000, index) for index in range(5)] + [np.ones(1)], 100_000, 3),
    ],
    ids=["repeats", "one shape", "many shapes", "bytes"],
)
def test_limits(recorded, inputs, limit, kept):
    assert len(recorded(NEGATION, [{"x": np.float32(values)} for values in inputs], limit).feeds) == kept


def test_model_with_external_data_outlives_its_files(recorded, tmp_path):
    folder = shutil.copytree(ROOT / "tests/data/edge_cases/external_data", tmp_path / "gone")
    feed, _ = edge_case_runs(folder)[0]
    expected = slimrt.InferenceSession(folder / "model.onnx").run(None, feed)
    workload = recorded(folder / "model.onnx", [feed])
    shutil.rmtree(folder)
    assert workload.name == "gone/model.onnx"
    replayed = slimrt.InferenceSession(workload.model).run(None, read_feed(*workload.feeds, workload.model))
    assert same_bits(replayed, expected)


def test_models_that_share_a_graph_are_recorded_and_traced_apart(tmp_path, monkeypatch):
    collector = Collector(tmp_path / "out", Recorder(str(tmp_path / "out"), 10**6))
    monkeypatch.setattr(itt, "collector", collector)
    for name, scale in ("a", 2), ("b", 3), ("a", 2), ("a", 5):
        slimrt.InferenceSession(save_scaling(tmp_path / name / "model.onnx", scale))
    monkeypatch.undo()
    found = [(workload.name, scale_of(workload.model)) for workload in find_recordings(tmp_path / "out")]
    assert sorted(found) == [("a/model.onnx", 2), ("a/model.onnx", 5), ("b/model.onnx", 3)]
    keys = {key for key, _ in collector.trace.models}
    assert len(keys) == 3 and collector.trace.components["kernel/ai.onnx/Mul/7"].models == keys


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format": 3}, "upgrade slimrt"),
        ({"model": "../../x"}, "outside its folder"),
        ({"model": 1}, "damaged"),
    ],
)
def test_manifest_that_cannot_be_followed_is_refused(recorded, tmp_path, change, message):
    recorded(NEGATION, [])
    (manifest,) = tmp_path.rglob("recording.json")
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | change))
    with pytest.raises(BuildError, match=message):
        find_recordings(tmp_path)


def test_stored_recording_of_format_1_still_reads():
    (workload,) = find_recordings(ROOT / "tests/data/formats/recording-v1")
    outputs = slimrt.InferenceSession(workload.model).run(None, read_feed(*workload.feeds, workload.model))
    assert (workload.name, workload.level, outputs[0].tolist()) == ("(bytes)", 99, [-1, -2])


def test_stored_recording_of_format_2_still_reads():
    (workload,) = find_recordings(ROOT / "tests/data/formats/recording-v2")
    (feed,) = workload.feeds
    assert workload.level == 1 and workload.calls == {feed: Call("run_with_ort_values", ("y",), ("x",))}
    assert workload.setup == Setup(
        from_bytes=True,
        options=(("intra_op_num_threads", 2),),
        dimensions=(("name", "n", 2),),
        initializers=workload.setup.initializers,
        external=("w",),
        optimized="optimized.onnx",
        providers=(("NumpyExecutionProvider", ()), ("CPUExecutionProvider", ())),
        disabled_optimizers=("ConstantFolding",),
    )
    assert read_feed(workload.setup.initializers, workload.model)["w"].tolist() == [5]
    assert read_feed(feed, workload.model)["x"].tolist() == [1, 2]


def test_a_folder_of_format_1_takes_more(recorded, tmp_path):
    shutil.copytree(ROOT / "tests/data/formats/recording-v1", tmp_path / "out")
    (old,) = find_recordings(tmp_path / "out")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(itt, "collector", Collector(tmp_path / "out", Recorder(str(tmp_path / "out"), 10**6)))
        slimrt.InferenceSession(old.model.read_bytes()).run(None, {"x": [3, 4]})
    assert [len(workload.feeds) for workload in find_recordings(tmp_path / "out")] == [1, 1]


@pytest.mark.parametrize("pattern", ["load.json", "runs/*.zip"])
def test_a_damaged_load_or_run_is_named(recorded, tmp_path, pattern):
    recorded(NEGATION, [{"x": [1]}])
    (file,) = tmp_path.rglob(pattern)
    file.write_bytes(file.read_bytes()[:20])
    with pytest.raises(BuildError, match=f"{file.name} is damaged"):
        find_recordings(tmp_path)


def test_models_from_bytes_have_names_of_their_own(tmp_path, monkeypatch):
    collector = Collector(tmp_path, Recorder(str(tmp_path), 10**6))
    monkeypatch.setattr(itt, "collector", collector)
    for model in NEGATION, NEGATION.replace(b"Neg", b"Abs"):
        slimrt.InferenceSession(model)
    names = {workload.name for workload in find_recordings(tmp_path)}
    assert len(names) == 2 and names == {name for _, name in collector.trace.models}


@needs_native
def test_plain_buffers_are_recorded(tmp_path):
    program = f"""if True:
        import slimrt
        slimrt.components.hide("arrays/numpy")
        slimrt.InferenceSession({NEGATION!r}).run(None, {{"x": [1, 2]}})
    """
    variables = {"SLIMRT_TRACE": str(tmp_path), "SLIMRT_RECORD_BYTES": "10000"}
    subprocess.run([sys.executable, "-c", program], env=os.environ | variables, check=True)
    (workload,) = find_recordings(tmp_path)
    assert same_bits(read_feed(*workload.feeds, workload.model)["x"], np.float32([1, 2]))


def test_one_shot_build_verifies_at_the_programs_level_and_takes_its_name(python, model, tmp_path):
    body = """
        options = ort.SessionOptions()
        options.graph_optimization_level = ort.GraphOptimizationLevel.ORT_DISABLE_ALL
        session = ort.InferenceSession(open("model.onnx", "rb").read(), options)
        for flag in True, False:
            session.run(None, feed | {"flag": np.array(flag)})
    """
    (tmp_path / "temporary").mkdir()
    command = [python, write_program(tmp_path / "app.py", body)]
    done = run_slimrt("build", "--", *command, cwd=tmp_path, env={"TMPDIR": str(tmp_path / "temporary")})
    assert done.returncode == 0 and "on 2 feeds" in done.stdout, done.stderr
    (wheel,) = (tmp_path / "generated").glob("*.whl")
    assert metadata(wheel)["Name"] == "onnxruntime" and metadata(wheel)["Version"].startswith(
        "1.32.0+slimrt."
    )
    assert "pass/" not in (tmp_path / "generated/slimrt.lock").read_text()
    feed = {"x": np.float32([-1, 2]), "flag": np.array(True)}
    assert run_on_wheel(wheel, model, [feed], "onnxruntime")[0][0].tolist() == [0, 2]
    assert not [*(tmp_path / "temporary").iterdir(), *tmp_path.rglob("*.zip")]  # no input is left behind


@pytest.mark.slow
def test_recorded_folder_builds_after_the_models_are_gone(python, model, tmp_path):
    onnx.save(onnx.load_from_string(NEGATION), tmp_path / "idle.onnx")
    body = "infer(); ort.InferenceSession('idle.onnx'); os.remove('model.onnx'); os.remove('idle.onnx')"
    program = write_program(tmp_path / "app.py", body, name="slimrt")
    assert run_slimrt("trace", "--record", "-o", "out", "--", python, program, cwd=tmp_path).returncode == 0
    done = run_slimrt("build", "out", cwd=tmp_path)
    assert done.returncode == 0 and "on 1 feed" in done.stdout, done.stderr
    assert f"only the loading of {tmp_path.name}/idle.onnx" in done.stderr
    assert len(list((tmp_path / "generated").glob("slimrt-*.whl"))) == 1


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("infer(); sys.exit(3)", "exited with 3"),
        ("infer(); os.abort()", "was killed"),
        ("", "loaded no model"),
    ],
)
def test_command_that_fails_builds_nothing(python, model, tmp_path, body, message):
    done = run_slimrt("build", "--", python, write_program(tmp_path / "app.py", body), cwd=tmp_path)
    assert done.returncode == 1 and message in done.stderr
    assert not (tmp_path / "generated").exists()

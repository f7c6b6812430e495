"""The whole job, through the command line."""

import csv
import os
import re
import shlex
import subprocess
import sys
import zipfile

import numpy as np
import onnx
import pytest

from scripts.train_demo import HELD_OUT, load_images
from slimrt_builder import build as build_module
from slimrt_builder.cli.demo import DEMO_WORKLOAD
from slimrt_builder.lock import read_lock
from tests.support.models import parse
from tests.support.oracle import assert_same, run_onnxruntime
from tests.support.wheels import build, metadata, refusal, run_beside, run_on_wheel, shipped_source, slimrt
from tests.support.workloads import ROOT, load_npz

DIGITS = DEMO_WORKLOAD / "model.onnx"
DIGITS_FEED = load_npz(DEMO_WORKLOAD / "zero_to_nine.npz")
OTHER = "g (float[n, 3] x) => (float[n, 3] y) <int64 axis = {1}> { e = Erf(x)\n y = CumSum(e, axis) }"
OTHER_FEED = {"x": np.float32([[0, 1, 2]])}


def save(folder, text, name="other.onnx", **options):
    onnx.save(parse(text, **options), folder / name)
    return folder / name


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    folder = tmp_path_factory.mktemp("demo")
    result = slimrt("demo", "-o", folder)
    assert result.status == 0, result.err
    return next(folder.glob("*.whl")), result


def test_build_leaves_one_wheel_and_its_records(demo):
    wheel, result = demo
    records = {"registry.py", "trace.csv", "slimrt.lock", "constraints.txt", "sizes.csv", "report.html"}
    assert {path.name for path in wheel.parent.iterdir()} == {wheel.name, *records}
    assert wheel.name.endswith("-py3-none-any.whl")
    assert metadata(wheel).get_all("Requires-Dist") == ["numpy>=1.24"]
    assert "Verified" in result.out and "closure" in result.out and "error against onnxruntime" in result.out
    assert "Verifying" in result.err


def test_counts_of_components_add_up(demo):
    """A pure wheel is set against the pure full runtime, which has no lowerings to drop."""
    report = demo[1].out
    full, slim = map(int, re.search(r"components +(\d+) +(\d+)", report).groups())
    kinds = re.findall(r"^   \w+ +(\d+) +(\d+) ", report, re.MULTILINE)
    assert np.array(kinds, int).sum(axis=0).tolist() == [full, slim]
    assert f"Kept {slim} components and dropped {full - slim}." in report


def test_sizes_are_those_of_the_wheel(demo):
    wheel, _ = demo
    with (wheel.parent / "sizes.csv").open() as file:
        rows = {row.pop("build"): {key: int(row[key] or 0) for key in row} for row in csv.DictReader(file)}
    full, slim = rows["full"], rows["slim"]
    assert rows["block"]["wheel_bytes"] < rows["kernel"]["wheel_bytes"] < rows["op"]["wheel_bytes"]
    assert slim["shipped_lines"] / 2 < slim["lines_run"] < slim["shipped_lines"]
    assert slim["wheel_bytes"] == wheel.stat().st_size < full["wheel_bytes"]
    assert slim["installed_bytes"] == sum(member.file_size for member in zipfile.ZipFile(wheel).infolist())
    assert slim["closure_bytes"] == slim["installed_bytes"] + slim["dependency_bytes"] > 10_000_000


def test_demo_wheel_reads_digits_as_onnxruntime_does(demo):
    images, labels = (array[:HELD_OUT] for array in load_images())
    (outputs,) = run_on_wheel(demo[0], DIGITS, [{"image": images}])
    assert_same(outputs, run_onnxruntime(DIGITS, {"image": images}), atol=1e-4)
    assert np.mean(outputs[0].argmax(axis=1) == labels) > 0.95


def test_dropped_code_is_absent(demo):
    source = shipped_source(demo[0])
    assert "def max_pool(" in source
    assert "def read_onnx(" in source and "def read_port(" in source  # for tracebacks
    for text in ("def lstm(", "def erf(", "def softmax(", "@op(", "itt.", "collector", '"""'):
        assert text not in source


def test_model_that_needs_dropped_code_is_refused_with_the_command_that_mends_it(demo, tmp_path):
    other = save(tmp_path, OTHER, "it's other.onnx")
    message, missing = refusal(demo[0], other)
    assert missing == ("kernel/ai.onnx/CumSum/11", "kernel/ai.onnx/Erf/9")
    assert all(component in message for component in missing)
    command, folder = shlex.split(message.rpartition("rebuild: ")[2]), demo[0].parent
    assert command == ["slimrt", "build", "--again", read_lock(folder / "slimrt.lock").key, str(other)]

    mended = build(tmp_path / "out", demo[0].parent / "slimrt.lock", other)
    assert_same(run_on_wheel(mended, other, [OTHER_FEED])[0], run_onnxruntime(other, OTHER_FEED))
    assert run_on_wheel(mended, DIGITS, [DIGITS_FEED])[0][0].shape == (10, 10)


def test_converted_model_is_refused_by_the_id_of_its_format(demo):
    message, components = refusal(demo[0], ROOT / "tests/data/formats/converted-v1.slim")
    assert components == ("format/slim",) and "converted-v1.slim needs 1 component" in message


def test_unsupported_op_is_not_called_left_out(demo, tmp_path):
    model = save(tmp_path, "g (float[1] x) => (float[1] y) { y = Frobnicate(x) }")
    program = (
        "import slimrt\ntry: slimrt.InferenceSession(given)\nexcept Exception as error: result = repr(error)"
    )
    message = run_beside(demo[0], program, str(model))
    assert message.startswith("InvalidGraph") and "does not support Frobnicate" in message


def test_union_of_traces_runs_both_models_whatever_their_order(demo, tmp_path):
    other = save(tmp_path, OTHER)
    assert slimrt("trace", other, "-o", tmp_path / "traces").status == 0
    traces = [demo[0].parent / "trace.csv", tmp_path / "traces"]
    first = build(tmp_path / "first", *traces, "--target", "any").read_bytes()
    wheel = build(tmp_path / "out", *traces[::-1], traces[0], "--target", "any")
    assert wheel.read_bytes() == first
    for model, feed in ((DIGITS, DIGITS_FEED), (other, OTHER_FEED)):
        assert_same(run_on_wheel(wheel, model, [feed])[0], run_onnxruntime(model, feed), atol=1e-4)


def test_lock_gives_the_same_bytes_in_another_process_and_is_not_replayed(demo, tmp_path):
    command = [
        sys.executable,
        "-m",
        "slimrt_builder.cli",
        "build",
        demo[0].parent / "slimrt.lock",
        "-o",
        tmp_path,
    ]
    environment = os.environ | {"PYTHONHASHSEED": "7", "TZ": "Asia/Tokyo"}
    done = subprocess.run(command, env=environment, umask=0o077, capture_output=True, text=True, check=True)
    assert "not replayed" in done.stdout
    assert (tmp_path / demo[0].name).read_bytes() == demo[0].read_bytes()


def test_name_renames_the_wheel_and_leaves_other_wheels(tmp_path):
    other, out = save(tmp_path, OTHER), tmp_path / "out"
    out.mkdir()
    (out / "theirs-1.0-py3-none-any.whl").touch()
    assert slimrt("build", other, "--name", "my-rt", "-o", out).status == 0
    wheel, theirs = sorted(out.glob("*.whl"))
    assert (metadata(wheel)["Name"], theirs.name) == ("my-rt", "theirs-1.0-py3-none-any.whl")
    assert_same(run_on_wheel(wheel, other, [OTHER_FEED], "my_rt")[0], run_onnxruntime(other, OTHER_FEED))


def test_wheel_needs_ml_dtypes_only_when_a_model_does(tmp_path):
    model = save(tmp_path, "g (float[2] x) => (float[2] y) { b = Cast<to = 16>(x)\n y = Cast<to = 1>(b) }")
    wheel = build(tmp_path / "out", model)
    assert metadata(wheel).get_all("Requires-Dist") == ["numpy>=1.24", "ml_dtypes>=0.5"]
    assert run_on_wheel(wheel, model, [{"x": np.float32([1.001, 257])}])[0][0].tolist() == [1, 256]


def test_wheel_with_wrong_bits_is_not_left_behind(tmp_path, monkeypatch):
    honest = build_module.package_files

    def with_faulty_erf(lock):
        files = honest(lock)
        return files | {"_runtime.py": files["_runtime.py"] + b"erf = lambda x, /: x\n"}

    monkeypatch.setattr(build_module, "package_files", with_faulty_erf)
    result = slimrt("build", save(tmp_path, OTHER), "--target", "any", "-o", tmp_path / "out")
    assert result.status == 1 and "failed verification" in result.err
    assert not (tmp_path / "out").exists()


def test_random_ops_are_verified_with_one_seed(tmp_path):
    model = save(tmp_path, "g (float[9] x) => (float[9] y) { y = RandomNormalLike(x) }")
    assert "Verified" in slimrt("build", model, "-o", tmp_path / "out").out


def test_report_keeps_names_as_text_and_needs_no_network(tmp_path):
    build(tmp_path / "out", save(tmp_path, OTHER, "<script>[bold]x.onnx"))
    page = (tmp_path / "out" / "report.html").read_text()
    assert "&lt;script&gt;[bold]x.onnx" in page
    assert not any(text in page for text in ("<script", "http:", "https:", "src="))


def test_seeded_inputs_that_the_model_rejects_warn_and_shape_mends_that(tmp_path):
    model = save(tmp_path, "g (float[n] x) => (float[2, 3] y) <int64[2] s = {2, 3}> { y = Reshape(x, s) }")
    rejected = slimrt("trace", model, "-o", tmp_path / "a")
    assert rejected.status == 0 and "warning" in rejected.err and "--shape" in rejected.err
    assert "kernel,ai.onnx/Reshape/5,0,0,0,0,0," in next((tmp_path / "a").iterdir()).read_text()
    assert "warning" not in slimrt("trace", model, "--shape", "x=6", "-o", tmp_path / "b").err


def test_workload_folder_in_onnxs_own_layout(tmp_path):
    save(tmp_path, OTHER, "model.onnx")
    (tmp_path / "test_data_set_0").mkdir()
    onnx.save_tensor(
        onnx.numpy_helper.from_array(OTHER_FEED["x"]), tmp_path / "test_data_set_0" / "input_0.pb"
    )
    np.savez(tmp_path / "feed.npz", **OTHER_FEED)
    np.savez(tmp_path / "feed.expected.npz", y=np.zeros(1))
    assert "bits on 2 feeds" in slimrt("build", tmp_path, "-o", tmp_path / "out").out


@pytest.mark.parametrize(
    "sample",
    [path for kind in ("lock", "trace") for path in sorted(ROOT.glob(f"tests/data/formats/{kind}-v*"))],
    ids=lambda path: path.name,
)
def test_every_stored_lock_and_trace_version_still_builds(sample, tmp_path):
    (outputs,) = run_on_wheel(build(tmp_path, sample), DIGITS, [DIGITS_FEED])
    assert_same(outputs, run_onnxruntime(DIGITS, DIGITS_FEED), atol=1e-4)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("absent.csv", "absent.csv: No such file"),
        ("empty.csv", "empty.csv is empty"),
        ("empty", "empty holds no model"),
        ("junk.onnx", "junk.onnx: it is cut off or is not ONNX"),
        ("junk.lock", "junk.lock is not a slimrt lock file"),
        ("future.lock", "future.lock is in lock format 99"),
        ("unknown.onnx", "unknown.onnx: slimrt does not support Frobnicate"),
        ("other.onnx --inputs absent.npz", "absent.npz: No such file"),
        ("other.onnx --inputs junk.onnx", "junk.onnx is not an .npz archive"),
        ("other.onnx --inputs pickled.npz", "pickled.npz holds pickled objects"),
        ("other.onnx --inputs doubles.npz", "doubles.npz does not fit other.onnx: "),
        ("other.onnx --shape z=1", "--shape names 'z'"),
        ("doubles.npz", "doubles.npz holds inputs"),
        ("other.onnx --name os", "would hide a module"),
        ("other.onnx --name a.b", "cannot be imported"),
        ("other.onnx -o junk.onnx/out", "junk.onnx is a file"),
    ],
)
def test_bad_input_gets_one_message_and_writes_nothing(arguments, message, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    save(tmp_path, OTHER)
    save(tmp_path, "g (float[1] x) => (float[1] y) { y = Frobnicate(x) }", "unknown.onnx")
    texts = {"empty.csv": "", "junk.onnx": "not a model", "junk.lock": "[", "future.lock": "format = 99"}
    for name, text in texts.items():
        (tmp_path / name).write_text(text)
    (tmp_path / "empty").mkdir()
    np.savez("doubles.npz", x=np.zeros((1, 3)))
    np.savez("pickled.npz", x=np.array([{}]))
    result = slimrt("build", *arguments.split())
    assert result.status == 1
    assert message in result.err and result.err.count("error:") == 1
    assert not (tmp_path / "generated").exists()

"""The commands that ask about a build: check, why and diff."""

import json

import numpy as np
import onnx
import pytest

from tests.support.models import parse
from tests.support.wheels import build, slimrt

MODELS = {
    "flat": ("y = LogSoftmax<axis = 0>(x)", 11),
    "softmax": ("e = Relu(x)\n y = Softmax(e)", 13),
    "other": ("e = Erf(x)\n r = Relu(e)\n y = Tanh(r)", 13),
    "odd": ("e = Erf(x)\n f = Frobnicate(e)\n y = Twiddle(f)", 13),
    "malformed": ("y = Relu<slope = 1>(x)", 13),
}
ERF, TANH, RELU = "kernel/ai.onnx/Erf/9", "kernel/ai.onnx/Tanh/6", "kernel/ai.onnx/Relu/6"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("questions")
    for name, (body, opset) in MODELS.items():
        onnx.save(parse(f"g (float[2] x) => (float[2] y) {{ {body} }}", opset), folder / f"{name}.onnx")
    np.savez(folder / "doubles.npz", x=np.zeros(2))
    (folder / "junk.whl").write_text("junk")
    models = folder / "flat.onnx", folder / "softmax.onnx"
    build(folder / "generated", *models, "--keep", "kernel/ai.onnx/Abs/6", "--target", "any")
    return folder


@pytest.fixture(autouse=True)
def in_folder(folder, monkeypatch):
    monkeypatch.chdir(folder)


def ask(line):
    result = slimrt(*line.split(), "--json")
    return result.status, json.loads(result.out)


@pytest.mark.parametrize(
    ("line", "unsupported", "missing", "error"),
    [
        ("other.onnx", [], [], ""),
        ("softmax.onnx --wheel generated", [], [], ""),
        ("other.onnx --wheel generated", [], [ERF, TANH], ""),
        ("odd.onnx --wheel generated", ["Frobnicate (opset 13)", "Twiddle (opset 13)"], [ERF], ""),
        ("malformed.onnx", [], [], "unknown attribute"),
        ("other.onnx --inputs doubles.npz", [], [], "doubles.npz: "),
    ],
)
def test_check_lists_all_that_is_wrong(line, unsupported, missing, error):
    status, answer = ask(f"check {line}")
    (model,) = answer["models"]
    assert (model["unsupported"], model["missing"]) == (unsupported, missing)
    assert [error in message for message in model["errors"]] == [True] * bool(error)
    assert status == (not answer["runs"]) == bool(unsupported or missing or error)


def test_check_says_how_to_rebuild():
    result = slimrt("check", "flat.onnx", "other.onnx", "--wheel", "generated")
    assert result.status == 1 and "flat.onnx runs on" in result.out and ERF in result.out
    assert result.out.endswith("Rebuild: slimrt build generated/slimrt.lock other.onnx -o generated\n")


@pytest.mark.parametrize(
    "line", [f"{RELU}", "relu", "Relu generated/slimrt.lock", "Relu generated/trace.csv"]
)
def test_why_names_the_workloads(line):
    (answer,) = ask(f"why {line}")[1]["components"]
    assert (answer["id"], answer["kept"]) == (RELU, True)
    assert [name.rpartition("/")[2] for name in answer["workloads"]] == ["softmax.onnx"]


def test_why_names_the_caller_of_code_whose_component_is_left_out():
    (answer,) = ask("why kernel/ai.onnx/LogSoftmax/13")[1]["components"]
    assert not answer["kept"] and answer["callers"] == ["kernel/ai.onnx/LogSoftmax/1"]


def test_why_in_words():
    assert "by hand" in slimrt("why", "Abs").out
    assert "--keep kernel/ai.onnx/LSTM" in slimrt("why", "LSTM").out


def test_a_build_its_lock_and_its_wheel_do_not_differ(folder):
    (wheel,) = folder.glob("generated/*.whl")
    for other in "generated/slimrt.lock", wheel:
        assert slimrt("diff", "generated", other, "--exit-code").status == 0


def test_diff_of_a_trace_and_a_wheel(folder):
    (wheel,) = folder.glob("generated/*.whl")
    status, answer = ask(f"diff generated/trace.csv {wheel} --exit-code")
    assert (status, answer["added"], answer["removed"]) == (1, ["kernel/ai.onnx/Abs/6"], [])


def test_diff_names_changed_settings_and_the_models_behind_components(folder):
    lock = (folder / "generated/slimrt.lock").read_text()
    (folder / "renamed.lock").write_text(lock.replace('name = "slimrt"', 'name = "ours"'))
    assert ask("diff generated renamed.lock")[1]["changed"] == {"name": ["slimrt", "ours"]}
    result = slimrt("diff", "generated", "other.onnx")
    assert result.status == 0 and f"+ {ERF}  ({folder.name}/other.onnx)" in result.out


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("check absent.onnx", "absent.onnx: No such file"),
        ("check generated/trace.csv", "is not an ONNX model"),
        ("check flat.onnx --wheel junk.whl", "junk.whl is not a wheel that slimrt built"),
        ("check flat.onnx --wheel .", "holds 0 wheels"),
        ("why kernel/ai.onnx/Relu/7", f"Did you mean {RELU}"),
        ("diff generated absent.whl", "absent.whl: No such file"),
        ("merge flat.onnx", "flat.onnx is not a trace"),
    ],
)
def test_bad_input_gets_one_message(line, message):
    result = slimrt(*line.split())
    assert (result.status, result.out) == (1, "") and message in result.err

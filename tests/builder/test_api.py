"""The builder from Python. Most of it is tested through the commands, which call it."""

import argparse
import inspect
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import onnx
import pytest

from slimrt_builder import api, cli
from tests.support.models import parse
from tests.support.programs import RELU

# How a command prints its result, and the flag that is `no_numpy` turned round.
ONLY_FLAGS = {"json", "markdown", "numpy"}


@pytest.fixture(autouse=True)
def models(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for op in "Relu", "Erf":
        onnx.save(parse(f"g (float[N] x) => (y) {{ y = {op}(x) }}"), f"{op}.onnx")


@pytest.mark.parametrize("name", ["trace", "build", "check", "convert"])
def test_each_option_of_a_command_is_a_keyword(name):
    parser = argparse.ArgumentParser(add_help=False)
    getattr(cli, name).add_arguments(parser)
    options = {action.dest for action in parser._actions} - ONLY_FLAGS
    assert options <= inspect.signature(getattr(api, name)).parameters.keys()


def test_trace_build_and_check_return_results_and_print_nothing(capfd):
    traced = api.trace("Relu.onnx", shape={"x": [3]}, output="traces")
    with ThreadPoolExecutor() as pool:  # only the main thread may touch signals
        report = pool.submit(api.build, traced.folder, output="dist", target=["any"], name="tiny").result()
    assert report.wheels == [*Path("dist").glob("tiny-*.whl")] and RELU in report.lock.components
    checked = api.check(["Relu.onnx", "Erf.onnx"], wheel="dist")
    assert not checked and [model.runs for model in checked.models] == [True, False]
    assert capfd.readouterr() == ("", "")


def test_convert_returns_its_file():
    assert api.convert("Relu.onnx", level="basic") == Path("Relu.slim")
    assert Path("Relu.slim").is_file()


def test_trace_returns_the_status_of_a_command():
    program = "import onnxruntime; onnxruntime.InferenceSession('Relu.onnx'); raise SystemExit(3)"
    traced = api.trace(command=[sys.executable, "-c", program])
    assert traced.status == 3 and RELU in traced.files[0].read_text().replace("kernel,", "kernel/")


@pytest.mark.parametrize(
    ("function", "options", "message"),
    [
        (api.build, {}, "name a SOURCE"),
        (api.build, {"sources": "absent.onnx"}, "absent.onnx"),
        (api.build, {"command": "python app.py"}, "a list of words"),
        (api.build, {"sources": "Relu.onnx", "target": "amiga"}, "'amiga' is no target"),
        (api.build, {"sources": "Relu.onnx", "granularity": "atom"}, "atom"),
        (api.build, {"sources": "Relu.onnx", "max_size": "big"}, "is not a size"),
        (api.build, {"sources": "Relu.onnx", "output": "Erf.onnx/dist"}, "Erf.onnx"),
        (api.trace, {"models": "Relu.onnx", "granularity": "atom"}, "'atom' is no granularity"),
        (api.check, {}, "name a MODEL"),
        (api.check, {"wheel": "a", "vendor": "b"}, "either --wheel or --vendor"),
        (api.convert, {"model": "Relu.onnx", "level": "all"}, "'all' is no level"),
    ],
)
def test_bad_options_raise_build_error(function, options, message, tmp_path):
    with pytest.raises(api.BuildError, match=message):
        function(**options)
    assert len([*tmp_path.iterdir()]) == 2

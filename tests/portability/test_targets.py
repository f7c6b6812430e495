"""Wheels with no numpy, and every C kernel, run on each target that can be emulated here."""

import re
import shutil
import sys
from functools import cache, partial

import numpy as np
import onnx
import pytest

from slimrt_builder.targets import PLATFORMS, platform_of
from tests.portability.cases import Case, assert_cases_pass, from_zoo, run_cases
from tests.portability.native_cases import has_denormals, native_cases
from tests.support.environments import require
from tests.support.guests import Guest, guest, wheel_of_everything
from tests.support.models import parse

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(platform_of("host") != PLATFORMS["linux-x86_64"], reason="set up for x86-64 Debian"),
]

MODELS = ("silero-vad", "ppocr-cls", "ppocr-cls-qdq")
BARE_PYTHON = sys.executable, "-S"


@pytest.fixture(scope="module")
def python_with_wheel(tmp_path_factory):
    @cache
    def site(target):
        folder = tmp_path_factory.mktemp(target)
        shutil.unpack_archive(wheel_of_everything(target, folder), folder / "site", "zip")
        return folder / "site"

    return lambda target, python: partial(python.run, path=[site(target)])


@pytest.fixture(scope="module")
def cases(tmp_path_factory):
    cases, unused = native_cases(tmp_path_factory.mktemp("samples"))
    assert unused == set()
    return cases | from_zoo(*MODELS)


@pytest.mark.parametrize("target", ["windows-x86_64", "linux-arm64", "linux-armv7", "pyodide"])
def test_on_a_guest(target, python_with_wheel, cases, tmp_path):
    if target == "linux-armv7":  # whose NEON takes them for zeros
        cases = {name: case for name, case in cases.items() if not has_denormals(case)}
    facts = assert_cases_pass(cases, tmp_path, python_with_wheel(target, guest(target)))
    assert (facts["numpy"], facts["bits"]) == (None, 64 if target.endswith("64") else 32)


def test_the_library_for_x86_linux(python_with_wheel, cases, tmp_path):
    assert_cases_pass(cases, tmp_path, python_with_wheel("musl-x86_64", Guest(BARE_PYTHON)))


def test_wheel_built_here_runs_on_a_cpu_without_avx(python_with_wheel, tmp_path):
    old_machine = Guest((require(shutil.which("qemu-x86_64"), "qemu-user"), "-cpu", "Nehalem", *BARE_PYTHON))
    assert_cases_pass(from_zoo(*MODELS), tmp_path, python_with_wheel("host", old_machine))


def with_external_weights(floats, location):
    model = parse("g (float[1] x) => (float[?] y) { y = Add(x, w) }")
    weights = model.graph.initializer.add(name="w", data_type=onnx.TensorProto.FLOAT, dims=[floats])
    weights.data_location = onnx.TensorProto.EXTERNAL
    weights.external_data.add(key="location", value=location)
    return model


@pytest.mark.parametrize("target", ["linux-armv7", "pyodide"])
def test_what_is_too_large_for_32_bits_is_refused(target, python_with_wheel, tmp_path):
    with open(tmp_path / "huge.bin", "wb") as sparse:
        sparse.truncate(2**31)
    onnx.save(with_external_weights(2**29, "huge.bin"), tmp_path / "external.onnx")
    outer = "g (float[n, 1] x, float[n] row) => (float[?, ?] y) {{ {} }}"
    output = parse(outer.format("y = Add(x, row)")).SerializeToString()
    inner = parse(outer.format("all = Add(x, row)\n y = MatMul(all, x)")).SerializeToString()

    def case(model, size=1):
        return Case(model, {"x": np.ones((size, 1), "f"), "row": np.ones(size, "f")}, None)

    cases = {"file": case("huge.bin"), "weights": case("external.onnx")}
    cases |= {"output": case(output, 2**15), "temporary": case(inner, 2**16), "then": case(inner, 2)}
    _, results = run_cases(cases, tmp_path, python_with_wheel(target, guest(target)))
    for name in "file", "weights":
        assert re.match("Fail: .* cannot load .* 32-bit Python", results[name]), results[name]
    for name in "output", "temporary":
        assert results[name].startswith("RuntimeException") and "do not fit in memory" in results[name]
    assert results["then"][0].tolist() == [[4], [4]]

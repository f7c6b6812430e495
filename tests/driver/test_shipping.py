"""The driver's client in slim wheels, and models converted for a device."""

import sys
from dataclasses import replace

import numpy as np
import pytest

from slimrt_builder.link.package import package_files
from slimrt_builder.lock import read_lock
from slimrt_builder.outputs.wheel import build_wheel
from tests.support.backends import EVERYTHING
from tests.support.drivers import DRIVER, dense_feed, dense_model, runs_on, serving
from tests.support.models import parse
from tests.support.native import needs_native
from tests.support.oracle import assert_same, run_onnxruntime, session
from tests.support.wheels import build, run_beside, shipped_source, slimrt

MODEL, FEED = dense_model(), dense_feed()
PROGRAM = """
import warnings, {name} as runtime
with warnings.catch_warnings(record=True) as caught:
    session = runtime.InferenceSession(given[0], providers=given[1])
    result = session.run(None, given[2]), len(caught)
"""


@pytest.fixture
def model(tmp_path):
    (tmp_path / "model.onnx").write_bytes(MODEL.SerializeToString())
    return tmp_path / "model.onnx"


def traced_wheel(model, service, *arguments):
    given = str(model), service.providers(socket=str(service.socket)), {"x": FEED["x"].tolist()}
    program = f"given = {given!r}\n{PROGRAM.format(name='slimrt')}"
    return build(model.parent / "out", *arguments, "--", sys.executable, "-c", program)


def assert_works_with_and_without(wheel, model, service, name="slimrt"):
    """With the cache too, which no trace used."""
    before = service.describe()
    for socket, warnings in ((service.socket, 0), (service.socket, 0), (service.folder / "absent", 1)):
        providers = service.providers(socket=str(socket), cache_dir=str(model.parent / "cache"))
        outputs, warned = run_beside(wheel, PROGRAM.format(name=name), (str(model), providers, FEED))
        assert_same(outputs, run_onnxruntime(MODEL, FEED))
        assert warned == warnings
    assert [service.describe()[counter] - before[counter] for counter in ("runs", "cache_loads")] == [4, 2]


@pytest.mark.slow
def test_traced_use_gives_a_wheel_with_a_client_of_at_most_10_kb(example, model):
    wheel = traced_wheel(model, example, "--target", "any", "--name", "onnxruntime")
    assert_works_with_and_without(wheel, model, example, "onnxruntime")

    lock = read_lock(wheel.with_name("slimrt.lock"))
    needed = frozenset(
        name for name in lock.needed if not name.startswith(("provider/", "kernel/slimrt/Group"))
    )
    lock = replace(lock, needed=needed)
    plain = build_wheel(lock, package_files(lock), model.parent / "plain")
    assert "socket" not in shipped_source(plain) and "class Partition" not in shipped_source(plain)
    assert wheel.stat().st_size - plain.stat().st_size <= 10_000
    given = str(model), example.providers(socket=str(example.socket)), FEED
    assert run_beside(plain, PROGRAM.format(name="onnxruntime"), given)[1] == 1  # as for any absent provider


@pytest.mark.slow
@pytest.mark.parametrize(
    "arguments",
    [("--target", "any", "--granularity", "block"), pytest.param(("--target", "host"), marks=needs_native)],
)
def test_trace_made_while_the_driver_was_absent_is_enough(example, vacant, model, arguments):
    assert_works_with_and_without(traced_wheel(model, vacant, *arguments), model, example)


@pytest.mark.slow
@needs_native
def test_native_kernels_stand_behind_a_driver_that_took_every_node(model):
    with serving(EVERYTHING) as service:
        wheel = traced_wheel(model, service, "--target", "host")
    assert "c/gemm" in read_lock(wheel.with_name("slimrt.lock")).components


@pytest.mark.slow
@needs_native
def test_client_works_in_a_wheel_without_numpy(example, model):
    wheel = build(model.parent / "out", model, "--no-numpy", "--embed", "--keep", "provider/driver")
    program = PROGRAM.format(name="slimrt") + "result = result[0][0].tolist(), result[1]"
    given = "model", example.providers(socket=str(example.socket)), {"x": FEED["x"].tolist()}
    before = example.describe()["runs"]
    values, warnings = run_beside(wheel, program, given)
    assert_same([np.float32(values)], run_onnxruntime(MODEL, FEED))
    assert (example.describe()["runs"] - before, warnings) == (2, 0)


def test_conversion_for_the_driver_leaves_it_its_nodes(example, tmp_path):
    text = "g (float[N, 4] x) => (float[N, 4] y) { a = Gemm(x, w, b)\n y = Relu(a) }"
    source = tmp_path / "model.onnx"
    dense = parse(text, weights={"w": np.eye(4, dtype=np.float32), "b": np.ones(4, np.float32)})
    source.write_bytes(dense.SerializeToString())
    for provider, groups in (([], 0), (["--provider", f"{DRIVER},socket={example.socket}"], 1)):
        assert slimrt("convert", source, *provider).status == 0
        loaded = session(source.with_suffix(".slim"), providers=example.providers())
        assert_same(loaded.run(None, FEED), run_onnxruntime(dense, FEED))
        assert runs_on(example, loaded, FEED) == groups


@pytest.mark.parametrize(
    ("options", "message"), [("", "needs the option socket"), (",socket={}", "No such file")]
)
def test_conversion_for_a_driver_that_is_not_there_fails(vacant, model, options, message):
    result = slimrt("convert", model, "--provider", "driver" + options.format(vacant.socket))
    assert result.status == 1 and message in result.err
    assert not model.with_suffix(".slim").exists()

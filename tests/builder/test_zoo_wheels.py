"""Each real model, through its own slim wheel, on feeds that the trace never saw."""

from dataclasses import replace

import numpy as np
import pandas
import pytest

from scripts.zoo import zoo
from slimrt_builder.link.package import package_files
from slimrt_builder.lock import read_lock
from slimrt_builder.outputs.wheel import build_wheel
from tests.support.native import needs_native
from tests.support.oracle import assert_same, run_onnxruntime
from tests.support.wheels import build, metadata, run_on_wheel
from tests.support.workloads import tolerance, zoo_model

SMALLEST = ("magika", "silero-vad", "ppocr-det", "ppocr-cls", "ppocr-rec", "orientation", "minilm")


def same_characters(actual, expected, feed):
    np.testing.assert_array_equal(actual[0].argmax(axis=-1), expected[0].argmax(axis=-1))


def same_embeddings(actual, expected, feed):
    ours, theirs = (
        (outputs[0] * feed["attention_mask"][..., None]).sum(axis=1) for outputs in (actual, expected)
    )
    cosines = (ours * theirs).sum(axis=1) / np.linalg.norm(ours, axis=1) / np.linalg.norm(theirs, axis=1)
    assert cosines.min() >= 0.98


# Their tolerances are wide, so the task's result is checked too.
TASKS = {"ddddocr-int8": same_characters, "minilm-int8": same_embeddings}


@pytest.fixture
def model(name, tmp_path):
    zoo_model(name)
    zoo.export(name, tmp_path)
    yield tmp_path / "model.onnx"
    (tmp_path / "model.onnx").unlink()


def build_for(model, target):
    return build(
        model.parent / "out", model, "--inputs", *model.parent.glob("trace_*.npz"), "--target", target
    )


def assert_all_match_onnxruntime(name, model, *wheels):
    feeds = zoo.feeds(name, "other")
    answers = [run_onnxruntime(model, feed) for feed in feeds]
    for wheel in wheels:
        assert metadata(wheel).get_all("Requires-Dist") == ["numpy>=1.24"]
        for feed, actual, expected in zip(feeds, run_on_wheel(wheel, model, feeds), answers, strict=True):
            assert_same(actual, expected, **tolerance(name))
            if name in TASKS:
                TASKS[name](actual, expected, feed)


@pytest.mark.parametrize("name", SMALLEST)
def test_pure_wheel_is_small_and_matches_onnxruntime(name, model):
    wheel = build_for(model, "any")
    assert_all_match_onnxruntime(name, model, wheel)
    assert wheel.stat().st_size <= 47_000
    if wheel.stat().st_size > 40_000:
        pytest.xfail("the aim is 40 kB, which a wheel with all of onnxruntime's API misses")


@pytest.mark.slow
@needs_native
@pytest.mark.parametrize("name", zoo.names())
def test_native_wheel_and_its_pure_twin_are_small_and_match_onnxruntime(name, model, monkeypatch):
    monkeypatch.setenv("SLIMRT_PROVIDERS", "native")
    native = build_for(model, "host")
    lock = replace(read_lock(native.with_name("slimrt.lock")), target="any")
    pure = build_wheel(lock, package_files(lock), model.parent / "pure")
    sizes = pandas.read_csv(native.with_name("sizes.csv"), index_col="build").wheel_bytes
    assert pure.stat().st_size <= 60_000
    assert_all_match_onnxruntime(name, model, native, pure)
    shrinkage = sizes["full"] / native.stat().st_size
    if name == "ppocr-cls-qdq" and 2.8 < shrinkage < 3:
        pytest.xfail("it has both float and 8-bit kernels, the latter for six instruction sets")
    assert shrinkage >= 3

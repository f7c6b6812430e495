"""onnxruntime's required_operators.config, read and written."""

import numpy as np
import onnx
import pytest
from onnxruntime.tools.reduced_build_config_parser import parse_config

from slimrt_builder.catalogue.markers import full_catalogue
from slimrt_builder.errors import BuildError
from slimrt_builder.lock import Lock
from slimrt_builder.sources.ort_config import read_config
from tests.support.models import parse
from tests.support.oracle import assert_same, run_onnxruntime
from tests.support.wheels import build, run_on_wheel, slimrt

DENSE = (
    "g (float[2, 3] x) => (float[2, 3] y) { p = MatMul(x, w)\n s = Add(p, b)\n y = com.microsoft.Gelu(s) }"
)
WIDENING = {"kernel/ai.onnx/Cast/6"}  # which a pass puts around a float16 Softmax
WEIGHTS = {"w": np.eye(3, dtype=np.float32), "b": np.float32([1, 2, 3])}


@pytest.fixture
def read(tmp_path):
    def read(text):
        (tmp_path / "a.config").write_text(text)
        return read_config(tmp_path / "a.config")

    return read


def export(folder, source):
    assert slimrt("config", source, "-o", folder / "ops.config").status == 0
    return parse_config(str(folder / "ops.config"))[0]


def test_model_is_exported_as_loaded_and_its_config_builds_a_wheel_that_runs_it(tmp_path):
    model, feed = tmp_path / "dense.onnx", {"x": np.float32([[1, 2, 3], [-4, -5, -6]])}
    onnx.save(parse(DENSE, weights=WEIGHTS), model)
    assert export(tmp_path, model) == {"ai.onnx": {17: {"MatMul", "Add"}}, "com.microsoft": {1: {"Gelu"}}}
    wheel = build(tmp_path / "out", tmp_path / "ops.config")
    assert_same(run_on_wheel(wheel, model, [feed])[0], run_onnxruntime(model, feed))


def test_lock_is_exported_at_every_version_that_its_kernels_serve(tmp_path):
    kernels = {"kernel/ai.onnx/Softmax/1"}
    (tmp_path / "slimrt.lock").write_text(Lock(frozenset(kernels)).to_toml())
    assert export(tmp_path, tmp_path / "slimrt.lock") == {"ai.onnx": {1: {"Softmax"}, 11: {"Softmax"}}}
    assert {
        name for name in read_config(tmp_path / "ops.config") if name.count("/") == 3
    } == kernels | WIDENING


def test_config_allows_for_what_passes_create(read):
    assert {"pass/merge_matmul_add", "kernel/ai.onnx/Gemm/7", "shape/gemm"} <= read("ai.onnx;17;MatMul,Add")
    assert not {"pass/merge_matmul_add", "kernel/ai.onnx/Gemm/7"} & read("ai.onnx;17;Add")


def test_whole_grammar(read):
    components = read(
        "# a comment\n\n!globally_allowed_types;float,int32_t\n"
        "!no_ops_specified_means_all_ops_are_required\n"
        'ai.onnx; 11, 13 ; Softmax{"inputs": {"0": ["float", "double"]}}, Constant\n'
        "ai.onnx.ml;1;ZipMap\n"
    )
    kernels = {"kernel/ai.onnx/Softmax/1", "kernel/ai.onnx/Softmax/13", "kernel/ai.onnx.ml/ZipMap/1"}
    assert {component for component in components if component.count("/") == 3} == kernels | WIDENING
    assert {"format/onnx", "arrays/numpy"} <= components and "dtype/ml_dtypes" not in components


def test_types_and_the_absence_of_ops_widen_a_build(read):
    assert "dtype/ml_dtypes" in read('ai.onnx;13;Cast{"outputs": {"0": ["BFloat16"]}}')
    assert read("!no_ops_specified_means_all_ops_are_required") == full_catalogue().keys()


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("# nothing", "names no op"),
        ("ai.onnx;17;Add\nai.onnx;Relu", "line 2: expected"),
        ('ai.onnx;17;Add{"inputs"', "line 1: expected"),
        ("ai.onnx;17;Add Relu", "line 1: expected"),
        ("ai.onnx;17;Frob,Add\nai.onnx;99;Relu", r"Frob \(opset 17\).*Relu \(opset 99\)"),
    ],
)
def test_bad_config_is_refused(read, text, cause):
    with pytest.raises(BuildError, match=rf"a\.config.*{cause}"):
        read(text)

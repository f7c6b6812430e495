"""The modules that programs import by their paths: in the full runtime, under trace and in a wheel."""

import sys
import zipfile
from importlib import import_module

import numpy as np
import onnx
import pytest
from slimrt.transformers.io_binding_helper import TypeHelper

import slimrt
from tests.support.wheels import run_beside
from tests.support.wheels import slimrt as command

PROGRAM = """
import numpy as np
import onnxruntime.backend
import onnxruntime.quantization.registry
from onnxruntime.backend.backend import OnnxRuntimeBackend
from onnxruntime.quantization import CalibrationDataReader, QuantType, quantize_dynamic
from onnxruntime.transformers.io_binding_helper import TypeHelper

class Reader(CalibrationDataReader):
    kind = QuantType.QInt8

x = np.ones((1, 2), TypeHelper.ort_type_to_numpy_type("tensor(float)"))
result = [runner.run(given, x)[0].tolist() for runner in (onnxruntime.backend, OnnxRuntimeBackend)]
try:
    quantize_dynamic(given, "out.onnx")
except onnxruntime.capi.onnxruntime_pybind11_state.NotImplemented as error:
    result.append(str(error))
"""


@pytest.fixture
def backend(runtime):
    return import_module(f"{runtime.__name__}.backend")


def test_backend_runs_a_model_in_any_form(backend, model, load, x, tmp_path):
    onnx.save(model, path := str(tmp_path / "model.onnx"))
    for source in (model, model.SerializeToString(), path, load(), backend.prepare(model)):
        y, z = backend.run(source, x)
        assert (y.tolist(), z.tolist()) == ((x + np.float32([10, 20])).tolist(), (-x).tolist())


def test_backend_takes_no_option_that_writes_a_file(backend, model, tmp_path):
    backend.prepare(model, None, intra_op_num_threads=1, unheard=1)
    with pytest.raises(RuntimeError, match="not permitted"):
        backend.prepare(model, optimized_model_filepath=str(tmp_path / "out.onnx"))


@pytest.mark.parametrize("name", ["CalibrationMethod", "QuantFormat", "QuantizationMode", "QuantType"])
def test_the_quantisers_enums(name):
    ours, theirs = (import_module(f"{package}.quantization") for package in ("slimrt", "onnxruntime"))
    assert [(member.name, member.value) for member in getattr(ours, name)] == [
        (member.name, member.value) for member in getattr(theirs, name)
    ]


@pytest.mark.parametrize(
    "module, name",
    [
        ("quantization", "quantize_static"),
        ("quantization.onnx_quantizer", "ONNXQuantizer"),
        ("quantization.execution_providers.qnn", "get_qnn_qdq_config"),
        ("tools.symbolic_shape_infer", "SymbolicShapeInference"),
        ("transformers.optimizer", "optimize_model"),
    ],
)
def test_a_tool_imports_and_raises_when_it_is_called(module, name):
    tool = getattr(import_module(f"slimrt.{module}"), name)
    for call in (tool, tool.member):
        with pytest.raises(slimrt.errors.NotImplemented, match=f"{name}.*onnxruntime itself"):
            call("model.onnx")


def test_a_programs_own_subclass_of_a_tool_is_an_ordinary_class():
    from slimrt.quantization import CalibrationDataReader

    class Reader(CalibrationDataReader):
        def __init__(self):
            self.feeds = []

    assert isinstance(Reader(), CalibrationDataReader) and not hasattr(Reader, "unheard")


@pytest.mark.parametrize("module", ["training", "datasets", "backend.unheard"])
def test_other_modules_are_absent(module):
    with pytest.raises(ModuleNotFoundError):
        import_module(f"slimrt.{module}")


def test_type_helper(model):
    session = slimrt.InferenceSession(model.SerializeToString())
    assert (
        TypeHelper.get_input_type(session, "x") == TypeHelper.get_output_type(session, "z") == "tensor(float)"
    )
    assert TypeHelper.get_io_numpy_type_map(session) == dict.fromkeys("xyz", np.float32)
    assert TypeHelper.get_io_onnx_type_map(session) == dict.fromkeys("xyz", onnx.TensorProto.FLOAT)
    assert TypeHelper.ort_type_to_numpy_type("tensor(bool)") is bool
    for ort_type in ("seq(tensor(float))", "tensor(bfloat16)"):
        with pytest.raises(ValueError, match="no type"):
            TypeHelper.ort_type_to_numpy_type(ort_type)


def test_a_wheel_has_the_modules_that_its_program_imports(model, tmp_path):
    onnx.save(model, path := str(tmp_path / "model.onnx"))
    program = f"given = {path!r}\n{PROGRAM}"
    result = command("build", "--target", "any", "-o", tmp_path / "out", "--", sys.executable, "-c", program)
    assert result.status == 0 and "a wheel does not" not in result.err, result.err
    (wheel,) = (tmp_path / "out").glob("*.whl")
    *outputs, message = run_beside(wheel, PROGRAM, path)
    assert outputs == [[[11, 21]]] * 2 and "quantization.quantize_dynamic" in message
    assert "onnxruntime/tools.py" not in zipfile.ZipFile(wheel).namelist()

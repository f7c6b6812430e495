"""Linking a wheel moves and renames everything; the API must not notice."""

import onnx
import pytest

import slimrt
from tests.support.native import needs_native
from tests.support.wheels import build, run_beside

PROGRAM = """
    import json, queue, numpy as np, slimrt
    state = slimrt.capi.onnxruntime_pybind11_state
    from slimrt.capi import _pybind_state
    from slimrt.capi.onnxruntime_inference_collection import InferenceSession
    assert _pybind_state.Fail is state.Fail and InferenceSession is slimrt.InferenceSession
    assert all(hasattr(slimrt, name) for name in given["names"])

    options, feed = slimrt.SessionOptions(), {"x": np.float32([[1, 2]])}
    options.enable_profiling, options.profile_file_prefix = True, given["model"]
    options.add_initializer("w", slimrt.OrtValue.ortvalue_from_numpy(np.float32([5, 6])))
    options.add_free_dimension_override_by_name("n", 1)
    session, y, calls = InferenceSession(given["model"], options), np.zeros((1, 2), np.float32), queue.Queue()
    binding = session.io_binding()
    binding.bind_cpu_input("x", feed["x"])
    binding.bind_output("y", "cpu", 0, np.float32, y.shape, y.ctypes.data)
    session.run_with_iobinding(binding)
    session.run_async(["z"], feed, lambda outputs, *_: calls.put(outputs), None)
    (z,) = calls.get(timeout=30)
    with open(session.end_profiling()) as file:
        runs = [event["name"] for event in json.load(file)].count("model_run")
    result = y.tolist(), z.tolist(), session.get_inputs()[0].shape, runs
"""


def test_rare_parts_work_in_a_wheel_that_never_traced_them(model, tmp_path):
    onnx.save(model, path := tmp_path / "model.onnx")
    given = {"model": str(path), "names": dir(slimrt)}
    assert run_beside(build(tmp_path / "out", path), PROGRAM, given) == ([[6, 8]], [[-1, -2]], [1, 2], 2)


WITHOUT_NUMPY = """
    import array, slimrt
    from slimrt.capi.onnxruntime_pybind11_state import NotImplemented
    x = memoryview(array.array("f", [1, 2])).cast("B").cast("f", [1, 2])
    session = slimrt.InferenceSession(given)
    binding = session.io_binding()
    binding.bind_cpu_input("x", x)
    binding.bind_output("y")
    for _ in range(2):
        session.run_with_iobinding(binding)
    result = [binding.copy_outputs_to_cpu()[0].tolist()]

    def load(change):
        change(options := slimrt.SessionOptions())
        slimrt.InferenceSession(given, options)

    for use in (
        lambda: slimrt.OrtValue.ortvalue_from_numpy(x),
        lambda: load(lambda options: options.add_free_dimension_override_by_name("n", 1)),
        lambda: load(lambda options: setattr(options, "optimized_model_filepath", given + ".onnx")),
        lambda: load(lambda options: options.add_session_config_entry("session.disable_quant_qdq", "1")),
        lambda: session.get_input_memory_infos(),
    ):
        try:
            use()
        except (NotImplemented, AttributeError) as error:
            result.append(str(error).rpartition("--keep ")[2])
"""
RARE_PARTS = [
    "arrays/plain_memory",
    "api/overrides",
    "api/optimized_model_filepath",
    "api/config",
    "api/extras",
]


@needs_native
@pytest.mark.parametrize("kept", [[], RARE_PARTS], ids=["left out", "kept"])
def test_with_no_numpy_rare_parts_must_be_asked_for(model, tmp_path, kept):
    onnx.save(model, path := tmp_path / "model.onnx")
    wheel = build(tmp_path / "out", path, "--no-numpy", *(f"--keep={name}" for name in kept))
    y, *advised = run_beside(wheel, WITHOUT_NUMPY, str(tmp_path / "out/model.slim"))
    assert y == [[11, 22]] and advised == ([] if kept else RARE_PARTS)

"""OrtValue, IOBinding and run_async."""

from queue import Queue

import numpy as np
import pytest

import slimrt
from tests.support.models import parse

Y = [[11, 22], [13, 24]]


def test_value_describes_and_shares_its_array(runtime, x):
    value = runtime.OrtValue.ortvalue_from_numpy(x)
    assert (value.shape(), value.data_type(), value.element_type()) == ([2, 2], "tensor(float)", 1)
    assert (value.device_name(), value.data_ptr(), value.tensor_size_in_bytes()) == ("cpu", x.ctypes.data, 16)
    kinds = value.has_value(), value.is_tensor(), value.is_tensor_sequence(), value.is_sparse_tensor()
    assert kinds == (True, True, False, False)
    value.update_inplace(np.float32([[5, 6], [7, 8]]).T)
    assert x.tolist() == value.numpy().tolist() == np.asarray(value).tolist() == [[5, 7], [6, 8]]
    assert np.asarray(value, np.int64).dtype == np.int64
    assert np.array(value).ctypes.data != x.ctypes.data


def test_other_ways_to_make_a_value(runtime, x):
    make = runtime.OrtValue
    assert make.ortvalue_from_numpy(x.T).numpy().tolist() == x.T.tolist()
    assert make.ortvalue_from_numpy(np.array(1.0)).shape() == []
    for element_type in (np.int64, 7):
        value = make.ortvalue_from_shape_and_type([3, 1], element_type)
        assert (value.shape(), value.data_type()) == ([3, 1], "tensor(int64)")
    device = runtime.OrtDevice.make("cpu", 0)
    assert (device.device_id(), device.device_type()) == (0, 0)


@pytest.mark.parametrize(
    "call",
    [
        lambda make, x: make(x, "cuda"),
        lambda make, x: make(x.tolist()),
        lambda make, x: make(np.array(["text"])),
        lambda make, x: make(x).update_inplace(x[0]),
    ],
)
def test_bad_value(runtime, x, call):
    with pytest.raises(RuntimeError):
        call(runtime.OrtValue.ortvalue_from_numpy, x)


def test_values_as_feeds_and_results(runtime, load, x):
    session, feed = load(), {"x": runtime.OrtValue.ortvalue_from_numpy(x)}
    assert session.run(["y"], feed)[0].tolist() == Y
    assert [value.numpy().tolist() for value in session.run_with_ort_values(None, feed)] == [Y, (-x).tolist()]


def test_sequence_passes_between_sessions_as_a_value(runtime, x):
    def run(text, value):
        return runtime.InferenceSession(parse(text).SerializeToString()).run_with_ort_values(
            None, {"a": value}
        )[0]

    value = runtime.OrtValue.ortvalue_from_numpy(x)
    pair = run("g (float[2, 2] a) => (seq(float[2, 2]) b) { b = SequenceConstruct(a, a) }", value)
    assert (pair.is_tensor_sequence(), pair.is_tensor(), pair.data_type()) == (
        True,
        False,
        "seq(tensor(float))",
    )
    assert run("g (seq(float[2, 2]) a) => (int64 b) { b = SequenceLength(a) }", pair).numpy() == 2


def test_binding_gives_outputs_in_the_order_bound(load, x):
    session = load()
    binding = session.io_binding()
    binding.bind_cpu_input("x", x)
    binding.bind_output("z")
    binding.bind_output("y")
    binding.synchronize_inputs()
    session.run_with_iobinding(binding)
    binding.synchronize_outputs()
    values, copies = binding.get_outputs(), binding.copy_outputs_to_cpu()
    assert (
        [value.numpy().tolist() for value in values]
        == [value.tolist() for value in copies]
        == [(-x).tolist(), Y]
    )
    assert not np.shares_memory(values[0].numpy(), copies[0])
    binding.clear_binding_outputs()
    assert binding.copy_outputs_to_cpu() == []


@pytest.mark.parametrize("by", ["pointer", "value"])
def test_binding_uses_the_callers_memory_on_every_run(runtime, load, x, by):
    session, y = load(), np.zeros_like(x)
    binding = runtime.IOBinding(session)
    if by == "pointer":
        binding.bind_input("x", "cpu", 0, np.float32, x.shape, x.ctypes.data)
        binding.bind_output("y", "cpu", 0, 1, y.shape, y.ctypes.data)
    else:
        binding.bind_ortvalue_input("x", runtime.OrtValue.ortvalue_from_numpy(x))
        binding.bind_ortvalue_output("y", runtime.OrtValue.ortvalue_from_numpy(y))
    for _ in range(2):
        x += 1
        session.run_with_iobinding(binding)
        assert y.tolist() == np.add(x, [10, 20]).tolist()
    assert binding.get_outputs()[0].data_ptr() == y.ctypes.data


@pytest.mark.parametrize(
    "spoil",
    [
        lambda binding, value: binding.clear_binding_inputs(),
        lambda binding, value: binding.clear_binding_outputs(),
        lambda binding, value: binding.bind_output("absent"),
        lambda binding, value: binding.bind_cpu_input("x", np.zeros((2, 2))),
        lambda binding, value: binding.bind_ortvalue_output("y", value(np.zeros(4, np.float32))),
        lambda binding, value: binding.bind_ortvalue_output("y", value(np.zeros((2, 2)))),
    ],
)
def test_bad_binding(runtime, load, x, spoil):
    session = load()
    binding = session.io_binding()
    binding.bind_cpu_input("x", x)
    binding.bind_output("y")
    spoil(binding, runtime.OrtValue.ortvalue_from_numpy)
    with pytest.raises(RuntimeError):
        session.run_with_iobinding(binding)


def test_bound_outputs_show_before_a_run_and_are_reused(runtime, load, x):
    session, z = load(), runtime.OrtValue.ortvalue_from_numpy(np.zeros_like(x))
    binding = session.io_binding()
    binding.bind_output("y")
    binding.bind_ortvalue_output("z", z)
    assert [value.has_value() for value in binding.get_outputs()] == [False, True]
    assert binding.get_outputs()[1].data_ptr() == z.data_ptr()

    def run(feed):
        binding.bind_cpu_input("x", feed)
        session.run_with_iobinding(binding)
        return binding.get_outputs()[0]

    first, second = run(x * 0), run(x)
    assert (first.data_ptr(), first.numpy().tolist()) == (second.data_ptr(), Y)
    binding.bind_output("y")
    assert run(x * 0).data_ptr() != first.data_ptr()
    assert first.numpy().tolist() == Y


def test_bound_output_is_made_anew_for_another_shape(model, x):
    """onnxruntime refuses the second run."""
    session = slimrt.InferenceSession(model.SerializeToString())
    binding = session.io_binding()
    binding.bind_output("y")
    for rows in (2, 1):
        binding.bind_cpu_input("x", x[:rows])
        session.run_with_iobinding(binding)
        assert binding.copy_outputs_to_cpu()[0].tolist() == Y[:rows]


@pytest.mark.parametrize("method", ["bind_cpu_input", "bind_ortvalue_input", "bind_input", "bind_output"])
def test_binding_an_unknown_name(runtime, load, x, method):
    arguments = {"bind_cpu_input": [x], "bind_ortvalue_input": [runtime.OrtValue.ortvalue_from_numpy(x)]}
    with pytest.raises(RuntimeError, match="absent"):
        bind = getattr(load().io_binding(), method)
        bind("absent", *arguments.get(method, ["cpu", 0, np.float32, x.shape, x.ctypes.data]))


def test_none_under_an_unused_name_is_ignored(load, x):
    assert load().run(["y"], {"x": x, "unused": None})[0].tolist() == Y


def test_void_array_is_fed_as_strings(runtime):
    model = parse("g (string[2] a) => (string[2] b) { b = Identity(a) }").SerializeToString()
    feed = {"a": np.array([b"ab", "é".encode()], np.void)}
    assert runtime.InferenceSession(model).run(None, feed)[0].tolist() == ["ab", "é"]


def test_misused_binding(load, x):
    session = load()
    with pytest.raises(ValueError, match="session"):
        load().run_with_iobinding(session.io_binding())
    with pytest.raises(ValueError, match="shape"):
        session.io_binding().bind_output("y", buffer_ptr=x.ctypes.data)


def test_run_async(runtime, load, x):
    options, calls = runtime.SessionOptions(), Queue()
    options.intra_op_num_threads = 2  # onnxruntime runs it on its pool
    session, wrong = load(options), x.astype(np.float64)
    session.run_async(["y"], {"x": x}, lambda *arguments: calls.put(arguments), "mine")
    outputs, user_data, error = calls.get(timeout=30)
    assert (outputs[0].tolist(), user_data, error) == (Y, "mine", "")
    session.run_async(None, {"x": wrong}, lambda *arguments: calls.put(arguments), None)
    outputs, _, error = calls.get(timeout=30)
    assert outputs == []
    assert "float" in error
    with pytest.raises(ValueError, match="missing"):
        session.run_async(None, {}, print, None)


def test_value_passes_through_dlpack_without_a_copy(runtime, x):
    assert np.shares_memory(np.from_dlpack(runtime.OrtValue.from_dlpack(x)), x)


def test_value_reads_an_arrays_bits_as_an_onnx_type(runtime):
    value = runtime.OrtValue.ortvalue_from_numpy_with_onnx_type(np.uint16([[0x3F80, 0x4000]]), 16)
    assert (value.data_type(), value.shape()) == ("tensor(bfloat16)", [1, 2])


def test_registering_an_allocator_changes_no_result(runtime, load, x):
    memory = runtime.OrtMemoryInfo(
        "Cpu", runtime.OrtAllocatorType.ORT_ARENA_ALLOCATOR, 0, runtime.OrtMemType.DEFAULT
    )
    runtime.create_and_register_allocator(memory, runtime.OrtArenaCfg(0, -1, -1, -1))
    assert load().run(["z"], {"x": x})[0].tolist() == (-x).tolist()

"""The names that few programs use, and the private ones that libraries read."""

import numpy as np
import pytest

CPU = "CPUExecutionProvider"
Y = [[11, 22], [13, 24]]


def test_private_names(runtime, model, load, x, tmp_path):
    options = runtime.SessionOptions()
    options.logid = "mine"
    session = load(options, [CPU])
    assert (session._model_bytes, session._model_path) == (model.SerializeToString(), None)
    assert session._sess_options.logid == "mine" and session._provider_options == {CPU: {}}
    assert [port.name for port in session._inputs_meta + session._outputs_meta] == ["x", "y", "z"]
    assert [port.name for port in session._sess.inputs_meta] == ["x"]
    assert session._sess.run(["y"], {"x": x}, None)[0].tolist() == Y
    (path := tmp_path / "model.onnx").write_bytes(model.SerializeToString())
    from_path = runtime.InferenceSession(path)
    assert (from_path._model_bytes, from_path._model_path) == (None, str(path))


def test_provider_arguments_are_normalised(runtime):
    normalise = runtime.capi.onnxruntime_inference_collection.check_and_normalize_provider_args
    assert normalise(None, None, ["a"]) == ([], [])
    assert normalise([("a", {1: 2}), "b"], None, ["a", "b"]) == (["a", "b"], [{"1": "2"}, {}])
    assert normalise(["a"], [{"k": 3}], ["a"]) == (["a"], [{"k": "3"}])
    with pytest.warns(UserWarning, match="Duplicate"):
        assert normalise(["a", "a"], None, ["a"]) == (["a"], [{}])
    for providers, options in [(3, None), ([3], None), (["a"], [{}, {}]), ([("a", {})], [{}])]:
        with pytest.raises(ValueError, match="provider"):
            normalise(providers, options, ["a"])


def test_messages_start_with_the_status(runtime, errors, load, x, tmp_path):
    failures = {
        "3 : NO_SUCHFILE": lambda: runtime.InferenceSession(tmp_path / "absent.onnx"),
        "7 : INVALID_PROTOBUF": lambda: runtime.InferenceSession(b"not a model"),
        "2 : INVALID_ARGUMENT": lambda: load().run(None, {"x": x.astype(np.int64)}),
    }
    for status, fail in failures.items():
        with pytest.raises((errors.NoSuchFile, errors.InvalidProtobuf, errors.InvalidArgument)) as raised:
            fail()
        assert str(raised.value).startswith(f"[ONNXRuntimeError] : {status} : ")


def test_memory_info_has_its_fields(runtime):
    arena, default = runtime.OrtAllocatorType.ORT_ARENA_ALLOCATOR, runtime.OrtMemType.DEFAULT
    info = runtime.OrtMemoryInfo("Cpu", arena, 0, default)
    assert (info.name, info.allocator_type, info.device_id, info.mem_type) == ("Cpu", arena, 0, default)
    assert (info.device_vendor_id, info.device_mem_type) == (0, runtime.OrtDeviceMemoryType.DEFAULT)


def test_arena_config_has_its_fields(runtime):
    listed = runtime.OrtArenaCfg(16, 1, 4, 2)
    assert (listed.max_mem, listed.arena_extend_strategy) == (16, 1)
    assert (listed.initial_chunk_size_bytes, listed.max_dead_bytes_per_chunk) == (4, 2)
    named = runtime.OrtArenaCfg({"initial_growth_chunk_size_bytes": 8})
    assert (named.initial_growth_chunk_size_bytes, named.max_power_of_two_extend_bytes) == (8, -1)
    with pytest.raises(RuntimeError, match="Invalid OrtArenaCfg option: unheard"):
        runtime.OrtArenaCfg({"unheard": 1})


def test_each_port_is_in_the_cpus_memory(load):
    session = load()
    assert [info.name for info in session.get_input_memory_infos()] == ["Cpu"]
    assert [info.device_id for info in session.get_output_memory_infos()] == [0, 0]
    assert [device.ep_name for device in session.get_input_epdevices()] == [CPU]


def test_graph_assignment(runtime, errors, load):
    with pytest.raises(errors.Fail, match="record_ep_graph_assignment_info"):
        load().get_provider_graph_assignment_info()
    options = runtime.SessionOptions()
    options.add_session_config_entry("session.record_ep_graph_assignment_info", "1")
    shares = load(options).get_provider_graph_assignment_info()
    nodes = [(share.ep_name, node.domain, node.op_type) for share in shares for node in share.get_nodes()]
    assert sorted(nodes) == [(CPU, "", "Add"), (CPU, "", "Neg")]


def test_run_with_vectors_of_values(runtime, errors, load, x):
    feeds, fetches = errors.OrtValueVector(), errors.OrtValueVector()
    feeds.push_back(runtime.OrtValue.ortvalue_from_numpy(x)._ortvalue)
    device = runtime.OrtDevice.make("cpu", 0)._get_c_device()
    load().run_with_ortvaluevector(runtime.RunOptions(), ["x"], feeds, ["y"], fetches, [device])
    assert len(fetches) == 1 and fetches.element_type_at(0) == 1 and fetches[0].numpy().tolist() == Y


def test_bound_outputs_as_a_vector(load, x):
    session = load()
    binding = session.io_binding()
    binding.bind_cpu_input("x", x)
    binding.bind_output("y")
    session.run_with_iobinding(binding)
    assert [value.numpy().tolist() for value in binding.get_outputs_as_ortvaluevector()] == [Y]


def test_provider_chosen_by_its_device(runtime, load, x):
    options = runtime.SessionOptions()
    assert not options.has_providers()
    options.add_provider_for_devices([each for each in runtime.get_ep_devices() if each.ep_name == CPU], {})
    assert options.has_providers() and load(options).run(["y"], {"x": x})[0].tolist() == Y


def test_canceled_load(runtime, errors, load):
    options = runtime.SessionOptions()
    options.set_load_cancellation_flag(True)
    with pytest.raises(errors.ModelLoadCanceled, match="MODEL_LOAD_CANCELED"):
        load(options)

"""Whatever is inferred agrees with what really runs."""

import numpy as np
import onnx
import pytest
from onnx import numpy_helper
from onnx.backend.test.loader import load_model_tests

from scripts.zoo import zoo
from slimrt import RunOptions
from slimrt.arrays import NumpyArrays
from slimrt.executor import Program
from slimrt.loading import load_model, read_model
from slimrt.passes.driver import optimise
from tests.support.workloads import EDGE_CASES, edge_case_runs, zoo_model


def agrees(value, array, sizes):
    """`sizes` holds what each open dimension has turned out to be so far."""
    if value.dtype and value.dtype != ("string" if array.dtype.kind in "OU" else array.dtype.name):
        return False
    return value.shape is None or (
        len(value.shape) == array.ndim
        and all(
            dim is None or size == (dim if isinstance(dim, int) else sizes.setdefault(dim, size))
            for dim, size in zip(value.shape, array.shape)
        )
    )


def wrongly_inferred(path, feeds, level):
    """The nodes whose results contradict their inferred dtype or shape."""
    model, arrays, sizes, wrong = load_model(str(path)), NumpyArrays(), {}, []
    optimise(model, level)

    def observe(node, kernel):
        def checked(*inputs, **bodies):
            result = kernel(*inputs, **bodies)
            results = map(arrays.settle, result if type(result) is tuple else [result])
            for value, array in [*zip(node.inputs, inputs), *zip(node.outputs, results)]:
                if isinstance(array, np.ndarray) and not agrees(value, array, sizes):
                    wrong.append(str(node))
            return result

        return checked

    program = Program(model.graph, arrays, observe)
    defaults = {name: arrays.from_constant(it) for name, it in model.defaults.items()}
    for feed in feeds:
        sizes.clear()
        inputs = [arrays.take(port, (defaults | feed)[port.name]) for port in model.graph.input_ports]
        program.run(inputs, RunOptions())
    return wrong


@pytest.mark.parametrize("level", [0, 99])
@pytest.mark.parametrize("folder", EDGE_CASES, ids=lambda folder: folder.name)
def test_edge_cases(folder, level):
    assert not wrongly_inferred(folder / "model.onnx", [feed for feed, _ in edge_case_runs(folder)], level)


@pytest.mark.slow
@pytest.mark.parametrize("name", zoo.names())
def test_zoo(name):
    assert not wrongly_inferred(zoo_model(name), zoo.feeds(name, "trace")[:1], 99)


def as_array(data):
    if isinstance(data, onnx.TensorProto):
        return numpy_helper.to_array(data)
    return np.asarray(data) if isinstance(data, np.ndarray | np.generic) else None


def with_constant_inputs(model, inputs):
    for port, array in zip(list(model.graph.input), inputs):
        if array is not None:
            model.graph.initializer.append(numpy_helper.from_array(array, port.name))
            model.graph.input.remove(port)


def with_open_inputs(model, inputs):
    for port in model.graph.input:
        for dim in port.type.tensor_type.shape.dim:
            dim.dim_param = "?"


@pytest.fixture(scope="module")
def node_cases():
    return [case for case in load_model_tests(kind="node") if "_expanded" not in case.name]


@pytest.mark.slow
@pytest.mark.parametrize("prepare", [None, with_constant_inputs, with_open_inputs])
def test_onnx_node_tests(node_cases, prepare):
    wrong, inferred = [], 0
    for case in node_cases:
        inputs, outputs = ([as_array(it) for it in data] for data in case.data_sets[0])
        proto = onnx.load_from_string(case.model.SerializeToString())
        if prepare:
            prepare(proto, inputs)
        model, sizes = read_model(proto.SerializeToString()), {}
        optimise(model, 0)
        pairs = [*zip(model.graph.outputs, outputs)]
        if len(model.graph.inputs) == len(inputs):
            pairs += zip(model.graph.inputs, inputs)
        if not all(agrees(value, array, sizes) for value, array in pairs if array is not None):
            wrong.append(case.name)
        inferred += model.graph.outputs[0].dtype is not None
    assert not wrong
    assert inferred > 0.6 * len(node_cases)

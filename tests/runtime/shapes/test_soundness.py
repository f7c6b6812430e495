"""Whatever is inferred agrees with what really runs."""

import numpy as np
import onnx
import pytest
from onnx import numpy_helper

from scripts.zoo import zoo
from slimrt import RunOptions
from slimrt.arrays import NumpyArrays
from slimrt.executor import Program
from slimrt.loading import load_model, read_model
from slimrt.pipeline import transform
from tests.support.node_cases import node_cases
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
    transform(model, level, {})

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


def with_constant_inputs(model, feed):
    for port in list(model.graph.input):
        if isinstance(feed[port.name], np.ndarray):
            model.graph.initializer.append(numpy_helper.from_array(feed[port.name], port.name))
            model.graph.input.remove(port)


def with_open_inputs(model, feed):
    for port in model.graph.input:
        for dim in port.type.tensor_type.shape.dim:
            dim.dim_param = "?"


@pytest.mark.slow
@pytest.mark.parametrize("prepare", [None, with_constant_inputs, with_open_inputs])
def test_onnx_node_tests(prepare):
    wrong, inferred = [], 0
    for case in node_cases().values():
        proto = onnx.load_from_string(case.model)
        if prepare:
            prepare(proto, case.feed)
        model, sizes = read_model(proto.SerializeToString()), {}
        transform(model, 0, {})
        graph = model.graph
        pairs = [(value, case.feed[value.name]) for value in graph.inputs] + [
            *zip(graph.outputs, case.expected)
        ]
        if not all(agrees(value, array, sizes) for value, array in pairs if isinstance(array, np.ndarray)):
            wrong.append(case.name)
        inferred += graph.outputs[0].dtype is not None
    assert not wrong
    assert inferred > 0.75 * len(node_cases())

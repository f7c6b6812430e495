"""Whatever is inferred agrees with what really runs."""

from collections import Counter
from contextlib import suppress
from itertools import product

import numpy as np
import onnx
import pytest
from onnx import numpy_helper

from scripts.zoo import zoo
from slimrt import RunOptions
from slimrt.arrays import NumpyArrays
from slimrt.engine.executor import Program
from slimrt.errors import Fail, InvalidArgument
from slimrt.formats.detection import read_model
from slimrt.session.load import load_model
from tests.support.graphs import optimise
from tests.support.models import single_op
from tests.support.node_cases import node_cases
from tests.support.tensors import sample
from tests.support.variations import declarations, runs, varied_feeds, without_shapes
from tests.support.workloads import EDGE_CASES, edge_case_runs, zoo_model

CASES_FOR_AN_OP = 2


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


def wrongly_inferred(source, feeds, level=0):
    """The nodes, in subgraphs too, whose inputs or results contradict their inferred dtype or shape."""
    model = read_model(source) if isinstance(source, bytes) else load_model(str(source))
    arrays, sizes, wrong = NumpyArrays(), {}, []
    optimise(model, level)

    def observe(node, kernel):
        is_inner = node not in model.graph.nodes

        def checked(*inputs, **bodies):
            result = kernel(*inputs, **bodies)
            results = map(arrays.settle, result if type(result) is tuple else [result])
            if is_inner:  # a size that the node opens may change from trip to trip
                given = {dim for value in node.inputs if value for dim in value.shape or ()}
                for dim in {dim for value in node.outputs for dim in value.shape or ()} - given:
                    sizes.pop(dim, None)
            for value, array in [*zip(node.inputs, inputs), *zip(node.outputs, results)]:
                if isinstance(array, np.ndarray) and not agrees(value, array, sizes):
                    wrong.append(f"{node}: {value.dtype} {value.shape} is {array.dtype} {array.shape}")
            return result

        return checked

    program = Program(model.graph, arrays, observe)
    defaults = {name: arrays.from_constant(constant) for name, constant in model.defaults.items()}
    for feed in feeds:
        sizes.clear()
        inputs = [arrays.take(port, (defaults | feed)[port.name]) for port in model.graph.input_ports]
        program.run(inputs, RunOptions())
    return wrong


def wrong_however_declared(model, feed, level=0):
    return [
        fault for source in declarations(model, feed) for fault in wrongly_inferred(source, [feed], level)
    ]


@pytest.mark.parametrize("level", [0, 99])
@pytest.mark.parametrize("folder", EDGE_CASES, ids=lambda folder: folder.name)
def test_edge_cases(folder, level):
    feeds = [feed for feed, _ in edge_case_runs(folder)]
    assert not wrongly_inferred(folder / "model.onnx", feeds, level)
    model = onnx.load(folder / "model.onnx").SerializeToString()
    for feed in feeds:
        assert not wrong_however_declared(model, feed, level)


@pytest.mark.parametrize("axis", [0, 1, -1])
def test_concat_with_any_empty_parts(axis):
    shapes, joined = [(0,), (0, 3), (2, 0), (0, 0), (2, 3), (1, 0, 3)], 0
    for parts in [*product(shapes, repeat=2), *product(shapes[:5:2], shapes[1:5:3], shapes[1:5])]:
        model, feed = single_op("Concat", [sample(shape) for shape in parts], opset=21, axis=axis)
        with suppress(Fail, InvalidArgument):
            assert not wrong_however_declared(model.SerializeToString(), feed)
            joined += 1
    assert joined > 25


@pytest.mark.parametrize(
    ("op", "inputs", "keywords"),
    [
        ("Conv", [(1, 1, 5), (1, 1, 3)], {"auto_pad": "VALID", "pads": [1, 1]}),
        ("MaxPool", [(1, 1, 5)], {"auto_pad": "VALID", "pads": [1, 1], "kernel_shape": [3]}),
        ("GatherND", [(2, 3), sample((4, 0), "int64")], {}),
        ("Gemm", [(2, 3, 4), (4, 5)], {}),
        ("PRelu", [(1, 4), (3, 4)], {}),
        ("RMSNormalization", [(2, 4), sample((4,), "float16")], {"opset": 23}),
        ("QuantizeLinear", [(), (1,), sample((1,), "uint8")], {}),
        ("DequantizeLinear", [sample((), "uint8"), (1,), sample((1,), "uint8")], {}),
        ("Clip", [(), (1,), (1,)], {}),
        ("com.microsoft.BiasGelu", [(2, 1), (4,)], {"opset": 1}),
        ("com.microsoft.FastGelu", [(2, 1), (4,)], {"opset": 1}),
        ("com.microsoft.SkipLayerNormalization", [(1, 3, 4), (2, 3, 4), (4,)], {"opset": 1, "outputs": 4}),
    ],
)
def test_what_a_kernel_tolerates(op, inputs, keywords):
    """A tuple stands for floats of that shape."""
    arrays = [sample(given) if isinstance(given, tuple) else given for given in inputs]
    model, feed = single_op(op, arrays, **{"opset": 21} | keywords)
    assert not wrong_however_declared(model.SerializeToString(), feed)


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
        optimise(model, 0)
        graph = model.graph
        pairs = [(value, case.feed[value.name]) for value in graph.inputs] + [
            *zip(graph.outputs, case.expected)
        ]
        if not all(agrees(value, array, sizes) for value, array in pairs if isinstance(array, np.ndarray)):
            wrong.append(case.name)
        inferred += graph.outputs[0].dtype is not None
    assert not wrong
    assert inferred > 0.75 * len(node_cases())


@pytest.mark.slow
def test_every_value_within_onnx_node_tests():
    wrong, checked = [], 0
    for case in node_cases().values():
        if runs(case.model, case.feed):
            wrong += [(case.name, fault) for fault in wrong_however_declared(case.model, case.feed)]
            checked += 1
    assert not wrong
    assert checked > 0.9 * len(node_cases())


@pytest.mark.slow
def test_onnx_node_tests_on_other_shapes():
    wrong, checked, uses = [], 0, Counter()
    for case in node_cases().values():
        nodes = onnx.load_from_string(case.model).graph.node
        uses[nodes[0].op_type] += len(nodes) == 1
        if len(nodes) == 1 and uses[nodes[0].op_type] <= CASES_FOR_AN_OP:
            model = without_shapes(case.model)
            for feed in varied_feeds(case.feed):
                if runs(model, feed):
                    wrong += [(case.name, fault) for fault in wrong_however_declared(model, feed)]
                    checked += 1
    assert not wrong
    assert checked > 500

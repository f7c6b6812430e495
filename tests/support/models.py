"""Small ONNX models for tests."""

import numpy as np
import onnx
import onnx.parser
from onnx import helper, numpy_helper

IR_VERSION = 10


def parse(text, opset=17, weights=None):
    """A model from a graph in ONNX's text syntax; `weights` are added as initializers."""
    imports = f'"": {opset}, "ai.onnx.ml": 3, "com.microsoft": 1'
    model = onnx.parser.parse_model(f"<ir_version: {IR_VERSION}, opset_import: [{imports}]>\n{text}")
    for name, array in (weights or {}).items():
        model.graph.initializer.append(numpy_helper.from_array(np.asarray(array), name))
    return model


def single_op(op, inputs, *, opset, outputs=1, constants=(), **attributes):
    """A model of one node, and its feed.

    `op` is qualified outside the default domain, and `opset` is then that domain's. An input that is
    None is omitted; those whose positions are in `constants` become initializers.
    """
    domain, _, op_type = op.rpartition(".")
    names = ["" if array is None else f"in{index}" for index, array in enumerate(inputs)]
    arrays = {name: np.asarray(array) for name, array in zip(names, inputs) if name}
    feed = {name: array for name, array in arrays.items() if names.index(name) not in constants}
    results = [f"out{index}" for index in range(outputs)]
    graph = helper.make_graph(
        [helper.make_node(op_type, names, results, domain=domain, **attributes)],
        op_type,
        [
            helper.make_tensor_value_info(name, helper.np_dtype_to_tensor_dtype(array.dtype), array.shape)
            for name, array in feed.items()
        ],
        [helper.make_empty_tensor_value_info(name) for name in results],
        [numpy_helper.from_array(array, name) for name, array in arrays.items() if name not in feed],
    )
    opsets = [helper.make_opsetid(*entry) for entry in ({"": 17} | {domain: opset}).items()]
    return helper.make_model(graph, opset_imports=opsets, ir_version=IR_VERSION), feed

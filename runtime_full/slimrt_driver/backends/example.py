"""A small driver to copy from: a pretend accelerator for dense layers, which computes with numpy.

    slimrt driver serve --backend example --socket example.sock --option ops=MatMul,Add

Compiling turns a graph into a list of instructions over numbered registers, and copies the weights to
"the device". The instructions and the weights together are its cache.
"""

from __future__ import annotations

import json
from typing import TYPE_CHECKING, Any

import numpy as np

from slimrt.arrays import to_array
from slimrt_driver.backend import Backend, Capabilities, Identity, PreparedModel

if TYPE_CHECKING:
    from collections.abc import Callable, Mapping, Sequence

    from slimrt.arrays import Tensor
    from slimrt.graph import Graph, Node
    from slimrt_driver.backend import Allocate

ZERO, INFINITY = np.float32(0), np.float32(np.inf)


def gemm(a: Tensor, b: Tensor, c: Any = ZERO, *, out: Tensor | None, **attributes: float) -> Any:
    product = (a.T if attributes.get("transA") else a) @ (b.T if attributes.get("transB") else b)
    alpha, beta = (np.float32(attributes.get(name, 1)) for name in ("alpha", "beta"))
    return np.add(alpha * product, beta * c, out=out)


# Each writes its result to `out`, or to a new array if that is None.
INSTRUCTIONS: dict[str, Callable[..., Any]] = {
    "Add": np.add,
    "Sub": np.subtract,
    "Mul": np.multiply,
    "MatMul": np.matmul,
    "Gemm": gemm,
    "Relu": lambda x, out: x.clip(ZERO, INFINITY, out=out),
    "Tanh": np.tanh,
}


class ExampleBackend(Backend):
    """The option `ops` narrows its instructions further."""

    identity = Identity(name="Example accelerator", vendor="slimrt", type="accelerator", version="1")
    capabilities = Capabilities(dynamic_inputs=True, model_cache=True)

    def __init__(self, options: Mapping[str, str]) -> None:
        others = dict(options)
        self._ops = set(others.pop("ops").split(",")) if "ops" in others else set(INSTRUCTIONS)
        if not self._ops <= INSTRUCTIONS.keys():
            raise ValueError(f"its ops are {', '.join(INSTRUCTIONS)}")
        super().__init__(others)

    def supported_operations(self, graph: Graph) -> list[bool | str]:
        return [self._supports(node) for node in graph.nodes]

    def _supports(self, node: Node) -> bool | str:
        if node.op not in self._ops:
            return f"the device has no instruction for {node.op}"
        if node.opset < 7:  # older ops broadcast by other rules
            return "the device needs opset 7 or later"
        return node.output.dtype == "float32" or "the device computes only in float32"

    def prepare(self, graph: Graph, options: Mapping[str, str]) -> ExampleModel:
        inputs = [value for node in graph.nodes for value in node.inputs if value]
        weights = {value: value.constant for value in inputs if value.constant}
        values = [*weights, *graph.inputs, *(node.output for node in graph.nodes)]
        registers = {value: index for index, value in enumerate(values)}
        program = {
            "shapes": [constant.shape for constant in weights.values()],
            "steps": [
                (node.op, [registers[x] for x in node.inputs if x], node.attributes) for node in graph.nodes
            ],
            "outputs": [registers[value] for value in graph.outputs],
        }
        return ExampleModel(program, [to_array(constant).tobytes() for constant in weights.values()])

    def prepare_from_cache(
        self, graph: Graph, cache: Sequence[memoryview], options: Mapping[str, str]
    ) -> ExampleModel:
        program, *weights = map(bytes, cache)
        return ExampleModel(json.loads(program), weights)


class ExampleModel(PreparedModel):
    def __init__(self, program: dict[str, Any], weights: Sequence[bytes]) -> None:
        self._program = program
        self._weights = [
            np.frombuffer(data, np.float32).reshape(shape) for data, shape in zip(weights, program["shapes"])
        ]
        self._input_shapes: list[tuple[int, ...]] = []
        self._output_shapes: dict[int, tuple[int, ...]] = {}  # by register, for inputs of those shapes

    def run(self, inputs: Sequence[Tensor], allocate: Allocate) -> list[Tensor]:
        """Where shapes do not go together, numpy raises ValueError, as the interface asks."""
        shapes = [tensor.shape for tensor in inputs]
        # An output whose shape is known is computed straight into the client's memory, which saves a copy.
        known = self._output_shapes if shapes == self._input_shapes else {}
        registers = [*self._weights, *inputs]
        for op, operands, attributes in self._program["steps"]:
            out = allocate("float32", known[len(registers)]) if len(registers) in known else None
            registers.append(
                INSTRUCTIONS[op](*[registers[operand] for operand in operands], out=out, **attributes)
            )
        if not known:
            self._input_shapes = shapes
            self._output_shapes = {index: registers[index].shape for index in self._program["outputs"]}
        return [registers[index] for index in self._program["outputs"]]

    def export_cache(self) -> list[bytes]:
        return [json.dumps(self._program).encode(), *(weight.tobytes() for weight in self._weights)]

"""Cuts a model down to what computes some of its inner values, so that a runtime can be asked for them."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from graphlib import TopologicalSorter
from pathlib import Path
from typing import Any

import onnx
from onnx import GraphProto, NodeProto, helper


class Excerpts:
    """Each excerpt takes the last one's place in `folder`, and all share one copy of the weights."""

    def __init__(self, model: Path, folder: Path) -> None:
        self._file = folder / "excerpt.onnx"
        self._model = onnx.load(model, format="protobuf")
        onnx.save(self._model, self._file, save_as_external_data=True, location="weights")
        self._model = onnx.load(self._file, load_external_data=False)
        graph = self._model.graph
        self.outputs = [output.name for output in graph.output]
        self.producers = {name: node for node in graph.node for name in node.output if name}
        self._sources = {
            name: [source for source in inputs_of(node) if source in self.producers]
            for name, node in self.producers.items()
        }
        self._order = [*TopologicalSorter(self._sources).static_order()]

    def sources(self, value: str) -> list[str]:
        """The values that its node reads from other nodes."""
        return self._sources[value]

    def upstream(self, values: Iterable[str], stop_at: Collection[str] = ()) -> list[str]:
        """These values and all that they are computed from, in an order in which they can be computed."""
        reached = set(values)
        for value in reversed(self._order):
            if value in reached and value not in stop_at:
                reached.update(self._sources[value])
        return [value for value in self._order if value in reached and value not in stop_at]

    def within(self, node: NodeProto) -> Iterator[NodeProto]:
        """The node, and those in its subgraphs or its local function."""
        yield node
        called = [
            function
            for function in self._model.functions
            if (function.domain, function.name) == (node.domain, node.op_type)
        ]
        for body in [graph.node for graph in _subgraphs(node)] + [function.node for function in called]:
            for inner in body:
                yield from self.within(inner)

    def write(self, outputs: Sequence[str], given: Mapping[str, Any]) -> Path:
        """A model that computes `outputs`. It takes the tensors in `given` as inputs, beside its own."""
        excerpt = onnx.ModelProto()
        excerpt.CopyFrom(self._model)
        graph = excerpt.graph
        for field in ("node", "output", "value_info"):
            graph.ClearField(field)
        nodes = (self.producers[value] for value in self.upstream(outputs, stop_at=given))
        graph.node.extend({tuple(node.output): node for node in nodes}.values())
        graph.output.extend(map(helper.make_empty_tensor_value_info, outputs))
        for name, tensor in given.items():
            element = helper.np_dtype_to_tensor_dtype(tensor.dtype)
            graph.input.append(helper.make_tensor_value_info(name, element, tensor.shape))
        onnx.save(excerpt, self._file)
        return self._file


def inputs_of(node: NodeProto) -> list[str]:
    """What it reads, with what its subgraphs take from outside."""
    names = [name for name in node.input if name]
    for graph in _subgraphs(node):
        own = {port.name for port in graph.input} | {tensor.name for tensor in graph.initializer}
        own.update(tensor.values.name for tensor in graph.sparse_initializer)
        own.update(name for inner in graph.node for name in inner.output)
        read = [name for inner in graph.node for name in inputs_of(inner)]
        names += [name for name in (*read, *(output.name for output in graph.output)) if name not in own]
    return list(dict.fromkeys(names))


def _subgraphs(node: NodeProto) -> list[GraphProto]:
    return [attribute.g for attribute in node.attribute if attribute.HasField("g")]

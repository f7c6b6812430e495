"""Ops that C can run only on numbers, on strings, in a build without numpy: each string is given a number."""

from __future__ import annotations

from array import array

from ..buffers import PlainArrays, shaped
from ..engine.options import SessionOptions
from ..graph import Graph, Node, Value
from ..markers import plain
from ..plain_values import Strings, items_of, shape_of, tensor_of
from ..providers.native.provider import NativeProvider

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from typing import Any

    from ..plain_values import Plain

# The attribute for each classifier's labels, where those are integers.
INTEGER_LABELS = {
    "ai.onnx.ml.LinearClassifier": "classlabels_ints",
    "ai.onnx.ml.SVMClassifier": "classlabels_ints",
    "ai.onnx.ml.TreeEnsembleClassifier": "classlabels_int64s",
}


def with_numbered_labels(classifier: Node) -> dict[str, Any]:
    """Its attributes, with each label's position in its place."""
    attributes = classifier.attributes.copy()
    attributes[INTEGER_LABELS[classifier.op]] = (*range(len(attributes.pop("classlabels_strings"))),)
    return attributes


def _on_numbers(node: Node, attributes: dict[str, Any]) -> Callable[[Sequence[Any]], Sequence[Any]]:
    """What runs a twin of the node in C, with int64 wherever the node has strings."""

    def twin_of(value: Value, twin: Value) -> Value:
        twin.dtype, twin.shape = "int64" if value.dtype == "string" else value.dtype, value.shape
        return twin

    inputs = [value and twin_of(value, Value()) for value in node.inputs]
    twin = Node(node.op, inputs, attributes, len(node.outputs), opset=node.opset, name=node.name)
    twin.attach()
    outputs = [*map(twin_of, node.outputs, twin.outputs)]
    provider: Any = NativeProvider()
    provider.attach(PlainArrays(), SessionOptions())
    provider.threads = 1
    pipeline = provider.prepare(Graph([twin], [*filter(None, inputs)], outputs, [], []))
    return lambda given: provider.run(pipeline, [x for x in given if x is not None])


@plain(
    "Concat-4", "Equal-7", "Expand-8", "Flatten-1", "Gather-1", "GatherElements-11", "GatherND-11",
    "Reshape-5", "Shape-1", "Size-1", "Slice-1", "Slice-10", "Split-2", "Split-13", "Squeeze-1", "Squeeze-13",
    "Tile-6", "Transpose-1", "Unsqueeze-1", "Unsqueeze-13", "Where-9", "ai.onnx.ml.ArrayFeatureExtractor-1",
    id="plain/moved_strings",
)  # fmt: skip
class MovedStrings:
    """For ops that only move, count or compare elements."""

    @staticmethod
    def accepts(node: Node) -> bool:
        dtypes = {value.dtype for value in node.inputs if value}
        return "string" in dtypes and None not in dtypes

    def __init__(self, *, node: Node, **attributes: object) -> None:
        self._run = _on_numbers(node, node.attributes)
        self._gives_strings = node.op not in ("Equal", "Shape", "Size")

    def __call__(self, *inputs: Plain | None) -> tuple[Any, ...]:
        strings = [*{text for x in inputs if isinstance(x, Strings) for text in x}]
        number = dict(zip(strings, range(len(strings)))).__getitem__
        results = self._run(
            [
                shaped(array("q", map(number, x)), "int64", x.shape) if isinstance(x, Strings) else x
                for x in inputs
            ]
        )
        if not self._gives_strings:
            return tuple(results)
        return tuple(
            [tensor_of("string", map(strings.__getitem__, items_of(y)), shape_of(y)) for y in results]
        )


@plain(
    "ai.onnx.ml.LinearClassifier-1", "ai.onnx.ml.SVMClassifier-1", "ai.onnx.ml.TreeEnsembleClassifier-1",
    id="plain/string_labels",
)  # fmt: skip
class StringLabels:
    """For a model that is not optimised. In any other, a pass has numbered the labels."""

    @staticmethod
    def accepts(node: Node) -> bool:
        return bool(node.attributes.get("classlabels_strings") and node.inputs[0] and node.inputs[0].dtype)

    def __init__(self, *, classlabels_strings: Sequence[str] = (), node: Node, **attributes: object) -> None:
        self._run, self._label = (
            _on_numbers(node, with_numbered_labels(node)),
            classlabels_strings.__getitem__,
        )

    def __call__(self, x: Plain, /) -> tuple[Any, ...]:
        winners, *scores = self._run([x])
        return tensor_of("string", map(self._label, winners.tolist()), winners.shape), *scores

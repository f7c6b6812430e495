"""From the plain data of plain_encoding.py back to a graph, taking none of its structure on trust.

A value is known by its position among those in scope, so no data can spell a cycle.
The dtypes and shapes of computed values cannot be checked here; see `infer_afresh`.
"""

from __future__ import annotations

from array import array

from ..dtypes import DTYPES, FORMATS, from_onnx_name
from ..errors import InvalidGraph
from ..graph import Constant, Graph, Model, Node, OpenDim, Port, Value
from .limits import check_default, check_depth, check_length, check_rank, check_type_depth, checked_shape

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Iterator, Sequence
    from typing import Any

    from ..graph import Shape

_BLANK = type(None)
_TEXTS = ("producer_name", "domain", "description", "graph_description")

# What taking a file's JSON on trust raises where it is wrong.
DAMAGED = (ArithmeticError, AttributeError, LookupError, TypeError, ValueError)


def decode_model(data: Any, buffers: Sequence[Any]) -> Model:
    """`data` is as JSON gives it back. `buffers` hold the weights, which are used in place."""
    model: Model = _guarded(lambda: Decoder(data, buffers).model())
    return model


def decode_graph(data: Any, buffers: Sequence[Any]) -> Graph:
    graph: Graph = _guarded(lambda: Decoder(data, buffers).main())
    return graph


def _guarded(decode: Callable[[], Any]) -> Any:
    try:
        return decode()
    except DAMAGED as error:
        raise InvalidGraph(f"its graph is malformed: {error!r}") from error


def _all(items: Iterable[Any], *kinds: type) -> Any:
    for item in items:
        if type(item) not in kinds:
            raise TypeError(f"{item!r:.40} is no {kinds[0].__name__}")
    return items


class Decoder:
    def __init__(self, data: Any, buffers: Sequence[Any]) -> None:
        self._data = data
        self._dims = [*map(OpenDim, _all(data["dims"], str, _BLANK))]
        self._types = [(_dtype(dtype), self._shape(shape)) for dtype, shape in data["types"]]
        self._tensors = [_tensor(buffers, *row) for row in data["tensors"]]
        self._lists = {
            at: _list(self._tensors[at], texts) for at, texts in dict(data.get("lists", ())).items()
        }
        self._tuples: dict[int, tuple[Any, ...]] = {}
        self._in_scope = [Value(self._tensors[index], str(name)) for name, index in data["constants"]]

    def model(self) -> Model:
        graph, metadata, opsets = self.main(), self._data["metadata"], self._data["opsets"]
        _all([*map(metadata.get, _TEXTS), *metadata["custom"].values()], str)
        _all([metadata["ir_version"], metadata["version"], *opsets.values()], int)
        ports = {port.name: port for port in graph.input_ports}
        if len(ports) < len(graph.inputs):
            raise ValueError("two inputs have one name")
        defaults = {name: self._tensors[index] for name, index in self._data["defaults"].items()}
        for name, default in defaults.items():
            check_default(default, ports[name])
        return Model(graph, opsets, defaults, metadata, is_converted=True)

    def main(self) -> Graph:
        return self._graph(self._data["graph"], 0)

    def _graph(self, data: Any, depth: int) -> Graph:
        check_depth(depth)
        outer = len(self._in_scope)
        inputs = self._define(data["inputs"], None)
        nodes = [self._node(depth, *row) for row in data["nodes"]]
        outputs = [self._in_scope[index] for index in data["outputs"]]
        del self._in_scope[outer:]
        input_ports, output_ports = (
            [_port(*row) for row in data[key]] for key in ("input_ports", "output_ports")
        )
        if (len(inputs), len(outputs)) != (len(input_ports), len(output_ports)):
            raise ValueError("a graph's ports and values differ in number")
        return Graph(nodes, inputs, outputs, input_ports, output_ports, str(data["name"]))

    def _node(
        self, depth: int, op: str, opset: int, name: str, inputs: Any, stored: Any, outputs: Any
    ) -> Node:
        if type(op) is not str or type(opset) is not int or not outputs:
            raise ValueError(f"the node {name!r} lacks an op, an opset or an output")
        values = [None if index is None else self._in_scope[index] for index in inputs]
        attributes = {key: self._attribute(key, value, depth) for key, value in stored.items()}
        node = Node(op, values, attributes, 0, opset=opset, name=str(name))
        node.outputs = self._define(outputs, node)
        node.attach()
        return node

    def _attribute(self, name: str, value: Any, depth: int) -> Any:
        if type(value) is dict:
            if "graph" in value:
                return self._graph(value["graph"], depth + 1)
            if "list" not in value:
                return self._tensors[value["tensor"]]
            # C reads a forest's lists as they are. Making an object of each item would be most of its load.
            items = self._lists[at := value["list"]]
            if name.startswith(("nodes_", "class_", "target_")):
                return items
            return self._tuples.get(at) or self._tuples.setdefault(at, (*items,))
        if type(value) is list:
            return tuple(_all(value, int, float, str))
        return _all([value], int, float, str)[0]

    def _define(self, rows: Any, producer: Node | None) -> list[Value]:
        values = []
        for name, known in rows:
            value = Value(None, str(name))
            value.dtype, value.shape = self._types[known]
            value.producer = producer
            values.append(value)
        self._in_scope += values
        return values

    def _shape(self, dims: Any) -> Shape | None:
        if dims is None:
            return None
        check_rank(_all(dims, int, _BLANK), "a value")
        return tuple(self._dims[~dim] if dim and dim < 0 else dim for dim in dims)


def _dtype(name: Any) -> Any:
    if name is not None and name not in DTYPES:
        raise ValueError(f"{name!r:.40} is no dtype")
    return name


def _tensor(buffers: Sequence[Any], dtype: str, shape: list[int], stored: Any) -> Constant:
    data = tuple(_all(stored, str)) if _dtype(dtype) == "string" else buffers[stored]
    check_length(data, dtype, checked_shape(_all(shape, int), "a tensor"), "a tensor")
    return Constant(dtype, shape, data)


class Names(array):  # type: ignore[type-arg]
    """A list of strings, held as their positions among `texts`."""

    texts: Sequence[str]

    def __iter__(self) -> Iterator[str]:
        return map(self.texts.__getitem__, super().__iter__())


def _list(tensor: Constant, texts: list[str]) -> Any:
    """The tensor's numbers, or the texts at those positions."""
    items: Any = (Names if texts else array)(FORMATS[tensor.dtype], bytes(tensor.data))
    if texts:
        items.texts = _all(texts, str)
    return items


def _port(name: str, declared: str, shape: Any, denotations: Any) -> Port:
    _all([name, declared, *denotations], str)
    check_rank(_all(shape or (), int, str, _BLANK), repr(name))
    port = Port(name, declared, _element_type(declared, 0), None if shape is None else tuple(shape))
    port.denotations = denotations
    return port


def _element_type(declared: str, depth: int) -> str | None:
    """The dtype, if this type string is a tensor's. Any other is only checked."""
    check_type_depth(depth)
    kind, _, inner = declared[:-1].partition("(")
    if kind == "tensor":
        return from_onnx_name(inner)
    if kind == "map":
        key, _, inner = inner.partition(",")
        from_onnx_name(key)
    if kind in ("map", "seq", "optional"):
        _element_type(inner, depth + 1)
    elif declared:
        raise ValueError(f"{declared!r:.40} is no type")
    return None

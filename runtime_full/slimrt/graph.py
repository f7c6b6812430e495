"""The one intermediate representation: what readers make, passes rewrite and the executor binds."""

from __future__ import annotations

import struct
from contextvars import ContextVar
from math import prod

from .dtypes import FORMATS, onnx_name
from .errors import InvalidArgument, require

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator, Sequence
    from typing import Any, TypeAlias

    # None is a size of which nothing is known, so two of them need not be equal.
    Dim: TypeAlias = "int | OpenDim | None"
    Shape: TypeAlias = tuple[Dim, ...]
    # As a model declares it: sizes, names and blanks.
    DeclaredShape: TypeAlias = tuple[int | str | None, ...]

MAX_RANK = 32  # numpy 1's own limit
_current: ContextVar[Owner | None] = ContextVar("owner", default=None)


class OpenDim:
    """A size that only a run fixes. It equals itself alone: feeds are not held to the names of their axes."""

    __slots__ = ("name",)

    def __init__(self, name: str | None) -> None:
        self.name = name


class Constant:
    """A tensor known at load. `data` is a buffer laid out as ONNX's raw_data, or a tuple of strings."""

    __slots__ = __match_args__ = ("dtype", "shape", "data")

    def __init__(self, dtype: str, shape: Sequence[int], data: Any) -> None:
        self.dtype = dtype
        self.shape = tuple(shape)
        self.data = data

    @staticmethod
    def of(dtype: str, items: Sequence[Any], shape: Sequence[int] | None = None) -> Constant:
        """Pack Python values; with no `shape` they make a vector."""
        data = tuple(items) if dtype == "string" else struct.pack(f"<{len(items)}{FORMATS[dtype]}", *items)
        return Constant(dtype, (len(items),) if shape is None else shape, data)

    @property
    def size(self) -> int:
        return prod(self.shape)

    def items(self) -> tuple[Any, ...]:
        """The elements of a small tensor as a flat tuple. Complex and extended dtypes are declined."""
        if self.dtype == "string":
            return tuple(self.data)
        require(self.dtype in FORMATS, f"its constant is {self.dtype}")
        return struct.unpack(f"<{self.size}{FORMATS[self.dtype]}", self.data)


class Value:
    """An edge of the graph. `dtype` and `shape` are facts that hold on every run, or None."""

    __slots__ = ("constant", "dtype", "name", "producer", "shape", "type", "users")

    def __init__(self, constant: Constant | None = None, name: str = "") -> None:
        self.name = name
        self.constant = constant
        self.dtype: str | None = constant.dtype if constant else None
        self.shape: Shape | None = constant.shape if constant else None
        self.type = ""  # of a container, as a port spells it
        self.producer: Node | None = None
        # With the positions at which each reads it. A graph counts as a user of its outputs.
        self.users: dict[Node | Graph, list[int]] = {}

    def replace_with(self, other: Value) -> None:
        """Make every user read `other` instead."""
        for user, positions in self.users.items():
            reads: list[Any] = user.inputs if isinstance(user, Node) else user.outputs
            for position in positions:
                reads[position] = other
            other.users.setdefault(user, []).extend(positions)
        self.users = {}


class Node:
    """One application of an op. Outside the default domain `op` is qualified: "com.microsoft.Gelu".

    An omitted input is None. Making a node leaves its inputs untouched until `attach`, so a pass
    can propose nodes that are never used.
    """

    __slots__ = ("attributes", "inputs", "name", "op", "opset", "outputs")
    __match_args__ = ("op", "inputs", "attributes")

    def __init__(
        self,
        op: str,
        inputs: Sequence[Value | None],
        attributes: dict[str, Any] | None = None,
        outputs: int = 1,
        *,
        opset: int = 0,
        name: str = "",
    ) -> None:
        self.op = op
        self.inputs = list(inputs)
        while self.inputs and self.inputs[-1] is None:
            self.inputs.pop()
        self.attributes = attributes or {}
        self.outputs = [Value() for _ in range(outputs)]
        for output in self.outputs:
            output.producer = self
        self.opset = opset
        self.name = name
        adopt(self)

    def __str__(self) -> str:
        return f"{self.op} node {self.name!r}" if self.name else f"{self.op} node"

    @property
    def domain(self) -> str:
        return self.op.rpartition(".")[0] or "ai.onnx"

    @property
    def output(self) -> Value:
        return self.outputs[0]

    @property
    def is_used(self) -> bool:
        return bool(self.output.users) or any(output.users for output in self.outputs)

    @property
    def subgraphs(self) -> list[Graph]:
        return (
            [value for value in self.attributes.values() if type(value) is Graph] if self.attributes else []
        )

    def constant(self, index: int) -> Constant | None:
        """The input at `index`, if it is there and known at load."""
        value = self.inputs[index] if index < len(self.inputs) else None
        return value.constant if value else None

    def reads(self, captures: dict[Graph, list[Value]]) -> list[Value]:
        """Its inputs, and what its subgraphs take from outer scopes.

        `captures` remembers the latter, which keeps a walk over nested graphs linear. Start it empty.
        """
        values = [value for value in self.inputs if value]
        for subgraph in self.subgraphs:
            if subgraph not in captures:
                captures[subgraph] = subgraph._captures(captures)
            values += captures[subgraph]
        return values

    def attach(self) -> None:
        for position, value in enumerate(self.inputs):
            if value:
                value.users.setdefault(self, []).append(position)

    def detach(self) -> None:
        for value in self.inputs:
            if value:
                value.users.pop(self, None)

    def unlink(self) -> None:
        """Make its values forget it, so that it is in no reference cycle."""
        self.detach()
        for output in self.outputs:
            output.producer = None


class Port:
    """A graph's input or output as the model declares it. Only a tensor has a `dtype`."""

    __slots__ = ("denotations", "dtype", "name", "shape", "type")

    def __init__(
        self, name: str, type: str = "", dtype: str | None = None, shape: DeclaredShape | None = None
    ) -> None:
        self.name = name
        self.type = type
        self.dtype = dtype
        self.shape = shape
        self.denotations: Sequence[str] = ()  # what each axis stands for, such as "DATA_BATCH"

    def declare(self, value: Value) -> None:
        """Take the port's word for a value, as is safe where feeds are checked against it."""
        value.dtype, value.type = self.dtype, self.type
        if self.shape is not None:
            value.shape = tuple(dim if isinstance(dim, int) else OpenDim(dim) for dim in self.shape)

    def admits(self, shape: Sequence[int]) -> bool:
        return self.shape is None or (
            len(shape) == len(self.shape)
            and all(size == got for size, got in zip(self.shape, shape) if isinstance(size, int))
        )

    def check_shape(self, shape: Sequence[int]) -> None:
        if not self.admits(shape):
            got, wanted = list(shape), list(self.shape or ())
            raise InvalidArgument(f"input {self.name!r} has shape {got}, but the model takes {wanted}")


class Graph:
    """Nodes in an order that can run. A subgraph reads values of the graphs around it directly.

    Callers know inputs and outputs by their ports, so a pass may put any value in an output's place.
    """

    __slots__ = ("input_ports", "inputs", "name", "nodes", "output_ports", "outputs")

    def __init__(
        self,
        nodes: list[Node],
        inputs: list[Value],
        outputs: list[Value],
        input_ports: list[Port],
        output_ports: list[Port],
        name: str = "",
    ) -> None:
        self.nodes = nodes
        self.inputs = inputs
        self.outputs = outputs
        self.input_ports = input_ports
        self.output_ports = output_ports
        self.name = name
        for position, output in enumerate(outputs):
            output.users.setdefault(self, []).append(position)
        adopt(self)

    def unlink(self) -> None:
        for output in self.outputs:
            output.users.pop(self, None)

    def parts(self) -> Iterator[Node | Graph]:
        """Itself, its nodes and their subgraphs, at any depth."""
        yield self
        for node in self.nodes:
            yield node
            for subgraph in node.subgraphs:
                yield from subgraph.parts()

    def walk(self) -> Iterator[Node]:
        """Every node, those of subgraphs included."""
        for node in self.nodes:
            yield node
            for subgraph in node.subgraphs:
                yield from subgraph.walk()

    def _captures(self, known: dict[Graph, list[Value]]) -> list[Value]:
        """The values it reads from outer scopes, constants aside."""
        own = {*self.inputs, *(output for node in self.nodes for output in node.outputs)}
        read = dict.fromkeys([value for node in self.nodes for value in node.reads(known)] + self.outputs)
        return [value for value in read if value not in own and not value.constant]


class Model:
    """A graph with what its file says about it. `defaults` are for the inputs that need no feed.

    One that `is_converted` went through the passes before its file was written. `stamps` has the state of
    each file that it was read from.
    """

    __slots__ = ("defaults", "graph", "is_converted", "metadata", "opsets", "stamps")

    def __init__(
        self,
        graph: Graph,
        opsets: dict[str, int],
        defaults: dict[str, Constant],
        metadata: dict[str, Any],
        is_converted: bool = False,
    ) -> None:
        self.is_converted = is_converted
        self.graph = graph
        self.opsets = opsets
        self.defaults = defaults
        self.metadata = metadata
        self.stamps: dict[str, tuple[int, ...]] = {}


class Owner:
    """Has the nodes and graphs that are made in its `with` block, and unlinks them when it is freed."""

    def __init__(self) -> None:
        self.parts: set[Node | Graph] = set()

    def __enter__(self) -> Owner:
        self._token = _current.set(self)
        return self

    def __exit__(self, *error: object) -> None:
        _current.reset(self._token)
        del self._token  # which holds the outer owner

    def __del__(self) -> None:
        for part in self.parts:
            part.unlink()

    def take(self, parts: Iterable[Node | Graph]) -> None:
        """Have these in place of the current owner."""
        self.parts.update(parts)
        if owner := _current.get():
            owner.parts -= self.parts

    def give(self, parts: Iterable[Node | Graph]) -> None:
        """Leave those that it has to the current owner."""
        for part in self.parts.intersection(parts):
            self.parts.remove(part)
            adopt(part)


def adopt(part: Node | Graph) -> None:
    """With no owner, it is left to the garbage collector."""
    if owner := _current.get():
        owner.parts.add(part)


def completed(port: Port, value: Value) -> Port:
    """An output's declaration, with what it leaves open filled in from what was inferred."""
    shape = port.shape
    if value.shape is not None:
        found = tuple(dim.name if isinstance(dim, OpenDim) else dim for dim in value.shape)
        if shape is None:
            shape = found
        elif len(shape) == len(found):
            shape = tuple(
                old if isinstance(old, int) or (old and not isinstance(new, int)) else new
                for old, new in zip(shape, found)
            )
    inferred = f"tensor({onnx_name(value.dtype)})" if value.dtype else ""
    return Port(port.name, port.type or inferred, port.dtype or value.dtype, shape)

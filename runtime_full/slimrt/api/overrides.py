"""Loads a model with the initializers and the dimensions that its SessionOptions replace."""

from __future__ import annotations

from ..errors import Fail
from ..markers import component
from ..session.load import load_model
from .values import memory

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..engine.options import SessionOptions
    from ..formats.external_data import OpenData
    from ..graph import Constant, Model, Port, Value


@component("api/overrides")
def load_overridden(source: str | bytes, options: SessionOptions, open_data: OpenData | None) -> Model:
    unused = set(options._external)

    def supply(name: str, dtype: str, shape: list[int]) -> Constant | None:
        if name not in options._initializers:
            return None
        unused.discard(name)
        constant: Constant = memory().to_constant(options._initializers[name].numpy())
        if (constant.dtype, constant.shape) != (dtype, tuple(shape)):
            raise Fail(f"the initializer {name!r} must be {dtype} of shape {shape}")
        return constant

    model = load_model(source, supply, open_data)
    if model.is_converted and options._initializers:
        raise Fail("its initializers cannot be replaced, since it is a converted model")
    if unused:
        raise Fail(f"it has no initializer {min(unused)!r}")
    for port, value in zip(model.graph.input_ports, model.graph.inputs):
        _fix_dimensions(port, value, options)
    return model


def _fix_dimensions(port: Port, value: Value, options: SessionOptions) -> None:
    if port.shape and value.shape:
        declared, known = list(port.shape), list(value.shape)
        for axis, (dim, denotation) in enumerate(zip(port.shape, port.denotations)):
            size = options._sizes.get(("name", dim), options._sizes.get(("denotation", denotation.lower())))
            if size is not None and not isinstance(dim, int):
                declared[axis] = known[axis] = size
        port.shape, value.shape = tuple(declared), tuple(known)

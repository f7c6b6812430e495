"""Does the optimiser's work ahead of time, for `slimrt convert`. No wheel holds this."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import Any

from .. import components, registry
from ..engine.options import GraphOptimizationLevel, SessionOptions
from ..engine.shape_inference import infer_afresh
from ..formats.slim_writer import write_slim
from ..graph import Model
from ..providers.driver.provider import DriverProvider
from ..providers.group import dissolve_groups
from ..providers.partition import Partition
from ..providers.protocol import Fallback
from ..providers.selection import DRIVER, NATIVE, NUMPY, choose_providers
from .load import load_model, naming, transform
from .request import LoadRequest


def convert(source: str | bytes, path: str, level: int = 99, providers: Sequence[Any] = ()) -> None:
    """Write a .slim file. The nodes that `providers` take are fused only into ops that they run."""
    write_slim(_converted(_request(source, level, providers)), path)


def obstacles(source: str | bytes) -> list[str]:
    """What keeps a model from running without numpy, once it is converted for the native provider."""
    request = _request(source, 99, [NATIVE])
    if NATIVE not in request.providers:
        return ["every node: the native provider is not available here, as it needs a C compiler"]
    model = load_model(source)
    if not model.is_converted:
        model = _converted(request)
    with _last_resorts():
        return Partition(model, request.devices()).obstacles()


@contextmanager
def _last_resorts() -> Iterator[None]:
    """Have the native provider take all that it would without numpy: the file may go to such a build."""
    arrays = components.find(registry.ARRAYS_NUMPY)
    components.hide(registry.ARRAYS_NUMPY)
    try:
        yield
    finally:
        components._found[registry.ARRAYS_NUMPY] = arrays


def _request(source: str | bytes, level: int, providers: Sequence[Any]) -> LoadRequest:
    options, fallback = SessionOptions(), Fallback()
    options.graph_optimization_level = GraphOptimizationLevel(level)
    return LoadRequest(source, options, choose_providers([*providers, NUMPY], None, fallback), fallback)


def _converted(request: LoadRequest) -> Model:
    with ExitStack() as stack, naming(request.source):
        if (options := request.providers.get(DRIVER)) is not None:
            # With no fallback: the file would not suit a device that did not answer.
            options["provider"] = driver = DriverProvider(options, Fallback(is_enabled=False))
            stack.callback(driver.link.close)
        model = load_model(request.source)
        if model.is_converted:
            infer_afresh(model.graph)
        stack.enter_context(_last_resorts())
        transform(model, request)
        dissolve_groups(model.graph)
    model.is_converted = True
    return model

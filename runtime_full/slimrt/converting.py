"""Does the optimiser's work ahead of time, for `slimrt convert`. No wheel holds this."""

from __future__ import annotations

from contextlib import ExitStack

from .formats.slim_writer import write_slim
from .loading import load_model, naming
from .pipeline import transform
from .providers.choosing import DRIVER, NUMPY, choose_providers
from .providers.driver.provider import DriverProvider
from .shapes.distrusting import infer_afresh

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any


def convert(source: str | bytes, path: str, level: int = 99, providers: Sequence[Any] = ()) -> None:
    """Write a .slim file. The nodes that `providers` take are fused only into ops that they run."""
    chosen = choose_providers([*providers, NUMPY], None)
    with ExitStack() as stack, naming(source):
        if DRIVER in chosen:  # with no fallback: the file would not suit a device that did not answer
            chosen[DRIVER]["provider"] = driver = DriverProvider(chosen[DRIVER], lambda: False)
            stack.callback(driver.link.close)
        model = load_model(source)
        if model.is_converted:
            infer_afresh(model.graph)
        if partition := transform(model, level, chosen):
            partition.dissolve()
    write_slim(model, path)

"""Stands in for onnxruntime.quantization, so that programs which import it can run."""

from . import itt, registry
from .api.modules.tools import in_quantization as __getattr__  # noqa: F401

itt.attach_from_environment()
itt.see(registry.MODULE_QUANTIZATION)

"""Stands in for onnxruntime.transformers, so that programs which import it can run."""

from . import itt, registry
from .api.modules.tools import in_transformers as __getattr__  # noqa: F401

itt.attach_from_environment()
itt.see(registry.MODULE_TRANSFORMERS)

"""ONNX's backend interface: pass this module wherever an `onnx.backend.base.Backend` is wanted."""

from . import itt, registry
from .api.modules.backend import BackendRep, is_compatible, prepare, run_model, run_node, supports_device
from .api.modules.backend import in_backend as __getattr__  # noqa: F401
from .api.modules.backend import run_model as run

__all__ = ["BackendRep", "is_compatible", "prepare", "run", "run_model", "run_node", "supports_device"]

itt.attach_from_environment()
itt.see(registry.MODULE_BACKEND)

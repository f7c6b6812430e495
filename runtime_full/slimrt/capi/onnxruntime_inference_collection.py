"""Where onnxruntime defines its session and its values."""

from ..api.io_binding import IOBinding
from ..api.session import InferenceSession
from ..api.values import OrtDevice, OrtValue
from ..components import extra as __getattr__  # noqa: F401

__all__ = ["IOBinding", "InferenceSession", "OrtDevice", "OrtValue"]

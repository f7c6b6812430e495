"""Where onnxruntime defines its session and its values."""

from ..api.io_binding import IOBinding
from ..api.values import OrtDevice, OrtValue
from ..session import InferenceSession

__all__ = ["IOBinding", "InferenceSession", "OrtDevice", "OrtValue"]

"""Run ONNX models with numpy, behind onnxruntime's API."""

from .options import GraphOptimizationLevel, RunOptions, SessionOptions
from .session import InferenceSession
from .signature import ModelMetadata, NodeArg
from .version import VERSION as __version__

__all__ = [
    "GraphOptimizationLevel",
    "InferenceSession",
    "ModelMetadata",
    "NodeArg",
    "RunOptions",
    "SessionOptions",
    "__version__",
]

"""Run ONNX models with numpy, behind onnxruntime's API."""

from .api.absent import LoraAdapter, ModelCompiler, OrtArenaCfg, OrtMemoryInfo, SparseTensor
from .api.io_binding import IOBinding
from .api.io_binding import IOBinding as SessionIOBinding
from .api.values import OrtDevice, OrtValue
from .capi import _pybind_state, onnxruntime_inference_collection  # noqa: F401 (reached as attributes)
from .embedded import get_embedded_models
from .environment import (
    create_and_register_allocator,
    create_and_register_allocator_v2,
    cuda_version,
    disable_telemetry_events,
    enable_telemetry_events,
    get_build_info,
    get_device,
    get_version_string,
    package_name,
    preload_dlls,
    set_default_logger_callback,
    set_default_logger_severity,
    set_default_logger_verbosity,
    set_global_thread_pool_sizes,
    set_seed,
)
from .options import (
    ExecutionMode,
    ExecutionOrder,
    GraphOptimizationLevel,
    OrtAllocatorType,
    OrtMemType,
    RunOptions,
    SessionOptions,
)
from .providers.choosing import get_all_providers, get_available_providers
from .session import InferenceSession
from .signature import ModelMetadata, NodeArg
from .version import VERSION as __version__

__all__ = [
    "ExecutionMode",
    "ExecutionOrder",
    "GraphOptimizationLevel",
    "IOBinding",
    "InferenceSession",
    "LoraAdapter",
    "ModelCompiler",
    "ModelMetadata",
    "NodeArg",
    "OrtAllocatorType",
    "OrtArenaCfg",
    "OrtDevice",
    "OrtMemType",
    "OrtMemoryInfo",
    "OrtValue",
    "RunOptions",
    "SessionIOBinding",
    "SessionOptions",
    "SparseTensor",
    "__version__",
    "create_and_register_allocator",
    "create_and_register_allocator_v2",
    "cuda_version",
    "disable_telemetry_events",
    "enable_telemetry_events",
    "get_all_providers",
    "get_available_providers",
    "get_build_info",
    "get_device",
    "get_embedded_models",
    "get_version_string",
    "package_name",
    "preload_dlls",
    "set_default_logger_callback",
    "set_default_logger_severity",
    "set_default_logger_verbosity",
    "set_global_thread_pool_sizes",
    "set_seed",
]

"""Run ONNX models with numpy, behind onnxruntime's API."""

from .api.absent import LoraAdapter, ModelCompiler, SparseTensor
from .api.allocators import OrtArenaCfg, OrtMemoryInfo
from .api.environment import (
    create_and_register_allocator,
    create_and_register_allocator_v2,
    cuda_version,
    disable_telemetry_events,
    enable_telemetry_events,
    get_all_providers,
    get_available_providers,
    get_build_info,
    get_device,
    get_version_string,
    package_name,
    preload_dlls,
    set_default_logger_callback,
    set_default_logger_severity,
    set_default_logger_verbosity,
    set_global_thread_pool_sizes,
)
from .api.io_binding import IOBinding
from .api.session import InferenceSession
from .api.signature import ModelMetadata, NodeArg
from .api.values import OrtDevice, OrtValue
from .build_info import VERSION as __version__
from .capi import _pybind_state, onnxruntime_inference_collection  # noqa: F401 (reached as attributes)
from .components import extra as __getattr__  # noqa: F401
from .engine.options import (
    ExecutionMode,
    ExecutionOrder,
    GraphOptimizationLevel,
    OrtAllocatorType,
    OrtMemType,
    RunOptions,
    SessionOptions,
)
from .engine.seeds import set_seed
from .formats.embedded import get_embedded_models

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


def __dir__() -> list[str]:
    from .api.extras.names import PUBLIC

    return [*__all__, *PUBLIC]

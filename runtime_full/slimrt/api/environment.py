"""onnxruntime's module-level functions, which describe or set up the process as a whole."""

from __future__ import annotations

from ..build_info import VERSION
from ..providers.selection import all_providers, available_providers
from ..session.load import has_numpy
from .absent import no_effect


def get_available_providers() -> list[str]:
    return available_providers(has_numpy())


def get_all_providers() -> list[str]:
    return all_providers(has_numpy())


def get_device() -> str:
    return "CPU"


def get_version_string() -> str:
    return VERSION


def get_build_info() -> str:
    return "ORT Build Info: slimrt"


disable_telemetry_events = enable_telemetry_events = preload_dlls = no_effect
set_default_logger_severity = set_default_logger_verbosity = set_default_logger_callback = no_effect
create_and_register_allocator = create_and_register_allocator_v2 = set_global_thread_pool_sizes = no_effect
package_name, cuda_version = "onnxruntime", ""

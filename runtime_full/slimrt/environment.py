"""onnxruntime's module-level functions, which describe or set up the process as a whole."""

from __future__ import annotations

from .api.absent import no_effect
from .version import VERSION

_last_seed: list[int] = []  # empty until `set_seed`


def get_device() -> str:
    return "CPU"


def get_version_string() -> str:
    return VERSION


def get_build_info() -> str:
    return "slimrt"


def set_seed(seed: int) -> None:
    """Make repeatable the random ops, in sessions made from now on, that have no seed of their own."""
    _last_seed[:] = [seed]


def next_seed() -> int | None:
    """A seed for one such node. Each gets another, or they would all draw the same numbers."""
    if not _last_seed:
        return None
    _last_seed[0] += 1
    return _last_seed[0]


disable_telemetry_events = enable_telemetry_events = preload_dlls = no_effect
set_default_logger_severity = set_default_logger_verbosity = set_default_logger_callback = no_effect
create_and_register_allocator = create_and_register_allocator_v2 = set_global_thread_pool_sizes = no_effect
package_name, cuda_version = "onnxruntime", ""

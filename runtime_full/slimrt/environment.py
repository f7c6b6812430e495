"""onnxruntime's module-level functions, which describe or set up the process as a whole."""

from __future__ import annotations

from .version import VERSION


def get_device() -> str:
    return "CPU"


def get_version_string() -> str:
    return VERSION


def get_build_info() -> str:
    return "slimrt, a runtime written in Python"


def no_effect(*args: object, **kwargs: object) -> None:
    """For settings of things that slimrt does not have: telemetry, a log, thread pools and arenas."""


disable_telemetry_events = enable_telemetry_events = preload_dlls = no_effect
set_default_logger_severity = set_default_logger_verbosity = no_effect

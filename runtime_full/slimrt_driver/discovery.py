"""Finds back ends: by entry point, or as `module:Class`."""

import os
import sys
from collections.abc import Mapping
from importlib.metadata import EntryPoint, entry_points

from .backend import Backend, Identity
from .errors import ServiceError, describe

GROUP = "slimrt.drivers"


def installed() -> list[str]:
    return sorted(entry_points(group=GROUP).names)


def load_backend(name: str, options: Mapping[str, str]) -> Backend:
    if ":" in name:
        sys.path.append(os.getcwd())  # where `python -m` would look too
        entry = EntryPoint(name, name, GROUP)
    elif name in installed():
        entry = entry_points(group=GROUP)[name]
    else:
        raise ServiceError(f"{name!r} is no back end; choose from {', '.join(installed())}, or module:Class")
    try:
        backend = entry.load()(options)
    except Exception as error:
        raise ServiceError(f"cannot load the back end {name}: {describe(error)}") from error
    if not isinstance(backend, Backend) or not isinstance(getattr(backend, "identity", None), Identity):
        raise ServiceError(f"{name} must be a subclass of slimrt_driver.backend.Backend with an `identity`")
    return backend

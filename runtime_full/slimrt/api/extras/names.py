"""The names that onnxruntime's modules have, beyond those that every build exports."""

from __future__ import annotations

from ...build_info import VERSION
from ...engine.options import ExecutionOrder, OrtAllocatorType, OrtMemType, SessionOptions
from ...engine.seeds import set_seed
from ...errors import refusing
from ...markers import component
from ...providers.selection import provider_pairs
from ..absent import no_effect
from ..allocators import OrtArenaCfg, OrtMemoryInfo
from ..environment import get_all_providers, get_build_info, get_version_string
from ..session import InferenceSession
from ..values import OrtDevice, OrtValue
from .devices import OrtEpAssignedNode, OrtEpAssignedSubgraph, OrtEpDevice, OrtHardwareDevice, get_ep_devices
from .enums import (
    ArenaExtendStrategy,
    ModelPackageWriteMode,
    OrtCompileApiFlags,
    OrtDeviceMemoryType,
    OrtDeviceVendorId,
    OrtExecutionProviderDevicePolicy,
    OrtHardwareDeviceType,
    OrtMemoryInfoDeviceType,
    OrtSparseFormat,
)
from .members import MEMBERS
from .raw import OrtValueVector, SessionIOBinding

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection, Sequence
    from typing import Any

# These import, and raise when they are called.
UNSUPPORTED = {
    "LoRA adapters": ["AdapterFormat"],
    "compiled contexts": ["OrtEpContextData", "OrtEpContextDataBuffer", "OrtExternalInitializerInfo"],
    "model packages": [
        "ModelPackage",
        "ModelPackageComponentContext",
        "ModelPackageContext",
        "ModelPackageOptions",
    ],
    "plug-in providers": [
        "OrtSyncStream",
        "register_execution_provider_library",
        "unregister_execution_provider_library",
    ],
}


def check_and_normalize_provider_args(
    providers: Sequence[Any] | None,
    provider_options: Sequence[dict[Any, Any]] | None,
    available_provider_names: Collection[str],
) -> tuple[list[str], list[dict[str, str]]]:
    """The providers' names, and their options as text."""
    from warnings import warn

    found: dict[str, dict[str, str]] = {}
    for name, options in provider_pairs(providers, provider_options):
        if name not in available_provider_names:
            warn(f"Specified provider '{name}' is not in available provider names", stacklevel=2)
        if name in found:
            warn(f"Duplicate provider '{name}' is ignored", stacklevel=2)
        found.setdefault(name, {str(key): str(value) for key, value in options.items()})
    return list(found), list(found.values())


def copy_tensors(src: Sequence[OrtValue], dst: Sequence[OrtValue], stream: object = None) -> None:
    for source, target in zip(src, dst, strict=True):
        target.update_inplace(source.numpy())


def get_ort_device_type(device_type: str) -> int:
    return OrtDevice.make(device_type, 0).device_type()


def has_collective_ops() -> bool:
    return False


def print_debug_info() -> None:
    print(f"slimrt {VERSION}, with the providers {get_all_providers()}")


def refusing_class(name: str, what: str) -> type:
    """A class, since programs name these in annotations and derive from them."""
    return type(name, (), {"__init__": refusing(what)})


def _by_name(*definitions: Any) -> dict[str, Any]:
    return {definition.__name__: definition for definition in definitions}


PUBLIC: dict[str, Any] = {
    **{name: refusing_class(name, what) for what, names in UNSUPPORTED.items() for name in names},
    **_by_name(
        copy_tensors,
        get_ep_devices,
        has_collective_ops,
        print_debug_info,
        OrtEpAssignedNode,
        OrtEpAssignedSubgraph,
        OrtEpDevice,
        OrtHardwareDevice,
        ModelPackageWriteMode,
        OrtCompileApiFlags,
        OrtDeviceMemoryType,
        OrtDeviceVendorId,
        OrtExecutionProviderDevicePolicy,
        OrtHardwareDeviceType,
        OrtMemoryInfoDeviceType,
        OrtSparseFormat,
        SessionIOBinding,
    ),
    "version": VERSION,
}
# Those of the modules in capi.
_INNER: dict[str, Any] = {
    **_by_name(
        check_and_normalize_provider_args,
        get_all_providers,
        get_build_info,
        get_ort_device_type,
        get_version_string,
        set_seed,
        ArenaExtendStrategy,
        ExecutionOrder,
        InferenceSession,
        OrtAllocatorType,
        OrtArenaCfg,
        OrtDevice,
        OrtMemoryInfo,
        OrtMemType,
        OrtValue,
        OrtValueVector,
    ),
    **dict.fromkeys(
        [
            "disable_telemetry_events",
            "enable_telemetry_events",
            "set_default_logger_severity",
            "set_default_logger_verbosity",
        ],
        no_effect,
    ),
    "get_default_session_options": SessionOptions,
    "Session": InferenceSession,
}


@component("api/extras", needs=["api/config"])
def look_up(name: str, owner: type | None) -> Any:
    found = vars(MEMBERS[owner]) if owner else PUBLIC | _INNER
    if name not in found:
        raise AttributeError(f"slimrt has no attribute {name!r}")
    return found[name]

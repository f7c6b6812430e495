"""From a session's `providers` argument to the providers that it uses."""

from __future__ import annotations

import os

from .. import components, itt, registry

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any, TypeAlias

    from .protocol import Fallback, Provider

    # Each provider's options, the most preferred first. One that the user made is its own "provider" option.
    Chosen: TypeAlias = dict[str, dict[str, Any]]
    Devices: TypeAlias = list[tuple[Provider, dict[str, Any]]]

CPU = "CPUExecutionProvider"  # onnxruntime's last resort, which here means native, then numpy
NUMPY = "NumpyExecutionProvider"
NATIVE = "NativeExecutionProvider"
DRIVER = "DriverExecutionProvider"
# Ours and onnxruntime's. A program may name one that is not available, but no other.
_KNOWN = "Azure CANN CoreML CPU CUDA Dml Dnnl Driver Js MIGraphX Native Nnapi Numpy OpenVINO QNN Rknpu Tensorrt VitisAI VSINPU WebGpu WebNN Xnnpack"  # noqa: E501


def available_providers(has_fallback: bool) -> list[str]:
    if not has_fallback:  # if its kernels do not load, making a session says why
        return [NATIVE, CPU]
    native = os.environ.get("SLIMRT_PROVIDERS") != "numpy" and components.find(registry.PROVIDER_NATIVE)
    return [NATIVE, NUMPY, CPU] if native and native.is_available() else [NUMPY, CPU]


def all_providers(has_fallback: bool) -> list[str]:
    """With the driver, which is not among the available ones, as it is of no use without its `socket`."""
    driver = [DRIVER] if components.find(registry.PROVIDER_DRIVER) else []
    return driver + available_providers(has_fallback)


def choose_providers(
    providers: Sequence[Any] | None,
    options: Sequence[dict[Any, Any]] | None,
    fallback: Fallback,
    is_strict: bool = False,
) -> Chosen:
    """As in onnxruntime, an unavailable provider is skipped with a warning, and the CPU is always there.

    While `fallback` is enabled, arguments that make no sense are only a warning too, unless it `is_strict`.
    """
    chosen: Chosen = {}
    is_strict = is_strict or not fallback.is_enabled
    try:
        pairs = provider_pairs(providers, options)
    except ValueError as error:
        if is_strict:
            raise
        _warn(f"{error}; using {CPU}")
        pairs = []
    for name, settings in pairs:
        own = settings.get("provider")
        listed = all_providers if name == DRIVER else available_providers
        if own is None and name not in (NUMPY, CPU) and name not in (available := listed(fallback.exists)):
            if is_strict and name not in [f"{known}ExecutionProvider" for known in _KNOWN.split()]:
                raise RuntimeError(f"Unknown Provider Type: {name}")
            _warn(f"Specified provider '{name}' is not in available provider names: {available}")
        elif name in chosen:
            _warn(f"Duplicate provider '{name}' is ignored")
        else:
            chosen[name] = {
                str(key): value if value is own else str(value) for key, value in settings.items()
            }
    chosen.setdefault(CPU, {})
    return chosen


def provider_pairs(providers: Any, options: Any) -> list[tuple[str, dict[Any, Any]]]:
    if providers is None:
        return []
    pairs: list[Any]
    match providers, options:
        case [*_], None:
            pairs = [entry if isinstance(entry, tuple) else (entry, {}) for entry in providers]
        case [*_], [*_] if len(providers) == len(options):
            pairs = [*zip(providers, options)]
        case _:
            raise ValueError("'providers' must be a sequence, and 'provider_options' one of the same length")
    return [*map(_named, pairs)]


def _named(pair: Any) -> tuple[str, dict[Any, Any]]:
    match pair:
        case str(name), dict(options):
            return name, options
        case object(name=str(name), supports=_, prepare=_, run=_) as provider, dict(options):
            if not getattr(provider, "is_built_in", False):
                provider = components.need(registry.PROVIDER_CUSTOM)(provider)
            return name, options | {"provider": provider}
    raise ValueError(
        "a provider is a name, or an object with `name`, `supports`, `prepare` and `run`, "
        f"with an optional dict of options, not {pair!r}"
    )


def devices(chosen: Chosen, has_fallback: bool) -> Devices:
    """The providers that come before numpy, which takes all that is left, each with its options."""
    found: Devices = []
    for name, options in chosen.items():
        if name == NUMPY and has_fallback:
            break
        if "provider" in options:
            itt.see(registry.PROVIDER_CUSTOM)  # so that even a pure wheel keeps the partitioner
            found.append((options["provider"], options))
        elif name == NATIVE or (
            name == CPU and NATIVE not in chosen and NATIVE in available_providers(has_fallback)
        ):
            found.append((components.need(registry.PROVIDER_NATIVE)(), options))
    return found


def _warn(message: str) -> None:
    from warnings import warn

    warn(message, stacklevel=4)  # the line that makes the session

"""From a session's `providers` argument to the providers that it uses."""

from __future__ import annotations

import os

from .. import components, itt
from ..markers import component

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any, TypeAlias

    from .protocol import Provider

    # Each provider's options, the most preferred first. One that the user made is its own "provider" option.
    Chosen: TypeAlias = dict[str, dict[str, Any]]

CPU = "CPUExecutionProvider"  # onnxruntime's last resort, which here means native, then numpy
NUMPY = "NumpyExecutionProvider"
NATIVE = "NativeExecutionProvider"
DRIVER = "DriverExecutionProvider"


def get_available_providers() -> list[str]:
    return [NATIVE] * _has_native() + [NUMPY] * components.has_numpy() + [CPU]


def get_all_providers() -> list[str]:
    """With the driver, which is not among the available ones, as it is of no use without its `socket`."""
    return [DRIVER] * bool(components.find("provider/driver")) + get_available_providers()


def _has_native() -> bool:
    is_off = os.environ.get("SLIMRT_PROVIDERS") == "numpy" and components.has_numpy()
    provider = not is_off and components.find("provider/native")
    return bool(provider and provider.is_available())


def choose_providers(
    providers: Sequence[Any] | None, options: Sequence[dict[Any, Any]] | None, fallback: bool = True
) -> Chosen:
    """As in onnxruntime, an unavailable provider is skipped with a warning, and the CPU is always there.

    With `fallback`, arguments that make no sense are only a warning too.
    """
    chosen: Chosen = {}
    try:
        pairs = _pairs(providers, options)
    except ValueError as error:
        if not fallback:
            raise
        _warn(f"{error}; using {CPU}")
        pairs = []
    for name, settings in pairs:
        own = settings.get("provider")
        listed = get_all_providers if name == DRIVER else get_available_providers
        if own is None and name not in (NUMPY, CPU) and name not in (available := listed()):
            _warn(f"Specified provider '{name}' is not in available provider names: {available}")
        elif name in chosen:
            _warn(f"Duplicate provider '{name}' is ignored")
        else:
            chosen[name] = {str(key): it if it is own else str(it) for key, it in settings.items()}
    chosen.setdefault(CPU, {})
    return chosen


def _pairs(providers: Any, options: Any) -> list[tuple[str, dict[Any, Any]]]:
    if providers is None:
        return []
    pairs: list[Any]
    match providers, options:
        case [*_], None:
            pairs = [it if isinstance(it, tuple) else (it, {}) for it in providers]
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
            return name, options | {"provider": provider}
    raise ValueError(
        "a provider is a name, or an object with `name`, `supports`, `prepare` and `run`, "
        f"with an optional dict of options, not {pair!r}"
    )


def devices(chosen: Chosen) -> list[tuple[Provider, dict[str, Any]]]:
    """The providers that come before numpy, which takes all that is left, each with its options."""
    found = []
    for name, options in chosen.items():
        if name == NUMPY and components.has_numpy():
            break
        if "provider" in options:
            found.append((custom_provider(options), options))
        elif name == NATIVE or (name == CPU and NATIVE not in chosen and _has_native()):
            found.append((components.need("provider/native")(), options))
    return found


@component("provider/custom")
def custom_provider(options: dict[str, Any]) -> Provider:
    """In a trace, this tells the builder that the partitioner serves more than the native provider."""
    itt.see("provider/custom")
    provider: Provider = options["provider"]
    return provider


def _warn(message: str) -> None:
    from warnings import warn

    warn(message, stacklevel=5)  # the line that makes the session

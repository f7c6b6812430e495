"""From a session's `providers` argument to the providers that it uses."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any, TypeAlias

    Chosen: TypeAlias = dict[str, dict[str, str]]  # each provider's options, the most preferred first

CPU = "CPUExecutionProvider"  # onnxruntime's last resort, which here means numpy


def get_available_providers() -> list[str]:
    return ["NumpyExecutionProvider", CPU]


def choose_providers(providers: Sequence[Any] | None, options: Sequence[dict[Any, Any]] | None) -> Chosen:
    """As in onnxruntime, an unavailable provider is skipped with a warning, and the CPU is always there."""
    available = get_available_providers()
    chosen: Chosen = {}
    for name, settings in _pairs(providers, options):
        if name not in available:
            _warn(f"Specified provider '{name}' is not in available provider names: {available}")
        elif name in chosen:
            _warn(f"Duplicate provider '{name}' is ignored")
        else:
            chosen[name] = {str(key): str(value) for key, value in settings.items()}
    chosen.setdefault(CPU, {})
    return chosen


def _pairs(providers: Any, options: Any) -> list[tuple[str, dict[Any, Any]]]:
    if providers is None:
        return []
    pairs: list[Any]
    match providers, options:
        case [*_], None:
            pairs = [(it, {}) if isinstance(it, str) else it for it in providers]
        case [*_], [*_] if len(providers) == len(options):
            pairs = [*zip(providers, options)]
        case _:
            raise ValueError("'providers' must be a sequence, and 'provider_options' one of the same length")
    for pair in pairs:
        match pair:
            case tuple([str(), dict()]):
                continue
        raise ValueError(f"a provider is a name with an optional dict of options, not {pair!r}")
    return pairs


def _warn(message: str) -> None:
    from warnings import warn

    warn(message, stacklevel=4)  # the line that makes the session

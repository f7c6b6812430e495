"""How a program made a session and a run, as JSON. Nothing here may hold one of the machine's paths."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

# The others are the program's own objects, or need a service, and so are not there at a replay.
PROVIDERS = ("CPUExecutionProvider", "NativeExecutionProvider", "NumpyExecutionProvider")
# Tuning gives other bits each time, and the level is kept apart.
_UNREPEATABLE = ("enable_op_tuning", "warmup_iter", "graph_optimization_level")


def describe_load(request: Any, from_bytes: bool) -> dict[str, Any]:
    """For one of the runtime's LoadRequests. The values of initializers are stored apart."""
    options = request.options
    return {
        "level": int(options.graph_optimization_level),
        "from_bytes": from_bytes,
        "options": {
            name: value
            for name, value in sorted(vars(options).items())
            if isinstance(value, int) and name not in _UNREPEATABLE
        },
        "dimensions": [[kind, str(name), size] for (kind, name), size in options._sizes.items()],
        "external": [*options._external],
        "optimized": options.optimized_model_filepath and "optimized.onnx",
        "providers": [
            [name, {key: value for key, value in settings.items() if key != "report_file"}]
            for name, settings in request.providers.items()
            if name in PROVIDERS and "provider" not in settings
        ],
        "disabled_optimizers": sorted(map(str, request.disabled_passes)),
        "enable_fallback": request.fallback.is_enabled,
    }


def describe_run(
    feed: Mapping[str, Any], given: Mapping[str, Any], outputs: Sequence[str] | None, method: str
) -> dict[str, Any]:
    """`feed` is what was `given`, once checked."""
    tensors = [name for name, value in feed.items() if hasattr(value, "shape")]
    return {
        "method": method,
        "outputs": [*outputs] if outputs else [],
        "lists": [name for name in tensors if isinstance(given[name], list)],
        "ort_values": [name for name in tensors if hasattr(given[name], "data_ptr")],
    }

"""The JSON file of options that a provider's `config_file` names: flat, or in Vitis AI's form."""

from __future__ import annotations

from ..errors import InvalidArgument
from ..markers import component

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_MAX_CONFIG_BYTES = 2**20


@component("provider/config_file", needs=["provider/partition"], automatic=True)
def read_config(path: str) -> dict[str, Any]:
    import json

    try:
        with open(path, "rb") as file:
            data = file.read(_MAX_CONFIG_BYTES + 1)
        if len(data) > _MAX_CONFIG_BYTES:
            raise ValueError(f"it is larger than the limit of {_MAX_CONFIG_BYTES} bytes")
        config = json.loads(data)
        if not isinstance(config, dict):
            raise ValueError("it must hold a JSON object")
        return config | _vitis_attributes(config)
    except (OSError, ValueError, RecursionError) as error:
        raise InvalidArgument(f"cannot read the provider's config_file {path}: {error}") from error


def _vitis_attributes(item: Any) -> dict[str, Any]:
    """All that stands under "xcompilerAttrs", at any depth, taken out of wrappers such as {"intValue": 2}."""
    if isinstance(item, dict) and isinstance(attributes := item.get("xcompilerAttrs"), dict):
        return {
            name: next(iter(value.values()), None) if isinstance(value, dict) else value
            for name, value in attributes.items()
        }
    children = item.values() if isinstance(item, dict) else item if isinstance(item, list) else ()
    return {name: value for child in children for name, value in _vitis_attributes(child).items()}

"""A provider's options, from a dict and from the JSON file that it may name."""

from __future__ import annotations

from ..errors import InvalidArgument

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping
    from typing import Any

_DEFAULTS = {"max_groups": 32, "min_work": 0, "opt_level": 3}
_VITIS_NAMES = {"dpu_subgraph_num": "max_groups"}
_MAX_CONFIG_BYTES = 2**20


def provider_settings(defaults: Mapping[str, Any], options: Mapping[str, Any]) -> dict[str, Any]:
    """Options win over the config file, and that over the provider's defaults."""
    stored = _read_config(str(options["config_file"])) if options.get("config_file") else {}
    settings: dict[str, Any] = {**_DEFAULTS, **defaults}
    for name, value in [*stored.items(), *options.items()]:
        settings[_VITIS_NAMES.get(name, name)] = value
    for name in _DEFAULTS:
        text = str(settings[name]).strip().lower().removesuffix(".0")
        if name == "max_groups" and text == "none":
            settings[name] = None
        elif text.isdecimal() and (name != "opt_level" or int(text) <= 3):
            settings[name] = int(text)
        else:
            wanted = "0, 1, 2 or 3" if name == "opt_level" else "a whole number, not negative"
            raise InvalidArgument(f"the provider option {name} is {settings[name]!r}, but must be {wanted}")
    return settings


def _read_config(path: str) -> dict[str, Any]:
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

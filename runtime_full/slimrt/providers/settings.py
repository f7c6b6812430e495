"""A provider's options, from a dict and from the JSON file that it may name."""

from __future__ import annotations

from .. import components, registry
from ..errors import InvalidArgument

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping
    from typing import Any

_DEFAULTS = {"max_groups": 32, "min_work": 0, "opt_level": 3}
_VITIS_NAMES = {"dpu_subgraph_num": "max_groups"}


def provider_settings(defaults: Mapping[str, Any], options: Mapping[str, Any]) -> dict[str, Any]:
    """Options win over the config file, and that over the provider's defaults."""
    path = options.get("config_file")
    stored = components.need(registry.PROVIDER_CONFIG_FILE)(str(path)) if path else {}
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

"""The converted models that `slimrt build --embed` put in this package."""

from __future__ import annotations

import os

from ..build_info import EMBEDDED


def get_embedded_models() -> list[str]:
    """The names that `InferenceSession` takes in place of a path."""
    return list(EMBEDDED)


def locate(name: str) -> str | bytes:
    """An embedded model's path, or its content where the package is imported from a zip."""
    path = os.path.join(os.path.dirname(__file__), "models", f"{name}.slim")
    return path if os.path.isfile(path) else __spec__.loader.get_data(path)  # type: ignore[union-attr]

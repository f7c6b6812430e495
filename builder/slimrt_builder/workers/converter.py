"""Converts models on the full runtime, in a process of its own: `python converter.py JOB`."""

import importlib
import json
import sys
from pathlib import Path
from typing import Any


def load_provider(name: str) -> Any:
    """A built-in provider's name, or what `module:attribute` names: a provider, or a class of them."""
    module, _, attribute = name.partition(":")
    if not attribute:
        available = importlib.import_module("slimrt").get_all_providers()
        for known in available:
            if name.lower() in (known.lower(), known.lower().removesuffix("executionprovider")):
                return known
        raise LookupError(f"{name!r} is no provider; choose from {', '.join(available)}, or module:attribute")
    sys.path.append(str(Path.cwd()))  # where `python -m` would look too
    try:
        provider = getattr(importlib.import_module(module), attribute)
    except (ImportError, AttributeError) as error:
        raise LookupError(f"cannot import the provider {name}: {error}") from None
    return provider() if isinstance(provider, type) else provider


def main(job_file: str) -> None:
    job = json.loads(Path(job_file).read_bytes())
    convert = importlib.import_module("slimrt.converting").convert
    try:
        providers = [(load_provider(name), options) for name, options in job["providers"]]
        for source, target in job["models"]:
            convert(source, target, job["level"], providers)
    except Exception as error:
        sys.exit(" ".join(str(error).splitlines()) or repr(error))


if __name__ == "__main__":
    main(*sys.argv[1:])

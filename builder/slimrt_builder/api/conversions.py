"""`convert`."""

from collections.abc import Iterable, Mapping
from pathlib import Path

from .. import console
from ..cleanup import scratch_folder
from ..errors import BuildError
from ..outputs.folder import Output, nearest_existing
from ..sources import conversion
from .arguments import StrPath, calling, one_of


def convert(
    model: StrPath,
    *,
    output: StrPath | None = None,
    level: str = "extended",
    provider: str | Iterable[str | tuple[str, Mapping[str, str]]] = (),
    quiet: bool = True,
) -> Path:
    """Write the model as a .slim file, by default beside it, and return that file.

    A `provider` is a name, or a name and its options.
    """
    with calling(quiet):
        source, level = Path(model), one_of(conversion.LEVELS, "level", level)
        if source.is_dir():
            raise BuildError(f"{source} is a folder; name the model file in it")
        providers = [
            conversion.ProviderChoice(each, {}) if isinstance(each, str) else conversion.ProviderChoice(*each)
            for each in ([provider] if isinstance(provider, str) else provider)
        ]
        target = Path(output) if output else source.with_suffix(".slim")
        folder = Output(target.parent, {target.name: conversion.is_converted}, [source])
        # On the target's disk, since the file may be too large to copy, or for the temporary folder.
        with scratch_folder(nearest_existing(target.parent)) as scratch, console.step(f"Converting {source}"):
            conversion.convert({source: scratch / target.name}, level, providers)
            folder.publish({target.name: scratch / target.name})
    return target

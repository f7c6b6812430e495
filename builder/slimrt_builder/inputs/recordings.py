"""Finds the models and inputs that `slimrt trace --record` kept."""

import json
from pathlib import Path

from slimrt_tracer.recorder import FOLDER, FORMAT_VERSION, MANIFEST

from ..errors import BuildError
from .workloads import Workload


def find_recordings(folder: Path) -> list[Workload]:
    """One workload for each model and each optimisation level that it was loaded at, at any depth."""
    workloads = []
    for manifest in sorted(folder.glob(f"**/{FOLDER}/[!.]*/{MANIFEST}")):
        name, model = _read_manifest(manifest)
        for feeds in sorted(manifest.parent.glob("level-*")):
            if (level := feeds.name.removeprefix("level-")).isdecimal():
                workloads.append(Workload(model, tuple(sorted(feeds.glob("[!.]*.zip"))), int(level), name))
    return workloads


def _read_manifest(path: Path) -> tuple[str, Path]:
    """The model's name in the traced program, and its copy."""
    try:
        manifest = json.loads(path.read_bytes())
        if (version := manifest["format"]) != FORMAT_VERSION:
            raise BuildError(f"{path} is in format {version}, which this slimrt cannot read; upgrade slimrt")
        name, model = str(manifest["name"]), path.parent / manifest["model"]
        if not model.resolve().is_relative_to(path.parent.resolve()):
            raise BuildError(f"{path} names a model outside its folder")
    except (ValueError, TypeError, KeyError) as error:
        raise BuildError(f"{path} is damaged: {error!r}") from None
    return name, model

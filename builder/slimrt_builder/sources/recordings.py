"""Finds the models and inputs that `slimrt trace --record` kept."""

import json
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from slimrt_tracer.recorder import CALL, FOLDER, FORMAT_VERSION, INITIALIZERS, LOAD, MANIFEST, RUNS

from ..errors import BuildError
from ..workers.replay import METHODS
from .workloads import Call, Load, Setup, StoredFeed, Workload


def find_recordings(folder: Path) -> list[Workload]:
    """One workload for each model and each way in which it was loaded, at any depth."""
    workloads = []
    for manifest in sorted(folder.glob(f"**/{FOLDER}/[!.]*/{MANIFEST}")):
        recorded = _read_manifest(manifest)
        # Format 1 knows nothing of a load but its level.
        for feeds in sorted(manifest.parent.glob("level-*")):
            if (level := feeds.name.removeprefix("level-")).isdecimal():
                workloads.append(replace(recorded, feeds=_archives(feeds), level=int(level)))
        workloads += [_with_load(recorded, load) for load in sorted(manifest.parent.glob(f"load-*/{LOAD}"))]
    return workloads


def _read_manifest(path: Path) -> Workload:
    """The model's copy, and how the traced program knew it."""
    with _reading(path):
        manifest = json.loads(path.read_bytes())
        if (version := manifest["format"]) not in range(1, FORMAT_VERSION + 1):
            raise BuildError(f"{path} is in format {version}, which this slimrt cannot read; upgrade slimrt")
        name, model = str(manifest["name"]), path.parent / manifest["model"]
        if not model.resolve().is_relative_to(path.parent.resolve()):
            raise BuildError(f"{path} names a model outside its folder")
        load = Load(int(manifest["loaded"]), str(manifest["origin"])) if "origin" in manifest else None
        package = Path(manifest["package"]) if "package" in manifest else None
    return Workload(model, recorded_as=name, last_load=load, package=package)


def _with_load(recorded: Workload, path: Path) -> Workload:
    """A recording may come from anyone, so nothing in it can choose a file for the replay to write."""
    feeds, initializers = _archives(path.with_name(RUNS)), path.with_name(INITIALIZERS)
    with _reading(path):
        load = json.loads(path.read_bytes())
        setup = Setup(
            from_bytes=bool(load["from_bytes"]),
            options=tuple((name, int(value)) for name, value in load["options"].items()),
            dimensions=tuple((str(kind), str(name), int(size)) for kind, name, size in load["dimensions"]),
            initializers=initializers if initializers.exists() else None,
            external=tuple(map(str, load["external"])),
            optimized=load["optimized"] and f"optimized{Path(load['optimized']).suffix}",
            providers=tuple(
                (str(name), tuple((key, str(options[key])) for key in options if key != "report_file"))
                for name, options in load["providers"]
            ),
            disabled_optimizers=tuple(map(str, load["disabled_optimizers"])),
            enable_fallback=bool(load["enable_fallback"]),
        )
        level = int(load["level"])
    calls: dict[StoredFeed, Call] = {feed: _read_call(feed) for feed in feeds}
    return replace(recorded, feeds=feeds, level=level, setup=setup, calls=calls)


def _read_call(feed: Path) -> Call:
    with _reading(feed), zipfile.ZipFile(feed) as archive:
        call = json.loads(archive.read(CALL))
        if call["method"] not in METHODS:
            raise ValueError(f"a session has no method {call['method']!r}")
        return Call(call["method"], *(tuple(call[key]) for key in ("outputs", "lists", "ort_values")))


def _archives(folder: Path) -> tuple[Path, ...]:
    return tuple(sorted(folder.glob("[!.]*.zip")))


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    try:
        yield
    except (ValueError, TypeError, KeyError, AttributeError, OverflowError, zipfile.BadZipFile) as error:
        raise BuildError(f"{path} is damaged: {error!r}") from None

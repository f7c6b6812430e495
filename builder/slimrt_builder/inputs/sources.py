"""Tells apart what the command line calls a SOURCE."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from ..errors import BuildError
from ..lock import Lock, read_lock
from .ort_config import looks_like_config, read_config
from .recordings import find_recordings
from .workloads import Workload


@dataclass
class Sources:
    workloads: list[Workload] = field(default_factory=list)
    traces: list[Path] = field(default_factory=list)
    locks: dict[Path, Lock] = field(default_factory=dict)
    # The components that each of onnxruntime's required_operators.config files calls for.
    configs: dict[Path, frozenset[str]] = field(default_factory=dict)


def gather_sources(paths: Sequence[Path], inputs: Sequence[Path] = ()) -> Sources:
    """`inputs` are offered to every model; each must fit at least one."""
    sources = Sources()
    for path in dict.fromkeys(paths):
        if path.is_dir():
            add_folder(sources, path)
        else:
            _add_file(sources, path)
    if inputs and all(it.recorded_as for it in sources.workloads):
        raise BuildError(f"{inputs[0]} has no model to run on; name the model too")
    sources.workloads = [
        it if it.recorded_as else replace(it, feeds=(*it.feeds, *inputs)) for it in sources.workloads
    ]
    return sources


def _add_file(sources: Sources, path: Path) -> None:
    try:
        with path.open("rb") as file:
            start = file.read(4096)
    except OSError as error:
        raise BuildError(f"cannot read {path}: {error.strerror}") from None
    suffix = path.suffix.lower()
    if suffix == ".npz":
        raise BuildError(f"{path} holds inputs; name it after --inputs, beside its model")
    if suffix == ".whl":
        raise BuildError(f"{path} is a wheel; name the slimrt.lock that was written beside it")
    if suffix == ".lock" or b"slimrt build slimrt.lock" in start[:100]:
        sources.locks[path] = read_lock(path)
    elif suffix == ".config" or (suffix != ".onnx" and looks_like_config(start)):
        sources.configs[path] = read_config(path)
    elif suffix in (".csv", ".tsv", ".txt") or (suffix != ".onnx" and b"domain" in start[:100].lower()):
        sources.traces.append(path)
    else:
        sources.workloads.append(Workload(path))


def add_folder(sources: Sources, folder: Path) -> None:
    if models := _files(folder, ".onnx") or _files(folder, ".slim"):
        archives = [path for path in _files(folder, ".npz") if not path.name.endswith(".expected.npz")]
        feeds = (*archives, *sorted(folder.glob("test_data_set_*")))
        sources.workloads += [Workload(model, feeds) for model in models]
        return
    traces = []
    for parent, subfolders, names in os.walk(folder):
        subfolders[:] = sorted(name for name in subfolders if not name.startswith("."))
        # A build's folder holds one other table.
        skipped = "sizes.csv" if "slimrt.lock" in names else ""
        traces += [path for path in _files(Path(parent), ".csv") if path.name != skipped]
    if not traces:
        raise BuildError(f"{folder} holds no model (*.onnx) and no trace (*.csv)")
    sources.traces += traces
    sources.workloads += find_recordings(folder)


def _files(folder: Path, suffix: str) -> list[Path]:
    """Hidden files are left out: macOS and spreadsheets put their own beside the real ones."""
    return sorted(
        it for it in folder.iterdir() if it.suffix.lower() == suffix and not it.name.startswith((".", "~$"))
    )

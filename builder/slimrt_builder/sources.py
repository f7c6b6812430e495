"""Tells apart what the command line calls a SOURCE."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from .errors import BuildError
from .lock import Lock, read_lock
from .workloads import Workload


@dataclass
class Sources:
    workloads: list[Workload] = field(default_factory=list)
    traces: list[Path] = field(default_factory=list)
    locks: list[Lock] = field(default_factory=list)


def gather_sources(paths: Sequence[Path], inputs: Sequence[Path] = ()) -> Sources:
    """`inputs` are offered to every model; each must fit at least one."""
    sources = Sources()
    for path in dict.fromkeys(paths):
        if path.is_dir():
            _add_folder(sources, path)
        else:
            _add_file(sources, path)
    if inputs and not sources.workloads:
        raise BuildError(f"{inputs[0]} has no model to run on; name the model too")
    sources.workloads = [Workload(it.model, (*it.feeds, *inputs)) for it in sources.workloads]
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
    if suffix == ".lock" or b"slimrt build slimrt.lock" in start[:100]:
        sources.locks.append(read_lock(path))
    elif suffix in (".csv", ".tsv", ".txt") or (suffix != ".onnx" and b"domain" in start[:100].lower()):
        sources.traces.append(path)
    else:
        sources.workloads.append(Workload(path))


def _add_folder(sources: Sources, folder: Path) -> None:
    if models := _files(folder, ".onnx"):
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


def _files(folder: Path, suffix: str) -> list[Path]:
    """Hidden files are left out: macOS and spreadsheets put their own beside the real ones."""
    return sorted(
        it for it in folder.iterdir() if it.suffix.lower() == suffix and not it.name.startswith((".", "~$"))
    )

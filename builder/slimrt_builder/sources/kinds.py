"""Tells apart what the command line calls a SOURCE."""

import os
import shutil
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from .. import console
from ..errors import BuildError
from ..lock import Lock, read_lock
from ..text import decode
from .feed_offers import offer_inputs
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
    refuse_a_program(paths, "build")
    sources = Sources()
    for path in dict.fromkeys(paths):
        if path.is_dir():
            add_folder(sources, path)
        else:
            _add_file(sources, path)
    if inputs and all(workload.recorded_as for workload in sources.workloads):
        raise BuildError(f"{inputs[0]} has no model to run on; name the model too")
    sources.workloads = offer_inputs(sources.workloads, inputs)
    return sources


def refuse_a_program(paths: Sequence[Path], verb: str) -> None:
    words = [*map(str, paths)]
    for index, path in enumerate(paths):
        if path.suffix.lower() in (".py", ".pyw") and not path.is_dir():
            has_interpreter = index > 0 and shutil.which(paths[0])
            command = words if has_interpreter else ["python", *words[index:]]
            advice = console.command_line(["slimrt", verb, "--", *command])
            raise BuildError(f"{path} is a program, and its command goes after --: {advice}")


def _add_file(sources: Sources, path: Path) -> None:
    try:
        with path.open("rb") as file:
            start = decode(file.read(4096))
    except OSError as error:
        raise BuildError(f"cannot read {path}: {error.strerror}") from None
    suffix = path.suffix.lower()
    if suffix in (".npz", ".npy", ".json"):
        raise BuildError(f"{path} holds inputs; name it after --inputs, beside its model")
    if suffix == ".whl":
        raise BuildError(f"{path} is a wheel; name the slimrt.lock that was written beside it")
    if suffix == ".lock" or "slimrt build slimrt.lock" in start[:100]:
        sources.locks[path] = read_lock(path)
    elif suffix in (".onnx", ".ort"):
        sources.workloads.append(Workload(path))
    elif suffix == ".config" or (looks_like_config(start)):
        sources.configs[path] = read_config(path)
    elif suffix in (".csv", ".tsv", ".txt") or "domain" in start[:100].lower():
        sources.traces.append(path)
    else:
        sources.workloads.append(Workload(path))


def add_folder(sources: Sources, folder: Path) -> None:
    if models := _files(folder, ".onnx") or _files(folder, ".ort") or _files(folder, ".slim"):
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
        path
        for path in folder.iterdir()
        if path.suffix.lower() == suffix and not path.name.startswith((".", "~$"))
    )

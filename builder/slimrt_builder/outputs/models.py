"""Converted models, in the wheel or beside it. The wheel then needs no ONNX reader and no passes."""

import hashlib
import shutil
import zipfile
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from slimrt_tracer.trace_file import Trace

from .. import console
from ..catalogue.components import ONNX_READER
from ..catalogue.selection import optimiser_parts
from ..errors import BuildError
from ..link.package import Files
from ..lock import Lock
from ..sources.conversion import ProviderChoice, convert, is_converted
from ..sources.kinds import Sources
from ..sources.launcher import imported_name
from ..sources.references import Reference
from ..sources.trace_reader import read_trace
from ..sources.workloads import Workload
from ..targets import runtime_environment
from .model_names import name_models
from .wheel_reader import slim_wheels


@dataclass(frozen=True)
class Models:
    """Converted files by name. The wheel holds the `embedded` ones, and loads those `beside` it by path."""

    embedded: Mapping[str, Path] = field(default_factory=dict)
    beside: Mapping[str, Path] = field(default_factory=dict)

    def __bool__(self) -> bool:
        return bool(self.embedded or self.beside)

    def digests(self) -> dict[str, str]:
        return {name: _file_digest(file) for name, file in self.embedded.items()}

    def added_to(self, package: Files) -> Files:
        return {
            **package,
            **{f"models/{name}.slim": file.read_bytes() for name, file in self.embedded.items()},
        }

    def as_loaded(self, references: Sequence[Reference]) -> list[Reference]:
        """The references, with each model as the wheel is to be given it."""
        if not self.beside:
            return list(references)
        tasks = [reference.task for reference in references]
        by_path = [replace(task, model=task.converted or task.model, converted=None) for task in tasks]
        return [replace(reference, task=task) for reference, task in zip(references, by_path)]


def prepare_models(sources: Sources, lock: Lock, folder: Path, *, embed: bool) -> Models:
    """Convert the models if the wheel is to hold them, or is to be the smallest that runs them."""
    if not (embed or lock.no_numpy):
        return Models()
    if not embed and sources.workloads and _is_for_a_program(sources):
        sources.workloads = [replace(workload, no_numpy=True) for workload in sources.workloads]
        return Models()
    if any(workload.recorded_as for workload in sources.workloads):
        console.warn("with --embed, the program must load each model by its embedded name, not from its file")
    if lock.no_numpy and not sources.workloads:
        others = (path for path, earlier in sources.locks.items() if not earlier.no_numpy)
        if unproved := [*sources.traces, *sources.configs, *others]:
            raise BuildError(
                f"--no-numpy needs models, and {unproved[0]} holds none; "
                "name them too, or trace with --record"
            )
        if not embed and not any(earlier.models for earlier in sources.locks.values()):
            return Models()  # a lock file alone, whose models were written when it was
    files = convert_models(
        sources, folder, lock.target, [ProviderChoice("native", {})] if lock.no_numpy else []
    )
    sources.workloads = [replace(workload, no_numpy=lock.no_numpy) for workload in sources.workloads]
    return Models(embedded=files) if embed else Models(beside=files)


def _is_for_a_program(sources: Sources) -> bool:
    """Whether a wheel with no numpy must load the models as they are, since no one will swap in others."""
    facts = (row.name for trace in sources.traces for row in read_trace(trace) if row.domain == "trace")
    return (
        any(workload.recorded_as for workload in sources.workloads)
        or any(lock.no_numpy and ONNX_READER in lock.needed for lock in sources.locks.values())
        or imported_name({*facts}) == "onnxruntime"
    )


def convert_models(
    sources: Sources, folder: Path, target: str, providers: Sequence[ProviderChoice] = ()
) -> dict[str, Path]:
    """Convert every model into `folder`, point the workloads at the results, and return those by name."""
    locked = {name: path for path, lock in sources.locks.items() for name in lock.models}
    if not sources.workloads and not locked:
        raise BuildError("--embed needs models, and traces hold none; name them too, or trace with --record")
    folder.mkdir()
    models = dict.fromkeys(workload.model for workload in sources.workloads)
    drafts = {model: folder / f"{index}.draft" for index, model in enumerate(models)}
    with console.step(f"Converting {console.counted(len(drafts), 'model')}"):
        _convert_all(drafts, target, providers)
    # A converted file holds all of a model's data, wherever the original kept it.
    digests = {model: _file_digest(draft) for model, draft in drafts.items()}
    names = name_models(sources.workloads, digests, locked)
    files = {name: folder / f"{name}.slim" for name in sorted({*names.values(), *locked})}
    for model, draft in drafts.items():
        draft.replace(files[names[model]])
    sources.workloads = [
        replace(workload, converted=files[names[workload.model]]) for workload in sources.workloads
    ]
    for name, lock_file in locked.items():
        digest = sources.locks[lock_file].models[name]
        if not files[name].exists():
            files[name].write_bytes(_from_earlier_build(name, sources.locks[lock_file], lock_file))
            sources.workloads.append(Workload(files[name], recorded_as=name, converted=files[name]))
        elif _file_digest(files[name]) != digest:
            console.warn(f"the embedded model {name!r} is no longer the one that {lock_file} lists")
    return files


def _convert_all(targets: Mapping[Path, Path], target: str, providers: Sequence[ProviderChoice]) -> None:
    """One that is converted already may have been so for a provider, and is copied as it is."""
    pending = dict(targets)
    for model in filter(is_converted, targets):
        shutil.copyfile(model, pending.pop(model))
    convert(pending, providers=providers, environment=runtime_environment(target))


def _file_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _from_earlier_build(name: str, lock: Lock, lock_file: Path) -> bytes:
    digest = lock.models[name]
    if lock.vendor:
        file = lock_file.parent / lock.vendor / "models" / f"{name}.slim"
        if not file.is_file() or _file_digest(file) != digest:
            raise BuildError(f"{file} is not the model that {lock_file} embeds; name that model's file too")
        return file.read_bytes()
    for wheel in slim_wheels(lock_file.parent):
        try:
            with zipfile.ZipFile(wheel) as archive:
                for member in archive.namelist():
                    if member.endswith(f"/models/{name}.slim"):
                        content = archive.read(member)
                        if hashlib.sha256(content).hexdigest() == digest:
                            return content
        except (zipfile.BadZipFile, zlib.error, EOFError) as error:
            raise BuildError(f"{wheel} is damaged: {error}") from None
    raise BuildError(
        f"{lock_file} embeds the model {name!r}, and no wheel beside it holds that; name its file too"
    )


def drop_optimiser(trace: Trace) -> None:
    """Other sources may have seen the models as ONNX."""
    unused = optimiser_parts(trace.components)
    trace.components = {name: usage for name, usage in trace.components.items() if name not in unused}

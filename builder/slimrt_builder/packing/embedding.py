"""`--embed`: converted models inside the wheel, which then needs no ONNX reader and no passes."""

import hashlib
import re
import shutil
import zipfile
import zlib
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from slimrt_tracer.trace_file import Trace

from .. import console
from ..converting import ProviderChoice, convert, is_converted
from ..errors import BuildError
from ..inputs.sources import Sources
from ..inputs.workloads import Workload
from ..lock import Lock
from ..targets import runtime_environment
from .package import pack, unpack, with_members
from .wheels import slim_wheels


def embed(
    sources: Sources, folder: Path, target: str, providers: Sequence[ProviderChoice] = ()
) -> dict[str, Path]:
    """Convert every model into `folder`, point the workloads at the results, and return those by name."""
    locked = {name: path for path, lock in sources.locks.items() for name in lock.models}
    known_as = {it.model.resolve(): Path(it.recorded_as or it.model.absolute()) for it in sources.workloads}
    names = choose_names(known_as, locked)
    files = {name: folder / f"{name}.slim" for name in sorted({*names.values(), *locked})}
    if not files:
        raise BuildError("--embed needs models, and traces hold none; name them too, or trace with --record")
    folder.mkdir()
    targets = {it.model: files[names[it.model.resolve()]] for it in sources.workloads}
    with console.step(f"Converting {console.counted(len(names), 'model')}"):
        # One that is converted already may have been so for a provider.
        for model in [*filter(is_converted, targets)]:
            shutil.copyfile(model, targets.pop(model))
        convert(targets, providers=providers, environment=runtime_environment(target))
    sources.workloads = [replace(it, converted=files[names[it.model.resolve()]]) for it in sources.workloads]
    for name, lock_file in locked.items():
        digest = sources.locks[lock_file].models[name]
        if not files[name].exists():
            files[name].write_bytes(_from_earlier_wheel(name, digest, lock_file))
            sources.workloads.append(Workload(files[name], recorded_as=name, converted=files[name]))
        elif model_digest(files[name].read_bytes()) != digest:
            console.warn(f"the embedded model {name!r} is no longer the one that {lock_file} lists")
    return files


def choose_names(models: Mapping[Path, Path], locked: Collection[str] = ()) -> dict[Path, str]:
    """Each file's stem, after as many of its folders as tell it from the others. A locked name is kept."""
    options = {model: _names_for(path) for model, path in models.items()}
    names: dict[Path, str] = {}
    for model, own in options.items():
        # Some file systems ignore case.
        others = {name.lower() for other, theirs in options.items() if other != model for name in theirs}
        numbered = (f"{own[0]}-{number}" for number in range(1, len(models) + 1))
        taken = others | {name.lower() for name in names.values()}
        free = [name for name in (*own, *numbered) if name.lower() not in taken]
        names[model] = next((name for name in free if name in locked), free[0])
    return names


def _names_for(path: Path) -> list[str]:
    parts = [*path.parent.parts, path.stem]
    *folders, stem = (re.sub(r"[^\w.-]+", "_", part, flags=re.ASCII).strip("._") for part in parts)
    words = [*filter(None, folders), stem or "model"]
    return ["-".join(words[-count:]) for count in range(1, len(words) + 1)]


def model_digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _from_earlier_wheel(name: str, digest: str, lock_file: Path) -> bytes:
    for wheel in slim_wheels(lock_file.parent):
        try:
            with zipfile.ZipFile(wheel) as archive:
                for member in archive.namelist():
                    if member.endswith(f"/models/{name}.slim"):
                        content = archive.read(member)
                        if model_digest(content) == digest:
                            return content
        except (zipfile.BadZipFile, zlib.error, EOFError) as error:
            raise BuildError(f"{wheel} is damaged: {error}") from None
    raise BuildError(
        f"{lock_file} embeds the model {name!r}, and no wheel beside it holds that; name its file too"
    )


def drop_optimiser(trace: Trace) -> None:
    """Other sources may have seen the models as ONNX. Shape rules stay only for a provider's sake."""
    spared = (
        "format/onnx",
        "optimiser/",
        "pass/",
        *["shape/"] * ("provider/partition" not in trace.components),
    )
    trace.components = {name: it for name, it in trace.components.items() if not name.startswith(spared)}


def with_models(wheel: Path, lock: Lock, files: Mapping[str, Path], folder: Path) -> Path:
    """A copy of the wheel, in `folder`, that holds the models too."""
    models = {f"{lock.package}/models/{name}.slim": file.read_bytes() for name, file in files.items()}
    (folder / wheel.name).write_bytes(pack(with_members(unpack(wheel), models)))
    return folder / wheel.name

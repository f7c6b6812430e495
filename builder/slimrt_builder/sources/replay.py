"""Runs workloads in a worker process, and brings their outputs back."""

import pickle
import tempfile
from collections.abc import Collection, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np

from slimrt_tracer.environment import IGNORE_IMPORTS, TRACE_BLOCKS, TRACE_INTO

from ..catalogue.components import NUMPY
from ..catalogue.selection import has_numpy
from ..processes import ONE_THREAD, WORKERS, run_python
from .workloads import Call, Setup

_WORKER = WORKERS / "replay.py"


@dataclass(frozen=True)
class Task:
    """A model, and feeds pickled in a scratch folder. `level` is that of optimisation, if not the default.

    The full runtime reads `table`, where a wheel has it built in. With `no_numpy` it does without that.
    A wheel is given each feed in its `calls`. Any other runtime gives every output, from a plain run.
    """

    model: Path
    feeds: tuple[Path, ...]
    level: int | None = None
    converted: Path | None = None
    table: Path | None = None
    threads: int = 1
    no_numpy: bool = False
    setup: Setup = field(default_factory=Setup)
    calls: Mapping[Path, Call] = field(default_factory=dict, hash=False)

    def source(self, package: str, in_wheel: bool) -> str:
        """What a session gets: of an embedded model, a wheel knows the name and onnxruntime the original."""
        if self.converted and in_wheel:
            return self.converted.stem
        return str((self.converted if self.converted and package == "slimrt" else self.model).absolute())


@dataclass(frozen=True)
class Run:
    outputs: Sequence[Any] = ()
    error: str | None = None


@dataclass(frozen=True)
class Outcome:
    """What came of one task. With `error`, the model did not load."""

    inputs: Sequence[str] = ()
    outputs: Sequence[str] = ()
    runs: Sequence[Run] = ()
    error: str | None = None


def replay(
    package: str,
    tasks: Sequence[Task],
    scratch: Path,
    *,
    shapes: Mapping[str, Sequence[int]] | None = None,
    trace_into: Path | None = None,
    only_path: Sequence[Path] = (),
    components: Collection[str] = (),
    launcher: Sequence[str | Path] = (),
    blocks: bool = False,
    environment: Mapping[str, str] | None = None,
) -> list[Outcome]:
    """Run each task on the runtime called `package`.

    With `only_path`, the interpreter sees those folders and the standard library alone, and first
    checks that the package holds `components`. With `shapes`, absent feeds are made up.
    `launcher` goes between the interpreter and the worker. With `blocks`, the trace has the lines that ran.
    """
    folder = Path(tempfile.mkdtemp(dir=scratch))
    is_full = package == "slimrt" and not only_path
    job = {
        "package": package,
        "tasks": [_as_job(task, package, bool(only_path), not has_numpy(components)) for task in tasks],
        "hidden": [NUMPY] if is_full and any(task.no_numpy for task in tasks) else [],
        "shapes": shapes,
        "path": [str(path) for path in only_path],
        "components": sorted(components),
    }
    (folder / "job").write_bytes(pickle.dumps(job))
    flags = ["-I", "-S", "-B"] if only_path else ["-P"]
    environment = ONE_THREAD | dict(environment or {})
    environment |= {TRACE_INTO: str(trace_into), IGNORE_IMPORTS: "1"} if trace_into else {}
    environment |= {TRACE_BLOCKS: "1"} if blocks else {}
    purpose = "load the wheel" if only_path else f"run the models on {package}"
    run_python(purpose, [*flags, *launcher, _WORKER, "job", "result"], folder, environment)
    return [
        Outcome(**result | {"runs": [_read_run(**run) for run in result.get("runs", ())]})
        for result in pickle.loads((folder / "result").read_bytes())
    ]


def _as_job(task: Task, package: str, in_wheel: bool, is_plain: bool) -> dict[str, Any]:
    """The task in plain types, for a worker that cannot import the builder."""

    def readable(feed: Path) -> str:
        return str(_as_plain_feed(feed) if is_plain else feed)

    setup, is_ours = task.setup, in_wheel or package == "slimrt"
    if not is_ours:  # it gets what changes the answers, and none of our providers, passes and threads
        setup = Setup(setup.from_bytes, (), setup.dimensions, setup.initializers, setup.external)
    if task.converted and in_wheel:  # where it goes by a name
        setup = replace(setup, from_bytes=False)
    return {
        "model": task.source(package, in_wheel),
        "setup": asdict(setup) | {"initializers": setup.initializers and readable(setup.initializers)},
        "feeds": [*map(readable, task.feeds)],
        "calls": [asdict(task.calls.get(feed, Call()) if in_wheel else Call()) for feed in task.feeds],
        "level": task.level,
        "plain": is_plain,
        "numpy_folder": str(Path(np.__file__).parents[1]),
        "table": str(task.table) if task.table and is_ours and not in_wheel else None,
        "threads": task.threads,
    }


def _as_plain_feed(path: Path) -> Path:
    """A copy of a pickled feed that can be read without numpy."""
    feed = pickle.loads(path.read_bytes())
    copy = path.with_suffix(".plain")
    copy.write_bytes(pickle.dumps({name: _encoded(value) for name, value in feed.items()}))
    return copy


def _encoded(value: Any) -> Any:
    """A tensor is its dtype, its shape and its bytes or its strings. The worker's `decoded` undoes this."""
    if isinstance(value, list):
        return [*map(_encoded, value)]
    if isinstance(value, dict):
        return {np.asarray(key).item(): np.asarray(item).item() for key, item in value.items()}
    if value is None:
        return None
    array = np.asarray(value)
    if array.dtype.kind in "OSU":
        return "string", array.shape, array.tolist()
    return array.dtype.name, array.shape, array.tobytes()


def _decoded(value: Any) -> Any:
    """Undoes the worker's `encoded`."""
    if isinstance(value, list):
        return [*map(_decoded, value)]
    if not isinstance(value, tuple):
        return value
    code, shape, data = value
    return np.array(data, object) if code == "string" else np.frombuffer(data, code).reshape(shape)


def _read_run(encoded: Sequence[Any] | None = None, **run: Any) -> Run:
    return Run(**run) if encoded is None else Run([*map(_decoded, encoded)])

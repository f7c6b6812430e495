"""Runs workloads in a worker process, and brings their outputs back."""

import pickle
import tempfile
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from slimrt_tracer.environment import IGNORE_IMPORTS, TRACE_BLOCKS, TRACE_INTO

from .processes import ONE_THREAD, WORKERS, run_python
from .selection import has_numpy

_WORKER = WORKERS / "worker.py"


@dataclass(frozen=True)
class Task:
    """A model, and feeds pickled in a scratch folder. `level` is that of optimisation, if not the default.

    The full runtime reads `table`, where a wheel has it built in.
    """

    model: Path
    feeds: tuple[Path, ...]
    level: int | None = None
    converted: Path | None = None
    table: Path | None = None
    threads: int = 1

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
    is_plain = not has_numpy(components)
    feeds = {feed: _as_plain_feed(feed) if is_plain else feed for it in tasks for feed in it.feeds}
    job = {
        "package": package,
        "tasks": [
            {
                "model": it.source(package, bool(only_path)),
                "feeds": [str(feeds[feed]) for feed in it.feeds],
                "level": it.level,
                "plain": is_plain,
                "table": str(it.table) if it.table and package == "slimrt" and not only_path else None,
                "threads": it.threads,
            }
            for it in tasks
        ],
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


def _as_plain_feed(path: Path) -> Path:
    """A copy of a pickled feed that can be read without numpy."""
    arrays = {name: np.asarray(it) for name, it in pickle.loads(path.read_bytes()).items()}
    copy = path.with_suffix(".plain")
    copy.write_bytes(
        pickle.dumps({name: (it.dtype.name, it.shape, it.tobytes()) for name, it in arrays.items()})
    )
    return copy


def _read_run(buffers: Sequence[tuple[str, Sequence[int], bytes]] | None = None, **run: Any) -> Run:
    if buffers is None:
        return Run(**run)
    return Run([np.frombuffer(data, code).reshape(shape) for code, shape, data in buffers])

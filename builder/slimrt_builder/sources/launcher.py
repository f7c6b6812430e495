"""Traces a command. Its Python may be any other, and need not have slimrt or onnxruntime."""

import importlib.util
import os
import signal
import sys
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

from slimrt_tracer import environment

from .. import console
from ..catalogue.markers import full_catalogue
from ..catalogue.source import ONNXRUNTIME_VERSION, PUBLIC_MODULES, runtime_folder
from ..cleanup import scratch_folder
from ..errors import BuildError
from .foreground import run_in_foreground
from .trace_reader import read_trace

RECORD_LIMIT = 64_000_000


def launch(
    command: Sequence[str],
    folder: Path,
    *,
    record_limit: int | None = None,
    blocks: bool = False,
    stdout_to_stderr: bool = False,
    overrides: Mapping[str, str] | None = None,
) -> tuple[int, list[Path]]:
    """The command's status, negative for a signal, and the traces of models that it added to `folder`."""
    variables = environment.lending(
        environment.untraced(os.environ) | dict(overrides or {}),
        str(runtime_folder()),
        ONNXRUNTIME_VERSION,
        if_absent=[_package_folder("coverage")] if blocks else [],
        numpy_lender=sys.executable,
    )
    variables[environment.TRACE_INTO] = str(folder.absolute())
    if record_limit is not None:
        variables[environment.RECORD_BYTES] = str(record_limit)
    if blocks:
        variables[environment.TRACE_BLOCKS] = "1"
    earlier = _traces(folder)
    status = run_in_foreground(command, variables, stdout_to_stderr=stdout_to_stderr)
    with_models, facts = [], set[str]()
    for path in sorted(_traces(folder) - earlier):
        rows = read_trace(path)
        facts.update(row.name for row in rows if row.domain == "trace")
        if any(row.domain in ("kernel", "arrays") for row in rows):
            with_models.append(path)
    _warn_of_imports_that_a_wheel_lacks(facts)
    return status, with_models


@contextmanager
def traced_command(
    command: Sequence[str],
    *,
    blocks: bool = False,
    stdout_to_stderr: bool = False,
    overrides: Mapping[str, str] | None = None,
) -> Iterator[Path]:
    """A temporary folder with the traces and recordings of a command that succeeded."""
    with scratch_folder() as folder:
        console.note(f"Tracing {console.command_line(command)}")
        status, traces = launch(
            command,
            folder,
            record_limit=RECORD_LIMIT,
            blocks=blocks,
            stdout_to_stderr=stdout_to_stderr,
            overrides={**(overrides or {}), environment.TEMPORARY: "1"},
        )
        if status:
            ending = f"was killed ({signal.strsignal(-status)})" if status < 0 else f"exited with {status}"
            raise BuildError(f"{console.command_line(command)} {ending}, so nothing was built")
        if not traces:
            raise BuildError(nothing_traced(command))
        yield folder


def nothing_traced(command: Sequence[str]) -> str:
    return (
        f"{console.command_line(command)} loaded no model that slimrt could see.\n"
        "It must create an InferenceSession of onnxruntime or slimrt. The tracer arrives through PYTHONPATH, "
        "so it misses a Python that is frozen, or started with -I, -E or -S, or given another PYTHONPATH."
    )


def imported_name(facts: Collection[str]) -> str:
    """The name that a wheel needs to stand in for the runtime in the traced programs."""
    return "onnxruntime" if "import/onnxruntime" in facts else "slimrt"


def _warn_of_imports_that_a_wheel_lacks(facts: Collection[str]) -> None:
    imported = {fact.removeprefix("import/") for fact in facts if fact.startswith("import/")}
    if {"onnxruntime", "slimrt"} <= imported:
        console.warn("the program imports both onnxruntime and slimrt, and a wheel has only one name")
    for module in sorted(imported):
        inner = module.partition(".")[2]
        is_component = f"module/{inner}" in full_catalogue()
        if (
            inner
            and not is_component
            and not any(f"{public}.".startswith(f"{inner}.") for public in PUBLIC_MODULES)
        ):
            console.warn(f"the program imports {module}, which the full runtime has but a wheel does not")


def _traces(folder: Path) -> set[Path]:
    try:
        return set(folder.glob("trace-*.csv"))
    except OSError:  # the traced processes will say so
        return set()


def _package_folder(name: str) -> str:
    spec = importlib.util.find_spec(name)
    assert spec and spec.origin, "the builder depends on it"
    return os.path.dirname(spec.origin)

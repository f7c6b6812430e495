"""Proves a wheel: beside its dependencies alone, it must give the full runtime's bits."""

import ast
import json
import shutil
import zipfile
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from importlib import metadata
from pathlib import Path

from .comparing import largest_difference, same_bits
from .console import counted
from .errors import BuildError
from .lock import Lock
from .packing.distributions import has_real_onnxruntime, installed_files, with_dependencies
from .packing.machine_code import libraries
from .processes import WORKERS
from .replay import Outcome, replay
from .selection import NATIVE_PROVIDER, requirements
from .source import parse
from .stripping import LINKED_MODULE
from .targets import PROVIDERS_VARIABLE, local_stand_in
from .traces.tracing import Reference

_COVERING = WORKERS / "covering.py"


@dataclass(frozen=True)
class Verification:
    models: int
    feeds: int
    shipped_lines: int
    lines_run: int
    # The target, if this machine cannot run its libraries.
    not_run: str = ""

    @property
    def coverage(self) -> str:
        share = self.lines_run / self.shipped_lines
        return f"That ran {share:.0%} of the wheel's {self.shipped_lines:,} lines of code."

    @property
    def summary(self) -> str:
        if not self.not_run:
            return self._result
        return (
            f"{self._result} That was with its C kernels compiled for this machine: "
            f"the libraries for {self.not_run} were built but not run."
        )

    @property
    def _result(self) -> str:
        if self.feeds:
            return f"Verified: the wheel gives the full runtime's bits on {counted(self.feeds, 'feed')}."
        checked = "loads the models" if self.models else "holds every component"
        return f"Checked but not replayed, as there are no inputs to run: the wheel imports and {checked}."


def verify(wheel: Path, lock: Lock, references: Sequence[Reference], scratch: Path) -> Verification:
    site = isolated_site(wheel, requirements(lock.components), scratch / "site")
    code = (site / lock.package / f"{LINKED_MODULE}.py").resolve()
    is_native, local = NATIVE_PROVIDER in lock.components, local_stand_in(lock.target)
    if local != lock.target:  # its Python can still be proved, with the same C compiled for this machine
        for path, content in libraries(lock.components, local).items():
            (site / lock.package / path).write_bytes(content)

    def replay_on(provider: str) -> list[int]:
        """The lines that ran."""
        lines_file = scratch / f"lines-{provider}.json"
        coverage = str(metadata.distribution("coverage").locate_file(""))
        outcomes = replay(
            lock.package,
            [reference.task for reference in references],
            scratch,
            only_path=[site],
            components=lock.components,
            launcher=[_COVERING, coverage, code, lines_file],
            environment={PROVIDERS_VARIABLE: provider},
        )
        for reference, outcome in zip(references, outcomes):
            require_same("the wheel", expected_on(provider, reference), outcome)
        return list(json.loads(lines_file.read_bytes()))

    with ThreadPoolExecutor() as pool:
        ran = list(pool.map(replay_on, providers_of(lock)))
    statements = {it.lineno for it in ast.walk(parse(code.read_bytes())) if isinstance(it, ast.stmt)}
    feeds = sum(len(reference.outputs) for reference in references)
    not_run = lock.target if is_native and local != lock.target else ""
    return Verification(len(references), feeds, len(statements), len(statements & set().union(*ran)), not_run)


def providers_of(lock: Lock) -> list[str]:
    return ["native"] * (NATIVE_PROVIDER in lock.components) + ["numpy"] * (not lock.no_numpy)


def expected_on(provider: str, reference: Reference) -> Reference:
    if provider != "numpy" or not reference.fallback:
        return reference
    expected = tuple(run.outputs for run in reference.fallback.runs)
    return replace(reference, name=f"{reference.name}, on numpy,", outputs=expected)


def require_same(subject: str, reference: Reference, outcome: Outcome) -> None:
    failure = f"{subject} failed verification on {reference.name}"
    if outcome.error is not None:
        raise BuildError(f"{failure}: {outcome.error}")
    for label, expected, run in zip(reference.labels, reference.outputs, outcome.runs):
        if run.error is not None:
            raise BuildError(f"{failure} with {label}: {run.error}")
        if not same_bits(run.outputs, expected):
            gap = largest_difference(run.outputs, expected)
            raise BuildError(
                f"{failure} with {label}: its outputs are up to {gap:.3g} from the full runtime's"
            )


def isolated_site(wheel: Path, dependencies: Iterable[str], site: Path) -> Path:
    """A folder that holds the wheel and this environment's copy of its dependencies, and nothing else."""
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(site)
    for distribution in with_dependencies(dependencies):
        for name in {path.parts[0] for path in installed_files(distribution)}:
            source = Path(str(distribution.locate_file(name)))
            try:
                (site / name).symlink_to(source, source.is_dir())
            except OSError:  # Windows allows links only with a privilege
                (shutil.copytree if source.is_dir() else shutil.copy)(source, site / name)
    return site


def compare_with_onnxruntime(references: Sequence[Reference], scratch: Path) -> list[str]:
    """How far each model's answers are from onnxruntime's. This informs; it never fails a build."""
    references = [reference for reference in references if reference.outputs]
    if not references or not has_real_onnxruntime():
        return []
    try:
        outcomes = replay("onnxruntime", [reference.task for reference in references], scratch)
    except BuildError as error:
        return [f"Not compared with onnxruntime: {error}"]
    lines = []
    for reference, outcome in zip(references, outcomes):
        if error_text := outcome.error or next((run.error for run in outcome.runs if run.error), None):
            lines.append(f"onnxruntime cannot run {reference.name}: {error_text.splitlines()[0]}")
        else:
            gap = largest_difference([run.outputs for run in outcome.runs], list(reference.outputs))
            lines.append(f"Largest difference from onnxruntime on {reference.name}: {gap:.2g}")
    return lines

"""Proves a wheel: beside its dependencies alone, it must give the full runtime's bits."""

import ast
import json
import shutil
import zipfile
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, replace
from importlib import metadata
from pathlib import Path

from ..catalogue.components import NATIVE_PROVIDER
from ..catalogue.selection import has_numpy, requirements
from ..catalogue.source import parse
from ..console import counted
from ..errors import BuildError
from ..link.linker import LINKED_MODULE
from ..link.machine_code import runnable_here
from ..link.package import library_files
from ..lock import Lock
from ..outputs.distributions import installed_files, with_dependencies
from ..processes import WORKERS
from ..sources.references import SEEDED, SEEDED_ADVICE, Reference
from ..sources.replay import Outcome, replay
from ..sources.workloads import Call
from ..targets import PROVIDERS_VARIABLE
from .comparison import largest_difference, same_bits

_LINE_COVERAGE = WORKERS / "line_coverage.py"


@dataclass(frozen=True)
class Verification:
    models: int
    feeds: int
    shipped_lines: int
    lines_run: int
    # The target or the instruction sets, if this machine cannot run its libraries.
    not_run: str = ""

    @property
    def coverage(self) -> str:
        share = self.lines_run / self.shipped_lines
        return f"That ran {share:.0%} of the wheel's {self.shipped_lines:,} lines of code."

    @property
    def summary(self) -> str:
        return self.summary_of("wheel")

    def summary_of(self, product: str) -> str:
        if not self.not_run:
            return self._result(product)
        return (
            f"{self._result(product)} That was with its C kernels compiled for this machine: "
            f"the libraries for {self.not_run} were built but not run."
        )

    def _result(self, product: str) -> str:
        if self.feeds:
            return f"Verified: the {product} gives the full runtime's bits on {counted(self.feeds, 'feed')}."
        checked = "loads the models" if self.models else "holds every component"
        return (
            f"Checked but not replayed, as there are no inputs to run: the {product} imports and {checked}."
        )


def verify(wheel: Path, lock: Lock, references: Sequence[Reference], scratch: Path) -> Verification:
    site = isolated_site(wheel, requirements(lock.components), scratch / "site")
    code = (site / lock.package / f"{LINKED_MODULE}.py").resolve()
    local, not_run = runnable_here(lock), ""
    if NATIVE_PROVIDER in lock.components and local != lock.for_target(lock.target):
        not_run = lock.target if local.target != lock.target else ",".join(lock.instruction_sets)
        # Its Python can still be proved, with the same C compiled for this machine.
        for path, content in library_files(local).items():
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
            launcher=[_LINE_COVERAGE, coverage, code, lines_file],
            environment={PROVIDERS_VARIABLE: provider},
        )
        for reference, outcome in zip(references, outcomes):
            require_same("the wheel", expected_on(provider, reference), outcome)
        return list(json.loads(lines_file.read_bytes()))

    with ThreadPoolExecutor() as pool:
        ran = list(pool.map(replay_on, providers_of(lock)))
    statements = {node.lineno for node in ast.walk(parse(code.read_bytes())) if isinstance(node, ast.stmt)}
    feeds = sum(len(reference.outputs) for reference in references)
    return Verification(len(references), feeds, len(statements), len(statements & set().union(*ran)), not_run)


def providers_of(lock: Lock) -> list[str]:
    if NATIVE_PROVIDER not in lock.components:
        return ["numpy"]
    return ["native", "numpy"] if has_numpy(lock.components) else ["native"]


def expected_on(provider: str, reference: Reference) -> Reference:
    """The reference with the outputs that a wheel must give on this provider, as each run asks for them."""
    if provider == "numpy" and reference.fallback:
        on_numpy = tuple(run.outputs for run in reference.fallback.runs)
        reference = replace(reference, name=f"{reference.name}, on numpy,", outputs=on_numpy)
    asked = []
    for feed, outputs in zip(reference.task.feeds, reference.outputs):
        by_name = dict(zip(reference.output_names, outputs))
        names = reference.task.calls.get(feed, Call()).outputs
        asked.append([by_name.get(name) for name in names] if names else outputs)
    return replace(reference, outputs=tuple(asked))


def require_same(subject: str, reference: Reference, outcome: Outcome) -> None:
    failure = f"{subject} failed verification on {reference.name}"
    if outcome.error is not None:
        raise BuildError(f"{failure}: {outcome.error}")
    for label, expected, run in zip(reference.labels, reference.outputs, outcome.runs):
        if run.error is not None and label == SEEDED:
            raise BuildError(f"{reference.name} rejected {SEEDED}: {run.error}\n{SEEDED_ADVICE}")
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
            with suppress(OSError):  # Windows allows links only with a privilege
                (site / name).symlink_to(source, source.is_dir())
            if not (site / name).exists():  # and Wine reports success, but makes none
                (shutil.copytree if source.is_dir() else shutil.copy)(source, site / name)
    return site

"""Runs a bundle in an interpreter that sees nothing else."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from importlib import metadata
from pathlib import Path

from packaging.version import Version

from .. import console
from ..console import counted
from ..errors import BuildError
from ..link.machine_code import runnable_here
from ..lock import Lock
from ..outputs.bundle.packages import Package
from ..outputs.bundle.platforms import THIS_PYTHON, Destination, runs_here
from ..outputs.bundle.writer import Bundle
from ..outputs.folder import write_tree
from ..sources.references import Reference
from ..sources.replay import Outcome, replay
from ..targets import PROVIDERS_VARIABLE
from .comparison import largest_difference, same_bits
from .wheel import expected_on, providers_of, require_same

# Feeds travel as pickles, and older versions cannot read numpy 2's.
_READS_ANY_PICKLE = Version("1.26.1")


def verify_bundle(bundle: Bundle, lock: Lock, references: Sequence[Reference], scratch: Path) -> Bundle:
    """The bundle with its verdict. Raises if it runs here and gives the wrong bits."""
    if reason := _obstacle(bundle.packages, bundle.destination):
        return replace(bundle, verdict=f"The bundle was not run: {reason}.")
    if runnable_here(lock).instruction_sets != lock.instruction_sets and lock.target != "any":
        return replace(bundle, verdict="The bundle was not run: this CPU has none of its instruction sets.")
    with console.step("Verifying the bundle"):
        return replace(
            bundle, verified=True, verdict=_prove(bundle.files, bundle.packages, lock, references, scratch)
        )


def _obstacle(packages: Sequence[Package], destination: Destination) -> str | None:
    """Why this machine cannot run the bundle, if it cannot."""
    if not all(runs_here(package.tags) for package in packages):
        return f"it is for {destination}, which this Python {THIS_PYTHON} on this machine cannot run"
    for numpy in (package for package in packages if package.name == "numpy"):
        if Version(numpy.version) < _READS_ANY_PICKLE and Version(metadata.version("numpy")).major > 1:
            return f"numpy 2 cannot pass feeds to its numpy {numpy.version}; build where that is installed"
    return None


def _prove(
    files: Mapping[str, bytes],
    uncut: Sequence[Package],
    lock: Lock,
    references: Sequence[Reference],
    scratch: Path,
) -> str:
    """Raise unless the bundle gives the right bits, and otherwise say what was shown."""
    providers = providers_of(lock)
    expected = [expected_on(provider, reference) for provider in providers for reference in references]

    def run(site: Path, content: Mapping[str, bytes]) -> list[Outcome]:
        write_tree(site, content)
        return [
            outcome
            for provider in providers
            for outcome in replay(
                lock.package,
                [reference.task for reference in references],
                scratch,
                only_path=[site],
                components=lock.components,
                environment={PROVIDERS_VARIABLE: provider},
            )
        ]

    try:
        outcomes = run(scratch / "bundle", files)
    except BuildError as error:
        raise BuildError(f"the bundle failed verification: {error}") from None
    outputs, full_outputs = _outputs(outcomes), [list(reference.outputs) for reference in expected]
    feeds = sum(len(reference.outputs) for reference in references)
    verdict = f"Verified: the bundle alone gives the full runtime's bits on {counted(feeds, 'feed')}."
    if not same_bits(outputs, full_outputs):
        # Another build of numpy rounds differently, so the cut is judged against the same numpy, uncut.
        whole = run(
            scratch / "uncut", {path: file for package in uncut for path, file in package.files.items()}
        )
        expected = [
            replace(reference, outputs=tuple(found)) for reference, found in zip(expected, _outputs(whole))
        ]
        verdict = (
            f"Verified: on {counted(feeds, 'feed')}, the bundle alone gives the same bits as with its numpy "
            f"uncut. Largest difference from the installed numpy: "
            f"{largest_difference(outputs, full_outputs):.2g}"
        )
    for reference, outcome in zip(expected, outcomes):
        require_same("the bundle", reference, outcome)
    return verdict if feeds else "Checked but not replayed, as there are no inputs: the bundle imports alone."


def _outputs(outcomes: Sequence[Outcome]) -> list[list[Sequence[object]]]:
    return [[run.outputs for run in outcome.runs] for outcome in outcomes]

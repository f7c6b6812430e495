"""Runs a bundle in an interpreter that sees nothing else."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from importlib import metadata
from pathlib import Path

from packaging.version import Version

from ..comparing import largest_difference, same_bits
from ..console import counted
from ..errors import BuildError
from ..lock import Lock
from ..output import write_tree
from ..replay import Outcome, replay
from ..targets import PROVIDERS_VARIABLE
from ..traces.tracing import Reference
from ..verify import expected_on, providers_of, require_same
from .packages import Package
from .platforms import THIS_PYTHON, Destination, runs_here

# Feeds travel as pickles, and older versions cannot read numpy 2's.
_READS_ANY_PICKLE = Version("1.26.1")


def obstacle(packages: Sequence[Package], destination: Destination) -> str | None:
    """Why this machine cannot run the bundle, if it cannot."""
    if not all(runs_here(it.tags) for it in packages):
        return f"it is for {destination}, which this Python {THIS_PYTHON} on this machine cannot run"
    for numpy in (it for it in packages if it.name == "numpy"):
        if Version(numpy.version) < _READS_ANY_PICKLE and Version(metadata.version("numpy")).major > 1:
            return f"numpy 2 cannot pass feeds to its numpy {numpy.version}; build where that is installed"
    return None


def prove(
    files: Mapping[str, bytes],
    uncut: Sequence[Package],
    lock: Lock,
    references: Sequence[Reference],
    scratch: Path,
) -> str:
    """Raise unless the bundle gives the right bits, and otherwise say what was shown."""
    providers = providers_of(lock)
    expected = [expected_on(provider, it) for provider in providers for it in references]

    def run(site: Path, content: Mapping[str, bytes]) -> list[Outcome]:
        write_tree(site, content)
        return [
            outcome
            for provider in providers
            for outcome in replay(
                lock.package,
                [it.task for it in references],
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
    outputs, full_outputs = _outputs(outcomes), [list(it.outputs) for it in expected]
    feeds = sum(len(it.outputs) for it in references)
    verdict = f"Verified: the bundle alone gives the full runtime's bits on {counted(feeds, 'feed')}."
    if not same_bits(outputs, full_outputs):
        # Another build of numpy rounds differently, so the cut is judged against the same numpy, uncut.
        whole = run(scratch / "uncut", {path: it for package in uncut for path, it in package.files.items()})
        expected = [replace(it, outputs=tuple(found)) for it, found in zip(expected, _outputs(whole))]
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

"""Proves the wheels of a build for several targets."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from ..lock import Lock
from ..sources.references import Reference
from ..targets import local_stand_in
from .wheel import Verification, verify


def verify_wheels(
    wheels: Mapping[str, Path], lock: Lock, references: Sequence[Reference], scratch: Path
) -> Verification:
    """Native wheels differ only in their libraries, so one of them and the pure one have all the Python."""
    verification = verify(wheels[lock.target], lock, references, scratch)
    others = [target for target in lock.other_targets if wheels[target] != wheels[lock.target]]
    if "any" in others:
        (scratch / "pure").mkdir()
        verify(wheels["any"], lock.for_target("any"), references, scratch / "pure")
    not_run = [verification.not_run, *(target for target in others if local_stand_in(target) != target)]
    return replace(verification, not_run=", ".join(filter(None, not_run)))

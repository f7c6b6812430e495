"""Works out which stored inputs are for which model."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from .feeds import files_of, needs_signature, read_feed
from .signature import Mismatch, read_signature
from .workloads import FileGroup, StoredFeed, Workload


def offer_inputs(workloads: Sequence[Workload], inputs: Sequence[Path]) -> list[Workload]:
    """Add `inputs` to each model that was not recorded. Each file must fit at least one."""
    offered = [
        workload
        if workload.recorded_as
        else replace(workload, feeds=(*workload.feeds, *_as_feeds(inputs, workload.model)))
        for workload in workloads
    ]
    return _without_mismatches(offered) if len(offered) > 1 else offered


def _as_feeds(inputs: Sequence[Path], model: Path) -> list[StoredFeed]:
    """A .pb file holds one value, so for a model with more inputs, those of one folder are one feed."""
    values = [path for path in dict.fromkeys(inputs) if path.suffix.lower() == ".pb"]
    if len(values) < 2 or len(read_signature(model).inputs) < 2:
        return list(inputs)
    by_folder: dict[Path, list[Path]] = {}
    for path in values:
        by_folder.setdefault(path.parent, []).append(path)
    groups = [FileGroup(tuple(files)) for files in by_folder.values()]
    return [*(path for path in inputs if path.suffix.lower() != ".pb"), *groups]


def _without_mismatches(workloads: Sequence[Workload]) -> list[Workload]:
    """A feed that cannot even be read for a model is not run on it. Running judges the others."""
    accepted: set[Path] = set()
    refusals: dict[Path, Mismatch] = {}

    def fits(feed: StoredFeed, model: Path) -> bool:
        try:
            if needs_signature(feed):
                read_feed(feed, model)
        except Mismatch as mismatch:
            for path in files_of(feed):
                refusals.setdefault(path, mismatch)
            return False
        accepted.update(files_of(feed))
        return True

    fitted = [
        replace(workload, feeds=tuple(feed for feed in workload.feeds if fits(feed, workload.model)))
        for workload in workloads
    ]
    for path, mismatch in refusals.items():
        if path not in accepted:
            raise mismatch
    return fitted

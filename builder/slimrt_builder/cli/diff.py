"""Compare two builds, lock files, wheels or traces by the components that they ship."""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING, Any

from .. import console
from .arguments import add_json

if TYPE_CHECKING:
    from ..report.records import Record


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("before", type=Path, metavar="A", help="a build's folder, a wheel or any SOURCE")
    parser.add_argument("after", type=Path, metavar="B", help="another, of the same kind or not")
    parser.add_argument("--exit-code", action="store_true", help="exit with 1 if they differ")
    add_json(parser)


def run(arguments: argparse.Namespace) -> int:
    from ..report.records import read_pair

    before, after = read_pair(arguments.before, arguments.after)
    added, removed = (
        sorted(after.components - before.components),
        sorted(before.components - after.components),
    )
    old, new = _properties(before), _properties(after)
    changed = {key: [old[key], new[key]] for key in old if key in new and old[key] != new[key]}
    is_same = not (added or removed or changed)
    if arguments.json:
        console.show_json({"same": is_same, "added": added, "removed": removed, "changed": changed})
    else:
        for sign, record, components in ("-", before, removed), ("+", after, added):
            for component in components:
                models = ", ".join(record.models(component))
                console.show(f"{sign} {component}" + (f"  ({models})" if models else ""))
        for key, (was, now) in changed.items():
            console.show(f"{key.replace('_', ' ')}: {was} -> {now}")
        shared = console.counted(len(before.components & after.components), "component")
        console.show(
            f"No difference: {shared}."
            if is_same
            else f"{len(added)} added, {len(removed)} removed, {shared} in both."
        )
    return int(arguments.exit_code and not is_same)


def _properties(record: "Record") -> dict[str, Any]:
    """What else a record knows. Only what both sides know is compared."""
    lock, wheel = record.lock, record.wheel
    known: dict[str, Any] = {}
    if record.is_locked:
        known |= lock.choices | {"keep": sorted(lock.keep)}
    if lock.granularity == "block":
        known["traced_lines"] = sum(map(len, lock.lines.ran.values()))
    if wheel:
        known |= {"name": wheel.name, "version": wheel.version, "requires": list(wheel.requires)}
        known["wheel_bytes"] = wheel.path.stat().st_size
    return known

"""`slimrt report` on the zoo's models, for each way of shipping them."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from .deployments import OURS, export, run_module, slimrt

KINDS = ("pure wheel", "native wheel", "no numpy")
# Three models with little in common: a detector, a classifier and a transformer.
TRIO = ("ppocr-det", "ppocr-cls", "minilm")


def measure_zoo(scratch: Path) -> dict[str, Any]:
    """By kind: the sizes for each model alone, for the trio together, and of the full runtime."""
    names = [line.split()[0] for line in run_module("scripts.zoo.zoo", "list").splitlines()]
    with ThreadPoolExecutor(2) as pool:
        folders = dict(zip(names, pool.map(lambda name: export(name, scratch), names)))
        return dict(zip(KINDS, pool.map(lambda kind: _measure(kind, folders), KINDS)))


def _measure(kind: str, folders: dict[str, Path]) -> list[dict[str, Any]]:
    others = [folder for name, folder in folders.items() if name not in TRIO]
    if "--no-numpy" in OURS[kind]:
        verdicts = slimrt("check", *others)["models"]
        others = [folder for folder, verdict in zip(others, verdicts) if verdict["no_numpy"]]
    trio = slimrt("report", *(folders[name] for name in TRIO), *OURS[kind])
    alone = [*slimrt("report", *others, *OURS[kind])["workloads"], *trio["workloads"]]
    for row in alone:
        del row["component_ids"]
    together, full = trio["together"] | {"build": " + ".join(TRIO)}, trio["full"] | {"build": "full runtime"}
    return [*sorted(alone, key=lambda row: row["build"]), together, full]

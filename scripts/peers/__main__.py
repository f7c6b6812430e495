"""Measure slimrt beside other runtimes, on Linux, and write the results into the builder and the docs."""

import argparse
import tempfile
from dataclasses import asdict
from pathlib import Path
from typing import Any

from slimrt_builder import console
from slimrt_builder.errors import BuildError

from . import pages
from .deployments import FEED, bare_python, build_ours, export, install_peers
from .generated_code import generate
from .racing import race, stage_feed
from .sizing import measure_zoo


def measure_race(name: str, rounds: int, kept: Path, scratch: Path) -> dict[str, Any]:
    workload = export(name, scratch)
    with console.step("Installing the peers"):
        deployments = install_peers(kept, workload / "model.onnx")
        if name == "magika":  # probe.py knows the generated function's output only for this
            deployments.append(generate(kept, workload, scratch))
    with console.step(f"Building for {name}"):
        deployments += build_ours(scratch, workload)
    with console.step(f"Racing {len(deployments)} deployments"):
        python, feed = bare_python(scratch / "python"), stage_feed(workload / FEED, scratch / "feed")
        return asdict(race(name, deployments, python, feed, rounds))


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m scripts.peers", description=__doc__)
    parser.add_argument(
        "--only",
        choices=("race", "zoo", "pages"),
        help="race: against the peers; zoo: sizes for each model; pages: measure nothing, and write the docs",
    )
    parser.add_argument("--model", default="magika", metavar="NAME", help="a zoo model, for the race")
    parser.add_argument("--rounds", type=int, default=5, choices=range(1, 100), metavar="N")
    parser.add_argument(
        "--peers",
        type=Path,
        default=pages.ROOT / ".venv/peers",
        metavar="DIR",
        help="where the peers stay installed; delete it to measure their newest releases",
    )
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="slimrt-") as temporary:
        scratch = Path(temporary)
        if arguments.only in (None, "race"):
            pages.store("race", measure_race(arguments.model, arguments.rounds, arguments.peers, scratch))
        if arguments.only in (None, "zoo"):
            with console.step("Sizing the zoo"):
                pages.store("zoo", measure_zoo(scratch))
    pages.write()


if __name__ == "__main__":
    try:
        main()
    except BuildError as error:
        raise SystemExit(f"error: {error}") from None

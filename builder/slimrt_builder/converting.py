"""Turns models into .slim files."""

import json
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from .processes import ONE_THREAD, WORKERS, run_python

# "extended" takes in the layout passes too, so that the file holds what a default session would run.
LEVELS = {"basic": 1, "extended": 99}
_CONVERTER = WORKERS / "converter.py"
_SLIM_MARK = b'{"__metadata__":{"slimrt":'


class ProviderChoice(NamedTuple):
    """`name` is a built-in provider's, or `module:attribute`."""

    name: str
    options: Mapping[str, str]


def is_converted(model: Path) -> bool:
    with model.open("rb") as file:
        return file.read(64).startswith(_SLIM_MARK, 8)


def convert(
    targets: Mapping[Path, Path],
    level: str = "extended",
    providers: Sequence[ProviderChoice] = (),
    environment: Mapping[str, str] | None = None,
) -> None:
    """Write each model to its target."""
    if not targets:
        return
    job = {
        "models": [[str(model), str(target)] for model, target in targets.items()],
        "level": LEVELS[level],
        "providers": providers,
    }
    with tempfile.TemporaryDirectory(prefix="slimrt-") as scratch:
        job_file = Path(scratch, "job.json")
        job_file.write_text(json.dumps(job))
        run_python("convert", ["-P", _CONVERTER, job_file], Path.cwd(), {**ONE_THREAD, **(environment or {})})

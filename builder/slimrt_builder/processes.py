"""The one way in which the builder runs its own Python in another process."""

import json
import os
import signal
import subprocess
import sys
import tempfile
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from slimrt_tracer.environment import untraced

from .cleanup import process_group, scratch_folder
from .errors import BuildError
from .workers import full_runtime
from .workers.watchdog import GRACE_SECONDS

WORKERS = Path(__file__).with_name("workers")

THREAD_VARIABLES = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")
# Bits change with the number of threads, so whatever must be repeatable gets one.
ONE_THREAD = dict.fromkeys(THREAD_VARIABLES, "1")


def cache_folder() -> Path:
    """For packages that took a process long to fetch or compile."""
    folder = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "slimrt").absolute()
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder


def run_python(
    purpose: str,
    arguments: Sequence[str | Path],
    cwd: Path,
    environment: Mapping[str, str],
    on_line: Callable[[str], None] = lambda line: None,
) -> None:
    """`purpose` completes "could not …" if the process fails. `on_line` gets what it prints, as it does."""
    inherited = untraced(os.environ)
    if "PYTHONPATH" in inherited:  # the child starts in another folder
        inherited["PYTHONPATH"] = os.pathsep.join(
            map(os.path.abspath, inherited["PYTHONPATH"].split(os.pathsep))
        )
    with (
        tempfile.TemporaryFile("w+", errors="replace") as errors,
        process_group() as group,
        subprocess.Popen(
            [sys.executable, *arguments],
            cwd=cwd,
            env=inherited | {"ORT_DISABLE_TELEMETRY": "1"} | dict(environment),
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=errors,
            text=True,
            errors="replace",
            process_group=group,
        ) as process,
    ):
        try:
            for line in process.stdout or ():
                on_line(line)
            status = process.wait()
        except KeyboardInterrupt:
            with suppress(subprocess.TimeoutExpired):  # it has been interrupted too, and is cleaning up
                process.wait(GRACE_SECONDS)
            raise
        finally:
            process.kill()
        errors.seek(0)
        last_line = errors.read().strip().rpartition("\n")[2]
    if status < 0:
        raise BuildError(f"could not {purpose}: the process was killed ({signal.strsignal(-status)})")
    if status:
        raise BuildError(f"could not {purpose}: {last_line or f'exit status {status}'}")


def call_runtime(
    purpose: str,
    function: Callable[..., object],
    *arguments: object,
    cwd: Path | None = None,
    environment: Mapping[str, str] | None = None,
    on_line: Callable[[str], None] = lambda line: None,
) -> Any:
    """What a function of `workers.full_runtime` returns in a process of its own. All travels as JSON.

    Without `cwd` it runs in an empty folder, where the runtime finds no dispatch table.
    """
    with scratch_folder() as scratch:
        job, result = scratch / "job", scratch / "result"
        job.write_text(json.dumps([function.__name__, arguments], default=os.fspath))
        run_python(
            purpose, ["-P", full_runtime.__file__, job, result], cwd or scratch, environment or {}, on_line
        )
        return json.loads(result.read_bytes())

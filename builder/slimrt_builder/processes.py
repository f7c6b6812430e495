"""The one way in which the builder runs its own Python in another process."""

import os
import signal
import subprocess
import sys
import tempfile
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from slimrt_tracer.environment import untraced

from .errors import BuildError

WORKERS = Path(__file__).with_name("workers")

THREAD_VARIABLES = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")
# Bits change with the number of threads, so whatever must be repeatable gets one.
ONE_THREAD = dict.fromkeys(THREAD_VARIABLES, "1")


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
        subprocess.Popen(
            [sys.executable, *arguments],
            cwd=cwd,
            env=inherited | {"ORT_DISABLE_TELEMETRY": "1"} | dict(environment),
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=errors,
            text=True,
            errors="replace",
        ) as process,
    ):
        try:
            for line in process.stdout or ():
                on_line(line)
            status = process.wait()
        finally:
            process.kill()
        errors.seek(0)
        last_line = errors.read().strip().rpartition("\n")[2]
    if status < 0:
        raise BuildError(f"could not {purpose}: the process was killed ({signal.strsignal(-status)})")
    if status:
        raise BuildError(f"could not {purpose}: {last_line or f'exit status {status}'}")

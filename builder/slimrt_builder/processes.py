"""The one way in which the builder runs its own Python in another process."""

import os
import signal
import subprocess
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path

from slimrt_tracer.environment import untraced

from .errors import BuildError

WORKERS = Path(__file__).with_name("workers")

THREAD_VARIABLES = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")
# Bits change with the number of threads, so whatever must be repeatable gets one.
ONE_THREAD = dict.fromkeys(THREAD_VARIABLES, "1")


def run_python(
    purpose: str, arguments: Sequence[str | Path], cwd: Path, environment: Mapping[str, str]
) -> None:
    """`purpose` completes "could not …" if the process fails."""
    inherited = untraced(os.environ)
    if "PYTHONPATH" in inherited:  # the child starts in another folder
        inherited["PYTHONPATH"] = os.pathsep.join(
            map(os.path.abspath, inherited["PYTHONPATH"].split(os.pathsep))
        )
    done = subprocess.run(
        [sys.executable, *arguments],
        cwd=cwd,
        env=inherited | {"ORT_DISABLE_TELEMETRY": "1"} | dict(environment),
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        errors="replace",
    )
    if done.returncode < 0:
        raise BuildError(
            f"could not {purpose}: the process was killed ({signal.strsignal(-done.returncode)})"
        )
    if done.returncode:
        last_line = done.stderr.strip().rpartition("\n")[2]
        raise BuildError(f"could not {purpose}: {last_line or f'exit status {done.returncode}'}")

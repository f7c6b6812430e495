"""The libraries of a native wheel: the selected C kernels, compiled for each instruction set."""

import json
import os
import tempfile
from collections.abc import Collection, Sequence
from pathlib import Path

from .. import console
from ..catalogue import CKernel, full_catalogue
from ..errors import BuildError
from ..processes import WORKERS, run_python
from ..selection import NATIVE_PROVIDER
from ..targets import PROVIDERS_VARIABLE, local_stand_in, platform_of, runtime_environment, zig_command

_COMPILER = WORKERS / "compiler.py"


def libraries(components: Collection[str], target: str) -> dict[str, bytes]:
    """By path within the package, as the runtime's `bundled.library_path` has it. A pure wheel has none."""
    if NATIVE_PROVIDER not in components:
        return {}
    kernels = [it.name for it in map(full_catalogue().get, components) if isinstance(it, CKernel)]
    names = platform_of(target).instruction_sets
    paths = _compile(f"compile the kernels for {target}", target, sorted(kernels), names)
    return {f"lib/libslimrt_{name}{path.suffix}": path.read_bytes() for name, path in zip(names, paths)}


def default_target() -> str:
    """The host if the native provider works here, and otherwise "any", with a line that says why."""
    try:
        if os.environ.get(PROVIDERS_VARIABLE) == "numpy":
            raise BuildError(f"{PROVIDERS_VARIABLE} is numpy")
        require_toolchain("host")
    except BuildError as error:
        console.note(f"Building a pure Python wheel (--target any): {error}")
        return "any"
    return "host"


def require_toolchain(target: str) -> None:
    """The full runtime would quietly fall back to numpy, and then nothing native would be traced."""
    if target != "any":
        zig_command(target)
        with console.step("Preparing the C kernels, which the first time means compiling them"):
            _compile("use the native provider", local_stand_in(target), (), ())


def _compile(
    purpose: str, target: str, kernels: Sequence[str], instruction_sets: Sequence[str]
) -> list[Path]:
    job = {
        "zig": zig_command(target),
        "system": platform_of(target).system,
        "kernels": kernels,
        "instruction_sets": instruction_sets,
    }
    with tempfile.TemporaryDirectory(prefix="slimrt-") as scratch:
        job_file, result = Path(scratch, "job"), Path(scratch, "result")
        job_file.write_text(json.dumps(job))
        run_python(purpose, ["-P", _COMPILER, job_file, result], Path.cwd(), runtime_environment(target))
        return [*map(Path, json.loads(result.read_bytes()))]

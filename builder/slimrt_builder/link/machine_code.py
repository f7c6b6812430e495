"""The library of a native wheel: the selected C kernels, for each instruction set that they gain from."""

import os
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from .. import console
from ..catalogue.components import NATIVE_PROVIDER, CKernel
from ..catalogue.selection import of_type
from ..errors import BuildError
from ..instruction_sets import CEILING_VARIABLE, sets_for
from ..lock import Lock
from ..processes import call_runtime
from ..targets import PROVIDERS_VARIABLE, local_stand_in, platform_of, runtime_environment, zig_command
from ..workers import full_runtime


def libraries(components: Collection[str], target: str, sets: Sequence[str] = ()) -> dict[str, bytes]:
    """By path within the package, as the runtime's `bundled.library_path` has it. A pure wheel has none."""
    if NATIVE_PROVIDER not in components:
        return {}
    library, _ = _compile(components, target, sets)
    return {f"lib/libslimrt{Path(library).suffix}": Path(library).read_bytes()}


def kernel_shares(lock: Lock) -> dict[str, float]:
    """Each kernel's share of the library, which is stripped, so it is judged by the object files."""
    _, objects = _compile(lock.components, lock.target, lock.instruction_sets)
    sizes = {source: [*map(os.path.getsize, paths)] for source, paths in objects.items()}
    headers = min(sizes["width"])  # which has next to no code
    code = {source: sum(max(size - headers, 0) for size in each) for source, each in sizes.items()}
    return {name: code[name] / sum(code.values()) for name in code if f"c/{name}" in lock.components}


def _compile(
    components: Collection[str], target: str, sets: Sequence[str]
) -> tuple[str, dict[str, list[str]]]:
    platform, kernels = platform_of(target), sorted(kernel.name for kernel in of_type(CKernel, components))
    library, objects = call_runtime(
        f"compile the kernels for {target}",
        full_runtime.compile_kernels,
        zig_command(target),
        platform.system,
        platform.machine,
        kernels,
        sets_for(platform.machine, sets),
        cwd=Path.cwd(),
        environment=runtime_environment(target),
    )
    return library, objects


def runnable_here(lock: Lock) -> Lock:
    """The lock, or if this machine cannot run its library, the nearest one whose library it can."""
    local = lock.for_target(local_stand_in(lock.target))
    return (
        local if not lock.instruction_sets or _best_usable_set(lock) else replace(local, instruction_sets=())
    )


def reference_environment(lock: Lock) -> dict[str, str]:
    """What makes the full runtime give the bits that the wheel, or what stands in for it, gives here."""
    best = _best_usable_set(lock) if lock.instruction_sets else ""
    return runtime_environment(lock.target) | ({CEILING_VARIABLE: best} if best else {})


def _best_usable_set(lock: Lock) -> str:
    """Of those that the build has, for this CPU. It is empty if there is none."""
    if lock.target == "any":
        return ""
    built = sets_for(platform_of("host").machine, lock.instruction_sets)
    environment = runtime_environment(lock.target)
    usable = call_runtime(
        "ask the CPU", full_runtime.usable_instruction_sets, cwd=Path.cwd(), environment=environment
    )
    return next((name for name in reversed(built) if name in usable), "")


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
            environment = runtime_environment(target)
            call_runtime(
                "use the native provider", full_runtime.load_kernels, cwd=Path.cwd(), environment=environment
            )


def with_toolchain(lock: Lock, choices: Mapping[str, Any]) -> Lock:
    """The lock with a target that can be compiled for here, which must be the chosen one if there is one."""
    if "target" in choices:
        for target in {*lock.other_targets} - {"any"}:
            zig_command(target)
        require_toolchain(lock.target)
    else:
        lock = replace(lock, target=default_target())
    machines = {platform_of(target).machine for target in lock.targets if target != "any"}
    offered = {name for machine in machines for name in sets_for(machine, ())}
    if foreign := [name for name in lock.instruction_sets if name not in offered and machines]:
        raise BuildError(f"{foreign[0]} is no instruction set of --target {','.join(lock.targets)}")
    return lock

"""The linker's product: the files of the package that a lock stands for."""

from collections.abc import Mapping
from functools import cache

from .. import console
from ..blocks.cutter import cut_modules
from ..blocks.lines import ADVICE, block_id
from ..catalogue.components import (
    DRIVER_PROVIDER,
    NATIVE_PROVIDER,
    TUNER,
    Kernel,
    Lowering,
    ShapeRule,
    Variant,
)
from ..catalogue.markers import full_catalogue
from ..catalogue.registry import generate_registry
from ..catalogue.selection import of_type, shape_rules_of
from ..catalogue.source import ONNXRUNTIME_VERSION, runtime_version
from ..errors import BuildError
from ..lock import Lock
from ..table import built_in_table
from ..targets import PLATFORMS, platform_of
from .linker import strip
from .machine_code import libraries
from .optional_modules import optional_modules

# By their paths within a folder.
Files = Mapping[str, bytes]


def public_version(lock: Lock) -> str:
    return lock.wheel_version or (ONNXRUNTIME_VERSION if lock.name == "onnxruntime" else runtime_version())


def package_files(lock: Lock) -> Files:
    """The package folder: the stripped runtime and its libraries. It works under any name."""
    return {**python_files(lock), **library_files(lock)}


def python_files(lock: Lock) -> Files:
    modules = {path: text.encode() for path, text in strip(replaced_modules(lock)).items()}
    return modules | optional_modules(lock.components)


def library_files(lock: Lock) -> Files:
    """A vendored library has no usual suffix and is not in lib/, since most projects' git ignores those."""
    compiled = libraries(lock.components, lock.target, lock.instruction_sets)
    if not lock.vendor or not compiled:
        return compiled
    platform = platform_of(lock.target)
    name = next((name for name, known in PLATFORMS.items() if known == platform), None)
    if not name:
        raise BuildError("--vendor has no name for this platform; give --target")
    return {f"kernels/{name}.slimlib".replace("/musl-", "/linux-"): content for content in compiled.values()}


def full_lock(target: str) -> Lock:
    return Lock(frozenset(full_catalogue()), target=target)


@cache
def full_package(target: str) -> Files:
    """For comparison, the full runtime is stripped in just the same way as a slim one."""
    return package_files(full_lock(target))


def warn_of_outdated_blocks(lock: Lock) -> None:
    if lock.granularity == "block" and (outdated := lock.outdated_blocks):
        console.warn(
            f"nothing is cut, as blocks were recorded against other source than this slimrt's, "
            f"such as {outdated[0]}. {ADVICE}"
        )


def replaced_modules(lock: Lock) -> dict[str, str]:
    """The modules whose source in this build is not that of the full runtime."""
    registry = generate_registry(full_catalogue(), lock.components, is_packed=True)
    replaced = {"registry": registry, "build_info": _build_info(lock)}
    replaced["providers.native.origin"] = (
        f"from .{'vendored' if lock.vendor else 'bundled'} import library_path"
    )
    # With a driver or the tuner, the machine of the day decides which branches are taken.
    is_predictable = lock.components.isdisjoint([DRIVER_PROVIDER, TUNER])
    if lock.granularity == "block" and is_predictable and not lock.outdated_blocks:
        replaced |= cut_modules(lock.lines, _kept_whole(lock))
    return replaced


def rebuild_command(lock: Lock) -> str:
    """The command that builds again from the lock file and in its folder, before any more arguments."""
    return f"slimrt build --again {lock.key}"


def _build_info(lock: Lock) -> str:
    facts = {
        "VERSION": public_version(lock),
        "REBUILD": rebuild_command(lock),
        "EMBEDDED": tuple(sorted(lock.models)),
        "DEFAULT_TABLE": "" if lock.vendor else "./engine_dispatch_table.txt",
        "DISPATCH_TABLE": None if lock.table is None else built_in_table(lock.table),
    }
    return "".join(f"{name} = {value!r}\n" for name, value in facts.items())


def _kept_whole(lock: Lock) -> set[str]:
    """No trace says which branches of a component that was added by hand are wanted, so all are."""
    # Nor need any trace have met the shapes or the machine that a table was tuned for.
    chosen = {name for record in lock.table or () for name in record.components}
    components = [
        full_catalogue()[name] for name in lock.kept_components | chosen if name in full_catalogue()
    ]
    components += [
        full_catalogue()[component.general] for component in components if isinstance(component, Variant)
    ]
    if NATIVE_PROVIDER in lock.needed:  # nor which branches numpy takes on nodes that ran natively
        components += [
            component
            for component in map(full_catalogue().get, lock.components)
            if isinstance(component, Kernel | Variant)
        ]
    # Shapes decide the branches of a lowering, and no trace need have met the node of a shape rule.
    components += of_type(Lowering, lock.components)
    components += of_type(ShapeRule, shape_rules_of(lock.kept_components | chosen))
    blocks = {block_id(component.module, component.definition) for component in components}
    guards = {
        block_id(component.module, component.guard)
        for component in components
        if isinstance(component, Variant)
    }
    return blocks | guards | lock.kept_blocks

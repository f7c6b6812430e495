"""Where a deployment's installed bytes are."""

from collections import Counter, defaultdict
from collections.abc import Container, Mapping
from dataclasses import dataclass
from pathlib import PurePath, PurePosixPath

from ..link.linker import bytes_by_module
from ..link.machine_code import kernel_shares
from ..link.package import Files, replaced_modules
from ..lock import Lock
from ..outputs.distributions import installed_files, with_dependencies
from ..outputs.wheel import wheel_members
from .treemap import Groups

_GROUP_OF_PACKAGE = {
    "providers.native": "native provider",
    "providers": "providers",
    "ops": "ops",
    "formats": "model formats",
    "passes": "passes",
    "api": "API",
    "capi": "API",
}


@dataclass(frozen=True)
class Breakdown:
    wheel: Groups
    dependencies: Groups

    def beside(self, bundled: Mapping[str, bytes], own: Container[str]) -> "Breakdown":
        """With the dependencies as a bundle has them, which are its files but for the wheel's `own`."""
        sizes = {PurePosixPath(path): len(content) for path, content in bundled.items() if path not in own}
        return Breakdown(self.wheel, _parts_of_dependencies(sizes))


def break_down(lock: Lock, package: Files) -> Breakdown:
    sizes = {
        PurePosixPath(path): file.stat().st_size
        for distribution in with_dependencies(lock.requirements)
        for path, file in installed_files(distribution).items()
        if file.is_file()
    }
    return Breakdown(_parts_of_wheel(lock, package), _parts_of_dependencies(sizes))


def _parts_of_wheel(lock: Lock, package: Files) -> Groups:
    groups: dict[str, Counter[str]] = defaultdict(Counter)
    modules = bytes_by_module(replaced_modules(lock))
    for module, size in modules.items():
        groups[_group_of(module)][module.rpartition(".")[2]] += size
    groups["core"]["imports"] -= modules.total()  # what the Python files hold besides definitions
    for name, content in wheel_members(lock, package).items():
        path = PurePosixPath(name)
        if path.suffix == ".py":
            groups["core"]["imports"] += len(content)
        elif path.parts[0].endswith(".dist-info"):
            groups["core"]["metadata"] += len(content)
        else:
            kernels = {name: round(share * len(content)) for name, share in kernel_shares(lock).items()}
            groups["machine code"].update(kernels, runner=len(content) - sum(kernels.values()))
    return groups


def _group_of(module: str) -> str:
    return next(
        (group for key, group in _GROUP_OF_PACKAGE.items() if f"{module}.".startswith(f"{key}.")), "core"
    )


def _parts_of_dependencies(sizes: Mapping[PurePosixPath, int]) -> Groups:
    groups: dict[str, Counter[str]] = defaultdict(Counter)
    for path, size in sizes.items():
        kind, part = _classify(path)
        groups[kind][part] += size
    return groups


def _classify(path: PurePath) -> tuple[str, str]:
    """What kind of file this is, and the library or subpackage that it belongs to."""
    if path.parts[0].endswith(".libs") or ".dylibs" in path.parts:
        return "bundled libraries", path.name.partition("-")[0].partition(".")[0]
    subpackage = ".".join(path.parent.parts[:2]).partition("-")[0] or path.name
    if "tests" in path.parts or path.suffix in (".pyi", ".h", ".a"):
        return "tests, stubs and headers", subpackage
    if path.suffix in (".so", ".pyd"):
        return "extensions", path.name.partition(".")[0]
    return "Python and data", subpackage

"""Finds the packages that a wheel depends on: installed here, fetched by pip, brought or compiled."""

import sys
import sysconfig
import tempfile
from collections.abc import Sequence
from importlib import metadata
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from ... import console
from ...cleanup import scratch_folder
from ...errors import BuildError
from ...processes import cache_folder, run_python
from ...recipe import Recipe
from .packages import Package, from_installation, from_wheel, tags_in
from .platforms import Destination

_NO_BLAS = ("-Dblas=none", "-Dlapack=none", "-Dallow-noblas=true")


def obtain(requires: Sequence[str], recipe: Recipe, destination: Destination, scratch: Path) -> list[Package]:
    """One package for each requirement. pip runs only for those that nothing on this machine meets."""
    wanted = {canonicalize_name(requirement.name): requirement for requirement in map(Requirement, requires)}
    pins = [*recipe.others, *([f"numpy=={recipe.numpy_version}"] if recipe.numpy_version else [])]
    for pin in map(Requirement, pins):
        if requirement := wanted.get(canonicalize_name(pin.name)):
            requirement.specifier &= pin.specifier
    found: dict[str, Package] = {}
    if "numpy" in wanted and (recipe.numpy_wheel or recipe.numpy == "no-blas"):
        wheel = Path(recipe.numpy_wheel or _without_blas(recipe.numpy_version, destination))
        found["numpy"] = _own_numpy(wheel, wanted[canonicalize_name("numpy")], destination)
    installed = {
        name: _installed(version, destination) for name, version in wanted.items() if name not in found
    }
    if all(installed.values()) and (not found or len(wanted) == 1 or _is_installed(found["numpy"])):
        return [*found.values(), *filter(None, installed.values())]
    # Together, so that pip picks versions that suit each other.
    asked = [
        f"{name}=={found[name].version}" if name in found else str(version)
        for name, version in wanted.items()
    ]
    return list(({package.name: package for package in _fetch(asked, destination, scratch)} | found).values())


def _is_installed(package: Package) -> bool:
    return metadata.version(package.name) == package.version


def _installed(requirement: Requirement, destination: Destination) -> Package | None:
    try:
        distribution = metadata.distribution(requirement.name)
    except metadata.PackageNotFoundError:
        return None
    # Unlike a wheel from an index, conda's package relies on libraries outside site-packages.
    fits = (
        (distribution.read_text("INSTALLER") or "").strip() != "conda"
        and requirement.specifier.contains(distribution.version, prereleases=True)
        and destination.takes(tags_in(distribution.read_text("WHEEL") or ""))
    )
    return from_installation(distribution) if fits else None


def _fetch(requirements: Sequence[str], destination: Destination, scratch: Path) -> list[Package]:
    folder = Path(tempfile.mkdtemp(dir=scratch))
    options = ["--only-binary=:all:", "--implementation=cp", f"--python-version={destination.version}"]
    options += [f"--abi={destination.abi}"]
    options += [f"--platform={platform}" for platform in destination.platforms]
    what = f"{' and '.join(requirements)} for {destination}"
    with console.step(f"Fetching {what}"):
        try:
            _pip(f"fetch {what}", ["download", f"--dest={folder}", *options, *requirements], scratch)
        except BuildError as error:
            raise BuildError(
                f"{error}\nTry another --numpy-version, --bundle-python or --bundle-platform, "
                "or give --numpy-wheel."
            ) from None
    return [from_wheel(wheel) for wheel in sorted(folder.glob("*.whl"))]


def _own_numpy(wheel: Path, requirement: Requirement, destination: Destination) -> Package:
    package = from_wheel(wheel)
    if package.name != "numpy" or not requirement.specifier.contains(package.version, prereleases=True):
        raise BuildError(f"{wheel} is {package.name} {package.version}, but the bundle needs {requirement}")
    if not destination.takes(package.tags, home_made=True):
        raise BuildError(
            f"{wheel} is for {min(map(str, package.tags))}, but the bundle is for {destination}; "
            "give --bundle-python or --bundle-platform to match"
        )
    return package


def _without_blas(version: str, destination: Destination) -> Path:
    """A wheel compiled on this machine, once for each version."""
    if not destination.is_like_here:
        raise BuildError(
            f"numpy can be compiled only for this Python and this machine, not for {destination}; "
            "compile it there, and give --numpy-wheel"
        )
    version = version or metadata.version("numpy")
    folder = (
        cache_folder() / f"numpy-{version}-no-blas-{sys.implementation.cache_tag}-{sysconfig.get_platform()}"
    )
    if not any(folder.glob("*.whl")):
        folder.mkdir(parents=True, exist_ok=True)
        console.note(f"numpy without BLAS takes minutes to compile. It will be kept in {folder}")
        with scratch_folder(folder) as staging, console.step(f"Compiling numpy {version}"):
            # pip's own cache tells builds of one source apart by nothing, and would mix this up with others.
            options = ["--no-deps", "--no-cache-dir", "--no-binary=numpy", f"--wheel-dir={staging}"]
            options += [f"-Csetup-args={option}" for option in _NO_BLAS]
            purpose = f"compile numpy {version}, which needs C and C++ compilers and Python's headers"
            _pip(purpose, ["wheel", *options, f"numpy=={version}"], staging)
            (built,) = staging.glob("*.whl")
            built.replace(folder / built.name)
    return min(folder.glob("*.whl"))


def _pip(purpose: str, arguments: Sequence[str], cwd: Path) -> None:
    run_python(purpose, ["-m", "pip", "--disable-pip-version-check", "--no-input", *arguments], cwd, {})

"""Makes a bundle from a verified wheel."""

from collections.abc import Collection, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from slimrt_tracer.trace_file import NUMPY_FACT

from .. import console
from ..errors import BuildError
from ..lock import Lock
from ..packing.package import pack, unpack
from ..sizes import Size, format_bytes
from ..traces.tracing import Reference
from .folders import ARCHIVE, FOLDER, LAYER_PREFIX, MARKER, check_replaceable
from .obtaining import obtain
from .packages import Package, from_wheel
from .platforms import destination_of
from .proving import obstacle, prove
from .reaching import reachable_modules
from .recipe import OPTIONAL_MODULES, Recipe
from .trimming import without_development_files, without_modules

# zlib's highest level is slow on numpy's libraries, and saves little.
_COMPRESSION = 6
_WARNING = b"slimrt made this folder, and its next build replaces all of it. Keep your own files elsewhere.\n"


@dataclass(frozen=True)
class Bundle:
    recipe: Recipe
    files: Mapping[str, bytes]
    archive: bytes
    # All but the slim wheel's own files.
    dependency_bytes: int
    left_out: Sequence[str]
    verified: bool
    verdict: str

    @property
    def outputs(self) -> dict[str, bytes]:
        """By their paths in the output folder."""
        return {f"{FOLDER}/{path}": content for path, content in self.files.items()} | {ARCHIVE: self.archive}

    @property
    def total_bytes(self) -> int:
        return sum(map(len, self.files.values()))

    @property
    def summary(self) -> list[str]:
        recipe = self.recipe
        numpy = f", with numpy {recipe.numpy_version} ({recipe.numpy})" if recipe.numpy_version else ""
        lines = [
            f"The closure is the bundle's. {FOLDER}/ holds {format_bytes(self.total_bytes)} "
            f"for Python {recipe.python} on {recipe.platform}{numpy}. "
            f"{ARCHIVE}, an AWS Lambda layer, is {format_bytes(len(self.archive))}."
        ]
        if self.left_out:
            lines.append(f"Left out of numpy: {', '.join(self.left_out)}. --numpy-module NAME keeps one.")
        return [*lines, self.verdict]

    def applied_to(self, sizes: Mapping[str, Size]) -> dict[str, Size]:
        """Every build as it would be beside these dependencies, so that they are compared like with like."""
        saved = sizes["slim"].dependency_bytes - self.dependency_bytes
        return {name: replace(it, dependency_bytes=it.dependency_bytes - saved) for name, it in sizes.items()}

    def to_json(self, folder: Path) -> dict[str, Any]:
        return {
            "folder": str(folder / FOLDER),
            "zip": str(folder / ARCHIVE),
            "bytes": self.total_bytes,
            "zip_bytes": len(self.archive),
            "left_out": self.left_out,
            "verified": self.verified,
            "recipe": self.recipe.to_table(),
        }


def check_early(recipe: Recipe, folder: Path) -> None:
    """What can be refused before the long steps."""
    check_replaceable(folder)
    if recipe.numpy_wheel and not Path(recipe.numpy_wheel).is_file():
        raise BuildError(
            f"the bundle's numpy is to be {recipe.numpy_wheel}; say where that is with --numpy-wheel"
        )


def make_bundle(
    recipe: Recipe,
    wheel: Path,
    lock: Lock,
    facts: Collection[str],
    references: Sequence[Reference],
    scratch: Path,
) -> Bundle:
    """`facts` are those of the merged trace."""
    runtime = from_wheel(wheel)
    destination = destination_of(runtime.tags, recipe.python, recipe.platform)
    if recipe.numpy == "no-blas" and lock.target == "any":
        console.warn(
            "a pure wheel multiplies matrices with numpy, which is slow without BLAS; give --target host"
        )
    dependencies = obtain(runtime.requires, recipe, destination, scratch)
    versions = {it.name: it.version for it in dependencies}
    imported = {it for it in OPTIONAL_MODULES if it in recipe.numpy_modules or NUMPY_FACT + it in facts}
    recipe = replace(
        recipe,
        python=destination.python,
        platform=destination.platform,
        numpy_version=versions.pop("numpy", ""),
        numpy_wheel=Path(recipe.numpy_wheel).name,
        numpy_modules=tuple(sorted(imported)),
        others=tuple(sorted(map("==".join, versions.items()))),
    )
    packages = [runtime, *dependencies]
    with console.step("Bundling"), ThreadPoolExecutor() as background:
        files, left_out = _dependency_files(dependencies, runtime, recipe)
        files[MARKER] = _WARNING
        dependency_bytes = sum(map(len, files.values()))
        files |= unpack(wheel)
        layer = {LAYER_PREFIX + path: content for path, content in files.items()}
        archive = background.submit(pack, layer, _COMPRESSION)
        reason = obstacle(packages, destination)
        verdict = (
            f"The bundle was not run: {reason}."
            if reason
            else prove(files, packages, lock, references, scratch)
        )
        return Bundle(recipe, files, archive.result(), dependency_bytes, left_out, not reason, verdict)


def _dependency_files(
    dependencies: Sequence[Package], runtime: Package, recipe: Recipe
) -> tuple[dict[str, bytes], list[str]]:
    """With numpy cut to the recipe's level; and the modules that it lost."""
    files: dict[str, bytes] = {}
    left_out: list[str] = []
    for package in dependencies:
        if package.name == "numpy":
            kept = without_development_files(package.files)
            if recipe.numpy != "whole":
                code = [content for path, content in runtime.files.items() if path.endswith(".py")]
                needed = reachable_modules(kept, code, recipe.numpy_modules)
                left_out = [name for name in OPTIONAL_MODULES if name not in needed]
            package = Package(without_modules(kept, left_out))
        files |= package.with_record()
    return files, left_out

"""Makes a bundle from a verified wheel."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from slimrt_tracer.trace_file import NUMPY_FACT

from ... import console
from ...console import format_bytes
from ...errors import BuildError
from ...link.package import rebuild_command
from ...lock import Lock
from ...recipe import OPTIONAL_MODULES, Recipe
from ..wheel import pack, unpack
from .dependencies import obtain
from .numpy_files import without_development_files, without_modules
from .numpy_imports import reachable_modules
from .ownership import ARCHIVE, FOLDER, LAYER_PREFIX, MARKER, replaceable_bundle
from .packages import Package, from_wheel
from .platforms import Destination, destination_of

# zlib's highest level is slow on numpy's libraries, and saves little.
_COMPRESSION = 6
# What AWS Lambda allows a function and its layers together, unzipped, and a zip that does not come from S3.
_LAMBDA_BYTES, _LAMBDA_UPLOAD_BYTES = 250 * 2**20, 50 * 2**20
_NOTICE = b"slimrt made this folder. Its next build replaces what it put here, and no other file.\n"


@dataclass(frozen=True)
class Bundle:
    recipe: Recipe
    files: Mapping[str, bytes]
    archive: bytes
    # All but the slim wheel's own files.
    dependency_bytes: int
    left_out: Sequence[str]
    destination: Destination
    # The wheel and its dependencies, uncut.
    packages: Sequence[Package]
    # What `verify_bundle` found.
    verified: bool = False
    verdict: str = ""

    @property
    def outputs(self) -> dict[str, bytes]:
        """By their paths in the output folder."""
        return {f"{FOLDER}/{path}": content for path, content in self.files.items()} | {ARCHIVE: self.archive}

    @property
    def own_paths(self) -> Collection[str]:
        """Those of the slim wheel's files."""
        return self.packages[0].with_record().keys()

    @property
    def total_bytes(self) -> int:
        return sum(map(len, self.files.values()))

    @property
    def is_layer(self) -> bool:
        return self.destination.is_like_lambda and self.total_bytes <= _LAMBDA_BYTES

    @property
    def _archive_summary(self) -> str:
        size = format_bytes(len(self.archive))
        if not self.is_layer:
            return f"{ARCHIVE} is {size}."
        upload = ", so upload it through S3" if len(self.archive) > _LAMBDA_UPLOAD_BYTES else ""
        room = format_bytes(_LAMBDA_BYTES - self.total_bytes)
        return f"{ARCHIVE}, an AWS Lambda layer, is {size}{upload}. It leaves {room} for the function."

    @property
    def summary(self) -> list[str]:
        recipe = self.recipe
        numpy = f", with numpy {recipe.numpy_version} ({recipe.numpy})" if recipe.numpy_version else ""
        lines = [
            f"The closure is the bundle's. {FOLDER}/ holds {format_bytes(self.total_bytes)} "
            f"for Python {recipe.python} on {recipe.platform}{numpy}. "
            f"{self._archive_summary}"
        ]
        if self.left_out:
            lines.append(f"Left out of numpy: {', '.join(self.left_out)}. --numpy-module NAME keeps one.")
        return [*lines, self.verdict]

    def to_json(self, folder: Path) -> dict[str, Any]:
        return {
            "folder": str(folder / FOLDER),
            "zip": str(folder / ARCHIVE),
            "bytes": self.total_bytes,
            "zip_bytes": len(self.archive),
            "lambda_layer": self.is_layer,
            "left_out": self.left_out,
            "verified": self.verified,
            "recipe": self.recipe.to_table(),
        }


def check_early(recipe: Recipe, lock: Lock, folder: Path) -> None:
    """What can be refused before the long steps."""
    if lock.other_targets:
        raise BuildError("a bundle is for one platform; give one --target, or --no-bundle")
    replaceable_bundle(folder)
    if recipe.numpy_wheel and not Path(recipe.numpy_wheel).is_file():
        raise BuildError(
            f"the bundle's numpy is to be {recipe.numpy_wheel}; say where that is with --numpy-wheel"
        )


def make_bundle(recipe: Recipe, wheel: Path, lock: Lock, facts: Collection[str], scratch: Path) -> Bundle:
    """`facts` are those of the merged trace."""
    runtime = from_wheel(wheel)
    destination = destination_of(runtime.tags, recipe.python, recipe.platform)
    if recipe.numpy == "no-blas" and lock.target == "any":
        console.warn(
            "a pure wheel multiplies matrices with numpy, which is slow without BLAS; give --target host"
        )
    dependencies = obtain(runtime.requires, recipe, destination, scratch)
    versions = {dependency.name: dependency.version for dependency in dependencies}
    imported = {
        module
        for module in OPTIONAL_MODULES
        if module in recipe.numpy_modules or NUMPY_FACT + module in facts
    }
    recipe = replace(
        recipe,
        python=destination.python,
        platform=destination.platform,
        numpy_version=versions.pop("numpy", ""),
        numpy_wheel=Path(recipe.numpy_wheel).name,
        numpy_modules=tuple(sorted(imported)),
        others=tuple(sorted(map("==".join, versions.items()))),
    )
    with console.step("Bundling"):
        files, left_out = _dependency_files(dependencies, runtime, recipe, rebuild_command(lock))
        files[MARKER] = _NOTICE
        dependency_bytes = sum(map(len, files.values()))
        files |= unpack(wheel)
        layer = {LAYER_PREFIX + path: content for path, content in files.items()}
        archive = pack(layer, _COMPRESSION)
    bundle = Bundle(recipe, files, archive, dependency_bytes, left_out, destination, [runtime, *dependencies])
    if destination.is_like_lambda and not bundle.is_layer:
        console.warn(
            f"the bundle holds {format_bytes(bundle.total_bytes)}, "
            f"which is over the {format_bytes(_LAMBDA_BYTES)} that AWS Lambda allows"
        )
    return bundle


def _dependency_files(
    dependencies: Sequence[Package], runtime: Package, recipe: Recipe, rebuild: str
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
            package = Package(without_modules(kept, left_out, rebuild))
        files |= package.with_record()
    return files, left_out

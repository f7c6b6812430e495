"""Installs each contender into a folder of its own, with all that it depends on and nothing else."""

import json
import shutil
import subprocess
import sys
from dataclasses import dataclass
from importlib import metadata
from pathlib import Path
from typing import Any

from slimrt_builder import console
from slimrt_builder.catalogue.source import runtime_version
from slimrt_builder.errors import BuildError

# The name to show, the distribution, and how probe.py runs it. The first is the standard for answers.
PEERS = (
    ("onnxruntime", "onnxruntime", "onnxruntime"),
    ("OpenVINO", "openvino", "openvino"),
    ("tract", "tract", "tract"),
    ("ONNX reference", "onnx", "reference"),
)
OURS = {
    "pure wheel": ("--target", "any"),
    "native wheel": ("--target", "host"),
    "bundle": ("--target", "host", "--bundle-numpy", "traced"),
    "no numpy": ("--target", "host", "--no-numpy"),
}
FEED = "trace_0.npz"


@dataclass(frozen=True)
class Deployment:
    name: str
    version: str
    folder: Path
    runtime: str
    model: Path
    is_general: bool = True

    @property
    def closure_bytes(self) -> int:
        """As the builder counts: neither bytecode nor command-line scripts."""
        files = (path for path in self.folder.rglob("*") if path.is_file() and path.suffix != ".pyc")
        return sum(file.stat().st_size for file in files if file.relative_to(self.folder).parts[0] != "bin")


def run_module(*arguments: str | Path) -> str:
    done = subprocess.run([sys.executable, "-m", *arguments], capture_output=True, text=True)
    if done.returncode:
        raise BuildError(f"{arguments[0]} failed: {done.stderr.rpartition('error: ')[2].strip()}")
    return done.stdout


def slimrt(*arguments: str | Path) -> Any:
    return json.loads(run_module("slimrt_builder.cli", *arguments, "--json"))


def bare_python(folder: Path) -> Path:
    """An interpreter with no packages, for all contenders to share."""
    run_module("venv", "--without-pip", folder)
    return folder / "bin" / "python"


def install_peers(kept: Path, model: Path) -> list[Deployment]:
    """Those that an earlier run left in `kept` are used again."""
    deployments = []
    for name, distribution, runtime in PEERS:
        folder = kept / distribution
        if not folder.exists():
            install(distribution, folder)
        (installed,) = metadata.distributions(name=distribution, path=[str(folder)])
        deployments.append(Deployment(name, installed.version, folder, runtime, model))
    return deployments


def build_ours(scratch: Path, workload: Path) -> list[Deployment]:
    """A way of shipping that the builder refuses for this model is left out, with a warning."""
    deployments = []
    for index, (kind, flags) in enumerate(OURS.items()):
        output = scratch / f"build-{index}"
        try:
            built = slimrt("build", workload, "-o", output, *flags)
        except BuildError as error:
            console.warn(f"no figures for {kind}: {error}")
            continue
        folder = output / "bundle" if built["bundle"] else install(built["wheel"], output / "installed")
        converted = next(output.glob("*.slim"), None)
        runtime, model = ("slimrt alone", converted) if converted else ("slimrt", workload / "model.onnx")
        deployments.append(Deployment(f"slimrt, {kind}", runtime_version(), folder, runtime, model))
    return deployments


def export(name: str, scratch: Path) -> Path:
    """A zoo model as a workload folder, with its first feed."""
    folder = scratch / name
    if not folder.exists():
        run_module("scripts.zoo.zoo", "export", name, folder)
        for feed in folder.glob("*.npz"):
            if feed.name != FEED:
                feed.unlink()
    return folder


def install(requirement: str | Path, folder: Path) -> Path:
    partial = folder.with_suffix(".partial")
    shutil.rmtree(partial, ignore_errors=True)
    where: list[str | Path] = ["--python", sys.executable, "--target", partial]
    run_module("uv", "pip", "install", *where, requirement)
    # OpenVINO reports home on import if this is there, and works as well without it.
    run_module("uv", "pip", "uninstall", *where, "openvino-telemetry")
    return partial.rename(folder)

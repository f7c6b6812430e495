"""emx-onnx-cgen, which turns one model at one shape into C, as a deployment like the others."""

import os
import subprocess
import sys
from importlib import metadata
from pathlib import Path

import numpy as np

from slimrt_builder.errors import BuildError

from .deployments import FEED, Deployment, install

NAME = "emx-onnx-cgen"


def generate(kept: Path, workload: Path, scratch: Path) -> Deployment:
    """Its library is compiled for this CPU. The weights go to a file beside it, and are not counted."""
    tool = kept / NAME if (kept / NAME).exists() else install(NAME, kept / NAME)
    (installed,) = metadata.distributions(name=NAME, path=[str(tool)])
    (folder := scratch / NAME / "site").mkdir(parents=True)
    with np.load(workload / FEED) as feed:
        sizes = [f"{name}:0={len(feed[name])}" for name in feed]
    source = folder.with_name("model.c")
    generating = [sys.executable, "-m", "emx_onnx_cgen", "compile", str(workload / "model.onnx"), str(source)]
    generating += ["--large-weight-threshold=1", *(f"--input-dim={size}" for size in sizes)]
    compiling = ["cc", "-O3", "-march=native", "-shared", "-fPIC", "-s", str(source), "-lm"]
    for command in generating, [*compiling, "-o", str(folder / "model.so")]:
        done = subprocess.run(command, env=os.environ | {"PYTHONPATH": str(tool)}, capture_output=True)
        if done.returncode:
            raise BuildError(f"{NAME} failed: {(done.stdout + done.stderr).decode(errors='replace')[-500:]}")
    weights = source.with_suffix(".bin")
    return Deployment(NAME, installed.version, folder, "generated", weights, is_general=False)

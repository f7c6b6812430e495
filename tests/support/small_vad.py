"""The library of examples/small_vad, built as its README says."""

import shutil

from scripts.zoo import zoo
from tests.support.applications import EXAMPLES
from tests.support.environments import uv
from tests.support.programs import run_slimrt
from tests.support.workloads import zoo_model

VENDORED = "src/small_vad/_runtime"


def vendor_into(folder):
    """Make `folder` a copy of the example with its runtime, and return what the build printed."""
    zoo_model("silero-vad")
    shutil.copytree(
        EXAMPLES / "small_vad", folder, ignore=shutil.ignore_patterns("_runtime", "dist", "build")
    )
    zoo.export("silero-vad", folder / "silero")
    done = run_slimrt("build", cwd=folder)
    assert done.returncode == 0, done.stderr
    return done.stdout


def wheel_of(project):
    """By way of its source distribution, which must therefore be whole too."""
    uv("build", project)
    (wheel,) = project.glob("dist/*.whl")
    return wheel

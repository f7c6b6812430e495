"""Finds a numpy for a traced Python that has none, and changes nothing in its environment.

That Python runs this module in the builder's, with its own path and ABI, and reads the package's folder.
"""

import importlib.util
import os
import sys
from contextlib import suppress
from importlib.machinery import EXTENSION_SUFFIXES
from pathlib import Path

from .. import console
from ..cleanup import scratch_folder
from ..errors import BuildError
from ..processes import cache_folder, run_python


def numpy_for(python: str, extension_suffix: str) -> Path:
    """The builder's own if it has the same ABI. Any other is fetched once, and kept."""
    spec = importlib.util.find_spec("numpy")
    if extension_suffix == EXTENSION_SUFFIXES[0] and spec and spec.origin:
        return Path(spec.origin).parent
    site = cache_folder() / f"numpy-{Path(extension_suffix).stem.lstrip('.')}"
    if not site.is_dir():
        with scratch_folder(site.parent) as staging:
            pip = ["-m", "pip", "--python", python, "--disable-pip-version-check", "--no-input"]
            install = ["install", "--only-binary=:all:", "--target=site", "numpy"]
            # A project's constraints are about its own environment, and are named from its own folder.
            run_python(
                f"fetch a numpy to trace {python} with", pip + install, staging, {"PIP_CONSTRAINT": ""}
            )
            with suppress(OSError):  # another traced process was quicker
                (staging / "site").rename(site)
    return site / "numpy"


if __name__ == "__main__":
    try:
        sys.stdout.buffer.write(os.fsencode(numpy_for(*sys.argv[1:])))
    except (BuildError, OSError) as error:
        console.fail(str(error))
        sys.exit(1)

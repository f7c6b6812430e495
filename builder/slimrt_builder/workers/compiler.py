"""Compiles C kernels with the full runtime's own code, in another process: `python compiler.py JOB RESULT`.

With no instruction sets, the job is to load the library that the full runtime would use.
"""

import importlib
import json
import sys
from pathlib import Path


def main(job_file: str, result_file: str) -> None:
    job = json.loads(Path(job_file).read_bytes())
    compiling, library = (
        importlib.import_module(f"slimrt.providers.native.{name}") for name in ("compiling", "library")
    )
    try:
        if not job["instruction_sets"]:
            library.load_library()
        compiler = compiling.Compiler(job["zig"], job["system"]) if job["zig"] else compiling.host_compiler()
        paths = [compiler.library(compiling.EXTENSIONS[it], job["kernels"]) for it in job["instruction_sets"]]
    except OSError as error:
        sys.exit(" ".join(str(error).split()))
    Path(result_file).write_text(json.dumps(paths))


if __name__ == "__main__":
    main(*sys.argv[1:])

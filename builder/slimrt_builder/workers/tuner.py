"""Tunes a model on the full runtime: `python tuner.py JOB RESULT`. It prints each step as it begins."""

import importlib
import json
import pickle
import sys
from dataclasses import asdict
from pathlib import Path
from typing import Any

from slimrt_builder.workers.converter import load_provider


def tune(job: dict[str, Any]) -> dict[str, Any]:
    options = importlib.import_module("slimrt").SessionOptions()
    options.intra_op_num_threads = job["threads"]
    options.tuning_seconds, options.warmup_iter = job["seconds"], job["warmups"]
    outcome = importlib.import_module("slimrt.tuning.search.offline").tune(
        job["model"],
        [pickle.loads(Path(path).read_bytes()) for path in job["feeds"]],
        job["table"],
        options,
        [(load_provider(name), settings) for name, settings in job["providers"]],
        lambda *step: print(json.dumps(step), flush=True),
    )
    return asdict(outcome) | {"records": [[op, *words] for (op, _), words in outcome.records.items()]}


def main(job_file: str, result_file: str) -> None:
    try:
        result = tune(json.loads(Path(job_file).read_bytes()))
    except Exception as error:
        sys.exit(" ".join(str(error).splitlines()) or repr(error))
    Path(result_file).write_text(json.dumps(result))


if __name__ == "__main__":
    main(*sys.argv[1:])

"""Reads a dispatch table on the full runtime: `python table_reader.py TABLE RESULT`."""

import importlib
import json
import sys
from pathlib import Path


def main(table_file: str, result_file: str) -> None:
    reader = importlib.import_module("slimrt.tuning.table_file")
    try:
        records = reader.read_records(table_file)
    except Exception as error:
        sys.exit(" ".join(str(error).splitlines()))
    lines = []
    for key in reader.choices_in(records):
        kernel, *config = records[key]
        wanted = [it for it in config if "=" in it or "/" in it or it.startswith("threads:")]
        lines.append(" ".join([*map(str, key), kernel, *wanted]))
    Path(result_file).write_text(json.dumps(lines))


if __name__ == "__main__":
    main(*sys.argv[1:])

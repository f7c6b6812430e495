"""Trace the zoo's models on their "trace" feeds, each into a folder of its own.

Then `slimrt build generated/traces/magika` builds for one, and `slimrt build generated/traces` for all.
"""

import argparse
import sys
import tempfile
from pathlib import Path

import zoo

from slimrt_builder import cli


def trace(name: str, output: Path) -> bool:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch, name)
        try:
            zoo.export(name, folder)
        except zoo.ZooError as error:
            print(f"error: {error}", file=sys.stderr)
            return False
        feeds = map(str, sorted(folder.glob("trace_*.npz")))
        return (
            cli.main(["trace", str(folder / "model.onnx"), "--inputs", *feeds, "-o", str(output / name)]) == 0
        )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help="models to trace (default: all)")
    parser.add_argument("-o", "--output", type=Path, default=Path("generated/traces"), metavar="DIR")
    arguments = parser.parse_args()
    failed = [name for name in arguments.names or zoo.names() if not trace(name, arguments.output)]
    if failed:
        print(f"not traced: {', '.join(failed)}", file=sys.stderr)
    return bool(failed)


if __name__ == "__main__":
    sys.exit(main())

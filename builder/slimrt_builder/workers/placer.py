"""Writes the full runtime's partition reports, in a process of its own: `python placer.py MODEL LEVEL ...`.

The report of the first model is 0.json in the working folder, and so on. A level can be empty.
"""

import importlib
import sys


def place(model: str, level: str, report_file: str) -> None:
    runtime = importlib.import_module("slimrt")
    options = runtime.SessionOptions()
    if level:
        options.graph_optimization_level = runtime.GraphOptimizationLevel(int(level))
    providers = [("NativeExecutionProvider", {"report_file": report_file})]
    runtime.InferenceSession(model, options, providers=providers)


if __name__ == "__main__":
    for index, pair in enumerate(zip(sys.argv[1::2], sys.argv[2::2])):
        place(*pair, f"{index}.json")

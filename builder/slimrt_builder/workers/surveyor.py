"""Reads models on the full runtime, in a process of its own: `python surveyor.py RESULT MODEL ...`.

Loading stops at a model's first problem. This only reads, and so can list them all.
"""

import importlib
import json
import sys
from typing import Any


def survey(path: str) -> dict[str, Any]:
    loading, binding = (importlib.import_module(f"slimrt.{name}") for name in ("loading", "binding"))
    try:
        with loading.naming(path):
            model = loading.read_model(path)
            needed, unsupported = binding.requirements(model)
    except Exception as error:
        return {"error": str(error)}
    operators = {
        (node.domain or "ai.onnx", node.opset, node.op.rpartition(".")[2]) for node in model.graph.walk()
    }
    return {"needed": sorted(needed), "unsupported": sorted(unsupported), "operators": sorted(operators)}


if __name__ == "__main__":
    with open(sys.argv[1], "w") as result:
        json.dump([survey(path) for path in sys.argv[2:]], result)

"""Lists what keeps models from running without numpy: `python obstructed.py RESULT MODEL ...`.

It runs on the full runtime, in a process of its own.
"""

import importlib
import json
import sys

_MODULES = ("loading", "pipeline", "providers.choosing", "providers.partitioning", "unaided")


def obstacles(path: str) -> list[str]:
    loading, pipeline, choosing, partitioning, unaided = (
        importlib.import_module(f"slimrt.{name}") for name in _MODULES
    )
    if choosing.NATIVE not in choosing.get_available_providers():
        return ["every node: the native provider is not available here, as it needs a C compiler"]
    chosen = choosing.choose_providers([choosing.NATIVE], None)
    try:
        model = loading.load_model(path)
        if not model.is_converted:  # as converting would leave it
            pipeline.transform(model, 99, chosen).dissolve()
            model.is_converted = True
        return list(unaided.obstacles(model, partitioning.Partition(model, choosing.devices(chosen))))
    except Exception as error:
        return [f"the model does not load: {error}"]


if __name__ == "__main__":
    with open(sys.argv[1], "w") as result:
        json.dump([obstacles(path) for path in sys.argv[2:]], result)

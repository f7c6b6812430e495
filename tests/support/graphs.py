"""Looks at models as the runtime holds them."""

from slimrt.loading import load_model
from slimrt.pipeline import transform


def optimised(model, level=99):
    """The graph of a ModelProto or a path, after the passes."""
    loaded = load_model(model.SerializeToString() if hasattr(model, "graph") else str(model))
    transform(loaded, level, {})
    return loaded.graph


def ops_left(model, level=99):
    return [node.op for node in optimised(model, level).walk()]

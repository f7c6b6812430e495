"""Looks at models as the runtime holds them."""

import slimrt
from slimrt import SessionOptions
from slimrt.providers.protocol import Fallback
from slimrt.session.load import load_model, transform
from slimrt.session.request import LoadRequest


def optimise(loaded, level, disabled=()):
    """Run the passes, with no provider."""
    options = SessionOptions()
    options.graph_optimization_level = level
    transform(loaded, LoadRequest("", options, {}, Fallback(), disabled))


def optimised(model, level=99):
    """The graph of a ModelProto or a path, after the passes."""
    loaded = load_model(model.SerializeToString() if hasattr(model, "graph") else str(model))
    optimise(loaded, level)
    return loaded.graph


def ops_left(model, level=99):
    return [node.op for node in optimised(model, level).walk()]


def saved(model, level, path):
    options = slimrt.SessionOptions()
    options.graph_optimization_level, options.optimized_model_filepath = level, str(path)
    slimrt.InferenceSession(model.SerializeToString(), options, providers=["NumpyExecutionProvider"])
    return str(path)

"""Runs tuned variants and fusions with no tuner."""

from itertools import product

from slimrt import components, registry
from slimrt.arrays import NumpyArrays, to_constant
from slimrt.engine import binding
from slimrt.engine.shape_inference import infer
from slimrt.graph import Node, Value

VARIANTS = [name for names in registry.TUNED_VARIANTS.values() for name in names]


def force_passes(monkeypatch, *names):
    for name in names:
        _, *rest = registry.PASSES[f"pass/{name}"]
        monkeypatch.setitem(registry.PASSES, f"pass/{name}", ("layout", *rest))


def op_of(variant):
    _, domain, name, *_ = variant.split("/")
    return name if domain == "ai.onnx" else f"{domain}.{name}"


def variants_of(op):
    return [name for name in VARIANTS if op_of(name) == op]


def node_for(variant, inputs, attributes, variables=(0,)):
    """All inputs are constants but those at the positions in `variables`."""
    values = [None if array is None else Value(to_constant(array)) for array in inputs]
    for position in variables:
        values[position].constant = None
    node = Node(op_of(variant), values, attributes, opset=int(variant.split("/")[3]))
    infer(node)
    return node


def accepts(variant, node):
    return components.find(f"{variant}?")(node)


def with_each_setting(variant, node, run):
    """Each combination of settings, with what `run(kernel)` then gives. One kernel serves them all."""
    offered, chosen = {}, {}

    def setting(name, values):
        offered[name] = values
        return chosen.get(name, values[0])

    kernel = binding.bind(node, NumpyArrays(), variant, setting)
    run(kernel)
    for values in product(*offered.values()):
        chosen.update(zip(offered, values))
        yield dict(chosen), run(kernel)

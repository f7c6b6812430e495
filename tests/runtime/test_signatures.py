"""A kernel's signature is its op's schema: every one is compared with onnx.defs."""

import inspect
from functools import cache

import onnx.defs
import pytest
from onnx.helper import get_attribute_value

from slimrt import components
from slimrt.engine.schema import schema_of
from slimrt_builder.catalogue.components import Kernel, PlainKernel
from slimrt_builder.catalogue.markers import NEWEST_OPSETS, full_catalogue
from slimrt_builder.catalogue.selection import of_type

OLDEST_OPSETS = {"ai.onnx": 7, "ai.onnx.ml": 1, "ai.onnx.preview": 1}
DONE_BY_THE_READER = {("ai.onnx", "Constant")}
SUPPLIED = {"outputs", "node"}
# These kernels also serve com.microsoft's wider op of the same name.
ONNXRUNTIMES_ATTRIBUTES = {"QLinearConv": {"channels_last"}}
Option = onnx.defs.OpSchema.FormalParameterOption


@cache
def histories():
    """Each (domain, op) with its schemas, oldest first."""
    by_op = {}
    for schema in sorted(onnx.defs.get_all_schemas_with_history(), key=lambda it: it.since_version):
        if (domain := schema.domain or "ai.onnx") in OLDEST_OPSETS:
            by_op.setdefault((domain, schema.name), []).append(schema)
    return by_op


@cache
def schemas_in_force():
    """The schema of each (domain, op, opset), for every opset that is supported."""
    schemas = {
        (domain, op, opset): schema
        for (domain, op), history in histories().items()
        for schema in history
        for opset in range(max(schema.since_version, OLDEST_OPSETS[domain]), NEWEST_OPSETS[domain] + 1)
    }
    return {key: schema for key, schema in schemas.items() if not schema.deprecated}


# onnx has no schema for an op's time as an experiment.
KERNELS = [
    kernel
    for kernel in of_type(Kernel)
    if any(schema.since_version <= kernel.last for schema in histories().get((kernel.domain, kernel.op), ()))
]


def parameters(kernel):
    """Its inputs as a list, and its attributes by name."""
    found = components.find(kernel.id)
    if isinstance(found, type):
        listed = [*inspect.signature(found.__call__).parameters.values()][1:]
        listed += inspect.signature(found).parameters.values()
    else:
        listed = inspect.signature(found).parameters.values()
    inputs = [it for it in listed if it.kind != it.KEYWORD_ONLY]
    return inputs, {it.name: it for it in listed if it.kind == it.KEYWORD_ONLY and it.name not in SUPPLIED}


def plain(value):
    if isinstance(value, list | tuple):
        return tuple(map(plain, value))
    if isinstance(value, float):
        return f"{value:.6g}"  # a schema's floats are float32
    return value.decode() if isinstance(value, bytes) else value


def input_faults(inputs, schema):
    if any(it.kind == it.POSITIONAL_OR_KEYWORD for it in inputs):
        yield "inputs must come before a /"
    is_variadic = any(it.kind == it.VAR_POSITIONAL for it in inputs)
    if not is_variadic and len(inputs) < schema.max_input:
        yield f"takes {len(inputs)} inputs, but the schema allows {schema.max_input}"
    required = [it for it in inputs if it.default is it.empty and it.kind != it.VAR_POSITIONAL]
    if len(required) > schema.min_input or any(
        it.option == Option.Optional for it in schema.inputs[: len(required)]
    ):
        yield f"requires {len(required)} inputs, and one of them is optional"


def attribute_faults(attributes, schema):
    for name, wanted in schema.attributes.items():
        if name not in attributes:
            yield f"lacks {name}"
        elif wanted.default_value.type:
            default = get_attribute_value(wanted.default_value)
            if plain(attributes[name].default) != plain(default):
                yield f"{name} defaults to {attributes[name].default!r}, not {default!r}"
    for name, parameter in attributes.items():
        if parameter.default is parameter.empty and not getattr(
            schema.attributes.get(name), "required", False
        ):
            yield f"requires {name}, which the schema does not"


@pytest.mark.parametrize("kernel", KERNELS, ids=lambda it: it.id)
def test_signature_agrees_with_each_schema_in_its_range(kernel):
    inputs, attributes = parameters(kernel)
    keys = [(kernel.domain, kernel.op, opset) for opset in range(kernel.first, kernel.last + 1)]
    schemas = {it.since_version: it for it in map(schemas_in_force().get, keys) if it}
    faults = [
        f"version {version}: {fault}"
        for version, schema in schemas.items()
        for fault in (*input_faults(inputs, schema), *attribute_faults(attributes, schema))
    ]
    assert not faults


@pytest.mark.parametrize("kernel", KERNELS, ids=lambda it: it.id)
def test_kernel_adds_nothing_to_its_op(kernel):
    """It takes only what some version of the op has."""
    inputs, attributes = parameters(kernel)
    history = histories()[kernel.domain, kernel.op]
    known = {name for schema in history for name in schema.attributes}
    assert attributes.keys() - known == ONNXRUNTIMES_ATTRIBUTES.get(kernel.op, set())
    assert len(inputs) <= max(schema.max_input for schema in history)


@pytest.mark.parametrize("stand_in", of_type(PlainKernel), ids=lambda stand_in: stand_in.id)
def test_a_plain_kernel_has_the_attributes_of_those_it_stands_in_for(stand_in):
    _, attributes = parameters(stand_in)
    for name in () if schema_of(components.find(stand_in.id)).is_open else stand_in.kernels:
        assert parameters(full_catalogue()[name])[1].keys() <= attributes.keys()


def test_every_op_has_a_kernel_at_every_opset():
    missing = {
        f"{domain}.{op}-{schema.since_version}"
        for (domain, op, opset), schema in schemas_in_force().items()
        if (domain, op) not in DONE_BY_THE_READER and not components.kernel_id(f"{domain}.{op}", opset)
    }
    assert not sorted(missing)


def test_the_newest_opsets_are_the_installed_onnxs():
    installed = onnx.defs.onnx_opset_version(), onnx.defs.onnx_ml_opset_version()
    assert installed == (NEWEST_OPSETS["ai.onnx"], NEWEST_OPSETS["ai.onnx.ml"])

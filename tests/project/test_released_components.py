"""What users stored names components by id, so the released ids and the order of their tables must hold."""

import json

import pytest

from slimrt import registry
from slimrt.components import kernel_id
from slimrt_builder.catalogue.ids import RETIRED, resolve_id
from slimrt_builder.catalogue.markers import full_catalogue
from slimrt_builder.catalogue.selection import OPTIMISER, closure
from tests.support.workloads import ROOT

RELEASED = json.loads((ROOT / "tests/data/formats/components-v1.json").read_bytes())
# These ops were released with a rule that gave only the dtype.
FINER_RULES = {
    "Unique": "shape/unique",
    "com.microsoft.NhwcMaxPool": "shape/same_rank",
    "com.microsoft.QLinearAdd": "shape/combined_codes",
    "com.microsoft.QLinearAveragePool": "shape/same_rank",
    "com.microsoft.QLinearGlobalAveragePool": "shape/same_rank",
    "com.microsoft.QLinearLeakyRelu": "shape/same_shape",
    "com.microsoft.QLinearMul": "shape/combined_codes",
    "com.microsoft.QLinearSigmoid": "shape/same_shape",
    "com.microsoft.QLinearSoftmax": "shape/same_shape",
}


def kernels_of(op):
    return [kernel_id(op, first) for first, _ in RELEASED["kernels"][op]]


def released(ids):
    """Those that were released and have not retired, in order."""
    return [name for name in ids if name in RELEASED["ids"] and name not in RETIRED]


def test_every_released_id_resolves():
    assert len(RELEASED["ids"]) == 616
    assert {resolve_id(name, "the release") for name in RELEASED["ids"]} <= full_catalogue().keys()


def test_a_retired_id_is_never_used_again():
    assert not RETIRED.keys() & full_catalogue().keys()


def test_each_opset_keeps_its_kernel():
    for op, ranges in RELEASED["kernels"].items():
        for first, last in ranges:
            assert {kernel_id(op, opset) for opset in range(first, last + 1)} == {kernel_id(op, first)}
            assert kernel_id(op, first) in RELEASED["ids"]


def test_passes_keep_their_order_levels_and_aliases():
    assert released(registry.PASSES) == released(RELEASED["passes"])
    for name, (level, _, aliases) in RELEASED["passes"].items():
        assert registry.PASSES[name][0] == level
        assert set(registry.PASSES[name][2]) >= set(aliases)


def test_each_op_keeps_its_shape_rule():
    for op, released_rule in RELEASED["shape_rules"].items():
        rule = FINER_RULES.get(op) or resolve_id(released_rule, op)
        assert {registry.SHAPE_RULES[kernel] for kernel in kernels_of(op)} == {rule}


def test_a_stored_selection_gains_the_finer_shape_rule():
    for op, rule in FINER_RULES.items():
        stored = [OPTIMISER, *kernels_of(op), resolve_id(RELEASED["shape_rules"][op], op)]
        assert rule in closure(stored)


@pytest.mark.parametrize("table", ["variants", "tuned_variants"])
def test_variants_keep_their_order(table):
    for kernel, variants in RELEASED[table].items():
        assert released(getattr(registry, table.upper()).get(kernel, ())) == released(variants)


@pytest.mark.parametrize("table", ["lowerings", "tuned_lowerings"])
def test_lowerings_keep_their_order(table):
    def folds_last(ids):
        """The two kinds never compete."""
        return sorted(released(ids), key=lambda name: "/folds/" in name)

    for op, lowerings in RELEASED[table].items():
        for kernel in kernels_of(op):
            ours = [name for name, *_ in getattr(registry, table.upper())[kernel]]
            assert folds_last(ours) == folds_last(lowerings)

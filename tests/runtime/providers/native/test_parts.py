"""Parts of kernels: a load must trace all that any run can use, and each must work with no other."""

from contextlib import contextmanager
from functools import cache
from unittest.mock import patch

import numpy as np
import pytest

from slimrt import components, itt
from slimrt.providers.native.calls.abi import FIRST_FUNCTION, OPCODE
from slimrt.providers.native.library import Library
from slimrt.providers.native.toolchain.host import host_compiler, usable_instruction_sets
from slimrt_builder.catalogue.markers import full_catalogue
from slimrt_builder.catalogue.selection import all_parts, closure
from tests.support.harvest import Needs
from tests.support.models import single_op
from tests.support.native import native_session, needs_native
from tests.support.node_cases import node_cases
from tests.support.oracle import assert_same
from tests.support.parts import part_cases

pytestmark = needs_native

PARTS = sorted(name for name, component in full_catalogue().items() if component.part_of)


@contextmanager
def traced():
    previous = itt.attach(seen := Needs())
    try:
        yield seen
    finally:
        itt.attach(previous)


@cache
def native_cases():
    """Each model that runs wholly natively, with its feed, its outputs, and what its load and run saw."""
    cases = []
    for model, feed in *((case.model, case.feed) for case in node_cases().values()), *part_cases():
        try:
            with traced() as loaded:
                session, provider = native_session(model)
            with traced() as ran:
                outputs = session.run(None, feed)
        except Exception:  # which cases run at all is another test's business
            continue
        if provider.ran and not provider.refusals:
            cases.append((model, feed, outputs, closure(loaded & full_catalogue().keys()), set(ran)))
    return cases


def test_every_function_of_a_formula_is_a_part():
    assert all_parts(["c/formula"]) == {f"c/formula/{name}" for name in OPCODE[FIRST_FUNCTION:]}


def test_a_function_that_was_left_out_is_named():
    model, feed = single_op("Tanh", [np.ones(3, np.float32)], opset=21)
    with patch.dict(components._found, {"c/formula/tanh": None}):
        session, provider = native_session(model)
    assert_same(session.run(None, feed), [np.tanh(np.ones(3, np.float32))])
    assert "left out c/formula/tanh" in provider.refusals[0]


@pytest.mark.slow
def test_a_load_traces_all_that_a_run_calls():
    assert len(native_cases()) > 700
    for _, _, _, loaded, ran in native_cases():
        unforeseen = {name for name in ran - loaded if name.startswith("c/") or name in PARTS}
        assert not unforeseen, f"a lowering among {sorted(loaded)} lacks these in its needs: {unforeseen}"


@pytest.mark.slow
def test_each_part_works_with_no_more_than_its_model_traced():
    for part in PARTS:
        cases = [case for case in native_cases() if part in case[3]]
        assert cases, f"tests/support/parts.py has no model that uses {part}"
        model, feed, outputs, kept, _ = min(cases, key=lambda case: len(case[3].intersection(PARTS)))
        kernels = [name.removeprefix("c/") for name in kept if name.startswith("c/")]
        library = Library(host_compiler().library(kernels, usable_instruction_sets()[-1:]))
        with patch.dict(components._found, dict.fromkeys(set(PARTS) - kept)):
            session, provider = native_session(model, library=library)
            alone = session.run(None, feed)
        assert provider.ran and not provider.refusals, part
        if not any(op.startswith(("Random", "Bernoulli", "Multinomial")) for op in provider.ran):
            assert_same(alone, outputs, rtol=0, atol=0)

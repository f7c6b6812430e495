"""Strips the runtime down to each component in turn, and runs the cases that the other tests have for it."""

import os
import pickle
import subprocess
import sys

import numpy as np
import pytest

import slimrt
from slimrt import registry
from slimrt_builder.catalogue.components import Variant
from slimrt_builder.catalogue.markers import full_catalogue
from slimrt_builder.catalogue.registry import generate_registry
from slimrt_builder.catalogue.selection import needs_of
from slimrt_builder.link.linker import LINKED_MODULE, strip
from tests.support.oracle import assert_same
from tests.support.workloads import ROOT

pytestmark = pytest.mark.slow

# A model and a feed exercise these kinds. The others have end-to-end tests in wheels of their own.
RUN_BY_MODELS = ("kernel", "pass", "shape", "dtype")
SUITES = [
    "ops",
    "passes",
    "engine",
    "api/test_leniencies.py",
    "tuning/test_tuned_passes.py",
    "test_node_cases.py",
    "test_edge_cases.py",
]


def stripped_to(components):
    namespace = {"__name__": "alone", "__file__": "alone/_runtime.py"}
    replaced = {
        "registry": generate_registry(full_catalogue(), components, is_packed=True),
        # As in a wheel, the toolchain is not linked.
        "providers.native.origin": "from .bundled import library_path",
    }
    exec(strip(replaced)[f"{LINKED_MODULE}.py"], namespace)
    return namespace


def essentials(component, needs):
    """The component, and of all else that a case used, only what it cannot do without."""
    optional = {"pass"} if component.kind == "pass" else {"pass", "shape"}
    others = (full_catalogue()[name] for name in needs)
    used = (other.id for other in others if other.kind not in optional and not isinstance(other, Variant))
    return needs_of(component.id).union(*map(needs_of, used))


def outputs(session_class, model, feed):
    np.random.seed(0)
    return session_class(model).run(None, feed)


def test_each_component_works_alone(tmp_path, monkeypatch):
    monkeypatch.setenv("SLIMRT_PROVIDERS", "numpy")
    command = [sys.executable, "-m", "pytest", "-q", "-p", "tests.support.harvest", "-m", "not slow"]
    subprocess.run(
        [*command, *(f"tests/runtime/{suite}" for suite in SUITES)],
        cwd=ROOT,
        env=os.environ | {"SLIMRT_HARVEST": str(tmp_path / "cases")},
        check=True,
    )
    cases = pickle.loads((tmp_path / "cases").read_bytes())
    for component in full_catalogue().values():
        runtimes = {}
        if component.id not in cases:
            assert stripped_to({component.id})["load"](component.id)
        for model, (needs, feed) in [*cases.get(component.id, {}).items()][:2]:
            kept = essentials(component, needs)
            runtime = runtimes[kept] = runtimes.get(kept) or stripped_to(kept)
            try:
                alone = outputs(runtime["InferenceSession"], model, feed)
                assert_same(alone, outputs(slimrt.InferenceSession, model, feed), rtol=1e-2, atol=1e-4)
            except Exception as error:
                error.add_note(f"with {component.id} alone")
                raise
    # One definition may serve several ops.
    definitions = {
        name: (component.module, component.definition) for name, component in full_catalogue().items()
    }
    exercised = {definitions[name] for name in cases}
    # No model reaches a tuned variant without a table; test_tuned_variants.py runs each of those.
    exercised |= {
        definitions[name]
        for name, component in full_catalogue().items()
        if isinstance(component, Variant) and component.tuned
    }
    # These cases are on numpy, which has no native passes; test_quantized_wheels.py builds with those.
    exercised |= {definitions[name] for name, (level, *_) in registry.PASSES.items() if level == "native"}
    idle = [
        name
        for name, definition in definitions.items()
        if name.startswith(RUN_BY_MODELS) and definition not in exercised
    ]
    assert not idle, f"no test runs a model that uses {idle}"

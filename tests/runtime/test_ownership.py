"""With the garbage collector off, memory is freed when the last reference goes."""

import gc
import weakref
from contextlib import suppress
from functools import partial

import numpy as np
import pytest
from onnx import numpy_helper, parser

import slimrt
from slimrt import components
from slimrt.arrays import to_constant
from slimrt.errors import Fail, InvalidGraph
from slimrt.graph import Node, Value
from tests.support.converted import converted, stored_graph, with_graph
from tests.support.models import parse
from tests.support.native import needs_native
from tests.support.networks import noise
from tests.support.node_cases import node_cases
from tests.support.providers import Accelerator
from tests.support.tuning import (
    NATIVE,
    NUMPY,
    byte_products,
    choose_everywhere,
    convolution,
    options_with,
    session_with,
    surveyed,
)
from tests.support.workloads import EDGE_CASES, edge_case_runs

PRODUCT = parse("g (float[n, 64] x) => (y) { t = MatMul(x, w) y = Relu(t) }", weights={"w": noise(64, 64)})
IMAGE = {"x": noise(1, 16, 6, 6)}
on_both_providers = pytest.mark.parametrize(
    "providers", [NUMPY, pytest.param(NATIVE, marks=needs_native)], ids=["numpy", "native"]
)


@pytest.fixture(autouse=True)
def collector_off():
    gc.disable()
    yield
    gc.enable()


def garbage_of(action):
    """The types of what only a collection could free. The first call makes what lasts for the process."""
    action()
    gc.freeze()  # so that the collection sees only new objects
    try:
        action()
        gc.set_debug(gc.DEBUG_SAVEALL)
        gc.collect()
        return {type(item).__name__ for item in gc.garbage}
    finally:
        gc.set_debug(0)
        gc.garbage.clear()
        gc.unfreeze()


def use(source, feed, providers, options=None):
    slimrt.InferenceSession(source, options, providers).run(None, feed)


@on_both_providers
def test_a_weight_goes_with_the_last_reference_to_its_session(providers):
    weight, options = noise(64, 64).copy(), slimrt.SessionOptions()
    options.add_initializer("w", slimrt.OrtValue.ortvalue_from_numpy(weight))
    model = parse("g (float[n, 64, 64] x) => (y) { t = Mul(x, w) y = Relu(t) }", weights={"w": weight})
    session = slimrt.InferenceSession(model.SerializeToString(), options, providers)
    session.run(None, {"x": noise(2, 64, 64)})
    reference = weakref.ref(weight)
    del weight, options
    assert reference() is not None
    del session
    assert reference() is None


@on_both_providers
@pytest.mark.parametrize("folder", EDGE_CASES, ids=lambda folder: folder.name)
def test_edge_case_leaves_no_garbage(folder, providers, tmp_path):
    feed, _ = edge_case_runs(folder)[0]
    for path in folder / "model.onnx", converted(folder / "model.onnx", tmp_path):
        assert not garbage_of(partial(use, path, feed, providers))


@on_both_providers
@pytest.mark.parametrize("step", [23, pytest.param(1, marks=pytest.mark.slow)])
def test_node_cases_leave_no_garbage(step, providers):
    cases = node_cases()
    for name in [*[*cases][::step], "test_ai_onnx_ml_tree_ensemble_set_membership"]:
        assert not garbage_of(partial(use, cases[name].model, cases[name].feed, providers)), name


def test_a_function_with_default_attributes_leaves_no_garbage():
    model = parser.parse_model("""
        <ir_version: 10, opset_import: ["": 17, "local": 1]>
        g (float[2] x) => (float[2] y) { y = local.Leak(x, w) }
        <domain: "local", opset_import: ["": 17]>
        Leak <slope: float = 0.5> (a, b) => (c) { t = Add(a, b) c = LeakyRelu<alpha: float = @slope>(t) }
    """)
    model.graph.initializer.append(numpy_helper.from_array(noise(2), "w"))
    assert not garbage_of(partial(use, model.SerializeToString(), {"x": noise(2)}, NUMPY))


@on_both_providers
def test_other_ways_to_load_leave_no_garbage(providers, tmp_path):
    source, feed = PRODUCT.SerializeToString(), {"x": noise(3, 64)}
    saving = options_with(optimized_model_filepath=tmp_path / "saved.onnx")
    assert not garbage_of(partial(use, source, feed, providers, saving))
    assert not garbage_of(partial(use, source, feed, [Accelerator("MatMul"), *providers]))
    session = slimrt.InferenceSession(source, providers=providers)
    assert not garbage_of(partial(session.set_providers, providers))


@on_both_providers
def test_a_dispatch_table_and_the_tuner_leave_no_garbage(providers, tmp_path):
    table, model = tmp_path / "table.txt", convolution()
    (space,) = surveyed(model, IMAGE, providers)[0].spaces.values()
    choose_everywhere(table, model, IMAGE, ((*space.others, space.default)[0], ()), providers)
    assert not garbage_of(lambda: session_with(model, table, providers).run(None, IMAGE))

    def tune(model, feed):
        table.unlink()
        session_with(model, table, providers, enable_op_tuning=True, tuning_seconds=0.05).run(None, feed)

    assert not garbage_of(partial(tune, model, IMAGE))
    assert not garbage_of(partial(tune, byte_products(0.9), {"x0": noise(4, 64)}))


def failing_loads(folder):
    """One for each stage of a load."""
    for last in "Add(t, absent)", "Unheard(t)":
        text = f"g (float[n, 64] x) => (y) {{ t = MatMul(x, w) y = {last} }}"
        yield parse(text, weights={"w": noise(64, 64)}).SerializeToString(), None
    data = converted(PRODUCT, folder).read_bytes()
    graph = stored_graph(data)
    graph["graph"]["outputs"] = [99]
    yield with_graph(data, graph), None
    yield data, options_with(optimized_model_filepath=folder / "absent" / "saved.onnx")


@on_both_providers
def test_a_failed_load_leaves_no_garbage(providers, tmp_path):
    def fail(source, options):
        with suppress(Fail, InvalidGraph):
            slimrt.InferenceSession(source, options, providers)
            pytest.fail("it loaded")

    for source, options in failing_loads(tmp_path):
        assert not garbage_of(partial(fail, source, options))


def test_weights_that_a_pass_proposes_in_vain_go_before_the_load_ends(monkeypatch):
    proposed, alive = [], []

    def propose(node):
        weight = np.zeros(4, np.float32)
        proposed.append(weakref.ref(weight))
        return Node("Unheard", [Value(to_constant(weight))])

    class Watching(Accelerator):
        def supports(self, node):
            alive.append(sum(reference() is not None for reference in proposed))
            return False

    monkeypatch.setitem(components._found, "pass/fold_constants", propose)
    session = slimrt.InferenceSession(PRODUCT.SerializeToString(), providers=[Watching(), *NUMPY])
    assert proposed and session and alive == [0, 0]


def test_a_provider_can_follow_its_graph_while_the_session_lives():
    class Lazy(Accelerator):
        def prepare(self, group):
            self.graph = group
            return super().prepare(group)

    provider = Lazy("MatMul", "Relu")
    session = slimrt.InferenceSession(PRODUCT.SerializeToString(), providers=[provider, *NUMPY])
    first, last = provider.graph.nodes[0], provider.graph.nodes[-1]
    assert session and provider.graph.outputs[0].producer is last
    assert first in provider.graph.inputs[0].users

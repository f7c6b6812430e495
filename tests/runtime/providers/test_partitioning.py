import json
import warnings

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scripts.zoo import zoo
from slimrt.errors import EPFail, InvalidArgument
from slimrt.providers.custom import CustomProvider
from slimrt.providers.group import dissolve_groups
from slimrt.providers.partition import Partition
from slimrt.session.load import load_model
from tests.support.models import parse
from tests.support.oracle import assert_same, run_onnxruntime, session
from tests.support.providers import Accelerator, partitioned, report_of
from tests.support.workloads import EDGE_CASES, edge_case_runs, tolerance, zoo_model

FEED = {"x": np.float32([[0.5, -1], [2, 0]])}


def graph(*lines, outputs="y"):
    ports = ", ".join(f"float[] {name}" for name in outputs.split())
    return parse(f"g (float[2, 2] x) => ({ports}) {{ {chr(10).join(lines)} }}")


# Three groups for a provider of Abs and MatMul, of which the second has most work and the third least.
CHAIN = graph("a = MatMul(x, x)", "b = Sin(a)", "c = MatMul(b, b)", "d = Abs(c)", "e = Sin(d)", "y = Abs(e)")


@pytest.mark.parametrize(
    ("model", "groups"),
    [
        (graph("a = Abs(x)", "b = Sin(a)", "y = Add(a, b)"), [["Abs"], ["Add"]]),
        (graph("a = Abs(x)", "b = Sin(x)", "y = Add(a, b)"), [["Abs", "Add"]]),
        (graph("y = Abs(x)", "s = Sin(x)", "z = Add(s, s)", outputs="y z"), [["Abs", "Add"]]),
        (graph("y = Sin(x)"), []),
    ],
    ids=["a cycle is avoided", "a side branch does not split", "unconnected nodes join", "nothing claimed"],
)
def test_groups_are_few_and_large(model, groups):
    provider = Accelerator("Abs", "Add")
    assert_same(partitioned(model, provider).run(None, FEED), run_onnxruntime(model, FEED))
    assert sorted(provider.groups) == groups
    assert provider.runs == len(groups)


def test_providers_claim_in_order_and_none_after_numpy():
    first, second, late = (
        Accelerator("Abs"),
        Accelerator("Abs", "MatMul", name="B"),
        Accelerator("Sin", name="C"),
    )
    loaded = session(CHAIN, providers=[first, second, "NumpyExecutionProvider", late])
    assert_same(loaded.run(None, FEED), run_onnxruntime(CHAIN, FEED))
    assert (first.groups, second.groups, late.groups) == ([["Abs"]] * 2, [["MatMul"]] * 2, [])
    assert loaded.get_providers()[:2] == ["Accelerator", "B"]


@pytest.mark.parametrize(
    ("options", "kept", "reason"),
    [
        ({"max_groups": 1}, [["MatMul", "Abs"]], "max_groups"),
        ({"max_groups": "0"}, [], "max_groups"),
        ({"min_work": 5}, [["MatMul", "Abs"], ["MatMul"]], "min_work"),
    ],
)
def test_least_valuable_groups_go_back_and_the_report_says_why(options, kept, reason, tmp_path):
    provider = Accelerator("Abs", "MatMul")
    nodes = {node["name"]: node for node in report_of(CHAIN, provider, tmp_path, **options)["nodeStat"]}
    assert provider.groups == kept
    assert nodes["y"]["device"] == "NumpyExecutionProvider"
    assert reason in nodes["y"]["reasons"]["Accelerator"]
    assert nodes["b"]["reasons"] == {"Accelerator": "Sin is not supported"}


def test_cap_is_32_by_default():
    lines = [f"v{index + 1} = {('Abs', 'Sin')[index % 2]}(v{index})" for index in range(80)]
    provider = Accelerator("Abs")
    partitioned(graph("v0 = Sin(x)", *lines, outputs="v80"), provider)
    assert len(provider.groups) == 32


def test_report_counts_each_devices_nodes(tmp_path):
    report = report_of(CHAIN, Accelerator("Abs", "MatMul"), tmp_path)
    assert report["deviceStat"] == [
        {"name": "all", "nodeNum": 6, "supportedOpType": ["Abs", "MatMul", "Sin"]},
        {"name": "Accelerator", "nodeNum": 4, "supportedOpType": ["Abs", "MatMul"]},
        {"name": "NumpyExecutionProvider", "nodeNum": 2, "supportedOpType": ["Sin"]},
    ]
    assert [(group["inputs"], group["outputs"]) for group in report["groups"]] == [
        (["b"], ["d"]),
        (["x"], ["a"]),
        (["e"], ["y"]),
    ]


VITIS = {"xcompilerAttrs": {"opt_level": {"intValue": 2}, "dpu_subgraph_num": {"intValue": 1}}}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    "config", [{"opt_level": 2, "max_groups": 1}, VITIS, {"passes": [{"passDpuParam": VITIS}]}]
)
def test_options_come_from_a_config_file_unless_given(config, encoding, tmp_path):
    (tmp_path / "config.json").write_text(json.dumps(config), encoding)
    for given_options, level in (({}, 2), ({"opt_level": 0}, 0)):
        provider = Accelerator("Abs", "MatMul")
        partitioned(CHAIN, (provider, {"config_file": tmp_path / "config.json", **given_options}))
        assert (len(provider.groups), provider.options["opt_level"]) == (1, level)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (None, "No such file"),
        ("{", "config.json"),
        ("[]", "JSON object"),
        ('{"opt_level": 4}', "opt_level is 4"),
    ],
)
def test_bad_config_is_refused(text, cause, tmp_path):
    if text:
        (tmp_path / "config.json").write_text(text)
    with pytest.raises(InvalidArgument, match=cause):
        partitioned(CHAIN, (Accelerator("Abs"), {"config_file": tmp_path / "config.json"}))


def fail(*_):
    raise OSError("unplugged")


@pytest.mark.parametrize("method", ["prepare", "run"])
def test_failing_provider_warns_once_and_numpy_answers(method):
    model, provider = graph("y = Abs(x)"), Accelerator("Abs")
    setattr(provider, method, fail)
    with pytest.warns(RuntimeWarning, match="Accelerator failed.*unplugged") as caught:
        loaded = partitioned(model, provider)
        outputs = [loaded.run(None, FEED) for _ in range(2)]
    assert len(caught) == 1
    assert_same(outputs, [run_onnxruntime(model, FEED)] * 2)


def test_failing_provider_raises_where_fallback_is_off():
    provider = Accelerator("Abs")
    provider.prepare = fail
    with pytest.raises(EPFail, match="unplugged"):
        session(CHAIN, providers=[provider], enable_fallback=0)


def test_provider_may_decline_a_call_in_silence():
    provider = Accelerator("Abs")
    provider.run = lambda *_: None
    with warnings.catch_warnings(action="error"):
        assert_same(partitioned(CHAIN, provider).run(None, FEED), run_onnxruntime(CHAIN, FEED))


def test_nodes_inside_branches_are_claimed():
    model, provider = zoo_model("silero-vad"), Accelerator("Conv", "Relu")
    loaded = partitioned(model, provider)
    for feed in zoo.feeds("silero-vad", "other"):
        assert_same(loaded.run(None, feed), run_onnxruntime(model, feed), **tolerance("silero-vad"))
    assert provider.runs and max(map(len, provider.groups)) >= 8


@pytest.mark.parametrize("level", [0, 99])
@pytest.mark.parametrize("folder", EDGE_CASES, ids=lambda it: it.name)
def test_edge_cases_keep_their_answers_when_every_other_op_is_claimed(folder, level):
    ops = sorted({node.op for node in load_model(str(folder / "model.onnx")).graph.walk()})
    loaded = partitioned(folder / "model.onnx", Accelerator(*ops[::2]), level=level)
    for feed, expected in edge_case_runs(folder):
        assert_same(loaded.run(None, feed), [expected[port.name] for port in loaded.get_outputs()])


ARITY = {"Abs": 1, "Sin": 1, "Cos": 1, "Add": 2, "Max": 2, "Sub": 2}


@st.composite
def random_graphs(draw):
    names, lines = ["x"], []
    for index in range(draw(st.integers(1, 25))):
        op = draw(st.sampled_from(sorted(ARITY)))
        inputs = ", ".join(draw(st.sampled_from(names[::-1])) for _ in range(ARITY[op]))
        if draw(st.integers(0, 7)):
            lines.append(f"v{index} = {op}({inputs})")
        else:
            branch = f"b () => (float[] r{index}) {{ r{index} = {op}({inputs}) }}"
            lines.append(f"c{index} = Constant<value = bool {{1}}>()")
            lines.append(f"v{index} = If(c{index}) <then_branch = {branch}, else_branch = {branch}>")
        names.append(f"v{index}")
    return graph(*lines, outputs=" ".join({names[-1]: 0, draw(st.sampled_from(names[1:])): 0}))


@settings(max_examples=100)
@given(
    random_graphs(),
    st.lists(st.sets(st.sampled_from(sorted(ARITY))), min_size=1, max_size=3),
    st.integers(0, 4),
)
def test_random_graphs_keep_their_results_and_groups_form_no_cycle(model, op_sets, cap):
    providers = [
        (Accelerator(*ops, name=str(index)), {"max_groups": cap}) for index, ops in enumerate(op_sets)
    ]
    assert_same(partitioned(model, *providers, level=0).run(None, FEED), run_onnxruntime(model, FEED))

    loaded = load_model(model.SerializeToString())
    count = len(loaded.graph.nodes)
    Partition(loaded, [(CustomProvider(provider), options) for provider, options in providers])
    assert_runs_in_order(loaded.graph)
    dissolve_groups(loaded.graph)
    assert_runs_in_order(loaded.graph)
    assert len(loaded.graph.nodes) == count


def assert_runs_in_order(graph):
    known = set(graph.inputs)
    for node in graph.nodes:
        assert all(value.constant or value in known for value in node.reads({}))
        known.update(node.outputs)
    assert known.issuperset(graph.outputs)

import pytest

from slimrt_builder.catalogue.markers import NEWEST_OPSETS, full_catalogue, read_catalogue
from slimrt_builder.catalogue.registry import generate_registry
from slimrt_builder.errors import BuildError

SOURCE = """
from ..markers import op, variant

@op("Softmax", since=13)
def softmax(x): ...

@op("Softmax", since=1)
@op("Upsample", since=7, until=9)
def softmax_flat(x): ...

@variant(softmax, id="Small", when=is_small)
def softmax_small(x): ...
"""


def tables(selected):
    namespace = {}
    exec(generate_registry(read_catalogue({"ops.softmax": SOURCE}), selected), namespace)
    return namespace


def test_stripping_a_kernel_does_not_widen_its_neighbour():
    registry = tables({"kernel/ai.onnx/Softmax/1"})
    assert registry["KERNELS"]["ai.onnx"] == {
        "Softmax": [(1, 12), (13, NEWEST_OPSETS["ai.onnx"])],
        "Upsample": [(7, 9)],
    }
    assert registry["load"]("kernel/ai.onnx/Softmax/13") is None


def test_only_selected_variants_are_offered():
    general, small = "kernel/ai.onnx/Softmax/13", "kernel/ai.onnx/Softmax/13/Small"
    assert tables({general})["VARIANTS"] == {}
    assert tables({general, small})["VARIANTS"] == {general: [small]}


def test_a_python_name_and_the_order_of_the_source_decide_nothing():
    rule = '@rewrite("pass/{}", level="basic", priority={})\ndef {}(node): ...\n'
    rules = [rule.format("a", 1, "first"), rule.format("b", 2, "second")]
    for source in "".join(rules), "".join(reversed(rules)).replace("first", "renamed"):
        assert [*read_catalogue({"passes.x": "from ..markers import rewrite\n" + source})] == [
            "pass/b",
            "pass/a",
        ]


def test_a_new_kernel_has_none_of_the_old_one_s_lowerings():
    lowering = '@lowers("Softmax-1", id="native/lowers/flat")\ndef lower_flat(plan, x): ...'
    catalogue = read_catalogue({"ops.softmax": SOURCE + lowering})
    namespace = {}
    exec(generate_registry(catalogue, catalogue), namespace)
    assert [*namespace["LOWERINGS"]] == ["kernel/ai.onnx/Softmax/1"]


def test_two_components_cannot_share_an_id():
    with pytest.raises(BuildError, match=r"Softmax/1 is declared in ops\.a and ops\.b"):
        read_catalogue({"ops.a": SOURCE, "ops.b": SOURCE})


def test_a_packed_registry_has_the_same_ranges():
    plain, packed = {}, {}
    exec(generate_registry(full_catalogue(), ()), plain)
    exec(generate_registry(full_catalogue(), (), is_packed=True), packed)
    assert packed["KERNELS"] == plain["KERNELS"]

import pytest

from slimrt_builder.catalogue import NEWEST_OPSETS, read_catalogue
from slimrt_builder.errors import BuildError
from slimrt_builder.registry import generate_registry

SOURCE = """
from ..markers import op, variant

@op("Softmax", since=13)
def softmax(x): ...

@op("Softmax", since=1)
@op("Upsample", since=7, until=9)
def softmax_flat(x): ...

@variant(softmax, when=is_small)
def softmax_small(x): ...
"""


def tables(selected):
    namespace = {}
    exec(generate_registry(read_catalogue({"kernels.softmax": SOURCE}), selected), namespace)
    return namespace


def test_stripping_a_kernel_does_not_widen_its_neighbour():
    registry = tables({"kernel/ai.onnx/Softmax/1"})
    assert registry["KERNELS"]["ai.onnx"] == {
        "Softmax": [(1, 12), (13, NEWEST_OPSETS["ai.onnx"])],
        "Upsample": [(7, 9)],
    }
    assert registry["load"]("kernel/ai.onnx/Softmax/13") is None


def test_only_selected_variants_are_offered():
    general, small = "kernel/ai.onnx/Softmax/13", "kernel/ai.onnx/Softmax/13/softmax_small"
    assert tables({general})["VARIANTS"] == {}
    assert tables({general, small})["VARIANTS"] == {general: [small]}


def test_two_components_cannot_share_an_id():
    with pytest.raises(BuildError, match=r"Softmax/13 is declared in kernels\.a and kernels\.b"):
        read_catalogue({"kernels.a": SOURCE, "kernels.b": SOURCE})

"""The wire format's rarer forms, and the quick ways through long lists."""

import numpy as np
import onnx
import pytest
from onnx import helper

import slimrt
from slimrt.errors import InvalidProtobuf
from slimrt.formats.detection import read_model
from slimrt.formats.long_lists import LongLists
from slimrt.formats.protobuf import encode
from tests.support.converted import converted
from tests.support.models import parse, single_op
from tests.support.oracle import assert_matches_onnxruntime

RNG = np.random.default_rng(0)
MODEL = parse("g (float[2] x) => (float[2] y) { a = Neg(x) y = Exp(a) }")
FEED = {"x": np.float32([1, 2])}
GROUP, GROUP_END, OTHER_END = b"\xa3\x06", b"\xa4\x06", b"\xac\x06"  # of the fields 100 and 101
LISTS = {
    "bytes": [0x40, 0, 0x7F] * 1000,
    **{f"{bits} bits": RNG.integers(0, 2**bits, 3000).tolist() for bits in (8, 14, 15, 28, 29, 63)},
    "extremes": [-1, 0, 2**63 - 1, -(2**63), 0x2040] * 600,
    "floats": [*RNG.normal(size=3000).astype(np.float32).tolist(), float("inf")],
    "modes": ["LEAF", "BRANCH_LEQ", "", "naïve"] * 1000,
    "strings that hold a key": ["J", "aJ\1b", "x" * 74, "y" * 200] * 300,
}


def wire(fields):
    return b"".join(encode(fields))


def test_a_message_that_occurs_twice_is_merged():
    first = onnx.ModelProto()
    first.CopyFrom(MODEL)
    rest = onnx.GraphProto(node=[first.graph.node.pop()], output=[first.graph.output.pop()])
    assert_matches_onnxruntime(first.SerializeToString() + wire({7: rest.SerializeToString()}), FEED)


def test_unknown_groups_are_skipped():
    inner = wire({1: 3, 7: b"no graph"})
    assert_matches_onnxruntime(
        MODEL.SerializeToString() + GROUP + inner + GROUP + GROUP_END + inner + GROUP_END, FEED
    )


@pytest.mark.parametrize("tail", [GROUP, GROUP_END, GROUP + OTHER_END, GROUP * 101 + GROUP_END * 101])
def test_groups_that_do_not_close_or_are_too_deep_are_refused(tail):
    with pytest.raises(InvalidProtobuf):
        slimrt.InferenceSession(MODEL.SerializeToString() + tail)


@pytest.mark.parametrize("name", LISTS)
def test_long_attributes_are_read_from_onnx_and_slim(name, tmp_path):
    items = LISTS[name]
    kind = {int: "int64s", float: "floats", str: "strings"}[type(items[0])]
    attributes = {f"values_{kind}": items, "keys_int64s": range(len(items))}
    model, _ = single_op("ai.onnx.ml.LabelEncoder", [np.arange(2)], opset=2, **attributes)
    for source in model.SerializeToString(), str(converted(model, tmp_path)):
        assert read_model(source).graph.nodes[0].attributes[f"values_{kind}"] == tuple(items)
    if "key" not in name:
        assert LongLists.attribute(helper.make_attribute("a", items).SerializeToString()) == {"a": (*items,)}


@pytest.mark.parametrize("name", ["bytes", "15 bits", "extremes"])
def test_long_packed_integers(name):
    model = parse("g () => (w) {}")
    model.graph.initializer.append(helper.make_tensor("w", onnx.TensorProto.INT64, [6000], LISTS[name] * 2))
    assert read_model(model.SerializeToString()).graph.outputs[0].constant.items() == (*LISTS[name] * 2,)


@pytest.mark.parametrize("name", ["bytes", "15 bits", "extremes", "floats", "modes"])
def test_a_damaged_list_is_read_as_protobuf_does_or_not_at_all(name):
    whole = helper.make_attribute("a", LISTS[name][:12]).SerializeToString()
    for at in range(3, len(whole) - 3):
        for replacement in b"", b"\0", b"\x40", b"\x80", b"\xc0", b"J":
            data = whole[:at] + replacement + whole[at + 1 :]
            if read := LongLists.attribute(data):
                items = helper.get_attribute_value(onnx.AttributeProto.FromString(data))
                texts = [text.decode(errors="surrogateescape") for text in items] if name == "modes" else None
                np.testing.assert_array_equal(read["a"], texts or items)

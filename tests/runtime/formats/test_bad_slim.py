"""Damaged, newer and forged .slim files. SLIMRT_FUZZ=N forges N of them."""

import os
import random
from contextlib import suppress

import pytest

import slimrt
from slimrt.errors import InvalidGraph, InvalidProtobuf
from tests.support.converted import converted, places, stored_graph, with_graph
from tests.support.providers import Accelerator
from tests.support.workloads import EDGE_CASES, ROOT

VERSION_1 = (ROOT / "tests/data/formats/converted-v1.slim").read_bytes()
SAMPLE = (ROOT / "tests/data/formats/converted-v2.slim").read_bytes()
ODD = [None, True, -1, 0, 1, 7, 2**70, 0.5, "", "x", "string", [], [[]], [-1], [None], {}, {"tensor": 0}]


@pytest.mark.parametrize("data", [VERSION_1, SAMPLE], ids=["1", "2"])
def test_every_cut_is_refused(data):
    for length in range(len(data)):
        with pytest.raises(InvalidProtobuf, match="cut off" if length > 40 else "cannot load"):
            slimrt.InferenceSession(data[:length])


@pytest.mark.parametrize(
    ("whole", "checked"), [(VERSION_1, VERSION_1.rindex(b"}}") + 6), (SAMPLE, len(SAMPLE))], ids=["1", "2"]
)
def test_a_flipped_bit_is_refused(whole, checked, tmp_path):
    """Anywhere in version 2, and before the weights in version 1."""
    for at in range(checked):
        data = bytearray(whole)
        data[at] ^= 1 << at % 8
        (tmp_path / "m.slim").write_bytes(data)
        for source in bytes(data), tmp_path / "m.slim":
            with pytest.raises(InvalidProtobuf):
                slimrt.InferenceSession(source)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (SAMPLE.replace(b'"slimrt":"2"', b'"slimrt":"4"'), r"version 4 of the \.slim format.*upgrade slimrt"),
        (SAMPLE.replace(b'"slimrt":"2"', b'"slimrt":"1"'), "does not match its checksum"),
        (VERSION_1.replace(b'"slimrt":"1"', b'"slimrt":"2"'), "does not end in its checksum"),
        (SAMPLE.replace(b'"data_offsets":[0,', b'"data_offsets":[1,'), "'graph' is out of place"),
        (SAMPLE + b"\n", "too long"),
        ((10**5).to_bytes(8, "little") + SAMPLE[8:34] + b"[" * 10**5, "damaged"),
    ],
    ids=["newer", "called older", "called newer", "gap", "longer", "deep"],
)
def test_the_error_names_the_file_and_the_cause(data, message, tmp_path):
    (tmp_path / "m.slim").write_bytes(data)
    with pytest.raises(InvalidProtobuf, match=rf"cannot load .*m\.slim: .*{message}"):
        slimrt.InferenceSession(tmp_path / "m.slim")


def nested(depth):
    graph = {"name": "", "input_ports": [], "output_ports": [], "inputs": [], "nodes": [], "outputs": []}
    for _ in range(depth):
        graph = graph | {"nodes": [["If", 17, "", [0], {"then_branch": {"graph": graph}}, [["", 0]]]]}
    return graph


@pytest.mark.parametrize(
    ("path", "value", "message"),
    [
        (["tensors", 0, 1], [3], "holds 8 bytes, but float32 of shape"),
        (["tensors", 0, 1], [-1, -2], "negative dimension"),
        (["tensors", 0, 1], [0, 2**48], "beyond the limit"),
        (["tensors", 0, 1], [2] + [1] * 32, "33 dimensions"),
        (["tensors", 0, 1], [2, 1], "does not fit the input"),
        (["tensors", 0, 0], "object", "no dtype"),
        (["graph"], nested(65), "nested deeper"),
        (["graph", "input_ports", 0, 1], "seq(" * 9 + ")" * 9, "nested deeper"),
        (["graph", "input_ports", 0, 0], "flag", "two inputs have one name"),
        (["graph", "nodes", 0, 3], [99], "IndexError"),
        (["graph", "nodes", 0, 0], "Unheard", "does not support Unheard"),
        (["graph", "nodes", 0, 4], {}, "lacks its attribute"),
        (["graph", "outputs"], [], "differ in number"),
    ],
)
def test_forged_graph(path, value, message):
    graph = holder = stored_graph(SAMPLE)
    for key in path[:-1]:
        holder = holder[key]
    holder[path[-1]] = value
    with pytest.raises(InvalidGraph, match=message):
        slimrt.InferenceSession(with_graph(SAMPLE, graph))


def test_random_forgeries_give_a_session_or_a_typed_error(tmp_path):
    seeds = [SAMPLE, *(converted(folder / "model.onnx", tmp_path).read_bytes() for folder in EDGE_CASES)]
    draw, loaded, count = random.Random(0), 0, int(os.environ.get("SLIMRT_FUZZ", "1500"))
    for data in draw.choices(seeds, k=count):
        graph = stored_graph(data)
        holder, key = draw.choice([*places(graph)])
        if draw.random() < 0.2:
            del holder[key]
        else:
            holder[key] = draw.choice(ODD)
        providers = draw.choice([[], [Accelerator("Add", "Mul", "Conv", "MatMul", "Reshape")]])
        with suppress(InvalidGraph):
            forged = slimrt.InferenceSession(with_graph(data, graph), providers=providers)
            assert all(type(port.type) is str for port in forged.get_inputs() + forged.get_outputs())
            loaded += 1
    assert 0 < loaded < count / 2

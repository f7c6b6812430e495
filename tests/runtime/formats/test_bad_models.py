"""Each kind of bad model gets a typed error that names the cause."""

import os
import subprocess
import sys

import numpy as np
import onnx
import pytest
from onnx import TensorProto, helper, numpy_helper

import slimrt
from slimrt.errors import InvalidGraph, InvalidProtobuf, NoSuchFile
from slimrt.formats.detection import read_model
from tests.support.models import parse

GOOD = parse("g (float[2] x) => (y) { y = Add(x, w) }", weights={"w": np.ones(2, np.float32)})
LFS_POINTER = b"version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 12\n"


def graph(body, opset=17, **weights):
    return parse(f"g (float[2] x, bool go) => (y) {{ {body} }}", opset, weights)


def with_tensors(*tensors):
    model = graph("y = Relu(x)")
    model.graph.initializer.extend(tensors)
    return model


def tensor(dims, name="w", data_type=TensorProto.FLOAT, **fields):
    return TensorProto(name=name, dims=dims, data_type=data_type, **fields)


def external(location="data.bin", dims=(4,), name="w", **entries):
    pairs = [{"key": key, "value": str(value)} for key, value in {"location": location, **entries}.items()]
    return tensor(dims, name, data_location=TensorProto.EXTERNAL, external_data=pairs)


def with_sparse(dims, indices):
    model = graph("y = Relu(x)")
    values = numpy_helper.from_array(np.ones(1, np.float32), "w")
    sparse = helper.make_sparse_tensor(values, numpy_helper.from_array(np.array(indices)), dims)
    model.graph.sparse_initializer.append(sparse)
    return model


def with_functions(bodies, call="y = local.F0(x)", attributes=""):
    header = '<domain: "local", opset_import: ["": 17, "local": 1]>'
    functions = [
        f"{header} F{index} {attributes} (x) => (y) {{ {body} }}" for index, body in enumerate(bodies)
    ]
    return parse(f"g (float[2] x) => (y) {{ {call} }} {' '.join(functions)}")


def doubling(levels, leaf="y = Relu(x)"):
    return with_functions([f"a = local.F{n}(x) y = local.F{n}(a)" for n in range(1, levels + 1)] + [leaf])


def doubling_through_graph_attributes(levels):
    both = "If(x) <then_branch: graph = @g, else_branch: graph = @g>"
    bodies = [f"y = local.F{n} <g = b () => (z) {{ z = {both} }}> (x)" for n in range(1, levels + 1)]
    call = "y = local.F0 <g = b () => (z) { z = Relu(x) }> (x)"
    return with_functions([*bodies, f"y = {both}"], call, "<g>")


def nested_type(depth):
    model, declared = graph("y = Relu(x)"), helper.make_tensor_type_proto(TensorProto.FLOAT, [])
    for _ in range(depth):
        declared = helper.make_sequence_type_proto(declared)
    model.graph.input.append(helper.make_value_info("deep", declared))
    return model


def field(number, payload):
    """A length-delimited field, by hand: protobuf refuses to write messages this deep."""
    length, prefix = len(payload), b""
    while length >= 0x80:
        prefix, length = prefix + bytes([length & 0x7F | 0x80]), length >> 7
    return bytes([number << 3 | 2]) + prefix + bytes([length]) + payload


def nested_graphs(depth):
    node = helper.make_node("If", [], ["deep"]).SerializeToString()
    attribute = onnx.AttributeProto(name="then_branch", type=onnx.AttributeProto.GRAPH).SerializeToString()
    inner = b""
    for _ in range(depth):
        inner = field(1, node + field(5, attribute + field(6, inner)))
    return GOOD.SerializeToString() + field(7, inner)


def without_opsets():
    return onnx.ModelProto(ir_version=10, graph=GOOD.graph)


OVERLAPPING = [external(dims=[200], name=f"w{offset}", offset=offset) for offset in range(100)]
BIG_CONSTANT = f"k = Constant<value_ints={[1] * 20_000}>() y = Relu(x)"

NOT_MODELS = {
    "empty": (b"", "it is empty"),
    "text": (b"<html>Not found</html>", "not ONNX"),
    "cut off": (GOOD.SerializeToString()[:30], "cut off"),
    "endless number": (b"\x08" + b"\xff" * 20, "bad number"),
    "huge length": (b"\x3a\xff\xff\xff\xff\xff\x7f", "cut off"),
    "number for a graph": (b"\x38\x01\x42\x02\x10\x11", "number in place of bytes"),
    "no graph": (b"\x08\x0a", "no graph"),
    "lfs pointer": (LFS_POINTER, "git lfs pull"),
}
BAD_GRAPHS = {
    "no opset": (without_opsets(), "names no opset"),
    "newer opset": (graph("y = Relu(x)", opset=99), r"Relu \(opset 99; it knows opsets \d+ to \d+\)"),
    "unknown ops": (graph("a = Foo(x) y = Bar(a)"), "does not support Bar .*, Foo"),
    "unknown domain": (graph("y = acme.Foo(x)"), "domain 'acme'"),
    "cycle": (graph("a = Add(x, y) y = Relu(a)"), "cycle"),
    "cycle through a branch": (
        graph("y = If(go) <then_branch = t () => (p) { p = Neg(y) }, else_branch = e () => (x) {}>"),
        "cycle through If",
    ),
    "undefined value": (graph("y = Relu(ghost)"), "'ghost' is used"),
    "defined twice": (graph("y = Relu(x) y = Neg(x)"), "'y' is defined twice"),
    "too few inputs": (graph("y = Add(x)"), "lacks one of its 2 required inputs"),
    "too many inputs": (graph("y = Relu(x, x)"), "takes at most 1"),
    "unknown attribute": (graph("y = Relu<slope=1>(x)"), "unknown attribute, 'slope'"),
    "absent attribute": (graph("y = Cast(x)"), "lacks its attribute 'to'"),
    "float for an int": (graph("y = Softmax<axis=0.5>(x)"), "'axis' to be of type int"),
    "string for a float": (graph('y = LeakyRelu<alpha="a">(x)'), "'alpha' to be of type float"),
    "constant of the wrong type": (graph("y = Constant<value_int=0.5>()"), "one attribute, its value"),
    "constant with two outputs": (graph("a, y = Constant<value_int=1>()"), "more than one output"),
    "default of another dtype": (graph("y = Relu(x)", x=np.ones(2, np.int32)), "'x' does not fit"),
    "default of another shape": (graph("y = Relu(x)", x=np.ones(3, np.float32)), "'x' does not fit"),
    "short tensor": (with_tensors(tensor([3], raw_data=bytes(8))), "'w' holds 8 bytes, .* is 12"),
    "long tensor": (with_tensors(tensor([1], float_data=[1, 2])), "'w' holds 8 bytes, .* is 4"),
    "huge tensor": (with_tensors(tensor([2**20, 2**20], raw_data=bytes(8))), "'w' holds 8 bytes"),
    "huge and empty": (with_tensors(tensor([0, 2**40, 2**40])), "beyond the limit"),
    "negative size": (with_tensors(tensor([-1, -1], float_data=[1])), "negative dimension"),
    "high rank": (with_tensors(tensor([1] * 99, float_data=[1])), "99 dimensions; the limit is 32"),
    "unknown dtype": (with_tensors(tensor([0], data_type=99)), "99 is not one of ONNX's element types"),
    "huge sparse tensor": (with_sparse([2**20, 2**20], [0]), "sparse tensors would fill more"),
    "sparse index outside": (with_sparse([4], [4]), "outside its shape"),
    "sparse float index": (with_sparse([4], [0.5]), "float64 indices"),
    "parent folder": (with_tensors(external("../outside.bin")), "outside the model's folder"),
    "absolute path": (with_tensors(external("/no/such/data.bin")), "outside the model's folder"),
    "link out of the folder": (with_tensors(external("link.bin")), "outside the model's folder"),
    "huge external tensor": (with_tensors(external(dims=[2**40])), "too short"),
    "offset past the end": (with_tensors(external(offset=1020)), "too short"),
    "negative offset": (with_tensors(external(offset=-4)), "offset '-4'"),
    "wrong length": (with_tensors(external(length=8)), "needs 16 bytes"),
    "overlapping ranges": (with_tensors(*OVERLAPPING), "overlap"),
    "nested type": (nested_type(20), "nested deeper than the limit of 8"),
    "nested graphs": (nested_graphs(2000), "nested deeper than the limit of 64"),
    "nested calls": (with_functions([f"y = local.F{n + 1}(x)" for n in range(99)]), "nested deeper"),
    "recursion": (with_functions(["y = local.F1(x)", "y = local.F0(x)"]), "'F0' is recursive"),
    "function bomb": (doubling(40), "functions expand to more than"),
    "function bomb of constants": (doubling(14, BIG_CONSTANT), "functions expand to more than"),
    "function bomb of graphs": (doubling_through_graph_attributes(30), "functions expand to more than"),
}
CASES = {
    **{name: (InvalidProtobuf, *case) for name, case in NOT_MODELS.items()},
    **{name: (InvalidGraph, *case) for name, case in BAD_GRAPHS.items()},
    "missing data": (NoSuchFile, with_tensors(external("absent.bin")), "'absent.bin', which is missing"),
}


@pytest.fixture
def folder(tmp_path):
    folder = tmp_path / "model"
    folder.mkdir()
    (folder / "data.bin").write_bytes(bytes(1024))
    (tmp_path / "outside.bin").write_bytes(bytes(1024))
    (folder / "link.bin").symlink_to(tmp_path / "outside.bin")
    return folder


def save(model, path):
    path.write_bytes(model if isinstance(model, bytes) else model.SerializeToString())
    return path


@pytest.mark.parametrize(("error", "model", "cause"), CASES.values(), ids=CASES)
def test_the_error_names_the_file_and_the_cause(error, model, cause, folder):
    with pytest.raises(error, match=f"bad.onnx: .*{cause}"):
        slimrt.InferenceSession(save(model, folder / "bad.onnx"))


@pytest.mark.skipif(sys.platform != "linux", reason="the caps are Linux's")
def test_all_are_refused_under_caps_on_memory_and_time(folder):
    program = """if True:
        import resource, sys
        resource.setrlimit(resource.RLIMIT_DATA, (2**28, 2**28))
        resource.setrlimit(resource.RLIMIT_CPU, (20, 20))
        import slimrt
        for path in sys.argv[1:]:
            try:
                slimrt.InferenceSession(path)
            except Exception as error:
                print(type(error).__name__)
    """
    paths = [save(model, folder / f"{name}.onnx") for name, (_, model, _) in CASES.items()]
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
    printed = subprocess.check_output([sys.executable, "-c", program, *paths], text=True, env=environment)
    assert printed.split() == [error.__name__ for error, _, _ in CASES.values()]


def test_paths_that_are_no_file(tmp_path):
    with pytest.raises(NoSuchFile, match="it is a folder"):
        slimrt.InferenceSession(tmp_path)
    with pytest.raises(NoSuchFile, match=r"absent\.onnx: No such file"):
        slimrt.InferenceSession(tmp_path / "absent.onnx")


def test_external_data_needs_a_path():
    with pytest.raises(InvalidGraph, match="loaded from its path"):
        slimrt.InferenceSession(with_tensors(external()).SerializeToString())


def test_tensors_that_name_one_range_share_it(folder):
    names = [f"w{index}" for index in range(50)]
    model = graph(f"y = Sum({', '.join(names)})")
    model.graph.initializer.extend(external(dims=[256], name=name) for name in names)
    (node,) = read_model(str(save(model, folder / "shared.onnx"))).graph.nodes
    assert len({id(value.constant.data) for value in node.inputs}) == 1

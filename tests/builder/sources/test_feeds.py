"""The files that `--inputs` takes."""

import json

import ml_dtypes
import numpy as np
import onnx
import pytest
from onnx import numpy_helper

from slimrt_builder.errors import BuildError
from slimrt_builder.sources.conversion import convert
from slimrt_builder.sources.feeds import read_feed
from slimrt_builder.sources.kinds import gather_sources
from slimrt_builder.verify.comparison import same_bits
from tests.support.models import parse
from tests.support.wheels import slimrt

X, Y = np.float32([1, 2]), np.float32([30, 40])
GRAPHS = {
    "one": "g (float[2] x) => (float[2] z) { z = Neg(x) }",
    "two": "g (float[2] x, float[2] y) => (float[2] z) { z = Sub(x, y) }",
    "listed": "g (seq(float[2]) items, int64 at) => (float[2] z) { z = SequenceAt(items, at) }",
    "typed": """
        g (float[n, 4] boxes, int64[n] ids, uint8[n] pixels, bool flag, string[n] words, bfloat16[n] brain,
           float16[n] half, uint64[n] large, seq(int32[n]) items, map(int64, float) scores,
           optional(float) maybe)
        => (bool z) { z = Not(flag) }
    """,
}
TYPED = {
    "boxes": ([], np.zeros((0, 4), np.float32)),
    "ids": ([2**62 + 1, -3.0], np.int64([2**62 + 1, -3])),
    "pixels": ([0, 255], np.uint8([0, 255])),
    "flag": (True, np.array(True)),
    "words": (["né", ""], np.array(["né", ""], object)),
    "brain": ([1.5], np.array([1.5], ml_dtypes.bfloat16)),
    "half": ([0.1, float("-inf")], np.float16([0.1, -np.inf])),
    "large": ([2**64 - 1], np.uint64([2**64 - 1])),
    "items": ([[1], [2, 3]], [np.int32([1]), np.int32([2, 3])]),
    "scores": ({"7": 0.5}, {7: 0.5}),
    "maybe": (None, None),
}
TYPED_JSON = {name: value for name, (value, _) in TYPED.items()}


@pytest.fixture(scope="module")
def models(tmp_path_factory):
    folder = tmp_path_factory.mktemp("models")
    for name, text in GRAPHS.items():
        onnx.save(parse(text), folder / f"{name}.onnx")
    return {name: folder / f"{name}.onnx" for name in GRAPHS}


@pytest.fixture
def save(tmp_path):
    def save(name, content, tensor_name=""):
        path = tmp_path / name
        path.parent.mkdir(exist_ok=True)
        if isinstance(content, bytes):
            path.write_bytes(content)
        elif path.suffix == ".npy":
            np.save(path, content)
        elif path.suffix == ".pb":
            onnx.save_tensor(numpy_helper.from_array(content, tensor_name), path)
        else:
            path.write_text(json.dumps(content))
        return path

    return save


def as_lists(feed):
    assert all(value.dtype == np.float32 for value in feed.values())
    return {name: value.tolist() for name, value in feed.items()}


def feeds_of(models, inputs):
    workloads = gather_sources(models, inputs).workloads
    return [[as_lists(read_feed(feed, workload.model)) for feed in workload.feeds] for workload in workloads]


def test_every_format_gives_the_same_feed_for_a_model_and_its_converted_file(models, save, tmp_path):
    convert({models["one"]: tmp_path / "one.slim"})
    inputs = [save("a.npy", X), save("b.json", {"x": [1, 2]}), save("c.JSON", [1, 2])]
    inputs += [save("d.pb", X), save("e.pb", X, "x"), save("set/input_0.pb", X, "before_export").parent]
    assert feeds_of([models["one"], tmp_path / "one.slim"], inputs) == [[{"x": [1, 2]}] * 6] * 2


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_json_takes_the_models_types(models, save, encoding):
    text = json.dumps(TYPED_JSON, ensure_ascii=False, indent=1).replace("\n", "\r\n")
    feed = read_feed(save("feed.json", text.encode(encoding)), models["typed"])
    for name, (_, expected) in TYPED.items():
        assert feed[name] == expected if isinstance(expected, dict) else same_bits(feed[name], expected), name


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"ids": [1.5]}, r"'ids' is a tensor\(int64\), but it holds 1.5"),
        ({"ids": [float("nan")]}, "it holds NaN"),
        ({"ids": [2**63]}, f"{2**63} is out of its range"),
        ({"pixels": [256]}, "256 is out of its range"),
        ({"pixels": [-1]}, "-1 is out of its range"),
        ({"flag": 2}, "2 is out of its range"),
        ({"flag": "false"}, 'it holds "false"'),
        ({"half": [1e6]}, "1000000.0 is out of its range"),
        ({"half": [None]}, "it holds null"),
        ({"words": [1]}, "it holds 1"),
        ({"boxes": [[1, 2, 3, 4], [5]]}, "rows differ in length"),
        ({"items": 3}, "it holds 3"),
        ({"scores": {"seven": 1}}, "'scores'.*'seven'"),
        ({"idz": []}, "it has 'idz', but the model's inputs are"),
    ],
)
def test_json_value_that_its_type_would_change_is_refused(models, save, change, cause):
    with pytest.raises(BuildError, match=rf"feed\.json does not fit .*typed\.onnx: .*{cause}"):
        read_feed(save("feed.json", TYPED_JSON | change), models["typed"])


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.json", b"", "is empty"),
        ("a.json", b'{"x": [1, 2', "not valid JSON.*line 1"),
        ("a.json", b'{"x": 1, "x": 2}', "'x' is there twice"),
        pytest.param("a.json", b"[" * 100_000, "not valid JSON", id="deep"),
        ("a.json", {"x": [1, 2]}, "no value for the input 'y'"),
        ("a.json", [1, 2], "one value with no name"),
        ("a.npy", X, r"one value with no name, but the model's inputs are \['x', 'y'\]"),
        ("a.npy", np.array([{}]), "pickled objects"),
        ("a.npy", b"\x93NUMPY\x01", "not an .npy array, or is damaged"),
        ("a.pb", X, "one value with no name"),
        ("input_0.pb", b"\xff\xff", "not ONNX data, or is damaged"),
        ("input_0.pb", b"", "not ONNX data, or is damaged"),
        ("input_2.pb", X, "only inputs are"),
        ("a.csv", b"1,2", "not an .npz archive, nor an .npy, .json or .pb file"),
    ],
)
def test_bad_file_is_refused_by_name_and_cause(models, save, name, content, cause):
    with pytest.raises(BuildError, match=rf"{name}.*{cause}"):
        read_feed(save(name, content), models["two"])


@pytest.mark.parametrize(
    "tensors", [[(Y, "y"), (X, "x")], [(X, ""), (Y, "")], [(X, "x"), (Y, "")]], ids=["names", "none", "mixed"]
)
def test_numbered_files_go_by_name_and_else_by_position(models, save, tensors):
    files = [save(f"test_data_set_0/input_{index}.pb", *tensor) for index, tensor in enumerate(tensors)]
    assert as_lists(read_feed(files[0].parent, models["two"])) == {"x": [1, 2], "y": [30, 40]}
    assert feeds_of([models["two"]], files[::-1]) == [[{"x": [1, 2], "y": [30, 40]}]]


def test_a_named_sequence_finds_its_input(models, save):
    save("set/input_0.pb", np.array(1, np.int64), "at")
    path = save("set/input_1.pb", numpy_helper.from_list([X, Y], "items").SerializeToString())
    feed = read_feed(path.parent, models["listed"])
    assert feed["at"] == 1 and same_bits(feed["items"], [X, Y])


@pytest.mark.parametrize(
    ("names", "cause"), [(["y", ""], "both hold the input 'y'"), (["b", "a"], "it has 'b'")]
)
def test_names_that_leave_doubt_are_refused(models, save, names, cause):
    files = [save(f"set/input_{index}.pb", X, name) for index, name in enumerate(names)]
    with pytest.raises(BuildError, match=cause):
        read_feed(files[0].parent, models["two"])


def test_each_file_goes_to_the_models_that_it_fits(models, save):
    both = [models["one"], models["two"]]
    inputs = [save("a.npy", X), save("b.json", {"x": [3, 4], "y": [5, 6]})]
    assert feeds_of(both, inputs) == [[{"x": [1, 2]}], [{"x": [3, 4], "y": [5, 6]}]]
    with pytest.raises(BuildError, match=r"c\.json does not fit"):
        gather_sources(both, [*inputs, save("c.json", {"w": 1})])


def test_commands_run_them(models, save, tmp_path):
    inputs = [save("a.json", {"x": [1, 2], "y": [3, 4]}), save("x.pb", X, "x"), save("y.pb", Y, "y")]
    assert "ran 2 feeds" in slimrt("check", models["two"], "--inputs", *inputs).out
    short = slimrt("trace", models["one"], "--inputs", save("a.npy", X[:1]), "-o", tmp_path / "traces")
    assert short.status == 1 and "a.npy does not fit" in short.err
    assert "name it after --inputs" in slimrt("check", models["one"], tmp_path / "a.npy").err


def test_a_config_with_no_extension_is_known_in_utf_16_too(save):
    path = save("operators", "ai.onnx;17;Relu\r\n".encode("utf-16"))
    assert "kernel/ai.onnx/Relu/6" in gather_sources([path]).configs[path]

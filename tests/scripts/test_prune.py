import numpy as np
import onnx
import pytest
from onnx.numpy_helper import to_array

from scripts.prune import main, prune, prune_matrix
from tests.support.models import parse

WEIGHTS = np.arange(1, 33, dtype=np.uint8).reshape(4, 8)
PRODUCT = "g (uint8[1, 4] x) => (int32[1, 8] y) { y = MatMulInteger(x, w) }"


@pytest.mark.parametrize(
    ("weights", "zero", "block", "expected"),
    [
        ([[1, 9, 3, 3], [4, 4, -128, 0]], 0, (2, 1), [[1, 9, 0, 0], [0, 0, -128, 0]]),
        ([[1, 9, 3, 3], [4, 4, -128, 0]], 0, (1, 2), [[0, 9, 3, 0], [0, 4, -128, 0]]),
        ([[1, 9], [4, 8]], 7, (1, 1), [[1, 7], [4, 7]]),
        ([[1, 9], [4, 5]], [0, 7], (2, 1), [[0, 7], [4, 5]]),
        ([[3, 3, 4]], 0, (2, 5), [[0, 0, 4]]),
    ],
)
def test_the_blocks_nearest_the_zero_point_go(weights, zero, block, expected):
    result = prune_matrix(np.int8(weights), np.int8(zero), 0.5, block)
    assert (result.tolist(), result.dtype) == (expected, np.int8)


def test_only_what_is_nothing_but_weights_is_pruned():
    text = """g (uint8[1, 4] x, float[1, 4] f, uint8 fed) => (int32[1, 8] a) {
        a = MatMulInteger(x, tied) b = Identity(tied) c = MatMulInteger(x, unknown, z, fed)
        d = com.microsoft.DynamicQuantizeMatMul(f, w, s, z)
        k = Constant<value = int8[4, 1] {1, 2, 3, 4}>() e = MatMulInteger(x, k) }"""
    weights = dict.fromkeys(["w", "tied", "unknown"], WEIGHTS) | {"z": np.uint8(32), "s": np.float32(1)}
    model = parse(text, weights=weights)
    assert prune(model, 1) == ["w", "k"]
    after = {weight.name: to_array(weight) for weight in model.graph.initializer}
    assert (after["w"] == 32).all()
    assert (after["tied"] == WEIGHTS).all()


def test_the_command_writes_a_model(tmp_path):
    onnx.save(parse(PRODUCT, weights={"w": WEIGHTS}), tmp_path / "in.onnx")
    main([str(tmp_path / "in.onnx"), "-o", str(tmp_path / "out.onnx"), "--sparsity", "0.75"])
    (w,) = map(to_array, onnx.load(tmp_path / "out.onnx").graph.initializer)
    assert w.tolist() == [[0] * 8] * 3 + [WEIGHTS[3].tolist()]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("in.onnx -o out --sparsity 90", "between 0 and 1"),
        ("in.onnx -o out --sparsity nan", "between 0 and 1"),
        ("in.onnx -o out --sparsity 0.5 --block 0x1", "at least 1x1"),
        ("in.onnx -o out --sparsity 0.5 --block 4", "COLUMNSxDEPTH"),
        ("in.onnx -o absent/out --sparsity 0.5", "cannot write"),
        ("absent.onnx -o out --sparsity 0.5", "cannot prune absent.onnx"),
        ("text.onnx -o out --sparsity 0.5", "cannot prune text.onnx"),
        ("float.onnx -o out --sparsity 0.5", "no constant 8-bit matrix"),
    ],
)
def test_errors_leave_no_file(arguments, message, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    onnx.save(parse(PRODUCT, weights={"w": WEIGHTS}), "in.onnx")
    onnx.save(parse("g (float[1] x) => (float[1] y) { y = Relu(x) }"), "float.onnx")
    (tmp_path / "text.onnx").write_text("not a model")
    with pytest.raises(SystemExit) as caught:
        main(arguments.split())
    assert message in f"{caught.value} {capsys.readouterr().err}"
    assert len([*tmp_path.iterdir()]) == 3

"""Sparse 8-bit products against the dense ones, whose bits they must give."""

import numpy as np
import onnx
import pytest
from hypothesis import given
from hypothesis import strategies as st

from scripts.prune import prune, prune_matrix
from scripts.zoo import zoo
from slimrt.providers.native.calls.sparse_products import MAX_DEPTH, SparseSteps
from slimrt.providers.native.library import Library, default_library
from slimrt.providers.native.toolchain.host import library_path, usable_instruction_sets
from slimrt.providers.native.views import known
from slimrt.providers.native.weights import evaluate
from tests.support.models import parse, single_op
from tests.support.native import briefly, native_session, needs_native, numpy_session
from tests.support.networks import noise
from tests.support.oracle import assert_same, run_onnxruntime
from tests.support.samples import Samples
from tests.support.sparse import sparse_products
from tests.support.workloads import tolerance, zoo_model

pytestmark = needs_native

signs = st.sampled_from(["uint8", "int8"])
sizes = st.sampled_from([1, 2, 3, 7, 16, 37, 130])
blocks = st.sampled_from([(4, 1), (1, 4), (1, 1), (16, 1), (4, 4), (3, 2)])
s = Samples()


def codes(dtype, *shape):
    return np.random.default_rng([2, *shape]).integers(0, 256, shape, np.uint8).view(dtype)


def pruned(dtype, depth, columns, zero=0, sparsity=0.9, block=(4, 1)):
    return prune_matrix(codes(dtype, depth, columns), np.asarray(zero, dtype), sparsity, block)


def sparse_session(model, **settings):
    with sparse_products():
        return native_session(model, **settings)


def assert_as_dense(model, feed, threads=1, **settings):
    session, provider = sparse_session(model, threads=threads, **settings)
    outputs = session.run(None, feed)
    assert provider.ran
    assert not provider.refusals
    assert_same(outputs, native_session(model, **settings)[0].run(None, feed), rtol=0, atol=0)
    return outputs


def product(op, inputs, constants=None):
    constants = constants or [at for at, it in enumerate(inputs) if at and it is not None]
    return single_op(op, inputs, opset=1 if "." in op else 21, constants=constants)


@briefly
@given(st.lists(sizes, max_size=2), sizes, sizes, signs, signs, st.booleans(), blocks, st.floats(0.8, 1))
def test_products(rows, depth, columns, left, right, per_column, block, sparsity):
    along = [columns] * per_column
    a, zero, scale = codes(left, *rows, depth), codes(right, *along), s.scales(*along)
    b, unshifted = [pruned(right, depth, columns, it, sparsity, block) for it in (zero, 0)]
    for op, *inputs in (
        ("MatMulInteger", a, b, codes(left), zero),
        ("MatMulInteger", np.asfortranarray(a), unshifted),
        ("com.microsoft.MatMulIntegerToFloat", a, b, s.scales(), scale, codes(left), zero, noise(columns)),
        ("com.microsoft.DynamicQuantizeMatMul", noise(*rows, depth), b, scale, zero),
    ):
        assert_as_dense(*product(op, inputs), level=0)


@pytest.mark.parametrize("block", [(4, 1), (1, 1)])
def test_sums_of_extreme_codes_are_exact_on_each_instruction_set(block):
    zero = np.resize(np.int8([127, -128, 127]), 39)
    b = np.where(pruned("int8", 3001, 39, 0, 0.7, block), ~zero, zero)
    a = np.full((67, 3001), 255, np.uint8)
    a[::2] = codes("uint8", 34, 3001)
    for name in usable_instruction_sets():
        model, feed = product("MatMulInteger", [a, b, np.uint8(0), zero])
        (y,) = assert_as_dense(model, feed, library=Library(library_path(name)))
        assert (y == a.astype(np.int64) @ (b.astype(np.int64) - zero)).all()


def test_the_last_depth_that_a_step_can_name():
    b = np.zeros((MAX_DEPTH, 2), np.int8)
    b[-1] = 3, -5
    (y,) = assert_as_dense(*product("MatMulInteger", [np.full((1, MAX_DEPTH), 7, np.uint8), b]))
    assert y.tolist() == [[21, -35]]


@pytest.mark.parametrize("rows", [(0,), (2, 0)])
def test_no_rows(rows):
    (y,) = assert_as_dense(*product("MatMulInteger", [codes("uint8", *rows, 20), pruned("int8", 20, 9)]))
    assert y.shape == (*rows, 9)


@pytest.mark.parametrize("rows", [5, 210])
def test_threads_share_a_product_with_an_epilogue(rows):
    text = """g (float[N, 600] x, float[N, 1001] c) => (float[N, 1001] y) {
        p = com.microsoft.DynamicQuantizeMatMul(x, w, s) q = Add(p, c) y = Relu(q) }"""
    model = parse(text, weights={"w": pruned("int8", 600, 1001, sparsity=0.6), "s": s.scales(1001)})
    assert_as_dense(model, {"x": noise(rows, 600), "c": noise(rows, 1001)}, threads=8)


@pytest.mark.parametrize(("block", "width"), [((4, 1), 4), ((16, 2), 4), ((1, 4), 1), ((1, 1), 1)])
def test_packing_chooses_the_width_of_its_strips(block, width):
    w = pruned("uint8", 200, 64, block=block)
    packing, view = SparseSteps(bytes(64), np.count_nonzero(w)), known("uint8", w.tobytes(), w.shape)
    packed = evaluate(default_library(), lambda plan: packing.pack(plan, view))
    assert packed.shape[1] == 1 + width
    assert packed.storage.size < w.size / 2


@pytest.mark.parametrize(
    ("b", "zero", "constants", "reason"),
    [
        (pruned("int8", 20, 8, sparsity=0.1), np.int8(0), [1, 3], "too few of its weights are zero"),
        (pruned("int8", 20, 8), np.int8(1), [1, 3], "too few of its weights are zero"),
        (pruned("int8", 20, 8), np.int8(0), [3], "its weights are not constant"),
        (pruned("int8", 20, 8), np.int8(0), [1], "zero point is not constant"),
        (np.zeros((0, 8), np.int8), np.int8(0), [1, 3], "not one matrix"),
        (np.zeros((MAX_DEPTH + 1, 1), np.int8), np.int8(0), [1, 3], "too deep"),
    ],
)
def test_what_is_left_to_other_kernels(b, zero, constants, reason):
    model, feed = product("MatMulInteger", [codes("uint8", 3, len(b)), b, np.uint8(9), zero], constants)
    session, provider = sparse_session(model, level=0)
    assert_same(session.run(None, feed), numpy_session(model).run(None, feed))
    assert reason in provider.refusals[0]


def test_an_input_of_another_depth_never_reaches_the_kernel():
    text = "g (uint8[N, K] x) => (int32[N, 8] y) { y = MatMulInteger(x, w) }"
    session, provider = sparse_session(parse(text, weights={"w": pruned("int8", 20, 8)}))
    with pytest.raises(Exception, match="MatMulInteger"):
        session.run(None, {"x": codes("uint8", 3, 19)})
    assert "the inner sizes differ" in provider.refusals[0]


@pytest.mark.slow
def test_a_pruned_encoder_gives_onnxruntimes_answers():
    model = onnx.load(zoo_model("minilm-int8"))
    prune(model, 0.9)
    for feed in zoo.feeds("minilm-int8", "other"):
        expected = run_onnxruntime(model.SerializeToString(), feed)
        assert_same(assert_as_dense(model, feed, threads=2), expected, **tolerance("minilm-int8"))

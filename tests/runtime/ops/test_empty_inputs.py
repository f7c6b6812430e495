"""Empty inputs that numpy's own functions refuse or read in another way."""

import pytest

from tests.support.models import parse
from tests.support.oracle import assert_same, run_slimrt
from tests.support.tensors import check, sample


@pytest.mark.parametrize("inverse", [0, 1])
def test_dft_of_no_samples(inverse):
    check("DFT", sample((2, 0, 1)), inverse=inverse)


@pytest.mark.parametrize("batch_dims", [0, 1])
def test_gather_by_tuples_of_no_coordinates(batch_dims):
    check("GatherND", sample((2, 3)), sample((2, 4, 0), "int64"), batch_dims=batch_dims)


@pytest.mark.parametrize("shape", [(0, 5), (2, 0)])
def test_masked_attention_over_no_tokens(shape):
    inputs = sample((*shape, 3)), sample((3, 12)), sample((12,)), sample(shape, "int32")
    check("com.microsoft.Attention", *inputs, num_heads=2, opset=1)


def test_batched_scan_of_no_steps():
    graph = """g (float[1, 2] start, float[1, n, 2] x) => (float[1, 2] total, float[1, n, 2] sums) {
        total, sums = Scan("", start, x) <
            num_scan_inputs = 1,
            body = b (float[2] a, float[2] row) => (float[2] c, float[2] d) {
                c = Add(a, row)
                d = Identity(c)
            }
        >
    }"""
    feed = {"start": sample((1, 2)), "x": sample((1, 0, 2))}
    # onnxruntime takes this too, but leaves the state unwritten.
    assert_same(run_slimrt(parse(graph, 8), feed), [feed["start"], feed["x"]])

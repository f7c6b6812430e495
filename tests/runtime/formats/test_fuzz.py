"""Damaged models load, or fail with one of onnxruntime's errors. SLIMRT_FUZZ=N tries N examples."""

import os
import re
from contextlib import suppress
from functools import cache

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from onnxruntime.capi import onnxruntime_pybind11_state as onnxruntime_errors

import slimrt
from slimrt.errors import InvalidGraph, InvalidProtobuf
from tests.support.ort_files import as_ort
from tests.support.workloads import EDGE_CASES

SEEDS = [(folder / "model.onnx").read_bytes() for folder in EDGE_CASES]


@cache
def ort_seeds():
    seeds = []
    for model in SEEDS:
        with suppress(onnxruntime_errors.InvalidGraph):  # a few are beyond it
            seeds.append(as_ort(model, level=0))
    assert len(seeds) > 0.9 * len(SEEDS)
    return seeds


@st.composite
def damaged_models(draw, seeds):
    data = bytearray(draw(st.sampled_from(seeds())))
    random = draw(st.randoms(use_true_random=True))  # hypothesis's own integers would favour the header
    for _ in range(draw(st.integers(1, 4))):
        at, source = random.randrange(len(data)), random.randrange(len(data))
        # Most edits keep the length, so that the damage gets past the wire format.
        match draw(st.sampled_from(["flip", "flip", "small", "small", "any", "copy", "splice"])):
            case "flip":
                data[at] ^= 1 << random.randrange(8)
            case "small":
                data[at] = random.randrange(30)
            case "any":
                data[at] = random.randrange(256)
            case "copy":
                data[at] = data[source]
            case "splice":
                data[at : at + random.randrange(8)] = data[source : source + random.randrange(1, 8)]
    return bytes(data)


@pytest.mark.parametrize("seeds", [lambda: SEEDS, ort_seeds], ids=["onnx", "ort"])
@settings(max_examples=int(os.environ.get("SLIMRT_FUZZ", "600")))
@given(examples=st.data())
def test_damaged_bytes_give_a_session_or_a_typed_error(seeds, examples):
    try:
        session = slimrt.InferenceSession(examples.draw(damaged_models(seeds)))
    except (InvalidGraph, InvalidProtobuf) as error:
        assert re.match(r"\[ONNXRuntimeError\] : \d+ : \w+ : cannot load the model: ", str(error))
    else:
        assert all(isinstance(port.shape, list) for port in session.get_inputs() + session.get_outputs())

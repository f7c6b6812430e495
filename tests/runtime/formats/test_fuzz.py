"""Damaged models load, or fail with one of onnxruntime's errors. SLIMRT_FUZZ=N tries N examples."""

import os

from hypothesis import given, settings
from hypothesis import strategies as st

import slimrt
from slimrt.errors import InvalidGraph, InvalidProtobuf
from tests.support.workloads import EDGE_CASES

SEEDS = [(folder / "model.onnx").read_bytes() for folder in EDGE_CASES]


@st.composite
def damaged_models(draw):
    data = bytearray(draw(st.sampled_from(SEEDS)))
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


@settings(max_examples=int(os.environ.get("SLIMRT_FUZZ", "600")))
@given(damaged_models())
def test_damaged_bytes_give_a_session_or_a_typed_error(data):
    try:
        session = slimrt.InferenceSession(data)
    except (InvalidGraph, InvalidProtobuf) as error:
        assert str(error).startswith("cannot load the model: ")
    else:
        assert all(isinstance(port.shape, list) for port in session.get_inputs() + session.get_outputs())

"""The protocol's stored sample, and fuzzing of both sides. SLIMRT_FUZZ=N tries N inputs in each test."""

import copy
import os
import socket
from contextlib import suppress
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from slimrt.errors import InvalidArgument
from slimrt.providers.driver import wire
from slimrt.providers.driver.connection import Connection, Refused
from tests.support.converted import places
from tests.support.drivers import DRIVER, connected, dense_feed, dense_model, file_of, graph_request
from tests.support.models import parse
from tests.support.oracle import assert_same, run_onnxruntime, session
from tests.support.workloads import ROOT

fuzzed = settings(max_examples=int(os.environ.get("SLIMRT_FUZZ", "100")))
WORDS = [
    "",
    "float32",
    "int64",
    "string",
    "object",
    "Relu",
    "If",
    "tensor",
    "graph",
    "tensor(float)",
    "\ud800",
]
NUMBERS = st.integers(-2, 70) | st.sampled_from([2**31, 2**32, 2**63, 2**70, -(2**63)]) | st.floats()
JSON = st.recursive(
    st.none() | st.booleans() | NUMBERS | st.sampled_from(WORDS),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(st.sampled_from(WORDS), inner, max_size=2),
    max_leaves=6,
)


def mutated(data, original):
    holder = [copy.deepcopy(original)]
    for _ in range(data.draw(st.integers(1, 2))):
        spots = [*places(holder)]
        parent, key = spots[data.draw(st.integers(0, 10**6)) % len(spots)]
        if parent is not holder and not data.draw(st.integers(0, 4)):
            del parent[key]
        else:
            parent[key] = data.draw(JSON)
    return holder[0]


def reader(chunks):
    pending = [chunk for chunk in reversed(chunks) if chunk]

    def read():
        if not pending:
            raise EOFError
        return pending.pop()

    return read


def test_service_still_answers_version_1(example):
    """The sample is a client's side of a conversation: HELLO, SUPPORTED, PREPARE, RUN and RELEASE."""
    sample, answers = (ROOT / "tests/data/formats/driver-requests-v1.bin").read_bytes(), []
    two, three = np.float32(2).tobytes(), np.float32(3).tobytes()
    with socket.socket(socket.AF_UNIX) as peer, file_of(two) as weights, file_of(three) as buffer:
        peer.connect(str(example.socket))
        for files in ([buffer], [weights], [weights], [], []):
            end = 16 + int.from_bytes(sample[12:16], "little")
            socket.send_fds(peer, [sample[:end]], [file.fileno() for file in files])
            outcome, number, text = wire.receive(lambda: peer.recv(2**16) or pytest.fail("it hung up"))
            assert (outcome, number) == (128, len(answers) + 1)
            answers.append(wire.decode(text))
            sample = sample[end:]
        assert os.pread(buffer.fileno(), 4, 64) == np.float32(6).tobytes()
    assert answers[0]["identity"]["type"] == "accelerator"
    assert answers[1:] == [[""], 1, [["float32", [1], 64]], None]


@fuzzed
@given(
    st.binary(max_size=40),
    st.lists(st.integers(0, 56)),
    st.none() | st.tuples(st.integers(0, 15), st.binary()),
)
def test_framing_gives_the_message_or_a_plain_error_however_it_is_cut(text, cuts, damage):
    message = wire._HEADER.pack(b"SLRT", 1, wire.RUN, 7, len(text)) + text
    if damage:
        message = message[: damage[0]] + damage[1] + message[damage[0] + len(damage[1]) :]
    cuts = [0, *sorted(cuts), None]
    read = reader([message[start:end] for start, end in pairwise(cuts)])
    if not damage:
        assert wire.receive(read) == (wire.RUN, 7, text)
        return
    with suppress(ValueError, EOFError):
        _, _, received = wire.receive(read)
        assert message[16:].startswith(received)
        wire.decode(received)


BRANCHING = """g (float[2] x, bool c) => (float[2] y) {
    a = LeakyRelu<alpha = 0.5>(x)
    y = If(c) <then_branch = t () => (float[2] b) { b = Relu(a) },
              else_branch = e () => (float[2] d) { d = Neg(a) }>
}"""
GRAPHS = [graph_request(model) for model in (dense_model(), parse(BRANCHING))]


@fuzzed
@given(
    st.data(),
    st.sampled_from(GRAPHS),
    st.sampled_from([wire.SUPPORTED, wire.PREPARE, wire.LOAD_CACHE, wire.RUN]),
)
def test_service_answers_any_forged_request_and_goes_on(everything, data, graph, verb):
    (sound, weights), run = GRAPHS[0], {"model": 1, "inputs": [["float32", [1, 4], 0]]}
    forged = mutated(data, run if verb == wire.RUN else graph[0])
    with connected(everything) as connection, file_of(weights) as file:
        connection.buffer.reserve(64)
        connection.call(wire.PREPARE, sound, file)
        if isinstance(forged, dict):
            with suppress(Refused, InvalidArgument):
                files = [file] * {wire.RUN: 0, wire.LOAD_CACHE: 2}.get(verb, 1)
                if connection.call(verb, forged, *files) == 2:
                    connection.call(wire.RUN, run | {"model": 2})
        assert connection.call(wire.RUN, run) == [["float32", [1, 4], 64]]
    assert "Traceback" not in everything.log


MODEL = parse("g (float[1, 4] x) => (float[1, 4] y) { y = Relu(x) }")
EXPECTED = run_onnxruntime(MODEL, dense_feed())


@pytest.mark.filterwarnings(f"ignore:{DRIVER}")
@fuzzed
@given(st.data(), st.sampled_from([wire.HELLO, wire.SUPPORTED, wire.PREPARE, wire.RUN]))
def test_client_survives_any_forged_answer(example, data, target):
    exchange, moved = Connection.exchange, []

    def forging(connection, verb, *arguments):
        reply = exchange(connection, verb, *arguments)
        if verb != target:
            return reply
        forged = mutated(data, wire.decode(reply))
        match forged:
            case [["float32", [1, 4], int()]]:  # a sound answer that points at other bytes
                moved.append(forged)
        return wire.encode(forged)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Connection, "exchange", forging)
        outputs = session(MODEL, providers=example.providers()).run(None, dense_feed())
    assert_same(outputs, outputs if moved else EXPECTED)
    assert (outputs[0].dtype, outputs[0].shape) == (np.float32, (1, 4))

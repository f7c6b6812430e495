"""Back ends for tests, to serve as `module:Class`."""

import os
import signal
import sys
import time

import slimrt
from slimrt.arrays import NumpyArrays
from slimrt.engine.executor import Program
from slimrt.providers.driver import wire
from slimrt_driver.backend import Backend, Capabilities, Identity, PreparedModel
from slimrt_driver.backends.example import ExampleBackend
from slimrt_driver.channel import Channel

EVERYTHING, FAULTY = f"{__name__}:Everything", f"{__name__}:Faulty"


class Everything(Backend):
    """Runs whatever the service lets through, on the numpy kernels, and asserts the interface's promises."""

    identity = Identity("Everything", "tests", "cpu", "1")

    def __init__(self, options):
        is_able = "plain" not in options
        self.capabilities = Capabilities(float16=is_able, dynamic_inputs=is_able)
        if "no_memfd" in options:
            del os.memfd_create

    def supported_operations(self, graph):
        assert_keeps_promises(graph)
        print(f"asked about {len(graph.nodes)}", file=sys.stderr)
        return [True] * len(graph.nodes)

    def prepare(self, graph, options):
        assert_keeps_promises(graph)
        print(f"prepared with {options}", file=sys.stderr)
        return Interpreted(graph)


def assert_keeps_promises(graph):
    values = {
        *graph.inputs,
        *(value for node in graph.nodes for value in node.inputs + node.outputs if value),
    }
    assert len({value.name for value in values}) == len(values)
    assert all(value.dtype not in (None, "string") for value in values)
    assert [port.name for port in graph.input_ports] == [value.name for value in graph.inputs]
    assert all(value.producer for value in graph.outputs) and len({*graph.outputs}) == len(graph.outputs)


class Interpreted(PreparedModel):
    def __init__(self, graph):
        self._program = Program(graph, NumpyArrays())

    def run(self, inputs, allocate):
        """Every other output is written in place, the last first."""
        assert not any(array.flags.writeable for array in inputs)
        outputs = self._program.run(inputs, slimrt.RunOptions())
        for index in range(len(outputs) - 1, -1, -2):
            result, outputs[index] = outputs[index], allocate(outputs[index].dtype.name, outputs[index].shape)
            outputs[index][...] = result
        return outputs


def rows(*tensors):
    return wire.encode(tensors)


def drip(channel, text):
    header = wire._HEADER.pack(b"SLRT", 1, wire.DONE, channel._number, 10**6)
    for byte in header + b" " * 10**6:
        channel._peer.sendall(bytes([byte]))
        time.sleep(0.01)


def late(channel, text):
    wire.send(channel._peer, wire.DONE, channel._number - 1, text)


def raw(data):
    return lambda channel, text: channel._peer.sendall(data)


def saying(text, outcome=wire.DONE):
    return lambda channel, _: wire.send(channel._peer, outcome, channel._number, text)


def cut_off(channel, text):
    channel._peer.sendall(wire._HEADER.pack(b"SLRT", 1, wire.DONE, channel._number, len(text)) + text[:-3])
    raise EOFError


# What the service sends in place of the answer to a run that gives one float32 tensor of [1, 4].
LIES = {
    "noise": raw(bytes(range(256))),
    "another protocol": raw(b"HTTP/1.1"),
    "another version": raw(wire._HEADER.pack(b"SLRT", 2, wire.DONE, 1, 0)),
    "an endless message": raw(wire._HEADER.pack(b"SLRT", 1, wire.DONE, 1, 2**32 - 1)),
    "a cut-off message": cut_off,
    "a late reply": late,
    "a slow drip": drip,
    "an echo": saying(b"{}", wire.RUN),
    "no JSON": saying(b"\xff["),
    "deep JSON": saying(b"[" * 100_000),
    "null": saying(b"null"),
    "too few outputs": saying(rows()),
    "too many outputs": saying(rows(["float32", [1, 4], 0], ["float32", [1, 4], 0])),
    "a wrong dtype": saying(rows(["int32", [1, 4], 0])),
    "a wrong rank": saying(rows(["float32", [4], 0])),
    "a wrong fixed size": saying(rows(["float32", [1, 3], 0])),
    "a negative size": saying(rows(["float32", [-1, 4], 0])),
    "a vast size": saying(rows(["float32", [2**40, 4], 0])),
    "a negative offset": saying(rows(["float32", [1, 4], -16])),
    "an offset outside": saying(rows(["float32", [1, 4], 2**20])),
}


def refuse(error):
    def fault():
        raise error

    return fault


# What the back end does in place of a run.
ACCIDENTS = {
    "death": lambda: os.kill(os.getpid(), signal.SIGKILL),
    "a hang": lambda: time.sleep(3600),
    "an exception": refuse(RuntimeError("overheated")),
    "unjust blame": refuse(ValueError("bad input")),
    "no outputs": list,
    "outputs that are no arrays": lambda: ["text"],
}
FAULTS = [*LIES, *ACCIDENTS]


class Faulty(ExampleBackend):
    """The example driver, but for what the file named by the option `switch` says at each call.

    That is one of FAULTS, or "offline", or a verb and an accident, as in "prepare: death".
    """

    def __init__(self, options):
        super().__init__({})
        self._switch = options["switch"]
        answer = Channel.answer

        def answer_falsely(channel, outcome, text):
            if text.startswith(b'[["float32"') and (lie := LIES.get(self.fault())):
                lie(channel, text)
            else:
                answer(channel, outcome, text)

        Channel.answer = answer_falsely

    def fault(self, verb=""):
        with open(self._switch) as file:
            return file.read().removeprefix(f"{verb}: ")

    def status(self):
        return "offline" if self.fault() == "offline" else "available"

    def supported_operations(self, graph):
        if self.fault().startswith("ask"):
            return ACCIDENTS[self.fault("ask")]()
        return super().supported_operations(graph)

    def prepare(self, graph, options):
        if self.fault().startswith("prepare"):
            ACCIDENTS[self.fault("prepare")]()
        return FaultyModel(super().prepare(graph, options), self)


class FaultyModel(PreparedModel):
    def __init__(self, sound, backend):
        self._sound = sound
        self._backend = backend

    def run(self, inputs, allocate):
        accident = ACCIDENTS.get(self._backend.fault())
        return accident() if accident else self._sound.run(inputs, allocate)

    def release(self):
        print("released", file=sys.stderr)

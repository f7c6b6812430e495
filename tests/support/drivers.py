"""Device services as real processes."""

import os
import signal
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path

import numpy as np
import pytest

from slimrt.engine.rewriter import optimise
from slimrt.formats.plain_encoding import Encoder
from slimrt.passes.evaluator import NumpyEvaluator
from slimrt.providers.driver import wire
from slimrt.providers.driver.connection import Connection
from slimrt.providers.driver.memory import shared_file
from slimrt.session.load import load_model
from tests.support.models import parse
from tests.support.workloads import ROOT

DRIVER = "DriverExecutionProvider"
needs_unix = pytest.mark.skipif(not hasattr(socket, "AF_UNIX"), reason="drivers need Unix sockets")


def wait_until(condition, seconds=60):
    """The condition's first true result."""
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "the condition never held"
        time.sleep(0.02)
    return result


class Service:
    """A place for a service, which can be started there again and again. Its state is kept there too."""

    def __init__(self, folder):
        self.folder = Path(folder)
        self.socket = self.folder / "driver.sock"
        self.environment = os.environ | {"SLIMRT_DRIVER_STATE": str(self.folder / "state")}
        self.process = None
        self._log = self.folder / "log"

    def start(self, backend="example", *arguments, command=(sys.executable, "-m", "slimrt_driver")):
        with self._log.open("w") as log:
            self.process = subprocess.Popen(
                [*command, "serve", "--backend", backend, "--socket", self.socket, *arguments],
                cwd=ROOT,
                env=self.environment,
                stderr=log,
                preexec_fn=partial(signal.signal, signal.SIGHUP, signal.SIG_DFL),  # tests may run under nohup
            )
        wait_until(lambda: "Serving" in self.log or self.process.poll() is not None)
        assert self.process.poll() is None, self.log
        return self

    def kill(self):
        if self.process:
            self.process.kill()
            self.process.wait()

    @property
    def log(self):
        return self._log.read_text()

    def providers(self, **options):
        return [(DRIVER, {"socket": self.socket, **options}), "CPUExecutionProvider"]

    def describe(self):
        """With its counts of `clients` (this one too), `models`, `runs` and `cache_loads`."""
        with closing(Connection(60)) as connection:
            return connection.open(str(self.socket))


@contextmanager
def vacant_service():
    """In a folder of its own, since pytest's can be too long for a socket's path."""
    with tempfile.TemporaryDirectory(prefix="slimrt-") as folder:
        service = Service(folder)
        try:
            yield service
        finally:
            service.kill()


@contextmanager
def serving(backend="example", *arguments):
    with vacant_service() as service:
        yield service.start(backend, *arguments)


def dense_model(seed=0, size=4):
    """Two groups for the example driver, with a node between them that it lacks."""
    weights = np.random.default_rng(seed).standard_normal((size, size), np.float32) / size**0.5
    text = f"""g (float[N, {size}] x) => (float[N, {size}] y) {{
        product = MatMul(x, w)
        rectified = Relu(product)
        wave = Sin(rectified)
        y = Add(wave, x)
    }}"""
    return parse(text, weights={"w": weights.astype(np.float32)})


def dense_feed(size=4, rows=1):
    return {"x": np.linspace(-1, 2, rows * size, dtype=np.float32).reshape(rows, size)}


def runs_on(service, loaded, feed):
    """How many groups the device ran for one run of the session."""
    before = service.describe()["runs"]
    loaded.run(None, feed)
    return service.describe()["runs"] - before


@contextmanager
def connected(service):
    """A connection for calling the verbs directly."""
    with closing(Connection(60)) as connection:
        connection.open(str(service.socket))
        yield connection


def graph_request(model):
    """The body of a PREPARE of the whole model, and the bytes of its weights."""
    encoder, data, places = Encoder(), b"", []
    graph = load_model(model.SerializeToString()).graph
    optimise(graph, {}, {}, NumpyEvaluator())
    encoded = encoder.whole(graph)
    for weight in encoder.weights:
        data = data.ljust(wire.aligned(len(data)), b"\0")
        places.append([len(data), len(weight.data)])
        data += weight.data
    body = {"graph": encoded, "weights": places, "options": {}, "digests": encoder.digests}
    return wire.decode(wire.encode(body)), data


def file_of(data):
    file = shared_file()
    file.write(data)
    file.flush()
    return file

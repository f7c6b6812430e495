"""The service: its socket, its limits, and clients that die or misbehave."""

import json
import os
import signal
import socket
import stat
import subprocess
import sys
from contextlib import ExitStack, contextmanager
from pathlib import Path

import numpy as np
import pytest

from slimrt.providers.driver import wire
from slimrt.providers.driver.connection import Refused
from slimrt.providers.driver.memory import shared_file
from slimrt_driver import listener
from slimrt_driver.handlers import MAX_MODELS
from tests.support.backends import FAULTY
from tests.support.drivers import (
    connected,
    dense_feed,
    dense_model,
    file_of,
    graph_request,
    runs_on,
    serving,
    wait_until,
)
from tests.support.models import parse
from tests.support.oracle import assert_same, run_onnxruntime, session
from tests.support.programs import SLIMRT

pytestmark = pytest.mark.filterwarnings("error")
needs_proc = pytest.mark.skipif(sys.platform != "linux", reason="needs /proc and seals")
MODEL, FEED = dense_model(), dense_feed()
SCALE = parse("g (float[N] x) => (float[N] y) { y = Mul(x, w) }", weights={"w": np.float32(2)})


def driver_command(service, *arguments, command=(sys.executable, "-m", "slimrt_driver")):
    return subprocess.run(
        [*command, *map(str, arguments)], env=service.environment, capture_output=True, text=True, timeout=120
    )


def refusal_to_serve(service, *arguments):
    done = driver_command(service, "serve", "--backend", "example", "--socket", service.socket, *arguments)
    assert done.returncode and "Traceback" not in done.stderr
    return done.stderr


@pytest.mark.parametrize("mode", [0o600, 0o660])
def test_socket_has_its_mode_from_the_start(vacant, mode, monkeypatch):
    monkeypatch.delattr(os, "chmod")
    usual = os.umask(0)
    try:
        with listener.listen(str(vacant.socket), mode):
            assert stat.S_IMODE(vacant.socket.stat().st_mode) == mode
    finally:
        assert os.umask(usual) == 0


def test_socket_and_key_are_private_by_default(example):
    for path in (example.socket, example.folder / "state/cache.key"):
        assert stat.S_IMODE(path.stat().st_mode) == 0o600


@pytest.mark.slow
def test_stale_socket_is_replaced_but_not_a_live_one_or_another_file(vacant):
    vacant.socket.write_text("precious")
    assert "is not a socket" in refusal_to_serve(vacant)
    assert vacant.socket.read_text() == "precious"
    vacant.socket.unlink()
    vacant.start()
    assert "a service is running there" in refusal_to_serve(vacant)
    vacant.kill()
    assert vacant.socket.exists()
    assert vacant.start().describe()["status"] == "available"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--backend", "unheard"], "choose from example"),
        (["--backend", "unheard:Of"], "No module named 'unheard'"),
        (["--backend", "builtins:dict"], "must be a subclass"),
        (["--option", "colour=red"], "it has no option colour"),
        (["--socket", "x" * 200], "cannot listen"),
    ],
)
@pytest.mark.slow
def test_service_that_cannot_start_says_why(vacant, arguments, message):
    assert message in refusal_to_serve(vacant, *arguments)


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT, signal.SIGHUP])
@pytest.mark.slow
def test_signal_to_the_command_releases_models_and_cleans_up(vacant, number):
    (vacant.folder / "switch").touch()
    vacant.start(FAULTY, "--option", f"switch={vacant.folder / 'switch'}", command=[*SLIMRT, "driver"])
    loaded = session(MODEL, providers=vacant.providers())
    assert runs_on(vacant, loaded, FEED) == 2
    vacant.process.send_signal(number)
    assert vacant.process.wait(60) == 0
    assert vacant.log.splitlines()[1:] == ["released"] * 2
    assert {path.name for path in vacant.folder.rglob("*")} == {"state", "cache.key", "log", "switch"}


@pytest.mark.slow
def test_list_shows_back_ends_and_running_services(vacant):
    vacant.start().kill()  # which leaves a stale record
    loaded = session(MODEL, providers=vacant.start().providers())
    loaded.run(None, FEED)
    found = json.loads(driver_command(vacant, "list", "--json").stdout)
    assert {"example", "onnxruntime", "openvino"} <= {row["backend"] for row in found["backends"]}
    assert [(row["socket"], row["status"]) for row in found["services"]] == [
        (str(vacant.socket), "available")
    ]
    shown = driver_command(vacant, "list", "--socket", vacant.socket, command=[*SLIMRT, "driver"])
    assert "Example accelerator" in shown.stdout and "clients 1, models 2, runs 2" in shown.stdout
    vacant.kill()
    gone = driver_command(vacant, "list", "--socket", vacant.socket)
    assert gone.returncode == 1 and "unreachable" in gone.stdout


def header(kind=wire.HELLO, length=2, version=1):
    return wire._HEADER.pack(b"SLRT", version, kind, 1, length)


@contextmanager
def raw_client(service):
    with socket.socket(socket.AF_UNIX) as peer:
        peer.settimeout(60)
        peer.connect(str(service.socket))
        yield peer


def dismissal(peer):
    """The reason that the service gives before it hangs up."""
    outcome, _, text = wire.receive(lambda: peer.recv(2**16) or pytest.fail("it gave no reason"))
    assert outcome == wire.DISMISSED
    return wire.decode(text)


def holdings(service):
    """Its descriptors, threads and shared mappings, and its resident bytes."""
    process = Path(f"/proc/{service.process.pid}")
    counts = [len(os.listdir(process / name)) for name in ("fd", "task")]
    resident = int((process / "statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE")
    return (*counts, (process / "maps").read_text().count("memfd:")), resident


MALFORMED = {
    "another protocol": (b"GET / HTTP/1.1\r\n", 0, "does not speak"),
    "another version": (header(version=2) + b"{}", 0, "version 2"),
    "oversized": (header(length=2**24 + 1), 0, "beyond the limit"),
    "two at once": ((header() + b"{}") * 2, 0, "more follows"),
    "no verb": (header(99) + b"{}", 0, "no verb 99"),
    "a pickle": (header(length=4) + b"\x80\x04N.", 0, "not JSON"),
    "deep JSON": (header(length=50_000) + b"[" * 50_000, 0, "nested too deeply"),
    "no object": (header(wire.RUN) + b"[]", 0, "not a JSON object"),
    "a descriptor too few": (header(wire.PREPARE) + b"{}", 0, "takes 0 descriptors"),
    "a descriptor too many": (header(wire.RUN) + b"{}", 1, "takes 1 descriptors"),
    "a flood of descriptors": (header() + b"{}", 200, "at most 2 descriptors"),
}


@needs_proc
def test_malformed_messages_are_refused_and_disturb_nobody(vacant):
    bystander = session(MODEL, providers=vacant.start().providers())
    bystander.run(None, FEED)
    before, _ = holdings(vacant)
    for message, descriptors, reason in MALFORMED.values():
        with raw_client(vacant) as peer, shared_file() as file:
            socket.send_fds(peer, [message], [file.fileno()] * descriptors)
            assert reason in dismissal(peer)
        assert runs_on(vacant, bystander, FEED) == 2
    with raw_client(vacant) as peer, shared_file() as file:
        for byte in header()[:3]:
            socket.send_fds(peer, [bytes([byte])], [file.fileno()])
        assert "at most 2 descriptors" in dismissal(peer)
    with raw_client(vacant) as peer:  # which would keep its own connection open for ever
        socket.send_fds(peer, [header() + b"{}"], [peer.fileno()])
        assert "regular files" in dismissal(peer)
    wait_until(lambda: holdings(vacant)[0] == before)
    assert "Traceback" not in vacant.log


def test_stalled_and_surplus_clients_are_dismissed_but_idle_ones_stay():
    with serving("example", "--patience", "1", "--max-clients", "4") as service, ExitStack() as stack:
        idle = session(MODEL, providers=service.providers())
        speaking = stack.enter_context(connected(service))
        silent, stalled, surplus = (stack.enter_context(raw_client(service)) for _ in range(3))
        stalled.sendall(header()[:9])
        speaking._socket.sendall(header() + b"{")
        assert "limit of 4 clients" in dismissal(surplus)
        assert_same(idle.run(None, FEED), run_onnxruntime(MODEL, FEED))
        for peer in (silent, stalled, speaking._socket):
            assert "more than 1 seconds" in dismissal(peer)
        wait_until(lambda: service.log.count("dismissed") == 4 and not silent.recv(1))
        assert runs_on(service, idle, FEED) == 2


def prepared(connection, model=SCALE, change=lambda body: None):
    body, weights = graph_request(model)
    change(body)
    with file_of(weights) as file:
        return connection.call(wire.PREPARE, body, file)


@pytest.mark.parametrize(
    ("inputs", "reason"),
    [
        ([], "shorter"),
        ([["int32", [1], 0]], "is not a tensor"),
        ([["float32", [1, 1], 0]], "is not a tensor"),
        ([["float32", [2**40], 0]], "too large"),
        ([["float32", [1], 4]], "multiple of 64"),
        ([["float32", [2**20], 0]], "outside the shared buffer"),
    ],
)
def test_run_that_does_not_fit_is_refused_and_the_connection_goes_on(example, inputs, reason):
    with connected(example) as connection:
        model = prepared(connection)
        connection.buffer.write(0, 4, np.float32([3]))
        with pytest.raises(Refused, match=reason):
            connection.call(wire.RUN, {"model": model, "inputs": inputs})
        fitting = {"model": model, "inputs": [["float32", [1], 0]]}
        assert connection.call(wire.RUN, fitting) == [["float32", [1], 64]]
        assert connection.buffer.view(64, 68).cast("f")[0] == 6


def test_models_are_their_clients_own_and_limited_in_number(example):
    with connected(example) as owner, connected(example) as other:
        call = {"model": prepared(owner), "inputs": [["float32", [0], 0]]}
        assert owner.call(wire.RUN, call)
        for verb in (wire.RUN, wire.RELEASE):
            with pytest.raises(Refused, match="no model"):
                other.call(verb, call)
        owner.call(wire.RELEASE, call)
        with pytest.raises(Refused, match="no model"):
            owner.call(wire.RUN, call)
        body, weights = graph_request(SCALE)
        with file_of(weights) as file, pytest.raises(Refused, match=f"at most {MAX_MODELS} models"):
            for _ in range(MAX_MODELS + 1):
                owner.call(wire.PREPARE, body, file)


def test_outputs_may_repeat_or_be_inputs_or_weights(everything):
    def with_more_outputs(body):
        body["graph"]["graph"]["outputs"] = [1, 2, 0, 2]
        body["graph"]["graph"]["output_ports"] *= 4

    with connected(everything) as connection:
        model = prepared(connection, change=with_more_outputs)
        connection.buffer.write(0, 4, np.float32([3]))
        rows = connection.call(wire.RUN, {"model": model, "inputs": [["float32", [1], 0]]})
        assert [connection.buffer.view(at, at + 4).cast("f")[0] for _, _, at in rows] == [3, 6, 2, 6]


@pytest.mark.parametrize(
    ("op", "reason"),
    [
        ("com.microsoft.EPContext", "does not know"),
        ("slimrt.Group", "does not know"),
        ("Mul", "unknown attribute"),
    ],
)
def test_graph_cannot_name_a_file(everything, op, reason, tmp_path):
    def naming_a_file(body):
        (node,) = body["graph"]["graph"]["nodes"]
        node[0], node[4] = op, {"ep_cache_context": str(tmp_path / "secret")}

    def with_external_weights(body):
        body["graph"]["tensors"][0][2] = str(tmp_path / "secret")

    before = everything.log
    with connected(everything) as connection:
        for change, expected in ((naming_a_file, reason), (with_external_weights, "malformed")):
            with pytest.raises(Refused, match=expected):
                prepared(connection, change=change)
    assert everything.log == before  # the back end saw neither


@needs_proc
def test_neither_side_can_be_crashed_by_shrinking_a_buffer(example):
    with connected(example) as connection:
        connection.buffer.reserve(4096)
        with pytest.raises(PermissionError):
            connection.buffer.file.truncate(0)
    wide = parse(
        "g (float[1] x) => (float[N] y) { y = Mul(x, w) }", weights={"w": np.ones(2**19, np.float32)}
    )
    body, weights = graph_request(wide)
    with raw_client(example) as peer, shared_file() as unsealed, file_of(weights) as file:

        def call(verb, request, *files):
            wire.send(peer, verb, 0, wire.encode(request), files)
            return wire.receive(lambda: peer.recv(2**16) or pytest.fail("the service died"))[0]

        unsealed.truncate(4096)
        run = {"model": 1, "inputs": [["float32", [1], 0]]}
        assert [call(wire.HELLO, {}, unsealed), call(wire.PREPARE, body, file), call(wire.RUN, run)] == [
            wire.DONE
        ] * 3
        assert "memfd:" not in Path(f"/proc/{example.process.pid}/maps").read_text()
        file.truncate(0), unsealed.truncate(0)
        assert call(wire.RUN, run) == wire.FAILED


@needs_proc
def test_weights_that_the_back_end_has_copied_are_let_go(vacant):
    loaded = session(dense_model(size=1024), providers=vacant.start().providers())
    loaded.run(None, dense_feed(1024))
    maps = Path(f"/proc/{vacant.process.pid}/maps").read_text().splitlines()
    assert {line.split()[1] for line in maps if "memfd:" in line} == {"rw-s"}  # only the tensors' buffer


CLIENT = """
import sys, numpy as np, slimrt
index, rounds = map(int, sys.argv[3:])
providers = [("DriverExecutionProvider", {"socket": sys.argv[2], "timeout": 60}), "NumpyExecutionProvider"]
session = slimrt.InferenceSession(sys.argv[1], providers=providers, enable_fallback=0)
local = slimrt.InferenceSession(sys.argv[1], providers=providers[1:])
print("ready", flush=True)
sys.stdin.readline()
for step in range(rounds):
    feed = {"x": np.full((1 + step % 3, 1024), index + step / 50, np.float32)}
    np.testing.assert_allclose(session.run(None, feed)[0], local.run(None, feed)[0], 1e-3, 1e-3)
"""


@contextmanager
def clients(service, count, rounds, folder):
    """Processes that run a model of 4 MB, all started at the same moment."""
    with ExitStack() as stack:
        started = []
        for index in range(count):
            model = folder / f"{index}.onnx"
            model.write_bytes(dense_model(index, 1024).SerializeToString())
            command = [sys.executable, "-c", CLIENT, model, service.socket, str(index), str(rounds)]
            started.append(stack.enter_context(subprocess.Popen(command, stdin=-1, stdout=-1)))
            stack.callback(started[-1].kill)
        assert [client.stdout.readline() for client in started] == [b"ready\n"] * count
        assert service.describe()["models"] >= 2 * count
        for client in started:
            client.stdin.close()
        yield started


@pytest.mark.slow
def test_eight_clients_at_once(example, tmp_path):
    before = example.describe()["runs"]
    with clients(example, 8, 40, tmp_path) as started:
        assert [client.wait(120) for client in started] == [0] * 8
    assert example.describe()["runs"] - before == 8 * 40 * 2


@pytest.mark.slow
@needs_proc
def test_clients_that_are_killed_in_mid_run_leave_nothing_behind(vacant, tmp_path):
    idle, _ = holdings(vacant.start())
    residents = []
    for _ in range(4):
        runs = vacant.describe()["runs"]
        with clients(vacant, 2, 10**9, tmp_path):
            wait_until(lambda runs=runs: vacant.describe()["runs"] > runs + 10)
        wait_until(lambda: holdings(vacant)[0] == idle)
        residents.append(holdings(vacant)[1])
    assert vacant.describe()["models"] == 0
    assert residents[-1] - residents[1] < 12e6  # a leak would be 16 MB or more; the allocator keeps some

"""What the service does for one client. All that it holds for that client is here, and goes with it."""

import gc
import logging
import os
from collections.abc import Callable
from itertools import count
from typing import Any, BinaryIO

from slimrt.formats.plain_decoding import decode_graph
from slimrt.formats.plain_encoding import digest_of
from slimrt.providers.driver import wire
from slimrt.providers.driver.memory import SEAL_SHRINK, TensorBuffer

from . import signed_cache
from .client_files import MAX_FILE_BYTES, contents, is_sealed, weights
from .device import Device, digest
from .errors import BadInput, Malformed, describe
from .graphs import to_compile
from .served_model import Call, ServedModel

MAX_MODELS = 1024
_MAX_CALLS_REMEMBERED, _MAX_REMEMBERED_CALL_BYTES = 128, 2**15
_log = logging.getLogger(__package__)


class Client:
    def __init__(self, device: Device) -> None:
        self._device = device
        self._buffer: TensorBuffer | None = None
        self._models: dict[int, ServedModel] = {}
        self._numbers = count(1)
        self._recent_calls: dict[bytes, Call] = {}
        self.garbage = 0  # roughly, the bytes that graphs of no more use may be holding

    def handle(self, verb: int, text: bytes, files: list[BinaryIO]) -> tuple[int, bytes]:
        """The outcome and text of the answer."""
        try:
            if verb == wire.RUN and not files:
                reply = (self._recent_calls.get(text) or self._new_call(text)).run()
                self._device.runs += 1
                return wire.DONE, reply
            method, file_counts = _VERBS.get(verb, (None, ()))
            if not method or len(files) not in file_counts:
                raise Malformed(f"there is no verb {verb} that takes {len(files)} descriptors")
            return wire.DONE, wire.encode(method(self, _body(text), files))
        except Malformed:
            raise
        except Exception as error:
            _log.debug("verb %d failed", verb, exc_info=True)
            return wire.BAD_INPUT if isinstance(error, BadInput) else wire.FAILED, wire.encode(
                describe(error)
            )

    def close(self) -> None:
        for number in list(self._models):
            self.release({"model": number}, [])
        if self._buffer:
            self._buffer.close()
        if self.garbage:
            self.collect_garbage()

    def collect_garbage(self) -> None:
        """Graphs are cyclic, so their weights would otherwise stay until Python next looks for cycles."""
        gc.collect()
        self.garbage = 0

    def hello(self, body: dict[str, Any], files: list[BinaryIO]) -> dict[str, Any]:
        if files:
            if self._buffer:
                raise ValueError("this connection has its buffer already")
            self._buffer = TensorBuffer(files[0], is_sealed(files[0], SEAL_SHRINK))
            files.clear()
        return self._device.describe()

    def supported(self, body: dict[str, Any], files: list[BinaryIO]) -> list[str]:
        buffers = self._weights(body, files, all_sent=False)
        sent = [buffer for buffer, (start, _) in zip(buffers, body["weights"]) if start is not None]
        return self._device.refusals(digest(body, *sent), lambda: decode_graph(body["graph"], buffers))

    def prepare(self, body: dict[str, Any], files: list[BinaryIO]) -> int:
        """With a second file, from that cache."""
        if len(self._models) >= MAX_MODELS:
            raise ValueError(f"a client may hold at most {MAX_MODELS} models")
        backend, options = self._device.backend, dict(body["options"])
        if not all(type(value) is str for value in options.values()):
            raise ValueError("options must be strings")
        is_cached = len(files) > 1
        buffers = self._weights(body, files, all_sent=not is_cached)
        graph = decode_graph(body["graph"], buffers)
        compiled = to_compile(graph, backend.capabilities)
        subject = None
        if backend.capabilities.model_cache and "digests" in body:
            subject = digest([self._device.fingerprint, body["graph"], options, body["digests"]])
        if is_cached:
            if not subject:
                raise ValueError("the device has no model cache, or the request no digests")
            cache = signed_cache.unpack(contents(files[1]), self._device.key, subject)
            prepared = backend.prepare_from_cache(compiled, cache, options)
            self._device.count("cache_loads")
        else:
            # Or one client could have its own weights signed as another's.
            if subject and body["digests"] != [*map(digest_of, buffers)]:
                raise ValueError("the weights do not have the digests that came with them")
            prepared = backend.prepare(compiled, options)
        number = next(self._numbers)
        self._models[number] = ServedModel(prepared, graph, compiled, subject)
        self._device.count("models")
        return number

    def export_cache(self, body: dict[str, Any], files: list[BinaryIO]) -> int:
        model, end = self._model(body), 0
        if model.subject is None:
            raise ValueError("the device has no model cache, or the model came without digests")
        for piece in signed_cache.pack(model.prepared.export_cache(), self._device.key, model.subject):
            while piece:
                written = os.pwrite(files[0].fileno(), piece, end)
                piece, end = piece[written:], end + written
        return end

    def release(self, body: dict[str, Any], files: list[BinaryIO]) -> None:
        model = self._model(body)
        del self._models[body["model"]]
        self._recent_calls.clear()
        self.garbage += MAX_FILE_BYTES  # for all that is known of the back end
        try:
            model.prepared.release()
        except Exception:
            _log.exception("the back end failed to release a model")
        self._device.count("models", -1)

    def _weights(self, body: dict[str, Any], files: list[BinaryIO], *, all_sent: bool) -> list[memoryview]:
        self.garbage += 1 + sum(os.fstat(file.fileno()).st_size for file in files)
        return weights(body["weights"], files[0], all_sent=all_sent)

    def _new_call(self, text: bytes) -> Call:
        """Most calls have the very text of an earlier one, and need not be parsed or checked again."""
        body = _body(text)
        if not self._buffer:
            raise ValueError("this connection has no buffer; one comes with HELLO")
        call = Call(self._model(body), self._buffer, body["inputs"])
        if len(self._recent_calls) >= _MAX_CALLS_REMEMBERED:
            self._recent_calls.clear()
        if self._buffer.is_mapped and len(text) <= _MAX_REMEMBERED_CALL_BYTES:
            self._recent_calls[text] = call
        return call

    def _model(self, body: dict[str, Any]) -> ServedModel:
        if body["model"] not in self._models:
            raise ValueError(f"this client has no model {body['model']!r:.20}")
        return self._models[body["model"]]


def _body(text: bytes) -> dict[str, Any]:
    try:
        body = wire.decode(text)
    except ValueError as error:
        raise Malformed(f"a request is not JSON: {error}") from error
    if type(body) is not dict:
        raise Malformed("a request is not a JSON object")
    return body


# All but RUN, each with the numbers of descriptors that it takes.
_VERBS: dict[int, tuple[Callable[[Client, dict[str, Any], list[BinaryIO]], Any], tuple[int, ...]]] = {
    wire.HELLO: (Client.hello, (0, 1)),
    wire.SUPPORTED: (Client.supported, (1,)),
    wire.PREPARE: (Client.prepare, (1,)),
    wire.LOAD_CACHE: (Client.prepare, (2,)),
    wire.EXPORT_CACHE: (Client.export_cache, (1,)),
    wire.RELEASE: (Client.release, (0,)),
}

"""Accepts clients and gives each a thread, so that none can hold up another."""

import gc
import logging
import socket
import threading
import time
from contextlib import suppress
from itertools import count
from typing import NoReturn

import numpy as np

from slimrt.providers.driver import wire

from .channel import Channel
from .device import Device
from .errors import describe
from .handlers import Client

_GARBAGE_WORTH_COLLECTING = 2**20
_MAX_DISMISSALS_LOGGED = 20  # or one client could fill the disk, or the pipe that the log goes to
_log = logging.getLogger(__package__)


class Server:
    """`patience` is the seconds that a client has for one message."""

    def __init__(self, device: Device, max_clients: int, patience: float) -> None:
        self._device = device
        self._max_clients = max_clients
        self._patience = patience
        self._threads: dict[socket.socket, threading.Thread] = {}
        self._dismissals = count()

    def serve(self, listener: socket.socket) -> NoReturn:
        gc.freeze()  # collections are frequent, and need not walk the vendor's libraries
        listener.settimeout(0.5)  # a signal that lands on another thread does not wake this one
        while True:
            try:
                peer, _ = listener.accept()
            except TimeoutError:
                continue
            except OSError as error:  # as when descriptors run out
                _log.warning("cannot accept a client: %s", error)
                time.sleep(0.1)
            else:
                self._admit(peer)

    def stop(self, grace: float) -> bool:
        """Disconnect every client, and say whether the back end let go of them all in time."""
        threads, deadline = self._threads.copy(), time.monotonic() + grace
        for peer in threads:
            with suppress(OSError):
                peer.shutdown(socket.SHUT_RDWR)
        for thread in threads.values():
            if thread.is_alive():
                thread.join(deadline - time.monotonic())
        return not self._threads

    def _admit(self, peer: socket.socket) -> None:
        try:
            if len(self._threads) >= self._max_clients:
                raise RuntimeError(f"the service has its limit of {self._max_clients} clients")
            self._threads[peer] = threading.Thread(target=self._attend, args=[peer], daemon=True)
            self._threads[peer].start()
        except RuntimeError as error:
            self._threads.pop(peer, None)
            with peer:
                self._dismiss(Channel(peer, self._patience), error)

    def _attend(self, peer: socket.socket) -> None:
        channel, client = Channel(peer, self._patience), Client(self._device)
        self._device.count("clients")
        np.seterr(all="ignore")  # for this thread: in ONNX, overflow and NaN are answers and not mistakes
        try:
            while True:
                channel.answer(*client.handle(*channel.receive()))
                if client.garbage > _GARBAGE_WORTH_COLLECTING:
                    client.collect_garbage()
        except ValueError as error:
            self._dismiss(channel, error)
        except (EOFError, OSError):
            pass
        finally:
            peer.close()
            channel.close_files()
            client.close()
            self._device.count("clients", -1)
            del self._threads[peer]

    def _dismiss(self, channel: Channel, error: Exception) -> None:
        level = logging.WARNING if next(self._dismissals) < _MAX_DISMISSALS_LOGGED else logging.DEBUG
        _log.log(level, "a client is dismissed: %a", describe(error))
        with suppress(OSError):
            channel.answer(wire.DISMISSED, wire.encode(describe(error)))

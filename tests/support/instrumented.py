"""A pytest plugin that runs the native provider on a library compiled with the flags in SLIMRT_TEST_FLAGS.

Under AddressSanitizer every temporary and packed weight gets an allocation of its own. In an arena,
an overrun would land in the next slot and go unseen.
"""

import copy
import ctypes
import os
import weakref

from slimrt.providers.native import library, plan, weights
from slimrt.providers.native.compiling import compiled_library
from slimrt.providers.native.memory import ALIGNMENT, address_of
from slimrt.providers.native.views import ARENA, FIXED

_process = ctypes.CDLL(None)


def guarded(size):
    """Exactly `size` bytes from the sanitizer, which read as NaN until they are written."""
    address = ctypes.c_void_p()
    if _process.posix_memalign(ctypes.byref(address), ctypes.c_size_t(ALIGNMENT), ctypes.c_size_t(size or 1)):
        raise MemoryError
    ctypes.memset(address, 0xFF, size)
    memory = (ctypes.c_char * size).from_address(address.value)
    weakref.finalize(memory, _process.free, address)
    return memoryview(memory).cast("B") if size else memoryview(bytearray())


def separate_temporaries():
    finish, run = plan.Plan.finish, plan.CallList.run

    def finish_with_slots(self):
        calls = finish(self)
        calls.slots = {place: it.size for place, it in enumerate(self._uses) if it.base == ARENA}
        return calls

    def run_on_slots(self, arenas, addresses):
        twin, slots = copy.copy(self), {place: guarded(size) for place, size in self.slots.items()}
        twin._places = self._places[:]
        for place, memory in slots.items():
            twin._places[2 * place], twin._places[2 * place + 1] = FIXED, address_of(memory)
        return run(twin, arenas, addresses)

    plan.Plan.finish, plan.CallList.run, weights.allocate = finish_with_slots, run_on_slots, guarded


def pytest_configure():
    flags = os.environ["SLIMRT_TEST_FLAGS"]
    library._loaded[:] = [library.Library(compiled_library(flags.split()))]
    if "address" in flags:
        separate_temporaries()

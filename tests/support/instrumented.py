"""A pytest plugin that runs the native provider on a library of SLIMRT_TEST_FLAGS: a set, then flags.

Under AddressSanitizer every temporary and packed weight gets an allocation of its own. In an arena,
an overrun would land in the next slot and go unseen.
"""

import copy
import ctypes
import os
import weakref

from slimrt import components, registry
from slimrt.buffers import address_of
from slimrt.providers.native import library, plan, weights
from slimrt.providers.native.memory import ALIGNMENT
from slimrt.providers.native.toolchain.host import library_path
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
    components.hide(registry.PROVIDER_NATIVE_TEMPLATES)  # whose plans hold no sizes of temporaries
    finish, run = plan.Plan.finish, plan.CallList.run

    def finish_with_slots(self):
        calls = finish(self)
        calls.slots = {place: it.size for place, it in enumerate(self.uses) if it.base == ARENA}
        return calls

    def run_on_slots(self, arenas, addresses):
        twin, slots = copy.copy(self), {place: guarded(size) for place, size in self.slots.items()}
        twin._places = self._places[:]
        for place, memory in slots.items():
            twin._places[2 * place], twin._places[2 * place + 1] = FIXED, address_of(memory)
        return run(twin, arenas, addresses)

    plan.Plan.finish, plan.CallList.run, weights.allocate = finish_with_slots, run_on_slots, guarded


def pytest_collection_modifyitems(items):
    """Only the tests that are marked `needs_native` say anything about the library."""
    from tests.support.native import NO_COMPILER

    items[:] = [
        item
        for item in items
        if any(mark.kwargs.get("reason") == NO_COMPILER for mark in item.iter_markers("skipif"))
    ]


def pytest_configure():
    instruction_set, *flags = os.environ["SLIMRT_TEST_FLAGS"].split()
    library._loaded[:] = [library.Library(library_path(instruction_set, flags))]
    if any("address" in flag for flag in flags):
        separate_temporaries()

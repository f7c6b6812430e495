"""Sessions whose 8-bit products are sparse, as a dispatch table could make them."""

from contextlib import contextmanager
from unittest.mock import patch

from slimrt import registry
from slimrt.providers.native import planner
from slimrt.providers.native.weights import pack_constant

SPARSE = {
    kernel: sparse
    for kernel, lowerings in registry.TUNED_LOWERINGS.items()
    if (sparse := [entry for entry in lowerings if "/Sparse" in entry[0]])
}


@contextmanager
def sparse_products():
    """New sessions have no dense 8-bit product, and keep their weights unpacked for numpy to fall back on."""
    with (
        patch.dict(registry.LOWERINGS, SPARSE),
        patch.object(
            planner, "pack_weights", lambda library, w, packing: pack_constant(library, w.constant, packing)
        ),
    ):
        yield

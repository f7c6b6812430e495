"""Sessions whose 8-bit products are sparse, as a dispatch table could make them."""

from contextlib import contextmanager
from unittest.mock import patch

from slimrt import registry
from slimrt.providers.native import weights

SPARSE = {
    op: sparse
    for op, lowerings in registry.TUNED_NATIVE.items()
    if (sparse := [it for it in lowerings if "/Sparse" in it[0]])
}


@contextmanager
def sparse_products():
    """New sessions have no dense 8-bit product, and keep their weights unpacked for numpy to fall back on."""
    with patch.dict(registry.NATIVE, SPARSE), patch.object(weights, "PackedConstant", lambda it, _: it):
        yield

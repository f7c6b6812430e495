"""No op leaves the nodes after it without dtypes."""

from slimrt import registry
from slimrt.components import kernel_id


def test_every_kernel_has_a_shape_rule():
    kernels = {
        kernel_id(op if domain == "ai.onnx" else f"{domain}.{op}", first)
        for domain, ops in registry.KERNELS.items()
        for op, ranges in ops.items()
        for first, _ in ranges
    }
    # A group is made after inference, from values that keep what is known of them.
    assert kernels - registry.SHAPE_RULES.keys() == {"kernel/slimrt/Group/1"}

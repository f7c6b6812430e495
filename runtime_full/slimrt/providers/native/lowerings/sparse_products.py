"""Matrix products of 8-bit codes that skip pruned weights. Only a dispatch table turns them on."""

from __future__ import annotations

from ....markers import lowers
from ..sparse_products import MOST_DEPTH, SparseSteps, multiply_sparse
from ..views import require
from .quantized_products import DynamicProduct, IntegerProduct, Product, ScaledProduct

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ....graph import Constant, Node, Value
    from ..byte_products import Codes
    from ..plan import Plan
    from ..views import View
    from ..weights import Packed

_LEAST_SPARSITY = 0.3  # below it there is too little to gain for a second copy of the weights


def _zero_points(zero: Value | None, w: Constant) -> bytes:
    """One for each column."""
    columns = w.shape[1]
    if not zero:
        return bytes(columns)
    require(zero.constant, "its weights' zero point is not constant")
    assert zero.constant
    dtype, shape, size = zero.constant.dtype, zero.constant.shape, zero.constant.size
    require(dtype == w.dtype and len(shape) < 2 and size in (1, columns), "its zero point does not fit")
    return bytes(zero.constant.data) * (columns // size)


def _count_pruned(codes: bytes, zeros: bytes) -> int:
    if len(set(zeros)) == 1:
        return codes.count(zeros[0])
    return sum([codes[column :: len(zeros)].count(zero) for column, zero in enumerate(zeros)])


class _SparseProduct(Product):
    """Goes before a dense lowering among the bases, and changes how that packs and multiplies."""

    def __init__(self, *, node: Node) -> None:
        super().__init__(node=node)
        w = node.inputs[1] and node.inputs[1].constant
        require(w, "its weights are not constant")
        assert w
        require(w.size and w.shape[0] <= MOST_DEPTH, "its weights are empty or too deep")
        position = 5 if node.op == "com.microsoft.MatMulIntegerToFloat" else 3
        zeros = _zero_points(node.inputs[position] if position < len(node.inputs) else None, w)
        pruned = _count_pruned(bytes(w.data), zeros)
        require(pruned >= _LEAST_SPARSITY * w.size, "too few of its weights are zero")
        self.packings = {1: SparseSteps(zeros, w.size - pruned)}

    @staticmethod
    def _multiply(
        plan: Plan,
        a: Codes,
        b: Packed,
        zero: View | None,
        scale: View | None = None,
        bias: View | None = None,
    ) -> View:
        return multiply_sparse(plan, a, b, scale, bias)  # packing took the zero point out


@lowers("MatMulInteger", takes="byte", kernels=["sparse_gemm", "sparse_pack", "copy"], tuned=True)
class SparseIntegerProduct(_SparseProduct, IntegerProduct):
    pass


@lowers(
    "com.microsoft.MatMulIntegerToFloat",
    takes="byte byte float32 float32 byte byte float32",
    kernels=["sparse_gemm", "sparse_pack", "copy"],
    tuned=True,
)
class SparseScaledProduct(_SparseProduct, ScaledProduct):
    pass


@lowers(
    "com.microsoft.DynamicQuantizeMatMul",
    takes="float32 byte float32 byte float32",
    kernels=["sparse_gemm", "sparse_pack", "calibrate", "quantize", "copy"],
    tuned=True,
)
class SparseDynamicProduct(_SparseProduct, DynamicProduct):
    pass

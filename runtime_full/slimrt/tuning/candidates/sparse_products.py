"""Matrix products of 8-bit codes that skip pruned weights. Only a dispatch table turns them on."""

from __future__ import annotations

from ...errors import Declined, require
from ...markers import lowers
from ...ops.integer_matmul import (
    ByteProduct,
    DynamicQuantizeMatMulLowering,
    MatMulIntegerLowering,
    MatMulIntegerToFloatLowering,
)
from ...providers.native.calls.sparse_products import MAX_DEPTH, SparseSteps, multiply_sparse

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...graph import Constant, Node, Value
    from ...providers.native.calls.byte_products import Codes
    from ...providers.native.plan import Plan
    from ...providers.native.views import View
    from ...providers.native.weights import Packed

_MIN_SPARSITY = 0.3  # below it there is too little to gain for a second copy of the weights


def _zero_points(zero: Value | None, w: Constant) -> bytes:
    """One for each column."""
    columns = w.shape[1]
    if not zero:
        return bytes(columns)
    if not zero.constant:
        raise Declined("its weights' zero point is not constant")
    dtype, shape, size = zero.constant.dtype, zero.constant.shape, zero.constant.size
    require(dtype == w.dtype and len(shape) < 2 and size in (1, columns), "its zero point does not fit")
    return bytes(zero.constant.data) * (columns // size)


def _count_pruned(codes: bytes, zeros: bytes) -> int:
    if len(set(zeros)) == 1:
        return codes.count(zeros[0])
    return sum([codes[column :: len(zeros)].count(zero) for column, zero in enumerate(zeros)])


class _SparseProduct(ByteProduct):
    """Goes before a dense lowering among the bases, and changes how that packs and multiplies."""

    def __init__(self, *, node: Node) -> None:
        super().__init__(node=node)
        if not (w := node.constant(1)):
            raise Declined("its weights are not constant")
        require(len(w.shape) == 2 and w.size, "its weights are not one matrix")
        require(w.shape[0] <= MAX_DEPTH, "its weights are too deep")
        position = 5 if node.op == "com.microsoft.MatMulIntegerToFloat" else 3
        zeros = _zero_points(node.inputs[position] if position < len(node.inputs) else None, w)
        pruned = _count_pruned(bytes(w.data), zeros)
        require(pruned >= _MIN_SPARSITY * w.size, "too few of its weights are zero")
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


@lowers(
    "MatMulInteger-10",
    id="native/lowers/SparseIntegerProduct",
    takes="byte",
    needs=["c/sparse_gemm", "c/sparse_pack", "c/copy"],
    tuned=True,
)
class SparseIntegerProduct(_SparseProduct, MatMulIntegerLowering):
    pass


@lowers(
    "com.microsoft.MatMulIntegerToFloat-1",
    id="native/lowers/SparseScaledProduct",
    takes="byte byte float32 float32 byte byte float32",
    needs=["c/sparse_gemm", "c/sparse_pack", "c/copy"],
    tuned=True,
)
class SparseScaledProduct(_SparseProduct, MatMulIntegerToFloatLowering):
    pass


@lowers(
    "com.microsoft.DynamicQuantizeMatMul-1",
    id="native/lowers/SparseDynamicProduct",
    takes="float32 byte float32 byte float32",
    needs=["c/sparse_gemm", "c/sparse_pack", "c/calibrate", "c/quantize", "c/copy"],
    tuned=True,
)
class SparseDynamicProduct(_SparseProduct, DynamicQuantizeMatMulLowering):
    pass

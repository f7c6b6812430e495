"""onnxruntime's weight-only quantisation: a few bits for each weight, and a scale for each block of them."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from ...arrays import Tensor, to_array
from ...errors import require
from ...markers import lowers, op, shape_rule, variant
from ...providers.native.calls.block_products import BlockProduct, WordPanels
from ...providers.native.views import View
from ..inference import dims, typed
from ..packing import split_bytes
from ..precision import narrow, widen
from ..quantization import centre

if TYPE_CHECKING:
    from ...graph import Node
    from ...providers.native.plan import Plan
    from ...providers.native.weights import Packed


def _nbits_weights(
    b: Tensor,
    scales: Tensor,
    zero_points: Tensor | None,
    g_idx: Tensor | None,
    rows: int,
    depth: int,
    bits: int,
    block_size: int,
) -> Tensor:
    """MatMulNBits' matrix in float32, with a row for each output."""
    if not b.size:  # stands for a projection that was left out
        return np.zeros((rows, depth), np.float32)
    blocks = -(-depth // block_size)
    codes = split_bytes(b.reshape(rows, blocks, block_size * bits // 8), bits)
    if zero_points is None:
        zero_points = np.full((1, blocks), 1 << bits - 1)
    elif zero_points.dtype == np.uint8:
        zero_points = split_bytes(zero_points.reshape(rows, -1), bits)[:, :blocks]
    zero_points, scales = zero_points.reshape(-1, blocks), widen(scales).reshape(rows, blocks)
    if g_idx is None:
        weights = centre(codes, zero_points[..., None])
        weights *= scales[..., None]
        return weights.reshape(rows, -1)[:, :depth]
    block = g_idx[:depth].astype(np.intp)  # columns name their blocks
    return centre(codes.reshape(rows, -1)[:, :depth], zero_points[:, block]) * scales[:, block]


def _project(a: Tensor, weights: Tensor, bias: Tensor | None) -> Tensor:
    rows, depth = weights.shape
    if a.shape[-1] != depth:
        raise ValueError(f"the input has {a.shape[-1]} features, but K is {depth}")
    y = widen(a).reshape(-1, depth) @ weights.T
    if bias is not None:
        y += widen(bias)
    return narrow(y.reshape(*a.shape[:-1], rows), a)


@shape_rule("shape/packed_matmul")
def infer_packed_matmul(node: Node) -> None:
    output = typed(node)
    output.shape = (*dims(node)[:-1], node.attributes["N" if node.attributes.get("transB", 1) else "K"])


@op("com.microsoft.MatMulNBits", since=1, shape=infer_packed_matmul)
def matmul_nbits(
    a: Tensor,
    b: Tensor,
    scales: Tensor,
    zero_points: Tensor | None = None,
    g_idx: Tensor | None = None,
    bias: Tensor | None = None,
    /,
    *,
    K: int,
    N: int,
    block_size: int,
    accuracy_level: int = 0,
    bits: int = 4,
    weight_prepacked: int = 0,
) -> Tensor:
    """`accuracy_level` is the least precision that will do, and float32 meets every level."""
    if weight_prepacked:
        raise ValueError("weights that were prepacked for a GPU are not supported")
    return _project(a, _nbits_weights(b, scales, zero_points, g_idx, N, K, bits, block_size), bias)


def has_constant_weights(node: Node) -> bool:
    known = all(value is None or value.constant for value in node.inputs[1:5])
    return known and not node.attributes.get("weight_prepacked")


@variant(matmul_nbits, id="MatMulNBitsExpanded", when=has_constant_weights)
class MatMulNBitsExpanded:
    """Expands the weights once. That costs four bytes for each, and spares most of a decoding step."""

    def __init__(
        self,
        *,
        K: int,
        N: int,
        block_size: int,
        accuracy_level: int = 0,
        bits: int = 4,
        weight_prepacked: int = 0,
        node: Node,
    ) -> None:
        b, scales, zero_points, g_idx = (
            to_array(constant) if (constant := node.constant(index)) else None for index in range(1, 5)
        )
        assert b is not None and scales is not None
        self.weights = _nbits_weights(b, scales, zero_points, g_idx, N, K, bits, block_size)

    def __call__(
        self,
        a: Tensor,
        b: Tensor,
        scales: Tensor,
        zero_points: Tensor | None = None,
        g_idx: Tensor | None = None,
        bias: Tensor | None = None,
        /,
    ) -> Tensor:
        return _project(a, self.weights, bias)


@lowers(
    "com.microsoft.MatMulNBits-1",
    id="native/lowers/MatMulNBits",
    takes="float32 uint8 float32 uint8|float32 int32 float32",
    needs=["c/block_gemm", "c/gemm", "c/copy"],
)
class MatMulNBitsLowering:
    _rounds = False

    def __init__(
        self,
        *,
        K: int,
        N: int,
        block_size: int,
        accuracy_level: int = 0,
        bits: int = 4,
        weight_prepacked: int = 0,
        node: Node,
    ) -> None:
        require(accuracy_level == 4 or not self._rounds, "its accuracy_level does not allow int8")
        require(not weight_prepacked, "its weights were prepacked for a GPU")
        require(not any(node.inputs[4:5]), "its columns name their blocks")
        require(not (codes := node.constant(1)) or codes.size, "it stands for a projection that was left out")
        self._product = BlockProduct(K, N, bits, block_size, self._rounds)
        self.packings = dict.fromkeys((1, 2, 3), WordPanels(N))

    def __call__(
        self,
        plan: Plan,
        a: View,
        b: Packed,
        scales: Packed,
        zero_points: Packed | None = None,
        g_idx: None = None,
        bias: View | None = None,
        /,
    ) -> View:
        return self._product(plan, a, b, scales, zero_points, bias)


@lowers(
    "com.microsoft.MatMulNBits-1",
    id="native/lowers/MatMulNBitsInt8",
    takes="float32 uint8 float32 uint8|float32 int32 float32",
    needs=["c/block_byte_gemm", "c/block_quantize", "c/copy"],
    priority=1,
)
class MatMulNBitsInt8Lowering(MatMulNBitsLowering):
    _rounds = True


# bitsandbytes' two sets of sixteen levels: 4-bit floats in 192ths, and quantiles of the normal distribution.
_FP4 = (0, 1, 128, 192, 64, 96, 32, 48, 0, -1, -128, -192, -64, -96, -32, -48)
_NF4 = (
    -1.0, -0.6961928, -0.52507305, -0.3949175, -0.28444138, -0.18477343, -0.091050036, 0.0,
    0.0795803, 0.1609302, 0.2461123, 0.33791524, 0.44070983, 0.562617, 0.72295684, 1.0,
)  # fmt: skip


def bnb4_levels(quant_type: int) -> list[float]:
    require(quant_type in (0, 1), f"quant_type is {quant_type}, but must be 0 for FP4 or 1 for NF4")
    return [*_NF4] if quant_type else [level / 192 for level in _FP4]


@op("com.microsoft.MatMulBnb4", since=1, shape=infer_packed_matmul)
def matmul_bnb4(
    a: Tensor,
    b: Tensor,
    absmax: Tensor,
    /,
    *,
    K: int,
    N: int,
    block_size: int,
    quant_type: int,
    training_mode: int = 0,
    transB: int = 1,
) -> Tensor:
    """Blocks run across rows here, and a byte's high half comes first."""
    levels = np.array(bnb4_levels(quant_type), np.float32)
    pairs = np.stack((levels.repeat(16), np.tile(levels, 16)), 1)
    weights = pairs.take(b, 0).ravel()[: N * K]
    weights *= widen(absmax).repeat(block_size)[: N * K]
    weights = weights.reshape(N, K)
    return _project(a, weights if transB else weights.T, None)

"""Rules for attention, and for the ops that onnxruntime's tools write. Most give only dtypes and ranks."""

from __future__ import annotations

from ..markers import infers
from . import dims, typed

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..graph import Node


def _type_all(node: Node, like: int = 0) -> None:
    dtype = typed(node, like).dtype
    for output in node.outputs:
        output.dtype = dtype


@infers("Attention", "com.microsoft.Attention", "com.microsoft.GroupQueryAttention")
def attention(node: Node) -> None:
    output = typed(node)
    for cache, source in zip(node.outputs[1:3], node.inputs[1:3]):
        cache.dtype = source.dtype if source else output.dtype
    output.shape = (*dims(node)[:-1], None)


@infers("com.microsoft.MultiHeadAttention")
def multi_head_attention(node: Node) -> None:
    _type_all(node)
    node.output.shape = (*dims(node)[:2], None)


@infers("com.microsoft.QAttention")
def quantized_attention(node: Node) -> None:
    _type_all(node, 2)
    node.output.shape = (*dims(node)[:2], None)


@infers("com.microsoft.SkipLayerNormalization", "com.microsoft.SkipSimplifiedLayerNormalization")
def skip_layer_norm(node: Node) -> None:
    """The fourth output is the sum before it is normalised."""
    dtype = typed(node).dtype
    for output in node.outputs[::3]:
        output.dtype, output.shape = dtype, dims(node)


@infers("com.microsoft.EmbedLayerNormalization")
def embed_layer_norm(node: Node) -> None:
    _type_all(node, 2)
    for lengths in node.outputs[1:2]:
        lengths.dtype, lengths.shape = "int32", (None,)
    node.output.shape = (*dims(node), dims(node, 2)[1])


@infers("com.microsoft.MatMulBnb4", "com.microsoft.MatMulNBits")
def packed_matmul(node: Node) -> None:
    output = typed(node)
    output.shape = (*dims(node)[:-1], node.attributes["N"])


@infers("com.microsoft.GatherBlockQuantized")
def packed_gather(node: Node) -> None:
    output = typed(node, 2)
    output.shape = (None,) * (len(dims(node)) + len(dims(node, 1)) - 1)


@infers("com.microsoft.QGemm")
def quantized_gemm(node: Node) -> None:
    typed(node, 8 if len(node.inputs) > 8 else "float32").shape = (None, None)


@infers("com.microsoft.DynamicQuantizeLSTM")
def quantized_lstm(node: Node) -> None:
    _type_all(node)
    for output in node.outputs:
        output.shape = (None,) * (4 if output is node.output else 3)


@infers(
    "com.microsoft.CDist", "com.microsoft.FusedMatMul", "com.microsoft.NhwcMaxPool",
    "com.microsoft.QLinearAdd", "com.microsoft.QLinearAveragePool", "com.microsoft.QLinearGlobalAveragePool",
    "com.microsoft.QLinearLeakyRelu", "com.microsoft.QLinearMul", "com.microsoft.QLinearReduceMean",
    "com.microsoft.QLinearSigmoid", "com.microsoft.QLinearSoftmax", "com.microsoft.TransposeMatMul",
)  # fmt: skip
def same_dtype_contrib(node: Node) -> None:
    typed(node)

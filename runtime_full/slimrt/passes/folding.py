"""Does at load the work that depends on weights alone."""

from __future__ import annotations

import numpy as np

from ..arrays import NumpyArrays, Tensor, to_array, to_constant
from ..binding import bind
from ..errors import LeftOut
from ..graph import Constant, Node, Value
from ..markers import rewrite
from ..shapes import product
from .cleanup import RANDOM

# Any result of up to this many bytes is worth keeping. A larger one must replace at least as much.
_SMALL = 4096
# Prefixes of ops. Weights that were stored quantised stay so.
_NEVER_FOLDED = (*RANDOM, "Dequantize")


@rewrite(level="basic", aliases=["ConstantFolding"])
def fold_constants(node: Node) -> list[Value] | None:
    return None if node.op.startswith(_NEVER_FOLDED) else _evaluated(node)


@rewrite(level="layout", on=["DequantizeLinear"])
def fold_small_dequantization(node: Node) -> list[Value] | None:
    """Biases and the like. By now, providers have seen the quantised form."""
    return _evaluated(node)


def _evaluated(node: Node) -> list[Value] | None:
    """Run a node whose inputs are all constant, unless keeping its results would cost memory.

    Only results of inferred size are computed, so nothing large is allocated just to be refused.
    """
    for value in node.inputs:
        if value and not value.constant:
            return None
    constants = {value: value.constant for value in node.inputs if value and value.constant}
    given = sum(constant.size for constant in constants.values())
    if node.subgraphs or _size(node) > max(given, _SMALL):
        return None
    arrays = {value: to_array(constant) for value, constant in constants.items()}
    try:
        with NumpyArrays.quiet():
            result = bind(node, NumpyArrays())(*[value and arrays[value] for value in node.inputs])
    except LeftOut:
        raise
    except Exception:
        return None  # the node may sit in a branch that is never taken
    results = [*map(NumpyArrays.settle, result if type(result) is tuple else [result])][: len(node.outputs)]
    released = sum(array.nbytes for value, array in arrays.items() if len(value.users) == 1)
    added = sum(it.nbytes for it in results if not _is_view(it, [*arrays.values()]))
    return [Value(to_constant(it)) for it in results] if added <= max(released, _SMALL) else None


def _size(node: Node) -> float:
    """The number of elements in all of a node's results; infinite where that is not known."""
    sizes = [None if output.shape is None else product(output.shape) for output in node.outputs]
    return sum(size if isinstance(size, int) else np.inf for size in sizes)


def _is_view(result: Tensor, sources: list[Tensor]) -> bool:
    return result.flags.c_contiguous and any(np.may_share_memory(result, source) for source in sources)


@rewrite(level="basic", on=["BatchNormalization"], creates=["Conv"], aliases=["ConvBNFusion"])
def fold_batch_norm_into_conv(node: Node) -> Node | None:
    match node.op, node.inputs, node.attributes:
        case "BatchNormalization", [Value(producer=Node("Conv") as conv), *_], attributes:
            statistics = [_floats(it) for index in range(1, 5) if (it := node.constant(index))]
            is_training = attributes.get("training_mode") or len(node.outputs) > 1
            if not is_training and [it.ndim for it in statistics] == [1] * 4:
                scale, shift, mean, variance = statistics
                with NumpyArrays.quiet():
                    scale = scale / np.sqrt(variance + attributes.get("epsilon", 1e-5))
                    return _affine_conv(conv, scale, shift - mean * scale)
    return None


@rewrite(level="basic", on=["Add", "Mul"], creates=["Conv"], aliases=["ConvAddFusion", "ConvMulFusion"])
def fold_arithmetic_into_conv(node: Node) -> Node | None:
    """Adding or multiplying by one number for each channel."""
    if node.attributes:
        return None
    for pair in node.inputs, node.inputs[::-1]:
        match pair:
            case [Value(producer=Node("Conv") as conv), Value(constant=Constant() as operand)]:
                rank = len(conv.output.shape or ())
                aligned = (1,) * (rank - len(operand.shape)) + operand.shape
                if len(aligned) == rank > 2 and aligned[1] == operand.size:
                    vector = _floats(operand).ravel()
                    with NumpyArrays.quiet():
                        return _affine_conv(conv, *((None, vector) if node.op == "Add" else (vector, 0)))
    return None


def _floats(constant: Constant) -> Tensor:
    return to_array(constant).astype(np.float64)


def _affine_conv(conv: Node, scale: Tensor | None, shift: Tensor | int) -> Node | None:
    """One Conv for `conv * scale + shift`, where no other node needs the old result or the old weights."""
    x, weights, *old_bias = conv.inputs
    if (
        not (weights and weights.constant)
        or len(conv.output.users) > 1
        or (old_bias and not conv.constant(2))
    ):
        return None
    filters = to_array(weights.constant)
    bias = _floats(constant) if (constant := conv.constant(2)) else np.zeros(len(filters))
    if filters.dtype.kind != "f" or {1 if scale is None else scale.size, np.size(shift)} - {1, len(filters)}:
        return None
    if scale is not None:
        if len(weights.users) > 1:
            return None
        # Written straight into the weights' dtype: a float64 copy of them would be the peak of the load.
        filters = np.multiply(filters.T, scale, out=np.empty_like(filters).T).T
        if not np.isfinite(filters).all():
            return None
        weights, bias = Value(to_constant(filters)), bias * scale
    bias = (bias + shift).astype(filters.dtype)
    if not np.isfinite(bias).all():
        return None
    return Node("Conv", [x, weights, Value(to_constant(bias))], conv.attributes, name=conv.name)

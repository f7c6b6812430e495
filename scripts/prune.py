"""Prunes the 8-bit weights of a model's matrix products, by magnitude and in blocks.

    python -m scripts.prune MODEL -o OUT --sparsity 0.9 [--block 4x1]

Nothing is retrained, so the result is for measuring speed: it is no longer an accurate model.
"""

import argparse
import re
import sys
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from google.protobuf.message import DecodeError
from numpy.typing import NDArray
from onnx import numpy_helper

from slimrt.errors import Fail
from slimrt.system import write_atomically

Codes = NDArray[np.integer[Any]]

# The weights are input 1 of each; this is where their zero point is.
ZERO_POINT_INPUTS = {"MatMulInteger": 3, "MatMulIntegerToFloat": 5, "DynamicQuantizeMatMul": 3}


def prune_matrix(weights: Codes, zero: Codes, sparsity: float, block: tuple[int, int] = (4, 1)) -> Codes:
    """A matrix (depth, columns) with that share of its blocks, those nearest the zero point, set to it."""
    (depth, columns), (width, height) = weights.shape, block
    distances = abs(weights.astype(np.int64) - zero)
    tops, lefts = np.arange(0, depth, height), np.arange(0, columns, width)
    sums = np.add.reduceat(np.add.reduceat(distances, tops, 0), lefts, 1)
    # Blocks at the edges may be smaller, and are not to lose for that.
    heights, widths = np.diff(tops, append=depth), np.diff(lefts, append=columns)
    means = sums / np.outer(heights, widths)
    is_pruned = np.zeros(means.shape, bool)
    is_pruned.flat[means.argsort(None, kind="stable")[: round(sparsity * means.size)]] = True
    return np.where(is_pruned.repeat(heights, 0).repeat(widths, 1), zero, weights)


def prune(model: onnx.ModelProto, sparsity: float, block: tuple[int, int] = (4, 1)) -> list[str]:
    """Prune each matrix by itself, in place, and return their names. `block` is (columns, depth)."""
    if not 0 <= sparsity <= 1:
        raise ValueError(f"the sparsity must be between 0 and 1, not {sparsity}")
    if min(block) < 1:
        raise ValueError(f"a block must be at least 1x1, not {block[0]}x{block[1]}")
    names = []
    for name, tensor, zero in _prunable_weights(model.graph):
        pruned = prune_matrix(numpy_helper.to_array(tensor), zero, sparsity, block)
        tensor.CopyFrom(numpy_helper.from_array(pruned, tensor.name))
        names.append(name)
    if not names:
        raise ValueError(f"it has no constant 8-bit matrix that only {', '.join(ZERO_POINT_INPUTS)} read")
    return names


def _graphs(graph: onnx.GraphProto) -> Iterator[onnx.GraphProto]:
    yield graph
    for node in graph.node:
        for attribute in node.attribute:
            if attribute.HasField("g"):
                yield from _graphs(attribute.g)


def _prunable_weights(main: onnx.GraphProto) -> Iterator[tuple[str, onnx.TensorProto, Codes]]:
    """Matrices that are nothing but weights, with one constant zero point: a tied embedding is left alone."""
    constants: dict[str, onnx.TensorProto] = {}
    zero_names: dict[str, set[str | None]] = defaultdict(set)  # None for a use as anything else
    for graph in _graphs(main):
        constants |= {weight.name: weight for weight in graph.initializer}
        for node in graph.node:
            if node.op_type == "Constant":
                constants.update(
                    zip(
                        node.output,
                        [attribute.t for attribute in node.attribute if attribute.name == "value"],
                    )
                )
            at = ZERO_POINT_INPUTS.get(node.op_type)
            for position, name in enumerate(node.input):
                zero_names[name].add("".join(node.input[at : at + 1]) if at and position == 1 else None)
    for name, tensor in constants.items():
        is_matrix = len(tensor.dims) == 2 and 0 not in tensor.dims
        if not is_matrix or tensor.data_type not in (tensor.INT8, tensor.UINT8):
            continue
        match [*zero_names[name]]:
            case [""]:
                yield name, tensor, np.zeros((), onnx.helper.tensor_dtype_to_np_dtype(tensor.data_type))
            case [str(zero_name)] if zero_name in constants:
                zero = numpy_helper.to_array(constants[zero_name]).reshape(-1)
                if constants[zero_name].data_type != tensor.data_type or zero.size not in (1, tensor.dims[1]):
                    raise ValueError(f"the zero point {zero_name!r} does not fit the weights {name!r}")
                yield name, tensor, zero


def _block(text: str) -> tuple[int, int]:
    if not (sizes := re.fullmatch(r"([0-9]+)x([0-9]+)", text)):
        raise argparse.ArgumentTypeError(f"{text!r} is not COLUMNSxDEPTH, such as 4x1")
    return int(sizes[1]), int(sizes[2])


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="python -m scripts.prune", description=__doc__.splitlines()[0])
    parser.add_argument("model", type=Path)
    parser.add_argument("-o", "--output", type=Path, required=True)
    parser.add_argument("--sparsity", type=float, required=True, help="the share of blocks to prune, 0 to 1")
    parser.add_argument("--block", type=_block, default="4x1", help="output columns x depth (default: 4x1)")
    options = parser.parse_args(arguments)
    try:
        model = onnx.load(options.model, format="protobuf")
        names = prune(model, options.sparsity, options.block)
        write_atomically(str(options.output), [model.SerializeToString()])
    except (OSError, ValueError, DecodeError, Fail, onnx.checker.ValidationError) as error:
        sys.exit(f"cannot prune {options.model}: {error}")
    print(f"{options.output}: pruned {options.sparsity:.0%} of the blocks of {len(names)} matrices")


if __name__ == "__main__":
    main()

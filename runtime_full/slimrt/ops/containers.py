"""What shape rules know of sequences, maps and optionals, which have a type but no dtype."""

from __future__ import annotations

from ..dtypes import from_onnx_name, onnx_name

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..graph import Value


def held_dtype(value: Value | None) -> str | None:
    """The dtype of a tensor, or of the tensors within a container."""
    if not value or value.dtype:
        return value.dtype if value else None
    _, is_typed, name = value.type.rstrip(")").rpartition("tensor(")
    return from_onnx_name(name) if is_typed else None


def tensor_type(dtype: str | None) -> str:
    return f"tensor({onnx_name(dtype)})" if dtype else ""


def sequence_type(dtype: str | None) -> str:
    return f"seq({tensor_type(dtype)})"

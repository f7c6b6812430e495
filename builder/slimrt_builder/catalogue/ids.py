"""Ids as users have stored them, in traces, lock files and dispatch tables."""

from difflib import get_close_matches

from ..errors import BuildError
from .markers import full_catalogue
from .source import runtime_version

# An id that has been released never goes. It retires to here, with the component that now does its work.
RETIRED = {
    "kernel/ai.onnx/Conv/1/DepthwiseRuns": "kernel/ai.onnx/Conv/1",
    "kernel/ai.onnx/Conv/1/PatchColumns": "kernel/ai.onnx/Conv/1",
    "kernel/ai.onnx/Gemm/7/AsGemm": "kernel/ai.onnx/Gemm/7",
    "kernel/ai.onnx/Gemm/7/RowByRow": "kernel/ai.onnx/Gemm/7",
    "kernel/ai.onnx/MatMul/1/AsGemm": "kernel/ai.onnx/MatMul/1",
    "kernel/ai.onnx/MatMul/1/RowByRow": "kernel/ai.onnx/MatMul/1",
    "kernel/com.microsoft/FusedConv/1/DepthwiseRuns": "kernel/com.microsoft/FusedConv/1",
    "kernel/com.microsoft/FusedConv/1/PatchColumns": "kernel/com.microsoft/FusedConv/1",
    "kernel/com.microsoft/FusedGemm/1/AsGemm": "kernel/com.microsoft/FusedGemm/1",
    "kernel/com.microsoft/FusedGemm/1/RowByRow": "kernel/com.microsoft/FusedGemm/1",
    "kernel/slimrt/Attention/1/FewHeads": "kernel/slimrt/Attention/1",
    "kernel/slimrt/Linear/1/AsGemm": "kernel/slimrt/Linear/1",
    "kernel/slimrt/Linear/1/RowByRow": "kernel/slimrt/Linear/1",
    "provider/unaided": "arrays/plain",
    "shape/same_dtype_contrib": "shape/same_dtype",
    "shape/same_shape_rare": "shape/same_shape",
}
_STORED_ID_ADVICE = " If a newer slimrt wrote it, upgrade; otherwise trace the workload again."


def current_id(stored: str) -> str:
    return RETIRED.get(stored, stored)


def resolve_id(stored: str, origin: object, advice: str = _STORED_ID_ADVICE) -> str:
    """Today's id for one that `origin` names. An unknown id is refused, never dropped."""
    catalogue = full_catalogue()
    if current_id(stored) not in catalogue:
        siblings = [known for known in catalogue if known.rpartition("/")[0] == stored.rpartition("/")[0]]
        close = get_close_matches(stored, siblings or catalogue, 1, 0.8)
        similar = f" Did you mean {close[0]}?" if close else ""
        raise BuildError(
            f"{origin} names {stored!r}, which is no component of slimrt {runtime_version()}."
            f"{similar}{advice}"
        )
    return current_id(stored)

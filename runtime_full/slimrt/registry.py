"""The components of this build. Generated from their markers by slimrt_builder.registry: do not edit."""

from __future__ import annotations

# The opset ranges of every kernel in the full runtime, kept or not.
KERNELS: dict[str, dict[str, list[tuple[int, int]]]] = {
    'ai.onnx': {
        'Identity': [(1, 29)],
        'If': [(1, 29)],
        'Relu': [(6, 29)],
    },
}

VARIANTS: dict[str, list[str]] = {
}

PASSES: dict[str, str] = {
    'pass/remove_dead_code': 'basic',
    'pass/remove_identity': 'basic',
}

SHAPE_RULES: dict[str, str] = {
}


def load(component: str) -> object:
    """The component with this id, or None. A variant's id followed by "?" gives its guard."""
    if component == 'arrays/numpy':
        from .arrays import NumpyArrays as arrays_NumpyArrays
        return arrays_NumpyArrays
    if component == 'dtype/ml_dtypes':
        from .arrays import ExtendedDtypes as arrays_ExtendedDtypes
        return arrays_ExtendedDtypes
    if component == 'format/onnx':
        from .formats.onnx_reader import read_onnx as formats_onnx_reader_read_onnx
        return formats_onnx_reader_read_onnx
    if component == 'kernel/ai.onnx/Relu/6':
        from .kernels.activations import relu as kernels_activations_relu
        return kernels_activations_relu
    if component == 'kernel/ai.onnx/Identity/1':
        from .kernels.control_flow import identity as kernels_control_flow_identity
        return kernels_control_flow_identity
    if component == 'kernel/ai.onnx/If/1':
        from .kernels.control_flow import if_ as kernels_control_flow_if_
        return kernels_control_flow_if_
    if component == 'pass/remove_dead_code':
        from .passes.cleanup import remove_dead_code as passes_cleanup_remove_dead_code
        return passes_cleanup_remove_dead_code
    if component == 'pass/remove_identity':
        from .passes.cleanup import remove_identity as passes_cleanup_remove_identity
        return passes_cleanup_remove_identity
    return None

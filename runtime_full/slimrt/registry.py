"""The components of this build. Generated from their markers by slimrt_builder.registry: do not edit."""

from __future__ import annotations

# The opset ranges of every kernel in the full runtime, kept or not.
KERNELS: dict[str, dict[str, list[tuple[int, int]]]] = {
    'ai.onnx': {
        'DequantizeLinear': [(10, 29)],
        'DynamicQuantizeLinear': [(11, 29)],
        'Identity': [(1, 29)],
        'If': [(1, 29)],
        'MatMulInteger': [(10, 29)],
        'QLinearMatMul': [(10, 29)],
        'QuantizeLinear': [(10, 29)],
        'Relu': [(6, 29)],
    },
    'com.microsoft': {
        'DequantizeLinear': [(1, 1)],
        'DynamicQuantizeMatMul': [(1, 1)],
        'MatMulIntegerToFloat': [(1, 1)],
        'QGemm': [(1, 1)],
        'QuantizeLinear': [(1, 1)],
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
    if component == 'kernel/ai.onnx/MatMulInteger/10':
        from .kernels.integer_matmul import matmul_integer as kernels_integer_matmul_matmul_integer
        return kernels_integer_matmul_matmul_integer
    if component == 'kernel/ai.onnx/QLinearMatMul/10':
        from .kernels.integer_matmul import qlinear_matmul as kernels_integer_matmul_qlinear_matmul
        return kernels_integer_matmul_qlinear_matmul
    if component == 'kernel/com.microsoft/DynamicQuantizeMatMul/1':
        from .kernels.integer_matmul import dynamic_quantize_matmul as kernels_integer_matmul_dynamic_quantize_matmul
        return kernels_integer_matmul_dynamic_quantize_matmul
    if component == 'kernel/com.microsoft/MatMulIntegerToFloat/1':
        from .kernels.integer_matmul import matmul_integer_to_float as kernels_integer_matmul_matmul_integer_to_float
        return kernels_integer_matmul_matmul_integer_to_float
    if component == 'kernel/com.microsoft/QGemm/1':
        from .kernels.integer_matmul import qgemm as kernels_integer_matmul_qgemm
        return kernels_integer_matmul_qgemm
    if component == 'kernel/ai.onnx/DequantizeLinear/10':
        from .kernels.quantization import dequantize as kernels_quantization_dequantize
        return kernels_quantization_dequantize
    if component == 'kernel/ai.onnx/DynamicQuantizeLinear/11':
        from .kernels.quantization import dynamic_quantize as kernels_quantization_dynamic_quantize
        return kernels_quantization_dynamic_quantize
    if component == 'kernel/ai.onnx/QuantizeLinear/10':
        from .kernels.quantization import quantize as kernels_quantization_quantize
        return kernels_quantization_quantize
    if component == 'kernel/com.microsoft/DequantizeLinear/1':
        from .kernels.quantization import dequantize as kernels_quantization_dequantize
        return kernels_quantization_dequantize
    if component == 'kernel/com.microsoft/QuantizeLinear/1':
        from .kernels.quantization import quantize as kernels_quantization_quantize
        return kernels_quantization_quantize
    if component == 'pass/remove_dead_code':
        from .passes.cleanup import remove_dead_code as passes_cleanup_remove_dead_code
        return passes_cleanup_remove_dead_code
    if component == 'pass/remove_identity':
        from .passes.cleanup import remove_identity as passes_cleanup_remove_identity
        return passes_cleanup_remove_identity
    return None

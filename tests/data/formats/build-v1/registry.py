"""The components of this build. Generated from their markers by slimrt_builder.registry: do not edit."""

from __future__ import annotations

# The opset ranges of every kernel in the full runtime, kept or not.
KERNELS: dict[str, dict[str, list[tuple[int, int]]]] = {
    "ai.onnx": {
        "Abs": [(6, 29)],
        "Acos": [(7, 29)],
        "Acosh": [(9, 29)],
        "Add": [(7, 29)],
        "AffineGrid": [(20, 29)],
        "And": [(7, 29)],
        "ArgMax": [(1, 29)],
        "ArgMin": [(1, 29)],
        "Asin": [(7, 29)],
        "Asinh": [(9, 29)],
        "Atan": [(7, 29)],
        "Atanh": [(9, 29)],
        "Attention": [(23, 29)],
        "AveragePool": [(1, 29)],
        "BatchNormalization": [(7, 13), (14, 29)],
        "Bernoulli": [(15, 29)],
        "BitCast": [(26, 29)],
        "BitShift": [(11, 29)],
        "BitwiseAnd": [(18, 29)],
        "BitwiseNot": [(18, 29)],
        "BitwiseOr": [(18, 29)],
        "BitwiseXor": [(18, 29)],
        "BlackmanWindow": [(17, 29)],
        "Cast": [(6, 18), (19, 23), (24, 29)],
        "CastLike": [(15, 18), (19, 23), (24, 29)],
        "CausalConvWithState": [(27, 29)],
        "Ceil": [(6, 29)],
        "Celu": [(12, 29)],
        "CenterCropPad": [(18, 29)],
        "Clip": [(6, 10), (11, 29)],
        "Col2Im": [(18, 29)],
        "Compress": [(9, 29)],
        "Concat": [(4, 29)],
        "ConcatFromSequence": [(11, 29)],
        "ConstantOfShape": [(9, 29)],
        "Conv": [(1, 29)],
        "ConvInteger": [(10, 29)],
        "ConvTranspose": [(1, 29)],
        "Cos": [(7, 29)],
        "Cosh": [(9, 29)],
        "CumProd": [(26, 29)],
        "CumSum": [(11, 29)],
        "DFT": [(17, 19), (20, 29)],
        "DeformConv": [(19, 29)],
        "DepthToSpace": [(1, 29)],
        "DequantizeLinear": [(10, 29)],
        "DequantizePacked": [(29, 29)],
        "Det": [(11, 29)],
        "Div": [(7, 29)],
        "Dropout": [(7, 9), (10, 11), (12, 29)],
        "DynamicQuantizeLinear": [(11, 29)],
        "Einsum": [(12, 29)],
        "Elu": [(6, 29)],
        "Equal": [(7, 29)],
        "Erf": [(9, 29)],
        "Exp": [(6, 29)],
        "Expand": [(8, 29)],
        "Expm1": [(29, 29)],
        "EyeLike": [(9, 29)],
        "Flatten": [(1, 29)],
        "Floor": [(6, 29)],
        "GRU": [(7, 29)],
        "Gather": [(1, 29)],
        "GatherElements": [(11, 29)],
        "GatherND": [(11, 29)],
        "GeGLU": [(29, 29)],
        "Gelu": [(20, 29)],
        "Gemm": [(7, 29)],
        "GlobalAveragePool": [(1, 29)],
        "GlobalLpPool": [(2, 29)],
        "GlobalMaxPool": [(1, 29)],
        "Greater": [(7, 29)],
        "GreaterOrEqual": [(12, 29)],
        "GridSample": [(16, 19), (20, 29)],
        "GroupNormalization": [(18, 20), (21, 29)],
        "GroupedMatMul": [(29, 29)],
        "HammingWindow": [(17, 28), (29, 29)],
        "HannWindow": [(17, 29)],
        "HardSigmoid": [(6, 29)],
        "HardSwish": [(14, 29)],
        "Hardmax": [(1, 12), (13, 29)],
        "Identity": [(1, 29)],
        "If": [(1, 29)],
        "ImageDecoder": [(20, 29)],
        "InstanceNormalization": [(6, 29)],
        "IsInf": [(10, 29)],
        "IsNaN": [(9, 29)],
        "LRN": [(1, 29)],
        "LSTM": [(7, 29)],
        "LayerNormalization": [(1, 29)],
        "LeakyRelu": [(6, 29)],
        "Less": [(7, 29)],
        "LessOrEqual": [(12, 29)],
        "LinearAttention": [(27, 29)],
        "Log": [(6, 29)],
        "Log1p": [(29, 29)],
        "LogCumSumExp": [(29, 29)],
        "LogSoftmax": [(1, 12), (13, 29)],
        "Loop": [(1, 29)],
        "LpNormalization": [(1, 29)],
        "LpPool": [(2, 29)],
        "MatMul": [(1, 29)],
        "MatMulInteger": [(10, 29)],
        "Max": [(6, 29)],
        "MaxPool": [(1, 29)],
        "MaxRoiPool": [(1, 29)],
        "MaxUnpool": [(9, 29)],
        "Mean": [(6, 29)],
        "MeanVarianceNormalization": [(9, 29)],
        "MelWeightMatrix": [(17, 29)],
        "Min": [(6, 29)],
        "Mish": [(18, 29)],
        "Mod": [(10, 29)],
        "Mul": [(7, 29)],
        "Multinomial": [(7, 29)],
        "Neg": [(6, 29)],
        "NegativeLogLikelihoodLoss": [(12, 29)],
        "NonMaxSuppression": [(10, 29)],
        "NonZero": [(9, 29)],
        "Not": [(1, 29)],
        "OneHot": [(9, 29)],
        "Optional": [(15, 29)],
        "OptionalGetElement": [(15, 29)],
        "OptionalHasElement": [(15, 29)],
        "Or": [(7, 29)],
        "PRelu": [(7, 29)],
        "Pack": [(29, 29)],
        "Pad": [(2, 10), (11, 29)],
        "Pow": [(7, 29)],
        "QLinearConv": [(10, 29)],
        "QLinearMatMul": [(10, 29)],
        "QuantizeLinear": [(10, 29)],
        "RMSNormalization": [(23, 29)],
        "RNN": [(7, 29)],
        "RandomNormal": [(1, 29)],
        "RandomNormalLike": [(1, 29)],
        "RandomUniform": [(1, 29)],
        "RandomUniformLike": [(1, 29)],
        "Range": [(11, 29)],
        "Reciprocal": [(6, 29)],
        "ReduceL1": [(1, 17), (18, 29)],
        "ReduceL2": [(1, 17), (18, 29)],
        "ReduceLogSum": [(1, 17), (18, 29)],
        "ReduceLogSumExp": [(1, 17), (18, 29)],
        "ReduceMax": [(1, 17), (18, 29)],
        "ReduceMean": [(1, 17), (18, 29)],
        "ReduceMin": [(1, 17), (18, 29)],
        "ReduceProd": [(1, 17), (18, 29)],
        "ReduceSum": [(1, 12), (13, 29)],
        "ReduceSumSquare": [(1, 17), (18, 29)],
        "RegexFullMatch": [(20, 29)],
        "Relu": [(6, 29)],
        "Reshape": [(5, 29)],
        "Resize": [(10, 10), (11, 29)],
        "ReverseSequence": [(10, 29)],
        "RoiAlign": [(10, 15), (16, 29)],
        "RotaryEmbedding": [(23, 29)],
        "Round": [(11, 29)],
        "STFT": [(17, 29)],
        "Scan": [(8, 8), (9, 29)],
        "Scatter": [(9, 10)],
        "ScatterElements": [(11, 29)],
        "ScatterND": [(11, 29)],
        "Selu": [(6, 29)],
        "SequenceAt": [(11, 29)],
        "SequenceConstruct": [(11, 29)],
        "SequenceEmpty": [(11, 29)],
        "SequenceErase": [(11, 29)],
        "SequenceInsert": [(11, 29)],
        "SequenceLength": [(11, 29)],
        "SequenceMap": [(17, 29)],
        "Shape": [(1, 29)],
        "Shrink": [(9, 29)],
        "Sigmoid": [(6, 29)],
        "Sign": [(9, 29)],
        "SimplifiedLayerNormalization": [(1, 29)],
        "Sin": [(7, 29)],
        "Sinh": [(9, 29)],
        "Size": [(1, 29)],
        "Slice": [(1, 9), (10, 29)],
        "Softmax": [(1, 12), (13, 29)],
        "SoftmaxCrossEntropyLoss": [(12, 29)],
        "Softplus": [(1, 29)],
        "Softsign": [(1, 29)],
        "SpaceToDepth": [(1, 29)],
        "Split": [(2, 12), (13, 29)],
        "SplitToSequence": [(11, 29)],
        "Sqrt": [(6, 29)],
        "Squeeze": [(1, 12), (13, 29)],
        "StringConcat": [(20, 29)],
        "StringNormalizer": [(10, 29)],
        "StringSplit": [(20, 29)],
        "Sub": [(7, 29)],
        "Sum": [(6, 29)],
        "SwiGLU": [(28, 29)],
        "Swish": [(24, 29)],
        "Tan": [(7, 29)],
        "Tanh": [(6, 29)],
        "TensorScatter": [(24, 29)],
        "TfIdfVectorizer": [(9, 29)],
        "ThresholdedRelu": [(10, 29)],
        "Tile": [(6, 29)],
        "TopK": [(1, 9), (10, 29)],
        "Transpose": [(1, 29)],
        "Trilu": [(14, 29)],
        "Unique": [(11, 29)],
        "Unpack": [(29, 29)],
        "Unsqueeze": [(1, 12), (13, 29)],
        "Upsample": [(7, 8), (9, 29)],
        "Where": [(9, 29)],
        "Xor": [(7, 29)],
    },
    "ai.onnx.ml": {
        "ArrayFeatureExtractor": [(1, 5)],
        "Binarizer": [(1, 5)],
        "CastMap": [(1, 5)],
        "CategoryMapper": [(1, 5)],
        "DictVectorizer": [(1, 5)],
        "FeatureVectorizer": [(1, 5)],
        "Imputer": [(1, 5)],
        "LabelEncoder": [(1, 1), (2, 5)],
        "LinearClassifier": [(1, 5)],
        "LinearRegressor": [(1, 5)],
        "Normalizer": [(1, 5)],
        "OneHotEncoder": [(1, 5)],
        "SVMClassifier": [(1, 5)],
        "SVMRegressor": [(1, 5)],
        "Scaler": [(1, 5)],
        "TreeEnsemble": [(5, 5)],
        "TreeEnsembleClassifier": [(1, 5)],
        "TreeEnsembleRegressor": [(1, 5)],
        "ZipMap": [(1, 5)],
    },
    "ai.onnx.preview": {
        "FlexAttention": [(1, 1)],
    },
    "com.microsoft": {
        "Attention": [(1, 1)],
        "BiasGelu": [(1, 1)],
        "CDist": [(1, 1)],
        "DequantizeLinear": [(1, 1)],
        "DynamicQuantizeLSTM": [(1, 1)],
        "DynamicQuantizeMatMul": [(1, 1)],
        "EmbedLayerNormalization": [(1, 1)],
        "FastGelu": [(1, 1)],
        "FusedConv": [(1, 1)],
        "FusedGemm": [(1, 1)],
        "FusedMatMul": [(1, 1)],
        "GatherBlockQuantized": [(1, 1)],
        "Gelu": [(1, 1)],
        "GroupQueryAttention": [(1, 1)],
        "MatMulBnb4": [(1, 1)],
        "MatMulIntegerToFloat": [(1, 1)],
        "MatMulNBits": [(1, 1)],
        "MultiHeadAttention": [(1, 1)],
        "MurmurHash3": [(1, 1)],
        "NhwcMaxPool": [(1, 1)],
        "QAttention": [(1, 1)],
        "QEmbedLayerNormalization": [(1, 1)],
        "QGemm": [(1, 1)],
        "QLinearAdd": [(1, 1)],
        "QLinearAveragePool": [(1, 1)],
        "QLinearConcat": [(1, 1)],
        "QLinearConv": [(1, 1)],
        "QLinearGlobalAveragePool": [(1, 1)],
        "QLinearLeakyRelu": [(1, 1)],
        "QLinearMul": [(1, 1)],
        "QLinearReduceMean": [(1, 1)],
        "QLinearSigmoid": [(1, 1)],
        "QLinearSoftmax": [(1, 1)],
        "QLinearWhere": [(1, 1)],
        "QuantizeLinear": [(1, 1)],
        "QuickGelu": [(1, 1)],
        "RotaryEmbedding": [(1, 1)],
        "SkipLayerNormalization": [(1, 1)],
        "SkipSimplifiedLayerNormalization": [(1, 1)],
        "Tokenizer": [(1, 1)],
        "TransposeMatMul": [(1, 1)],
    },
    "slimrt": {
        "Attention": [(1, 1)],
        "EncoderLayer": [(1, 1)],
        "Group": [(1, 1)],
        "Linear": [(1, 1)],
        "RoundToGrid": [(1, 1)],
        "Split": [(1, 1)],
    },
}

VARIANTS: dict[str, list[str]] = {}

PASSES: dict[str, tuple[str, tuple[str, ...], tuple[str, ...]]] = {
    "pass/fuse_conv_activation": (
        "extended",
        ("Clip", "HardSigmoid", "HardSwish", "LeakyRelu", "Mul", "Relu", "Sigmoid", "Tanh"),
        ("ConvActivationFusion",),
    ),
    "pass/fold_constants": ("basic", (), ("ConstantFolding",)),
    "pass/fold_arithmetic_into_conv": ("basic", ("Add", "Mul"), ("ConvAddFusion", "ConvMulFusion")),
    "pass/merge_matmul_add": ("basic", ("Add",), ("MatMulAddFusion",)),
}

SHAPE_RULES: dict[str, str] = {
    "Add": "shape/arithmetic",
    "And": "shape/arithmetic",
    "AveragePool": "shape/pool",
    "BatchNormalization": "shape/same_shape",
    "BitShift": "shape/arithmetic",
    "BitwiseAnd": "shape/arithmetic",
    "BitwiseOr": "shape/arithmetic",
    "BitwiseXor": "shape/arithmetic",
    "Ceil": "shape/same_shape",
    "Clip": "shape/same_shape",
    "Conv": "shape/conv",
    "ConvInteger": "shape/conv",
    "Div": "shape/arithmetic",
    "Erf": "shape/same_shape",
    "Exp": "shape/same_shape",
    "Floor": "shape/same_shape",
    "Gelu": "shape/same_shape",
    "Gemm": "shape/gemm",
    "HardSigmoid": "shape/same_shape",
    "HardSwish": "shape/same_shape",
    "Identity": "shape/same_shape",
    "LayerNormalization": "shape/same_shape",
    "LeakyRelu": "shape/same_shape",
    "Log": "shape/same_shape",
    "LpPool": "shape/pool",
    "MatMul": "shape/matmul",
    "MatMulInteger": "shape/matmul",
    "Max": "shape/arithmetic",
    "MaxPool": "shape/pool",
    "Mean": "shape/arithmetic",
    "Min": "shape/arithmetic",
    "Mod": "shape/arithmetic",
    "Mul": "shape/arithmetic",
    "Neg": "shape/same_shape",
    "Not": "shape/same_shape",
    "Or": "shape/arithmetic",
    "Pow": "shape/arithmetic",
    "Reciprocal": "shape/same_shape",
    "Relu": "shape/same_shape",
    "Reshape": "shape/reshape",
    "Sigmoid": "shape/same_shape",
    "Softmax": "shape/same_shape",
    "Sqrt": "shape/same_shape",
    "Sub": "shape/arithmetic",
    "Sum": "shape/arithmetic",
    "Tanh": "shape/same_shape",
    "Where": "shape/arithmetic",
    "Xor": "shape/arithmetic",
    "com.microsoft.FastGelu": "shape/same_shape",
    "com.microsoft.FusedConv": "shape/conv",
    "com.microsoft.FusedGemm": "shape/gemm",
    "com.microsoft.Gelu": "shape/same_shape",
    "com.microsoft.QuickGelu": "shape/same_shape",
    "slimrt.Linear": "shape/matmul",
}

NATIVE: dict[str, list[tuple[str, str, str, tuple[int, ...]]]] = {}

# What only a dispatch table chooses.
TUNED_VARIANTS: dict[str, list[str]] = {}

TUNED_NATIVE: dict[str, list[tuple[str, str, str, tuple[int, ...]]]] = {}


def load(component: str) -> object:
    """The component with this id, or None. A variant's id followed by "?" gives its guard."""
    if component == "api/run_async":
        from .api.background import run_in_background as api_background_run_in_background

        return api_background_run_in_background
    if component == "api/io_binding":
        from .api.io_binding import run_bound as api_io_binding_run_bound

        return api_io_binding_run_bound
    if component == "api/memory":
        from .api.memory import Memory as api_memory_Memory

        return api_memory_Memory
    if component == "api/overrides":
        from .api.overrides import load_overridden as api_overrides_load_overridden

        return api_overrides_load_overridden
    if component == "api/profiling":
        from .api.profiling import Profiler as api_profiling_Profiler

        return api_profiling_Profiler
    if component == "arrays/numpy":
        from .arrays import NumpyArrays as arrays_NumpyArrays

        return arrays_NumpyArrays
    if component == "format/onnx":
        from .formats.onnx_reader import read_onnx as formats_onnx_reader_read_onnx

        return formats_onnx_reader_read_onnx
    if component == "api/optimized_model_filepath":
        from .formats.onnx_writer import write_onnx as formats_onnx_writer_write_onnx

        return formats_onnx_writer_write_onnx
    if component == "kernel/ai.onnx/Relu/6":
        from .kernels.activations import relu as kernels_activations_relu

        return kernels_activations_relu
    if component == "kernel/ai.onnx/Add/7":
        from .kernels.arithmetic import add as kernels_arithmetic_add

        return kernels_arithmetic_add
    if component == "kernel/com.microsoft/FusedConv/1":
        from .kernels.contrib_fused import fused_conv as kernels_contrib_fused_fused_conv

        return kernels_contrib_fused_fused_conv
    if component == "kernel/ai.onnx/Conv/1":
        from .kernels.convolution import conv as kernels_convolution_conv

        return kernels_convolution_conv
    if component == "kernel/ai.onnx/Gemm/7":
        from .kernels.linear_algebra import gemm as kernels_linear_algebra_gemm

        return kernels_linear_algebra_gemm
    if component == "kernel/ai.onnx/MatMul/1":
        from .kernels.linear_algebra import matmul as kernels_linear_algebra_matmul

        return kernels_linear_algebra_matmul
    if component == "kernel/ai.onnx/MaxPool/1":
        from .kernels.pooling import max_pool as kernels_pooling_max_pool

        return kernels_pooling_max_pool
    if component == "kernel/ai.onnx/Reshape/5":
        from .kernels.shapes import reshape as kernels_shapes_reshape

        return kernels_shapes_reshape
    if component == "pass/fuse_conv_activation":
        from .passes.activations import fuse_conv_activation as passes_activations_fuse_conv_activation

        return passes_activations_fuse_conv_activation
    if component == "pass/fold_arithmetic_into_conv":
        from .passes.folding import fold_arithmetic_into_conv as passes_folding_fold_arithmetic_into_conv

        return passes_folding_fold_arithmetic_into_conv
    if component == "pass/fold_constants":
        from .passes.folding import fold_constants as passes_folding_fold_constants

        return passes_folding_fold_constants
    if component == "pass/merge_matmul_add":
        from .passes.products import merge_matmul_add as passes_products_merge_matmul_add

        return passes_products_merge_matmul_add
    if component == "optimiser/graph":
        from .pipeline import transform as pipeline_transform

        return pipeline_transform
    if component == "shape/arithmetic":
        from .shapes.elementwise import arithmetic as shapes_elementwise_arithmetic

        return shapes_elementwise_arithmetic
    if component == "shape/same_shape":
        from .shapes.elementwise import same_shape as shapes_elementwise_same_shape

        return shapes_elementwise_same_shape
    if component == "shape/conv":
        from .shapes.layers import conv as shapes_layers_conv

        return shapes_layers_conv
    if component == "shape/gemm":
        from .shapes.layers import gemm as shapes_layers_gemm

        return shapes_layers_gemm
    if component == "shape/matmul":
        from .shapes.layers import matmul as shapes_layers_matmul

        return shapes_layers_matmul
    if component == "shape/pool":
        from .shapes.layers import pool as shapes_layers_pool

        return shapes_layers_pool
    if component == "shape/reshape":
        from .shapes.layout import reshape as shapes_layout_reshape

        return shapes_layout_reshape
    return None

"""The components of this build, generated from their markers. Do not edit: run scripts/regenerate.py."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .component_types import *
else:
    API_CONFIG = 'api/config'
    API_EXTRAS = 'api/extras'
    API_IO_BINDING = 'api/io_binding'
    API_MEMORY = 'api/memory'
    API_OPTIMIZED_MODEL_FILEPATH = 'api/optimized_model_filepath'
    API_OVERRIDES = 'api/overrides'
    API_PROFILING = 'api/profiling'
    API_RUN_ASYNC = 'api/run_async'
    API_STORED_OPTIONS = 'api/stored_options'
    ARRAYS_NUMPY = 'arrays/numpy'
    ARRAYS_PLAIN = 'arrays/plain'
    ARRAYS_PLAIN_MEMORY = 'arrays/plain_memory'
    ARRAYS_PLAIN_OBJECTS = 'arrays/plain_objects'
    ARRAYS_STEPS = 'arrays/steps'
    DTYPE_ML_DTYPES = 'dtype/ml_dtypes'
    FORMAT_DISPATCH_TABLE = 'format/dispatch_table'
    FORMAT_LONG_LISTS = 'format/long_lists'
    FORMAT_ONNX = 'format/onnx'
    FORMAT_ORT = 'format/ort'
    FORMAT_SLIM = 'format/slim'
    MODULE_BACKEND = 'module/backend'
    MODULE_QUANTIZATION = 'module/quantization'
    MODULE_TOOLS = 'module/tools'
    MODULE_TRANSFORMERS = 'module/transformers'
    NATIVE_BLAS_LIMIT = 'native/blas_limit'
    NATIVE_CONV_DEPTHWISE = 'native/conv/depthwise'
    NATIVE_CONV_WINOGRAD = 'native/conv/winograd'
    NATIVE_DEQUANTIZED_WEIGHTS = 'native/dequantized_weights'
    OPTIMISER_GRAPH = 'optimiser/graph'
    OPTIMISER_NATIVE = 'optimiser/native'
    OPTIMISER_NUMPY = 'optimiser/numpy'
    PROVIDER_CONFIG_FILE = 'provider/config_file'
    PROVIDER_CUSTOM = 'provider/custom'
    PROVIDER_DRIVER = 'provider/driver'
    PROVIDER_NATIVE = 'provider/native'
    PROVIDER_NATIVE_IN_PLACE = 'provider/native_in_place'
    PROVIDER_NATIVE_SHORTCUT = 'provider/native_shortcut'
    PROVIDER_NATIVE_TEMPLATES = 'provider/native_templates'
    PROVIDER_PARTITION = 'provider/partition'
    PROVIDER_REPORT = 'provider/report'
    SESSION_RELOADER = 'session/reloader'
    TUNING_DISPATCH = 'tuning/dispatch'
    TUNING_NATIVE = 'tuning/native'
    TUNING_NATIVE_SEARCH = 'tuning/native_search'
    TUNING_SEARCH = 'tuning/search'

# The opset ranges of every kernel in the full runtime, kept or not.
KERNELS: dict[str, dict[str, list[tuple[int, int]]]] = {
    'ai.onnx': {
        'Abs': [(6, 29)],
        'Acos': [(7, 29)],
        'Acosh': [(9, 29)],
        'Add': [(7, 29)],
        'Affine': [(1, 9)],
        'AffineGrid': [(20, 29)],
        'And': [(7, 29)],
        'ArgMax': [(1, 29)],
        'ArgMin': [(1, 29)],
        'Asin': [(7, 29)],
        'Asinh': [(9, 29)],
        'Atan': [(7, 29)],
        'Atanh': [(9, 29)],
        'Attention': [(23, 29)],
        'AveragePool': [(1, 29)],
        'BatchNormalization': [(7, 13), (14, 29)],
        'Bernoulli': [(15, 29)],
        'BitCast': [(26, 29)],
        'BitShift': [(11, 29)],
        'BitwiseAnd': [(18, 29)],
        'BitwiseNot': [(18, 29)],
        'BitwiseOr': [(18, 29)],
        'BitwiseXor': [(18, 29)],
        'BlackmanWindow': [(17, 29)],
        'Cast': [(6, 18), (19, 23), (24, 29)],
        'CastLike': [(15, 18), (19, 23), (24, 29)],
        'CausalConvWithState': [(27, 29)],
        'Ceil': [(6, 29)],
        'Celu': [(12, 29)],
        'CenterCropPad': [(18, 29)],
        'Clip': [(6, 10), (11, 29)],
        'Col2Im': [(18, 29)],
        'Compress': [(9, 29)],
        'Concat': [(4, 29)],
        'ConcatFromSequence': [(11, 29)],
        'ConstantOfShape': [(9, 29)],
        'Conv': [(1, 29)],
        'ConvInteger': [(10, 29)],
        'ConvTranspose': [(1, 29)],
        'Cos': [(7, 29)],
        'Cosh': [(9, 29)],
        'Crop': [(1, 9)],
        'CumProd': [(26, 29)],
        'CumSum': [(11, 29)],
        'DFT': [(17, 19), (20, 29)],
        'DeformConv': [(19, 29)],
        'DepthToSpace': [(1, 29)],
        'DequantizeLinear': [(10, 29)],
        'DequantizePacked': [(29, 29)],
        'Det': [(11, 29)],
        'Div': [(7, 29)],
        'Dropout': [(7, 9), (10, 11), (12, 29)],
        'DynamicQuantizeLinear': [(11, 29)],
        'DynamicSlice': [(1, 9)],
        'Einsum': [(12, 29)],
        'Elu': [(6, 29)],
        'Equal': [(7, 29)],
        'Erf': [(9, 29)],
        'Exp': [(6, 29)],
        'Expand': [(8, 29)],
        'Expm1': [(29, 29)],
        'EyeLike': [(9, 29)],
        'Flatten': [(1, 29)],
        'Floor': [(6, 29)],
        'GRU': [(7, 29)],
        'Gather': [(1, 29)],
        'GatherElements': [(11, 29)],
        'GatherND': [(11, 29)],
        'GeGLU': [(29, 29)],
        'Gelu': [(20, 29)],
        'Gemm': [(7, 29)],
        'GlobalAveragePool': [(1, 29)],
        'GlobalLpPool': [(2, 29)],
        'GlobalMaxPool': [(1, 29)],
        'Greater': [(7, 29)],
        'GreaterOrEqual': [(12, 29)],
        'GridSample': [(16, 19), (20, 29)],
        'GroupNormalization': [(18, 20), (21, 29)],
        'GroupedMatMul': [(29, 29)],
        'HammingWindow': [(17, 28), (29, 29)],
        'HannWindow': [(17, 29)],
        'HardSigmoid': [(6, 29)],
        'HardSwish': [(14, 29)],
        'Hardmax': [(1, 12), (13, 29)],
        'Identity': [(1, 29)],
        'If': [(1, 29)],
        'ImageDecoder': [(20, 29)],
        'ImageScaler': [(1, 9)],
        'InstanceNormalization': [(6, 29)],
        'IsInf': [(10, 29)],
        'IsNaN': [(9, 29)],
        'LRN': [(1, 29)],
        'LSTM': [(7, 29)],
        'LayerNormalization': [(1, 29)],
        'LeakyRelu': [(6, 29)],
        'Less': [(7, 29)],
        'LessOrEqual': [(12, 29)],
        'LinearAttention': [(27, 29)],
        'Log': [(6, 29)],
        'Log1p': [(29, 29)],
        'LogCumSumExp': [(29, 29)],
        'LogSoftmax': [(1, 12), (13, 29)],
        'Loop': [(1, 29)],
        'LpNormalization': [(1, 29)],
        'LpPool': [(2, 29)],
        'MatMul': [(1, 29)],
        'MatMulInteger': [(10, 29)],
        'Max': [(6, 29)],
        'MaxPool': [(1, 29)],
        'MaxRoiPool': [(1, 29)],
        'MaxUnpool': [(9, 29)],
        'Mean': [(6, 29)],
        'MeanVarianceNormalization': [(1, 8), (9, 29)],
        'MelWeightMatrix': [(17, 29)],
        'Min': [(6, 29)],
        'Mish': [(18, 29)],
        'Mod': [(10, 29)],
        'Mul': [(7, 29)],
        'Multinomial': [(7, 29)],
        'Neg': [(6, 29)],
        'NegativeLogLikelihoodLoss': [(12, 29)],
        'NonMaxSuppression': [(10, 29)],
        'NonZero': [(9, 29)],
        'Not': [(1, 29)],
        'OneHot': [(9, 29)],
        'Optional': [(15, 29)],
        'OptionalGetElement': [(15, 29)],
        'OptionalHasElement': [(15, 29)],
        'Or': [(7, 29)],
        'PRelu': [(7, 29)],
        'Pack': [(29, 29)],
        'Pad': [(2, 10), (11, 29)],
        'ParametricSoftplus': [(1, 9)],
        'Pow': [(7, 29)],
        'QLinearConv': [(10, 29)],
        'QLinearMatMul': [(10, 29)],
        'QuantizeLinear': [(10, 29)],
        'RMSNormalization': [(23, 29)],
        'RNN': [(7, 29)],
        'RandomNormal': [(1, 29)],
        'RandomNormalLike': [(1, 29)],
        'RandomUniform': [(1, 29)],
        'RandomUniformLike': [(1, 29)],
        'Range': [(11, 29)],
        'Reciprocal': [(6, 29)],
        'ReduceL1': [(1, 17), (18, 29)],
        'ReduceL2': [(1, 17), (18, 29)],
        'ReduceLogSum': [(1, 17), (18, 29)],
        'ReduceLogSumExp': [(1, 17), (18, 29)],
        'ReduceMax': [(1, 17), (18, 29)],
        'ReduceMean': [(1, 17), (18, 29)],
        'ReduceMin': [(1, 17), (18, 29)],
        'ReduceProd': [(1, 17), (18, 29)],
        'ReduceSum': [(1, 12), (13, 29)],
        'ReduceSumSquare': [(1, 17), (18, 29)],
        'RegexFullMatch': [(20, 29)],
        'Relu': [(6, 29)],
        'Reshape': [(5, 29)],
        'Resize': [(10, 10), (11, 29)],
        'ReverseSequence': [(10, 29)],
        'RoiAlign': [(10, 15), (16, 29)],
        'RotaryEmbedding': [(23, 29)],
        'Round': [(11, 29)],
        'STFT': [(17, 29)],
        'Scale': [(1, 9)],
        'ScaledTanh': [(1, 9)],
        'Scan': [(8, 8), (9, 29)],
        'Scatter': [(9, 10)],
        'ScatterElements': [(11, 29)],
        'ScatterND': [(11, 29)],
        'Selu': [(6, 29)],
        'SequenceAt': [(11, 29)],
        'SequenceConstruct': [(11, 29)],
        'SequenceEmpty': [(11, 29)],
        'SequenceErase': [(11, 29)],
        'SequenceInsert': [(11, 29)],
        'SequenceLength': [(11, 29)],
        'SequenceMap': [(17, 29)],
        'Shape': [(1, 29)],
        'Shrink': [(9, 29)],
        'Sigmoid': [(6, 29)],
        'Sign': [(9, 29)],
        'SimplifiedLayerNormalization': [(1, 29)],
        'Sin': [(7, 29)],
        'Sinh': [(9, 29)],
        'Size': [(1, 29)],
        'Slice': [(1, 9), (10, 29)],
        'Softmax': [(1, 12), (13, 29)],
        'SoftmaxCrossEntropyLoss': [(12, 29)],
        'Softplus': [(1, 29)],
        'Softsign': [(1, 29)],
        'SpaceToDepth': [(1, 29)],
        'Split': [(2, 12), (13, 29)],
        'SplitToSequence': [(11, 29)],
        'Sqrt': [(6, 29)],
        'Squeeze': [(1, 12), (13, 29)],
        'StringConcat': [(20, 29)],
        'StringNormalizer': [(10, 29)],
        'StringSplit': [(20, 29)],
        'Sub': [(7, 29)],
        'Sum': [(6, 29)],
        'SwiGLU': [(28, 29)],
        'Swish': [(24, 29)],
        'Tan': [(7, 29)],
        'Tanh': [(6, 29)],
        'TensorScatter': [(24, 29)],
        'TfIdfVectorizer': [(9, 29)],
        'ThresholdedRelu': [(1, 9), (10, 29)],
        'Tile': [(6, 29)],
        'TopK': [(1, 9), (10, 29)],
        'Transpose': [(1, 29)],
        'Trilu': [(14, 29)],
        'Unique': [(11, 29)],
        'Unpack': [(29, 29)],
        'Unsqueeze': [(1, 12), (13, 29)],
        'Upsample': [(7, 8), (9, 29)],
        'Where': [(9, 29)],
        'Xor': [(7, 29)],
    },
    'ai.onnx.ml': {
        'ArrayFeatureExtractor': [(1, 5)],
        'Binarizer': [(1, 5)],
        'CastMap': [(1, 5)],
        'CategoryMapper': [(1, 5)],
        'DictVectorizer': [(1, 5)],
        'FeatureVectorizer': [(1, 5)],
        'Imputer': [(1, 5)],
        'LabelEncoder': [(1, 1), (2, 5)],
        'LinearClassifier': [(1, 5)],
        'LinearRegressor': [(1, 5)],
        'Normalizer': [(1, 5)],
        'OneHotEncoder': [(1, 5)],
        'SVMClassifier': [(1, 5)],
        'SVMRegressor': [(1, 5)],
        'Scaler': [(1, 5)],
        'TreeEnsemble': [(5, 5)],
        'TreeEnsembleClassifier': [(1, 5)],
        'TreeEnsembleRegressor': [(1, 5)],
        'ZipMap': [(1, 5)],
    },
    'ai.onnx.preview': {
        'FlexAttention': [(1, 1)],
    },
    'com.microsoft': {
        'Attention': [(1, 1)],
        'BiasGelu': [(1, 1)],
        'CDist': [(1, 1)],
        'DequantizeLinear': [(1, 1)],
        'DynamicQuantizeLSTM': [(1, 1)],
        'DynamicQuantizeMatMul': [(1, 1)],
        'EmbedLayerNormalization': [(1, 1)],
        'FastGelu': [(1, 1)],
        'FusedConv': [(1, 1)],
        'FusedGemm': [(1, 1)],
        'FusedMatMul': [(1, 1)],
        'GatherBlockQuantized': [(1, 1)],
        'Gelu': [(1, 1)],
        'GroupQueryAttention': [(1, 1)],
        'MatMulBnb4': [(1, 1)],
        'MatMulIntegerToFloat': [(1, 1)],
        'MatMulNBits': [(1, 1)],
        'MultiHeadAttention': [(1, 1)],
        'MurmurHash3': [(1, 1)],
        'NhwcMaxPool': [(1, 1)],
        'QAttention': [(1, 1)],
        'QEmbedLayerNormalization': [(1, 1)],
        'QGemm': [(1, 1)],
        'QLinearAdd': [(1, 1)],
        'QLinearAveragePool': [(1, 1)],
        'QLinearConcat': [(1, 1)],
        'QLinearConv': [(1, 1)],
        'QLinearGlobalAveragePool': [(1, 1)],
        'QLinearLeakyRelu': [(1, 1)],
        'QLinearMul': [(1, 1)],
        'QLinearReduceMean': [(1, 1)],
        'QLinearSigmoid': [(1, 1)],
        'QLinearSoftmax': [(1, 1)],
        'QLinearWhere': [(1, 1)],
        'QuantizeLinear': [(1, 1)],
        'QuickGelu': [(1, 1)],
        'RotaryEmbedding': [(1, 1)],
        'SkipLayerNormalization': [(1, 1)],
        'SkipSimplifiedLayerNormalization': [(1, 1)],
        'Tokenizer': [(1, 1)],
        'TransposeMatMul': [(1, 1)],
    },
    'slimrt': {
        'Attention': [(1, 1)],
        'EncoderLayer': [(1, 1)],
        'Group': [(1, 1)],
        'Linear': [(1, 1)],
        'Lookup': [(1, 1)],
        'QConv': [(1, 1)],
        'Rotary': [(1, 1)],
        'RoundToGrid': [(1, 1)],
        'Split': [(1, 1)],
    },
}

VARIANTS: dict[str, list[str]] = {
}

PASSES: dict[str, tuple[str, tuple[str, ...], tuple[str, ...]]] = {
    'pass/fuse_conv_activation': ('extended', ('Clip', 'HardSigmoid', 'HardSwish', 'LeakyRelu', 'Mul', 'Relu', 'Sigmoid', 'Tanh'), ('ConvActivationFusion',)),
    'pass/fold_constants': ('basic', (), ('ConstantFolding',)),
    'pass/fold_arithmetic_into_conv': ('basic', ('Add', 'Mul'), ('ConvAddFusion', 'ConvMulFusion')),
    'pass/merge_matmul_add': ('basic', ('Add',), ('MatMulAddFusion',)),
}

SHAPE_RULES: dict[str, str] = {
    'kernel/ai.onnx/Add/7': 'shape/arithmetic',
    'kernel/ai.onnx/Conv/1': 'shape/conv',
    'kernel/ai.onnx/Gemm/7': 'shape/gemm',
    'kernel/ai.onnx/MatMul/1': 'shape/matmul',
    'kernel/ai.onnx/MaxPool/1': 'shape/pool',
    'kernel/ai.onnx/Relu/6': 'shape/same_shape',
    'kernel/ai.onnx/Reshape/5': 'shape/reshape',
    'kernel/com.microsoft/FusedConv/1': 'shape/conv',
}

LOWERINGS: dict[str, list[tuple[str, str, str, tuple[int, ...]]]] = {
}

PLAIN_KERNELS: dict[str, str] = {
}

# What only a dispatch table chooses.
TUNED_VARIANTS: dict[str, list[str]] = {
}

TUNED_LOWERINGS: dict[str, list[tuple[str, str, str, tuple[int, ...]]]] = {
}


def load(component: str) -> object:
    """The component with this id, or None. A variant's id followed by "?" gives its guard."""
    if component == 'api/config':
        from .session.config import apply_config as session_config_apply_config
        return session_config_apply_config
    if component == 'api/extras':
        from .api.extras.names import look_up as api_extras_names_look_up
        return api_extras_names_look_up
    if component == 'api/io_binding':
        from .api.io_binding import run_bound as api_io_binding_run_bound
        return api_io_binding_run_bound
    if component == 'api/memory':
        from .api.memory import Memory as api_memory_Memory
        return api_memory_Memory
    if component == 'api/optimized_model_filepath':
        from .session.load import save_optimised as session_load_save_optimised
        return session_load_save_optimised
    if component == 'api/overrides':
        from .api.overrides import load_overridden as api_overrides_load_overridden
        return api_overrides_load_overridden
    if component == 'api/profiling':
        from .api.profiling import Profiler as api_profiling_Profiler
        return api_profiling_Profiler
    if component == 'api/run_async':
        from .api.background import run_in_background as api_background_run_in_background
        return api_background_run_in_background
    if component == 'api/stored_options':
        from .api.stored_options import read_stored_options as api_stored_options_read_stored_options
        return api_stored_options_read_stored_options
    if component == 'arrays/numpy':
        from .arrays import NumpyArrays as arrays_NumpyArrays
        return arrays_NumpyArrays
    if component == 'format/onnx':
        from .formats.onnx_reader import read_onnx as formats_onnx_reader_read_onnx
        return formats_onnx_reader_read_onnx
    if component == 'kernel/ai.onnx/Add/7':
        from .ops.arithmetic import add as ops_arithmetic_add
        return ops_arithmetic_add
    if component == 'kernel/ai.onnx/Conv/1':
        from .ops.convolution import conv as ops_convolution_conv
        return ops_convolution_conv
    if component == 'kernel/ai.onnx/Gemm/7':
        from .ops.linear_algebra import gemm as ops_linear_algebra_gemm
        return ops_linear_algebra_gemm
    if component == 'kernel/ai.onnx/MatMul/1':
        from .ops.linear_algebra import matmul as ops_linear_algebra_matmul
        return ops_linear_algebra_matmul
    if component == 'kernel/ai.onnx/MaxPool/1':
        from .ops.pooling import max_pool as ops_pooling_max_pool
        return ops_pooling_max_pool
    if component == 'kernel/ai.onnx/Relu/6':
        from .ops.activations import relu as ops_activations_relu
        return ops_activations_relu
    if component == 'kernel/ai.onnx/Reshape/5':
        from .ops.reshaping import reshape as ops_reshaping_reshape
        return ops_reshaping_reshape
    if component == 'kernel/com.microsoft/FusedConv/1':
        from .ops.contrib.fused import fused_conv as ops_contrib_fused_fused_conv
        return ops_contrib_fused_fused_conv
    if component == 'optimiser/graph':
        from .session.load import transform as session_load_transform
        return session_load_transform
    if component == 'optimiser/numpy':
        from .passes.evaluator import NumpyEvaluator as passes_evaluator_NumpyEvaluator
        return passes_evaluator_NumpyEvaluator
    if component == 'pass/fold_arithmetic_into_conv':
        from .passes.folding import fold_arithmetic_into_conv as passes_folding_fold_arithmetic_into_conv
        return passes_folding_fold_arithmetic_into_conv
    if component == 'pass/fold_constants':
        from .passes.folding import fold_constants as passes_folding_fold_constants
        return passes_folding_fold_constants
    if component == 'pass/fuse_conv_activation':
        from .passes.activations import fuse_conv_activation as passes_activations_fuse_conv_activation
        return passes_activations_fuse_conv_activation
    if component == 'pass/merge_matmul_add':
        from .passes.products import merge_matmul_add as passes_products_merge_matmul_add
        return passes_products_merge_matmul_add
    if component == 'shape/arithmetic':
        from .ops.shape_rules import infer_elementwise as ops_shape_rules_infer_elementwise
        return ops_shape_rules_infer_elementwise
    if component == 'shape/conv':
        from .ops.convolution import infer_conv as ops_convolution_infer_conv
        return ops_convolution_infer_conv
    if component == 'shape/gemm':
        from .ops.linear_algebra import infer_gemm as ops_linear_algebra_infer_gemm
        return ops_linear_algebra_infer_gemm
    if component == 'shape/matmul':
        from .ops.linear_algebra import infer_matmul as ops_linear_algebra_infer_matmul
        return ops_linear_algebra_infer_matmul
    if component == 'shape/pool':
        from .ops.pooling import infer_pool as ops_pooling_infer_pool
        return ops_pooling_infer_pool
    if component == 'shape/reshape':
        from .ops.reshaping import infer_reshape as ops_reshaping_infer_reshape
        return ops_reshaping_infer_reshape
    if component == 'shape/same_shape':
        from .ops.shape_rules import same_shape as ops_shape_rules_same_shape
        return ops_shape_rules_same_shape
    return None

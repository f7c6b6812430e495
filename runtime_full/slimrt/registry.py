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
    'kernel/ai.onnx.ml/CategoryMapper/1': ['kernel/ai.onnx.ml/CategoryMapper/1/positions'],
    'kernel/ai.onnx/DequantizeLinear/10': ['kernel/ai.onnx/DequantizeLinear/10/DequantizePerTensor'],
    'kernel/ai.onnx/QuantizeLinear/10': ['kernel/ai.onnx/QuantizeLinear/10/QuantizePerTensor'],
    'kernel/com.microsoft/DequantizeLinear/1': ['kernel/com.microsoft/DequantizeLinear/1/DequantizePerTensor'],
    'kernel/com.microsoft/MatMulNBits/1': ['kernel/com.microsoft/MatMulNBits/1/MatMulNBitsExpanded'],
    'kernel/com.microsoft/QuantizeLinear/1': ['kernel/com.microsoft/QuantizeLinear/1/QuantizePerTensor'],
}

PASSES: dict[str, tuple[str, tuple[str, ...], tuple[str, ...]]] = {
    'pass/fuse_gelu': ('extended', ('Div', 'Mul'), ('GeluFusion', 'GeluFusionL1', 'GeluFusionL2')),
    'pass/fuse_tanh_gelu': ('extended', ('Div', 'Mul'), ('FastGeluFusion',)),
    'pass/fuse_swish': ('extended', ('Mul',), ('QuickGeluFusion',)),
    'pass/fuse_hard_sigmoid': ('extended', ('Div', 'Mul'), ()),
    'pass/fuse_hard_swish': ('extended', ('Mul',), ()),
    'pass/fuse_conv_activation': ('extended', ('Clip', 'HardSigmoid', 'HardSwish', 'LeakyRelu', 'Mul', 'Relu', 'Sigmoid', 'Tanh'), ('ConvActivationFusion',)),
    'pass/fuse_gemm_activation': ('extended', ('HardSigmoid', 'LeakyRelu', 'Relu', 'Sigmoid', 'Tanh'), ('GemmActivationFusion',)),
    'pass/remove_dead_code': ('basic', (), ()),
    'pass/remove_identity': ('basic', ('Cast', 'Dropout', 'Identity'), ('EliminateIdentity', 'EliminateDropout', 'CastElimination')),
    'pass/inline_constant_branch': ('basic', ('If',), ('ConstantFolding',)),
    'pass/merge_common_subexpressions': ('basic', (), ('CommonSubexpressionElimination',)),
    'pass/fuse_encoder_layer': ('tuned', ('LayerNormalization', 'Add'), ()),
    'pass/fold_constants': ('basic', (), ('ConstantFolding',)),
    'pass/fold_small_dequantization': ('layout', ('DequantizeLinear',), ()),
    'pass/fold_batch_norm_into_conv': ('basic', ('BatchNormalization',), ('ConvBNFusion',)),
    'pass/fold_arithmetic_into_conv': ('basic', ('Add', 'Mul'), ('ConvAddFusion', 'ConvMulFusion')),
    'pass/look_up_one_hot': ('basic', ('MatMul',), ()),
    'pass/fuse_layer_norm': ('extended', ('Mul',), ('LayerNormFusion', 'LayerNormFusionL1', 'LayerNormFusionL2', 'SimplifiedLayerNormFusion')),
    'pass/fuse_layer_norm_bias': ('extended', ('Add',), ()),
    'pass/fuse_keras_layer_norm': ('extended', ('Add',), ('LayerNormFusion', 'LayerNormFusionL1', 'LayerNormFusionL2')),
    'pass/widen_float16': ('layout', ('Abs', 'Acos', 'Acosh', 'Add', 'AffineGrid', 'ArgMax', 'ArgMin', 'Asin', 'Asinh', 'Atan', 'Atanh', 'Attention', 'AveragePool', 'BatchNormalization', 'Cast', 'CausalConvWithState', 'Ceil', 'Celu', 'Clip', 'Col2Im', 'Concat', 'Conv', 'ConvTranspose', 'Cos', 'Cosh', 'CumProd', 'CumSum', 'DFT', 'DeformConv', 'DepthToSpace', 'Div', 'Dropout', 'Einsum', 'Elu', 'Equal', 'Erf', 'Exp', 'Expand', 'Expm1', 'Flatten', 'Floor', 'GRU', 'GeGLU', 'Gelu', 'Gemm', 'GlobalAveragePool', 'GlobalLpPool', 'GlobalMaxPool', 'Greater', 'GreaterOrEqual', 'GridSample', 'GroupNormalization', 'GroupedMatMul', 'HardSigmoid', 'HardSwish', 'Hardmax', 'InstanceNormalization', 'IsInf', 'IsNaN', 'LRN', 'LSTM', 'LayerNormalization', 'LeakyRelu', 'Less', 'LessOrEqual', 'LinearAttention', 'Log', 'Log1p', 'LogCumSumExp', 'LogSoftmax', 'LpNormalization', 'LpPool', 'MatMul', 'Max', 'MaxPool', 'MaxRoiPool', 'Mean', 'MeanVarianceNormalization', 'Min', 'Mish', 'Mod', 'Mul', 'Multinomial', 'Neg', 'NegativeLogLikelihoodLoss', 'NonZero', 'OneHot', 'PRelu', 'Pad', 'Pow', 'RMSNormalization', 'RNN', 'Reciprocal', 'ReduceL1', 'ReduceL2', 'ReduceLogSum', 'ReduceLogSumExp', 'ReduceMax', 'ReduceMean', 'ReduceMin', 'ReduceProd', 'ReduceSum', 'ReduceSumSquare', 'Relu', 'Reshape', 'Resize', 'RoiAlign', 'RotaryEmbedding', 'Round', 'STFT', 'Selu', 'Shape', 'Shrink', 'Sigmoid', 'Sign', 'SimplifiedLayerNormalization', 'Sin', 'Sinh', 'Slice', 'Softmax', 'SoftmaxCrossEntropyLoss', 'Softplus', 'Softsign', 'SpaceToDepth', 'Split', 'Sqrt', 'Squeeze', 'Sub', 'Sum', 'SwiGLU', 'Swish', 'Tan', 'Tanh', 'ThresholdedRelu', 'Tile', 'TopK', 'Transpose', 'Unsqueeze', 'Upsample', 'Where', 'com.microsoft.Attention', 'com.microsoft.BiasGelu', 'com.microsoft.EmbedLayerNormalization', 'com.microsoft.FastGelu', 'com.microsoft.FusedConv', 'com.microsoft.FusedGemm', 'com.microsoft.FusedMatMul', 'com.microsoft.GatherBlockQuantized', 'com.microsoft.Gelu', 'com.microsoft.GroupQueryAttention', 'com.microsoft.MatMulNBits', 'com.microsoft.MultiHeadAttention', 'com.microsoft.QuickGelu', 'com.microsoft.RotaryEmbedding', 'com.microsoft.SkipLayerNormalization', 'com.microsoft.SkipSimplifiedLayerNormalization'), ()),
    'pass/merge_matmul_add': ('basic', ('Add',), ('MatMulAddFusion',)),
    'pass/fuse_linear': ('layout', ('Add',), ()),
    'pass/fuse_attention': ('layout', ('MatMul',), ('AttentionFusion',)),
    'pass/fold_scale_into_attention': ('layout', ('slimrt.Attention',), ()),
    'pass/measure_shared_heads': ('layout', ('Gather',), ()),
    'pass/share_attention_heads': ('layout', ('slimrt.Attention',), ()),
    'pass/fuse_rotary': ('layout', ('Add',), ()),
    'pass/merge_projections': ('tuned', ('MatMul', 'Gemm', 'slimrt.Linear', 'com.microsoft.DynamicQuantizeMatMul', 'com.microsoft.MatMulIntegerToFloat'), ()),
    'pass/remove_requantization': ('basic', ('QuantizeLinear',), ('DoubleQDQPairsRemover',)),
    'pass/fuse_quantization_pair': ('layout', ('DequantizeLinear',), ()),
    'pass/fuse_integer_matmul': ('extended', ('Mul',), ('MatMulIntegerToFloatFusion',)),
    'pass/capture_loop_invariants': ('basic', ('Loop',), ()),
    'pass/fuse_dynamic_quantization': ('extended', ('com.microsoft.MatMulIntegerToFloat',), ('DynamicQuantizeMatMulFusion',)),
    'pass/hoist_loop_product': ('basic', ('Loop',), ()),
    'pass/fuse_integer_matmul_bias': ('extended', ('Add',), ()),
    'pass/number_class_labels': ('basic', ('ai.onnx.ml.LinearClassifier', 'ai.onnx.ml.SVMClassifier', 'ai.onnx.ml.TreeEnsembleClassifier'), ()),
    'pass/fold_known_dimensions': ('basic', ('Gather', 'Shape', 'Size', 'Slice'), ('ConstantFolding',)),
    'pass/fuse_dequantized_conv': ('native', ('Conv',), ('QDQSelectorActionTransformer',)),
    'pass/number_categories': ('basic', ('ai.onnx.ml.LabelEncoder', 'ai.onnx.ml.OneHotEncoder'), ()),
    'pass/fuse_dequantized_gemm': ('native', ('Gemm',), ('QDQSelectorActionTransformer',)),
    'pass/fuse_dequantized_matmul': ('native', ('MatMul',), ('QDQSelectorActionTransformer',)),
    'pass/fuse_requantization': ('native', ('QuantizeLinear',), ('QDQSelectorActionTransformer',)),
    'pass/tabulate_codes': ('native', ('QuantizeLinear', 'com.microsoft.QLinearAdd', 'com.microsoft.QLinearLeakyRelu', 'com.microsoft.QLinearMul', 'com.microsoft.QLinearSigmoid'), ('QDQSelectorActionTransformer',)),
    'pass/fuse_quantized_arithmetic': ('native', ('QuantizeLinear',), ('QDQSelectorActionTransformer',)),
    'pass/quantize_before_clipping': ('native', ('QuantizeLinear',), ('ReluQuantRewrite', 'ClipQuantRewrite')),
    'pass/quantize_before_moving': ('native', ('QuantizeLinear',), ('QDQPropagationTransformer',)),
    'pass/dequantize_after_picking': ('native', ('Expand', 'Gather', 'Resize', 'Shape', 'Slice', 'Split', 'Tile'), ('QDQPropagationTransformer',)),
    'pass/fix_reshape_target': ('basic', ('Reshape',), ('ReshapeFusion',)),
    'pass/fuse_integer_conv': ('native', ('Mul',), ()),
    'pass/concatenate_codes': ('native', ('com.microsoft.QLinearConcat',), ()),
    'pass/merge_reshapes': ('basic', ('Reshape',), ('ReshapeFusion',)),
    'pass/remove_idle_movement': ('basic', ('Concat', 'Expand', 'Flatten', 'Pad', 'Reshape', 'Slice', 'Tile', 'Transpose'), ('EliminateSlice', 'ExpandElimination', 'NoopElimination')),
    'pass/merge_transposes': ('basic', ('Transpose',), ('TransposeOptimizer',)),
    'pass/fold_transpose_into_gemm': ('basic', ('Gemm',), ('GemmTransposeFusion',)),
    'pass/fold_pad_into_window': ('basic', ('AveragePool', 'Conv'), ('Pad_Fusion',)),
    'pass/fuse_softmax': ('basic', ('Div',), ()),
    'pass/fuse_log_softmax': ('basic', ('Sub',), ()),
}

SHAPE_RULES: dict[str, str] = {
    'kernel/ai.onnx.ml/ArrayFeatureExtractor/1': 'shape/extracted_features',
    'kernel/ai.onnx.ml/Binarizer/1': 'shape/same_shape',
    'kernel/ai.onnx.ml/CastMap/1': 'shape/cast_map',
    'kernel/ai.onnx.ml/CategoryMapper/1': 'shape/category_mapper',
    'kernel/ai.onnx.ml/DictVectorizer/1': 'shape/dict_vectorizer',
    'kernel/ai.onnx.ml/FeatureVectorizer/1': 'shape/feature_vectorizer',
    'kernel/ai.onnx.ml/Imputer/1': 'shape/imputer',
    'kernel/ai.onnx.ml/LabelEncoder/1': 'shape/category_mapper',
    'kernel/ai.onnx.ml/LabelEncoder/2': 'shape/label_encoder',
    'kernel/ai.onnx.ml/LinearClassifier/1': 'shape/classifier',
    'kernel/ai.onnx.ml/LinearRegressor/1': 'shape/scores',
    'kernel/ai.onnx.ml/Normalizer/1': 'shape/normalizer',
    'kernel/ai.onnx.ml/OneHotEncoder/1': 'shape/one_hot_encoder',
    'kernel/ai.onnx.ml/SVMClassifier/1': 'shape/classifier',
    'kernel/ai.onnx.ml/SVMRegressor/1': 'shape/scores',
    'kernel/ai.onnx.ml/Scaler/1': 'shape/scaler',
    'kernel/ai.onnx.ml/TreeEnsemble/5': 'shape/same_dtype',
    'kernel/ai.onnx.ml/TreeEnsembleClassifier/1': 'shape/classifier',
    'kernel/ai.onnx.ml/TreeEnsembleRegressor/1': 'shape/scores',
    'kernel/ai.onnx.ml/ZipMap/1': 'shape/container',
    'kernel/ai.onnx.preview/FlexAttention/1': 'shape/same_dtype',
    'kernel/ai.onnx/Abs/6': 'shape/same_shape',
    'kernel/ai.onnx/Acos/7': 'shape/same_shape',
    'kernel/ai.onnx/Acosh/9': 'shape/same_shape',
    'kernel/ai.onnx/Add/7': 'shape/arithmetic',
    'kernel/ai.onnx/Affine/1': 'shape/same_shape',
    'kernel/ai.onnx/AffineGrid/20': 'shape/same_dtype',
    'kernel/ai.onnx/And/7': 'shape/arithmetic',
    'kernel/ai.onnx/ArgMax/1': 'shape/arg_reduction',
    'kernel/ai.onnx/ArgMin/1': 'shape/arg_reduction',
    'kernel/ai.onnx/Asin/7': 'shape/same_shape',
    'kernel/ai.onnx/Asinh/9': 'shape/same_shape',
    'kernel/ai.onnx/Atan/7': 'shape/same_shape',
    'kernel/ai.onnx/Atanh/9': 'shape/same_shape',
    'kernel/ai.onnx/Attention/23': 'shape/attention',
    'kernel/ai.onnx/AveragePool/1': 'shape/pool',
    'kernel/ai.onnx/BatchNormalization/14': 'shape/same_shape',
    'kernel/ai.onnx/BatchNormalization/7': 'shape/same_shape',
    'kernel/ai.onnx/Bernoulli/15': 'shape/generated_like',
    'kernel/ai.onnx/BitCast/26': 'shape/cast',
    'kernel/ai.onnx/BitShift/11': 'shape/arithmetic',
    'kernel/ai.onnx/BitwiseAnd/18': 'shape/arithmetic',
    'kernel/ai.onnx/BitwiseNot/18': 'shape/same_shape',
    'kernel/ai.onnx/BitwiseOr/18': 'shape/arithmetic',
    'kernel/ai.onnx/BitwiseXor/18': 'shape/arithmetic',
    'kernel/ai.onnx/BlackmanWindow/17': 'shape/window_function',
    'kernel/ai.onnx/Cast/19': 'shape/cast',
    'kernel/ai.onnx/Cast/24': 'shape/cast',
    'kernel/ai.onnx/Cast/6': 'shape/cast',
    'kernel/ai.onnx/CastLike/15': 'shape/cast',
    'kernel/ai.onnx/CastLike/19': 'shape/cast',
    'kernel/ai.onnx/CastLike/24': 'shape/cast',
    'kernel/ai.onnx/CausalConvWithState/27': 'shape/same_dtypes',
    'kernel/ai.onnx/Ceil/6': 'shape/same_shape',
    'kernel/ai.onnx/Celu/12': 'shape/same_shape',
    'kernel/ai.onnx/CenterCropPad/18': 'shape/same_rank',
    'kernel/ai.onnx/Clip/11': 'shape/same_shape',
    'kernel/ai.onnx/Clip/6': 'shape/same_shape',
    'kernel/ai.onnx/Col2Im/18': 'shape/same_dtype',
    'kernel/ai.onnx/Compress/9': 'shape/same_dtype',
    'kernel/ai.onnx/Concat/4': 'shape/concat',
    'kernel/ai.onnx/ConcatFromSequence/11': 'shape/from_sequence',
    'kernel/ai.onnx/ConstantOfShape/9': 'shape/constant_of_shape',
    'kernel/ai.onnx/Conv/1': 'shape/conv',
    'kernel/ai.onnx/ConvInteger/10': 'shape/conv',
    'kernel/ai.onnx/ConvTranspose/1': 'shape/conv_transpose',
    'kernel/ai.onnx/Cos/7': 'shape/same_shape',
    'kernel/ai.onnx/Cosh/9': 'shape/same_shape',
    'kernel/ai.onnx/Crop/1': 'shape/same_rank',
    'kernel/ai.onnx/CumProd/26': 'shape/same_shape',
    'kernel/ai.onnx/CumSum/11': 'shape/same_shape',
    'kernel/ai.onnx/DFT/17': 'shape/same_dtype',
    'kernel/ai.onnx/DFT/20': 'shape/same_dtype',
    'kernel/ai.onnx/DeformConv/19': 'shape/same_rank',
    'kernel/ai.onnx/DepthToSpace/1': 'shape/same_rank',
    'kernel/ai.onnx/DequantizeLinear/10': 'shape/dequantize',
    'kernel/ai.onnx/DequantizePacked/29': 'shape/dequantize_packed',
    'kernel/ai.onnx/Det/11': 'shape/same_dtype',
    'kernel/ai.onnx/Div/7': 'shape/arithmetic',
    'kernel/ai.onnx/Dropout/10': 'shape/same_shape',
    'kernel/ai.onnx/Dropout/12': 'shape/same_shape',
    'kernel/ai.onnx/Dropout/7': 'shape/same_shape',
    'kernel/ai.onnx/DynamicQuantizeLinear/11': 'shape/dynamic_quantize',
    'kernel/ai.onnx/DynamicSlice/1': 'shape/slice_of',
    'kernel/ai.onnx/Einsum/12': 'shape/same_dtype',
    'kernel/ai.onnx/Elu/6': 'shape/same_shape',
    'kernel/ai.onnx/Equal/7': 'shape/comparison',
    'kernel/ai.onnx/Erf/9': 'shape/same_shape',
    'kernel/ai.onnx/Exp/6': 'shape/same_shape',
    'kernel/ai.onnx/Expand/8': 'shape/expand',
    'kernel/ai.onnx/Expm1/29': 'shape/same_shape',
    'kernel/ai.onnx/EyeLike/9': 'shape/generated_like',
    'kernel/ai.onnx/Flatten/1': 'shape/flatten',
    'kernel/ai.onnx/Floor/6': 'shape/same_shape',
    'kernel/ai.onnx/GRU/7': 'shape/recurrent',
    'kernel/ai.onnx/Gather/1': 'shape/gather',
    'kernel/ai.onnx/GatherElements/11': 'shape/gather_elements',
    'kernel/ai.onnx/GatherND/11': 'shape/gather_nd',
    'kernel/ai.onnx/GeGLU/29': 'shape/gated',
    'kernel/ai.onnx/Gelu/20': 'shape/same_shape',
    'kernel/ai.onnx/Gemm/7': 'shape/gemm',
    'kernel/ai.onnx/GlobalAveragePool/1': 'shape/global_pool',
    'kernel/ai.onnx/GlobalLpPool/2': 'shape/global_pool',
    'kernel/ai.onnx/GlobalMaxPool/1': 'shape/global_pool',
    'kernel/ai.onnx/Greater/7': 'shape/comparison',
    'kernel/ai.onnx/GreaterOrEqual/12': 'shape/comparison',
    'kernel/ai.onnx/GridSample/16': 'shape/same_rank',
    'kernel/ai.onnx/GridSample/20': 'shape/same_rank',
    'kernel/ai.onnx/GroupNormalization/18': 'shape/same_shape',
    'kernel/ai.onnx/GroupNormalization/21': 'shape/same_shape',
    'kernel/ai.onnx/GroupedMatMul/29': 'shape/same_dtype',
    'kernel/ai.onnx/HammingWindow/17': 'shape/window_function',
    'kernel/ai.onnx/HammingWindow/29': 'shape/window_function',
    'kernel/ai.onnx/HannWindow/17': 'shape/window_function',
    'kernel/ai.onnx/HardSigmoid/6': 'shape/same_shape',
    'kernel/ai.onnx/HardSwish/14': 'shape/same_shape',
    'kernel/ai.onnx/Hardmax/1': 'shape/same_shape',
    'kernel/ai.onnx/Hardmax/13': 'shape/same_shape',
    'kernel/ai.onnx/Identity/1': 'shape/same_shape',
    'kernel/ai.onnx/If/1': 'shape/branches',
    'kernel/ai.onnx/ImageDecoder/20': 'shape/image',
    'kernel/ai.onnx/ImageScaler/1': 'shape/same_shape',
    'kernel/ai.onnx/InstanceNormalization/6': 'shape/same_shape',
    'kernel/ai.onnx/IsInf/10': 'shape/comparison',
    'kernel/ai.onnx/IsNaN/9': 'shape/comparison',
    'kernel/ai.onnx/LRN/1': 'shape/same_shape',
    'kernel/ai.onnx/LSTM/7': 'shape/recurrent',
    'kernel/ai.onnx/LayerNormalization/1': 'shape/same_shape',
    'kernel/ai.onnx/LeakyRelu/6': 'shape/same_shape',
    'kernel/ai.onnx/Less/7': 'shape/comparison',
    'kernel/ai.onnx/LessOrEqual/12': 'shape/comparison',
    'kernel/ai.onnx/LinearAttention/27': 'shape/linear_attention',
    'kernel/ai.onnx/Log/6': 'shape/same_shape',
    'kernel/ai.onnx/Log1p/29': 'shape/same_shape',
    'kernel/ai.onnx/LogCumSumExp/29': 'shape/same_shape',
    'kernel/ai.onnx/LogSoftmax/1': 'shape/same_shape',
    'kernel/ai.onnx/LogSoftmax/13': 'shape/same_shape',
    'kernel/ai.onnx/Loop/1': 'shape/loop',
    'kernel/ai.onnx/LpNormalization/1': 'shape/same_shape',
    'kernel/ai.onnx/LpPool/2': 'shape/pool',
    'kernel/ai.onnx/MatMul/1': 'shape/matmul',
    'kernel/ai.onnx/MatMulInteger/10': 'shape/matmul',
    'kernel/ai.onnx/Max/6': 'shape/arithmetic',
    'kernel/ai.onnx/MaxPool/1': 'shape/pool',
    'kernel/ai.onnx/MaxRoiPool/1': 'shape/same_rank',
    'kernel/ai.onnx/MaxUnpool/9': 'shape/same_rank',
    'kernel/ai.onnx/Mean/6': 'shape/arithmetic',
    'kernel/ai.onnx/MeanVarianceNormalization/1': 'shape/same_shape',
    'kernel/ai.onnx/MeanVarianceNormalization/9': 'shape/same_shape',
    'kernel/ai.onnx/MelWeightMatrix/17': 'shape/mel_weights',
    'kernel/ai.onnx/Min/6': 'shape/arithmetic',
    'kernel/ai.onnx/Mish/18': 'shape/same_shape',
    'kernel/ai.onnx/Mod/10': 'shape/arithmetic',
    'kernel/ai.onnx/Mul/7': 'shape/arithmetic',
    'kernel/ai.onnx/Multinomial/7': 'shape/multinomial',
    'kernel/ai.onnx/Neg/6': 'shape/same_shape',
    'kernel/ai.onnx/NegativeLogLikelihoodLoss/12': 'shape/same_dtypes',
    'kernel/ai.onnx/NonMaxSuppression/10': 'shape/selected_boxes',
    'kernel/ai.onnx/NonZero/9': 'shape/non_zero',
    'kernel/ai.onnx/Not/1': 'shape/same_shape',
    'kernel/ai.onnx/OneHot/9': 'shape/one_hot',
    'kernel/ai.onnx/Optional/15': 'shape/optional',
    'kernel/ai.onnx/OptionalGetElement/15': 'shape/element',
    'kernel/ai.onnx/OptionalHasElement/15': 'shape/has_element',
    'kernel/ai.onnx/Or/7': 'shape/arithmetic',
    'kernel/ai.onnx/PRelu/7': 'shape/same_shape',
    'kernel/ai.onnx/Pack/29': 'shape/packing',
    'kernel/ai.onnx/Pad/11': 'shape/pad',
    'kernel/ai.onnx/Pad/2': 'shape/pad',
    'kernel/ai.onnx/ParametricSoftplus/1': 'shape/same_shape',
    'kernel/ai.onnx/Pow/7': 'shape/arithmetic',
    'kernel/ai.onnx/QLinearConv/10': 'shape/quantized_conv',
    'kernel/ai.onnx/QLinearMatMul/10': 'shape/quantized_matmul',
    'kernel/ai.onnx/QuantizeLinear/10': 'shape/quantize',
    'kernel/ai.onnx/RMSNormalization/23': 'shape/same_shape',
    'kernel/ai.onnx/RNN/7': 'shape/recurrent',
    'kernel/ai.onnx/RandomNormal/1': 'shape/random_of_shape',
    'kernel/ai.onnx/RandomNormalLike/1': 'shape/generated_like',
    'kernel/ai.onnx/RandomUniform/1': 'shape/random_of_shape',
    'kernel/ai.onnx/RandomUniformLike/1': 'shape/generated_like',
    'kernel/ai.onnx/Range/11': 'shape/range_of',
    'kernel/ai.onnx/Reciprocal/6': 'shape/same_shape',
    'kernel/ai.onnx/ReduceL1/1': 'shape/reduction',
    'kernel/ai.onnx/ReduceL1/18': 'shape/reduction',
    'kernel/ai.onnx/ReduceL2/1': 'shape/reduction',
    'kernel/ai.onnx/ReduceL2/18': 'shape/reduction',
    'kernel/ai.onnx/ReduceLogSum/1': 'shape/reduction',
    'kernel/ai.onnx/ReduceLogSum/18': 'shape/reduction',
    'kernel/ai.onnx/ReduceLogSumExp/1': 'shape/reduction',
    'kernel/ai.onnx/ReduceLogSumExp/18': 'shape/reduction',
    'kernel/ai.onnx/ReduceMax/1': 'shape/reduction',
    'kernel/ai.onnx/ReduceMax/18': 'shape/reduction',
    'kernel/ai.onnx/ReduceMean/1': 'shape/reduction',
    'kernel/ai.onnx/ReduceMean/18': 'shape/reduction',
    'kernel/ai.onnx/ReduceMin/1': 'shape/reduction',
    'kernel/ai.onnx/ReduceMin/18': 'shape/reduction',
    'kernel/ai.onnx/ReduceProd/1': 'shape/reduction',
    'kernel/ai.onnx/ReduceProd/18': 'shape/reduction',
    'kernel/ai.onnx/ReduceSum/1': 'shape/reduction',
    'kernel/ai.onnx/ReduceSum/13': 'shape/reduction',
    'kernel/ai.onnx/ReduceSumSquare/1': 'shape/reduction',
    'kernel/ai.onnx/ReduceSumSquare/18': 'shape/reduction',
    'kernel/ai.onnx/RegexFullMatch/20': 'shape/comparison',
    'kernel/ai.onnx/Relu/6': 'shape/same_shape',
    'kernel/ai.onnx/Reshape/5': 'shape/reshape',
    'kernel/ai.onnx/Resize/10': 'shape/resize',
    'kernel/ai.onnx/Resize/11': 'shape/resize',
    'kernel/ai.onnx/ReverseSequence/10': 'shape/same_shape',
    'kernel/ai.onnx/RoiAlign/10': 'shape/same_rank',
    'kernel/ai.onnx/RoiAlign/16': 'shape/same_rank',
    'kernel/ai.onnx/RotaryEmbedding/23': 'shape/same_shape',
    'kernel/ai.onnx/Round/11': 'shape/same_shape',
    'kernel/ai.onnx/STFT/17': 'shape/same_dtype',
    'kernel/ai.onnx/Scale/1': 'shape/same_shape',
    'kernel/ai.onnx/ScaledTanh/1': 'shape/same_shape',
    'kernel/ai.onnx/Scan/8': 'shape/scan',
    'kernel/ai.onnx/Scan/9': 'shape/scan',
    'kernel/ai.onnx/Scatter/9': 'shape/same_shape',
    'kernel/ai.onnx/ScatterElements/11': 'shape/same_shape',
    'kernel/ai.onnx/ScatterND/11': 'shape/same_shape',
    'kernel/ai.onnx/Selu/6': 'shape/same_shape',
    'kernel/ai.onnx/SequenceAt/11': 'shape/from_sequence',
    'kernel/ai.onnx/SequenceConstruct/11': 'shape/sequence',
    'kernel/ai.onnx/SequenceEmpty/11': 'shape/sequence',
    'kernel/ai.onnx/SequenceErase/11': 'shape/sequence',
    'kernel/ai.onnx/SequenceInsert/11': 'shape/sequence',
    'kernel/ai.onnx/SequenceLength/11': 'shape/sequence_length',
    'kernel/ai.onnx/SequenceMap/17': 'shape/sequence_map',
    'kernel/ai.onnx/Shape/1': 'shape/shape_of',
    'kernel/ai.onnx/Shrink/9': 'shape/same_shape',
    'kernel/ai.onnx/Sigmoid/6': 'shape/same_shape',
    'kernel/ai.onnx/Sign/9': 'shape/same_shape',
    'kernel/ai.onnx/SimplifiedLayerNormalization/1': 'shape/same_shape',
    'kernel/ai.onnx/Sin/7': 'shape/same_shape',
    'kernel/ai.onnx/Sinh/9': 'shape/same_shape',
    'kernel/ai.onnx/Size/1': 'shape/size_of',
    'kernel/ai.onnx/Slice/1': 'shape/slice_of',
    'kernel/ai.onnx/Slice/10': 'shape/slice_of',
    'kernel/ai.onnx/Softmax/1': 'shape/same_shape',
    'kernel/ai.onnx/Softmax/13': 'shape/same_shape',
    'kernel/ai.onnx/SoftmaxCrossEntropyLoss/12': 'shape/same_dtypes',
    'kernel/ai.onnx/Softplus/1': 'shape/same_shape',
    'kernel/ai.onnx/Softsign/1': 'shape/same_shape',
    'kernel/ai.onnx/SpaceToDepth/1': 'shape/same_rank',
    'kernel/ai.onnx/Split/13': 'shape/split',
    'kernel/ai.onnx/Split/2': 'shape/split',
    'kernel/ai.onnx/SplitToSequence/11': 'shape/sequence',
    'kernel/ai.onnx/Sqrt/6': 'shape/same_shape',
    'kernel/ai.onnx/Squeeze/1': 'shape/squeeze',
    'kernel/ai.onnx/Squeeze/13': 'shape/squeeze',
    'kernel/ai.onnx/StringConcat/20': 'shape/arithmetic',
    'kernel/ai.onnx/StringNormalizer/10': 'shape/string_normalizer',
    'kernel/ai.onnx/StringSplit/20': 'shape/string_split',
    'kernel/ai.onnx/Sub/7': 'shape/arithmetic',
    'kernel/ai.onnx/Sum/6': 'shape/arithmetic',
    'kernel/ai.onnx/SwiGLU/28': 'shape/gated',
    'kernel/ai.onnx/Swish/24': 'shape/same_shape',
    'kernel/ai.onnx/Tan/7': 'shape/same_shape',
    'kernel/ai.onnx/Tanh/6': 'shape/same_shape',
    'kernel/ai.onnx/TensorScatter/24': 'shape/same_shape',
    'kernel/ai.onnx/TfIdfVectorizer/9': 'shape/tfidf',
    'kernel/ai.onnx/ThresholdedRelu/1': 'shape/same_shape',
    'kernel/ai.onnx/ThresholdedRelu/10': 'shape/same_shape',
    'kernel/ai.onnx/Tile/6': 'shape/tile',
    'kernel/ai.onnx/TopK/1': 'shape/top_k',
    'kernel/ai.onnx/TopK/10': 'shape/top_k',
    'kernel/ai.onnx/Transpose/1': 'shape/transpose',
    'kernel/ai.onnx/Trilu/14': 'shape/same_shape',
    'kernel/ai.onnx/Unique/11': 'shape/unique',
    'kernel/ai.onnx/Unpack/29': 'shape/packing',
    'kernel/ai.onnx/Unsqueeze/1': 'shape/unsqueeze',
    'kernel/ai.onnx/Unsqueeze/13': 'shape/unsqueeze',
    'kernel/ai.onnx/Upsample/7': 'shape/resize',
    'kernel/ai.onnx/Upsample/9': 'shape/resize',
    'kernel/ai.onnx/Where/9': 'shape/arithmetic',
    'kernel/ai.onnx/Xor/7': 'shape/arithmetic',
    'kernel/com.microsoft/Attention/1': 'shape/attention',
    'kernel/com.microsoft/BiasGelu/1': 'shape/same_shape',
    'kernel/com.microsoft/CDist/1': 'shape/same_dtype',
    'kernel/com.microsoft/DequantizeLinear/1': 'shape/dequantize',
    'kernel/com.microsoft/DynamicQuantizeLSTM/1': 'shape/quantized_lstm',
    'kernel/com.microsoft/DynamicQuantizeMatMul/1': 'shape/scaled_matmul',
    'kernel/com.microsoft/EmbedLayerNormalization/1': 'shape/embed_layer_norm',
    'kernel/com.microsoft/FastGelu/1': 'shape/same_shape',
    'kernel/com.microsoft/FusedConv/1': 'shape/conv',
    'kernel/com.microsoft/FusedGemm/1': 'shape/gemm',
    'kernel/com.microsoft/FusedMatMul/1': 'shape/same_dtype',
    'kernel/com.microsoft/GatherBlockQuantized/1': 'shape/packed_gather',
    'kernel/com.microsoft/Gelu/1': 'shape/same_shape',
    'kernel/com.microsoft/GroupQueryAttention/1': 'shape/attention',
    'kernel/com.microsoft/MatMulBnb4/1': 'shape/packed_matmul',
    'kernel/com.microsoft/MatMulIntegerToFloat/1': 'shape/scaled_matmul',
    'kernel/com.microsoft/MatMulNBits/1': 'shape/packed_matmul',
    'kernel/com.microsoft/MultiHeadAttention/1': 'shape/multi_head_attention',
    'kernel/com.microsoft/MurmurHash3/1': 'shape/hash',
    'kernel/com.microsoft/NhwcMaxPool/1': 'shape/same_rank',
    'kernel/com.microsoft/QAttention/1': 'shape/quantized_attention',
    'kernel/com.microsoft/QEmbedLayerNormalization/1': 'shape/embed_layer_norm',
    'kernel/com.microsoft/QGemm/1': 'shape/quantized_gemm',
    'kernel/com.microsoft/QLinearAdd/1': 'shape/combined_codes',
    'kernel/com.microsoft/QLinearAveragePool/1': 'shape/same_rank',
    'kernel/com.microsoft/QLinearConcat/1': 'shape/merged_codes',
    'kernel/com.microsoft/QLinearConv/1': 'shape/quantized_conv',
    'kernel/com.microsoft/QLinearGlobalAveragePool/1': 'shape/same_rank',
    'kernel/com.microsoft/QLinearLeakyRelu/1': 'shape/same_shape',
    'kernel/com.microsoft/QLinearMul/1': 'shape/combined_codes',
    'kernel/com.microsoft/QLinearReduceMean/1': 'shape/same_dtype',
    'kernel/com.microsoft/QLinearSigmoid/1': 'shape/same_shape',
    'kernel/com.microsoft/QLinearSoftmax/1': 'shape/same_shape',
    'kernel/com.microsoft/QLinearWhere/1': 'shape/merged_codes',
    'kernel/com.microsoft/QuantizeLinear/1': 'shape/quantize',
    'kernel/com.microsoft/QuickGelu/1': 'shape/same_shape',
    'kernel/com.microsoft/RotaryEmbedding/1': 'shape/same_shape',
    'kernel/com.microsoft/SkipLayerNormalization/1': 'shape/skip_layer_norm',
    'kernel/com.microsoft/SkipSimplifiedLayerNormalization/1': 'shape/skip_layer_norm',
    'kernel/com.microsoft/Tokenizer/1': 'shape/same_dtype',
    'kernel/com.microsoft/TransposeMatMul/1': 'shape/same_dtype',
    'kernel/slimrt/Attention/1': 'shape/attention_core',
    'kernel/slimrt/EncoderLayer/1': 'shape/encoder_layer',
    'kernel/slimrt/Linear/1': 'shape/matmul',
    'kernel/slimrt/Lookup/1': 'shape/lookup',
    'kernel/slimrt/QConv/1': 'shape/quantized_conv',
    'kernel/slimrt/Rotary/1': 'shape/rotary',
    'kernel/slimrt/RoundToGrid/1': 'shape/same_shape',
    'kernel/slimrt/Split/1': 'shape/split',
}

LOWERINGS: dict[str, list[tuple[str, str, str, tuple[int, ...]]]] = {
    'kernel/ai.onnx.ml/ArrayFeatureExtractor/1': [('native/lowers/array_feature_extractor', 'lowers', 'any int64', ())],
    'kernel/ai.onnx.ml/Binarizer/1': [('native/lowers/binarizer', 'lowers', 'plain', ())],
    'kernel/ai.onnx.ml/FeatureVectorizer/1': [('native/lowers/feature_vectorizer', 'lowers', 'plain', ())],
    'kernel/ai.onnx.ml/Imputer/1': [('native/lowers/Imputer', 'lowers', 'plain', ())],
    'kernel/ai.onnx.ml/LabelEncoder/2': [('native/lowers/LabelEncoder', 'lowers', 'integer', ())],
    'kernel/ai.onnx.ml/LinearClassifier/1': [('native/lowers/LinearClassifier', 'lowers', 'plain', ())],
    'kernel/ai.onnx.ml/LinearRegressor/1': [('native/lowers/LinearRegressor', 'lowers', 'plain', ())],
    'kernel/ai.onnx.ml/Normalizer/1': [('native/lowers/Normalizer', 'lowers', 'plain', ())],
    'kernel/ai.onnx.ml/OneHotEncoder/1': [('native/lowers/OneHotEncoder', 'lowers', 'plain', ())],
    'kernel/ai.onnx.ml/SVMClassifier/1': [('native/lowers/SVMClassifier', 'lowers', 'plain', ())],
    'kernel/ai.onnx.ml/SVMRegressor/1': [('native/lowers/SVMRegressor', 'lowers', 'plain', ())],
    'kernel/ai.onnx.ml/Scaler/1': [('native/lowers/Scaler', 'lowers', 'float32|int32|int64', ())],
    'kernel/ai.onnx.ml/TreeEnsemble/5': [('native/lowers/Trees', 'lowers', 'float32|float64', ())],
    'kernel/ai.onnx.ml/TreeEnsembleClassifier/1': [('native/lowers/TreeClassifier', 'lowers', 'plain', ())],
    'kernel/ai.onnx.ml/TreeEnsembleRegressor/1': [('native/lowers/TreeRegressor', 'lowers', 'plain', ())],
    'kernel/ai.onnx/Abs/6': [('native/folds/fold_arithmetic', 'folds', 'int32|int64|float32', (-1,)), ('native/formula/function_of_one', 'formula', 'float32', ()), ('native/lowers/change_sign', 'lowers', 'int8|int16|int32|int64', ()), ('native/last_resort/formula_on_doubles', 'last_resort', 'float64', ()), ('native/last_resort/integer_function', 'last_resort', 'uint8|int8|uint16|int16|uint32|int32|uint64|int64', ())],
    'kernel/ai.onnx/Acos/7': [('native/last_resort/rare_function', 'last_resort', 'float32|float64', ())],
    'kernel/ai.onnx/Acosh/9': [('native/last_resort/rare_function', 'last_resort', 'float32|float64', ())],
    'kernel/ai.onnx/Add/7': [('native/folds/fold_arithmetic', 'folds', 'int32|int64|float32', (-1,)), ('native/formula/add', 'formula', 'float32', ()), ('native/lowers/integer_arithmetic', 'lowers', 'integer', ()), ('native/last_resort/formula_on_doubles', 'last_resort', 'float64', ()), ('native/last_resort/unsigned_arithmetic', 'last_resort', 'uint64', ())],
    'kernel/ai.onnx/Affine/1': [('native/formula/affine', 'formula', 'float32', ())],
    'kernel/ai.onnx/AffineGrid/20': [('native/last_resort/affine_grid', 'last_resort', 'float32|float64 int64', (1,))],
    'kernel/ai.onnx/And/7': [('native/folds/fold_logic', 'folds', 'bool', (-1,)), ('native/lowers/logic', 'lowers', 'bool', ())],
    'kernel/ai.onnx/ArgMax/1': [('native/lowers/place_of_extreme', 'lowers', 'float32|int32|int64', ()), ('native/last_resort/place_of_extreme', 'last_resort', 'any', ())],
    'kernel/ai.onnx/ArgMin/1': [('native/lowers/place_of_extreme', 'lowers', 'float32|int32|int64', ()), ('native/last_resort/place_of_extreme', 'last_resort', 'any', ())],
    'kernel/ai.onnx/Asin/7': [('native/last_resort/rare_function', 'last_resort', 'float32|float64', ())],
    'kernel/ai.onnx/Asinh/9': [('native/last_resort/rare_function', 'last_resort', 'float32|float64', ())],
    'kernel/ai.onnx/Atan/7': [('native/last_resort/rare_function', 'last_resort', 'float32|float64', ())],
    'kernel/ai.onnx/Atanh/9': [('native/last_resort/rare_function', 'last_resort', 'float32|float64', ())],
    'kernel/ai.onnx/Attention/23': [('native/lowers/StandardAttention', 'lowers', 'float32 float32 float32 bool|float32 float32 float32 int64', ()), ('native/last_resort/attention', 'last_resort', 'plain', ())],
    'kernel/ai.onnx/AveragePool/1': [('native/lowers/Pool', 'lowers', 'float32', ()), ('native/last_resort/summing_pool', 'last_resort', 'float32|float64', ())],
    'kernel/ai.onnx/BatchNormalization/14': [('native/lowers/BatchNormalization', 'lowers', 'float32', ()), ('native/last_resort/batch_normalization', 'last_resort', 'float32|float64', ())],
    'kernel/ai.onnx/BatchNormalization/7': [('native/lowers/BatchNormalization', 'lowers', 'float32', ()), ('native/last_resort/batch_normalization', 'last_resort', 'float32|float64', ())],
    'kernel/ai.onnx/Bernoulli/15': [('native/last_resort/bernoulli', 'last_resort', 'float16|float32|float64', ())],
    'kernel/ai.onnx/BitCast/26': [('native/last_resort/bit_cast', 'last_resort', 'any', ())],
    'kernel/ai.onnx/BitShift/11': [('native/last_resort/bit_shift', 'last_resort', 'any', ())],
    'kernel/ai.onnx/BitwiseAnd/18': [('native/lowers/bitwise_logic', 'lowers', 'integer', ()), ('native/last_resort/unsigned_arithmetic', 'last_resort', 'uint64', ())],
    'kernel/ai.onnx/BitwiseNot/18': [('native/last_resort/integer_function', 'last_resort', 'uint8|int8|uint16|int16|uint32|int32|uint64|int64', ())],
    'kernel/ai.onnx/BitwiseOr/18': [('native/lowers/bitwise_logic', 'lowers', 'integer', ()), ('native/last_resort/unsigned_arithmetic', 'last_resort', 'uint64', ())],
    'kernel/ai.onnx/BitwiseXor/18': [('native/lowers/bitwise_logic', 'lowers', 'integer', ()), ('native/last_resort/unsigned_arithmetic', 'last_resort', 'uint64', ())],
    'kernel/ai.onnx/BlackmanWindow/17': [('native/last_resort/window_function', 'last_resort', 'index', (0,))],
    'kernel/ai.onnx/Cast/19': [('native/lowers/HalfCast', 'lowers', 'any', ()), ('native/folds/FoldCast', 'folds', 'any', (-1,)), ('native/lowers/Cast', 'lowers', 'plain', ()), ('native/last_resort/cast_unsigned', 'last_resort', 'any', ())],
    'kernel/ai.onnx/Cast/24': [('native/lowers/HalfCast', 'lowers', 'any', ()), ('native/folds/FoldCast', 'folds', 'any', (-1,)), ('native/lowers/Cast', 'lowers', 'plain', ()), ('native/last_resort/cast_unsigned', 'last_resort', 'any', ())],
    'kernel/ai.onnx/Cast/6': [('native/lowers/HalfCast', 'lowers', 'any', ()), ('native/folds/FoldCast', 'folds', 'any', (-1,)), ('native/lowers/Cast', 'lowers', 'plain', ()), ('native/last_resort/cast_unsigned', 'last_resort', 'any', ())],
    'kernel/ai.onnx/CastLike/15': [('native/lowers/HalfCast', 'lowers', 'any', ()), ('native/lowers/Cast', 'lowers', 'plain', ()), ('native/last_resort/cast_unsigned', 'last_resort', 'any', ())],
    'kernel/ai.onnx/CastLike/19': [('native/lowers/HalfCast', 'lowers', 'any', ()), ('native/lowers/Cast', 'lowers', 'plain', ()), ('native/last_resort/cast_unsigned', 'last_resort', 'any', ())],
    'kernel/ai.onnx/CastLike/24': [('native/lowers/HalfCast', 'lowers', 'any', ()), ('native/lowers/Cast', 'lowers', 'plain', ()), ('native/last_resort/cast_unsigned', 'last_resort', 'any', ())],
    'kernel/ai.onnx/CausalConvWithState/27': [('native/last_resort/causal_conv', 'last_resort', 'float32', ())],
    'kernel/ai.onnx/Ceil/6': [('native/folds/fold_rounding', 'folds', 'float32', (-1,)), ('native/formula/ceiling', 'formula', 'float32', ()), ('native/last_resort/formula_on_doubles', 'last_resort', 'float64', ())],
    'kernel/ai.onnx/Celu/12': [('native/last_resort/rare_activation', 'last_resort', 'float32|float64', ())],
    'kernel/ai.onnx/CenterCropPad/18': [('native/last_resort/center_crop_pad', 'last_resort', 'any index', (1,))],
    'kernel/ai.onnx/Clip/11': [('native/formula/clip', 'formula', 'float32', ()), ('native/lowers/clip_integers', 'lowers', 'integer', ()), ('native/last_resort/clip', 'last_resort', 'float32|float64|uint64', ())],
    'kernel/ai.onnx/Clip/6': [('native/formula/clip', 'formula', 'float32', ()), ('native/lowers/clip_integers', 'lowers', 'integer', ()), ('native/last_resort/clip', 'last_resort', 'float32|float64|uint64', ())],
    'kernel/ai.onnx/Col2Im/18': [('native/last_resort/col2im', 'last_resort', 'any int64', (1, 2))],
    'kernel/ai.onnx/Compress/9': [('native/last_resort/compress', 'last_resort', 'any bool', ())],
    'kernel/ai.onnx/Concat/4': [('native/folds/fold_concat', 'folds', 'any', (-1,)), ('native/lowers/concat', 'lowers', 'any', ())],
    'kernel/ai.onnx/ConstantOfShape/9': [('native/folds/ConstantOfShape', 'folds', 'int64', (-1,)), ('native/lowers/ConstantOfShape', 'lowers', 'int64', (0,))],
    'kernel/ai.onnx/Conv/1': [('native/lowers/Convolution', 'lowers', 'float32', ()), ('native/last_resort/convolution_of_doubles', 'last_resort', 'float64', ()), ('native/last_resort/volume_convolution', 'last_resort', 'float32', ())],
    'kernel/ai.onnx/ConvInteger/10': [('native/lowers/IntegerDepthwise', 'lowers', 'byte', ()), ('native/lowers/IntegerConvolution', 'lowers', 'byte', ())],
    'kernel/ai.onnx/ConvTranspose/1': [('native/lowers/TransposedConvolution', 'lowers', 'float32', ()), ('native/last_resort/transposed_convolution', 'last_resort', 'float32|float64', ())],
    'kernel/ai.onnx/Cos/7': [('native/formula/cosine', 'formula', 'float32', ()), ('native/last_resort/formula_on_doubles', 'last_resort', 'float64', ())],
    'kernel/ai.onnx/Cosh/9': [('native/last_resort/rare_function', 'last_resort', 'float32|float64', ())],
    'kernel/ai.onnx/Crop/1': [('native/lowers/crop', 'lowers', 'float32', ())],
    'kernel/ai.onnx/CumProd/26': [('native/last_resort/running_total', 'last_resort', 'any index', (1,))],
    'kernel/ai.onnx/CumSum/11': [('native/lowers/running_sum', 'lowers', 'float32|int32|int64 index', (1,)), ('native/last_resort/running_total', 'last_resort', 'any index', (1,))],
    'kernel/ai.onnx/DFT/17': [('native/last_resort/dft', 'last_resort', 'float32|float64 index', (1, 2))],
    'kernel/ai.onnx/DFT/20': [('native/last_resort/dft', 'last_resort', 'float32|float64 index', (1, 2))],
    'kernel/ai.onnx/DeformConv/19': [('native/last_resort/deform_conv', 'last_resort', 'float32|float64', ())],
    'kernel/ai.onnx/DepthToSpace/1': [('native/last_resort/move_blocks', 'last_resort', 'any', ())],
    'kernel/ai.onnx/DequantizeLinear/10': [('native/lowers/Dequantize', 'lowers', 'uint8|int8|int32 float32 uint8|int8|int32', ()), ('native/last_resort/dequantize', 'last_resort', 'integer float16|float32 integer', ())],
    'kernel/ai.onnx/Div/7': [('native/folds/fold_arithmetic', 'folds', 'int32|int64|float32', (-1,)), ('native/formula/divide', 'formula', 'float32', ()), ('native/lowers/integer_arithmetic', 'lowers', 'integer', ()), ('native/last_resort/formula_on_doubles', 'last_resort', 'float64', ()), ('native/last_resort/unsigned_arithmetic', 'last_resort', 'uint64', ())],
    'kernel/ai.onnx/Dropout/10': [('native/last_resort/dropout', 'last_resort', 'float32|float64 float16|float32|float64 bool', (1, 2))],
    'kernel/ai.onnx/Dropout/12': [('native/last_resort/dropout', 'last_resort', 'float32|float64 float16|float32|float64 bool', (1, 2))],
    'kernel/ai.onnx/Dropout/7': [('native/last_resort/dropout', 'last_resort', 'float32|float64 float16|float32|float64 bool', (1, 2))],
    'kernel/ai.onnx/DynamicQuantizeLinear/11': [('native/lowers/quantize_dynamically', 'lowers', 'float32', ())],
    'kernel/ai.onnx/DynamicSlice/1': [('native/lowers/slice', 'lowers', 'any index', (1, 2, 3, 4))],
    'kernel/ai.onnx/Einsum/12': [('native/last_resort/einsum', 'last_resort', 'any', ())],
    'kernel/ai.onnx/Elu/6': [('native/formula/elu', 'formula', 'float32', ()), ('native/last_resort/formula_on_doubles', 'last_resort', 'float64', ())],
    'kernel/ai.onnx/Equal/7': [('native/folds/fold_comparison', 'folds', 'any', (-1,)), ('native/lowers/compare', 'lowers', 'plain', ()), ('native/last_resort/compare_unsigned', 'last_resort', 'uint64', ())],
    'kernel/ai.onnx/Erf/9': [('native/formula/function_of_one', 'formula', 'float32', ()), ('native/last_resort/formula_on_doubles', 'last_resort', 'float64', ())],
    'kernel/ai.onnx/Exp/6': [('native/formula/function_of_one', 'formula', 'float32', ()), ('native/last_resort/formula_on_doubles', 'last_resort', 'float64', ())],
    'kernel/ai.onnx/Expand/8': [('native/folds/expand', 'folds', 'any index', (-1,)), ('native/lowers/expand', 'lowers', 'any int64', (1,))],
    'kernel/ai.onnx/Expm1/29': [('native/last_resort/rare_function', 'last_resort', 'float32|float64', ())],
    'kernel/ai.onnx/EyeLike/9': [('native/last_resort/eye_like', 'last_resort', 'any', ())],
    'kernel/ai.onnx/Flatten/1': [('native/lowers/flatten', 'lowers', 'any', ())],
    'kernel/ai.onnx/Floor/6': [('native/folds/fold_rounding', 'folds', 'float32', (-1,)), ('native/formula/whole_number', 'formula', 'float32', ()), ('native/last_resort/formula_on_doubles', 'last_resort', 'float64', ())],
    'kernel/ai.onnx/GRU/7': [('native/lowers/Recurrence', 'lowers', 'float32 float32 float32 float32 int32 float32', ()), ('native/last_resort/recurrence', 'last_resort', 'float32|float64 float32|float64 float32|float64 float32|float64 int32 float32|float64', ())],
    'kernel/ai.onnx/Gather/1': [('native/folds/fold_gather', 'folds', 'any index', (-1,)), ('native/lowers/gather', 'lowers', 'any index', ())],
    'kernel/ai.onnx/GatherElements/11': [('native/lowers/gather_elements', 'lowers', 'any index', ())],
    'kernel/ai.onnx/GatherND/11': [('native/lowers/gather_tuples', 'lowers', 'any index', ())],
    'kernel/ai.onnx/GeGLU/29': [('native/last_resort/gated_unit', 'last_resort', 'float32|float64', ())],
    'kernel/ai.onnx/Gelu/20': [('native/formula/gelu', 'formula', 'float32', ()), ('native/last_resort/formula_on_doubles', 'last_resort', 'float64', ())],
    'kernel/ai.onnx/Gemm/7': [('native/lowers/Gemm', 'lowers', 'float32', ()), ('native/last_resort/gemm', 'last_resort', 'float64|int32|uint32|int64|uint64', ())],
    'kernel/ai.onnx/GlobalAveragePool/1': [('native/lowers/global_pool', 'lowers', 'float32', ()), ('native/last_resort/global_pool', 'last_resort', 'float32|float64', ())],
    'kernel/ai.onnx/GlobalLpPool/2': [('native/last_resort/global_pool', 'last_resort', 'float32|float64', ())],
    'kernel/ai.onnx/GlobalMaxPool/1': [('native/lowers/global_pool', 'lowers', 'float32', ()), ('native/last_resort/global_pool', 'last_resort', 'float32|float64', ())],
    'kernel/ai.onnx/Greater/7': [('native/folds/fold_comparison', 'folds', 'any', (-1,)), ('native/lowers/compare', 'lowers', 'plain', ()), ('native/last_resort/compare_unsigned', 'last_resort', 'uint64', ())],
    'kernel/ai.onnx/GreaterOrEqual/12': [('native/folds/fold_comparison', 'folds', 'any', (-1,)), ('native/lowers/compare', 'lowers', 'plain', ()), ('native/last_resort/compare_unsigned', 'last_resort', 'uint64', ())],
    'kernel/ai.onnx/GridSample/16': [('native/last_resort/grid_sample', 'last_resort', 'float32|float64', ())],
    'kernel/ai.onnx/GridSample/20': [('native/last_resort/grid_sample', 'last_resort', 'float32|float64', ())],
    'kernel/ai.onnx/GroupNormalization/18': [('native/lowers/GroupNormalization', 'lowers', 'float32', ()), ('native/last_resort/group_normalization', 'last_resort', 'float32|float64', ())],
    'kernel/ai.onnx/GroupNormalization/21': [('native/lowers/GroupNormalization', 'lowers', 'float32', ()), ('native/last_resort/group_normalization', 'last_resort', 'float32|float64', ())],
    'kernel/ai.onnx/GroupedMatMul/29': [('native/last_resort/grouped_matmul', 'last_resort', 'float32|float64 float32|float64 index float32|float64', (2,))],
    'kernel/ai.onnx/HammingWindow/17': [('native/last_resort/window_function', 'last_resort', 'index', (0,))],
    'kernel/ai.onnx/HammingWindow/29': [('native/last_resort/window_function', 'last_resort', 'index', (0,))],
    'kernel/ai.onnx/HannWindow/17': [('native/last_resort/window_function', 'last_resort', 'index', (0,))],
    'kernel/ai.onnx/HardSigmoid/6': [('native/formula/hard_sigmoid', 'formula', 'float32', ()), ('native/last_resort/formula_on_doubles', 'last_resort', 'float64', ())],
    'kernel/ai.onnx/HardSwish/14': [('native/formula/hard_swish', 'formula', 'float32', ()), ('native/last_resort/formula_on_doubles', 'last_resort', 'float64', ())],
    'kernel/ai.onnx/Hardmax/1': [('native/last_resort/hardmax', 'last_resort', 'float32|float64', ())],
    'kernel/ai.onnx/Hardmax/13': [('native/last_resort/hardmax', 'last_resort', 'float32|float64', ())],
    'kernel/ai.onnx/Identity/1': [('native/folds/identity', 'folds', 'any', (-1,)), ('native/lowers/identity', 'lowers', 'any', ())],
    'kernel/ai.onnx/If/1': [('native/lowers/Branching', 'lowers', 'bool', (0,))],
    'kernel/ai.onnx/ImageScaler/1': [('native/lowers/image_scaler', 'lowers', 'float32', ())],
    'kernel/ai.onnx/InstanceNormalization/6': [('native/lowers/GroupNormalization', 'lowers', 'float32', ()), ('native/last_resort/group_normalization', 'last_resort', 'float32|float64', ())],
    'kernel/ai.onnx/IsInf/10': [('native/last_resort/is_inf', 'last_resort', 'float32|float64', ())],
    'kernel/ai.onnx/IsNaN/9': [('native/lowers/is_nan', 'lowers', 'float32|float64', ())],
    'kernel/ai.onnx/LRN/1': [('native/last_resort/lrn', 'last_resort', 'float32|float64', ())],
    'kernel/ai.onnx/LSTM/7': [('native/lowers/Recurrence', 'lowers', 'float32 float32 float32 float32 int32 float32', ()), ('native/last_resort/recurrence', 'last_resort', 'float32|float64 float32|float64 float32|float64 float32|float64 int32 float32|float64', ())],
    'kernel/ai.onnx/LayerNormalization/1': [('native/lowers/LayerNormalization', 'lowers', 'float32', ()), ('native/last_resort/layer_normalization', 'last_resort', 'float32|float64', ())],
    'kernel/ai.onnx/LeakyRelu/6': [('native/formula/leaky_relu', 'formula', 'float32', ()), ('native/last_resort/formula_on_doubles', 'last_resort', 'float64', ())],
    'kernel/ai.onnx/Less/7': [('native/folds/fold_comparison', 'folds', 'any', (-1,)), ('native/lowers/compare', 'lowers', 'plain', ()), ('native/last_resort/compare_unsigned', 'last_resort', 'uint64', ())],
    'kernel/ai.onnx/LessOrEqual/12': [('native/folds/fold_comparison', 'folds', 'any', (-1,)), ('native/lowers/compare', 'lowers', 'plain', ()), ('native/last_resort/compare_unsigned', 'last_resort', 'uint64', ())],
    'kernel/ai.onnx/LinearAttention/27': [('native/last_resort/linear_attention', 'last_resort', 'float32', ())],
    'kernel/ai.onnx/Log/6': [('native/formula/function_of_one', 'formula', 'float32', ()), ('native/last_resort/formula_on_doubles', 'last_resort', 'float64', ())],
    'kernel/ai.onnx/Log1p/29': [('native/last_resort/rare_function', 'last_resort', 'float32|float64', ())],
    'kernel/ai.onnx/LogCumSumExp/29': [('native/last_resort/log_cum_sum_exp', 'last_resort', 'float32|float64', ())],
    'kernel/ai.onnx/LogSoftmax/1': [('native/lowers/softmax', 'lowers', 'float32', ()), ('native/last_resort/softmax', 'last_resort', 'float64', ())],
    'kernel/ai.onnx/LogSoftmax/13': [('native/lowers/softmax', 'lowers', 'float32', ()), ('native/last_resort/softmax', 'last_resort', 'float64', ())],
    'kernel/ai.onnx/LpNormalization/1': [('native/last_resort/lp_normalization', 'last_resort', 'float32|float64', ())],
    'kernel/ai.onnx/LpPool/2': [('native/last_resort/summing_pool', 'last_resort', 'float32|float64', ())],
    'kernel/ai.onnx/MatMul/1': [('native/lowers/MatMul', 'lowers', 'float32', ()), ('native/last_resort/matmul', 'last_resort', 'float64|int32|uint32|int64|uint64', ())],
    'kernel/ai.onnx/MatMulInteger/10': [('native/lowers/IntegerProduct', 'lowers', 'byte', ())],
    'kernel/ai.onnx/Max/6': [('native/folds/fold_extreme', 'folds', 'index', (-1,)), ('native/formula/maximum', 'formula', 'float32', ()), ('native/lowers/integer_arithmetic', 'lowers', 'integer', ()), ('native/last_resort/formula_on_doubles', 'last_resort', 'float64', ()), ('native/last_resort/many_operands', 'last_resort', 'float32|float64', ()), ('native/last_resort/unsigned_arithmetic', 'last_resort', 'uint64', ())],
    'kernel/ai.onnx/MaxPool/1': [('native/lowers/BytePool', 'lowers', 'byte', ()), ('native/lowers/Pool', 'lowers', 'float32', ()), ('native/last_resort/max_pool', 'last_resort', 'float32|float64|uint8|int8', ())],
    'kernel/ai.onnx/MaxRoiPool/1': [('native/last_resort/max_roi_pool', 'last_resort', 'float32', (1,))],
    'kernel/ai.onnx/MaxUnpool/9': [('native/last_resort/max_unpool', 'last_resort', 'any int64', (2,))],
    'kernel/ai.onnx/Mean/6': [('native/formula/mean', 'formula', 'float32', ()), ('native/last_resort/formula_on_doubles', 'last_resort', 'float64', ()), ('native/last_resort/many_operands', 'last_resort', 'float32|float64', ())],
    'kernel/ai.onnx/MeanVarianceNormalization/9': [('native/last_resort/mean_variance_normalization', 'last_resort', 'float32|float64', ())],
    'kernel/ai.onnx/MelWeightMatrix/17': [('native/last_resort/mel_weight_matrix', 'last_resort', 'index index index any', (-1,))],
    'kernel/ai.onnx/Min/6': [('native/folds/fold_extreme', 'folds', 'index', (-1,)), ('native/formula/minimum', 'formula', 'float32', ()), ('native/lowers/integer_arithmetic', 'lowers', 'integer', ()), ('native/last_resort/formula_on_doubles', 'last_resort', 'float64', ()), ('native/last_resort/many_operands', 'last_resort', 'float32|float64', ()), ('native/last_resort/unsigned_arithmetic', 'last_resort', 'uint64', ())],
    'kernel/ai.onnx/Mish/18': [('native/formula/mish', 'formula', 'float32', ()), ('native/last_resort/formula_on_doubles', 'last_resort', 'float64', ())],
    'kernel/ai.onnx/Mod/10': [('native/folds/fold_modulo', 'folds', 'index', (-1,)), ('native/lowers/modulo', 'lowers', 'integer', ()), ('native/last_resort/float_modulo', 'last_resort', 'float32|float64', ()), ('native/last_resort/unsigned_arithmetic', 'last_resort', 'uint64', ())],
    'kernel/ai.onnx/Mul/7': [('native/folds/fold_arithmetic', 'folds', 'int32|int64|float32', (-1,)), ('native/formula/multiply', 'formula', 'float32', ()), ('native/lowers/integer_arithmetic', 'lowers', 'integer', ()), ('native/last_resort/formula_on_doubles', 'last_resort', 'float64', ()), ('native/last_resort/unsigned_arithmetic', 'last_resort', 'uint64', ())],
    'kernel/ai.onnx/Multinomial/7': [('native/last_resort/multinomial', 'last_resort', 'float32|float64', ())],
    'kernel/ai.onnx/Neg/6': [('native/folds/fold_arithmetic', 'folds', 'int32|int64|float32', (-1,)), ('native/formula/negate', 'formula', 'float32', ()), ('native/lowers/change_sign', 'lowers', 'int8|int16|int32|int64', ()), ('native/last_resort/formula_on_doubles', 'last_resort', 'float64', ())],
    'kernel/ai.onnx/NegativeLogLikelihoodLoss/12': [('native/last_resort/loss', 'last_resort', 'float32|float64 index float32|float64', ())],
    'kernel/ai.onnx/NonMaxSuppression/10': [('native/last_resort/non_max_suppression', 'last_resort', 'float32 float32 int64 float32', (2, 3))],
    'kernel/ai.onnx/NonZero/9': [('native/last_resort/non_zero', 'last_resort', 'any', ())],
    'kernel/ai.onnx/Not/1': [('native/folds/fold_logic', 'folds', 'bool', (-1,)), ('native/lowers/invert', 'lowers', 'bool', ())],
    'kernel/ai.onnx/OneHot/9': [('native/last_resort/one_hot', 'last_resort', 'any', (1,))],
    'kernel/ai.onnx/Or/7': [('native/folds/fold_logic', 'folds', 'bool', (-1,)), ('native/lowers/logic', 'lowers', 'bool', ())],
    'kernel/ai.onnx/PRelu/7': [('native/formula/prelu', 'formula', 'float32', ()), ('native/last_resort/formula_on_doubles', 'last_resort', 'float64', ()), ('native/last_resort/integer_prelu', 'last_resort', 'int32|uint32|int64|uint64', ())],
    'kernel/ai.onnx/Pack/29': [('native/last_resort/pack', 'last_resort', 'uint8', ())],
    'kernel/ai.onnx/Pad/11': [('native/lowers/pad_axes', 'lowers', 'any int64 any index', (1, 3))],
    'kernel/ai.onnx/Pad/2': [('native/lowers/pad_axes', 'lowers', 'any int64 any index', (1, 3))],
    'kernel/ai.onnx/ParametricSoftplus/1': [('native/formula/parametric_softplus', 'formula', 'float32', ())],
    'kernel/ai.onnx/Pow/7': [('native/formula/power', 'formula', 'float32', ()), ('native/formula/any_power', 'formula', 'float32', ()), ('native/last_resort/power', 'last_resort', 'any', ())],
    'kernel/ai.onnx/QLinearConv/10': [('native/lowers/RequantizedDepthwise', 'lowers', 'byte float32 byte byte float32 byte float32 byte int32', ()), ('native/lowers/RequantizedConvolution', 'lowers', 'byte float32 byte byte float32 byte float32 byte int32', ())],
    'kernel/ai.onnx/QLinearMatMul/10': [('native/lowers/RequantizedProduct', 'lowers', 'byte float32 byte byte float32 byte float32 byte', ())],
    'kernel/ai.onnx/QuantizeLinear/10': [('native/lowers/Quantize', 'lowers', 'float32 float32 byte', ()), ('native/last_resort/quantize', 'last_resort', 'float16|float32|int32 float16|float32|int32 integer', ())],
    'kernel/ai.onnx/RMSNormalization/23': [('native/lowers/LayerNormalization', 'lowers', 'float32', ()), ('native/last_resort/layer_normalization', 'last_resort', 'float32|float64', ())],
    'kernel/ai.onnx/RNN/7': [('native/lowers/Recurrence', 'lowers', 'float32 float32 float32 float32 int32 float32', ()), ('native/last_resort/recurrence', 'last_resort', 'float32|float64 float32|float64 float32|float64 float32|float64 int32 float32|float64', ())],
    'kernel/ai.onnx/RandomNormal/1': [('native/last_resort/random_normal', 'last_resort', 'any', ())],
    'kernel/ai.onnx/RandomNormalLike/1': [('native/last_resort/random_normal', 'last_resort', 'any', ())],
    'kernel/ai.onnx/RandomUniform/1': [('native/last_resort/random_uniform', 'last_resort', 'any', ())],
    'kernel/ai.onnx/RandomUniformLike/1': [('native/last_resort/random_uniform', 'last_resort', 'any', ())],
    'kernel/ai.onnx/Range/11': [('native/lowers/range', 'lowers', 'float32|int32|int64', (0, 1, 2)), ('native/last_resort/range', 'last_resort', 'int16|float16|float64', (0, 1, 2))],
    'kernel/ai.onnx/Reciprocal/6': [('native/formula/reciprocal', 'formula', 'float32', ()), ('native/last_resort/formula_on_doubles', 'last_resort', 'float64', ())],
    'kernel/ai.onnx/ReduceL1/1': [('native/last_resort/reduction', 'last_resort', 'any int64', (1,))],
    'kernel/ai.onnx/ReduceL1/18': [('native/last_resort/reduction', 'last_resort', 'any int64', (1,))],
    'kernel/ai.onnx/ReduceL2/1': [('native/lowers/Reduction', 'lowers', 'float32 int64', (1,)), ('native/last_resort/reduction', 'last_resort', 'any int64', (1,))],
    'kernel/ai.onnx/ReduceL2/18': [('native/lowers/Reduction', 'lowers', 'float32 int64', (1,)), ('native/last_resort/reduction', 'last_resort', 'any int64', (1,))],
    'kernel/ai.onnx/ReduceLogSum/1': [('native/last_resort/reduction', 'last_resort', 'any int64', (1,))],
    'kernel/ai.onnx/ReduceLogSum/18': [('native/last_resort/reduction', 'last_resort', 'any int64', (1,))],
    'kernel/ai.onnx/ReduceLogSumExp/1': [('native/last_resort/reduction', 'last_resort', 'any int64', (1,))],
    'kernel/ai.onnx/ReduceLogSumExp/18': [('native/last_resort/reduction', 'last_resort', 'any int64', (1,))],
    'kernel/ai.onnx/ReduceMax/1': [('native/lowers/LastRunningTotal', 'lowers', 'float32|int32|int64 int64', (1,)), ('native/lowers/Reduction', 'lowers', 'float32 int64', (1,)), ('native/last_resort/reduction', 'last_resort', 'any int64', (1,))],
    'kernel/ai.onnx/ReduceMax/18': [('native/lowers/LastRunningTotal', 'lowers', 'float32|int32|int64 int64', (1,)), ('native/lowers/Reduction', 'lowers', 'float32 int64', (1,)), ('native/last_resort/reduction', 'last_resort', 'any int64', (1,))],
    'kernel/ai.onnx/ReduceMean/1': [('native/lowers/Reduction', 'lowers', 'float32 int64', (1,)), ('native/last_resort/reduction', 'last_resort', 'any int64', (1,))],
    'kernel/ai.onnx/ReduceMean/18': [('native/lowers/Reduction', 'lowers', 'float32 int64', (1,)), ('native/last_resort/reduction', 'last_resort', 'any int64', (1,))],
    'kernel/ai.onnx/ReduceMin/1': [('native/lowers/LastRunningTotal', 'lowers', 'float32|int32|int64 int64', (1,)), ('native/lowers/Reduction', 'lowers', 'float32 int64', (1,)), ('native/last_resort/reduction', 'last_resort', 'any int64', (1,))],
    'kernel/ai.onnx/ReduceMin/18': [('native/lowers/LastRunningTotal', 'lowers', 'float32|int32|int64 int64', (1,)), ('native/lowers/Reduction', 'lowers', 'float32 int64', (1,)), ('native/last_resort/reduction', 'last_resort', 'any int64', (1,))],
    'kernel/ai.onnx/ReduceProd/1': [('native/lowers/LastRunningTotal', 'lowers', 'float32|int32|int64 int64', (1,)), ('native/folds/FoldProduct', 'folds', 'index', (-1,)), ('native/last_resort/reduction', 'last_resort', 'any int64', (1,))],
    'kernel/ai.onnx/ReduceProd/18': [('native/lowers/LastRunningTotal', 'lowers', 'float32|int32|int64 int64', (1,)), ('native/folds/FoldProduct', 'folds', 'index', (-1,)), ('native/last_resort/reduction', 'last_resort', 'any int64', (1,))],
    'kernel/ai.onnx/ReduceSum/1': [('native/lowers/LastRunningTotal', 'lowers', 'float32|int32|int64 int64', (1,)), ('native/lowers/Reduction', 'lowers', 'float32 int64', (1,)), ('native/last_resort/reduction', 'last_resort', 'any int64', (1,))],
    'kernel/ai.onnx/ReduceSum/13': [('native/lowers/LastRunningTotal', 'lowers', 'float32|int32|int64 int64', (1,)), ('native/lowers/Reduction', 'lowers', 'float32 int64', (1,)), ('native/last_resort/reduction', 'last_resort', 'any int64', (1,))],
    'kernel/ai.onnx/ReduceSumSquare/1': [('native/lowers/Reduction', 'lowers', 'float32 int64', (1,)), ('native/last_resort/reduction', 'last_resort', 'any int64', (1,))],
    'kernel/ai.onnx/ReduceSumSquare/18': [('native/lowers/Reduction', 'lowers', 'float32 int64', (1,)), ('native/last_resort/reduction', 'last_resort', 'any int64', (1,))],
    'kernel/ai.onnx/Relu/6': [('native/formula/relu', 'formula', 'float32', ()), ('native/last_resort/formula_on_doubles', 'last_resort', 'float64', ()), ('native/last_resort/integer_function', 'last_resort', 'uint8|int8|uint16|int16|uint32|int32|uint64|int64', ())],
    'kernel/ai.onnx/Reshape/5': [('native/folds/reshape_to', 'folds', 'any index', (-1,)), ('native/lowers/reshape_to', 'lowers', 'any int64', (1,))],
    'kernel/ai.onnx/Resize/10': [('native/lowers/Resize', 'lowers', 'float32|uint8|int8 any any index', (1, 2, 3)), ('native/last_resort/resize', 'last_resort', 'any any any index', (1, 2, 3))],
    'kernel/ai.onnx/Resize/11': [('native/lowers/Resize', 'lowers', 'float32|uint8|int8 any any index', (1, 2, 3)), ('native/last_resort/resize', 'last_resort', 'any any any index', (1, 2, 3))],
    'kernel/ai.onnx/ReverseSequence/10': [('native/last_resort/reverse_sequence', 'last_resort', 'any int64', ())],
    'kernel/ai.onnx/RoiAlign/10': [('native/last_resort/roi_align', 'last_resort', 'float32 float32 int64', ())],
    'kernel/ai.onnx/RoiAlign/16': [('native/last_resort/roi_align', 'last_resort', 'float32 float32 int64', ())],
    'kernel/ai.onnx/RotaryEmbedding/23': [('native/lowers/rotary_embedding', 'lowers', 'float32 float32 float32 int64', ())],
    'kernel/ai.onnx/Round/11': [('native/formula/whole_number', 'formula', 'float32', ()), ('native/last_resort/formula_on_doubles', 'last_resort', 'float64', ())],
    'kernel/ai.onnx/STFT/17': [('native/last_resort/stft', 'last_resort', 'float32|float64 index float32|float64 index', (1, 3))],
    'kernel/ai.onnx/Scale/1': [('native/formula/scale', 'formula', 'float32', ())],
    'kernel/ai.onnx/ScaledTanh/1': [('native/formula/scaled_tanh', 'formula', 'float32', ())],
    'kernel/ai.onnx/Scatter/9': [('native/last_resort/scatter', 'last_resort', 'any index any', ())],
    'kernel/ai.onnx/ScatterElements/11': [('native/lowers/Scatter', 'lowers', 'any index any', ()), ('native/last_resort/scatter', 'last_resort', 'any index any', ())],
    'kernel/ai.onnx/ScatterND/11': [('native/lowers/Scatter', 'lowers', 'any index any', ()), ('native/last_resort/scatter', 'last_resort', 'any index any', ())],
    'kernel/ai.onnx/Selu/6': [('native/formula/selu', 'formula', 'float32', ()), ('native/last_resort/formula_on_doubles', 'last_resort', 'float64', ())],
    'kernel/ai.onnx/Shape/1': [('native/folds/shape_of', 'folds', 'any', ())],
    'kernel/ai.onnx/Shrink/9': [('native/last_resort/shrink', 'last_resort', 'any', ())],
    'kernel/ai.onnx/Sigmoid/6': [('native/formula/function_of_one', 'formula', 'float32', ()), ('native/last_resort/formula_on_doubles', 'last_resort', 'float64', ())],
    'kernel/ai.onnx/Sign/9': [('native/formula/whole_number', 'formula', 'float32', ()), ('native/last_resort/formula_on_doubles', 'last_resort', 'float64', ()), ('native/last_resort/integer_function', 'last_resort', 'uint8|int8|uint16|int16|uint32|int32|uint64|int64', ())],
    'kernel/ai.onnx/SimplifiedLayerNormalization/1': [('native/lowers/LayerNormalization', 'lowers', 'float32', ())],
    'kernel/ai.onnx/Sin/7': [('native/formula/sine', 'formula', 'float32', ()), ('native/last_resort/formula_on_doubles', 'last_resort', 'float64', ())],
    'kernel/ai.onnx/Sinh/9': [('native/last_resort/rare_function', 'last_resort', 'float32|float64', ())],
    'kernel/ai.onnx/Size/1': [('native/folds/size_of', 'folds', 'any', ())],
    'kernel/ai.onnx/Slice/1': [('native/folds/slice', 'folds', 'any index', (-1,)), ('native/lowers/slice', 'lowers', 'any index', (1, 2, 3, 4))],
    'kernel/ai.onnx/Slice/10': [('native/folds/slice', 'folds', 'any index', (-1,)), ('native/lowers/slice', 'lowers', 'any index', (1, 2, 3, 4))],
    'kernel/ai.onnx/Softmax/1': [('native/lowers/softmax', 'lowers', 'float32', ()), ('native/last_resort/softmax', 'last_resort', 'float64', ())],
    'kernel/ai.onnx/Softmax/13': [('native/lowers/softmax', 'lowers', 'float32', ()), ('native/last_resort/softmax', 'last_resort', 'float64', ())],
    'kernel/ai.onnx/SoftmaxCrossEntropyLoss/12': [('native/last_resort/loss', 'last_resort', 'float32|float64 index float32|float64', ())],
    'kernel/ai.onnx/Softplus/1': [('native/formula/softplus', 'formula', 'float32', ()), ('native/last_resort/formula_on_doubles', 'last_resort', 'float64', ())],
    'kernel/ai.onnx/Softsign/1': [('native/formula/softsign', 'formula', 'float32', ()), ('native/last_resort/formula_on_doubles', 'last_resort', 'float64', ())],
    'kernel/ai.onnx/SpaceToDepth/1': [('native/last_resort/move_blocks', 'last_resort', 'any', ())],
    'kernel/ai.onnx/Split/13': [('native/lowers/split', 'lowers', 'any int64', (1,))],
    'kernel/ai.onnx/Split/2': [('native/lowers/split', 'lowers', 'any int64', (1,))],
    'kernel/ai.onnx/Sqrt/6': [('native/formula/function_of_one', 'formula', 'float32', ()), ('native/last_resort/formula_on_doubles', 'last_resort', 'float64', ())],
    'kernel/ai.onnx/Squeeze/1': [('native/folds/squeeze', 'folds', 'any index', (-1,)), ('native/lowers/squeeze', 'lowers', 'any int64', (1,))],
    'kernel/ai.onnx/Squeeze/13': [('native/folds/squeeze', 'folds', 'any index', (-1,)), ('native/lowers/squeeze', 'lowers', 'any int64', (1,))],
    'kernel/ai.onnx/Sub/7': [('native/folds/fold_arithmetic', 'folds', 'int32|int64|float32', (-1,)), ('native/formula/subtract', 'formula', 'float32', ()), ('native/lowers/integer_arithmetic', 'lowers', 'integer', ()), ('native/last_resort/formula_on_doubles', 'last_resort', 'float64', ()), ('native/last_resort/unsigned_arithmetic', 'last_resort', 'uint64', ())],
    'kernel/ai.onnx/Sum/6': [('native/formula/add', 'formula', 'float32', ()), ('native/last_resort/formula_on_doubles', 'last_resort', 'float64', ()), ('native/last_resort/many_operands', 'last_resort', 'float32|float64', ())],
    'kernel/ai.onnx/SwiGLU/28': [('native/last_resort/gated_unit', 'last_resort', 'float32|float64', ())],
    'kernel/ai.onnx/Swish/24': [('native/formula/swish', 'formula', 'float32', ()), ('native/last_resort/formula_on_doubles', 'last_resort', 'float64', ())],
    'kernel/ai.onnx/Tan/7': [('native/last_resort/rare_function', 'last_resort', 'float32|float64', ())],
    'kernel/ai.onnx/Tanh/6': [('native/formula/function_of_one', 'formula', 'float32', ()), ('native/last_resort/formula_on_doubles', 'last_resort', 'float64', ())],
    'kernel/ai.onnx/TensorScatter/24': [('native/last_resort/tensor_scatter', 'last_resort', 'any any int64', ())],
    'kernel/ai.onnx/ThresholdedRelu/1': [('native/last_resort/rare_activation', 'last_resort', 'float32|float64', ())],
    'kernel/ai.onnx/ThresholdedRelu/10': [('native/last_resort/rare_activation', 'last_resort', 'float32|float64', ())],
    'kernel/ai.onnx/Tile/6': [('native/lowers/tile', 'lowers', 'any int64', (1,))],
    'kernel/ai.onnx/TopK/1': [('native/lowers/top_k', 'lowers', 'float32|int32|int64 int64', (1,)), ('native/last_resort/top_k', 'last_resort', 'any int64', (1,))],
    'kernel/ai.onnx/TopK/10': [('native/lowers/top_k', 'lowers', 'float32|int32|int64 int64', (1,)), ('native/last_resort/top_k', 'last_resort', 'any int64', (1,))],
    'kernel/ai.onnx/Transpose/1': [('native/folds/transpose', 'folds', 'any', (-1,)), ('native/lowers/transpose', 'lowers', 'any', ())],
    'kernel/ai.onnx/Trilu/14': [('native/lowers/triangle', 'lowers', 'any int64', (1,))],
    'kernel/ai.onnx/Unpack/29': [('native/last_resort/unpack', 'last_resort', 'any index', (1,))],
    'kernel/ai.onnx/Unsqueeze/1': [('native/folds/unsqueeze', 'folds', 'any index', (-1,)), ('native/lowers/unsqueeze', 'lowers', 'any int64', (1,))],
    'kernel/ai.onnx/Unsqueeze/13': [('native/folds/unsqueeze', 'folds', 'any index', (-1,)), ('native/lowers/unsqueeze', 'lowers', 'any int64', (1,))],
    'kernel/ai.onnx/Upsample/7': [('native/lowers/Resize', 'lowers', 'float32|uint8|int8 any any index', (1, 2, 3)), ('native/last_resort/resize', 'last_resort', 'any any any index', (1, 2, 3))],
    'kernel/ai.onnx/Upsample/9': [('native/lowers/Resize', 'lowers', 'float32|uint8|int8 any any index', (1, 2, 3)), ('native/last_resort/resize', 'last_resort', 'any any any index', (1, 2, 3))],
    'kernel/ai.onnx/Where/9': [('native/folds/fold_where', 'folds', 'bool any', (-1,)), ('native/lowers/where', 'lowers', 'bool any', ())],
    'kernel/ai.onnx/Xor/7': [('native/folds/fold_logic', 'folds', 'bool', (-1,)), ('native/lowers/logic', 'lowers', 'bool', ())],
    'kernel/com.microsoft/Attention/1': [('native/lowers/SelfAttention', 'lowers', 'float32 float32 float32 int32 float32 float32 int32', (6,))],
    'kernel/com.microsoft/BiasGelu/1': [('native/formula/gelu', 'formula', 'float32', ())],
    'kernel/com.microsoft/CDist/1': [('native/lowers/CDist', 'lowers', 'float32', ()), ('native/last_resort/cdist', 'last_resort', 'float32|float64', ())],
    'kernel/com.microsoft/DequantizeLinear/1': [('native/lowers/Dequantize', 'lowers', 'uint8|int8|int32 float32 uint8|int8|int32', ()), ('native/last_resort/dequantize', 'last_resort', 'integer float16|float32 integer', ())],
    'kernel/com.microsoft/DynamicQuantizeLSTM/1': [('native/lowers/QuantizedRecurrence', 'lowers', 'float32 byte byte float32 int32 float32 float32 float32 float32 byte float32 byte', ())],
    'kernel/com.microsoft/DynamicQuantizeMatMul/1': [('native/lowers/DynamicProduct', 'lowers', 'float32 byte float32 byte float32', ())],
    'kernel/com.microsoft/EmbedLayerNormalization/1': [('native/last_resort/embed_layer_normalization', 'last_resort', 'int32 int32 float32 float32 float32 float32 float32 int32', ())],
    'kernel/com.microsoft/FastGelu/1': [('native/formula/fast_gelu', 'formula', 'float32', ())],
    'kernel/com.microsoft/FusedConv/1': [('native/lowers/Convolution', 'lowers', 'float32', ())],
    'kernel/com.microsoft/FusedGemm/1': [('native/lowers/Gemm', 'lowers', 'float32', ()), ('native/last_resort/fused_gemm', 'last_resort', 'float32', ())],
    'kernel/com.microsoft/FusedMatMul/1': [('native/lowers/ScaledMatMul', 'lowers', 'float32', ()), ('native/last_resort/fused_matmul', 'last_resort', 'float32|float64', ())],
    'kernel/com.microsoft/GatherBlockQuantized/1': [('native/lowers/GatherBlockQuantized', 'lowers', 'uint8|int4|uint4 index float32 uint8|int4|uint4', ())],
    'kernel/com.microsoft/Gelu/1': [('native/formula/gelu', 'formula', 'float32', ())],
    'kernel/com.microsoft/GroupQueryAttention/1': [('native/lowers/GroupQueryAttention', 'lowers', 'float32 float32 float32 float32 float32 int32 int32 float32 float32 int64 float32', (6,))],
    'kernel/com.microsoft/MatMulBnb4/1': [('native/last_resort/matmul_bnb4', 'last_resort', 'float32 uint8 float32', ())],
    'kernel/com.microsoft/MatMulIntegerToFloat/1': [('native/lowers/ScaledProduct', 'lowers', 'byte byte float32 float32 byte byte float32', ())],
    'kernel/com.microsoft/MatMulNBits/1': [('native/lowers/MatMulNBitsInt8', 'lowers', 'float32 uint8 float32 uint8|float32 int32 float32', ()), ('native/lowers/MatMulNBits', 'lowers', 'float32 uint8 float32 uint8|float32 int32 float32', ())],
    'kernel/com.microsoft/MultiHeadAttention/1': [('native/lowers/MultiHeadAttention', 'lowers', 'float32 float32 float32 float32 int32 float32 float32 float32 int32', (8,))],
    'kernel/com.microsoft/NhwcMaxPool/1': [('native/lowers/BytePool', 'lowers', 'byte', ())],
    'kernel/com.microsoft/QAttention/1': [('native/lowers/quantized_attention', 'lowers', 'byte byte float32 float32 float32 int32 byte byte float32', ())],
    'kernel/com.microsoft/QEmbedLayerNormalization/1': [('native/last_resort/quantized_embed_layer_normalization', 'last_resort', 'int32 int32 byte byte byte byte byte int32 float32 float32 float32 float32 float32 byte', ())],
    'kernel/com.microsoft/QGemm/1': [('native/lowers/QuantizedGemm', 'lowers', 'byte float32 byte byte float32 byte int32 float32 byte', ())],
    'kernel/com.microsoft/QLinearAdd/1': [('native/lowers/combine_codes', 'lowers', 'byte float32 byte byte float32 byte float32 byte', (1, 2, 4, 5, 6, 7))],
    'kernel/com.microsoft/QLinearAveragePool/1': [('native/lowers/QuantizedAveragePool', 'lowers', 'byte float32 byte float32 byte', ())],
    'kernel/com.microsoft/QLinearConcat/1': [('native/lowers/concat_codes', 'lowers', 'float32 byte any', ())],
    'kernel/com.microsoft/QLinearConv/1': [('native/lowers/RequantizedDepthwise', 'lowers', 'byte float32 byte byte float32 byte float32 byte int32', ()), ('native/lowers/RequantizedConvolution', 'lowers', 'byte float32 byte byte float32 byte float32 byte int32', ())],
    'kernel/com.microsoft/QLinearGlobalAveragePool/1': [('native/lowers/QuantizedMean', 'lowers', 'byte float32 byte float32 byte', ())],
    'kernel/com.microsoft/QLinearLeakyRelu/1': [('native/lowers/QuantizedActivation', 'lowers', 'byte float32 byte float32 byte', ())],
    'kernel/com.microsoft/QLinearMul/1': [('native/lowers/combine_codes', 'lowers', 'byte float32 byte byte float32 byte float32 byte', (1, 2, 4, 5, 6, 7))],
    'kernel/com.microsoft/QLinearReduceMean/1': [('native/lowers/QuantizedMean', 'lowers', 'byte float32 byte float32 byte', ())],
    'kernel/com.microsoft/QLinearSigmoid/1': [('native/lowers/QuantizedActivation', 'lowers', 'byte float32 byte float32 byte', ())],
    'kernel/com.microsoft/QLinearSoftmax/1': [('native/lowers/QuantizedSoftmax', 'lowers', 'byte float32 byte float32 byte', ())],
    'kernel/com.microsoft/QLinearWhere/1': [('native/lowers/where_codes', 'lowers', 'bool byte float32 byte byte float32 byte float32 byte', ())],
    'kernel/com.microsoft/QuantizeLinear/1': [('native/lowers/Quantize', 'lowers', 'float32 float32 byte', ()), ('native/last_resort/quantize', 'last_resort', 'float16|float32|int32 float16|float32|int32 integer', ())],
    'kernel/com.microsoft/QuickGelu/1': [('native/formula/quick_gelu', 'formula', 'float32', ())],
    'kernel/com.microsoft/RotaryEmbedding/1': [('native/lowers/contrib_rotary_embedding', 'lowers', 'float32 int64 float32', ())],
    'kernel/com.microsoft/SkipLayerNormalization/1': [('native/lowers/SkipNormalization', 'lowers', 'float32', ())],
    'kernel/com.microsoft/SkipSimplifiedLayerNormalization/1': [('native/lowers/SkipNormalization', 'lowers', 'float32', ())],
    'kernel/com.microsoft/TransposeMatMul/1': [('native/last_resort/fused_matmul', 'last_resort', 'float32|float64', ())],
    'kernel/slimrt/Attention/1': [('native/lowers/attention', 'lowers', 'float32', ())],
    'kernel/slimrt/EncoderLayer/1': [('native/lowers/EncoderLayer', 'lowers', 'float32', ())],
    'kernel/slimrt/Linear/1': [('native/lowers/MatMul', 'lowers', 'float32', ())],
    'kernel/slimrt/Lookup/1': [('native/lowers/lookup', 'lowers', 'byte', ())],
    'kernel/slimrt/QConv/1': [('native/lowers/ScaledDepthwise', 'lowers', 'byte float32 byte byte float32 byte int32 float32 byte', ()), ('native/lowers/ScaledConvolution', 'lowers', 'byte float32 byte byte float32 byte int32 float32 byte', ())],
    'kernel/slimrt/Rotary/1': [('native/lowers/rotary', 'lowers', 'float32', ())],
    'kernel/slimrt/RoundToGrid/1': [('native/formula/round_to_grid', 'formula', 'float32', ())],
    'kernel/slimrt/Split/1': [('native/lowers/split', 'lowers', 'any int64', (1,))],
}

PLAIN_KERNELS: dict[str, str] = {
    'kernel/ai.onnx.ml/ArrayFeatureExtractor/1': 'plain/moved_strings',
    'kernel/ai.onnx.ml/CastMap/1': 'plain/cast_map',
    'kernel/ai.onnx.ml/CategoryMapper/1': 'plain/category_mapper',
    'kernel/ai.onnx.ml/DictVectorizer/1': 'plain/dict_vectorizer',
    'kernel/ai.onnx.ml/LabelEncoder/1': 'plain/category_mapper',
    'kernel/ai.onnx.ml/LabelEncoder/2': 'plain/label_encoder',
    'kernel/ai.onnx.ml/LinearClassifier/1': 'plain/string_labels',
    'kernel/ai.onnx.ml/OneHotEncoder/1': 'plain/one_hot_encoder',
    'kernel/ai.onnx.ml/SVMClassifier/1': 'plain/string_labels',
    'kernel/ai.onnx.ml/TreeEnsembleClassifier/1': 'plain/string_labels',
    'kernel/ai.onnx.ml/ZipMap/1': 'kernel/ai.onnx.ml/ZipMap/1',
    'kernel/ai.onnx/Cast/19': 'plain/string_cast',
    'kernel/ai.onnx/Cast/24': 'plain/string_cast',
    'kernel/ai.onnx/Cast/6': 'plain/string_cast',
    'kernel/ai.onnx/Concat/4': 'plain/moved_strings',
    'kernel/ai.onnx/ConcatFromSequence/11': 'plain/concat_from_sequence',
    'kernel/ai.onnx/Det/11': 'plain/det',
    'kernel/ai.onnx/Equal/7': 'plain/moved_strings',
    'kernel/ai.onnx/Expand/8': 'plain/moved_strings',
    'kernel/ai.onnx/Flatten/1': 'plain/moved_strings',
    'kernel/ai.onnx/Gather/1': 'plain/moved_strings',
    'kernel/ai.onnx/GatherElements/11': 'plain/moved_strings',
    'kernel/ai.onnx/GatherND/11': 'plain/moved_strings',
    'kernel/ai.onnx/Identity/1': 'kernel/ai.onnx/Identity/1',
    'kernel/ai.onnx/If/1': 'kernel/ai.onnx/If/1',
    'kernel/ai.onnx/Loop/1': 'plain/loop',
    'kernel/ai.onnx/Optional/15': 'kernel/ai.onnx/Optional/15',
    'kernel/ai.onnx/OptionalGetElement/15': 'kernel/ai.onnx/OptionalGetElement/15',
    'kernel/ai.onnx/OptionalHasElement/15': 'plain/optional_has_element',
    'kernel/ai.onnx/RegexFullMatch/20': 'plain/regex_full_match',
    'kernel/ai.onnx/Reshape/5': 'plain/moved_strings',
    'kernel/ai.onnx/Scan/8': 'plain/scan_batched',
    'kernel/ai.onnx/Scan/9': 'plain/scan',
    'kernel/ai.onnx/SequenceAt/11': 'kernel/ai.onnx/SequenceAt/11',
    'kernel/ai.onnx/SequenceConstruct/11': 'kernel/ai.onnx/SequenceConstruct/11',
    'kernel/ai.onnx/SequenceEmpty/11': 'kernel/ai.onnx/SequenceEmpty/11',
    'kernel/ai.onnx/SequenceErase/11': 'kernel/ai.onnx/SequenceErase/11',
    'kernel/ai.onnx/SequenceInsert/11': 'kernel/ai.onnx/SequenceInsert/11',
    'kernel/ai.onnx/SequenceLength/11': 'plain/sequence_length',
    'kernel/ai.onnx/SequenceMap/17': 'kernel/ai.onnx/SequenceMap/17',
    'kernel/ai.onnx/Shape/1': 'plain/moved_strings',
    'kernel/ai.onnx/Size/1': 'plain/moved_strings',
    'kernel/ai.onnx/Slice/1': 'plain/moved_strings',
    'kernel/ai.onnx/Slice/10': 'plain/moved_strings',
    'kernel/ai.onnx/Split/13': 'plain/moved_strings',
    'kernel/ai.onnx/Split/2': 'plain/moved_strings',
    'kernel/ai.onnx/SplitToSequence/11': 'plain/split_to_sequence',
    'kernel/ai.onnx/Squeeze/1': 'plain/moved_strings',
    'kernel/ai.onnx/Squeeze/13': 'plain/moved_strings',
    'kernel/ai.onnx/StringConcat/20': 'plain/string_concat',
    'kernel/ai.onnx/StringNormalizer/10': 'plain/string_normalizer',
    'kernel/ai.onnx/StringSplit/20': 'plain/string_split',
    'kernel/ai.onnx/TfIdfVectorizer/9': 'plain/tfidf',
    'kernel/ai.onnx/Tile/6': 'plain/moved_strings',
    'kernel/ai.onnx/Transpose/1': 'plain/moved_strings',
    'kernel/ai.onnx/Unique/11': 'plain/unique',
    'kernel/ai.onnx/Unsqueeze/1': 'plain/moved_strings',
    'kernel/ai.onnx/Unsqueeze/13': 'plain/moved_strings',
    'kernel/ai.onnx/Where/9': 'plain/moved_strings',
    'kernel/com.microsoft/MurmurHash3/1': 'plain/murmur_hash3',
    'kernel/com.microsoft/Tokenizer/1': 'plain/tokenizer',
    'kernel/slimrt/Group/1': 'kernel/slimrt/Group/1',
}

# What only a dispatch table chooses.
TUNED_VARIANTS: dict[str, list[str]] = {
    'kernel/ai.onnx/Conv/1': ['kernel/ai.onnx/Conv/1/PatchRows', 'kernel/ai.onnx/Conv/1/ProductPerTap', 'kernel/ai.onnx/Conv/1/Winograd'],
    'kernel/com.microsoft/FusedConv/1': ['kernel/com.microsoft/FusedConv/1/PatchRows', 'kernel/com.microsoft/FusedConv/1/ProductPerTap', 'kernel/com.microsoft/FusedConv/1/Winograd'],
    'kernel/ai.onnx/MatMulInteger/10': ['kernel/ai.onnx/MatMulInteger/10/FloatWeights', 'kernel/ai.onnx/MatMulInteger/10/ByteSlabs'],
    'kernel/com.microsoft/DynamicQuantizeMatMul/1': ['kernel/com.microsoft/DynamicQuantizeMatMul/1/FloatWeights', 'kernel/com.microsoft/DynamicQuantizeMatMul/1/ByteSlabs'],
    'kernel/com.microsoft/MatMulIntegerToFloat/1': ['kernel/com.microsoft/MatMulIntegerToFloat/1/FloatWeights', 'kernel/com.microsoft/MatMulIntegerToFloat/1/ByteSlabs'],
    'kernel/ai.onnx/Gemm/7': ['kernel/ai.onnx/Gemm/7/AsConvolution'],
    'kernel/ai.onnx/MatMul/1': ['kernel/ai.onnx/MatMul/1/AsConvolution'],
    'kernel/com.microsoft/FusedGemm/1': ['kernel/com.microsoft/FusedGemm/1/AsConvolution'],
    'kernel/slimrt/Linear/1': ['kernel/slimrt/Linear/1/AsConvolution'],
}

TUNED_LOWERINGS: dict[str, list[tuple[str, str, str, tuple[int, ...]]]] = {
    'kernel/ai.onnx/MatMulInteger/10': [('native/lowers/SparseIntegerProduct', 'lowers', 'byte', ())],
    'kernel/com.microsoft/DynamicQuantizeMatMul/1': [('native/lowers/SparseDynamicProduct', 'lowers', 'float32 byte float32 byte float32', ())],
    'kernel/com.microsoft/MatMulIntegerToFloat/1': [('native/lowers/SparseScaledProduct', 'lowers', 'byte byte float32 float32 byte byte float32', ())],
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
    if component == 'arrays/plain':
        from .buffers import PlainArrays as buffers_PlainArrays
        return buffers_PlainArrays
    if component == 'arrays/plain_memory':
        from .api.plain_memory import PlainMemory as api_plain_memory_PlainMemory
        return api_plain_memory_PlainMemory
    if component == 'arrays/plain_objects':
        from .plain_values import PlainObjects as plain_values_PlainObjects
        return plain_values_PlainObjects
    if component == 'arrays/steps':
        from .ops.steps import Steps as ops_steps_Steps
        return ops_steps_Steps
    if component == 'c/accumulate':
        return True
    if component == 'c/accumulate_doubles':
        return True
    if component == 'c/align_regions':
        return True
    if component == 'c/attention':
        return True
    if component == 'c/attention/few_queries':
        return True
    if component == 'c/attention/softcap':
        return True
    if component == 'c/block_byte_gemm':
        return True
    if component == 'c/block_byte_gemm/bits_2':
        return True
    if component == 'c/block_byte_gemm/bits_4':
        return True
    if component == 'c/block_byte_gemm/bits_8':
        return True
    if component == 'c/block_gather':
        return True
    if component == 'c/block_gemm':
        return True
    if component == 'c/block_gemm/bits_2':
        return True
    if component == 'c/block_gemm/bits_4':
        return True
    if component == 'c/block_gemm/bits_8':
        return True
    if component == 'c/block_quantize':
        return True
    if component == 'c/byte_combine':
        return True
    if component == 'c/byte_depthwise':
        return True
    if component == 'c/byte_gemm':
        return True
    if component == 'c/byte_lookup':
        return True
    if component == 'c/byte_pack':
        return True
    if component == 'c/byte_pool':
        return True
    if component == 'c/cache':
        return True
    if component == 'c/calibrate':
        return True
    if component == 'c/compact':
        return True
    if component == 'c/copy':
        return True
    if component == 'c/couple':
        return True
    if component == 'c/depthwise':
        return True
    if component == 'c/depthwise/taps_3_stride_1':
        return True
    if component == 'c/depthwise/taps_3_stride_2':
        return True
    if component == 'c/depthwise/taps_5_stride_1':
        return True
    if component == 'c/depthwise/taps_5_stride_2':
        return True
    if component == 'c/depthwise/taps_7_stride_1':
        return True
    if component == 'c/dequantize':
        return True
    if component == 'c/distances':
        return True
    if component == 'c/doubles':
        return True
    if component == 'c/forest':
        return True
    if component == 'c/forest_layout':
        return True
    if component == 'c/formula':
        return True
    if component == 'c/formula/erf':
        return True
    if component == 'c/formula/exp':
        return True
    if component == 'c/formula/expm1':
        return True
    if component == 'c/formula/fast_gelu':
        return True
    if component == 'c/formula/floor':
        return True
    if component == 'c/formula/gelu':
        return True
    if component == 'c/formula/half_power':
        return True
    if component == 'c/formula/hard_swish':
        return True
    if component == 'c/formula/leaky_relu':
        return True
    if component == 'c/formula/log':
        return True
    if component == 'c/formula/log1p':
        return True
    if component == 'c/formula/power':
        return True
    if component == 'c/formula/prelu':
        return True
    if component == 'c/formula/replace_nan':
        return True
    if component == 'c/formula/round':
        return True
    if component == 'c/formula/sigmoid':
        return True
    if component == 'c/formula/sign':
        return True
    if component == 'c/formula/sine':
        return True
    if component == 'c/formula/sqrt':
        return True
    if component == 'c/formula/swish':
        return True
    if component == 'c/formula/tanh':
        return True
    if component == 'c/fourier':
        return True
    if component == 'c/gather':
        return True
    if component == 'c/gemm':
        return True
    if component == 'c/halves':
        return True
    if component == 'c/integers':
        return True
    if component == 'c/locate':
        return True
    if component == 'c/merge':
        return True
    if component == 'c/normalize':
        return True
    if component == 'c/one_hot':
        return True
    if component == 'c/pack':
        return True
    if component == 'c/pool':
        return True
    if component == 'c/quantize':
        return True
    if component == 'c/random':
        return True
    if component == 'c/rank':
        return True
    if component == 'c/recur':
        return True
    if component == 'c/reduce':
        return True
    if component == 'c/rotary':
        return True
    if component == 'c/scatter':
        return True
    if component == 'c/search':
        return True
    if component == 'c/softmax':
        return True
    if component == 'c/softmax/logarithm':
        return True
    if component == 'c/sparse_gemm':
        return True
    if component == 'c/sparse_pack':
        return True
    if component == 'c/suppress':
        return True
    if component == 'c/typed':
        return True
    if component == 'c/where':
        return True
    if component == 'c/wide_product':
        return True
    if component == 'c/winograd':
        return True
    if component == 'c/winograd_filters':
        return True
    if component == 'dtype/ml_dtypes':
        from .arrays import ExtendedDtypes as arrays_ExtendedDtypes
        return arrays_ExtendedDtypes
    if component == 'format/dispatch_table':
        from .tuning.table_file import read_table as tuning_table_file_read_table
        return tuning_table_file_read_table
    if component == 'format/long_lists':
        from .formats.long_lists import LongLists as formats_long_lists_LongLists
        return formats_long_lists_LongLists
    if component == 'format/onnx':
        from .formats.onnx_reader import read_onnx as formats_onnx_reader_read_onnx
        return formats_onnx_reader_read_onnx
    if component == 'format/ort':
        from .formats.ort_reader import read_ort as formats_ort_reader_read_ort
        return formats_ort_reader_read_ort
    if component == 'format/slim':
        from .formats.slim_reader import read_slim as formats_slim_reader_read_slim
        return formats_slim_reader_read_slim
    if component == 'kernel/ai.onnx.ml/ArrayFeatureExtractor/1':
        from .ops.ml.features import array_feature_extractor as ops_ml_features_array_feature_extractor
        return ops_ml_features_array_feature_extractor
    if component == 'kernel/ai.onnx.ml/Binarizer/1':
        from .ops.ml.features import binarizer as ops_ml_features_binarizer
        return ops_ml_features_binarizer
    if component == 'kernel/ai.onnx.ml/CastMap/1':
        from .ops.ml.maps import cast_map as ops_ml_maps_cast_map
        return ops_ml_maps_cast_map
    if component == 'kernel/ai.onnx.ml/CategoryMapper/1':
        from .ops.ml.encoders import CategoryMapper as ops_ml_encoders_CategoryMapper
        return ops_ml_encoders_CategoryMapper
    if component == 'kernel/ai.onnx.ml/CategoryMapper/1/positions':
        from .ops.ml.encoders import PositionMapper as ops_ml_encoders_PositionMapper
        return ops_ml_encoders_PositionMapper
    if component == 'kernel/ai.onnx.ml/CategoryMapper/1/positions?':
        from .ops.ml.encoders import maps_positions as ops_ml_encoders_maps_positions
        return ops_ml_encoders_maps_positions
    if component == 'kernel/ai.onnx.ml/DictVectorizer/1':
        from .ops.ml.maps import DictVectorizer as ops_ml_maps_DictVectorizer
        return ops_ml_maps_DictVectorizer
    if component == 'kernel/ai.onnx.ml/FeatureVectorizer/1':
        from .ops.ml.features import feature_vectorizer as ops_ml_features_feature_vectorizer
        return ops_ml_features_feature_vectorizer
    if component == 'kernel/ai.onnx.ml/Imputer/1':
        from .ops.ml.features import Imputer as ops_ml_features_Imputer
        return ops_ml_features_Imputer
    if component == 'kernel/ai.onnx.ml/LabelEncoder/1':
        from .ops.ml.encoders import LabelEncoderByPosition as ops_ml_encoders_LabelEncoderByPosition
        return ops_ml_encoders_LabelEncoderByPosition
    if component == 'kernel/ai.onnx.ml/LabelEncoder/2':
        from .ops.ml.encoders import LabelEncoder as ops_ml_encoders_LabelEncoder
        return ops_ml_encoders_LabelEncoder
    if component == 'kernel/ai.onnx.ml/LinearClassifier/1':
        from .ops.ml.linear_models import LinearClassifier as ops_ml_linear_models_LinearClassifier
        return ops_ml_linear_models_LinearClassifier
    if component == 'kernel/ai.onnx.ml/LinearRegressor/1':
        from .ops.ml.linear_models import LinearRegressor as ops_ml_linear_models_LinearRegressor
        return ops_ml_linear_models_LinearRegressor
    if component == 'kernel/ai.onnx.ml/Normalizer/1':
        from .ops.ml.features import normalizer as ops_ml_features_normalizer
        return ops_ml_features_normalizer
    if component == 'kernel/ai.onnx.ml/OneHotEncoder/1':
        from .ops.ml.encoders import OneHotEncoder as ops_ml_encoders_OneHotEncoder
        return ops_ml_encoders_OneHotEncoder
    if component == 'kernel/ai.onnx.ml/SVMClassifier/1':
        from .ops.ml.svm import SVMClassifier as ops_ml_svm_SVMClassifier
        return ops_ml_svm_SVMClassifier
    if component == 'kernel/ai.onnx.ml/SVMRegressor/1':
        from .ops.ml.svm import SVMRegressor as ops_ml_svm_SVMRegressor
        return ops_ml_svm_SVMRegressor
    if component == 'kernel/ai.onnx.ml/Scaler/1':
        from .ops.ml.features import Scaler as ops_ml_features_Scaler
        return ops_ml_features_Scaler
    if component == 'kernel/ai.onnx.ml/TreeEnsemble/5':
        from .ops.ml.tree_ensembles import TreeEnsemble as ops_ml_tree_ensembles_TreeEnsemble
        return ops_ml_tree_ensembles_TreeEnsemble
    if component == 'kernel/ai.onnx.ml/TreeEnsembleClassifier/1':
        from .ops.ml.tree_ensembles import TreeEnsembleClassifier as ops_ml_tree_ensembles_TreeEnsembleClassifier
        return ops_ml_tree_ensembles_TreeEnsembleClassifier
    if component == 'kernel/ai.onnx.ml/TreeEnsembleRegressor/1':
        from .ops.ml.tree_ensembles import TreeEnsembleRegressor as ops_ml_tree_ensembles_TreeEnsembleRegressor
        return ops_ml_tree_ensembles_TreeEnsembleRegressor
    if component == 'kernel/ai.onnx.ml/ZipMap/1':
        from .ops.ml.maps import ZipMap as ops_ml_maps_ZipMap
        return ops_ml_maps_ZipMap
    if component == 'kernel/ai.onnx.preview/FlexAttention/1':
        from .ops.attention import flex_attention as ops_attention_flex_attention
        return ops_attention_flex_attention
    if component == 'kernel/ai.onnx/Abs/6':
        from .ops.arithmetic import absolute as ops_arithmetic_absolute
        return ops_arithmetic_absolute
    if component == 'kernel/ai.onnx/Acos/7':
        from .ops.trigonometry import acos as ops_trigonometry_acos
        return ops_trigonometry_acos
    if component == 'kernel/ai.onnx/Acosh/9':
        from .ops.trigonometry import acosh as ops_trigonometry_acosh
        return ops_trigonometry_acosh
    if component == 'kernel/ai.onnx/Add/7':
        from .ops.arithmetic import add as ops_arithmetic_add
        return ops_arithmetic_add
    if component == 'kernel/ai.onnx/Affine/1':
        from .ops.experimental import affine as ops_experimental_affine
        return ops_experimental_affine
    if component == 'kernel/ai.onnx/AffineGrid/20':
        from .ops.warping import affine_grid as ops_warping_affine_grid
        return ops_warping_affine_grid
    if component == 'kernel/ai.onnx/And/7':
        from .ops.logic import and_ as ops_logic_and_
        return ops_logic_and_
    if component == 'kernel/ai.onnx/ArgMax/1':
        from .ops.ordering import arg_max as ops_ordering_arg_max
        return ops_ordering_arg_max
    if component == 'kernel/ai.onnx/ArgMin/1':
        from .ops.ordering import arg_min as ops_ordering_arg_min
        return ops_ordering_arg_min
    if component == 'kernel/ai.onnx/Asin/7':
        from .ops.trigonometry import asin as ops_trigonometry_asin
        return ops_trigonometry_asin
    if component == 'kernel/ai.onnx/Asinh/9':
        from .ops.trigonometry import asinh as ops_trigonometry_asinh
        return ops_trigonometry_asinh
    if component == 'kernel/ai.onnx/Atan/7':
        from .ops.trigonometry import atan as ops_trigonometry_atan
        return ops_trigonometry_atan
    if component == 'kernel/ai.onnx/Atanh/9':
        from .ops.trigonometry import atanh as ops_trigonometry_atanh
        return ops_trigonometry_atanh
    if component == 'kernel/ai.onnx/Attention/23':
        from .ops.attention import attention as ops_attention_attention
        return ops_attention_attention
    if component == 'kernel/ai.onnx/AveragePool/1':
        from .ops.pooling import average_pool as ops_pooling_average_pool
        return ops_pooling_average_pool
    if component == 'kernel/ai.onnx/BatchNormalization/14':
        from .ops.channel_normalization import batch_normalization as ops_channel_normalization_batch_normalization
        return ops_channel_normalization_batch_normalization
    if component == 'kernel/ai.onnx/BatchNormalization/7':
        from .ops.channel_normalization import batch_normalization_by_outputs as ops_channel_normalization_batch_normalization_by_outputs
        return ops_channel_normalization_batch_normalization_by_outputs
    if component == 'kernel/ai.onnx/Bernoulli/15':
        from .ops.sampling import Bernoulli as ops_sampling_Bernoulli
        return ops_sampling_Bernoulli
    if component == 'kernel/ai.onnx/BitCast/26':
        from .ops.casts import bit_cast as ops_casts_bit_cast
        return ops_casts_bit_cast
    if component == 'kernel/ai.onnx/BitShift/11':
        from .ops.logic import bit_shift as ops_logic_bit_shift
        return ops_logic_bit_shift
    if component == 'kernel/ai.onnx/BitwiseAnd/18':
        from .ops.logic import and_ as ops_logic_and_
        return ops_logic_and_
    if component == 'kernel/ai.onnx/BitwiseNot/18':
        from .ops.logic import not_ as ops_logic_not_
        return ops_logic_not_
    if component == 'kernel/ai.onnx/BitwiseOr/18':
        from .ops.logic import or_ as ops_logic_or_
        return ops_logic_or_
    if component == 'kernel/ai.onnx/BitwiseXor/18':
        from .ops.logic import xor as ops_logic_xor
        return ops_logic_xor
    if component == 'kernel/ai.onnx/BlackmanWindow/17':
        from .ops.spectra import blackman_window as ops_spectra_blackman_window
        return ops_spectra_blackman_window
    if component == 'kernel/ai.onnx/Cast/19':
        from .ops.casts import cast_saturating as ops_casts_cast_saturating
        return ops_casts_cast_saturating
    if component == 'kernel/ai.onnx/Cast/24':
        from .ops.casts import cast_rounding as ops_casts_cast_rounding
        return ops_casts_cast_rounding
    if component == 'kernel/ai.onnx/Cast/6':
        from .ops.casts import cast as ops_casts_cast
        return ops_casts_cast
    if component == 'kernel/ai.onnx/CastLike/15':
        from .ops.casts import cast_like as ops_casts_cast_like
        return ops_casts_cast_like
    if component == 'kernel/ai.onnx/CastLike/19':
        from .ops.casts import cast_like_saturating as ops_casts_cast_like_saturating
        return ops_casts_cast_like_saturating
    if component == 'kernel/ai.onnx/CastLike/24':
        from .ops.casts import cast_like_rounding as ops_casts_cast_like_rounding
        return ops_casts_cast_like_rounding
    if component == 'kernel/ai.onnx/CausalConvWithState/27':
        from .ops.linear_attention import causal_conv_with_state as ops_linear_attention_causal_conv_with_state
        return ops_linear_attention_causal_conv_with_state
    if component == 'kernel/ai.onnx/Ceil/6':
        from .ops.elementary import ceil as ops_elementary_ceil
        return ops_elementary_ceil
    if component == 'kernel/ai.onnx/Celu/12':
        from .ops.activations import celu as ops_activations_celu
        return ops_activations_celu
    if component == 'kernel/ai.onnx/CenterCropPad/18':
        from .ops.padding import center_crop_pad as ops_padding_center_crop_pad
        return ops_padding_center_crop_pad
    if component == 'kernel/ai.onnx/Clip/11':
        from .ops.arithmetic import clip as ops_arithmetic_clip
        return ops_arithmetic_clip
    if component == 'kernel/ai.onnx/Clip/6':
        from .ops.arithmetic import clip_fixed as ops_arithmetic_clip_fixed
        return ops_arithmetic_clip_fixed
    if component == 'kernel/ai.onnx/Col2Im/18':
        from .ops.transposed_convolution import col2im as ops_transposed_convolution_col2im
        return ops_transposed_convolution_col2im
    if component == 'kernel/ai.onnx/Compress/9':
        from .ops.gather import compress as ops_gather_compress
        return ops_gather_compress
    if component == 'kernel/ai.onnx/Concat/4':
        from .ops.joining import concat as ops_joining_concat
        return ops_joining_concat
    if component == 'kernel/ai.onnx/ConcatFromSequence/11':
        from .ops.sequences import concat_from_sequence as ops_sequences_concat_from_sequence
        return ops_sequences_concat_from_sequence
    if component == 'kernel/ai.onnx/ConstantOfShape/9':
        from .ops.creation import constant_of_shape as ops_creation_constant_of_shape
        return ops_creation_constant_of_shape
    if component == 'kernel/ai.onnx/Conv/1':
        from .ops.convolution import conv as ops_convolution_conv
        return ops_convolution_conv
    if component == 'kernel/ai.onnx/Conv/1/PatchRows':
        from .tuning.candidates.convolution import PatchRows as tuning_candidates_convolution_PatchRows
        return tuning_candidates_convolution_PatchRows
    if component == 'kernel/ai.onnx/Conv/1/PatchRows?':
        from .tuning.candidates.convolution import is_ungrouped as tuning_candidates_convolution_is_ungrouped
        return tuning_candidates_convolution_is_ungrouped
    if component == 'kernel/ai.onnx/Conv/1/ProductPerTap':
        from .tuning.candidates.convolution import ProductPerTap as tuning_candidates_convolution_ProductPerTap
        return tuning_candidates_convolution_ProductPerTap
    if component == 'kernel/ai.onnx/Conv/1/ProductPerTap?':
        from .tuning.candidates.convolution import slides_by_one as tuning_candidates_convolution_slides_by_one
        return tuning_candidates_convolution_slides_by_one
    if component == 'kernel/ai.onnx/Conv/1/Winograd':
        from .tuning.candidates.winograd import Winograd as tuning_candidates_winograd_Winograd
        return tuning_candidates_winograd_Winograd
    if component == 'kernel/ai.onnx/Conv/1/Winograd?':
        from .tuning.candidates.winograd import suits_winograd as tuning_candidates_winograd_suits_winograd
        return tuning_candidates_winograd_suits_winograd
    if component == 'kernel/ai.onnx/ConvInteger/10':
        from .ops.integer_convolution import conv_integer as ops_integer_convolution_conv_integer
        return ops_integer_convolution_conv_integer
    if component == 'kernel/ai.onnx/ConvTranspose/1':
        from .ops.transposed_convolution import conv_transpose as ops_transposed_convolution_conv_transpose
        return ops_transposed_convolution_conv_transpose
    if component == 'kernel/ai.onnx/Cos/7':
        from .ops.trigonometry import cos as ops_trigonometry_cos
        return ops_trigonometry_cos
    if component == 'kernel/ai.onnx/Cosh/9':
        from .ops.trigonometry import cosh as ops_trigonometry_cosh
        return ops_trigonometry_cosh
    if component == 'kernel/ai.onnx/Crop/1':
        from .ops.experimental import crop as ops_experimental_crop
        return ops_experimental_crop
    if component == 'kernel/ai.onnx/CumProd/26':
        from .ops.cumulative import cum_prod as ops_cumulative_cum_prod
        return ops_cumulative_cum_prod
    if component == 'kernel/ai.onnx/CumSum/11':
        from .ops.cumulative import cum_sum as ops_cumulative_cum_sum
        return ops_cumulative_cum_sum
    if component == 'kernel/ai.onnx/DFT/17':
        from .ops.spectra import dft_axis_attribute as ops_spectra_dft_axis_attribute
        return ops_spectra_dft_axis_attribute
    if component == 'kernel/ai.onnx/DFT/20':
        from .ops.spectra import dft as ops_spectra_dft
        return ops_spectra_dft
    if component == 'kernel/ai.onnx/DeformConv/19':
        from .ops.warping import deform_conv as ops_warping_deform_conv
        return ops_warping_deform_conv
    if component == 'kernel/ai.onnx/DepthToSpace/1':
        from .ops.layout import depth_to_space as ops_layout_depth_to_space
        return ops_layout_depth_to_space
    if component == 'kernel/ai.onnx/DequantizeLinear/10':
        from .ops.quantization import dequantize as ops_quantization_dequantize
        return ops_quantization_dequantize
    if component == 'kernel/ai.onnx/DequantizeLinear/10/DequantizePerTensor':
        from .ops.quantization import DequantizePerTensor as ops_quantization_DequantizePerTensor
        return ops_quantization_DequantizePerTensor
    if component == 'kernel/ai.onnx/DequantizeLinear/10/DequantizePerTensor?':
        from .ops.quantization import has_one_known_scale as ops_quantization_has_one_known_scale
        return ops_quantization_has_one_known_scale
    if component == 'kernel/ai.onnx/DequantizePacked/29':
        from .ops.gguf import dequantize_packed as ops_gguf_dequantize_packed
        return ops_gguf_dequantize_packed
    if component == 'kernel/ai.onnx/Det/11':
        from .ops.linear_algebra import det as ops_linear_algebra_det
        return ops_linear_algebra_det
    if component == 'kernel/ai.onnx/Div/7':
        from .ops.arithmetic import div as ops_arithmetic_div
        return ops_arithmetic_div
    if component == 'kernel/ai.onnx/Dropout/10':
        from .ops.dropout import dropout_inference as ops_dropout_dropout_inference
        return ops_dropout_dropout_inference
    if component == 'kernel/ai.onnx/Dropout/12':
        from .ops.dropout import dropout as ops_dropout_dropout
        return ops_dropout_dropout
    if component == 'kernel/ai.onnx/Dropout/7':
        from .ops.dropout import dropout_float_mask as ops_dropout_dropout_float_mask
        return ops_dropout_dropout_float_mask
    if component == 'kernel/ai.onnx/DynamicQuantizeLinear/11':
        from .ops.quantization import dynamic_quantize as ops_quantization_dynamic_quantize
        return ops_quantization_dynamic_quantize
    if component == 'kernel/ai.onnx/DynamicSlice/1':
        from .ops.experimental import dynamic_slice as ops_experimental_dynamic_slice
        return ops_experimental_dynamic_slice
    if component == 'kernel/ai.onnx/Einsum/12':
        from .ops.linear_algebra import einsum as ops_linear_algebra_einsum
        return ops_linear_algebra_einsum
    if component == 'kernel/ai.onnx/Elu/6':
        from .ops.activations import elu as ops_activations_elu
        return ops_activations_elu
    if component == 'kernel/ai.onnx/Equal/7':
        from .ops.logic import equal as ops_logic_equal
        return ops_logic_equal
    if component == 'kernel/ai.onnx/Erf/9':
        from .ops.gelu import erf as ops_gelu_erf
        return ops_gelu_erf
    if component == 'kernel/ai.onnx/Exp/6':
        from .ops.elementary import exp as ops_elementary_exp
        return ops_elementary_exp
    if component == 'kernel/ai.onnx/Expand/8':
        from .ops.layout import expand as ops_layout_expand
        return ops_layout_expand
    if component == 'kernel/ai.onnx/Expm1/29':
        from .ops.elementary import expm1 as ops_elementary_expm1
        return ops_elementary_expm1
    if component == 'kernel/ai.onnx/EyeLike/9':
        from .ops.creation import eye_like as ops_creation_eye_like
        return ops_creation_eye_like
    if component == 'kernel/ai.onnx/Flatten/1':
        from .ops.reshaping import flatten as ops_reshaping_flatten
        return ops_reshaping_flatten
    if component == 'kernel/ai.onnx/Floor/6':
        from .ops.elementary import floor as ops_elementary_floor
        return ops_elementary_floor
    if component == 'kernel/ai.onnx/GRU/7':
        from .ops.recurrent import gru as ops_recurrent_gru
        return ops_recurrent_gru
    if component == 'kernel/ai.onnx/Gather/1':
        from .ops.gather import gather as ops_gather_gather
        return ops_gather_gather
    if component == 'kernel/ai.onnx/GatherElements/11':
        from .ops.gather import gather_elements as ops_gather_gather_elements
        return ops_gather_gather_elements
    if component == 'kernel/ai.onnx/GatherND/11':
        from .ops.gather import gather_nd as ops_gather_gather_nd
        return ops_gather_gather_nd
    if component == 'kernel/ai.onnx/GeGLU/29':
        from .ops.gelu import geglu as ops_gelu_geglu
        return ops_gelu_geglu
    if component == 'kernel/ai.onnx/Gelu/20':
        from .ops.gelu import gelu as ops_gelu_gelu
        return ops_gelu_gelu
    if component == 'kernel/ai.onnx/Gemm/7':
        from .ops.linear_algebra import gemm as ops_linear_algebra_gemm
        return ops_linear_algebra_gemm
    if component == 'kernel/ai.onnx/Gemm/7/AsConvolution':
        from .tuning.candidates.products import AsConvolution as tuning_candidates_products_AsConvolution
        return tuning_candidates_products_AsConvolution
    if component == 'kernel/ai.onnx/Gemm/7/AsConvolution?':
        from .tuning.candidates.products import is_dense_layer as tuning_candidates_products_is_dense_layer
        return tuning_candidates_products_is_dense_layer
    if component == 'kernel/ai.onnx/GlobalAveragePool/1':
        from .ops.pooling import global_average_pool as ops_pooling_global_average_pool
        return ops_pooling_global_average_pool
    if component == 'kernel/ai.onnx/GlobalLpPool/2':
        from .ops.pooling import global_lp_pool as ops_pooling_global_lp_pool
        return ops_pooling_global_lp_pool
    if component == 'kernel/ai.onnx/GlobalMaxPool/1':
        from .ops.pooling import global_max_pool as ops_pooling_global_max_pool
        return ops_pooling_global_max_pool
    if component == 'kernel/ai.onnx/Greater/7':
        from .ops.logic import greater as ops_logic_greater
        return ops_logic_greater
    if component == 'kernel/ai.onnx/GreaterOrEqual/12':
        from .ops.logic import greater_or_equal as ops_logic_greater_or_equal
        return ops_logic_greater_or_equal
    if component == 'kernel/ai.onnx/GridSample/16':
        from .ops.warping import grid_sample_planar as ops_warping_grid_sample_planar
        return ops_warping_grid_sample_planar
    if component == 'kernel/ai.onnx/GridSample/20':
        from .ops.warping import grid_sample as ops_warping_grid_sample
        return ops_warping_grid_sample
    if component == 'kernel/ai.onnx/GroupNormalization/18':
        from .ops.channel_normalization import group_normalization_shared as ops_channel_normalization_group_normalization_shared
        return ops_channel_normalization_group_normalization_shared
    if component == 'kernel/ai.onnx/GroupNormalization/21':
        from .ops.channel_normalization import group_normalization as ops_channel_normalization_group_normalization
        return ops_channel_normalization_group_normalization
    if component == 'kernel/ai.onnx/GroupedMatMul/29':
        from .ops.experts import grouped_matmul as ops_experts_grouped_matmul
        return ops_experts_grouped_matmul
    if component == 'kernel/ai.onnx/HammingWindow/17':
        from .ops.spectra import hamming_window_fixed as ops_spectra_hamming_window_fixed
        return ops_spectra_hamming_window_fixed
    if component == 'kernel/ai.onnx/HammingWindow/29':
        from .ops.spectra import hamming_window as ops_spectra_hamming_window
        return ops_spectra_hamming_window
    if component == 'kernel/ai.onnx/HannWindow/17':
        from .ops.spectra import hann_window as ops_spectra_hann_window
        return ops_spectra_hann_window
    if component == 'kernel/ai.onnx/HardSigmoid/6':
        from .ops.activations import hard_sigmoid as ops_activations_hard_sigmoid
        return ops_activations_hard_sigmoid
    if component == 'kernel/ai.onnx/HardSwish/14':
        from .ops.activations import hard_swish as ops_activations_hard_swish
        return ops_activations_hard_swish
    if component == 'kernel/ai.onnx/Hardmax/1':
        from .ops.softmax import hardmax_flat as ops_softmax_hardmax_flat
        return ops_softmax_hardmax_flat
    if component == 'kernel/ai.onnx/Hardmax/13':
        from .ops.softmax import hardmax as ops_softmax_hardmax
        return ops_softmax_hardmax
    if component == 'kernel/ai.onnx/Identity/1':
        from .ops.reshaping import identity as ops_reshaping_identity
        return ops_reshaping_identity
    if component == 'kernel/ai.onnx/If/1':
        from .engine.control_flow import if_ as engine_control_flow_if_
        return engine_control_flow_if_
    if component == 'kernel/ai.onnx/ImageDecoder/20':
        from .ops.images import image_decoder as ops_images_image_decoder
        return ops_images_image_decoder
    if component == 'kernel/ai.onnx/ImageScaler/1':
        from .ops.experimental import image_scaler as ops_experimental_image_scaler
        return ops_experimental_image_scaler
    if component == 'kernel/ai.onnx/InstanceNormalization/6':
        from .ops.channel_normalization import instance_normalization as ops_channel_normalization_instance_normalization
        return ops_channel_normalization_instance_normalization
    if component == 'kernel/ai.onnx/IsInf/10':
        from .ops.logic import is_inf as ops_logic_is_inf
        return ops_logic_is_inf
    if component == 'kernel/ai.onnx/IsNaN/9':
        from .ops.logic import is_nan as ops_logic_is_nan
        return ops_logic_is_nan
    if component == 'kernel/ai.onnx/LRN/1':
        from .ops.normalization import lrn as ops_normalization_lrn
        return ops_normalization_lrn
    if component == 'kernel/ai.onnx/LSTM/7':
        from .ops.recurrent import lstm as ops_recurrent_lstm
        return ops_recurrent_lstm
    if component == 'kernel/ai.onnx/LayerNormalization/1':
        from .ops.normalization import layer_normalization as ops_normalization_layer_normalization
        return ops_normalization_layer_normalization
    if component == 'kernel/ai.onnx/LeakyRelu/6':
        from .ops.activations import leaky_relu as ops_activations_leaky_relu
        return ops_activations_leaky_relu
    if component == 'kernel/ai.onnx/Less/7':
        from .ops.logic import less as ops_logic_less
        return ops_logic_less
    if component == 'kernel/ai.onnx/LessOrEqual/12':
        from .ops.logic import less_or_equal as ops_logic_less_or_equal
        return ops_logic_less_or_equal
    if component == 'kernel/ai.onnx/LinearAttention/27':
        from .ops.linear_attention import linear_attention as ops_linear_attention_linear_attention
        return ops_linear_attention_linear_attention
    if component == 'kernel/ai.onnx/Log/6':
        from .ops.elementary import log as ops_elementary_log
        return ops_elementary_log
    if component == 'kernel/ai.onnx/Log1p/29':
        from .ops.elementary import log1p as ops_elementary_log1p
        return ops_elementary_log1p
    if component == 'kernel/ai.onnx/LogCumSumExp/29':
        from .ops.cumulative import log_cum_sum_exp as ops_cumulative_log_cum_sum_exp
        return ops_cumulative_log_cum_sum_exp
    if component == 'kernel/ai.onnx/LogSoftmax/1':
        from .ops.softmax import log_softmax_flat as ops_softmax_log_softmax_flat
        return ops_softmax_log_softmax_flat
    if component == 'kernel/ai.onnx/LogSoftmax/13':
        from .ops.softmax import log_softmax as ops_softmax_log_softmax
        return ops_softmax_log_softmax
    if component == 'kernel/ai.onnx/Loop/1':
        from .engine.control_flow import loop as engine_control_flow_loop
        return engine_control_flow_loop
    if component == 'kernel/ai.onnx/LpNormalization/1':
        from .ops.normalization import lp_normalization as ops_normalization_lp_normalization
        return ops_normalization_lp_normalization
    if component == 'kernel/ai.onnx/LpPool/2':
        from .ops.pooling import lp_pool as ops_pooling_lp_pool
        return ops_pooling_lp_pool
    if component == 'kernel/ai.onnx/MatMul/1':
        from .ops.linear_algebra import matmul as ops_linear_algebra_matmul
        return ops_linear_algebra_matmul
    if component == 'kernel/ai.onnx/MatMul/1/AsConvolution':
        from .tuning.candidates.products import AsConvolution as tuning_candidates_products_AsConvolution
        return tuning_candidates_products_AsConvolution
    if component == 'kernel/ai.onnx/MatMul/1/AsConvolution?':
        from .tuning.candidates.products import is_dense_layer as tuning_candidates_products_is_dense_layer
        return tuning_candidates_products_is_dense_layer
    if component == 'kernel/ai.onnx/MatMulInteger/10':
        from .ops.integer_matmul import matmul_integer as ops_integer_matmul_matmul_integer
        return ops_integer_matmul_matmul_integer
    if component == 'kernel/ai.onnx/MatMulInteger/10/ByteSlabs':
        from .tuning.candidates.integer_products import ByteSlabs as tuning_candidates_integer_products_ByteSlabs
        return tuning_candidates_integer_products_ByteSlabs
    if component == 'kernel/ai.onnx/MatMulInteger/10/ByteSlabs?':
        from .tuning.candidates.integer_products import has_byte_weights as tuning_candidates_integer_products_has_byte_weights
        return tuning_candidates_integer_products_has_byte_weights
    if component == 'kernel/ai.onnx/MatMulInteger/10/FloatWeights':
        from .tuning.candidates.integer_products import FloatWeights as tuning_candidates_integer_products_FloatWeights
        return tuning_candidates_integer_products_FloatWeights
    if component == 'kernel/ai.onnx/MatMulInteger/10/FloatWeights?':
        from .tuning.candidates.integer_products import has_byte_weights as tuning_candidates_integer_products_has_byte_weights
        return tuning_candidates_integer_products_has_byte_weights
    if component == 'kernel/ai.onnx/Max/6':
        from .ops.arithmetic import maximum as ops_arithmetic_maximum
        return ops_arithmetic_maximum
    if component == 'kernel/ai.onnx/MaxPool/1':
        from .ops.pooling import max_pool as ops_pooling_max_pool
        return ops_pooling_max_pool
    if component == 'kernel/ai.onnx/MaxRoiPool/1':
        from .ops.detection import max_roi_pool as ops_detection_max_roi_pool
        return ops_detection_max_roi_pool
    if component == 'kernel/ai.onnx/MaxUnpool/9':
        from .ops.pooling import max_unpool as ops_pooling_max_unpool
        return ops_pooling_max_unpool
    if component == 'kernel/ai.onnx/Mean/6':
        from .ops.arithmetic import mean as ops_arithmetic_mean
        return ops_arithmetic_mean
    if component == 'kernel/ai.onnx/MeanVarianceNormalization/1':
        from .ops.experimental import image_normalization as ops_experimental_image_normalization
        return ops_experimental_image_normalization
    if component == 'kernel/ai.onnx/MeanVarianceNormalization/9':
        from .ops.normalization import mean_variance_normalization as ops_normalization_mean_variance_normalization
        return ops_normalization_mean_variance_normalization
    if component == 'kernel/ai.onnx/MelWeightMatrix/17':
        from .ops.spectra import mel_weight_matrix as ops_spectra_mel_weight_matrix
        return ops_spectra_mel_weight_matrix
    if component == 'kernel/ai.onnx/Min/6':
        from .ops.arithmetic import minimum as ops_arithmetic_minimum
        return ops_arithmetic_minimum
    if component == 'kernel/ai.onnx/Mish/18':
        from .ops.activations import mish as ops_activations_mish
        return ops_activations_mish
    if component == 'kernel/ai.onnx/Mod/10':
        from .ops.arithmetic import mod as ops_arithmetic_mod
        return ops_arithmetic_mod
    if component == 'kernel/ai.onnx/Mul/7':
        from .ops.arithmetic import mul as ops_arithmetic_mul
        return ops_arithmetic_mul
    if component == 'kernel/ai.onnx/Multinomial/7':
        from .ops.sampling import Multinomial as ops_sampling_Multinomial
        return ops_sampling_Multinomial
    if component == 'kernel/ai.onnx/Neg/6':
        from .ops.arithmetic import neg as ops_arithmetic_neg
        return ops_arithmetic_neg
    if component == 'kernel/ai.onnx/NegativeLogLikelihoodLoss/12':
        from .ops.losses import negative_log_likelihood_loss as ops_losses_negative_log_likelihood_loss
        return ops_losses_negative_log_likelihood_loss
    if component == 'kernel/ai.onnx/NonMaxSuppression/10':
        from .ops.detection import non_max_suppression as ops_detection_non_max_suppression
        return ops_detection_non_max_suppression
    if component == 'kernel/ai.onnx/NonZero/9':
        from .ops.gather import non_zero as ops_gather_non_zero
        return ops_gather_non_zero
    if component == 'kernel/ai.onnx/Not/1':
        from .ops.logic import not_ as ops_logic_not_
        return ops_logic_not_
    if component == 'kernel/ai.onnx/OneHot/9':
        from .ops.creation import one_hot as ops_creation_one_hot
        return ops_creation_one_hot
    if component == 'kernel/ai.onnx/Optional/15':
        from .ops.sequences import optional as ops_sequences_optional
        return ops_sequences_optional
    if component == 'kernel/ai.onnx/OptionalGetElement/15':
        from .ops.sequences import optional_get_element as ops_sequences_optional_get_element
        return ops_sequences_optional_get_element
    if component == 'kernel/ai.onnx/OptionalHasElement/15':
        from .ops.sequences import optional_has_element as ops_sequences_optional_has_element
        return ops_sequences_optional_has_element
    if component == 'kernel/ai.onnx/Or/7':
        from .ops.logic import or_ as ops_logic_or_
        return ops_logic_or_
    if component == 'kernel/ai.onnx/PRelu/7':
        from .ops.activations import prelu as ops_activations_prelu
        return ops_activations_prelu
    if component == 'kernel/ai.onnx/Pack/29':
        from .ops.packing import pack as ops_packing_pack
        return ops_packing_pack
    if component == 'kernel/ai.onnx/Pad/11':
        from .ops.padding import pad as ops_padding_pad
        return ops_padding_pad
    if component == 'kernel/ai.onnx/Pad/2':
        from .ops.padding import pad_fixed as ops_padding_pad_fixed
        return ops_padding_pad_fixed
    if component == 'kernel/ai.onnx/ParametricSoftplus/1':
        from .ops.experimental import parametric_softplus as ops_experimental_parametric_softplus
        return ops_experimental_parametric_softplus
    if component == 'kernel/ai.onnx/Pow/7':
        from .ops.elementary import power as ops_elementary_power
        return ops_elementary_power
    if component == 'kernel/ai.onnx/QLinearConv/10':
        from .ops.integer_convolution import qlinear_conv as ops_integer_convolution_qlinear_conv
        return ops_integer_convolution_qlinear_conv
    if component == 'kernel/ai.onnx/QLinearMatMul/10':
        from .ops.integer_matmul import qlinear_matmul as ops_integer_matmul_qlinear_matmul
        return ops_integer_matmul_qlinear_matmul
    if component == 'kernel/ai.onnx/QuantizeLinear/10':
        from .ops.quantization import quantize as ops_quantization_quantize
        return ops_quantization_quantize
    if component == 'kernel/ai.onnx/QuantizeLinear/10/QuantizePerTensor':
        from .ops.quantization import QuantizePerTensor as ops_quantization_QuantizePerTensor
        return ops_quantization_QuantizePerTensor
    if component == 'kernel/ai.onnx/QuantizeLinear/10/QuantizePerTensor?':
        from .ops.quantization import has_one_known_scale as ops_quantization_has_one_known_scale
        return ops_quantization_has_one_known_scale
    if component == 'kernel/ai.onnx/RMSNormalization/23':
        from .ops.normalization import rms_normalization as ops_normalization_rms_normalization
        return ops_normalization_rms_normalization
    if component == 'kernel/ai.onnx/RNN/7':
        from .ops.recurrent import rnn as ops_recurrent_rnn
        return ops_recurrent_rnn
    if component == 'kernel/ai.onnx/RandomNormal/1':
        from .ops.sampling import RandomNormal as ops_sampling_RandomNormal
        return ops_sampling_RandomNormal
    if component == 'kernel/ai.onnx/RandomNormalLike/1':
        from .ops.sampling import RandomNormalLike as ops_sampling_RandomNormalLike
        return ops_sampling_RandomNormalLike
    if component == 'kernel/ai.onnx/RandomUniform/1':
        from .ops.sampling import RandomUniform as ops_sampling_RandomUniform
        return ops_sampling_RandomUniform
    if component == 'kernel/ai.onnx/RandomUniformLike/1':
        from .ops.sampling import RandomUniformLike as ops_sampling_RandomUniformLike
        return ops_sampling_RandomUniformLike
    if component == 'kernel/ai.onnx/Range/11':
        from .ops.creation import range_ as ops_creation_range_
        return ops_creation_range_
    if component == 'kernel/ai.onnx/Reciprocal/6':
        from .ops.elementary import reciprocal as ops_elementary_reciprocal
        return ops_elementary_reciprocal
    if component == 'kernel/ai.onnx/ReduceL1/1':
        from .ops.reductions import reduce_l1_fixed as ops_reductions_reduce_l1_fixed
        return ops_reductions_reduce_l1_fixed
    if component == 'kernel/ai.onnx/ReduceL1/18':
        from .ops.reductions import reduce_l1 as ops_reductions_reduce_l1
        return ops_reductions_reduce_l1
    if component == 'kernel/ai.onnx/ReduceL2/1':
        from .ops.reductions import reduce_l2_fixed as ops_reductions_reduce_l2_fixed
        return ops_reductions_reduce_l2_fixed
    if component == 'kernel/ai.onnx/ReduceL2/18':
        from .ops.reductions import reduce_l2 as ops_reductions_reduce_l2
        return ops_reductions_reduce_l2
    if component == 'kernel/ai.onnx/ReduceLogSum/1':
        from .ops.reductions import reduce_log_sum_fixed as ops_reductions_reduce_log_sum_fixed
        return ops_reductions_reduce_log_sum_fixed
    if component == 'kernel/ai.onnx/ReduceLogSum/18':
        from .ops.reductions import reduce_log_sum as ops_reductions_reduce_log_sum
        return ops_reductions_reduce_log_sum
    if component == 'kernel/ai.onnx/ReduceLogSumExp/1':
        from .ops.reductions import reduce_log_sum_exp_fixed as ops_reductions_reduce_log_sum_exp_fixed
        return ops_reductions_reduce_log_sum_exp_fixed
    if component == 'kernel/ai.onnx/ReduceLogSumExp/18':
        from .ops.reductions import reduce_log_sum_exp as ops_reductions_reduce_log_sum_exp
        return ops_reductions_reduce_log_sum_exp
    if component == 'kernel/ai.onnx/ReduceMax/1':
        from .ops.reductions import reduce_max_fixed as ops_reductions_reduce_max_fixed
        return ops_reductions_reduce_max_fixed
    if component == 'kernel/ai.onnx/ReduceMax/18':
        from .ops.reductions import reduce_max as ops_reductions_reduce_max
        return ops_reductions_reduce_max
    if component == 'kernel/ai.onnx/ReduceMean/1':
        from .ops.reductions import reduce_mean_fixed as ops_reductions_reduce_mean_fixed
        return ops_reductions_reduce_mean_fixed
    if component == 'kernel/ai.onnx/ReduceMean/18':
        from .ops.reductions import reduce_mean as ops_reductions_reduce_mean
        return ops_reductions_reduce_mean
    if component == 'kernel/ai.onnx/ReduceMin/1':
        from .ops.reductions import reduce_min_fixed as ops_reductions_reduce_min_fixed
        return ops_reductions_reduce_min_fixed
    if component == 'kernel/ai.onnx/ReduceMin/18':
        from .ops.reductions import reduce_min as ops_reductions_reduce_min
        return ops_reductions_reduce_min
    if component == 'kernel/ai.onnx/ReduceProd/1':
        from .ops.reductions import reduce_prod_fixed as ops_reductions_reduce_prod_fixed
        return ops_reductions_reduce_prod_fixed
    if component == 'kernel/ai.onnx/ReduceProd/18':
        from .ops.reductions import reduce_prod as ops_reductions_reduce_prod
        return ops_reductions_reduce_prod
    if component == 'kernel/ai.onnx/ReduceSum/1':
        from .ops.reductions import reduce_sum_fixed as ops_reductions_reduce_sum_fixed
        return ops_reductions_reduce_sum_fixed
    if component == 'kernel/ai.onnx/ReduceSum/13':
        from .ops.reductions import reduce_sum as ops_reductions_reduce_sum
        return ops_reductions_reduce_sum
    if component == 'kernel/ai.onnx/ReduceSumSquare/1':
        from .ops.reductions import reduce_sum_square_fixed as ops_reductions_reduce_sum_square_fixed
        return ops_reductions_reduce_sum_square_fixed
    if component == 'kernel/ai.onnx/ReduceSumSquare/18':
        from .ops.reductions import reduce_sum_square as ops_reductions_reduce_sum_square
        return ops_reductions_reduce_sum_square
    if component == 'kernel/ai.onnx/RegexFullMatch/20':
        from .ops.strings import RegexFullMatch as ops_strings_RegexFullMatch
        return ops_strings_RegexFullMatch
    if component == 'kernel/ai.onnx/Relu/6':
        from .ops.activations import relu as ops_activations_relu
        return ops_activations_relu
    if component == 'kernel/ai.onnx/Reshape/5':
        from .ops.reshaping import reshape as ops_reshaping_reshape
        return ops_reshaping_reshape
    if component == 'kernel/ai.onnx/Resize/10':
        from .ops.resize import upsample as ops_resize_upsample
        return ops_resize_upsample
    if component == 'kernel/ai.onnx/Resize/11':
        from .ops.resize import resize as ops_resize_resize
        return ops_resize_resize
    if component == 'kernel/ai.onnx/ReverseSequence/10':
        from .ops.gather import reverse_sequence as ops_gather_reverse_sequence
        return ops_gather_reverse_sequence
    if component == 'kernel/ai.onnx/RoiAlign/10':
        from .ops.detection import roi_align_unshifted as ops_detection_roi_align_unshifted
        return ops_detection_roi_align_unshifted
    if component == 'kernel/ai.onnx/RoiAlign/16':
        from .ops.detection import roi_align as ops_detection_roi_align
        return ops_detection_roi_align
    if component == 'kernel/ai.onnx/RotaryEmbedding/23':
        from .ops.rotary import rotary_embedding as ops_rotary_rotary_embedding
        return ops_rotary_rotary_embedding
    if component == 'kernel/ai.onnx/Round/11':
        from .ops.elementary import round_to_even as ops_elementary_round_to_even
        return ops_elementary_round_to_even
    if component == 'kernel/ai.onnx/STFT/17':
        from .ops.spectra import stft as ops_spectra_stft
        return ops_spectra_stft
    if component == 'kernel/ai.onnx/Scale/1':
        from .ops.experimental import scaled as ops_experimental_scaled
        return ops_experimental_scaled
    if component == 'kernel/ai.onnx/ScaledTanh/1':
        from .ops.experimental import scaled_tanh as ops_experimental_scaled_tanh
        return ops_experimental_scaled_tanh
    if component == 'kernel/ai.onnx/Scan/8':
        from .engine.control_flow import scan_batched as engine_control_flow_scan_batched
        return engine_control_flow_scan_batched
    if component == 'kernel/ai.onnx/Scan/9':
        from .engine.control_flow import scan as engine_control_flow_scan
        return engine_control_flow_scan
    if component == 'kernel/ai.onnx/Scatter/9':
        from .ops.scatter import scatter as ops_scatter_scatter
        return ops_scatter_scatter
    if component == 'kernel/ai.onnx/ScatterElements/11':
        from .ops.scatter import scatter_elements as ops_scatter_scatter_elements
        return ops_scatter_scatter_elements
    if component == 'kernel/ai.onnx/ScatterND/11':
        from .ops.scatter import scatter_nd as ops_scatter_scatter_nd
        return ops_scatter_scatter_nd
    if component == 'kernel/ai.onnx/Selu/6':
        from .ops.activations import selu as ops_activations_selu
        return ops_activations_selu
    if component == 'kernel/ai.onnx/SequenceAt/11':
        from .ops.sequences import sequence_at as ops_sequences_sequence_at
        return ops_sequences_sequence_at
    if component == 'kernel/ai.onnx/SequenceConstruct/11':
        from .ops.sequences import sequence_construct as ops_sequences_sequence_construct
        return ops_sequences_sequence_construct
    if component == 'kernel/ai.onnx/SequenceEmpty/11':
        from .ops.sequences import sequence_empty as ops_sequences_sequence_empty
        return ops_sequences_sequence_empty
    if component == 'kernel/ai.onnx/SequenceErase/11':
        from .ops.sequences import sequence_erase as ops_sequences_sequence_erase
        return ops_sequences_sequence_erase
    if component == 'kernel/ai.onnx/SequenceInsert/11':
        from .ops.sequences import sequence_insert as ops_sequences_sequence_insert
        return ops_sequences_sequence_insert
    if component == 'kernel/ai.onnx/SequenceLength/11':
        from .ops.sequences import sequence_length as ops_sequences_sequence_length
        return ops_sequences_sequence_length
    if component == 'kernel/ai.onnx/SequenceMap/17':
        from .ops.sequences import sequence_map as ops_sequences_sequence_map
        return ops_sequences_sequence_map
    if component == 'kernel/ai.onnx/Shape/1':
        from .ops.reshaping import shape_of as ops_reshaping_shape_of
        return ops_reshaping_shape_of
    if component == 'kernel/ai.onnx/Shrink/9':
        from .ops.activations import shrink as ops_activations_shrink
        return ops_activations_shrink
    if component == 'kernel/ai.onnx/Sigmoid/6':
        from .ops.activations import sigmoid as ops_activations_sigmoid
        return ops_activations_sigmoid
    if component == 'kernel/ai.onnx/Sign/9':
        from .ops.elementary import sign as ops_elementary_sign
        return ops_elementary_sign
    if component == 'kernel/ai.onnx/SimplifiedLayerNormalization/1':
        from .ops.contrib.normalization import simplified_layer_normalization as ops_contrib_normalization_simplified_layer_normalization
        return ops_contrib_normalization_simplified_layer_normalization
    if component == 'kernel/ai.onnx/Sin/7':
        from .ops.trigonometry import sin as ops_trigonometry_sin
        return ops_trigonometry_sin
    if component == 'kernel/ai.onnx/Sinh/9':
        from .ops.trigonometry import sinh as ops_trigonometry_sinh
        return ops_trigonometry_sinh
    if component == 'kernel/ai.onnx/Size/1':
        from .ops.reshaping import size_of as ops_reshaping_size_of
        return ops_reshaping_size_of
    if component == 'kernel/ai.onnx/Slice/1':
        from .ops.slicing import slice_fixed as ops_slicing_slice_fixed
        return ops_slicing_slice_fixed
    if component == 'kernel/ai.onnx/Slice/10':
        from .ops.slicing import slice_ as ops_slicing_slice_
        return ops_slicing_slice_
    if component == 'kernel/ai.onnx/Softmax/1':
        from .ops.softmax import softmax_flat as ops_softmax_softmax_flat
        return ops_softmax_softmax_flat
    if component == 'kernel/ai.onnx/Softmax/13':
        from .ops.softmax import softmax as ops_softmax_softmax
        return ops_softmax_softmax
    if component == 'kernel/ai.onnx/SoftmaxCrossEntropyLoss/12':
        from .ops.losses import softmax_cross_entropy_loss as ops_losses_softmax_cross_entropy_loss
        return ops_losses_softmax_cross_entropy_loss
    if component == 'kernel/ai.onnx/Softplus/1':
        from .ops.activations import softplus as ops_activations_softplus
        return ops_activations_softplus
    if component == 'kernel/ai.onnx/Softsign/1':
        from .ops.activations import softsign as ops_activations_softsign
        return ops_activations_softsign
    if component == 'kernel/ai.onnx/SpaceToDepth/1':
        from .ops.layout import space_to_depth as ops_layout_space_to_depth
        return ops_layout_space_to_depth
    if component == 'kernel/ai.onnx/Split/13':
        from .ops.joining import split_by_input as ops_joining_split_by_input
        return ops_joining_split_by_input
    if component == 'kernel/ai.onnx/Split/2':
        from .ops.joining import split_fixed as ops_joining_split_fixed
        return ops_joining_split_fixed
    if component == 'kernel/ai.onnx/SplitToSequence/11':
        from .ops.sequences import split_to_sequence as ops_sequences_split_to_sequence
        return ops_sequences_split_to_sequence
    if component == 'kernel/ai.onnx/Sqrt/6':
        from .ops.elementary import sqrt as ops_elementary_sqrt
        return ops_elementary_sqrt
    if component == 'kernel/ai.onnx/Squeeze/1':
        from .ops.reshaping import squeeze_fixed as ops_reshaping_squeeze_fixed
        return ops_reshaping_squeeze_fixed
    if component == 'kernel/ai.onnx/Squeeze/13':
        from .ops.reshaping import squeeze as ops_reshaping_squeeze
        return ops_reshaping_squeeze
    if component == 'kernel/ai.onnx/StringConcat/20':
        from .ops.strings import string_concat as ops_strings_string_concat
        return ops_strings_string_concat
    if component == 'kernel/ai.onnx/StringNormalizer/10':
        from .ops.strings import StringNormalizer as ops_strings_StringNormalizer
        return ops_strings_StringNormalizer
    if component == 'kernel/ai.onnx/StringSplit/20':
        from .ops.strings import string_split as ops_strings_string_split
        return ops_strings_string_split
    if component == 'kernel/ai.onnx/Sub/7':
        from .ops.arithmetic import sub as ops_arithmetic_sub
        return ops_arithmetic_sub
    if component == 'kernel/ai.onnx/Sum/6':
        from .ops.arithmetic import total as ops_arithmetic_total
        return ops_arithmetic_total
    if component == 'kernel/ai.onnx/SwiGLU/28':
        from .ops.activations import swiglu as ops_activations_swiglu
        return ops_activations_swiglu
    if component == 'kernel/ai.onnx/Swish/24':
        from .ops.activations import swish as ops_activations_swish
        return ops_activations_swish
    if component == 'kernel/ai.onnx/Tan/7':
        from .ops.trigonometry import tan as ops_trigonometry_tan
        return ops_trigonometry_tan
    if component == 'kernel/ai.onnx/Tanh/6':
        from .ops.activations import tanh as ops_activations_tanh
        return ops_activations_tanh
    if component == 'kernel/ai.onnx/TensorScatter/24':
        from .ops.scatter import tensor_scatter as ops_scatter_tensor_scatter
        return ops_scatter_tensor_scatter
    if component == 'kernel/ai.onnx/TfIdfVectorizer/9':
        from .ops.text import TfIdfVectorizer as ops_text_TfIdfVectorizer
        return ops_text_TfIdfVectorizer
    if component == 'kernel/ai.onnx/ThresholdedRelu/1':
        from .ops.experimental import experimental_thresholded_relu as ops_experimental_experimental_thresholded_relu
        return ops_experimental_experimental_thresholded_relu
    if component == 'kernel/ai.onnx/ThresholdedRelu/10':
        from .ops.activations import thresholded_relu as ops_activations_thresholded_relu
        return ops_activations_thresholded_relu
    if component == 'kernel/ai.onnx/Tile/6':
        from .ops.layout import tile as ops_layout_tile
        return ops_layout_tile
    if component == 'kernel/ai.onnx/TopK/1':
        from .ops.ordering import top_k_fixed as ops_ordering_top_k_fixed
        return ops_ordering_top_k_fixed
    if component == 'kernel/ai.onnx/TopK/10':
        from .ops.ordering import top_k as ops_ordering_top_k
        return ops_ordering_top_k
    if component == 'kernel/ai.onnx/Transpose/1':
        from .ops.layout import transpose as ops_layout_transpose
        return ops_layout_transpose
    if component == 'kernel/ai.onnx/Trilu/14':
        from .ops.slicing import trilu as ops_slicing_trilu
        return ops_slicing_trilu
    if component == 'kernel/ai.onnx/Unique/11':
        from .ops.ordering import unique as ops_ordering_unique
        return ops_ordering_unique
    if component == 'kernel/ai.onnx/Unpack/29':
        from .ops.packing import unpack as ops_packing_unpack
        return ops_packing_unpack
    if component == 'kernel/ai.onnx/Unsqueeze/1':
        from .ops.reshaping import unsqueeze_fixed as ops_reshaping_unsqueeze_fixed
        return ops_reshaping_unsqueeze_fixed
    if component == 'kernel/ai.onnx/Unsqueeze/13':
        from .ops.reshaping import unsqueeze as ops_reshaping_unsqueeze
        return ops_reshaping_unsqueeze
    if component == 'kernel/ai.onnx/Upsample/7':
        from .ops.resize import upsample_by_attribute as ops_resize_upsample_by_attribute
        return ops_resize_upsample_by_attribute
    if component == 'kernel/ai.onnx/Upsample/9':
        from .ops.resize import upsample as ops_resize_upsample
        return ops_resize_upsample
    if component == 'kernel/ai.onnx/Where/9':
        from .ops.logic import where as ops_logic_where
        return ops_logic_where
    if component == 'kernel/ai.onnx/Xor/7':
        from .ops.logic import xor as ops_logic_xor
        return ops_logic_xor
    if component == 'kernel/com.microsoft/Attention/1':
        from .ops.contrib.attention import Attention as ops_contrib_attention_Attention
        return ops_contrib_attention_Attention
    if component == 'kernel/com.microsoft/BiasGelu/1':
        from .ops.contrib.fused import bias_gelu as ops_contrib_fused_bias_gelu
        return ops_contrib_fused_bias_gelu
    if component == 'kernel/com.microsoft/CDist/1':
        from .ops.contrib.distances import cdist as ops_contrib_distances_cdist
        return ops_contrib_distances_cdist
    if component == 'kernel/com.microsoft/DequantizeLinear/1':
        from .ops.quantization import dequantize as ops_quantization_dequantize
        return ops_quantization_dequantize
    if component == 'kernel/com.microsoft/DequantizeLinear/1/DequantizePerTensor':
        from .ops.quantization import DequantizePerTensor as ops_quantization_DequantizePerTensor
        return ops_quantization_DequantizePerTensor
    if component == 'kernel/com.microsoft/DequantizeLinear/1/DequantizePerTensor?':
        from .ops.quantization import has_one_known_scale as ops_quantization_has_one_known_scale
        return ops_quantization_has_one_known_scale
    if component == 'kernel/com.microsoft/DynamicQuantizeLSTM/1':
        from .ops.contrib.quantized_lstm import dynamic_quantize_lstm as ops_contrib_quantized_lstm_dynamic_quantize_lstm
        return ops_contrib_quantized_lstm_dynamic_quantize_lstm
    if component == 'kernel/com.microsoft/DynamicQuantizeMatMul/1':
        from .ops.integer_matmul import dynamic_quantize_matmul as ops_integer_matmul_dynamic_quantize_matmul
        return ops_integer_matmul_dynamic_quantize_matmul
    if component == 'kernel/com.microsoft/DynamicQuantizeMatMul/1/ByteSlabs':
        from .tuning.candidates.integer_products import ByteSlabs as tuning_candidates_integer_products_ByteSlabs
        return tuning_candidates_integer_products_ByteSlabs
    if component == 'kernel/com.microsoft/DynamicQuantizeMatMul/1/ByteSlabs?':
        from .tuning.candidates.integer_products import has_byte_weights as tuning_candidates_integer_products_has_byte_weights
        return tuning_candidates_integer_products_has_byte_weights
    if component == 'kernel/com.microsoft/DynamicQuantizeMatMul/1/FloatWeights':
        from .tuning.candidates.integer_products import FloatWeights as tuning_candidates_integer_products_FloatWeights
        return tuning_candidates_integer_products_FloatWeights
    if component == 'kernel/com.microsoft/DynamicQuantizeMatMul/1/FloatWeights?':
        from .tuning.candidates.integer_products import has_byte_weights as tuning_candidates_integer_products_has_byte_weights
        return tuning_candidates_integer_products_has_byte_weights
    if component == 'kernel/com.microsoft/EmbedLayerNormalization/1':
        from .ops.contrib.normalization import embed_layer_normalization as ops_contrib_normalization_embed_layer_normalization
        return ops_contrib_normalization_embed_layer_normalization
    if component == 'kernel/com.microsoft/FastGelu/1':
        from .ops.contrib.fused import fast_gelu as ops_contrib_fused_fast_gelu
        return ops_contrib_fused_fast_gelu
    if component == 'kernel/com.microsoft/FusedConv/1':
        from .ops.contrib.fused import fused_conv as ops_contrib_fused_fused_conv
        return ops_contrib_fused_fused_conv
    if component == 'kernel/com.microsoft/FusedConv/1/PatchRows':
        from .tuning.candidates.convolution import PatchRows as tuning_candidates_convolution_PatchRows
        return tuning_candidates_convolution_PatchRows
    if component == 'kernel/com.microsoft/FusedConv/1/PatchRows?':
        from .tuning.candidates.convolution import is_ungrouped as tuning_candidates_convolution_is_ungrouped
        return tuning_candidates_convolution_is_ungrouped
    if component == 'kernel/com.microsoft/FusedConv/1/ProductPerTap':
        from .tuning.candidates.convolution import ProductPerTap as tuning_candidates_convolution_ProductPerTap
        return tuning_candidates_convolution_ProductPerTap
    if component == 'kernel/com.microsoft/FusedConv/1/ProductPerTap?':
        from .tuning.candidates.convolution import slides_by_one as tuning_candidates_convolution_slides_by_one
        return tuning_candidates_convolution_slides_by_one
    if component == 'kernel/com.microsoft/FusedConv/1/Winograd':
        from .tuning.candidates.winograd import Winograd as tuning_candidates_winograd_Winograd
        return tuning_candidates_winograd_Winograd
    if component == 'kernel/com.microsoft/FusedConv/1/Winograd?':
        from .tuning.candidates.winograd import suits_winograd as tuning_candidates_winograd_suits_winograd
        return tuning_candidates_winograd_suits_winograd
    if component == 'kernel/com.microsoft/FusedGemm/1':
        from .ops.contrib.fused import fused_gemm as ops_contrib_fused_fused_gemm
        return ops_contrib_fused_fused_gemm
    if component == 'kernel/com.microsoft/FusedGemm/1/AsConvolution':
        from .tuning.candidates.products import AsConvolution as tuning_candidates_products_AsConvolution
        return tuning_candidates_products_AsConvolution
    if component == 'kernel/com.microsoft/FusedGemm/1/AsConvolution?':
        from .tuning.candidates.products import is_dense_layer as tuning_candidates_products_is_dense_layer
        return tuning_candidates_products_is_dense_layer
    if component == 'kernel/com.microsoft/FusedMatMul/1':
        from .ops.contrib.fused import fused_matmul as ops_contrib_fused_fused_matmul
        return ops_contrib_fused_fused_matmul
    if component == 'kernel/com.microsoft/GatherBlockQuantized/1':
        from .ops.contrib.block_gather import gather_block_quantized as ops_contrib_block_gather_gather_block_quantized
        return ops_contrib_block_gather_gather_block_quantized
    if component == 'kernel/com.microsoft/Gelu/1':
        from .ops.contrib.fused import bias_gelu as ops_contrib_fused_bias_gelu
        return ops_contrib_fused_bias_gelu
    if component == 'kernel/com.microsoft/GroupQueryAttention/1':
        from .ops.contrib.group_query_attention import GroupQueryAttention as ops_contrib_group_query_attention_GroupQueryAttention
        return ops_contrib_group_query_attention_GroupQueryAttention
    if component == 'kernel/com.microsoft/MatMulBnb4/1':
        from .ops.contrib.block_quantized import matmul_bnb4 as ops_contrib_block_quantized_matmul_bnb4
        return ops_contrib_block_quantized_matmul_bnb4
    if component == 'kernel/com.microsoft/MatMulIntegerToFloat/1':
        from .ops.integer_matmul import matmul_integer_to_float as ops_integer_matmul_matmul_integer_to_float
        return ops_integer_matmul_matmul_integer_to_float
    if component == 'kernel/com.microsoft/MatMulIntegerToFloat/1/ByteSlabs':
        from .tuning.candidates.integer_products import ByteSlabs as tuning_candidates_integer_products_ByteSlabs
        return tuning_candidates_integer_products_ByteSlabs
    if component == 'kernel/com.microsoft/MatMulIntegerToFloat/1/ByteSlabs?':
        from .tuning.candidates.integer_products import has_byte_weights as tuning_candidates_integer_products_has_byte_weights
        return tuning_candidates_integer_products_has_byte_weights
    if component == 'kernel/com.microsoft/MatMulIntegerToFloat/1/FloatWeights':
        from .tuning.candidates.integer_products import FloatWeights as tuning_candidates_integer_products_FloatWeights
        return tuning_candidates_integer_products_FloatWeights
    if component == 'kernel/com.microsoft/MatMulIntegerToFloat/1/FloatWeights?':
        from .tuning.candidates.integer_products import has_byte_weights as tuning_candidates_integer_products_has_byte_weights
        return tuning_candidates_integer_products_has_byte_weights
    if component == 'kernel/com.microsoft/MatMulNBits/1':
        from .ops.contrib.block_quantized import matmul_nbits as ops_contrib_block_quantized_matmul_nbits
        return ops_contrib_block_quantized_matmul_nbits
    if component == 'kernel/com.microsoft/MatMulNBits/1/MatMulNBitsExpanded':
        from .ops.contrib.block_quantized import MatMulNBitsExpanded as ops_contrib_block_quantized_MatMulNBitsExpanded
        return ops_contrib_block_quantized_MatMulNBitsExpanded
    if component == 'kernel/com.microsoft/MatMulNBits/1/MatMulNBitsExpanded?':
        from .ops.contrib.block_quantized import has_constant_weights as ops_contrib_block_quantized_has_constant_weights
        return ops_contrib_block_quantized_has_constant_weights
    if component == 'kernel/com.microsoft/MultiHeadAttention/1':
        from .ops.contrib.multi_head_attention import multi_head_attention as ops_contrib_multi_head_attention_multi_head_attention
        return ops_contrib_multi_head_attention_multi_head_attention
    if component == 'kernel/com.microsoft/MurmurHash3/1':
        from .ops.contrib.hashing import murmur_hash3 as ops_contrib_hashing_murmur_hash3
        return ops_contrib_hashing_murmur_hash3
    if component == 'kernel/com.microsoft/NhwcMaxPool/1':
        from .ops.contrib.qlinear import nhwc_max_pool as ops_contrib_qlinear_nhwc_max_pool
        return ops_contrib_qlinear_nhwc_max_pool
    if component == 'kernel/com.microsoft/QAttention/1':
        from .ops.contrib.attention import QuantizedAttention as ops_contrib_attention_QuantizedAttention
        return ops_contrib_attention_QuantizedAttention
    if component == 'kernel/com.microsoft/QEmbedLayerNormalization/1':
        from .ops.contrib.normalization import quantized_embed_layer_normalization as ops_contrib_normalization_quantized_embed_layer_normalization
        return ops_contrib_normalization_quantized_embed_layer_normalization
    if component == 'kernel/com.microsoft/QGemm/1':
        from .ops.integer_matmul import qgemm as ops_integer_matmul_qgemm
        return ops_integer_matmul_qgemm
    if component == 'kernel/com.microsoft/QLinearAdd/1':
        from .ops.contrib.qlinear import QLinearAdd as ops_contrib_qlinear_QLinearAdd
        return ops_contrib_qlinear_QLinearAdd
    if component == 'kernel/com.microsoft/QLinearAveragePool/1':
        from .ops.contrib.qlinear import QLinearAveragePool as ops_contrib_qlinear_QLinearAveragePool
        return ops_contrib_qlinear_QLinearAveragePool
    if component == 'kernel/com.microsoft/QLinearConcat/1':
        from .ops.contrib.qlinear import qlinear_concat as ops_contrib_qlinear_qlinear_concat
        return ops_contrib_qlinear_qlinear_concat
    if component == 'kernel/com.microsoft/QLinearConv/1':
        from .ops.integer_convolution import qlinear_conv as ops_integer_convolution_qlinear_conv
        return ops_integer_convolution_qlinear_conv
    if component == 'kernel/com.microsoft/QLinearGlobalAveragePool/1':
        from .ops.contrib.qlinear import QLinearGlobalAveragePool as ops_contrib_qlinear_QLinearGlobalAveragePool
        return ops_contrib_qlinear_QLinearGlobalAveragePool
    if component == 'kernel/com.microsoft/QLinearLeakyRelu/1':
        from .ops.contrib.qlinear import QLinearLeakyRelu as ops_contrib_qlinear_QLinearLeakyRelu
        return ops_contrib_qlinear_QLinearLeakyRelu
    if component == 'kernel/com.microsoft/QLinearMul/1':
        from .ops.contrib.qlinear import QLinearMul as ops_contrib_qlinear_QLinearMul
        return ops_contrib_qlinear_QLinearMul
    if component == 'kernel/com.microsoft/QLinearReduceMean/1':
        from .ops.contrib.qlinear import QLinearReduceMean as ops_contrib_qlinear_QLinearReduceMean
        return ops_contrib_qlinear_QLinearReduceMean
    if component == 'kernel/com.microsoft/QLinearSigmoid/1':
        from .ops.contrib.qlinear import QLinearSigmoid as ops_contrib_qlinear_QLinearSigmoid
        return ops_contrib_qlinear_QLinearSigmoid
    if component == 'kernel/com.microsoft/QLinearSoftmax/1':
        from .ops.contrib.qlinear import QLinearSoftmax as ops_contrib_qlinear_QLinearSoftmax
        return ops_contrib_qlinear_QLinearSoftmax
    if component == 'kernel/com.microsoft/QLinearWhere/1':
        from .ops.contrib.qlinear import qlinear_where as ops_contrib_qlinear_qlinear_where
        return ops_contrib_qlinear_qlinear_where
    if component == 'kernel/com.microsoft/QuantizeLinear/1':
        from .ops.quantization import quantize as ops_quantization_quantize
        return ops_quantization_quantize
    if component == 'kernel/com.microsoft/QuantizeLinear/1/QuantizePerTensor':
        from .ops.quantization import QuantizePerTensor as ops_quantization_QuantizePerTensor
        return ops_quantization_QuantizePerTensor
    if component == 'kernel/com.microsoft/QuantizeLinear/1/QuantizePerTensor?':
        from .ops.quantization import has_one_known_scale as ops_quantization_has_one_known_scale
        return ops_quantization_has_one_known_scale
    if component == 'kernel/com.microsoft/QuickGelu/1':
        from .ops.contrib.fused import quick_gelu as ops_contrib_fused_quick_gelu
        return ops_contrib_fused_quick_gelu
    if component == 'kernel/com.microsoft/RotaryEmbedding/1':
        from .ops.rotary import contrib_rotary_embedding as ops_rotary_contrib_rotary_embedding
        return ops_rotary_contrib_rotary_embedding
    if component == 'kernel/com.microsoft/SkipLayerNormalization/1':
        from .ops.contrib.normalization import skip_layer_normalization as ops_contrib_normalization_skip_layer_normalization
        return ops_contrib_normalization_skip_layer_normalization
    if component == 'kernel/com.microsoft/SkipSimplifiedLayerNormalization/1':
        from .ops.contrib.normalization import skip_simplified_layer_normalization as ops_contrib_normalization_skip_simplified_layer_normalization
        return ops_contrib_normalization_skip_simplified_layer_normalization
    if component == 'kernel/com.microsoft/Tokenizer/1':
        from .ops.text import Tokenizer as ops_text_Tokenizer
        return ops_text_Tokenizer
    if component == 'kernel/com.microsoft/TransposeMatMul/1':
        from .ops.contrib.fused import fused_matmul as ops_contrib_fused_fused_matmul
        return ops_contrib_fused_fused_matmul
    if component == 'kernel/slimrt/Attention/1':
        from .ops.internal import attention_core as ops_internal_attention_core
        return ops_internal_attention_core
    if component == 'kernel/slimrt/EncoderLayer/1':
        from .tuning.candidates.encoder import EncoderLayer as tuning_candidates_encoder_EncoderLayer
        return tuning_candidates_encoder_EncoderLayer
    if component == 'kernel/slimrt/Group/1':
        from .providers.group import run_group as providers_group_run_group
        return providers_group_run_group
    if component == 'kernel/slimrt/Linear/1':
        from .ops.internal import linear as ops_internal_linear
        return ops_internal_linear
    if component == 'kernel/slimrt/Linear/1/AsConvolution':
        from .tuning.candidates.products import AsConvolution as tuning_candidates_products_AsConvolution
        return tuning_candidates_products_AsConvolution
    if component == 'kernel/slimrt/Linear/1/AsConvolution?':
        from .tuning.candidates.products import is_dense_layer as tuning_candidates_products_is_dense_layer
        return tuning_candidates_products_is_dense_layer
    if component == 'kernel/slimrt/Lookup/1':
        from .ops.integer_codes import lookup as ops_integer_codes_lookup
        return ops_integer_codes_lookup
    if component == 'kernel/slimrt/QConv/1':
        from .ops.integer_convolution import qconv as ops_integer_convolution_qconv
        return ops_integer_convolution_qconv
    if component == 'kernel/slimrt/Rotary/1':
        from .ops.rotary import rotary as ops_rotary_rotary
        return ops_rotary_rotary
    if component == 'kernel/slimrt/RoundToGrid/1':
        from .ops.internal import round_to_grid as ops_internal_round_to_grid
        return ops_internal_round_to_grid
    if component == 'kernel/slimrt/Split/1':
        from .ops.joining import split_fixed as ops_joining_split_fixed
        return ops_joining_split_fixed
    if component == 'module/backend':
        from .api.modules.backend import in_backend as api_modules_backend_in_backend
        return api_modules_backend_in_backend
    if component == 'module/quantization':
        from .api.modules.tools import in_quantization as api_modules_tools_in_quantization
        return api_modules_tools_in_quantization
    if component == 'module/tools':
        from .api.modules.tools import in_tools as api_modules_tools_in_tools
        return api_modules_tools_in_tools
    if component == 'module/transformers':
        from .api.modules.tools import in_transformers as api_modules_tools_in_transformers
        return api_modules_tools_in_transformers
    if component == 'native/blas_limit':
        from .providers.native.blas import limit_blas as providers_native_blas_limit_blas
        return providers_native_blas_limit_blas
    if component == 'native/conv/depthwise':
        from .providers.native.calls.windows import depthwise as providers_native_calls_windows_depthwise
        return providers_native_calls_windows_depthwise
    if component == 'native/conv/winograd':
        from .providers.native.calls.winograd import try_winograd as providers_native_calls_winograd_try_winograd
        return providers_native_calls_winograd_try_winograd
    if component == 'native/dequantized_weights':
        from .providers.native.dequantized_weights import dequantize_weights as providers_native_dequantized_weights_dequantize_weights
        return providers_native_dequantized_weights_dequantize_weights
    if component == 'native/folds/ConstantOfShape':
        from .ops.creation import ConstantOfShapeLowering as ops_creation_ConstantOfShapeLowering
        return ops_creation_ConstantOfShapeLowering
    if component == 'native/folds/FoldCast':
        from .ops.casts import CastFold as ops_casts_CastFold
        return ops_casts_CastFold
    if component == 'native/folds/FoldProduct':
        from .ops.reductions import ReduceProdFold as ops_reductions_ReduceProdFold
        return ops_reductions_ReduceProdFold
    if component == 'native/folds/expand':
        from .ops.layout import lower_expand as ops_layout_lower_expand
        return ops_layout_lower_expand
    if component == 'native/folds/fold_arithmetic':
        from .ops.arithmetic import fold_arithmetic as ops_arithmetic_fold_arithmetic
        return ops_arithmetic_fold_arithmetic
    if component == 'native/folds/fold_comparison':
        from .ops.logic import fold_comparison as ops_logic_fold_comparison
        return ops_logic_fold_comparison
    if component == 'native/folds/fold_concat':
        from .ops.joining import fold_concat as ops_joining_fold_concat
        return ops_joining_fold_concat
    if component == 'native/folds/fold_extreme':
        from .ops.arithmetic import fold_extreme as ops_arithmetic_fold_extreme
        return ops_arithmetic_fold_extreme
    if component == 'native/folds/fold_gather':
        from .ops.gather import fold_gather as ops_gather_fold_gather
        return ops_gather_fold_gather
    if component == 'native/folds/fold_logic':
        from .ops.logic import fold_logic as ops_logic_fold_logic
        return ops_logic_fold_logic
    if component == 'native/folds/fold_modulo':
        from .ops.arithmetic import fold_mod as ops_arithmetic_fold_mod
        return ops_arithmetic_fold_mod
    if component == 'native/folds/fold_rounding':
        from .ops.elementary import fold_rounding as ops_elementary_fold_rounding
        return ops_elementary_fold_rounding
    if component == 'native/folds/fold_where':
        from .ops.logic import fold_where as ops_logic_fold_where
        return ops_logic_fold_where
    if component == 'native/folds/identity':
        from .ops.reshaping import lower_identity as ops_reshaping_lower_identity
        return ops_reshaping_lower_identity
    if component == 'native/folds/reshape_to':
        from .ops.reshaping import lower_reshape as ops_reshaping_lower_reshape
        return ops_reshaping_lower_reshape
    if component == 'native/folds/shape_of':
        from .ops.reshaping import fold_shape as ops_reshaping_fold_shape
        return ops_reshaping_fold_shape
    if component == 'native/folds/size_of':
        from .ops.reshaping import fold_size as ops_reshaping_fold_size
        return ops_reshaping_fold_size
    if component == 'native/folds/slice':
        from .ops.slicing import lower_slice as ops_slicing_lower_slice
        return ops_slicing_lower_slice
    if component == 'native/folds/squeeze':
        from .ops.reshaping import lower_squeeze as ops_reshaping_lower_squeeze
        return ops_reshaping_lower_squeeze
    if component == 'native/folds/transpose':
        from .ops.layout import lower_transpose as ops_layout_lower_transpose
        return ops_layout_lower_transpose
    if component == 'native/folds/unsqueeze':
        from .ops.reshaping import lower_unsqueeze as ops_reshaping_lower_unsqueeze
        return ops_reshaping_lower_unsqueeze
    if component == 'native/formula/add':
        from .ops.arithmetic import add_formula as ops_arithmetic_add_formula
        return ops_arithmetic_add_formula
    if component == 'native/formula/affine':
        from .ops.experimental import affine_formula as ops_experimental_affine_formula
        return ops_experimental_affine_formula
    if component == 'native/formula/any_power':
        from .ops.elementary import power_formula as ops_elementary_power_formula
        return ops_elementary_power_formula
    if component == 'native/formula/ceiling':
        from .ops.elementary import ceil_formula as ops_elementary_ceil_formula
        return ops_elementary_ceil_formula
    if component == 'native/formula/clip':
        from .ops.arithmetic import clip_formula as ops_arithmetic_clip_formula
        return ops_arithmetic_clip_formula
    if component == 'native/formula/cosine':
        from .ops.trigonometry import cos_formula as ops_trigonometry_cos_formula
        return ops_trigonometry_cos_formula
    if component == 'native/formula/divide':
        from .ops.arithmetic import div_formula as ops_arithmetic_div_formula
        return ops_arithmetic_div_formula
    if component == 'native/formula/elu':
        from .ops.activations import elu_formula as ops_activations_elu_formula
        return ops_activations_elu_formula
    if component == 'native/formula/fast_gelu':
        from .ops.gelu import fast_gelu_formula as ops_gelu_fast_gelu_formula
        return ops_gelu_fast_gelu_formula
    if component == 'native/formula/function_of_one':
        from .ops.elementary import opcode_formula as ops_elementary_opcode_formula
        return ops_elementary_opcode_formula
    if component == 'native/formula/gelu':
        from .ops.gelu import gelu_formula as ops_gelu_gelu_formula
        return ops_gelu_gelu_formula
    if component == 'native/formula/hard_sigmoid':
        from .ops.activations import hard_sigmoid_formula as ops_activations_hard_sigmoid_formula
        return ops_activations_hard_sigmoid_formula
    if component == 'native/formula/hard_swish':
        from .ops.activations import hard_swish_formula as ops_activations_hard_swish_formula
        return ops_activations_hard_swish_formula
    if component == 'native/formula/leaky_relu':
        from .ops.activations import leaky_relu_formula as ops_activations_leaky_relu_formula
        return ops_activations_leaky_relu_formula
    if component == 'native/formula/maximum':
        from .ops.arithmetic import maximum_formula as ops_arithmetic_maximum_formula
        return ops_arithmetic_maximum_formula
    if component == 'native/formula/mean':
        from .ops.arithmetic import mean_formula as ops_arithmetic_mean_formula
        return ops_arithmetic_mean_formula
    if component == 'native/formula/minimum':
        from .ops.arithmetic import minimum_formula as ops_arithmetic_minimum_formula
        return ops_arithmetic_minimum_formula
    if component == 'native/formula/mish':
        from .ops.activations import mish_formula as ops_activations_mish_formula
        return ops_activations_mish_formula
    if component == 'native/formula/multiply':
        from .ops.arithmetic import mul_formula as ops_arithmetic_mul_formula
        return ops_arithmetic_mul_formula
    if component == 'native/formula/negate':
        from .ops.arithmetic import neg_formula as ops_arithmetic_neg_formula
        return ops_arithmetic_neg_formula
    if component == 'native/formula/parametric_softplus':
        from .ops.experimental import parametric_softplus_formula as ops_experimental_parametric_softplus_formula
        return ops_experimental_parametric_softplus_formula
    if component == 'native/formula/power':
        from .ops.elementary import small_power_formula as ops_elementary_small_power_formula
        return ops_elementary_small_power_formula
    if component == 'native/formula/prelu':
        from .ops.activations import prelu_formula as ops_activations_prelu_formula
        return ops_activations_prelu_formula
    if component == 'native/formula/quick_gelu':
        from .ops.activations import quick_gelu_formula as ops_activations_quick_gelu_formula
        return ops_activations_quick_gelu_formula
    if component == 'native/formula/reciprocal':
        from .ops.elementary import reciprocal_formula as ops_elementary_reciprocal_formula
        return ops_elementary_reciprocal_formula
    if component == 'native/formula/relu':
        from .ops.activations import relu_formula as ops_activations_relu_formula
        return ops_activations_relu_formula
    if component == 'native/formula/round_to_grid':
        from .ops.internal import round_to_grid_formula as ops_internal_round_to_grid_formula
        return ops_internal_round_to_grid_formula
    if component == 'native/formula/scale':
        from .ops.experimental import scaled_formula as ops_experimental_scaled_formula
        return ops_experimental_scaled_formula
    if component == 'native/formula/scaled_tanh':
        from .ops.experimental import scaled_tanh_formula as ops_experimental_scaled_tanh_formula
        return ops_experimental_scaled_tanh_formula
    if component == 'native/formula/selu':
        from .ops.activations import selu_formula as ops_activations_selu_formula
        return ops_activations_selu_formula
    if component == 'native/formula/sine':
        from .ops.trigonometry import sin_formula as ops_trigonometry_sin_formula
        return ops_trigonometry_sin_formula
    if component == 'native/formula/softplus':
        from .ops.activations import softplus_formula as ops_activations_softplus_formula
        return ops_activations_softplus_formula
    if component == 'native/formula/softsign':
        from .ops.activations import softsign_formula as ops_activations_softsign_formula
        return ops_activations_softsign_formula
    if component == 'native/formula/subtract':
        from .ops.arithmetic import sub_formula as ops_arithmetic_sub_formula
        return ops_arithmetic_sub_formula
    if component == 'native/formula/swish':
        from .ops.activations import swish_formula as ops_activations_swish_formula
        return ops_activations_swish_formula
    if component == 'native/formula/whole_number':
        from .ops.elementary import whole_number_formula as ops_elementary_whole_number_formula
        return ops_elementary_whole_number_formula
    if component == 'native/last_resort/affine_grid':
        from .ops.last_resorts.warping import lower_affine_grid as ops_last_resorts_warping_lower_affine_grid
        return ops_last_resorts_warping_lower_affine_grid
    if component == 'native/last_resort/attention':
        from .ops.last_resorts.attention import lower_attention_with_scores as ops_last_resorts_attention_lower_attention_with_scores
        return ops_last_resorts_attention_lower_attention_with_scores
    if component == 'native/last_resort/batch_normalization':
        from .ops.last_resorts.normalization import lower_batch_normalization as ops_last_resorts_normalization_lower_batch_normalization
        return ops_last_resorts_normalization_lower_batch_normalization
    if component == 'native/last_resort/bernoulli':
        from .ops.last_resorts.sampling import BernoulliLowering as ops_last_resorts_sampling_BernoulliLowering
        return ops_last_resorts_sampling_BernoulliLowering
    if component == 'native/last_resort/bit_cast':
        from .ops.last_resorts.elementwise import BitCastLowering as ops_last_resorts_elementwise_BitCastLowering
        return ops_last_resorts_elementwise_BitCastLowering
    if component == 'native/last_resort/bit_shift':
        from .ops.last_resorts.elementwise import lower_bit_shift as ops_last_resorts_elementwise_lower_bit_shift
        return ops_last_resorts_elementwise_lower_bit_shift
    if component == 'native/last_resort/cast_unsigned':
        from .ops.last_resorts.elementwise import UnsignedCastLowering as ops_last_resorts_elementwise_UnsignedCastLowering
        return ops_last_resorts_elementwise_UnsignedCastLowering
    if component == 'native/last_resort/causal_conv':
        from .ops.last_resorts.attention import lower_causal_conv as ops_last_resorts_attention_lower_causal_conv
        return ops_last_resorts_attention_lower_causal_conv
    if component == 'native/last_resort/cdist':
        from .ops.last_resorts.contrib import lower_cdist as ops_last_resorts_contrib_lower_cdist
        return ops_last_resorts_contrib_lower_cdist
    if component == 'native/last_resort/center_crop_pad':
        from .ops.last_resorts.indexing import lower_center_crop_pad as ops_last_resorts_indexing_lower_center_crop_pad
        return ops_last_resorts_indexing_lower_center_crop_pad
    if component == 'native/last_resort/clip':
        from .ops.last_resorts.elementwise import lower_clip as ops_last_resorts_elementwise_lower_clip
        return ops_last_resorts_elementwise_lower_clip
    if component == 'native/last_resort/col2im':
        from .ops.last_resorts.convolutions import lower_col2im as ops_last_resorts_convolutions_lower_col2im
        return ops_last_resorts_convolutions_lower_col2im
    if component == 'native/last_resort/compare_unsigned':
        from .ops.last_resorts.elementwise import lower_unsigned_comparison as ops_last_resorts_elementwise_lower_unsigned_comparison
        return ops_last_resorts_elementwise_lower_unsigned_comparison
    if component == 'native/last_resort/compress':
        from .ops.last_resorts.searches import CompressLowering as ops_last_resorts_searches_CompressLowering
        return ops_last_resorts_searches_CompressLowering
    if component == 'native/last_resort/convolution_of_doubles':
        from .ops.last_resorts.convolutions import lower_double_convolution as ops_last_resorts_convolutions_lower_double_convolution
        return ops_last_resorts_convolutions_lower_double_convolution
    if component == 'native/last_resort/deform_conv':
        from .ops.last_resorts.warping import lower_deform_conv as ops_last_resorts_warping_lower_deform_conv
        return ops_last_resorts_warping_lower_deform_conv
    if component == 'native/last_resort/dequantize':
        from .ops.last_resorts.quantization import AnyDequantizeLowering as ops_last_resorts_quantization_AnyDequantizeLowering
        return ops_last_resorts_quantization_AnyDequantizeLowering
    if component == 'native/last_resort/dft':
        from .ops.last_resorts.spectra import lower_dft as ops_last_resorts_spectra_lower_dft
        return ops_last_resorts_spectra_lower_dft
    if component == 'native/last_resort/dropout':
        from .ops.last_resorts.sampling import DropoutLowering as ops_last_resorts_sampling_DropoutLowering
        return ops_last_resorts_sampling_DropoutLowering
    if component == 'native/last_resort/einsum':
        from .ops.last_resorts.products import lower_einsum as ops_last_resorts_products_lower_einsum
        return ops_last_resorts_products_lower_einsum
    if component == 'native/last_resort/embed_layer_normalization':
        from .ops.last_resorts.contrib import lower_embed_layer_normalization as ops_last_resorts_contrib_lower_embed_layer_normalization
        return ops_last_resorts_contrib_lower_embed_layer_normalization
    if component == 'native/last_resort/eye_like':
        from .ops.last_resorts.indexing import lower_eye_like as ops_last_resorts_indexing_lower_eye_like
        return ops_last_resorts_indexing_lower_eye_like
    if component == 'native/last_resort/float_modulo':
        from .ops.last_resorts.elementwise import lower_float_mod as ops_last_resorts_elementwise_lower_float_mod
        return ops_last_resorts_elementwise_lower_float_mod
    if component == 'native/last_resort/formula_on_doubles':
        from .ops.last_resorts.elementwise import DoubleFormulaLowering as ops_last_resorts_elementwise_DoubleFormulaLowering
        return ops_last_resorts_elementwise_DoubleFormulaLowering
    if component == 'native/last_resort/fused_gemm':
        from .ops.last_resorts.contrib import RareFusedGemmLowering as ops_last_resorts_contrib_RareFusedGemmLowering
        return ops_last_resorts_contrib_RareFusedGemmLowering
    if component == 'native/last_resort/fused_matmul':
        from .ops.last_resorts.contrib import lower_transposing_matmul as ops_last_resorts_contrib_lower_transposing_matmul
        return ops_last_resorts_contrib_lower_transposing_matmul
    if component == 'native/last_resort/gated_unit':
        from .ops.last_resorts.elementwise import lower_gated_unit as ops_last_resorts_elementwise_lower_gated_unit
        return ops_last_resorts_elementwise_lower_gated_unit
    if component == 'native/last_resort/gemm':
        from .ops.last_resorts.products import lower_gemm as ops_last_resorts_products_lower_gemm
        return ops_last_resorts_products_lower_gemm
    if component == 'native/last_resort/global_pool':
        from .ops.last_resorts.pooling import lower_any_global_pool as ops_last_resorts_pooling_lower_any_global_pool
        return ops_last_resorts_pooling_lower_any_global_pool
    if component == 'native/last_resort/grid_sample':
        from .ops.last_resorts.warping import lower_grid_sample as ops_last_resorts_warping_lower_grid_sample
        return ops_last_resorts_warping_lower_grid_sample
    if component == 'native/last_resort/group_normalization':
        from .ops.last_resorts.normalization import lower_group_normalization as ops_last_resorts_normalization_lower_group_normalization
        return ops_last_resorts_normalization_lower_group_normalization
    if component == 'native/last_resort/grouped_matmul':
        from .ops.last_resorts.products import lower_grouped_matmul as ops_last_resorts_products_lower_grouped_matmul
        return ops_last_resorts_products_lower_grouped_matmul
    if component == 'native/last_resort/hardmax':
        from .ops.last_resorts.reductions import lower_hardmax as ops_last_resorts_reductions_lower_hardmax
        return ops_last_resorts_reductions_lower_hardmax
    if component == 'native/last_resort/integer_function':
        from .ops.last_resorts.elementwise import lower_integer_function as ops_last_resorts_elementwise_lower_integer_function
        return ops_last_resorts_elementwise_lower_integer_function
    if component == 'native/last_resort/integer_prelu':
        from .ops.last_resorts.elementwise import lower_integer_prelu as ops_last_resorts_elementwise_lower_integer_prelu
        return ops_last_resorts_elementwise_lower_integer_prelu
    if component == 'native/last_resort/is_inf':
        from .ops.last_resorts.elementwise import lower_is_inf as ops_last_resorts_elementwise_lower_is_inf
        return ops_last_resorts_elementwise_lower_is_inf
    if component == 'native/last_resort/layer_normalization':
        from .ops.last_resorts.normalization import lower_layer_normalization as ops_last_resorts_normalization_lower_layer_normalization
        return ops_last_resorts_normalization_lower_layer_normalization
    if component == 'native/last_resort/linear_attention':
        from .ops.last_resorts.attention import lower_linear_attention as ops_last_resorts_attention_lower_linear_attention
        return ops_last_resorts_attention_lower_linear_attention
    if component == 'native/last_resort/log_cum_sum_exp':
        from .ops.last_resorts.reductions import lower_log_cum_sum_exp as ops_last_resorts_reductions_lower_log_cum_sum_exp
        return ops_last_resorts_reductions_lower_log_cum_sum_exp
    if component == 'native/last_resort/loss':
        from .ops.last_resorts.reductions import lower_loss as ops_last_resorts_reductions_lower_loss
        return ops_last_resorts_reductions_lower_loss
    if component == 'native/last_resort/lp_normalization':
        from .ops.last_resorts.normalization import lower_lp_normalization as ops_last_resorts_normalization_lower_lp_normalization
        return ops_last_resorts_normalization_lower_lp_normalization
    if component == 'native/last_resort/lrn':
        from .ops.last_resorts.normalization import lower_lrn as ops_last_resorts_normalization_lower_lrn
        return ops_last_resorts_normalization_lower_lrn
    if component == 'native/last_resort/many_operands':
        from .ops.last_resorts.elementwise import lower_many_operands as ops_last_resorts_elementwise_lower_many_operands
        return ops_last_resorts_elementwise_lower_many_operands
    if component == 'native/last_resort/matmul':
        from .ops.last_resorts.products import lower_matmul as ops_last_resorts_products_lower_matmul
        return ops_last_resorts_products_lower_matmul
    if component == 'native/last_resort/matmul_bnb4':
        from .ops.last_resorts.contrib import lower_matmul_bnb4 as ops_last_resorts_contrib_lower_matmul_bnb4
        return ops_last_resorts_contrib_lower_matmul_bnb4
    if component == 'native/last_resort/max_pool':
        from .ops.last_resorts.pooling import lower_any_max_pool as ops_last_resorts_pooling_lower_any_max_pool
        return ops_last_resorts_pooling_lower_any_max_pool
    if component == 'native/last_resort/max_roi_pool':
        from .ops.last_resorts.regions import lower_max_roi_pool as ops_last_resorts_regions_lower_max_roi_pool
        return ops_last_resorts_regions_lower_max_roi_pool
    if component == 'native/last_resort/max_unpool':
        from .ops.last_resorts.pooling import lower_max_unpool as ops_last_resorts_pooling_lower_max_unpool
        return ops_last_resorts_pooling_lower_max_unpool
    if component == 'native/last_resort/mean_variance_normalization':
        from .ops.last_resorts.normalization import lower_mean_variance_normalization as ops_last_resorts_normalization_lower_mean_variance_normalization
        return ops_last_resorts_normalization_lower_mean_variance_normalization
    if component == 'native/last_resort/mel_weight_matrix':
        from .ops.last_resorts.spectra import lower_mel_weight_matrix as ops_last_resorts_spectra_lower_mel_weight_matrix
        return ops_last_resorts_spectra_lower_mel_weight_matrix
    if component == 'native/last_resort/move_blocks':
        from .ops.last_resorts.indexing import lower_block_move as ops_last_resorts_indexing_lower_block_move
        return ops_last_resorts_indexing_lower_block_move
    if component == 'native/last_resort/multinomial':
        from .ops.last_resorts.sampling import MultinomialLowering as ops_last_resorts_sampling_MultinomialLowering
        return ops_last_resorts_sampling_MultinomialLowering
    if component == 'native/last_resort/non_max_suppression':
        from .ops.last_resorts.searches import SuppressionLowering as ops_last_resorts_searches_SuppressionLowering
        return ops_last_resorts_searches_SuppressionLowering
    if component == 'native/last_resort/non_zero':
        from .ops.last_resorts.searches import NonZeroLowering as ops_last_resorts_searches_NonZeroLowering
        return ops_last_resorts_searches_NonZeroLowering
    if component == 'native/last_resort/one_hot':
        from .ops.last_resorts.indexing import lower_one_hot as ops_last_resorts_indexing_lower_one_hot
        return ops_last_resorts_indexing_lower_one_hot
    if component == 'native/last_resort/pack':
        from .ops.last_resorts.quantization import lower_pack as ops_last_resorts_quantization_lower_pack
        return ops_last_resorts_quantization_lower_pack
    if component == 'native/last_resort/place_of_extreme':
        from .ops.last_resorts.reductions import lower_place_of_extreme as ops_last_resorts_reductions_lower_place_of_extreme
        return ops_last_resorts_reductions_lower_place_of_extreme
    if component == 'native/last_resort/power':
        from .ops.last_resorts.elementwise import lower_power as ops_last_resorts_elementwise_lower_power
        return ops_last_resorts_elementwise_lower_power
    if component == 'native/last_resort/quantize':
        from .ops.last_resorts.quantization import AnyQuantizeLowering as ops_last_resorts_quantization_AnyQuantizeLowering
        return ops_last_resorts_quantization_AnyQuantizeLowering
    if component == 'native/last_resort/quantized_embed_layer_normalization':
        from .ops.last_resorts.contrib import lower_quantized_embed_layer_normalization as ops_last_resorts_contrib_lower_quantized_embed_layer_normalization
        return ops_last_resorts_contrib_lower_quantized_embed_layer_normalization
    if component == 'native/last_resort/random_normal':
        from .ops.last_resorts.sampling import NormalLowering as ops_last_resorts_sampling_NormalLowering
        return ops_last_resorts_sampling_NormalLowering
    if component == 'native/last_resort/random_uniform':
        from .ops.last_resorts.sampling import UniformLowering as ops_last_resorts_sampling_UniformLowering
        return ops_last_resorts_sampling_UniformLowering
    if component == 'native/last_resort/range':
        from .ops.last_resorts.indexing import lower_any_range as ops_last_resorts_indexing_lower_any_range
        return ops_last_resorts_indexing_lower_any_range
    if component == 'native/last_resort/rare_activation':
        from .ops.last_resorts.elementwise import lower_rare_activation as ops_last_resorts_elementwise_lower_rare_activation
        return ops_last_resorts_elementwise_lower_rare_activation
    if component == 'native/last_resort/rare_function':
        from .ops.last_resorts.elementwise import lower_rare_function as ops_last_resorts_elementwise_lower_rare_function
        return ops_last_resorts_elementwise_lower_rare_function
    if component == 'native/last_resort/recurrence':
        from .ops.last_resorts.recurrent import UnrolledRecurrenceLowering as ops_last_resorts_recurrent_UnrolledRecurrenceLowering
        return ops_last_resorts_recurrent_UnrolledRecurrenceLowering
    if component == 'native/last_resort/reduction':
        from .ops.last_resorts.reductions import lower_reduction as ops_last_resorts_reductions_lower_reduction
        return ops_last_resorts_reductions_lower_reduction
    if component == 'native/last_resort/resize':
        from .ops.last_resorts.resize import AnyResizeLowering as ops_last_resorts_resize_AnyResizeLowering
        return ops_last_resorts_resize_AnyResizeLowering
    if component == 'native/last_resort/reverse_sequence':
        from .ops.last_resorts.indexing import lower_reverse_sequence as ops_last_resorts_indexing_lower_reverse_sequence
        return ops_last_resorts_indexing_lower_reverse_sequence
    if component == 'native/last_resort/roi_align':
        from .ops.last_resorts.regions import lower_roi_align as ops_last_resorts_regions_lower_roi_align
        return ops_last_resorts_regions_lower_roi_align
    if component == 'native/last_resort/running_total':
        from .ops.last_resorts.reductions import lower_running_total as ops_last_resorts_reductions_lower_running_total
        return ops_last_resorts_reductions_lower_running_total
    if component == 'native/last_resort/scatter':
        from .ops.last_resorts.indexing import lower_scatter as ops_last_resorts_indexing_lower_scatter
        return ops_last_resorts_indexing_lower_scatter
    if component == 'native/last_resort/shrink':
        from .ops.last_resorts.elementwise import lower_shrink as ops_last_resorts_elementwise_lower_shrink
        return ops_last_resorts_elementwise_lower_shrink
    if component == 'native/last_resort/softmax':
        from .ops.last_resorts.reductions import lower_double_softmax as ops_last_resorts_reductions_lower_double_softmax
        return ops_last_resorts_reductions_lower_double_softmax
    if component == 'native/last_resort/stft':
        from .ops.last_resorts.spectra import lower_stft as ops_last_resorts_spectra_lower_stft
        return ops_last_resorts_spectra_lower_stft
    if component == 'native/last_resort/summing_pool':
        from .ops.last_resorts.pooling import lower_summing_pool as ops_last_resorts_pooling_lower_summing_pool
        return ops_last_resorts_pooling_lower_summing_pool
    if component == 'native/last_resort/tensor_scatter':
        from .ops.last_resorts.indexing import lower_tensor_scatter as ops_last_resorts_indexing_lower_tensor_scatter
        return ops_last_resorts_indexing_lower_tensor_scatter
    if component == 'native/last_resort/top_k':
        from .ops.last_resorts.reductions import lower_any_top_k as ops_last_resorts_reductions_lower_any_top_k
        return ops_last_resorts_reductions_lower_any_top_k
    if component == 'native/last_resort/transposed_convolution':
        from .ops.last_resorts.convolutions import lower_any_conv_transpose as ops_last_resorts_convolutions_lower_any_conv_transpose
        return ops_last_resorts_convolutions_lower_any_conv_transpose
    if component == 'native/last_resort/unpack':
        from .ops.last_resorts.quantization import lower_unpack as ops_last_resorts_quantization_lower_unpack
        return ops_last_resorts_quantization_lower_unpack
    if component == 'native/last_resort/unsigned_arithmetic':
        from .ops.last_resorts.elementwise import lower_unsigned_arithmetic as ops_last_resorts_elementwise_lower_unsigned_arithmetic
        return ops_last_resorts_elementwise_lower_unsigned_arithmetic
    if component == 'native/last_resort/volume_convolution':
        from .ops.last_resorts.convolutions import VolumeConvolutionLowering as ops_last_resorts_convolutions_VolumeConvolutionLowering
        return ops_last_resorts_convolutions_VolumeConvolutionLowering
    if component == 'native/last_resort/window_function':
        from .ops.last_resorts.spectra import lower_window_function as ops_last_resorts_spectra_lower_window_function
        return ops_last_resorts_spectra_lower_window_function
    if component == 'native/lowers/BatchNormalization':
        from .ops.channel_normalization import BatchNormalizationLowering as ops_channel_normalization_BatchNormalizationLowering
        return ops_channel_normalization_BatchNormalizationLowering
    if component == 'native/lowers/Branching':
        from .providers.native.branches import Branching as providers_native_branches_Branching
        return providers_native_branches_Branching
    if component == 'native/lowers/BytePool':
        from .ops.integer_codes import BytePoolLowering as ops_integer_codes_BytePoolLowering
        return ops_integer_codes_BytePoolLowering
    if component == 'native/lowers/CDist':
        from .ops.contrib.distances import CDistLowering as ops_contrib_distances_CDistLowering
        return ops_contrib_distances_CDistLowering
    if component == 'native/lowers/Cast':
        from .ops.casts import CastLowering as ops_casts_CastLowering
        return ops_casts_CastLowering
    if component == 'native/lowers/ConstantOfShape':
        from .ops.creation import ConstantOfShapeLowering as ops_creation_ConstantOfShapeLowering
        return ops_creation_ConstantOfShapeLowering
    if component == 'native/lowers/Convolution':
        from .ops.convolution import ConvolutionLowering as ops_convolution_ConvolutionLowering
        return ops_convolution_ConvolutionLowering
    if component == 'native/lowers/Dequantize':
        from .ops.quantization import DequantizeLowering as ops_quantization_DequantizeLowering
        return ops_quantization_DequantizeLowering
    if component == 'native/lowers/DynamicProduct':
        from .ops.integer_matmul import DynamicQuantizeMatMulLowering as ops_integer_matmul_DynamicQuantizeMatMulLowering
        return ops_integer_matmul_DynamicQuantizeMatMulLowering
    if component == 'native/lowers/EncoderLayer':
        from .tuning.candidates.encoder import EncoderLayerLowering as tuning_candidates_encoder_EncoderLayerLowering
        return tuning_candidates_encoder_EncoderLayerLowering
    if component == 'native/lowers/GatherBlockQuantized':
        from .ops.contrib.block_gather import GatherBlockQuantizedLowering as ops_contrib_block_gather_GatherBlockQuantizedLowering
        return ops_contrib_block_gather_GatherBlockQuantizedLowering
    if component == 'native/lowers/Gemm':
        from .ops.linear_algebra import GemmLowering as ops_linear_algebra_GemmLowering
        return ops_linear_algebra_GemmLowering
    if component == 'native/lowers/GroupNormalization':
        from .ops.channel_normalization import GroupNormalizationLowering as ops_channel_normalization_GroupNormalizationLowering
        return ops_channel_normalization_GroupNormalizationLowering
    if component == 'native/lowers/GroupQueryAttention':
        from .ops.contrib.group_query_attention import GroupQueryAttentionLowering as ops_contrib_group_query_attention_GroupQueryAttentionLowering
        return ops_contrib_group_query_attention_GroupQueryAttentionLowering
    if component == 'native/lowers/HalfCast':
        from .ops.casts import HalfCastLowering as ops_casts_HalfCastLowering
        return ops_casts_HalfCastLowering
    if component == 'native/lowers/Imputer':
        from .ops.ml.features import ImputerLowering as ops_ml_features_ImputerLowering
        return ops_ml_features_ImputerLowering
    if component == 'native/lowers/IntegerConvolution':
        from .ops.integer_convolution import ByteConvolutionLowering as ops_integer_convolution_ByteConvolutionLowering
        return ops_integer_convolution_ByteConvolutionLowering
    if component == 'native/lowers/IntegerDepthwise':
        from .ops.integer_convolution import ByteDepthwiseLowering as ops_integer_convolution_ByteDepthwiseLowering
        return ops_integer_convolution_ByteDepthwiseLowering
    if component == 'native/lowers/IntegerProduct':
        from .ops.integer_matmul import MatMulIntegerLowering as ops_integer_matmul_MatMulIntegerLowering
        return ops_integer_matmul_MatMulIntegerLowering
    if component == 'native/lowers/LabelEncoder':
        from .ops.ml.encoders import LabelEncoderLowering as ops_ml_encoders_LabelEncoderLowering
        return ops_ml_encoders_LabelEncoderLowering
    if component == 'native/lowers/LastRunningTotal':
        from .ops.reductions import ScanReductionLowering as ops_reductions_ScanReductionLowering
        return ops_reductions_ScanReductionLowering
    if component == 'native/lowers/LayerNormalization':
        from .ops.normalization import LayerNormalizationLowering as ops_normalization_LayerNormalizationLowering
        return ops_normalization_LayerNormalizationLowering
    if component == 'native/lowers/LinearClassifier':
        from .ops.ml.linear_models import LinearClassifierLowering as ops_ml_linear_models_LinearClassifierLowering
        return ops_ml_linear_models_LinearClassifierLowering
    if component == 'native/lowers/LinearRegressor':
        from .ops.ml.linear_models import LinearRegressorLowering as ops_ml_linear_models_LinearRegressorLowering
        return ops_ml_linear_models_LinearRegressorLowering
    if component == 'native/lowers/MatMul':
        from .ops.linear_algebra import MatMulLowering as ops_linear_algebra_MatMulLowering
        return ops_linear_algebra_MatMulLowering
    if component == 'native/lowers/MatMulNBits':
        from .ops.contrib.block_quantized import MatMulNBitsLowering as ops_contrib_block_quantized_MatMulNBitsLowering
        return ops_contrib_block_quantized_MatMulNBitsLowering
    if component == 'native/lowers/MatMulNBitsInt8':
        from .ops.contrib.block_quantized import MatMulNBitsInt8Lowering as ops_contrib_block_quantized_MatMulNBitsInt8Lowering
        return ops_contrib_block_quantized_MatMulNBitsInt8Lowering
    if component == 'native/lowers/MultiHeadAttention':
        from .ops.contrib.multi_head_attention import MultiHeadAttentionLowering as ops_contrib_multi_head_attention_MultiHeadAttentionLowering
        return ops_contrib_multi_head_attention_MultiHeadAttentionLowering
    if component == 'native/lowers/Normalizer':
        from .ops.ml.features import NormalizerLowering as ops_ml_features_NormalizerLowering
        return ops_ml_features_NormalizerLowering
    if component == 'native/lowers/OneHotEncoder':
        from .ops.ml.encoders import OneHotEncoderLowering as ops_ml_encoders_OneHotEncoderLowering
        return ops_ml_encoders_OneHotEncoderLowering
    if component == 'native/lowers/Pool':
        from .ops.pooling import PoolLowering as ops_pooling_PoolLowering
        return ops_pooling_PoolLowering
    if component == 'native/lowers/Quantize':
        from .ops.quantization import QuantizeLowering as ops_quantization_QuantizeLowering
        return ops_quantization_QuantizeLowering
    if component == 'native/lowers/QuantizedActivation':
        from .ops.contrib.qlinear import ActivationLowering as ops_contrib_qlinear_ActivationLowering
        return ops_contrib_qlinear_ActivationLowering
    if component == 'native/lowers/QuantizedAveragePool':
        from .ops.contrib.qlinear import AveragePoolLowering as ops_contrib_qlinear_AveragePoolLowering
        return ops_contrib_qlinear_AveragePoolLowering
    if component == 'native/lowers/QuantizedGemm':
        from .ops.integer_matmul import QGemmLowering as ops_integer_matmul_QGemmLowering
        return ops_integer_matmul_QGemmLowering
    if component == 'native/lowers/QuantizedMean':
        from .ops.contrib.qlinear import MeanLowering as ops_contrib_qlinear_MeanLowering
        return ops_contrib_qlinear_MeanLowering
    if component == 'native/lowers/QuantizedRecurrence':
        from .ops.contrib.quantized_lstm import DynamicQuantizeLSTMLowering as ops_contrib_quantized_lstm_DynamicQuantizeLSTMLowering
        return ops_contrib_quantized_lstm_DynamicQuantizeLSTMLowering
    if component == 'native/lowers/QuantizedSoftmax':
        from .ops.contrib.qlinear import QLinearSoftmaxLowering as ops_contrib_qlinear_QLinearSoftmaxLowering
        return ops_contrib_qlinear_QLinearSoftmaxLowering
    if component == 'native/lowers/Recurrence':
        from .ops.recurrent import RecurrenceLowering as ops_recurrent_RecurrenceLowering
        return ops_recurrent_RecurrenceLowering
    if component == 'native/lowers/Reduction':
        from .ops.reductions import ReductionLowering as ops_reductions_ReductionLowering
        return ops_reductions_ReductionLowering
    if component == 'native/lowers/RequantizedConvolution':
        from .ops.integer_convolution import ByteConvolutionLowering as ops_integer_convolution_ByteConvolutionLowering
        return ops_integer_convolution_ByteConvolutionLowering
    if component == 'native/lowers/RequantizedDepthwise':
        from .ops.integer_convolution import ByteDepthwiseLowering as ops_integer_convolution_ByteDepthwiseLowering
        return ops_integer_convolution_ByteDepthwiseLowering
    if component == 'native/lowers/RequantizedProduct':
        from .ops.integer_matmul import QLinearMatMulLowering as ops_integer_matmul_QLinearMatMulLowering
        return ops_integer_matmul_QLinearMatMulLowering
    if component == 'native/lowers/Resize':
        from .ops.resize import ResizeLowering as ops_resize_ResizeLowering
        return ops_resize_ResizeLowering
    if component == 'native/lowers/SVMClassifier':
        from .ops.ml.svm_lowerings import SVMClassifierLowering as ops_ml_svm_lowerings_SVMClassifierLowering
        return ops_ml_svm_lowerings_SVMClassifierLowering
    if component == 'native/lowers/SVMRegressor':
        from .ops.ml.svm_lowerings import SVMRegressorLowering as ops_ml_svm_lowerings_SVMRegressorLowering
        return ops_ml_svm_lowerings_SVMRegressorLowering
    if component == 'native/lowers/ScaledConvolution':
        from .ops.integer_convolution import ByteConvolutionLowering as ops_integer_convolution_ByteConvolutionLowering
        return ops_integer_convolution_ByteConvolutionLowering
    if component == 'native/lowers/ScaledDepthwise':
        from .ops.integer_convolution import ByteDepthwiseLowering as ops_integer_convolution_ByteDepthwiseLowering
        return ops_integer_convolution_ByteDepthwiseLowering
    if component == 'native/lowers/ScaledMatMul':
        from .ops.contrib.fused import FusedMatMulLowering as ops_contrib_fused_FusedMatMulLowering
        return ops_contrib_fused_FusedMatMulLowering
    if component == 'native/lowers/ScaledProduct':
        from .ops.integer_matmul import MatMulIntegerToFloatLowering as ops_integer_matmul_MatMulIntegerToFloatLowering
        return ops_integer_matmul_MatMulIntegerToFloatLowering
    if component == 'native/lowers/Scaler':
        from .ops.ml.features import ScalerLowering as ops_ml_features_ScalerLowering
        return ops_ml_features_ScalerLowering
    if component == 'native/lowers/Scatter':
        from .ops.scatter import ScatterLowering as ops_scatter_ScatterLowering
        return ops_scatter_ScatterLowering
    if component == 'native/lowers/SelfAttention':
        from .ops.contrib.attention import SelfAttentionLowering as ops_contrib_attention_SelfAttentionLowering
        return ops_contrib_attention_SelfAttentionLowering
    if component == 'native/lowers/SkipNormalization':
        from .ops.contrib.normalization import SkipNormalizationLowering as ops_contrib_normalization_SkipNormalizationLowering
        return ops_contrib_normalization_SkipNormalizationLowering
    if component == 'native/lowers/SparseDynamicProduct':
        from .tuning.candidates.sparse_products import SparseDynamicProduct as tuning_candidates_sparse_products_SparseDynamicProduct
        return tuning_candidates_sparse_products_SparseDynamicProduct
    if component == 'native/lowers/SparseIntegerProduct':
        from .tuning.candidates.sparse_products import SparseIntegerProduct as tuning_candidates_sparse_products_SparseIntegerProduct
        return tuning_candidates_sparse_products_SparseIntegerProduct
    if component == 'native/lowers/SparseScaledProduct':
        from .tuning.candidates.sparse_products import SparseScaledProduct as tuning_candidates_sparse_products_SparseScaledProduct
        return tuning_candidates_sparse_products_SparseScaledProduct
    if component == 'native/lowers/StandardAttention':
        from .ops.attention import AttentionLowering as ops_attention_AttentionLowering
        return ops_attention_AttentionLowering
    if component == 'native/lowers/TransposedConvolution':
        from .ops.transposed_convolution import TransposedConvolutionLowering as ops_transposed_convolution_TransposedConvolutionLowering
        return ops_transposed_convolution_TransposedConvolutionLowering
    if component == 'native/lowers/TreeClassifier':
        from .ops.ml.tree_lowerings import TreeClassifier as ops_ml_tree_lowerings_TreeClassifier
        return ops_ml_tree_lowerings_TreeClassifier
    if component == 'native/lowers/TreeRegressor':
        from .ops.ml.tree_lowerings import TreeRegressor as ops_ml_tree_lowerings_TreeRegressor
        return ops_ml_tree_lowerings_TreeRegressor
    if component == 'native/lowers/Trees':
        from .ops.ml.tree_lowerings import Trees as ops_ml_tree_lowerings_Trees
        return ops_ml_tree_lowerings_Trees
    if component == 'native/lowers/array_feature_extractor':
        from .ops.ml.features import lower_array_feature_extractor as ops_ml_features_lower_array_feature_extractor
        return ops_ml_features_lower_array_feature_extractor
    if component == 'native/lowers/attention':
        from .ops.internal import AttentionLowering as ops_internal_AttentionLowering
        return ops_internal_AttentionLowering
    if component == 'native/lowers/binarizer':
        from .ops.ml.features import lower_binarizer as ops_ml_features_lower_binarizer
        return ops_ml_features_lower_binarizer
    if component == 'native/lowers/bitwise_logic':
        from .ops.logic import lower_bitwise_logic as ops_logic_lower_bitwise_logic
        return ops_logic_lower_bitwise_logic
    if component == 'native/lowers/change_sign':
        from .ops.arithmetic import lower_neg_or_abs as ops_arithmetic_lower_neg_or_abs
        return ops_arithmetic_lower_neg_or_abs
    if component == 'native/lowers/clip_integers':
        from .ops.arithmetic import lower_integer_clip as ops_arithmetic_lower_integer_clip
        return ops_arithmetic_lower_integer_clip
    if component == 'native/lowers/combine_codes':
        from .ops.contrib.qlinear import lower_binary as ops_contrib_qlinear_lower_binary
        return ops_contrib_qlinear_lower_binary
    if component == 'native/lowers/compare':
        from .ops.logic import lower_comparison as ops_logic_lower_comparison
        return ops_logic_lower_comparison
    if component == 'native/lowers/concat':
        from .ops.joining import lower_concat as ops_joining_lower_concat
        return ops_joining_lower_concat
    if component == 'native/lowers/concat_codes':
        from .ops.contrib.qlinear import lower_concat as ops_contrib_qlinear_lower_concat
        return ops_contrib_qlinear_lower_concat
    if component == 'native/lowers/contrib_rotary_embedding':
        from .ops.rotary import lower_contrib_rotary_embedding as ops_rotary_lower_contrib_rotary_embedding
        return ops_rotary_lower_contrib_rotary_embedding
    if component == 'native/lowers/crop':
        from .ops.experimental import lower_crop as ops_experimental_lower_crop
        return ops_experimental_lower_crop
    if component == 'native/lowers/expand':
        from .ops.layout import lower_expand as ops_layout_lower_expand
        return ops_layout_lower_expand
    if component == 'native/lowers/feature_vectorizer':
        from .ops.ml.features import lower_feature_vectorizer as ops_ml_features_lower_feature_vectorizer
        return ops_ml_features_lower_feature_vectorizer
    if component == 'native/lowers/flatten':
        from .ops.reshaping import lower_flatten as ops_reshaping_lower_flatten
        return ops_reshaping_lower_flatten
    if component == 'native/lowers/gather':
        from .ops.gather import lower_gather as ops_gather_lower_gather
        return ops_gather_lower_gather
    if component == 'native/lowers/gather_elements':
        from .ops.gather import lower_gather_elements as ops_gather_lower_gather_elements
        return ops_gather_lower_gather_elements
    if component == 'native/lowers/gather_tuples':
        from .ops.gather import lower_gather_nd as ops_gather_lower_gather_nd
        return ops_gather_lower_gather_nd
    if component == 'native/lowers/global_pool':
        from .ops.pooling import lower_global_pool as ops_pooling_lower_global_pool
        return ops_pooling_lower_global_pool
    if component == 'native/lowers/identity':
        from .ops.reshaping import lower_identity as ops_reshaping_lower_identity
        return ops_reshaping_lower_identity
    if component == 'native/lowers/image_scaler':
        from .ops.experimental import lower_image_scaler as ops_experimental_lower_image_scaler
        return ops_experimental_lower_image_scaler
    if component == 'native/lowers/integer_arithmetic':
        from .ops.arithmetic import lower_integer_arithmetic as ops_arithmetic_lower_integer_arithmetic
        return ops_arithmetic_lower_integer_arithmetic
    if component == 'native/lowers/invert':
        from .ops.logic import lower_not as ops_logic_lower_not
        return ops_logic_lower_not
    if component == 'native/lowers/is_nan':
        from .ops.logic import lower_is_nan as ops_logic_lower_is_nan
        return ops_logic_lower_is_nan
    if component == 'native/lowers/logic':
        from .ops.logic import lower_logic as ops_logic_lower_logic
        return ops_logic_lower_logic
    if component == 'native/lowers/lookup':
        from .ops.integer_codes import lower_lookup as ops_integer_codes_lower_lookup
        return ops_integer_codes_lower_lookup
    if component == 'native/lowers/modulo':
        from .ops.arithmetic import lower_mod as ops_arithmetic_lower_mod
        return ops_arithmetic_lower_mod
    if component == 'native/lowers/pad_axes':
        from .ops.padding import lower_pad as ops_padding_lower_pad
        return ops_padding_lower_pad
    if component == 'native/lowers/place_of_extreme':
        from .ops.ordering import lower_arg_reduction as ops_ordering_lower_arg_reduction
        return ops_ordering_lower_arg_reduction
    if component == 'native/lowers/quantize_dynamically':
        from .ops.quantization import lower_dynamic_quantize as ops_quantization_lower_dynamic_quantize
        return ops_quantization_lower_dynamic_quantize
    if component == 'native/lowers/quantized_attention':
        from .ops.contrib.attention import QuantizedAttentionLowering as ops_contrib_attention_QuantizedAttentionLowering
        return ops_contrib_attention_QuantizedAttentionLowering
    if component == 'native/lowers/range':
        from .ops.creation import lower_range as ops_creation_lower_range
        return ops_creation_lower_range
    if component == 'native/lowers/reshape_to':
        from .ops.reshaping import lower_reshape as ops_reshaping_lower_reshape
        return ops_reshaping_lower_reshape
    if component == 'native/lowers/rotary':
        from .ops.rotary import lower_rotary as ops_rotary_lower_rotary
        return ops_rotary_lower_rotary
    if component == 'native/lowers/rotary_embedding':
        from .ops.rotary import lower_rotary_embedding as ops_rotary_lower_rotary_embedding
        return ops_rotary_lower_rotary_embedding
    if component == 'native/lowers/running_sum':
        from .ops.cumulative import lower_cum_sum as ops_cumulative_lower_cum_sum
        return ops_cumulative_lower_cum_sum
    if component == 'native/lowers/slice':
        from .ops.slicing import lower_slice as ops_slicing_lower_slice
        return ops_slicing_lower_slice
    if component == 'native/lowers/softmax':
        from .ops.softmax import SoftmaxLowering as ops_softmax_SoftmaxLowering
        return ops_softmax_SoftmaxLowering
    if component == 'native/lowers/split':
        from .ops.joining import lower_split as ops_joining_lower_split
        return ops_joining_lower_split
    if component == 'native/lowers/squeeze':
        from .ops.reshaping import lower_squeeze as ops_reshaping_lower_squeeze
        return ops_reshaping_lower_squeeze
    if component == 'native/lowers/tile':
        from .ops.layout import lower_tile as ops_layout_lower_tile
        return ops_layout_lower_tile
    if component == 'native/lowers/top_k':
        from .ops.ordering import lower_top_k as ops_ordering_lower_top_k
        return ops_ordering_lower_top_k
    if component == 'native/lowers/transpose':
        from .ops.layout import lower_transpose as ops_layout_lower_transpose
        return ops_layout_lower_transpose
    if component == 'native/lowers/triangle':
        from .ops.slicing import lower_trilu as ops_slicing_lower_trilu
        return ops_slicing_lower_trilu
    if component == 'native/lowers/unsqueeze':
        from .ops.reshaping import lower_unsqueeze as ops_reshaping_lower_unsqueeze
        return ops_reshaping_lower_unsqueeze
    if component == 'native/lowers/where':
        from .ops.logic import lower_where as ops_logic_lower_where
        return ops_logic_lower_where
    if component == 'native/lowers/where_codes':
        from .ops.contrib.qlinear import lower_where as ops_contrib_qlinear_lower_where
        return ops_contrib_qlinear_lower_where
    if component == 'optimiser/graph':
        from .session.load import transform as session_load_transform
        return session_load_transform
    if component == 'optimiser/native':
        from .providers.native.evaluator import NativeEvaluator as providers_native_evaluator_NativeEvaluator
        return providers_native_evaluator_NativeEvaluator
    if component == 'optimiser/numpy':
        from .passes.evaluator import NumpyEvaluator as passes_evaluator_NumpyEvaluator
        return passes_evaluator_NumpyEvaluator
    if component == 'pass/capture_loop_invariants':
        from .passes.loops import capture_loop_invariants as passes_loops_capture_loop_invariants
        return passes_loops_capture_loop_invariants
    if component == 'pass/concatenate_codes':
        from .passes.qdq import concatenate_codes as passes_qdq_concatenate_codes
        return passes_qdq_concatenate_codes
    if component == 'pass/dequantize_after_picking':
        from .passes.qdq import dequantize_after_picking as passes_qdq_dequantize_after_picking
        return passes_qdq_dequantize_after_picking
    if component == 'pass/fix_reshape_target':
        from .passes.reshaping import fix_reshape_target as passes_reshaping_fix_reshape_target
        return passes_reshaping_fix_reshape_target
    if component == 'pass/fold_arithmetic_into_conv':
        from .passes.folding import fold_arithmetic_into_conv as passes_folding_fold_arithmetic_into_conv
        return passes_folding_fold_arithmetic_into_conv
    if component == 'pass/fold_batch_norm_into_conv':
        from .passes.folding import fold_batch_norm_into_conv as passes_folding_fold_batch_norm_into_conv
        return passes_folding_fold_batch_norm_into_conv
    if component == 'pass/fold_constants':
        from .passes.folding import fold_constants as passes_folding_fold_constants
        return passes_folding_fold_constants
    if component == 'pass/fold_known_dimensions':
        from .passes.reshaping import fold_known_dimensions as passes_reshaping_fold_known_dimensions
        return passes_reshaping_fold_known_dimensions
    if component == 'pass/fold_pad_into_window':
        from .passes.reshaping import fold_pad_into_window as passes_reshaping_fold_pad_into_window
        return passes_reshaping_fold_pad_into_window
    if component == 'pass/fold_scale_into_attention':
        from .passes.attention import fold_scale_into_attention as passes_attention_fold_scale_into_attention
        return passes_attention_fold_scale_into_attention
    if component == 'pass/fold_small_dequantization':
        from .passes.folding import fold_small_dequantization as passes_folding_fold_small_dequantization
        return passes_folding_fold_small_dequantization
    if component == 'pass/fold_transpose_into_gemm':
        from .passes.reshaping import fold_transpose_into_gemm as passes_reshaping_fold_transpose_into_gemm
        return passes_reshaping_fold_transpose_into_gemm
    if component == 'pass/fuse_attention':
        from .passes.attention import fuse_attention as passes_attention_fuse_attention
        return passes_attention_fuse_attention
    if component == 'pass/fuse_conv_activation':
        from .passes.activations import fuse_conv_activation as passes_activations_fuse_conv_activation
        return passes_activations_fuse_conv_activation
    if component == 'pass/fuse_dequantized_conv':
        from .passes.qdq import fuse_dequantized_conv as passes_qdq_fuse_dequantized_conv
        return passes_qdq_fuse_dequantized_conv
    if component == 'pass/fuse_dequantized_gemm':
        from .passes.qdq import fuse_dequantized_gemm as passes_qdq_fuse_dequantized_gemm
        return passes_qdq_fuse_dequantized_gemm
    if component == 'pass/fuse_dequantized_matmul':
        from .passes.qdq import fuse_dequantized_matmul as passes_qdq_fuse_dequantized_matmul
        return passes_qdq_fuse_dequantized_matmul
    if component == 'pass/fuse_dynamic_quantization':
        from .passes.quantization import fuse_dynamic_quantization as passes_quantization_fuse_dynamic_quantization
        return passes_quantization_fuse_dynamic_quantization
    if component == 'pass/fuse_encoder_layer':
        from .tuning.candidates.encoder_fusion import fuse_encoder_layer as tuning_candidates_encoder_fusion_fuse_encoder_layer
        return tuning_candidates_encoder_fusion_fuse_encoder_layer
    if component == 'pass/fuse_gelu':
        from .passes.activations import fuse_gelu as passes_activations_fuse_gelu
        return passes_activations_fuse_gelu
    if component == 'pass/fuse_gemm_activation':
        from .passes.activations import fuse_gemm_activation as passes_activations_fuse_gemm_activation
        return passes_activations_fuse_gemm_activation
    if component == 'pass/fuse_hard_sigmoid':
        from .passes.activations import fuse_hard_sigmoid as passes_activations_fuse_hard_sigmoid
        return passes_activations_fuse_hard_sigmoid
    if component == 'pass/fuse_hard_swish':
        from .passes.activations import fuse_hard_swish as passes_activations_fuse_hard_swish
        return passes_activations_fuse_hard_swish
    if component == 'pass/fuse_integer_conv':
        from .passes.quantization import fuse_integer_conv as passes_quantization_fuse_integer_conv
        return passes_quantization_fuse_integer_conv
    if component == 'pass/fuse_integer_matmul':
        from .passes.quantization import fuse_integer_matmul as passes_quantization_fuse_integer_matmul
        return passes_quantization_fuse_integer_matmul
    if component == 'pass/fuse_integer_matmul_bias':
        from .passes.quantization import fuse_integer_matmul_bias as passes_quantization_fuse_integer_matmul_bias
        return passes_quantization_fuse_integer_matmul_bias
    if component == 'pass/fuse_keras_layer_norm':
        from .passes.normalization import fuse_keras_layer_norm as passes_normalization_fuse_keras_layer_norm
        return passes_normalization_fuse_keras_layer_norm
    if component == 'pass/fuse_layer_norm':
        from .passes.normalization import fuse_layer_norm as passes_normalization_fuse_layer_norm
        return passes_normalization_fuse_layer_norm
    if component == 'pass/fuse_layer_norm_bias':
        from .passes.normalization import fuse_layer_norm_bias as passes_normalization_fuse_layer_norm_bias
        return passes_normalization_fuse_layer_norm_bias
    if component == 'pass/fuse_linear':
        from .passes.products import fuse_linear as passes_products_fuse_linear
        return passes_products_fuse_linear
    if component == 'pass/fuse_log_softmax':
        from .passes.softmax import fuse_log_softmax as passes_softmax_fuse_log_softmax
        return passes_softmax_fuse_log_softmax
    if component == 'pass/fuse_quantization_pair':
        from .passes.quantization import fuse_quantization_pair as passes_quantization_fuse_quantization_pair
        return passes_quantization_fuse_quantization_pair
    if component == 'pass/fuse_quantized_arithmetic':
        from .passes.qdq import fuse_quantized_arithmetic as passes_qdq_fuse_quantized_arithmetic
        return passes_qdq_fuse_quantized_arithmetic
    if component == 'pass/fuse_requantization':
        from .passes.qdq import fuse_requantization as passes_qdq_fuse_requantization
        return passes_qdq_fuse_requantization
    if component == 'pass/fuse_rotary':
        from .passes.attention import fuse_rotary as passes_attention_fuse_rotary
        return passes_attention_fuse_rotary
    if component == 'pass/fuse_softmax':
        from .passes.softmax import fuse_softmax as passes_softmax_fuse_softmax
        return passes_softmax_fuse_softmax
    if component == 'pass/fuse_swish':
        from .passes.activations import fuse_swish as passes_activations_fuse_swish
        return passes_activations_fuse_swish
    if component == 'pass/fuse_tanh_gelu':
        from .passes.activations import fuse_tanh_gelu as passes_activations_fuse_tanh_gelu
        return passes_activations_fuse_tanh_gelu
    if component == 'pass/hoist_loop_product':
        from .passes.loops import hoist_loop_product as passes_loops_hoist_loop_product
        return passes_loops_hoist_loop_product
    if component == 'pass/inline_constant_branch':
        from .passes.cleanup import inline_constant_branch as passes_cleanup_inline_constant_branch
        return passes_cleanup_inline_constant_branch
    if component == 'pass/look_up_one_hot':
        from .passes.lookups import look_up_one_hot as passes_lookups_look_up_one_hot
        return passes_lookups_look_up_one_hot
    if component == 'pass/measure_shared_heads':
        from .passes.attention import measure_shared_heads as passes_attention_measure_shared_heads
        return passes_attention_measure_shared_heads
    if component == 'pass/merge_common_subexpressions':
        from .passes.cleanup import merge_common_subexpressions as passes_cleanup_merge_common_subexpressions
        return passes_cleanup_merge_common_subexpressions
    if component == 'pass/merge_matmul_add':
        from .passes.products import merge_matmul_add as passes_products_merge_matmul_add
        return passes_products_merge_matmul_add
    if component == 'pass/merge_projections':
        from .tuning.candidates.projections import merge_projections as tuning_candidates_projections_merge_projections
        return tuning_candidates_projections_merge_projections
    if component == 'pass/merge_reshapes':
        from .passes.reshaping import merge_reshapes as passes_reshaping_merge_reshapes
        return passes_reshaping_merge_reshapes
    if component == 'pass/merge_transposes':
        from .passes.reshaping import merge_transposes as passes_reshaping_merge_transposes
        return passes_reshaping_merge_transposes
    if component == 'pass/number_categories':
        from .passes.categories import number_categories as passes_categories_number_categories
        return passes_categories_number_categories
    if component == 'pass/number_class_labels':
        from .passes.categories import number_class_labels as passes_categories_number_class_labels
        return passes_categories_number_class_labels
    if component == 'pass/quantize_before_clipping':
        from .passes.qdq import quantize_before_clipping as passes_qdq_quantize_before_clipping
        return passes_qdq_quantize_before_clipping
    if component == 'pass/quantize_before_moving':
        from .passes.qdq import quantize_before_moving as passes_qdq_quantize_before_moving
        return passes_qdq_quantize_before_moving
    if component == 'pass/remove_dead_code':
        from .passes.cleanup import remove_dead_code as passes_cleanup_remove_dead_code
        return passes_cleanup_remove_dead_code
    if component == 'pass/remove_identity':
        from .passes.cleanup import remove_identity as passes_cleanup_remove_identity
        return passes_cleanup_remove_identity
    if component == 'pass/remove_idle_movement':
        from .passes.reshaping import remove_idle_movement as passes_reshaping_remove_idle_movement
        return passes_reshaping_remove_idle_movement
    if component == 'pass/remove_requantization':
        from .passes.quantization import remove_requantization as passes_quantization_remove_requantization
        return passes_quantization_remove_requantization
    if component == 'pass/share_attention_heads':
        from .passes.attention import share_attention_heads as passes_attention_share_attention_heads
        return passes_attention_share_attention_heads
    if component == 'pass/tabulate_codes':
        from .passes.tables import tabulate_codes as passes_tables_tabulate_codes
        return passes_tables_tabulate_codes
    if component == 'pass/widen_float16':
        from .passes.precision import widen_float16 as passes_precision_widen_float16
        return passes_precision_widen_float16
    if component == 'plain/cast_map':
        from .ops.ml.maps import plain_cast_map as ops_ml_maps_plain_cast_map
        return ops_ml_maps_plain_cast_map
    if component == 'plain/category_mapper':
        from .ops.ml.encoders import PlainCategoryMapper as ops_ml_encoders_PlainCategoryMapper
        return ops_ml_encoders_PlainCategoryMapper
    if component == 'plain/concat_from_sequence':
        from .ops.sequences import plain_concat_from_sequence as ops_sequences_plain_concat_from_sequence
        return ops_sequences_plain_concat_from_sequence
    if component == 'plain/det':
        from .ops.last_resorts.products import plain_det as ops_last_resorts_products_plain_det
        return ops_last_resorts_products_plain_det
    if component == 'plain/dict_vectorizer':
        from .ops.ml.maps import PlainDictVectorizer as ops_ml_maps_PlainDictVectorizer
        return ops_ml_maps_PlainDictVectorizer
    if component == 'plain/label_encoder':
        from .ops.ml.encoders import PlainLabelEncoder as ops_ml_encoders_PlainLabelEncoder
        return ops_ml_encoders_PlainLabelEncoder
    if component == 'plain/loop':
        from .ops.plain_steps import plain_loop as ops_plain_steps_plain_loop
        return ops_plain_steps_plain_loop
    if component == 'plain/moved_strings':
        from .ops.numbered_strings import MovedStrings as ops_numbered_strings_MovedStrings
        return ops_numbered_strings_MovedStrings
    if component == 'plain/murmur_hash3':
        from .ops.contrib.hashing import plain_murmur_hash3 as ops_contrib_hashing_plain_murmur_hash3
        return ops_contrib_hashing_plain_murmur_hash3
    if component == 'plain/one_hot_encoder':
        from .ops.ml.encoders import PlainOneHotEncoder as ops_ml_encoders_PlainOneHotEncoder
        return ops_ml_encoders_PlainOneHotEncoder
    if component == 'plain/optional_has_element':
        from .ops.sequences import plain_optional_has_element as ops_sequences_plain_optional_has_element
        return ops_sequences_plain_optional_has_element
    if component == 'plain/regex_full_match':
        from .ops.strings import PlainRegexFullMatch as ops_strings_PlainRegexFullMatch
        return ops_strings_PlainRegexFullMatch
    if component == 'plain/scan':
        from .ops.plain_steps import plain_scan as ops_plain_steps_plain_scan
        return ops_plain_steps_plain_scan
    if component == 'plain/scan_batched':
        from .ops.plain_steps import plain_scan_batched as ops_plain_steps_plain_scan_batched
        return ops_plain_steps_plain_scan_batched
    if component == 'plain/sequence_length':
        from .ops.sequences import plain_sequence_length as ops_sequences_plain_sequence_length
        return ops_sequences_plain_sequence_length
    if component == 'plain/split_to_sequence':
        from .ops.sequences import plain_split_to_sequence as ops_sequences_plain_split_to_sequence
        return ops_sequences_plain_split_to_sequence
    if component == 'plain/string_cast':
        from .ops.string_casts import StringCast as ops_string_casts_StringCast
        return ops_string_casts_StringCast
    if component == 'plain/string_concat':
        from .ops.strings import plain_string_concat as ops_strings_plain_string_concat
        return ops_strings_plain_string_concat
    if component == 'plain/string_labels':
        from .ops.numbered_strings import StringLabels as ops_numbered_strings_StringLabels
        return ops_numbered_strings_StringLabels
    if component == 'plain/string_normalizer':
        from .ops.strings import PlainStringNormalizer as ops_strings_PlainStringNormalizer
        return ops_strings_PlainStringNormalizer
    if component == 'plain/string_split':
        from .ops.strings import plain_string_split as ops_strings_plain_string_split
        return ops_strings_plain_string_split
    if component == 'plain/tfidf':
        from .ops.text import PlainTfIdfVectorizer as ops_text_PlainTfIdfVectorizer
        return ops_text_PlainTfIdfVectorizer
    if component == 'plain/tokenizer':
        from .ops.text import PlainTokenizer as ops_text_PlainTokenizer
        return ops_text_PlainTokenizer
    if component == 'plain/unique':
        from .ops.last_resorts.indexing import plain_unique as ops_last_resorts_indexing_plain_unique
        return ops_last_resorts_indexing_plain_unique
    if component == 'provider/config_file':
        from .providers.config_file import read_config as providers_config_file_read_config
        return providers_config_file_read_config
    if component == 'provider/custom':
        from .providers.custom import CustomProvider as providers_custom_CustomProvider
        return providers_custom_CustomProvider
    if component == 'provider/driver':
        from .session.supervisor import load_supervised as session_supervisor_load_supervised
        return session_supervisor_load_supervised
    if component == 'provider/native':
        from .providers.native.provider import NativeProvider as providers_native_provider_NativeProvider
        return providers_native_provider_NativeProvider
    if component == 'provider/native_in_place':
        from .providers.native.in_place import InPlace as providers_native_in_place_InPlace
        return providers_native_in_place_InPlace
    if component == 'provider/native_shortcut':
        from .providers.native.shortcut import find_shortcut as providers_native_shortcut_find_shortcut
        return providers_native_shortcut_find_shortcut
    if component == 'provider/native_templates':
        from .providers.native.templates import Templates as providers_native_templates_Templates
        return providers_native_templates_Templates
    if component == 'provider/partition':
        from .providers.partition import Partition as providers_partition_Partition
        return providers_partition_Partition
    if component == 'provider/report':
        from .providers.report import write_report as providers_report_write_report
        return providers_report_write_report
    if component == 'session/reloader':
        from .session.request import Reloader as session_request_Reloader
        return session_request_Reloader
    if component == 'shape/arg_reduction':
        from .ops.ordering import infer_arg_reduction as ops_ordering_infer_arg_reduction
        return ops_ordering_infer_arg_reduction
    if component == 'shape/arithmetic':
        from .ops.shape_rules import infer_elementwise as ops_shape_rules_infer_elementwise
        return ops_shape_rules_infer_elementwise
    if component == 'shape/attention':
        from .ops.attention import infer_attention as ops_attention_infer_attention
        return ops_attention_infer_attention
    if component == 'shape/attention_core':
        from .ops.internal import infer_attention_core as ops_internal_infer_attention_core
        return ops_internal_infer_attention_core
    if component == 'shape/branches':
        from .engine.control_flow import infer_if as engine_control_flow_infer_if
        return engine_control_flow_infer_if
    if component == 'shape/cast':
        from .ops.casts import infer_cast as ops_casts_infer_cast
        return ops_casts_infer_cast
    if component == 'shape/cast_map':
        from .ops.ml.maps import infer_cast_map as ops_ml_maps_infer_cast_map
        return ops_ml_maps_infer_cast_map
    if component == 'shape/category_mapper':
        from .ops.ml.encoders import infer_category_mapper as ops_ml_encoders_infer_category_mapper
        return ops_ml_encoders_infer_category_mapper
    if component == 'shape/classifier':
        from .ops.ml.scores import infer_classifier as ops_ml_scores_infer_classifier
        return ops_ml_scores_infer_classifier
    if component == 'shape/combined_codes':
        from .ops.contrib.qlinear import infer_combined_codes as ops_contrib_qlinear_infer_combined_codes
        return ops_contrib_qlinear_infer_combined_codes
    if component == 'shape/comparison':
        from .ops.shape_rules import infer_comparison as ops_shape_rules_infer_comparison
        return ops_shape_rules_infer_comparison
    if component == 'shape/concat':
        from .ops.joining import infer_concat as ops_joining_infer_concat
        return ops_joining_infer_concat
    if component == 'shape/constant_of_shape':
        from .ops.creation import infer_constant_of_shape as ops_creation_infer_constant_of_shape
        return ops_creation_infer_constant_of_shape
    if component == 'shape/container':
        from .ops.sequences import infer_container as ops_sequences_infer_container
        return ops_sequences_infer_container
    if component == 'shape/conv':
        from .ops.convolution import infer_conv as ops_convolution_infer_conv
        return ops_convolution_infer_conv
    if component == 'shape/conv_transpose':
        from .ops.transposed_convolution import infer_conv_transpose as ops_transposed_convolution_infer_conv_transpose
        return ops_transposed_convolution_infer_conv_transpose
    if component == 'shape/dequantize':
        from .ops.quantization import infer_dequantize as ops_quantization_infer_dequantize
        return ops_quantization_infer_dequantize
    if component == 'shape/dequantize_packed':
        from .ops.gguf import infer_dequantize_packed as ops_gguf_infer_dequantize_packed
        return ops_gguf_infer_dequantize_packed
    if component == 'shape/dict_vectorizer':
        from .ops.ml.maps import infer_dict_vectorizer as ops_ml_maps_infer_dict_vectorizer
        return ops_ml_maps_infer_dict_vectorizer
    if component == 'shape/dynamic_quantize':
        from .ops.quantization import infer_dynamic_quantize as ops_quantization_infer_dynamic_quantize
        return ops_quantization_infer_dynamic_quantize
    if component == 'shape/element':
        from .ops.sequences import infer_element as ops_sequences_infer_element
        return ops_sequences_infer_element
    if component == 'shape/embed_layer_norm':
        from .ops.contrib.normalization import infer_embed_layer_norm as ops_contrib_normalization_infer_embed_layer_norm
        return ops_contrib_normalization_infer_embed_layer_norm
    if component == 'shape/encoder_layer':
        from .tuning.candidates.encoder import infer_encoder_layer as tuning_candidates_encoder_infer_encoder_layer
        return tuning_candidates_encoder_infer_encoder_layer
    if component == 'shape/expand':
        from .ops.layout import infer_expand as ops_layout_infer_expand
        return ops_layout_infer_expand
    if component == 'shape/extracted_features':
        from .ops.ml.features import infer_extracted_features as ops_ml_features_infer_extracted_features
        return ops_ml_features_infer_extracted_features
    if component == 'shape/feature_vectorizer':
        from .ops.ml.features import infer_feature_vectorizer as ops_ml_features_infer_feature_vectorizer
        return ops_ml_features_infer_feature_vectorizer
    if component == 'shape/flatten':
        from .ops.reshaping import infer_flatten as ops_reshaping_infer_flatten
        return ops_reshaping_infer_flatten
    if component == 'shape/from_sequence':
        from .ops.sequences import infer_from_sequence as ops_sequences_infer_from_sequence
        return ops_sequences_infer_from_sequence
    if component == 'shape/gated':
        from .ops.activations import infer_gated as ops_activations_infer_gated
        return ops_activations_infer_gated
    if component == 'shape/gather':
        from .ops.gather import infer_gather as ops_gather_infer_gather
        return ops_gather_infer_gather
    if component == 'shape/gather_elements':
        from .ops.gather import infer_gather_elements as ops_gather_infer_gather_elements
        return ops_gather_infer_gather_elements
    if component == 'shape/gather_nd':
        from .ops.gather import infer_gather_nd as ops_gather_infer_gather_nd
        return ops_gather_infer_gather_nd
    if component == 'shape/gemm':
        from .ops.linear_algebra import infer_gemm as ops_linear_algebra_infer_gemm
        return ops_linear_algebra_infer_gemm
    if component == 'shape/generated_like':
        from .ops.shape_rules import infer_generated_like as ops_shape_rules_infer_generated_like
        return ops_shape_rules_infer_generated_like
    if component == 'shape/global_pool':
        from .ops.pooling import infer_global_pool as ops_pooling_infer_global_pool
        return ops_pooling_infer_global_pool
    if component == 'shape/has_element':
        from .ops.sequences import infer_has_element as ops_sequences_infer_has_element
        return ops_sequences_infer_has_element
    if component == 'shape/hash':
        from .ops.contrib.hashing import infer_hash as ops_contrib_hashing_infer_hash
        return ops_contrib_hashing_infer_hash
    if component == 'shape/image':
        from .ops.images import infer_image as ops_images_infer_image
        return ops_images_infer_image
    if component == 'shape/imputer':
        from .ops.ml.features import infer_imputer as ops_ml_features_infer_imputer
        return ops_ml_features_infer_imputer
    if component == 'shape/label_encoder':
        from .ops.ml.encoders import infer_label_encoder as ops_ml_encoders_infer_label_encoder
        return ops_ml_encoders_infer_label_encoder
    if component == 'shape/linear_attention':
        from .ops.linear_attention import infer_linear_attention as ops_linear_attention_infer_linear_attention
        return ops_linear_attention_infer_linear_attention
    if component == 'shape/lookup':
        from .ops.integer_codes import infer_lookup as ops_integer_codes_infer_lookup
        return ops_integer_codes_infer_lookup
    if component == 'shape/loop':
        from .engine.control_flow import infer_loop as engine_control_flow_infer_loop
        return engine_control_flow_infer_loop
    if component == 'shape/matmul':
        from .ops.linear_algebra import infer_matmul as ops_linear_algebra_infer_matmul
        return ops_linear_algebra_infer_matmul
    if component == 'shape/mel_weights':
        from .ops.spectra import infer_mel_weights as ops_spectra_infer_mel_weights
        return ops_spectra_infer_mel_weights
    if component == 'shape/merged_codes':
        from .ops.contrib.qlinear import infer_merged_codes as ops_contrib_qlinear_infer_merged_codes
        return ops_contrib_qlinear_infer_merged_codes
    if component == 'shape/multi_head_attention':
        from .ops.contrib.multi_head_attention import infer_multi_head_attention as ops_contrib_multi_head_attention_infer_multi_head_attention
        return ops_contrib_multi_head_attention_infer_multi_head_attention
    if component == 'shape/multinomial':
        from .ops.sampling import infer_multinomial as ops_sampling_infer_multinomial
        return ops_sampling_infer_multinomial
    if component == 'shape/non_zero':
        from .ops.gather import infer_non_zero as ops_gather_infer_non_zero
        return ops_gather_infer_non_zero
    if component == 'shape/normalizer':
        from .ops.ml.features import infer_normalizer as ops_ml_features_infer_normalizer
        return ops_ml_features_infer_normalizer
    if component == 'shape/one_hot':
        from .ops.creation import infer_one_hot as ops_creation_infer_one_hot
        return ops_creation_infer_one_hot
    if component == 'shape/one_hot_encoder':
        from .ops.ml.encoders import infer_one_hot_encoder as ops_ml_encoders_infer_one_hot_encoder
        return ops_ml_encoders_infer_one_hot_encoder
    if component == 'shape/optional':
        from .ops.sequences import infer_optional as ops_sequences_infer_optional
        return ops_sequences_infer_optional
    if component == 'shape/packed_gather':
        from .ops.contrib.block_gather import infer_packed_gather as ops_contrib_block_gather_infer_packed_gather
        return ops_contrib_block_gather_infer_packed_gather
    if component == 'shape/packed_matmul':
        from .ops.contrib.block_quantized import infer_packed_matmul as ops_contrib_block_quantized_infer_packed_matmul
        return ops_contrib_block_quantized_infer_packed_matmul
    if component == 'shape/packing':
        from .ops.packing import infer_packing as ops_packing_infer_packing
        return ops_packing_infer_packing
    if component == 'shape/pad':
        from .ops.padding import infer_pad as ops_padding_infer_pad
        return ops_padding_infer_pad
    if component == 'shape/pool':
        from .ops.pooling import infer_pool as ops_pooling_infer_pool
        return ops_pooling_infer_pool
    if component == 'shape/quantize':
        from .ops.quantization import infer_quantize as ops_quantization_infer_quantize
        return ops_quantization_infer_quantize
    if component == 'shape/quantized_attention':
        from .ops.contrib.attention import infer_quantized_attention as ops_contrib_attention_infer_quantized_attention
        return ops_contrib_attention_infer_quantized_attention
    if component == 'shape/quantized_conv':
        from .ops.integer_convolution import infer_quantized_conv as ops_integer_convolution_infer_quantized_conv
        return ops_integer_convolution_infer_quantized_conv
    if component == 'shape/quantized_gemm':
        from .ops.integer_matmul import infer_quantized_gemm as ops_integer_matmul_infer_quantized_gemm
        return ops_integer_matmul_infer_quantized_gemm
    if component == 'shape/quantized_lstm':
        from .ops.contrib.quantized_lstm import infer_quantized_lstm as ops_contrib_quantized_lstm_infer_quantized_lstm
        return ops_contrib_quantized_lstm_infer_quantized_lstm
    if component == 'shape/quantized_matmul':
        from .ops.integer_matmul import infer_quantized_matmul as ops_integer_matmul_infer_quantized_matmul
        return ops_integer_matmul_infer_quantized_matmul
    if component == 'shape/random_of_shape':
        from .ops.sampling import infer_random_of_shape as ops_sampling_infer_random_of_shape
        return ops_sampling_infer_random_of_shape
    if component == 'shape/range_of':
        from .ops.creation import infer_range as ops_creation_infer_range
        return ops_creation_infer_range
    if component == 'shape/recurrent':
        from .ops.recurrent import infer_recurrent as ops_recurrent_infer_recurrent
        return ops_recurrent_infer_recurrent
    if component == 'shape/reduction':
        from .ops.reductions import infer_reduction as ops_reductions_infer_reduction
        return ops_reductions_infer_reduction
    if component == 'shape/reshape':
        from .ops.reshaping import infer_reshape as ops_reshaping_infer_reshape
        return ops_reshaping_infer_reshape
    if component == 'shape/resize':
        from .ops.resize import infer_resize as ops_resize_infer_resize
        return ops_resize_infer_resize
    if component == 'shape/rotary':
        from .ops.rotary import infer_rotary as ops_rotary_infer_rotary
        return ops_rotary_infer_rotary
    if component == 'shape/same_dtype':
        from .ops.shape_rules import same_dtype as ops_shape_rules_same_dtype
        return ops_shape_rules_same_dtype
    if component == 'shape/same_dtypes':
        from .ops.shape_rules import same_dtypes as ops_shape_rules_same_dtypes
        return ops_shape_rules_same_dtypes
    if component == 'shape/same_rank':
        from .ops.shape_rules import same_rank as ops_shape_rules_same_rank
        return ops_shape_rules_same_rank
    if component == 'shape/same_shape':
        from .ops.shape_rules import same_shape as ops_shape_rules_same_shape
        return ops_shape_rules_same_shape
    if component == 'shape/scaled_matmul':
        from .ops.integer_matmul import infer_scaled_matmul as ops_integer_matmul_infer_scaled_matmul
        return ops_integer_matmul_infer_scaled_matmul
    if component == 'shape/scaler':
        from .ops.ml.features import infer_scaler as ops_ml_features_infer_scaler
        return ops_ml_features_infer_scaler
    if component == 'shape/scan':
        from .engine.control_flow import infer_scan as engine_control_flow_infer_scan
        return engine_control_flow_infer_scan
    if component == 'shape/scores':
        from .ops.ml.scores import infer_scores as ops_ml_scores_infer_scores
        return ops_ml_scores_infer_scores
    if component == 'shape/selected_boxes':
        from .ops.detection import infer_selected_boxes as ops_detection_infer_selected_boxes
        return ops_detection_infer_selected_boxes
    if component == 'shape/sequence':
        from .ops.sequences import infer_sequence as ops_sequences_infer_sequence
        return ops_sequences_infer_sequence
    if component == 'shape/sequence_length':
        from .ops.sequences import infer_sequence_length as ops_sequences_infer_sequence_length
        return ops_sequences_infer_sequence_length
    if component == 'shape/sequence_map':
        from .ops.sequences import infer_sequence_map as ops_sequences_infer_sequence_map
        return ops_sequences_infer_sequence_map
    if component == 'shape/shape_of':
        from .ops.reshaping import infer_shape as ops_reshaping_infer_shape
        return ops_reshaping_infer_shape
    if component == 'shape/size_of':
        from .ops.reshaping import infer_size as ops_reshaping_infer_size
        return ops_reshaping_infer_size
    if component == 'shape/skip_layer_norm':
        from .ops.contrib.normalization import infer_skip_layer_norm as ops_contrib_normalization_infer_skip_layer_norm
        return ops_contrib_normalization_infer_skip_layer_norm
    if component == 'shape/slice_of':
        from .ops.slicing import infer_slice as ops_slicing_infer_slice
        return ops_slicing_infer_slice
    if component == 'shape/split':
        from .ops.joining import infer_split as ops_joining_infer_split
        return ops_joining_infer_split
    if component == 'shape/squeeze':
        from .ops.reshaping import infer_squeeze as ops_reshaping_infer_squeeze
        return ops_reshaping_infer_squeeze
    if component == 'shape/string_normalizer':
        from .ops.strings import infer_string_normalizer as ops_strings_infer_string_normalizer
        return ops_strings_infer_string_normalizer
    if component == 'shape/string_split':
        from .ops.strings import infer_string_split as ops_strings_infer_string_split
        return ops_strings_infer_string_split
    if component == 'shape/tfidf':
        from .ops.text import infer_tfidf as ops_text_infer_tfidf
        return ops_text_infer_tfidf
    if component == 'shape/tile':
        from .ops.layout import infer_tile as ops_layout_infer_tile
        return ops_layout_infer_tile
    if component == 'shape/top_k':
        from .ops.ordering import infer_top_k as ops_ordering_infer_top_k
        return ops_ordering_infer_top_k
    if component == 'shape/transpose':
        from .ops.layout import infer_transpose as ops_layout_infer_transpose
        return ops_layout_infer_transpose
    if component == 'shape/unique':
        from .ops.ordering import infer_unique as ops_ordering_infer_unique
        return ops_ordering_infer_unique
    if component == 'shape/unsqueeze':
        from .ops.reshaping import infer_unsqueeze as ops_reshaping_infer_unsqueeze
        return ops_reshaping_infer_unsqueeze
    if component == 'shape/window_function':
        from .ops.spectra import infer_window_function as ops_spectra_infer_window_function
        return ops_spectra_infer_window_function
    if component == 'tuning/dispatch':
        from .tuning.dispatch import load_tuned as tuning_dispatch_load_tuned
        return tuning_dispatch_load_tuned
    if component == 'tuning/native':
        from .tuning.native_dispatch import TunedPlan as tuning_native_dispatch_TunedPlan
        return tuning_native_dispatch_TunedPlan
    if component == 'tuning/native_search':
        from .tuning.search.timed_plan import TimedPlan as tuning_search_timed_plan_TimedPlan
        return tuning_search_timed_plan_TimedPlan
    if component == 'tuning/search':
        from .tuning.search.online import OnlineTuner as tuning_search_online_OnlineTuner
        return tuning_search_online_OnlineTuner
    return None

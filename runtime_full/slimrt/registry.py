"""The components of this build. Generated from their markers by slimrt_builder.registry: do not edit."""

from __future__ import annotations

# The opset ranges of every kernel in the full runtime, kept or not.
KERNELS: dict[str, dict[str, list[tuple[int, int]]]] = {
    'ai.onnx': {
        'Abs': [(6, 29)],
        'Acos': [(7, 29)],
        'Acosh': [(9, 29)],
        'Add': [(7, 29)],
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
        'MeanVarianceNormalization': [(9, 29)],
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
        'ThresholdedRelu': [(10, 29)],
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
        'RoundToGrid': [(1, 1)],
        'Split': [(1, 1)],
    },
}

VARIANTS: dict[str, list[str]] = {
    'kernel/com.microsoft/MatMulNBits/1': ['kernel/com.microsoft/MatMulNBits/1/MatMulNBitsExpanded'],
    'kernel/ai.onnx/QuantizeLinear/10': ['kernel/ai.onnx/QuantizeLinear/10/QuantizePerTensor'],
    'kernel/com.microsoft/QuantizeLinear/1': ['kernel/com.microsoft/QuantizeLinear/1/QuantizePerTensor'],
    'kernel/ai.onnx/DequantizeLinear/10': ['kernel/ai.onnx/DequantizeLinear/10/DequantizePerTensor'],
    'kernel/com.microsoft/DequantizeLinear/1': ['kernel/com.microsoft/DequantizeLinear/1/DequantizePerTensor'],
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
    'pass/widen_float16': ('layout', ('Abs', 'Add', 'AveragePool', 'BatchNormalization', 'Cast', 'Clip', 'Concat', 'Conv', 'ConvTranspose', 'Div', 'Elu', 'Erf', 'Exp', 'Expand', 'Flatten', 'Gelu', 'Gemm', 'GlobalAveragePool', 'GlobalMaxPool', 'HardSigmoid', 'HardSwish', 'InstanceNormalization', 'LayerNormalization', 'LeakyRelu', 'MatMul', 'MaxPool', 'Mul', 'Neg', 'PRelu', 'Pad', 'Pow', 'Reciprocal', 'ReduceMax', 'ReduceMean', 'ReduceSum', 'Relu', 'Reshape', 'Resize', 'Shape', 'Sigmoid', 'Slice', 'Softmax', 'Split', 'Sqrt', 'Squeeze', 'Sub', 'Tanh', 'Transpose', 'Unsqueeze', 'Where'), ()),
    'pass/merge_matmul_add': ('basic', ('Add',), ('MatMulAddFusion',)),
    'pass/fuse_linear': ('layout', ('Add',), ()),
    'pass/fuse_attention': ('layout', ('MatMul',), ('AttentionFusion',)),
    'pass/merge_projections': ('tuned', ('MatMul', 'Gemm', 'slimrt.Linear', 'com.microsoft.DynamicQuantizeMatMul', 'com.microsoft.MatMulIntegerToFloat'), ()),
    'pass/remove_requantization': ('basic', ('QuantizeLinear',), ('DoubleQDQPairsRemover',)),
    'pass/fuse_quantization_pair': ('layout', ('DequantizeLinear',), ()),
    'pass/fuse_integer_matmul': ('extended', ('Mul',), ('MatMulIntegerToFloatFusion',)),
    'pass/fuse_dynamic_quantization': ('extended', ('com.microsoft.MatMulIntegerToFloat',), ('DynamicQuantizeMatMulFusion',)),
    'pass/fuse_integer_matmul_bias': ('extended', ('Add',), ()),
    'pass/fold_known_dimensions': ('basic', ('Gather', 'Shape', 'Size', 'Slice'), ('ConstantFolding',)),
    'pass/fix_reshape_target': ('basic', ('Reshape',), ('ReshapeFusion',)),
    'pass/merge_reshapes': ('basic', ('Reshape',), ('ReshapeFusion',)),
    'pass/remove_idle_movement': ('basic', ('Concat', 'Expand', 'Flatten', 'Pad', 'Reshape', 'Slice', 'Tile', 'Transpose'), ('EliminateSlice', 'ExpandElimination', 'NoopElimination')),
    'pass/merge_transposes': ('basic', ('Transpose',), ('TransposeOptimizer',)),
    'pass/fold_transpose_into_gemm': ('basic', ('Gemm',), ('GemmTransposeFusion',)),
    'pass/fold_pad_into_window': ('basic', ('AveragePool', 'Conv'), ('Pad_Fusion',)),
    'pass/fuse_softmax': ('basic', ('Div',), ()),
    'pass/fuse_log_softmax': ('basic', ('Sub',), ()),
}

SHAPE_RULES: dict[str, str] = {
    'Abs': 'shape/same_shape_rare',
    'Acos': 'shape/same_shape_rare',
    'Acosh': 'shape/same_shape_rare',
    'Add': 'shape/arithmetic',
    'And': 'shape/arithmetic',
    'ArgMax': 'shape/arg_reduction',
    'ArgMin': 'shape/arg_reduction',
    'Asin': 'shape/same_shape_rare',
    'Asinh': 'shape/same_shape_rare',
    'Atan': 'shape/same_shape_rare',
    'Atanh': 'shape/same_shape_rare',
    'Attention': 'shape/attention',
    'AveragePool': 'shape/pool',
    'BatchNormalization': 'shape/same_shape',
    'Bernoulli': 'shape/generated_like',
    'BitShift': 'shape/arithmetic',
    'BitwiseAnd': 'shape/arithmetic',
    'BitwiseNot': 'shape/same_shape_rare',
    'BitwiseOr': 'shape/arithmetic',
    'BitwiseXor': 'shape/arithmetic',
    'Cast': 'shape/cast',
    'CastLike': 'shape/cast',
    'Ceil': 'shape/same_shape',
    'Celu': 'shape/same_shape_rare',
    'CenterCropPad': 'shape/same_rank',
    'Clip': 'shape/same_shape',
    'Col2Im': 'shape/same_dtype',
    'Compress': 'shape/same_dtype',
    'Concat': 'shape/concat',
    'ConstantOfShape': 'shape/constant_of_shape',
    'Conv': 'shape/conv',
    'ConvInteger': 'shape/conv',
    'ConvTranspose': 'shape/conv_transpose',
    'Cos': 'shape/same_shape_rare',
    'Cosh': 'shape/same_shape_rare',
    'CumProd': 'shape/same_shape_rare',
    'CumSum': 'shape/same_shape_rare',
    'DFT': 'shape/same_dtype',
    'DepthToSpace': 'shape/same_rank',
    'DequantizeLinear': 'shape/dequantize',
    'DequantizePacked': 'shape/dequantize_packed',
    'Det': 'shape/same_dtype',
    'Div': 'shape/arithmetic',
    'Dropout': 'shape/same_shape_rare',
    'DynamicQuantizeLinear': 'shape/dynamic_quantize',
    'Einsum': 'shape/same_dtype',
    'Elu': 'shape/same_shape_rare',
    'Equal': 'shape/comparison',
    'Erf': 'shape/same_shape',
    'Exp': 'shape/same_shape',
    'Expand': 'shape/expand',
    'Expm1': 'shape/same_shape_rare',
    'EyeLike': 'shape/generated_like',
    'Flatten': 'shape/flatten',
    'Floor': 'shape/same_shape',
    'GRU': 'shape/recurrent',
    'Gather': 'shape/gather',
    'GatherElements': 'shape/gather_elements',
    'GatherND': 'shape/gather_nd',
    'Gelu': 'shape/same_shape',
    'Gemm': 'shape/gemm',
    'GlobalAveragePool': 'shape/global_pool',
    'GlobalLpPool': 'shape/global_pool',
    'GlobalMaxPool': 'shape/global_pool',
    'Greater': 'shape/comparison',
    'GreaterOrEqual': 'shape/comparison',
    'GridSample': 'shape/same_rank',
    'GroupNormalization': 'shape/same_shape_rare',
    'HardSigmoid': 'shape/same_shape',
    'HardSwish': 'shape/same_shape',
    'Hardmax': 'shape/same_shape_rare',
    'Identity': 'shape/same_shape',
    'If': 'shape/branches',
    'InstanceNormalization': 'shape/same_shape_rare',
    'IsInf': 'shape/comparison',
    'IsNaN': 'shape/comparison',
    'LRN': 'shape/same_shape_rare',
    'LSTM': 'shape/recurrent',
    'LayerNormalization': 'shape/same_shape',
    'LeakyRelu': 'shape/same_shape',
    'Less': 'shape/comparison',
    'LessOrEqual': 'shape/comparison',
    'Log': 'shape/same_shape',
    'Log1p': 'shape/same_shape_rare',
    'LogCumSumExp': 'shape/same_shape_rare',
    'LogSoftmax': 'shape/same_shape_rare',
    'Loop': 'shape/loop',
    'LpNormalization': 'shape/same_shape_rare',
    'LpPool': 'shape/pool',
    'MatMul': 'shape/matmul',
    'MatMulInteger': 'shape/matmul',
    'Max': 'shape/arithmetic',
    'MaxPool': 'shape/pool',
    'MaxRoiPool': 'shape/same_rank',
    'MaxUnpool': 'shape/same_rank',
    'Mean': 'shape/arithmetic',
    'MeanVarianceNormalization': 'shape/same_shape_rare',
    'Min': 'shape/arithmetic',
    'Mish': 'shape/same_shape_rare',
    'Mod': 'shape/arithmetic',
    'Mul': 'shape/arithmetic',
    'Neg': 'shape/same_shape',
    'NonMaxSuppression': 'shape/selected_boxes',
    'NonZero': 'shape/non_zero',
    'Not': 'shape/same_shape',
    'OneHot': 'shape/one_hot',
    'Or': 'shape/arithmetic',
    'PRelu': 'shape/same_shape_rare',
    'Pad': 'shape/pad',
    'Pow': 'shape/arithmetic',
    'QLinearConv': 'shape/quantized_conv',
    'QLinearMatMul': 'shape/quantized_matmul',
    'QuantizeLinear': 'shape/quantize',
    'RMSNormalization': 'shape/same_shape_rare',
    'RNN': 'shape/recurrent',
    'RandomNormal': 'shape/random_of_shape',
    'RandomNormalLike': 'shape/generated_like',
    'RandomUniform': 'shape/random_of_shape',
    'RandomUniformLike': 'shape/generated_like',
    'Range': 'shape/range_of',
    'Reciprocal': 'shape/same_shape',
    'ReduceL1': 'shape/reduction',
    'ReduceL2': 'shape/reduction',
    'ReduceLogSum': 'shape/reduction',
    'ReduceLogSumExp': 'shape/reduction',
    'ReduceMax': 'shape/reduction',
    'ReduceMean': 'shape/reduction',
    'ReduceMin': 'shape/reduction',
    'ReduceProd': 'shape/reduction',
    'ReduceSum': 'shape/reduction',
    'ReduceSumSquare': 'shape/reduction',
    'Relu': 'shape/same_shape',
    'Reshape': 'shape/reshape',
    'Resize': 'shape/resize',
    'ReverseSequence': 'shape/same_shape_rare',
    'RoiAlign': 'shape/same_rank',
    'RotaryEmbedding': 'shape/same_shape_rare',
    'Round': 'shape/same_shape_rare',
    'STFT': 'shape/same_dtype',
    'Scan': 'shape/scan',
    'Scatter': 'shape/same_shape_rare',
    'ScatterElements': 'shape/same_shape_rare',
    'ScatterND': 'shape/same_shape_rare',
    'Selu': 'shape/same_shape_rare',
    'Shape': 'shape/shape_of',
    'Shrink': 'shape/same_shape_rare',
    'Sigmoid': 'shape/same_shape',
    'Sign': 'shape/same_shape_rare',
    'SimplifiedLayerNormalization': 'shape/same_shape_rare',
    'Sin': 'shape/same_shape_rare',
    'Sinh': 'shape/same_shape_rare',
    'Size': 'shape/size_of',
    'Slice': 'shape/slice_of',
    'Softmax': 'shape/same_shape',
    'Softplus': 'shape/same_shape_rare',
    'Softsign': 'shape/same_shape_rare',
    'SpaceToDepth': 'shape/same_rank',
    'Split': 'shape/split',
    'Sqrt': 'shape/same_shape',
    'Squeeze': 'shape/squeeze',
    'Sub': 'shape/arithmetic',
    'Sum': 'shape/arithmetic',
    'Swish': 'shape/same_shape_rare',
    'Tan': 'shape/same_shape_rare',
    'Tanh': 'shape/same_shape',
    'TensorScatter': 'shape/same_shape_rare',
    'ThresholdedRelu': 'shape/same_shape_rare',
    'Tile': 'shape/tile',
    'TopK': 'shape/top_k',
    'Transpose': 'shape/transpose',
    'Trilu': 'shape/same_shape_rare',
    'Unique': 'shape/same_dtype',
    'Unsqueeze': 'shape/unsqueeze',
    'Upsample': 'shape/resize',
    'Where': 'shape/arithmetic',
    'Xor': 'shape/arithmetic',
    'com.microsoft.Attention': 'shape/attention',
    'com.microsoft.BiasGelu': 'shape/same_shape_rare',
    'com.microsoft.CDist': 'shape/same_dtype_contrib',
    'com.microsoft.DequantizeLinear': 'shape/dequantize',
    'com.microsoft.DynamicQuantizeLSTM': 'shape/quantized_lstm',
    'com.microsoft.DynamicQuantizeMatMul': 'shape/scaled_matmul',
    'com.microsoft.EmbedLayerNormalization': 'shape/embed_layer_norm',
    'com.microsoft.FastGelu': 'shape/same_shape',
    'com.microsoft.FusedConv': 'shape/conv',
    'com.microsoft.FusedGemm': 'shape/gemm',
    'com.microsoft.FusedMatMul': 'shape/same_dtype_contrib',
    'com.microsoft.GatherBlockQuantized': 'shape/packed_gather',
    'com.microsoft.Gelu': 'shape/same_shape',
    'com.microsoft.GroupQueryAttention': 'shape/attention',
    'com.microsoft.MatMulBnb4': 'shape/packed_matmul',
    'com.microsoft.MatMulIntegerToFloat': 'shape/scaled_matmul',
    'com.microsoft.MatMulNBits': 'shape/packed_matmul',
    'com.microsoft.MultiHeadAttention': 'shape/multi_head_attention',
    'com.microsoft.NhwcMaxPool': 'shape/same_dtype_contrib',
    'com.microsoft.QAttention': 'shape/quantized_attention',
    'com.microsoft.QGemm': 'shape/quantized_gemm',
    'com.microsoft.QLinearAdd': 'shape/same_dtype_contrib',
    'com.microsoft.QLinearAveragePool': 'shape/same_dtype_contrib',
    'com.microsoft.QLinearGlobalAveragePool': 'shape/same_dtype_contrib',
    'com.microsoft.QLinearLeakyRelu': 'shape/same_dtype_contrib',
    'com.microsoft.QLinearMul': 'shape/same_dtype_contrib',
    'com.microsoft.QLinearReduceMean': 'shape/same_dtype_contrib',
    'com.microsoft.QLinearSigmoid': 'shape/same_dtype_contrib',
    'com.microsoft.QLinearSoftmax': 'shape/same_dtype_contrib',
    'com.microsoft.QuantizeLinear': 'shape/quantize',
    'com.microsoft.QuickGelu': 'shape/same_shape',
    'com.microsoft.RotaryEmbedding': 'shape/same_shape_rare',
    'com.microsoft.SkipLayerNormalization': 'shape/skip_layer_norm',
    'com.microsoft.SkipSimplifiedLayerNormalization': 'shape/skip_layer_norm',
    'com.microsoft.TransposeMatMul': 'shape/same_dtype_contrib',
    'slimrt.Attention': 'shape/attention_core',
    'slimrt.EncoderLayer': 'shape/encoder_layer',
    'slimrt.Linear': 'shape/matmul',
    'slimrt.RoundToGrid': 'shape/same_shape_rare',
    'slimrt.Split': 'shape/split',
}

NATIVE: dict[str, list[tuple[str, str, str, tuple[int, ...]]]] = {
    'Abs': [('native/formula/function_of_one', 'formula', 'float32', ()), ('native/folds/fold_arithmetic', 'folds', 'int32|int64|float32', (-1,)), ('native/lowers/change_sign', 'lowers', 'int8|int16|int32|int64', ())],
    'Add': [('native/formula/add', 'formula', 'float32', ()), ('native/folds/fold_arithmetic', 'folds', 'int32|int64|float32', (-1,)), ('native/lowers/integer_arithmetic', 'lowers', 'integer', ())],
    'And': [('native/folds/fold_logic', 'folds', 'bool', (-1,)), ('native/lowers/logic', 'lowers', 'bool', ())],
    'ArgMax': [('native/lowers/place_of_extreme', 'lowers', 'float32|int32|int64', ())],
    'ArgMin': [('native/lowers/place_of_extreme', 'lowers', 'float32|int32|int64', ())],
    'AveragePool': [('native/lowers/Pool', 'lowers', 'float32', ())],
    'BatchNormalization': [('native/lowers/BatchNormalization', 'lowers', 'float32', ())],
    'BitwiseAnd': [('native/lowers/bitwise_logic', 'lowers', 'integer', ())],
    'BitwiseOr': [('native/lowers/bitwise_logic', 'lowers', 'integer', ())],
    'BitwiseXor': [('native/lowers/bitwise_logic', 'lowers', 'integer', ())],
    'Cast': [('native/folds/FoldCast', 'folds', 'any', (-1,)), ('native/lowers/Cast', 'lowers', 'plain', ())],
    'CastLike': [('native/lowers/Cast', 'lowers', 'plain', ())],
    'Ceil': [('native/formula/ceiling', 'formula', 'float32', ()), ('native/folds/fold_rounding', 'folds', 'float32', (-1,))],
    'Clip': [('native/formula/clip', 'formula', 'float32', ()), ('native/lowers/clip_integers', 'lowers', 'integer', ())],
    'Concat': [('native/lowers/concat', 'lowers', 'any', ()), ('native/folds/fold_concat', 'folds', 'any', (-1,))],
    'ConstantOfShape': [('native/folds/ConstantOfShape', 'folds', 'int64', (-1,)), ('native/lowers/ConstantOfShape', 'lowers', 'int64', (0,))],
    'Conv': [('native/lowers/Convolution', 'lowers', 'float32', ())],
    'ConvInteger': [('native/lowers/IntegerConvolution', 'lowers', 'byte', ())],
    'ConvTranspose': [('native/lowers/TransposedConvolution', 'lowers', 'float32', ())],
    'Cos': [('native/formula/cosine', 'formula', 'float32', ())],
    'CumSum': [('native/lowers/running_sum', 'lowers', 'float32|int32|int64 index', (1,))],
    'DequantizeLinear': [('native/lowers/Dequantize', 'lowers', 'uint8|int8|int32 float32 uint8|int8|int32', ())],
    'Div': [('native/formula/divide', 'formula', 'float32', ()), ('native/folds/fold_arithmetic', 'folds', 'int32|int64|float32', (-1,)), ('native/lowers/integer_arithmetic', 'lowers', 'integer', ())],
    'DynamicQuantizeLinear': [('native/lowers/quantize_dynamically', 'lowers', 'float32', ())],
    'Elu': [('native/formula/elu', 'formula', 'float32', ())],
    'Equal': [('native/folds/fold_comparison', 'folds', 'any', (-1,)), ('native/lowers/compare', 'lowers', 'plain', ())],
    'Erf': [('native/formula/function_of_one', 'formula', 'float32', ())],
    'Exp': [('native/formula/function_of_one', 'formula', 'float32', ())],
    'Expand': [('native/folds/expand', 'folds', 'any', (-1,)), ('native/lowers/expand', 'lowers', 'any int64', (1,))],
    'Flatten': [('native/lowers/flatten', 'lowers', 'any', ())],
    'Floor': [('native/formula/whole_number', 'formula', 'float32', ()), ('native/folds/fold_rounding', 'folds', 'float32', (-1,))],
    'GRU': [('native/lowers/Recurrence', 'lowers', 'float32 float32 float32 float32 int32 float32', ())],
    'Gather': [('native/lowers/gather', 'lowers', 'any index', ()), ('native/folds/fold_gather', 'folds', 'any index', (-1,))],
    'GatherElements': [('native/lowers/gather_elements', 'lowers', 'any index', ())],
    'GatherND': [('native/lowers/gather_tuples', 'lowers', 'any index', ())],
    'Gelu': [('native/formula/gelu', 'formula', 'float32', ())],
    'Gemm': [('native/lowers/Gemm', 'lowers', 'float32', ())],
    'GlobalAveragePool': [('native/lowers/global_pool', 'lowers', 'float32', ())],
    'GlobalMaxPool': [('native/lowers/global_pool', 'lowers', 'float32', ())],
    'Greater': [('native/folds/fold_comparison', 'folds', 'any', (-1,)), ('native/lowers/compare', 'lowers', 'plain', ())],
    'GreaterOrEqual': [('native/folds/fold_comparison', 'folds', 'any', (-1,)), ('native/lowers/compare', 'lowers', 'plain', ())],
    'GroupNormalization': [('native/lowers/GroupNormalization', 'lowers', 'float32', ())],
    'HardSigmoid': [('native/formula/hard_sigmoid', 'formula', 'float32', ())],
    'HardSwish': [('native/formula/hard_swish', 'formula', 'float32', ())],
    'Identity': [('native/folds/identity', 'folds', 'any', (-1,)), ('native/lowers/identity', 'lowers', 'any', ())],
    'If': [('native/lowers/Branching', 'lowers', 'bool', (0,))],
    'InstanceNormalization': [('native/lowers/GroupNormalization', 'lowers', 'float32', ())],
    'IsNaN': [('native/lowers/is_nan', 'lowers', 'float32|float64', ())],
    'LSTM': [('native/lowers/Recurrence', 'lowers', 'float32 float32 float32 float32 int32 float32', ())],
    'LayerNormalization': [('native/lowers/LayerNormalization', 'lowers', 'float32', ())],
    'LeakyRelu': [('native/formula/leaky_relu', 'formula', 'float32', ())],
    'Less': [('native/folds/fold_comparison', 'folds', 'any', (-1,)), ('native/lowers/compare', 'lowers', 'plain', ())],
    'LessOrEqual': [('native/folds/fold_comparison', 'folds', 'any', (-1,)), ('native/lowers/compare', 'lowers', 'plain', ())],
    'Log': [('native/formula/function_of_one', 'formula', 'float32', ())],
    'LogSoftmax': [('native/lowers/softmax', 'lowers', 'float32', ())],
    'MatMul': [('native/lowers/MatMul', 'lowers', 'float32', ())],
    'MatMulInteger': [('native/lowers/IntegerProduct', 'lowers', 'byte', ())],
    'Max': [('native/formula/maximum', 'formula', 'float32', ()), ('native/folds/fold_extreme', 'folds', 'index', (-1,)), ('native/lowers/integer_arithmetic', 'lowers', 'integer', ())],
    'MaxPool': [('native/lowers/Pool', 'lowers', 'float32', ())],
    'Mean': [('native/formula/mean', 'formula', 'float32', ())],
    'Min': [('native/formula/minimum', 'formula', 'float32', ()), ('native/folds/fold_extreme', 'folds', 'index', (-1,)), ('native/lowers/integer_arithmetic', 'lowers', 'integer', ())],
    'Mish': [('native/formula/mish', 'formula', 'float32', ())],
    'Mod': [('native/folds/fold_modulo', 'folds', 'index', (-1,)), ('native/lowers/modulo', 'lowers', 'integer', ())],
    'Mul': [('native/formula/multiply', 'formula', 'float32', ()), ('native/folds/fold_arithmetic', 'folds', 'int32|int64|float32', (-1,)), ('native/lowers/integer_arithmetic', 'lowers', 'integer', ())],
    'Neg': [('native/formula/negate', 'formula', 'float32', ()), ('native/folds/fold_arithmetic', 'folds', 'int32|int64|float32', (-1,)), ('native/lowers/change_sign', 'lowers', 'int8|int16|int32|int64', ())],
    'Not': [('native/folds/fold_logic', 'folds', 'bool', (-1,)), ('native/lowers/invert', 'lowers', 'bool', ())],
    'Or': [('native/folds/fold_logic', 'folds', 'bool', (-1,)), ('native/lowers/logic', 'lowers', 'bool', ())],
    'PRelu': [('native/formula/prelu', 'formula', 'float32', ())],
    'Pad': [('native/lowers/pad_axes', 'lowers', 'any int64 any index', (1, 3))],
    'Pow': [('native/formula/power', 'formula', 'float32', ()), ('native/formula/any_power', 'formula', 'float32', ())],
    'QuantizeLinear': [('native/lowers/Quantize', 'lowers', 'float32 float32 byte', ())],
    'RMSNormalization': [('native/lowers/LayerNormalization', 'lowers', 'float32', ())],
    'RNN': [('native/lowers/Recurrence', 'lowers', 'float32 float32 float32 float32 int32 float32', ())],
    'Range': [('native/lowers/range', 'lowers', 'float32|int32|int64', (0, 1, 2))],
    'Reciprocal': [('native/formula/reciprocal', 'formula', 'float32', ())],
    'ReduceL2': [('native/lowers/Reduction', 'lowers', 'float32 int64', (1,))],
    'ReduceMax': [('native/lowers/LastRunningTotal', 'lowers', 'float32|int32|int64 int64', (1,)), ('native/lowers/Reduction', 'lowers', 'float32 int64', (1,))],
    'ReduceMean': [('native/lowers/Reduction', 'lowers', 'float32 int64', (1,))],
    'ReduceMin': [('native/lowers/LastRunningTotal', 'lowers', 'float32|int32|int64 int64', (1,)), ('native/lowers/Reduction', 'lowers', 'float32 int64', (1,))],
    'ReduceProd': [('native/lowers/LastRunningTotal', 'lowers', 'float32|int32|int64 int64', (1,)), ('native/folds/FoldProduct', 'folds', 'index', (-1,))],
    'ReduceSum': [('native/lowers/LastRunningTotal', 'lowers', 'float32|int32|int64 int64', (1,)), ('native/lowers/Reduction', 'lowers', 'float32 int64', (1,))],
    'ReduceSumSquare': [('native/lowers/Reduction', 'lowers', 'float32 int64', (1,))],
    'Relu': [('native/formula/relu', 'formula', 'float32', ())],
    'Reshape': [('native/folds/reshape_to', 'folds', 'any', (-1,)), ('native/lowers/reshape_to', 'lowers', 'any int64', (1,))],
    'Resize': [('native/lowers/Resize', 'lowers', 'float32 any', (1, 2, 3))],
    'Round': [('native/formula/whole_number', 'formula', 'float32', ())],
    'ScatterElements': [('native/lowers/Scatter', 'lowers', 'any index any', ())],
    'ScatterND': [('native/lowers/Scatter', 'lowers', 'any index any', ())],
    'Selu': [('native/formula/selu', 'formula', 'float32', ())],
    'Shape': [('native/folds/shape_of', 'folds', 'any', ())],
    'Sigmoid': [('native/formula/function_of_one', 'formula', 'float32', ())],
    'Sign': [('native/formula/whole_number', 'formula', 'float32', ())],
    'SimplifiedLayerNormalization': [('native/lowers/LayerNormalization', 'lowers', 'float32', ())],
    'Sin': [('native/formula/sine', 'formula', 'float32', ())],
    'Size': [('native/folds/size_of', 'folds', 'any', ())],
    'Slice': [('native/folds/slice', 'folds', 'any', (-1,)), ('native/lowers/slice', 'lowers', 'any index', (1, 2, 3, 4))],
    'Softmax': [('native/lowers/softmax', 'lowers', 'float32', ())],
    'Softplus': [('native/formula/softplus', 'formula', 'float32', ())],
    'Softsign': [('native/formula/softsign', 'formula', 'float32', ())],
    'Split': [('native/lowers/split', 'lowers', 'any int64', (1,))],
    'Sqrt': [('native/formula/function_of_one', 'formula', 'float32', ())],
    'Squeeze': [('native/folds/squeeze', 'folds', 'any', (-1,)), ('native/lowers/squeeze', 'lowers', 'any int64', (1,))],
    'Sub': [('native/formula/subtract', 'formula', 'float32', ()), ('native/folds/fold_arithmetic', 'folds', 'int32|int64|float32', (-1,)), ('native/lowers/integer_arithmetic', 'lowers', 'integer', ())],
    'Sum': [('native/formula/add', 'formula', 'float32', ())],
    'Swish': [('native/formula/swish', 'formula', 'float32', ())],
    'Tanh': [('native/formula/function_of_one', 'formula', 'float32', ())],
    'Tile': [('native/lowers/tile', 'lowers', 'any int64', (1,))],
    'TopK': [('native/lowers/top_k', 'lowers', 'float32|int32|int64 int64', (1,))],
    'Transpose': [('native/folds/transpose', 'folds', 'any', (-1,)), ('native/lowers/transpose', 'lowers', 'any', ())],
    'Trilu': [('native/lowers/triangle', 'lowers', 'any int64', (1,))],
    'Unsqueeze': [('native/folds/unsqueeze', 'folds', 'any', (-1,)), ('native/lowers/unsqueeze', 'lowers', 'any int64', (1,))],
    'Upsample': [('native/lowers/Resize', 'lowers', 'float32 any', (1, 2, 3))],
    'Where': [('native/folds/fold_where', 'folds', 'bool any', (-1,)), ('native/lowers/where', 'lowers', 'bool any', ())],
    'Xor': [('native/folds/fold_logic', 'folds', 'bool', (-1,)), ('native/lowers/logic', 'lowers', 'bool', ())],
    'com.microsoft.Attention': [('native/lowers/SelfAttention', 'lowers', 'float32 float32 float32 int32', ())],
    'com.microsoft.BiasGelu': [('native/formula/gelu', 'formula', 'float32', ())],
    'com.microsoft.DequantizeLinear': [('native/lowers/Dequantize', 'lowers', 'uint8|int8|int32 float32 uint8|int8|int32', ())],
    'com.microsoft.DynamicQuantizeLSTM': [('native/lowers/QuantizedRecurrence', 'lowers', 'float32 byte byte float32 int32 float32 float32 float32 float32 byte float32 byte', ())],
    'com.microsoft.DynamicQuantizeMatMul': [('native/lowers/DynamicProduct', 'lowers', 'float32 byte float32 byte float32', ())],
    'com.microsoft.FastGelu': [('native/formula/fast_gelu', 'formula', 'float32', ())],
    'com.microsoft.FusedConv': [('native/lowers/Convolution', 'lowers', 'float32', ())],
    'com.microsoft.FusedGemm': [('native/lowers/Gemm', 'lowers', 'float32', ())],
    'com.microsoft.FusedMatMul': [('native/lowers/ScaledMatMul', 'lowers', 'float32', ())],
    'com.microsoft.Gelu': [('native/formula/gelu', 'formula', 'float32', ())],
    'com.microsoft.MatMulIntegerToFloat': [('native/lowers/ScaledProduct', 'lowers', 'byte byte float32 float32 byte byte float32', ())],
    'com.microsoft.QuantizeLinear': [('native/lowers/Quantize', 'lowers', 'float32 float32 byte', ())],
    'com.microsoft.QuickGelu': [('native/formula/quick_gelu', 'formula', 'float32', ())],
    'com.microsoft.SkipLayerNormalization': [('native/lowers/SkipNormalization', 'lowers', 'float32', ())],
    'com.microsoft.SkipSimplifiedLayerNormalization': [('native/lowers/SkipNormalization', 'lowers', 'float32', ())],
    'slimrt.Attention': [('native/lowers/attention', 'lowers', 'float32', ())],
    'slimrt.EncoderLayer': [('native/lowers/EncoderLayer', 'lowers', 'float32', ())],
    'slimrt.Linear': [('native/lowers/MatMul', 'lowers', 'float32', ())],
    'slimrt.RoundToGrid': [('native/formula/round_to_grid', 'formula', 'float32', ())],
    'slimrt.Split': [('native/lowers/split', 'lowers', 'any int64', (1,))],
}

# What only a dispatch table chooses.
TUNED_VARIANTS: dict[str, list[str]] = {
    'kernel/slimrt/Attention/1': ['kernel/slimrt/Attention/1/FewHeads'],
    'kernel/ai.onnx/Conv/1': ['kernel/ai.onnx/Conv/1/PatchColumns', 'kernel/ai.onnx/Conv/1/PatchRows', 'kernel/ai.onnx/Conv/1/ProductPerTap', 'kernel/ai.onnx/Conv/1/DepthwiseRuns', 'kernel/ai.onnx/Conv/1/Winograd'],
    'kernel/com.microsoft/FusedConv/1': ['kernel/com.microsoft/FusedConv/1/PatchColumns', 'kernel/com.microsoft/FusedConv/1/PatchRows', 'kernel/com.microsoft/FusedConv/1/ProductPerTap', 'kernel/com.microsoft/FusedConv/1/DepthwiseRuns', 'kernel/com.microsoft/FusedConv/1/Winograd'],
    'kernel/ai.onnx/MatMulInteger/10': ['kernel/ai.onnx/MatMulInteger/10/FloatWeights', 'kernel/ai.onnx/MatMulInteger/10/ByteSlabs'],
    'kernel/com.microsoft/MatMulIntegerToFloat/1': ['kernel/com.microsoft/MatMulIntegerToFloat/1/FloatWeights', 'kernel/com.microsoft/MatMulIntegerToFloat/1/ByteSlabs'],
    'kernel/com.microsoft/DynamicQuantizeMatMul/1': ['kernel/com.microsoft/DynamicQuantizeMatMul/1/FloatWeights', 'kernel/com.microsoft/DynamicQuantizeMatMul/1/ByteSlabs'],
    'kernel/ai.onnx/MatMul/1': ['kernel/ai.onnx/MatMul/1/AsGemm', 'kernel/ai.onnx/MatMul/1/AsConvolution', 'kernel/ai.onnx/MatMul/1/RowByRow'],
    'kernel/slimrt/Linear/1': ['kernel/slimrt/Linear/1/AsGemm', 'kernel/slimrt/Linear/1/AsConvolution', 'kernel/slimrt/Linear/1/RowByRow'],
    'kernel/ai.onnx/Gemm/7': ['kernel/ai.onnx/Gemm/7/AsGemm', 'kernel/ai.onnx/Gemm/7/AsConvolution', 'kernel/ai.onnx/Gemm/7/RowByRow'],
    'kernel/com.microsoft/FusedGemm/1': ['kernel/com.microsoft/FusedGemm/1/AsGemm', 'kernel/com.microsoft/FusedGemm/1/AsConvolution', 'kernel/com.microsoft/FusedGemm/1/RowByRow'],
}

TUNED_NATIVE: dict[str, list[tuple[str, str, str, tuple[int, ...]]]] = {
    'MatMulInteger': [('native/lowers/SparseIntegerProduct', 'lowers', 'byte', ())],
    'com.microsoft.DynamicQuantizeMatMul': [('native/lowers/SparseDynamicProduct', 'lowers', 'float32 byte float32 byte float32', ())],
    'com.microsoft.MatMulIntegerToFloat': [('native/lowers/SparseScaledProduct', 'lowers', 'byte byte float32 float32 byte byte float32', ())],
}


def load(component: str) -> object:
    """The component with this id, or None. A variant's id followed by "?" gives its guard."""
    if component == 'c/accumulate':
        return True
    if component == 'c/byte_gemm':
        return True
    if component == 'c/byte_pack':
        return True
    if component == 'c/calibrate':
        return True
    if component == 'c/copy':
        return True
    if component == 'c/depthwise':
        return True
    if component == 'c/dequantize':
        return True
    if component == 'c/formula':
        return True
    if component == 'c/gather':
        return True
    if component == 'c/gemm':
        return True
    if component == 'c/locate':
        return True
    if component == 'c/normalize':
        return True
    if component == 'c/pack':
        return True
    if component == 'c/pool':
        return True
    if component == 'c/quantize':
        return True
    if component == 'c/rank':
        return True
    if component == 'c/recur':
        return True
    if component == 'c/reduce':
        return True
    if component == 'c/scatter':
        return True
    if component == 'c/softmax':
        return True
    if component == 'c/sparse_gemm':
        return True
    if component == 'c/sparse_pack':
        return True
    if component == 'c/typed':
        return True
    if component == 'c/where':
        return True
    if component == 'c/winograd':
        return True
    if component == 'c/winograd_filters':
        return True
    if component == 'api/run_async':
        from .api.background import run_in_background as api_background_run_in_background
        return api_background_run_in_background
    if component == 'api/io_binding':
        from .api.io_binding import run_bound as api_io_binding_run_bound
        return api_io_binding_run_bound
    if component == 'api/memory':
        from .api.memory import Memory as api_memory_Memory
        return api_memory_Memory
    if component == 'api/overrides':
        from .api.overrides import load_overridden as api_overrides_load_overridden
        return api_overrides_load_overridden
    if component == 'api/profiling':
        from .api.profiling import Profiler as api_profiling_Profiler
        return api_profiling_Profiler
    if component == 'arrays/numpy':
        from .arrays import NumpyArrays as arrays_NumpyArrays
        return arrays_NumpyArrays
    if component == 'dtype/ml_dtypes':
        from .arrays import ExtendedDtypes as arrays_ExtendedDtypes
        return arrays_ExtendedDtypes
    if component == 'arrays/plain':
        from .buffers import PlainArrays as buffers_PlainArrays
        return buffers_PlainArrays
    if component == 'format/onnx':
        from .formats.onnx_reader import read_onnx as formats_onnx_reader_read_onnx
        return formats_onnx_reader_read_onnx
    if component == 'api/optimized_model_filepath':
        from .formats.onnx_writer import write_onnx as formats_onnx_writer_write_onnx
        return formats_onnx_writer_write_onnx
    if component == 'format/slim':
        from .formats.slim_reader import read_slim as formats_slim_reader_read_slim
        return formats_slim_reader_read_slim
    if component == 'kernel/ai.onnx/Celu/12':
        from .kernels.activations import celu as kernels_activations_celu
        return kernels_activations_celu
    if component == 'kernel/ai.onnx/Elu/6':
        from .kernels.activations import elu as kernels_activations_elu
        return kernels_activations_elu
    if component == 'kernel/ai.onnx/HardSigmoid/6':
        from .kernels.activations import hard_sigmoid as kernels_activations_hard_sigmoid
        return kernels_activations_hard_sigmoid
    if component == 'kernel/ai.onnx/HardSwish/14':
        from .kernels.activations import hard_swish as kernels_activations_hard_swish
        return kernels_activations_hard_swish
    if component == 'kernel/ai.onnx/LeakyRelu/6':
        from .kernels.activations import leaky_relu as kernels_activations_leaky_relu
        return kernels_activations_leaky_relu
    if component == 'kernel/ai.onnx/Mish/18':
        from .kernels.activations import mish as kernels_activations_mish
        return kernels_activations_mish
    if component == 'kernel/ai.onnx/PRelu/7':
        from .kernels.activations import prelu as kernels_activations_prelu
        return kernels_activations_prelu
    if component == 'kernel/ai.onnx/Relu/6':
        from .kernels.activations import relu as kernels_activations_relu
        return kernels_activations_relu
    if component == 'kernel/ai.onnx/Selu/6':
        from .kernels.activations import selu as kernels_activations_selu
        return kernels_activations_selu
    if component == 'kernel/ai.onnx/Shrink/9':
        from .kernels.activations import shrink as kernels_activations_shrink
        return kernels_activations_shrink
    if component == 'kernel/ai.onnx/Sigmoid/6':
        from .kernels.activations import sigmoid as kernels_activations_sigmoid
        return kernels_activations_sigmoid
    if component == 'kernel/ai.onnx/Softplus/1':
        from .kernels.activations import softplus as kernels_activations_softplus
        return kernels_activations_softplus
    if component == 'kernel/ai.onnx/Softsign/1':
        from .kernels.activations import softsign as kernels_activations_softsign
        return kernels_activations_softsign
    if component == 'kernel/ai.onnx/SwiGLU/28':
        from .kernels.activations import swiglu as kernels_activations_swiglu
        return kernels_activations_swiglu
    if component == 'kernel/ai.onnx/Swish/24':
        from .kernels.activations import swish as kernels_activations_swish
        return kernels_activations_swish
    if component == 'kernel/ai.onnx/Tanh/6':
        from .kernels.activations import tanh as kernels_activations_tanh
        return kernels_activations_tanh
    if component == 'kernel/ai.onnx/ThresholdedRelu/10':
        from .kernels.activations import thresholded_relu as kernels_activations_thresholded_relu
        return kernels_activations_thresholded_relu
    if component == 'kernel/ai.onnx/Abs/6':
        from .kernels.arithmetic import absolute as kernels_arithmetic_absolute
        return kernels_arithmetic_absolute
    if component == 'kernel/ai.onnx/Add/7':
        from .kernels.arithmetic import add as kernels_arithmetic_add
        return kernels_arithmetic_add
    if component == 'kernel/ai.onnx/Ceil/6':
        from .kernels.arithmetic import ceil as kernels_arithmetic_ceil
        return kernels_arithmetic_ceil
    if component == 'kernel/ai.onnx/Clip/11':
        from .kernels.arithmetic import clip as kernels_arithmetic_clip
        return kernels_arithmetic_clip
    if component == 'kernel/ai.onnx/Clip/6':
        from .kernels.arithmetic import clip_fixed as kernels_arithmetic_clip_fixed
        return kernels_arithmetic_clip_fixed
    if component == 'kernel/ai.onnx/Div/7':
        from .kernels.arithmetic import div as kernels_arithmetic_div
        return kernels_arithmetic_div
    if component == 'kernel/ai.onnx/Exp/6':
        from .kernels.arithmetic import exp as kernels_arithmetic_exp
        return kernels_arithmetic_exp
    if component == 'kernel/ai.onnx/Expm1/29':
        from .kernels.arithmetic import expm1 as kernels_arithmetic_expm1
        return kernels_arithmetic_expm1
    if component == 'kernel/ai.onnx/Floor/6':
        from .kernels.arithmetic import floor as kernels_arithmetic_floor
        return kernels_arithmetic_floor
    if component == 'kernel/ai.onnx/Log/6':
        from .kernels.arithmetic import log as kernels_arithmetic_log
        return kernels_arithmetic_log
    if component == 'kernel/ai.onnx/Log1p/29':
        from .kernels.arithmetic import log1p as kernels_arithmetic_log1p
        return kernels_arithmetic_log1p
    if component == 'kernel/ai.onnx/Max/6':
        from .kernels.arithmetic import maximum as kernels_arithmetic_maximum
        return kernels_arithmetic_maximum
    if component == 'kernel/ai.onnx/Mean/6':
        from .kernels.arithmetic import mean as kernels_arithmetic_mean
        return kernels_arithmetic_mean
    if component == 'kernel/ai.onnx/Min/6':
        from .kernels.arithmetic import minimum as kernels_arithmetic_minimum
        return kernels_arithmetic_minimum
    if component == 'kernel/ai.onnx/Mod/10':
        from .kernels.arithmetic import mod as kernels_arithmetic_mod
        return kernels_arithmetic_mod
    if component == 'kernel/ai.onnx/Mul/7':
        from .kernels.arithmetic import mul as kernels_arithmetic_mul
        return kernels_arithmetic_mul
    if component == 'kernel/ai.onnx/Neg/6':
        from .kernels.arithmetic import neg as kernels_arithmetic_neg
        return kernels_arithmetic_neg
    if component == 'kernel/ai.onnx/Pow/7':
        from .kernels.arithmetic import power as kernels_arithmetic_power
        return kernels_arithmetic_power
    if component == 'kernel/ai.onnx/Reciprocal/6':
        from .kernels.arithmetic import reciprocal as kernels_arithmetic_reciprocal
        return kernels_arithmetic_reciprocal
    if component == 'kernel/ai.onnx/Round/11':
        from .kernels.arithmetic import round_to_even as kernels_arithmetic_round_to_even
        return kernels_arithmetic_round_to_even
    if component == 'kernel/ai.onnx/Sign/9':
        from .kernels.arithmetic import sign as kernels_arithmetic_sign
        return kernels_arithmetic_sign
    if component == 'kernel/ai.onnx/Sqrt/6':
        from .kernels.arithmetic import sqrt as kernels_arithmetic_sqrt
        return kernels_arithmetic_sqrt
    if component == 'kernel/ai.onnx/Sub/7':
        from .kernels.arithmetic import sub as kernels_arithmetic_sub
        return kernels_arithmetic_sub
    if component == 'kernel/ai.onnx/Sum/6':
        from .kernels.arithmetic import total as kernels_arithmetic_total
        return kernels_arithmetic_total
    if component == 'kernel/ai.onnx.preview/FlexAttention/1':
        from .kernels.attention import flex_attention as kernels_attention_flex_attention
        return kernels_attention_flex_attention
    if component == 'kernel/ai.onnx/Attention/23':
        from .kernels.attention import attention as kernels_attention_attention
        return kernels_attention_attention
    if component == 'kernel/com.microsoft/GatherBlockQuantized/1':
        from .kernels.block_quantized import gather_block_quantized as kernels_block_quantized_gather_block_quantized
        return kernels_block_quantized_gather_block_quantized
    if component == 'kernel/com.microsoft/MatMulBnb4/1':
        from .kernels.block_quantized import matmul_bnb4 as kernels_block_quantized_matmul_bnb4
        return kernels_block_quantized_matmul_bnb4
    if component == 'kernel/com.microsoft/MatMulNBits/1':
        from .kernels.block_quantized import matmul_nbits as kernels_block_quantized_matmul_nbits
        return kernels_block_quantized_matmul_nbits
    if component == 'kernel/com.microsoft/MatMulNBits/1/MatMulNBitsExpanded':
        from .kernels.block_quantized import MatMulNBitsExpanded as kernels_block_quantized_MatMulNBitsExpanded
        return kernels_block_quantized_MatMulNBitsExpanded
    if component == 'kernel/com.microsoft/MatMulNBits/1/MatMulNBitsExpanded?':
        from .kernels.block_quantized import has_constant_weights as kernels_block_quantized_has_constant_weights
        return kernels_block_quantized_has_constant_weights
    if component == 'kernel/ai.onnx/BitCast/26':
        from .kernels.casts import bit_cast as kernels_casts_bit_cast
        return kernels_casts_bit_cast
    if component == 'kernel/ai.onnx/Cast/19':
        from .kernels.casts import cast_saturating as kernels_casts_cast_saturating
        return kernels_casts_cast_saturating
    if component == 'kernel/ai.onnx/Cast/24':
        from .kernels.casts import cast_rounding as kernels_casts_cast_rounding
        return kernels_casts_cast_rounding
    if component == 'kernel/ai.onnx/Cast/6':
        from .kernels.casts import cast as kernels_casts_cast
        return kernels_casts_cast
    if component == 'kernel/ai.onnx/CastLike/15':
        from .kernels.casts import cast_like as kernels_casts_cast_like
        return kernels_casts_cast_like
    if component == 'kernel/ai.onnx/CastLike/19':
        from .kernels.casts import cast_like_saturating as kernels_casts_cast_like_saturating
        return kernels_casts_cast_like_saturating
    if component == 'kernel/ai.onnx/CastLike/24':
        from .kernels.casts import cast_like_rounding as kernels_casts_cast_like_rounding
        return kernels_casts_cast_like_rounding
    if component == 'kernel/com.microsoft/Attention/1':
        from .kernels.contrib_attention import Attention as kernels_contrib_attention_Attention
        return kernels_contrib_attention_Attention
    if component == 'kernel/com.microsoft/MultiHeadAttention/1':
        from .kernels.contrib_attention import multi_head_attention as kernels_contrib_attention_multi_head_attention
        return kernels_contrib_attention_multi_head_attention
    if component == 'kernel/com.microsoft/QAttention/1':
        from .kernels.contrib_attention import QuantizedAttention as kernels_contrib_attention_QuantizedAttention
        return kernels_contrib_attention_QuantizedAttention
    if component == 'kernel/com.microsoft/BiasGelu/1':
        from .kernels.contrib_fused import bias_gelu as kernels_contrib_fused_bias_gelu
        return kernels_contrib_fused_bias_gelu
    if component == 'kernel/com.microsoft/FastGelu/1':
        from .kernels.contrib_fused import fast_gelu as kernels_contrib_fused_fast_gelu
        return kernels_contrib_fused_fast_gelu
    if component == 'kernel/com.microsoft/FusedConv/1':
        from .kernels.contrib_fused import fused_conv as kernels_contrib_fused_fused_conv
        return kernels_contrib_fused_fused_conv
    if component == 'kernel/com.microsoft/FusedGemm/1':
        from .kernels.contrib_fused import fused_gemm as kernels_contrib_fused_fused_gemm
        return kernels_contrib_fused_fused_gemm
    if component == 'kernel/com.microsoft/FusedMatMul/1':
        from .kernels.contrib_fused import fused_matmul as kernels_contrib_fused_fused_matmul
        return kernels_contrib_fused_fused_matmul
    if component == 'kernel/com.microsoft/Gelu/1':
        from .kernels.contrib_fused import bias_gelu as kernels_contrib_fused_bias_gelu
        return kernels_contrib_fused_bias_gelu
    if component == 'kernel/com.microsoft/QuickGelu/1':
        from .kernels.contrib_fused import quick_gelu as kernels_contrib_fused_quick_gelu
        return kernels_contrib_fused_quick_gelu
    if component == 'kernel/com.microsoft/TransposeMatMul/1':
        from .kernels.contrib_fused import fused_matmul as kernels_contrib_fused_fused_matmul
        return kernels_contrib_fused_fused_matmul
    if component == 'kernel/ai.onnx/SimplifiedLayerNormalization/1':
        from .kernels.contrib_normalization import simplified_layer_normalization as kernels_contrib_normalization_simplified_layer_normalization
        return kernels_contrib_normalization_simplified_layer_normalization
    if component == 'kernel/com.microsoft/EmbedLayerNormalization/1':
        from .kernels.contrib_normalization import embed_layer_normalization as kernels_contrib_normalization_embed_layer_normalization
        return kernels_contrib_normalization_embed_layer_normalization
    if component == 'kernel/com.microsoft/QEmbedLayerNormalization/1':
        from .kernels.contrib_normalization import quantized_embed_layer_normalization as kernels_contrib_normalization_quantized_embed_layer_normalization
        return kernels_contrib_normalization_quantized_embed_layer_normalization
    if component == 'kernel/com.microsoft/SkipLayerNormalization/1':
        from .kernels.contrib_normalization import skip_layer_normalization as kernels_contrib_normalization_skip_layer_normalization
        return kernels_contrib_normalization_skip_layer_normalization
    if component == 'kernel/com.microsoft/SkipSimplifiedLayerNormalization/1':
        from .kernels.contrib_normalization import skip_simplified_layer_normalization as kernels_contrib_normalization_skip_simplified_layer_normalization
        return kernels_contrib_normalization_skip_simplified_layer_normalization
    if component == 'kernel/ai.onnx/Identity/1':
        from .kernels.control_flow import identity as kernels_control_flow_identity
        return kernels_control_flow_identity
    if component == 'kernel/ai.onnx/If/1':
        from .kernels.control_flow import if_ as kernels_control_flow_if_
        return kernels_control_flow_if_
    if component == 'kernel/ai.onnx/Loop/1':
        from .kernels.control_flow import loop as kernels_control_flow_loop
        return kernels_control_flow_loop
    if component == 'kernel/ai.onnx/Scan/8':
        from .kernels.control_flow import scan_batched as kernels_control_flow_scan_batched
        return kernels_control_flow_scan_batched
    if component == 'kernel/ai.onnx/Scan/9':
        from .kernels.control_flow import scan as kernels_control_flow_scan
        return kernels_control_flow_scan
    if component == 'kernel/ai.onnx/Conv/1':
        from .kernels.convolution import conv as kernels_convolution_conv
        return kernels_convolution_conv
    if component == 'kernel/ai.onnx/ConstantOfShape/9':
        from .kernels.creation import constant_of_shape as kernels_creation_constant_of_shape
        return kernels_creation_constant_of_shape
    if component == 'kernel/ai.onnx/EyeLike/9':
        from .kernels.creation import eye_like as kernels_creation_eye_like
        return kernels_creation_eye_like
    if component == 'kernel/ai.onnx/OneHot/9':
        from .kernels.creation import one_hot as kernels_creation_one_hot
        return kernels_creation_one_hot
    if component == 'kernel/ai.onnx/Range/11':
        from .kernels.creation import range_ as kernels_creation_range_
        return kernels_creation_range_
    if component == 'kernel/ai.onnx/CumProd/26':
        from .kernels.cumulative import cum_prod as kernels_cumulative_cum_prod
        return kernels_cumulative_cum_prod
    if component == 'kernel/ai.onnx/CumSum/11':
        from .kernels.cumulative import cum_sum as kernels_cumulative_cum_sum
        return kernels_cumulative_cum_sum
    if component == 'kernel/ai.onnx/LogCumSumExp/29':
        from .kernels.cumulative import log_cum_sum_exp as kernels_cumulative_log_cum_sum_exp
        return kernels_cumulative_log_cum_sum_exp
    if component == 'kernel/ai.onnx/MaxRoiPool/1':
        from .kernels.detection import max_roi_pool as kernels_detection_max_roi_pool
        return kernels_detection_max_roi_pool
    if component == 'kernel/ai.onnx/NonMaxSuppression/10':
        from .kernels.detection import non_max_suppression as kernels_detection_non_max_suppression
        return kernels_detection_non_max_suppression
    if component == 'kernel/ai.onnx/RoiAlign/10':
        from .kernels.detection import roi_align_unshifted as kernels_detection_roi_align_unshifted
        return kernels_detection_roi_align_unshifted
    if component == 'kernel/ai.onnx/RoiAlign/16':
        from .kernels.detection import roi_align as kernels_detection_roi_align
        return kernels_detection_roi_align
    if component == 'kernel/com.microsoft/CDist/1':
        from .kernels.distances import cdist as kernels_distances_cdist
        return kernels_distances_cdist
    if component == 'kernel/ai.onnx/Dropout/10':
        from .kernels.dropout import dropout_inference as kernels_dropout_dropout_inference
        return kernels_dropout_dropout_inference
    if component == 'kernel/ai.onnx/Dropout/12':
        from .kernels.dropout import dropout as kernels_dropout_dropout
        return kernels_dropout_dropout
    if component == 'kernel/ai.onnx/Dropout/7':
        from .kernels.dropout import dropout_float_mask as kernels_dropout_dropout_float_mask
        return kernels_dropout_dropout_float_mask
    if component == 'kernel/ai.onnx/GroupedMatMul/29':
        from .kernels.experts import grouped_matmul as kernels_experts_grouped_matmul
        return kernels_experts_grouped_matmul
    if component == 'kernel/ai.onnx/Compress/9':
        from .kernels.gather import compress as kernels_gather_compress
        return kernels_gather_compress
    if component == 'kernel/ai.onnx/Gather/1':
        from .kernels.gather import gather as kernels_gather_gather
        return kernels_gather_gather
    if component == 'kernel/ai.onnx/GatherElements/11':
        from .kernels.gather import gather_elements as kernels_gather_gather_elements
        return kernels_gather_gather_elements
    if component == 'kernel/ai.onnx/GatherND/11':
        from .kernels.gather import gather_nd as kernels_gather_gather_nd
        return kernels_gather_gather_nd
    if component == 'kernel/ai.onnx/NonZero/9':
        from .kernels.gather import non_zero as kernels_gather_non_zero
        return kernels_gather_non_zero
    if component == 'kernel/ai.onnx/ReverseSequence/10':
        from .kernels.gather import reverse_sequence as kernels_gather_reverse_sequence
        return kernels_gather_reverse_sequence
    if component == 'kernel/ai.onnx/Erf/9':
        from .kernels.gelu import erf as kernels_gelu_erf
        return kernels_gelu_erf
    if component == 'kernel/ai.onnx/GeGLU/29':
        from .kernels.gelu import geglu as kernels_gelu_geglu
        return kernels_gelu_geglu
    if component == 'kernel/ai.onnx/Gelu/20':
        from .kernels.gelu import gelu as kernels_gelu_gelu
        return kernels_gelu_gelu
    if component == 'kernel/ai.onnx/DequantizePacked/29':
        from .kernels.gguf import dequantize_packed as kernels_gguf_dequantize_packed
        return kernels_gguf_dequantize_packed
    if component == 'kernel/com.microsoft/GroupQueryAttention/1':
        from .kernels.group_query_attention import GroupQueryAttention as kernels_group_query_attention_GroupQueryAttention
        return kernels_group_query_attention_GroupQueryAttention
    if component == 'kernel/com.microsoft/MurmurHash3/1':
        from .kernels.hashing import murmur_hash3 as kernels_hashing_murmur_hash3
        return kernels_hashing_murmur_hash3
    if component == 'kernel/ai.onnx/ImageDecoder/20':
        from .kernels.images import image_decoder as kernels_images_image_decoder
        return kernels_images_image_decoder
    if component == 'kernel/ai.onnx/ConvInteger/10':
        from .kernels.integer_convolution import conv_integer as kernels_integer_convolution_conv_integer
        return kernels_integer_convolution_conv_integer
    if component == 'kernel/ai.onnx/QLinearConv/10':
        from .kernels.integer_convolution import qlinear_conv as kernels_integer_convolution_qlinear_conv
        return kernels_integer_convolution_qlinear_conv
    if component == 'kernel/com.microsoft/QLinearConv/1':
        from .kernels.integer_convolution import qlinear_conv as kernels_integer_convolution_qlinear_conv
        return kernels_integer_convolution_qlinear_conv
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
    if component == 'kernel/slimrt/Attention/1':
        from .kernels.internal import attention_core as kernels_internal_attention_core
        return kernels_internal_attention_core
    if component == 'kernel/slimrt/Linear/1':
        from .kernels.internal import linear as kernels_internal_linear
        return kernels_internal_linear
    if component == 'kernel/slimrt/RoundToGrid/1':
        from .kernels.internal import round_to_grid as kernels_internal_round_to_grid
        return kernels_internal_round_to_grid
    if component == 'kernel/ai.onnx/Det/11':
        from .kernels.linear_algebra import det as kernels_linear_algebra_det
        return kernels_linear_algebra_det
    if component == 'kernel/ai.onnx/Einsum/12':
        from .kernels.linear_algebra import einsum as kernels_linear_algebra_einsum
        return kernels_linear_algebra_einsum
    if component == 'kernel/ai.onnx/Gemm/7':
        from .kernels.linear_algebra import gemm as kernels_linear_algebra_gemm
        return kernels_linear_algebra_gemm
    if component == 'kernel/ai.onnx/MatMul/1':
        from .kernels.linear_algebra import matmul as kernels_linear_algebra_matmul
        return kernels_linear_algebra_matmul
    if component == 'kernel/ai.onnx/CausalConvWithState/27':
        from .kernels.linear_attention import causal_conv_with_state as kernels_linear_attention_causal_conv_with_state
        return kernels_linear_attention_causal_conv_with_state
    if component == 'kernel/ai.onnx/LinearAttention/27':
        from .kernels.linear_attention import linear_attention as kernels_linear_attention_linear_attention
        return kernels_linear_attention_linear_attention
    if component == 'kernel/ai.onnx.ml/LinearClassifier/1':
        from .kernels.linear_models import LinearClassifier as kernels_linear_models_LinearClassifier
        return kernels_linear_models_LinearClassifier
    if component == 'kernel/ai.onnx.ml/LinearRegressor/1':
        from .kernels.linear_models import LinearRegressor as kernels_linear_models_LinearRegressor
        return kernels_linear_models_LinearRegressor
    if component == 'kernel/ai.onnx/And/7':
        from .kernels.logic import and_ as kernels_logic_and_
        return kernels_logic_and_
    if component == 'kernel/ai.onnx/BitShift/11':
        from .kernels.logic import bit_shift as kernels_logic_bit_shift
        return kernels_logic_bit_shift
    if component == 'kernel/ai.onnx/BitwiseAnd/18':
        from .kernels.logic import and_ as kernels_logic_and_
        return kernels_logic_and_
    if component == 'kernel/ai.onnx/BitwiseNot/18':
        from .kernels.logic import not_ as kernels_logic_not_
        return kernels_logic_not_
    if component == 'kernel/ai.onnx/BitwiseOr/18':
        from .kernels.logic import or_ as kernels_logic_or_
        return kernels_logic_or_
    if component == 'kernel/ai.onnx/BitwiseXor/18':
        from .kernels.logic import xor as kernels_logic_xor
        return kernels_logic_xor
    if component == 'kernel/ai.onnx/Equal/7':
        from .kernels.logic import equal as kernels_logic_equal
        return kernels_logic_equal
    if component == 'kernel/ai.onnx/Greater/7':
        from .kernels.logic import greater as kernels_logic_greater
        return kernels_logic_greater
    if component == 'kernel/ai.onnx/GreaterOrEqual/12':
        from .kernels.logic import greater_or_equal as kernels_logic_greater_or_equal
        return kernels_logic_greater_or_equal
    if component == 'kernel/ai.onnx/IsInf/10':
        from .kernels.logic import is_inf as kernels_logic_is_inf
        return kernels_logic_is_inf
    if component == 'kernel/ai.onnx/IsNaN/9':
        from .kernels.logic import is_nan as kernels_logic_is_nan
        return kernels_logic_is_nan
    if component == 'kernel/ai.onnx/Less/7':
        from .kernels.logic import less as kernels_logic_less
        return kernels_logic_less
    if component == 'kernel/ai.onnx/LessOrEqual/12':
        from .kernels.logic import less_or_equal as kernels_logic_less_or_equal
        return kernels_logic_less_or_equal
    if component == 'kernel/ai.onnx/Not/1':
        from .kernels.logic import not_ as kernels_logic_not_
        return kernels_logic_not_
    if component == 'kernel/ai.onnx/Or/7':
        from .kernels.logic import or_ as kernels_logic_or_
        return kernels_logic_or_
    if component == 'kernel/ai.onnx/Where/9':
        from .kernels.logic import where as kernels_logic_where
        return kernels_logic_where
    if component == 'kernel/ai.onnx/Xor/7':
        from .kernels.logic import xor as kernels_logic_xor
        return kernels_logic_xor
    if component == 'kernel/ai.onnx/NegativeLogLikelihoodLoss/12':
        from .kernels.losses import negative_log_likelihood_loss as kernels_losses_negative_log_likelihood_loss
        return kernels_losses_negative_log_likelihood_loss
    if component == 'kernel/ai.onnx/SoftmaxCrossEntropyLoss/12':
        from .kernels.losses import softmax_cross_entropy_loss as kernels_losses_softmax_cross_entropy_loss
        return kernels_losses_softmax_cross_entropy_loss
    if component == 'kernel/ai.onnx.ml/CastMap/1':
        from .kernels.maps import cast_map as kernels_maps_cast_map
        return kernels_maps_cast_map
    if component == 'kernel/ai.onnx.ml/DictVectorizer/1':
        from .kernels.maps import dict_vectorizer as kernels_maps_dict_vectorizer
        return kernels_maps_dict_vectorizer
    if component == 'kernel/ai.onnx.ml/ZipMap/1':
        from .kernels.maps import zip_map as kernels_maps_zip_map
        return kernels_maps_zip_map
    if component == 'kernel/ai.onnx.ml/CategoryMapper/1':
        from .kernels.ml_encoders import CategoryMapper as kernels_ml_encoders_CategoryMapper
        return kernels_ml_encoders_CategoryMapper
    if component == 'kernel/ai.onnx.ml/LabelEncoder/1':
        from .kernels.ml_encoders import LabelEncoderByPosition as kernels_ml_encoders_LabelEncoderByPosition
        return kernels_ml_encoders_LabelEncoderByPosition
    if component == 'kernel/ai.onnx.ml/LabelEncoder/2':
        from .kernels.ml_encoders import LabelEncoder as kernels_ml_encoders_LabelEncoder
        return kernels_ml_encoders_LabelEncoder
    if component == 'kernel/ai.onnx.ml/OneHotEncoder/1':
        from .kernels.ml_encoders import OneHotEncoder as kernels_ml_encoders_OneHotEncoder
        return kernels_ml_encoders_OneHotEncoder
    if component == 'kernel/ai.onnx.ml/ArrayFeatureExtractor/1':
        from .kernels.ml_features import array_feature_extractor as kernels_ml_features_array_feature_extractor
        return kernels_ml_features_array_feature_extractor
    if component == 'kernel/ai.onnx.ml/Binarizer/1':
        from .kernels.ml_features import binarizer as kernels_ml_features_binarizer
        return kernels_ml_features_binarizer
    if component == 'kernel/ai.onnx.ml/FeatureVectorizer/1':
        from .kernels.ml_features import feature_vectorizer as kernels_ml_features_feature_vectorizer
        return kernels_ml_features_feature_vectorizer
    if component == 'kernel/ai.onnx.ml/Imputer/1':
        from .kernels.ml_features import Imputer as kernels_ml_features_Imputer
        return kernels_ml_features_Imputer
    if component == 'kernel/ai.onnx.ml/Normalizer/1':
        from .kernels.ml_features import normalizer as kernels_ml_features_normalizer
        return kernels_ml_features_normalizer
    if component == 'kernel/ai.onnx.ml/Scaler/1':
        from .kernels.ml_features import Scaler as kernels_ml_features_Scaler
        return kernels_ml_features_Scaler
    if component == 'kernel/ai.onnx/BatchNormalization/14':
        from .kernels.normalization import batch_normalization as kernels_normalization_batch_normalization
        return kernels_normalization_batch_normalization
    if component == 'kernel/ai.onnx/BatchNormalization/7':
        from .kernels.normalization import batch_normalization_by_outputs as kernels_normalization_batch_normalization_by_outputs
        return kernels_normalization_batch_normalization_by_outputs
    if component == 'kernel/ai.onnx/GroupNormalization/18':
        from .kernels.normalization import group_normalization_shared as kernels_normalization_group_normalization_shared
        return kernels_normalization_group_normalization_shared
    if component == 'kernel/ai.onnx/GroupNormalization/21':
        from .kernels.normalization import group_normalization as kernels_normalization_group_normalization
        return kernels_normalization_group_normalization
    if component == 'kernel/ai.onnx/InstanceNormalization/6':
        from .kernels.normalization import instance_normalization as kernels_normalization_instance_normalization
        return kernels_normalization_instance_normalization
    if component == 'kernel/ai.onnx/LRN/1':
        from .kernels.normalization import lrn as kernels_normalization_lrn
        return kernels_normalization_lrn
    if component == 'kernel/ai.onnx/LayerNormalization/1':
        from .kernels.normalization import layer_normalization as kernels_normalization_layer_normalization
        return kernels_normalization_layer_normalization
    if component == 'kernel/ai.onnx/LpNormalization/1':
        from .kernels.normalization import lp_normalization as kernels_normalization_lp_normalization
        return kernels_normalization_lp_normalization
    if component == 'kernel/ai.onnx/MeanVarianceNormalization/9':
        from .kernels.normalization import mean_variance_normalization as kernels_normalization_mean_variance_normalization
        return kernels_normalization_mean_variance_normalization
    if component == 'kernel/ai.onnx/RMSNormalization/23':
        from .kernels.normalization import rms_normalization as kernels_normalization_rms_normalization
        return kernels_normalization_rms_normalization
    if component == 'kernel/ai.onnx/ArgMax/1':
        from .kernels.ordering import arg_max as kernels_ordering_arg_max
        return kernels_ordering_arg_max
    if component == 'kernel/ai.onnx/ArgMin/1':
        from .kernels.ordering import arg_min as kernels_ordering_arg_min
        return kernels_ordering_arg_min
    if component == 'kernel/ai.onnx/TopK/1':
        from .kernels.ordering import top_k_fixed as kernels_ordering_top_k_fixed
        return kernels_ordering_top_k_fixed
    if component == 'kernel/ai.onnx/TopK/10':
        from .kernels.ordering import top_k as kernels_ordering_top_k
        return kernels_ordering_top_k
    if component == 'kernel/ai.onnx/Unique/11':
        from .kernels.ordering import unique as kernels_ordering_unique
        return kernels_ordering_unique
    if component == 'kernel/ai.onnx/Pack/29':
        from .kernels.packing import pack as kernels_packing_pack
        return kernels_packing_pack
    if component == 'kernel/ai.onnx/Unpack/29':
        from .kernels.packing import unpack as kernels_packing_unpack
        return kernels_packing_unpack
    if component == 'kernel/ai.onnx/AveragePool/1':
        from .kernels.pooling import average_pool as kernels_pooling_average_pool
        return kernels_pooling_average_pool
    if component == 'kernel/ai.onnx/GlobalAveragePool/1':
        from .kernels.pooling import global_average_pool as kernels_pooling_global_average_pool
        return kernels_pooling_global_average_pool
    if component == 'kernel/ai.onnx/GlobalLpPool/2':
        from .kernels.pooling import global_lp_pool as kernels_pooling_global_lp_pool
        return kernels_pooling_global_lp_pool
    if component == 'kernel/ai.onnx/GlobalMaxPool/1':
        from .kernels.pooling import global_max_pool as kernels_pooling_global_max_pool
        return kernels_pooling_global_max_pool
    if component == 'kernel/ai.onnx/LpPool/2':
        from .kernels.pooling import lp_pool as kernels_pooling_lp_pool
        return kernels_pooling_lp_pool
    if component == 'kernel/ai.onnx/MaxPool/1':
        from .kernels.pooling import max_pool as kernels_pooling_max_pool
        return kernels_pooling_max_pool
    if component == 'kernel/ai.onnx/MaxUnpool/9':
        from .kernels.pooling import max_unpool as kernels_pooling_max_unpool
        return kernels_pooling_max_unpool
    if component == 'kernel/com.microsoft/NhwcMaxPool/1':
        from .kernels.qlinear import nhwc_max_pool as kernels_qlinear_nhwc_max_pool
        return kernels_qlinear_nhwc_max_pool
    if component == 'kernel/com.microsoft/QLinearAdd/1':
        from .kernels.qlinear import QLinearAdd as kernels_qlinear_QLinearAdd
        return kernels_qlinear_QLinearAdd
    if component == 'kernel/com.microsoft/QLinearAveragePool/1':
        from .kernels.qlinear import QLinearAveragePool as kernels_qlinear_QLinearAveragePool
        return kernels_qlinear_QLinearAveragePool
    if component == 'kernel/com.microsoft/QLinearConcat/1':
        from .kernels.qlinear import qlinear_concat as kernels_qlinear_qlinear_concat
        return kernels_qlinear_qlinear_concat
    if component == 'kernel/com.microsoft/QLinearGlobalAveragePool/1':
        from .kernels.qlinear import QLinearGlobalAveragePool as kernels_qlinear_QLinearGlobalAveragePool
        return kernels_qlinear_QLinearGlobalAveragePool
    if component == 'kernel/com.microsoft/QLinearLeakyRelu/1':
        from .kernels.qlinear import QLinearLeakyRelu as kernels_qlinear_QLinearLeakyRelu
        return kernels_qlinear_QLinearLeakyRelu
    if component == 'kernel/com.microsoft/QLinearMul/1':
        from .kernels.qlinear import QLinearMul as kernels_qlinear_QLinearMul
        return kernels_qlinear_QLinearMul
    if component == 'kernel/com.microsoft/QLinearReduceMean/1':
        from .kernels.qlinear import QLinearReduceMean as kernels_qlinear_QLinearReduceMean
        return kernels_qlinear_QLinearReduceMean
    if component == 'kernel/com.microsoft/QLinearSigmoid/1':
        from .kernels.qlinear import QLinearSigmoid as kernels_qlinear_QLinearSigmoid
        return kernels_qlinear_QLinearSigmoid
    if component == 'kernel/com.microsoft/QLinearSoftmax/1':
        from .kernels.qlinear import QLinearSoftmax as kernels_qlinear_QLinearSoftmax
        return kernels_qlinear_QLinearSoftmax
    if component == 'kernel/com.microsoft/QLinearWhere/1':
        from .kernels.qlinear import qlinear_where as kernels_qlinear_qlinear_where
        return kernels_qlinear_qlinear_where
    if component == 'kernel/ai.onnx/DequantizeLinear/10':
        from .kernels.quantization import dequantize as kernels_quantization_dequantize
        return kernels_quantization_dequantize
    if component == 'kernel/ai.onnx/DequantizeLinear/10/DequantizePerTensor':
        from .kernels.quantization import DequantizePerTensor as kernels_quantization_DequantizePerTensor
        return kernels_quantization_DequantizePerTensor
    if component == 'kernel/ai.onnx/DequantizeLinear/10/DequantizePerTensor?':
        from .kernels.quantization import has_one_known_scale as kernels_quantization_has_one_known_scale
        return kernels_quantization_has_one_known_scale
    if component == 'kernel/ai.onnx/DynamicQuantizeLinear/11':
        from .kernels.quantization import dynamic_quantize as kernels_quantization_dynamic_quantize
        return kernels_quantization_dynamic_quantize
    if component == 'kernel/ai.onnx/QuantizeLinear/10':
        from .kernels.quantization import quantize as kernels_quantization_quantize
        return kernels_quantization_quantize
    if component == 'kernel/ai.onnx/QuantizeLinear/10/QuantizePerTensor':
        from .kernels.quantization import QuantizePerTensor as kernels_quantization_QuantizePerTensor
        return kernels_quantization_QuantizePerTensor
    if component == 'kernel/ai.onnx/QuantizeLinear/10/QuantizePerTensor?':
        from .kernels.quantization import has_one_known_scale as kernels_quantization_has_one_known_scale
        return kernels_quantization_has_one_known_scale
    if component == 'kernel/com.microsoft/DequantizeLinear/1':
        from .kernels.quantization import dequantize as kernels_quantization_dequantize
        return kernels_quantization_dequantize
    if component == 'kernel/com.microsoft/DequantizeLinear/1/DequantizePerTensor':
        from .kernels.quantization import DequantizePerTensor as kernels_quantization_DequantizePerTensor
        return kernels_quantization_DequantizePerTensor
    if component == 'kernel/com.microsoft/DequantizeLinear/1/DequantizePerTensor?':
        from .kernels.quantization import has_one_known_scale as kernels_quantization_has_one_known_scale
        return kernels_quantization_has_one_known_scale
    if component == 'kernel/com.microsoft/QuantizeLinear/1':
        from .kernels.quantization import quantize as kernels_quantization_quantize
        return kernels_quantization_quantize
    if component == 'kernel/com.microsoft/QuantizeLinear/1/QuantizePerTensor':
        from .kernels.quantization import QuantizePerTensor as kernels_quantization_QuantizePerTensor
        return kernels_quantization_QuantizePerTensor
    if component == 'kernel/com.microsoft/QuantizeLinear/1/QuantizePerTensor?':
        from .kernels.quantization import has_one_known_scale as kernels_quantization_has_one_known_scale
        return kernels_quantization_has_one_known_scale
    if component == 'kernel/com.microsoft/DynamicQuantizeLSTM/1':
        from .kernels.quantized_lstm import dynamic_quantize_lstm as kernels_quantized_lstm_dynamic_quantize_lstm
        return kernels_quantized_lstm_dynamic_quantize_lstm
    if component == 'kernel/ai.onnx/GRU/7':
        from .kernels.recurrent import gru as kernels_recurrent_gru
        return kernels_recurrent_gru
    if component == 'kernel/ai.onnx/LSTM/7':
        from .kernels.recurrent import lstm as kernels_recurrent_lstm
        return kernels_recurrent_lstm
    if component == 'kernel/ai.onnx/RNN/7':
        from .kernels.recurrent import rnn as kernels_recurrent_rnn
        return kernels_recurrent_rnn
    if component == 'kernel/ai.onnx/ReduceL1/1':
        from .kernels.reductions import reduce_l1_fixed as kernels_reductions_reduce_l1_fixed
        return kernels_reductions_reduce_l1_fixed
    if component == 'kernel/ai.onnx/ReduceL1/18':
        from .kernels.reductions import reduce_l1 as kernels_reductions_reduce_l1
        return kernels_reductions_reduce_l1
    if component == 'kernel/ai.onnx/ReduceL2/1':
        from .kernels.reductions import reduce_l2_fixed as kernels_reductions_reduce_l2_fixed
        return kernels_reductions_reduce_l2_fixed
    if component == 'kernel/ai.onnx/ReduceL2/18':
        from .kernels.reductions import reduce_l2 as kernels_reductions_reduce_l2
        return kernels_reductions_reduce_l2
    if component == 'kernel/ai.onnx/ReduceLogSum/1':
        from .kernels.reductions import reduce_log_sum_fixed as kernels_reductions_reduce_log_sum_fixed
        return kernels_reductions_reduce_log_sum_fixed
    if component == 'kernel/ai.onnx/ReduceLogSum/18':
        from .kernels.reductions import reduce_log_sum as kernels_reductions_reduce_log_sum
        return kernels_reductions_reduce_log_sum
    if component == 'kernel/ai.onnx/ReduceLogSumExp/1':
        from .kernels.reductions import reduce_log_sum_exp_fixed as kernels_reductions_reduce_log_sum_exp_fixed
        return kernels_reductions_reduce_log_sum_exp_fixed
    if component == 'kernel/ai.onnx/ReduceLogSumExp/18':
        from .kernels.reductions import reduce_log_sum_exp as kernels_reductions_reduce_log_sum_exp
        return kernels_reductions_reduce_log_sum_exp
    if component == 'kernel/ai.onnx/ReduceMax/1':
        from .kernels.reductions import reduce_max_fixed as kernels_reductions_reduce_max_fixed
        return kernels_reductions_reduce_max_fixed
    if component == 'kernel/ai.onnx/ReduceMax/18':
        from .kernels.reductions import reduce_max as kernels_reductions_reduce_max
        return kernels_reductions_reduce_max
    if component == 'kernel/ai.onnx/ReduceMean/1':
        from .kernels.reductions import reduce_mean_fixed as kernels_reductions_reduce_mean_fixed
        return kernels_reductions_reduce_mean_fixed
    if component == 'kernel/ai.onnx/ReduceMean/18':
        from .kernels.reductions import reduce_mean as kernels_reductions_reduce_mean
        return kernels_reductions_reduce_mean
    if component == 'kernel/ai.onnx/ReduceMin/1':
        from .kernels.reductions import reduce_min_fixed as kernels_reductions_reduce_min_fixed
        return kernels_reductions_reduce_min_fixed
    if component == 'kernel/ai.onnx/ReduceMin/18':
        from .kernels.reductions import reduce_min as kernels_reductions_reduce_min
        return kernels_reductions_reduce_min
    if component == 'kernel/ai.onnx/ReduceProd/1':
        from .kernels.reductions import reduce_prod_fixed as kernels_reductions_reduce_prod_fixed
        return kernels_reductions_reduce_prod_fixed
    if component == 'kernel/ai.onnx/ReduceProd/18':
        from .kernels.reductions import reduce_prod as kernels_reductions_reduce_prod
        return kernels_reductions_reduce_prod
    if component == 'kernel/ai.onnx/ReduceSum/1':
        from .kernels.reductions import reduce_sum_fixed as kernels_reductions_reduce_sum_fixed
        return kernels_reductions_reduce_sum_fixed
    if component == 'kernel/ai.onnx/ReduceSum/13':
        from .kernels.reductions import reduce_sum as kernels_reductions_reduce_sum
        return kernels_reductions_reduce_sum
    if component == 'kernel/ai.onnx/ReduceSumSquare/1':
        from .kernels.reductions import reduce_sum_square_fixed as kernels_reductions_reduce_sum_square_fixed
        return kernels_reductions_reduce_sum_square_fixed
    if component == 'kernel/ai.onnx/ReduceSumSquare/18':
        from .kernels.reductions import reduce_sum_square as kernels_reductions_reduce_sum_square
        return kernels_reductions_reduce_sum_square
    if component == 'kernel/ai.onnx/Resize/10':
        from .kernels.resize import upsample as kernels_resize_upsample
        return kernels_resize_upsample
    if component == 'kernel/ai.onnx/Resize/11':
        from .kernels.resize import resize as kernels_resize_resize
        return kernels_resize_resize
    if component == 'kernel/ai.onnx/Upsample/7':
        from .kernels.resize import upsample_by_attribute as kernels_resize_upsample_by_attribute
        return kernels_resize_upsample_by_attribute
    if component == 'kernel/ai.onnx/Upsample/9':
        from .kernels.resize import upsample as kernels_resize_upsample
        return kernels_resize_upsample
    if component == 'kernel/ai.onnx/RotaryEmbedding/23':
        from .kernels.rotary import rotary_embedding as kernels_rotary_rotary_embedding
        return kernels_rotary_rotary_embedding
    if component == 'kernel/com.microsoft/RotaryEmbedding/1':
        from .kernels.rotary import contrib_rotary_embedding as kernels_rotary_contrib_rotary_embedding
        return kernels_rotary_contrib_rotary_embedding
    if component == 'kernel/ai.onnx/Bernoulli/15':
        from .kernels.sampling import Bernoulli as kernels_sampling_Bernoulli
        return kernels_sampling_Bernoulli
    if component == 'kernel/ai.onnx/Multinomial/7':
        from .kernels.sampling import Multinomial as kernels_sampling_Multinomial
        return kernels_sampling_Multinomial
    if component == 'kernel/ai.onnx/RandomNormal/1':
        from .kernels.sampling import RandomNormal as kernels_sampling_RandomNormal
        return kernels_sampling_RandomNormal
    if component == 'kernel/ai.onnx/RandomNormalLike/1':
        from .kernels.sampling import RandomNormalLike as kernels_sampling_RandomNormalLike
        return kernels_sampling_RandomNormalLike
    if component == 'kernel/ai.onnx/RandomUniform/1':
        from .kernels.sampling import RandomUniform as kernels_sampling_RandomUniform
        return kernels_sampling_RandomUniform
    if component == 'kernel/ai.onnx/RandomUniformLike/1':
        from .kernels.sampling import RandomUniformLike as kernels_sampling_RandomUniformLike
        return kernels_sampling_RandomUniformLike
    if component == 'kernel/ai.onnx/Scatter/9':
        from .kernels.scatter import scatter as kernels_scatter_scatter
        return kernels_scatter_scatter
    if component == 'kernel/ai.onnx/ScatterElements/11':
        from .kernels.scatter import scatter_elements as kernels_scatter_scatter_elements
        return kernels_scatter_scatter_elements
    if component == 'kernel/ai.onnx/ScatterND/11':
        from .kernels.scatter import scatter_nd as kernels_scatter_scatter_nd
        return kernels_scatter_scatter_nd
    if component == 'kernel/ai.onnx/TensorScatter/24':
        from .kernels.scatter import tensor_scatter as kernels_scatter_tensor_scatter
        return kernels_scatter_tensor_scatter
    if component == 'kernel/ai.onnx/ConcatFromSequence/11':
        from .kernels.sequences import concat_from_sequence as kernels_sequences_concat_from_sequence
        return kernels_sequences_concat_from_sequence
    if component == 'kernel/ai.onnx/Optional/15':
        from .kernels.sequences import optional as kernels_sequences_optional
        return kernels_sequences_optional
    if component == 'kernel/ai.onnx/OptionalGetElement/15':
        from .kernels.sequences import optional_get_element as kernels_sequences_optional_get_element
        return kernels_sequences_optional_get_element
    if component == 'kernel/ai.onnx/OptionalHasElement/15':
        from .kernels.sequences import optional_has_element as kernels_sequences_optional_has_element
        return kernels_sequences_optional_has_element
    if component == 'kernel/ai.onnx/SequenceAt/11':
        from .kernels.sequences import sequence_at as kernels_sequences_sequence_at
        return kernels_sequences_sequence_at
    if component == 'kernel/ai.onnx/SequenceConstruct/11':
        from .kernels.sequences import sequence_construct as kernels_sequences_sequence_construct
        return kernels_sequences_sequence_construct
    if component == 'kernel/ai.onnx/SequenceEmpty/11':
        from .kernels.sequences import sequence_empty as kernels_sequences_sequence_empty
        return kernels_sequences_sequence_empty
    if component == 'kernel/ai.onnx/SequenceErase/11':
        from .kernels.sequences import sequence_erase as kernels_sequences_sequence_erase
        return kernels_sequences_sequence_erase
    if component == 'kernel/ai.onnx/SequenceInsert/11':
        from .kernels.sequences import sequence_insert as kernels_sequences_sequence_insert
        return kernels_sequences_sequence_insert
    if component == 'kernel/ai.onnx/SequenceLength/11':
        from .kernels.sequences import sequence_length as kernels_sequences_sequence_length
        return kernels_sequences_sequence_length
    if component == 'kernel/ai.onnx/SequenceMap/17':
        from .kernels.sequences import sequence_map as kernels_sequences_sequence_map
        return kernels_sequences_sequence_map
    if component == 'kernel/ai.onnx/SplitToSequence/11':
        from .kernels.sequences import split_to_sequence as kernels_sequences_split_to_sequence
        return kernels_sequences_split_to_sequence
    if component == 'kernel/ai.onnx/Concat/4':
        from .kernels.shapes import concat as kernels_shapes_concat
        return kernels_shapes_concat
    if component == 'kernel/ai.onnx/DepthToSpace/1':
        from .kernels.shapes import depth_to_space as kernels_shapes_depth_to_space
        return kernels_shapes_depth_to_space
    if component == 'kernel/ai.onnx/Expand/8':
        from .kernels.shapes import expand as kernels_shapes_expand
        return kernels_shapes_expand
    if component == 'kernel/ai.onnx/Flatten/1':
        from .kernels.shapes import flatten as kernels_shapes_flatten
        return kernels_shapes_flatten
    if component == 'kernel/ai.onnx/Reshape/5':
        from .kernels.shapes import reshape as kernels_shapes_reshape
        return kernels_shapes_reshape
    if component == 'kernel/ai.onnx/Shape/1':
        from .kernels.shapes import shape_of as kernels_shapes_shape_of
        return kernels_shapes_shape_of
    if component == 'kernel/ai.onnx/Size/1':
        from .kernels.shapes import size_of as kernels_shapes_size_of
        return kernels_shapes_size_of
    if component == 'kernel/ai.onnx/SpaceToDepth/1':
        from .kernels.shapes import space_to_depth as kernels_shapes_space_to_depth
        return kernels_shapes_space_to_depth
    if component == 'kernel/ai.onnx/Split/13':
        from .kernels.shapes import split_by_input as kernels_shapes_split_by_input
        return kernels_shapes_split_by_input
    if component == 'kernel/ai.onnx/Split/2':
        from .kernels.shapes import split_fixed as kernels_shapes_split_fixed
        return kernels_shapes_split_fixed
    if component == 'kernel/ai.onnx/Squeeze/1':
        from .kernels.shapes import squeeze_fixed as kernels_shapes_squeeze_fixed
        return kernels_shapes_squeeze_fixed
    if component == 'kernel/ai.onnx/Squeeze/13':
        from .kernels.shapes import squeeze as kernels_shapes_squeeze
        return kernels_shapes_squeeze
    if component == 'kernel/ai.onnx/Tile/6':
        from .kernels.shapes import tile as kernels_shapes_tile
        return kernels_shapes_tile
    if component == 'kernel/ai.onnx/Transpose/1':
        from .kernels.shapes import transpose as kernels_shapes_transpose
        return kernels_shapes_transpose
    if component == 'kernel/ai.onnx/Unsqueeze/1':
        from .kernels.shapes import unsqueeze_fixed as kernels_shapes_unsqueeze_fixed
        return kernels_shapes_unsqueeze_fixed
    if component == 'kernel/ai.onnx/Unsqueeze/13':
        from .kernels.shapes import unsqueeze as kernels_shapes_unsqueeze
        return kernels_shapes_unsqueeze
    if component == 'kernel/slimrt/Split/1':
        from .kernels.shapes import split_fixed as kernels_shapes_split_fixed
        return kernels_shapes_split_fixed
    if component == 'kernel/ai.onnx/CenterCropPad/18':
        from .kernels.slicing import center_crop_pad as kernels_slicing_center_crop_pad
        return kernels_slicing_center_crop_pad
    if component == 'kernel/ai.onnx/Pad/11':
        from .kernels.slicing import pad as kernels_slicing_pad
        return kernels_slicing_pad
    if component == 'kernel/ai.onnx/Pad/2':
        from .kernels.slicing import pad_fixed as kernels_slicing_pad_fixed
        return kernels_slicing_pad_fixed
    if component == 'kernel/ai.onnx/Slice/1':
        from .kernels.slicing import slice_fixed as kernels_slicing_slice_fixed
        return kernels_slicing_slice_fixed
    if component == 'kernel/ai.onnx/Slice/10':
        from .kernels.slicing import slice_ as kernels_slicing_slice_
        return kernels_slicing_slice_
    if component == 'kernel/ai.onnx/Trilu/14':
        from .kernels.slicing import trilu as kernels_slicing_trilu
        return kernels_slicing_trilu
    if component == 'kernel/ai.onnx/Hardmax/1':
        from .kernels.softmax import hardmax_flat as kernels_softmax_hardmax_flat
        return kernels_softmax_hardmax_flat
    if component == 'kernel/ai.onnx/Hardmax/13':
        from .kernels.softmax import hardmax as kernels_softmax_hardmax
        return kernels_softmax_hardmax
    if component == 'kernel/ai.onnx/LogSoftmax/1':
        from .kernels.softmax import log_softmax_flat as kernels_softmax_log_softmax_flat
        return kernels_softmax_log_softmax_flat
    if component == 'kernel/ai.onnx/LogSoftmax/13':
        from .kernels.softmax import log_softmax as kernels_softmax_log_softmax
        return kernels_softmax_log_softmax
    if component == 'kernel/ai.onnx/Softmax/1':
        from .kernels.softmax import softmax_flat as kernels_softmax_softmax_flat
        return kernels_softmax_softmax_flat
    if component == 'kernel/ai.onnx/Softmax/13':
        from .kernels.softmax import softmax as kernels_softmax_softmax
        return kernels_softmax_softmax
    if component == 'kernel/ai.onnx/BlackmanWindow/17':
        from .kernels.spectra import blackman_window as kernels_spectra_blackman_window
        return kernels_spectra_blackman_window
    if component == 'kernel/ai.onnx/DFT/17':
        from .kernels.spectra import dft_axis_attribute as kernels_spectra_dft_axis_attribute
        return kernels_spectra_dft_axis_attribute
    if component == 'kernel/ai.onnx/DFT/20':
        from .kernels.spectra import dft as kernels_spectra_dft
        return kernels_spectra_dft
    if component == 'kernel/ai.onnx/HammingWindow/17':
        from .kernels.spectra import hamming_window_fixed as kernels_spectra_hamming_window_fixed
        return kernels_spectra_hamming_window_fixed
    if component == 'kernel/ai.onnx/HammingWindow/29':
        from .kernels.spectra import hamming_window as kernels_spectra_hamming_window
        return kernels_spectra_hamming_window
    if component == 'kernel/ai.onnx/HannWindow/17':
        from .kernels.spectra import hann_window as kernels_spectra_hann_window
        return kernels_spectra_hann_window
    if component == 'kernel/ai.onnx/MelWeightMatrix/17':
        from .kernels.spectra import mel_weight_matrix as kernels_spectra_mel_weight_matrix
        return kernels_spectra_mel_weight_matrix
    if component == 'kernel/ai.onnx/STFT/17':
        from .kernels.spectra import stft as kernels_spectra_stft
        return kernels_spectra_stft
    if component == 'kernel/ai.onnx/RegexFullMatch/20':
        from .kernels.strings import RegexFullMatch as kernels_strings_RegexFullMatch
        return kernels_strings_RegexFullMatch
    if component == 'kernel/ai.onnx/StringConcat/20':
        from .kernels.strings import string_concat as kernels_strings_string_concat
        return kernels_strings_string_concat
    if component == 'kernel/ai.onnx/StringNormalizer/10':
        from .kernels.strings import StringNormalizer as kernels_strings_StringNormalizer
        return kernels_strings_StringNormalizer
    if component == 'kernel/ai.onnx/StringSplit/20':
        from .kernels.strings import string_split as kernels_strings_string_split
        return kernels_strings_string_split
    if component == 'kernel/ai.onnx.ml/SVMClassifier/1':
        from .kernels.svm import SVMClassifier as kernels_svm_SVMClassifier
        return kernels_svm_SVMClassifier
    if component == 'kernel/ai.onnx.ml/SVMRegressor/1':
        from .kernels.svm import SVMRegressor as kernels_svm_SVMRegressor
        return kernels_svm_SVMRegressor
    if component == 'kernel/ai.onnx/TfIdfVectorizer/9':
        from .kernels.text import TfIdfVectorizer as kernels_text_TfIdfVectorizer
        return kernels_text_TfIdfVectorizer
    if component == 'kernel/com.microsoft/Tokenizer/1':
        from .kernels.text import Tokenizer as kernels_text_Tokenizer
        return kernels_text_Tokenizer
    if component == 'kernel/ai.onnx/Col2Im/18':
        from .kernels.transposed_convolution import col2im as kernels_transposed_convolution_col2im
        return kernels_transposed_convolution_col2im
    if component == 'kernel/ai.onnx/ConvTranspose/1':
        from .kernels.transposed_convolution import conv_transpose as kernels_transposed_convolution_conv_transpose
        return kernels_transposed_convolution_conv_transpose
    if component == 'kernel/ai.onnx.ml/TreeEnsemble/5':
        from .kernels.tree_ensembles import TreeEnsemble as kernels_tree_ensembles_TreeEnsemble
        return kernels_tree_ensembles_TreeEnsemble
    if component == 'kernel/ai.onnx.ml/TreeEnsembleClassifier/1':
        from .kernels.tree_ensembles import TreeEnsembleClassifier as kernels_tree_ensembles_TreeEnsembleClassifier
        return kernels_tree_ensembles_TreeEnsembleClassifier
    if component == 'kernel/ai.onnx.ml/TreeEnsembleRegressor/1':
        from .kernels.tree_ensembles import TreeEnsembleRegressor as kernels_tree_ensembles_TreeEnsembleRegressor
        return kernels_tree_ensembles_TreeEnsembleRegressor
    if component == 'kernel/ai.onnx/Acos/7':
        from .kernels.trigonometry import acos as kernels_trigonometry_acos
        return kernels_trigonometry_acos
    if component == 'kernel/ai.onnx/Acosh/9':
        from .kernels.trigonometry import acosh as kernels_trigonometry_acosh
        return kernels_trigonometry_acosh
    if component == 'kernel/ai.onnx/Asin/7':
        from .kernels.trigonometry import asin as kernels_trigonometry_asin
        return kernels_trigonometry_asin
    if component == 'kernel/ai.onnx/Asinh/9':
        from .kernels.trigonometry import asinh as kernels_trigonometry_asinh
        return kernels_trigonometry_asinh
    if component == 'kernel/ai.onnx/Atan/7':
        from .kernels.trigonometry import atan as kernels_trigonometry_atan
        return kernels_trigonometry_atan
    if component == 'kernel/ai.onnx/Atanh/9':
        from .kernels.trigonometry import atanh as kernels_trigonometry_atanh
        return kernels_trigonometry_atanh
    if component == 'kernel/ai.onnx/Cos/7':
        from .kernels.trigonometry import cos as kernels_trigonometry_cos
        return kernels_trigonometry_cos
    if component == 'kernel/ai.onnx/Cosh/9':
        from .kernels.trigonometry import cosh as kernels_trigonometry_cosh
        return kernels_trigonometry_cosh
    if component == 'kernel/ai.onnx/Sin/7':
        from .kernels.trigonometry import sin as kernels_trigonometry_sin
        return kernels_trigonometry_sin
    if component == 'kernel/ai.onnx/Sinh/9':
        from .kernels.trigonometry import sinh as kernels_trigonometry_sinh
        return kernels_trigonometry_sinh
    if component == 'kernel/ai.onnx/Tan/7':
        from .kernels.trigonometry import tan as kernels_trigonometry_tan
        return kernels_trigonometry_tan
    if component == 'kernel/slimrt/Attention/1/FewHeads':
        from .kernels.tuned.attention import FewHeads as kernels_tuned_attention_FewHeads
        return kernels_tuned_attention_FewHeads
    if component == 'kernel/slimrt/Attention/1/FewHeads?':
        from .kernels.tuned.attention import has_matrices as kernels_tuned_attention_has_matrices
        return kernels_tuned_attention_has_matrices
    if component == 'kernel/ai.onnx/Conv/1/DepthwiseRuns':
        from .kernels.tuned.convolution import DepthwiseRuns as kernels_tuned_convolution_DepthwiseRuns
        return kernels_tuned_convolution_DepthwiseRuns
    if component == 'kernel/ai.onnx/Conv/1/DepthwiseRuns?':
        from .kernels.tuned.convolution import is_depthwise as kernels_tuned_convolution_is_depthwise
        return kernels_tuned_convolution_is_depthwise
    if component == 'kernel/ai.onnx/Conv/1/PatchColumns':
        from .kernels.tuned.convolution import PatchColumns as kernels_tuned_convolution_PatchColumns
        return kernels_tuned_convolution_PatchColumns
    if component == 'kernel/ai.onnx/Conv/1/PatchColumns?':
        from .kernels.tuned.convolution import is_ungrouped as kernels_tuned_convolution_is_ungrouped
        return kernels_tuned_convolution_is_ungrouped
    if component == 'kernel/ai.onnx/Conv/1/PatchRows':
        from .kernels.tuned.convolution import PatchRows as kernels_tuned_convolution_PatchRows
        return kernels_tuned_convolution_PatchRows
    if component == 'kernel/ai.onnx/Conv/1/PatchRows?':
        from .kernels.tuned.convolution import is_ungrouped as kernels_tuned_convolution_is_ungrouped
        return kernels_tuned_convolution_is_ungrouped
    if component == 'kernel/ai.onnx/Conv/1/ProductPerTap':
        from .kernels.tuned.convolution import ProductPerTap as kernels_tuned_convolution_ProductPerTap
        return kernels_tuned_convolution_ProductPerTap
    if component == 'kernel/ai.onnx/Conv/1/ProductPerTap?':
        from .kernels.tuned.convolution import slides_by_one as kernels_tuned_convolution_slides_by_one
        return kernels_tuned_convolution_slides_by_one
    if component == 'kernel/com.microsoft/FusedConv/1/DepthwiseRuns':
        from .kernels.tuned.convolution import DepthwiseRuns as kernels_tuned_convolution_DepthwiseRuns
        return kernels_tuned_convolution_DepthwiseRuns
    if component == 'kernel/com.microsoft/FusedConv/1/DepthwiseRuns?':
        from .kernels.tuned.convolution import is_depthwise as kernels_tuned_convolution_is_depthwise
        return kernels_tuned_convolution_is_depthwise
    if component == 'kernel/com.microsoft/FusedConv/1/PatchColumns':
        from .kernels.tuned.convolution import PatchColumns as kernels_tuned_convolution_PatchColumns
        return kernels_tuned_convolution_PatchColumns
    if component == 'kernel/com.microsoft/FusedConv/1/PatchColumns?':
        from .kernels.tuned.convolution import is_ungrouped as kernels_tuned_convolution_is_ungrouped
        return kernels_tuned_convolution_is_ungrouped
    if component == 'kernel/com.microsoft/FusedConv/1/PatchRows':
        from .kernels.tuned.convolution import PatchRows as kernels_tuned_convolution_PatchRows
        return kernels_tuned_convolution_PatchRows
    if component == 'kernel/com.microsoft/FusedConv/1/PatchRows?':
        from .kernels.tuned.convolution import is_ungrouped as kernels_tuned_convolution_is_ungrouped
        return kernels_tuned_convolution_is_ungrouped
    if component == 'kernel/com.microsoft/FusedConv/1/ProductPerTap':
        from .kernels.tuned.convolution import ProductPerTap as kernels_tuned_convolution_ProductPerTap
        return kernels_tuned_convolution_ProductPerTap
    if component == 'kernel/com.microsoft/FusedConv/1/ProductPerTap?':
        from .kernels.tuned.convolution import slides_by_one as kernels_tuned_convolution_slides_by_one
        return kernels_tuned_convolution_slides_by_one
    if component == 'kernel/slimrt/EncoderLayer/1':
        from .kernels.tuned.encoder import EncoderLayer as kernels_tuned_encoder_EncoderLayer
        return kernels_tuned_encoder_EncoderLayer
    if component == 'kernel/ai.onnx/MatMulInteger/10/ByteSlabs':
        from .kernels.tuned.integer_products import ByteSlabs as kernels_tuned_integer_products_ByteSlabs
        return kernels_tuned_integer_products_ByteSlabs
    if component == 'kernel/ai.onnx/MatMulInteger/10/ByteSlabs?':
        from .kernels.tuned.integer_products import has_byte_weights as kernels_tuned_integer_products_has_byte_weights
        return kernels_tuned_integer_products_has_byte_weights
    if component == 'kernel/ai.onnx/MatMulInteger/10/FloatWeights':
        from .kernels.tuned.integer_products import FloatWeights as kernels_tuned_integer_products_FloatWeights
        return kernels_tuned_integer_products_FloatWeights
    if component == 'kernel/ai.onnx/MatMulInteger/10/FloatWeights?':
        from .kernels.tuned.integer_products import has_byte_weights as kernels_tuned_integer_products_has_byte_weights
        return kernels_tuned_integer_products_has_byte_weights
    if component == 'kernel/com.microsoft/DynamicQuantizeMatMul/1/ByteSlabs':
        from .kernels.tuned.integer_products import ByteSlabs as kernels_tuned_integer_products_ByteSlabs
        return kernels_tuned_integer_products_ByteSlabs
    if component == 'kernel/com.microsoft/DynamicQuantizeMatMul/1/ByteSlabs?':
        from .kernels.tuned.integer_products import has_byte_weights as kernels_tuned_integer_products_has_byte_weights
        return kernels_tuned_integer_products_has_byte_weights
    if component == 'kernel/com.microsoft/DynamicQuantizeMatMul/1/FloatWeights':
        from .kernels.tuned.integer_products import FloatWeights as kernels_tuned_integer_products_FloatWeights
        return kernels_tuned_integer_products_FloatWeights
    if component == 'kernel/com.microsoft/DynamicQuantizeMatMul/1/FloatWeights?':
        from .kernels.tuned.integer_products import has_byte_weights as kernels_tuned_integer_products_has_byte_weights
        return kernels_tuned_integer_products_has_byte_weights
    if component == 'kernel/com.microsoft/MatMulIntegerToFloat/1/ByteSlabs':
        from .kernels.tuned.integer_products import ByteSlabs as kernels_tuned_integer_products_ByteSlabs
        return kernels_tuned_integer_products_ByteSlabs
    if component == 'kernel/com.microsoft/MatMulIntegerToFloat/1/ByteSlabs?':
        from .kernels.tuned.integer_products import has_byte_weights as kernels_tuned_integer_products_has_byte_weights
        return kernels_tuned_integer_products_has_byte_weights
    if component == 'kernel/com.microsoft/MatMulIntegerToFloat/1/FloatWeights':
        from .kernels.tuned.integer_products import FloatWeights as kernels_tuned_integer_products_FloatWeights
        return kernels_tuned_integer_products_FloatWeights
    if component == 'kernel/com.microsoft/MatMulIntegerToFloat/1/FloatWeights?':
        from .kernels.tuned.integer_products import has_byte_weights as kernels_tuned_integer_products_has_byte_weights
        return kernels_tuned_integer_products_has_byte_weights
    if component == 'kernel/ai.onnx/Gemm/7/AsConvolution':
        from .kernels.tuned.products import AsConvolution as kernels_tuned_products_AsConvolution
        return kernels_tuned_products_AsConvolution
    if component == 'kernel/ai.onnx/Gemm/7/AsConvolution?':
        from .kernels.tuned.products import is_dense_layer as kernels_tuned_products_is_dense_layer
        return kernels_tuned_products_is_dense_layer
    if component == 'kernel/ai.onnx/Gemm/7/AsGemm':
        from .kernels.tuned.products import AsGemm as kernels_tuned_products_AsGemm
        return kernels_tuned_products_AsGemm
    if component == 'kernel/ai.onnx/Gemm/7/AsGemm?':
        from .kernels.tuned.products import is_dense_layer as kernels_tuned_products_is_dense_layer
        return kernels_tuned_products_is_dense_layer
    if component == 'kernel/ai.onnx/Gemm/7/RowByRow':
        from .kernels.tuned.products import RowByRow as kernels_tuned_products_RowByRow
        return kernels_tuned_products_RowByRow
    if component == 'kernel/ai.onnx/Gemm/7/RowByRow?':
        from .kernels.tuned.products import is_dense_layer as kernels_tuned_products_is_dense_layer
        return kernels_tuned_products_is_dense_layer
    if component == 'kernel/ai.onnx/MatMul/1/AsConvolution':
        from .kernels.tuned.products import AsConvolution as kernels_tuned_products_AsConvolution
        return kernels_tuned_products_AsConvolution
    if component == 'kernel/ai.onnx/MatMul/1/AsConvolution?':
        from .kernels.tuned.products import is_dense_layer as kernels_tuned_products_is_dense_layer
        return kernels_tuned_products_is_dense_layer
    if component == 'kernel/ai.onnx/MatMul/1/AsGemm':
        from .kernels.tuned.products import AsGemm as kernels_tuned_products_AsGemm
        return kernels_tuned_products_AsGemm
    if component == 'kernel/ai.onnx/MatMul/1/AsGemm?':
        from .kernels.tuned.products import is_dense_layer as kernels_tuned_products_is_dense_layer
        return kernels_tuned_products_is_dense_layer
    if component == 'kernel/ai.onnx/MatMul/1/RowByRow':
        from .kernels.tuned.products import RowByRow as kernels_tuned_products_RowByRow
        return kernels_tuned_products_RowByRow
    if component == 'kernel/ai.onnx/MatMul/1/RowByRow?':
        from .kernels.tuned.products import is_dense_layer as kernels_tuned_products_is_dense_layer
        return kernels_tuned_products_is_dense_layer
    if component == 'kernel/com.microsoft/FusedGemm/1/AsConvolution':
        from .kernels.tuned.products import AsConvolution as kernels_tuned_products_AsConvolution
        return kernels_tuned_products_AsConvolution
    if component == 'kernel/com.microsoft/FusedGemm/1/AsConvolution?':
        from .kernels.tuned.products import is_dense_layer as kernels_tuned_products_is_dense_layer
        return kernels_tuned_products_is_dense_layer
    if component == 'kernel/com.microsoft/FusedGemm/1/AsGemm':
        from .kernels.tuned.products import AsGemm as kernels_tuned_products_AsGemm
        return kernels_tuned_products_AsGemm
    if component == 'kernel/com.microsoft/FusedGemm/1/AsGemm?':
        from .kernels.tuned.products import is_dense_layer as kernels_tuned_products_is_dense_layer
        return kernels_tuned_products_is_dense_layer
    if component == 'kernel/com.microsoft/FusedGemm/1/RowByRow':
        from .kernels.tuned.products import RowByRow as kernels_tuned_products_RowByRow
        return kernels_tuned_products_RowByRow
    if component == 'kernel/com.microsoft/FusedGemm/1/RowByRow?':
        from .kernels.tuned.products import is_dense_layer as kernels_tuned_products_is_dense_layer
        return kernels_tuned_products_is_dense_layer
    if component == 'kernel/slimrt/Linear/1/AsConvolution':
        from .kernels.tuned.products import AsConvolution as kernels_tuned_products_AsConvolution
        return kernels_tuned_products_AsConvolution
    if component == 'kernel/slimrt/Linear/1/AsConvolution?':
        from .kernels.tuned.products import is_dense_layer as kernels_tuned_products_is_dense_layer
        return kernels_tuned_products_is_dense_layer
    if component == 'kernel/slimrt/Linear/1/AsGemm':
        from .kernels.tuned.products import AsGemm as kernels_tuned_products_AsGemm
        return kernels_tuned_products_AsGemm
    if component == 'kernel/slimrt/Linear/1/AsGemm?':
        from .kernels.tuned.products import is_dense_layer as kernels_tuned_products_is_dense_layer
        return kernels_tuned_products_is_dense_layer
    if component == 'kernel/slimrt/Linear/1/RowByRow':
        from .kernels.tuned.products import RowByRow as kernels_tuned_products_RowByRow
        return kernels_tuned_products_RowByRow
    if component == 'kernel/slimrt/Linear/1/RowByRow?':
        from .kernels.tuned.products import is_dense_layer as kernels_tuned_products_is_dense_layer
        return kernels_tuned_products_is_dense_layer
    if component == 'kernel/ai.onnx/Conv/1/Winograd':
        from .kernels.tuned.winograd import Winograd as kernels_tuned_winograd_Winograd
        return kernels_tuned_winograd_Winograd
    if component == 'kernel/ai.onnx/Conv/1/Winograd?':
        from .kernels.tuned.winograd import suits_winograd as kernels_tuned_winograd_suits_winograd
        return kernels_tuned_winograd_suits_winograd
    if component == 'kernel/com.microsoft/FusedConv/1/Winograd':
        from .kernels.tuned.winograd import Winograd as kernels_tuned_winograd_Winograd
        return kernels_tuned_winograd_Winograd
    if component == 'kernel/com.microsoft/FusedConv/1/Winograd?':
        from .kernels.tuned.winograd import suits_winograd as kernels_tuned_winograd_suits_winograd
        return kernels_tuned_winograd_suits_winograd
    if component == 'kernel/ai.onnx/AffineGrid/20':
        from .kernels.warping import affine_grid as kernels_warping_affine_grid
        return kernels_warping_affine_grid
    if component == 'kernel/ai.onnx/DeformConv/19':
        from .kernels.warping import deform_conv as kernels_warping_deform_conv
        return kernels_warping_deform_conv
    if component == 'kernel/ai.onnx/GridSample/16':
        from .kernels.warping import grid_sample_planar as kernels_warping_grid_sample_planar
        return kernels_warping_grid_sample_planar
    if component == 'kernel/ai.onnx/GridSample/20':
        from .kernels.warping import grid_sample as kernels_warping_grid_sample
        return kernels_warping_grid_sample
    if component == 'pass/fuse_conv_activation':
        from .passes.activations import fuse_conv_activation as passes_activations_fuse_conv_activation
        return passes_activations_fuse_conv_activation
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
    if component == 'pass/fuse_swish':
        from .passes.activations import fuse_swish as passes_activations_fuse_swish
        return passes_activations_fuse_swish
    if component == 'pass/fuse_tanh_gelu':
        from .passes.activations import fuse_tanh_gelu as passes_activations_fuse_tanh_gelu
        return passes_activations_fuse_tanh_gelu
    if component == 'pass/inline_constant_branch':
        from .passes.cleanup import inline_constant_branch as passes_cleanup_inline_constant_branch
        return passes_cleanup_inline_constant_branch
    if component == 'pass/merge_common_subexpressions':
        from .passes.cleanup import merge_common_subexpressions as passes_cleanup_merge_common_subexpressions
        return passes_cleanup_merge_common_subexpressions
    if component == 'pass/remove_dead_code':
        from .passes.cleanup import remove_dead_code as passes_cleanup_remove_dead_code
        return passes_cleanup_remove_dead_code
    if component == 'pass/remove_identity':
        from .passes.cleanup import remove_identity as passes_cleanup_remove_identity
        return passes_cleanup_remove_identity
    if component == 'pass/fuse_encoder_layer':
        from .passes.encoder import fuse_encoder_layer as passes_encoder_fuse_encoder_layer
        return passes_encoder_fuse_encoder_layer
    if component == 'pass/fold_arithmetic_into_conv':
        from .passes.folding import fold_arithmetic_into_conv as passes_folding_fold_arithmetic_into_conv
        return passes_folding_fold_arithmetic_into_conv
    if component == 'pass/fold_batch_norm_into_conv':
        from .passes.folding import fold_batch_norm_into_conv as passes_folding_fold_batch_norm_into_conv
        return passes_folding_fold_batch_norm_into_conv
    if component == 'pass/fold_constants':
        from .passes.folding import fold_constants as passes_folding_fold_constants
        return passes_folding_fold_constants
    if component == 'pass/fold_small_dequantization':
        from .passes.folding import fold_small_dequantization as passes_folding_fold_small_dequantization
        return passes_folding_fold_small_dequantization
    if component == 'pass/look_up_one_hot':
        from .passes.lookups import look_up_one_hot as passes_lookups_look_up_one_hot
        return passes_lookups_look_up_one_hot
    if component == 'pass/fuse_keras_layer_norm':
        from .passes.normalization import fuse_keras_layer_norm as passes_normalization_fuse_keras_layer_norm
        return passes_normalization_fuse_keras_layer_norm
    if component == 'pass/fuse_layer_norm':
        from .passes.normalization import fuse_layer_norm as passes_normalization_fuse_layer_norm
        return passes_normalization_fuse_layer_norm
    if component == 'pass/fuse_layer_norm_bias':
        from .passes.normalization import fuse_layer_norm_bias as passes_normalization_fuse_layer_norm_bias
        return passes_normalization_fuse_layer_norm_bias
    if component == 'pass/widen_float16':
        from .passes.precision import widen_float16 as passes_precision_widen_float16
        return passes_precision_widen_float16
    if component == 'pass/fuse_attention':
        from .passes.products import fuse_attention as passes_products_fuse_attention
        return passes_products_fuse_attention
    if component == 'pass/fuse_linear':
        from .passes.products import fuse_linear as passes_products_fuse_linear
        return passes_products_fuse_linear
    if component == 'pass/merge_matmul_add':
        from .passes.products import merge_matmul_add as passes_products_merge_matmul_add
        return passes_products_merge_matmul_add
    if component == 'pass/merge_projections':
        from .passes.projections import merge_projections as passes_projections_merge_projections
        return passes_projections_merge_projections
    if component == 'pass/fuse_dynamic_quantization':
        from .passes.quantization import fuse_dynamic_quantization as passes_quantization_fuse_dynamic_quantization
        return passes_quantization_fuse_dynamic_quantization
    if component == 'pass/fuse_integer_matmul':
        from .passes.quantization import fuse_integer_matmul as passes_quantization_fuse_integer_matmul
        return passes_quantization_fuse_integer_matmul
    if component == 'pass/fuse_integer_matmul_bias':
        from .passes.quantization import fuse_integer_matmul_bias as passes_quantization_fuse_integer_matmul_bias
        return passes_quantization_fuse_integer_matmul_bias
    if component == 'pass/fuse_quantization_pair':
        from .passes.quantization import fuse_quantization_pair as passes_quantization_fuse_quantization_pair
        return passes_quantization_fuse_quantization_pair
    if component == 'pass/remove_requantization':
        from .passes.quantization import remove_requantization as passes_quantization_remove_requantization
        return passes_quantization_remove_requantization
    if component == 'pass/fix_reshape_target':
        from .passes.reshaping import fix_reshape_target as passes_reshaping_fix_reshape_target
        return passes_reshaping_fix_reshape_target
    if component == 'pass/fold_known_dimensions':
        from .passes.reshaping import fold_known_dimensions as passes_reshaping_fold_known_dimensions
        return passes_reshaping_fold_known_dimensions
    if component == 'pass/fold_pad_into_window':
        from .passes.reshaping import fold_pad_into_window as passes_reshaping_fold_pad_into_window
        return passes_reshaping_fold_pad_into_window
    if component == 'pass/fold_transpose_into_gemm':
        from .passes.reshaping import fold_transpose_into_gemm as passes_reshaping_fold_transpose_into_gemm
        return passes_reshaping_fold_transpose_into_gemm
    if component == 'pass/merge_reshapes':
        from .passes.reshaping import merge_reshapes as passes_reshaping_merge_reshapes
        return passes_reshaping_merge_reshapes
    if component == 'pass/merge_transposes':
        from .passes.reshaping import merge_transposes as passes_reshaping_merge_transposes
        return passes_reshaping_merge_transposes
    if component == 'pass/remove_idle_movement':
        from .passes.reshaping import remove_idle_movement as passes_reshaping_remove_idle_movement
        return passes_reshaping_remove_idle_movement
    if component == 'pass/fuse_log_softmax':
        from .passes.softmax import fuse_log_softmax as passes_softmax_fuse_log_softmax
        return passes_softmax_fuse_log_softmax
    if component == 'pass/fuse_softmax':
        from .passes.softmax import fuse_softmax as passes_softmax_fuse_softmax
        return passes_softmax_fuse_softmax
    if component == 'optimiser/graph':
        from .pipeline import transform as pipeline_transform
        return pipeline_transform
    if component == 'provider/custom':
        from .providers.choosing import custom_provider as providers_choosing_custom_provider
        return providers_choosing_custom_provider
    if component == 'provider/driver':
        from .providers.driver.supervising import load_supervised as providers_driver_supervising_load_supervised
        return providers_driver_supervising_load_supervised
    if component == 'kernel/slimrt/Group/1':
        from .providers.groups import run_group as providers_groups_run_group
        return providers_groups_run_group
    if component == 'native/formula/elu':
        from .providers.native.lowerings.activations import elu as providers_native_lowerings_activations_elu
        return providers_native_lowerings_activations_elu
    if component == 'native/formula/fast_gelu':
        from .providers.native.lowerings.activations import fast_gelu as providers_native_lowerings_activations_fast_gelu
        return providers_native_lowerings_activations_fast_gelu
    if component == 'native/formula/gelu':
        from .providers.native.lowerings.activations import gelu as providers_native_lowerings_activations_gelu
        return providers_native_lowerings_activations_gelu
    if component == 'native/formula/hard_sigmoid':
        from .providers.native.lowerings.activations import hard_sigmoid as providers_native_lowerings_activations_hard_sigmoid
        return providers_native_lowerings_activations_hard_sigmoid
    if component == 'native/formula/hard_swish':
        from .providers.native.lowerings.activations import hard_swish as providers_native_lowerings_activations_hard_swish
        return providers_native_lowerings_activations_hard_swish
    if component == 'native/formula/leaky_relu':
        from .providers.native.lowerings.activations import leaky_relu as providers_native_lowerings_activations_leaky_relu
        return providers_native_lowerings_activations_leaky_relu
    if component == 'native/formula/prelu':
        from .providers.native.lowerings.activations import prelu as providers_native_lowerings_activations_prelu
        return providers_native_lowerings_activations_prelu
    if component == 'native/formula/quick_gelu':
        from .providers.native.lowerings.activations import quick_gelu as providers_native_lowerings_activations_quick_gelu
        return providers_native_lowerings_activations_quick_gelu
    if component == 'native/formula/relu':
        from .providers.native.lowerings.activations import relu as providers_native_lowerings_activations_relu
        return providers_native_lowerings_activations_relu
    if component == 'native/formula/swish':
        from .providers.native.lowerings.activations import swish as providers_native_lowerings_activations_swish
        return providers_native_lowerings_activations_swish
    if component == 'native/formula/add':
        from .providers.native.lowerings.arithmetic import add as providers_native_lowerings_arithmetic_add
        return providers_native_lowerings_arithmetic_add
    if component == 'native/formula/clip':
        from .providers.native.lowerings.arithmetic import clip as providers_native_lowerings_arithmetic_clip
        return providers_native_lowerings_arithmetic_clip
    if component == 'native/formula/divide':
        from .providers.native.lowerings.arithmetic import divide as providers_native_lowerings_arithmetic_divide
        return providers_native_lowerings_arithmetic_divide
    if component == 'native/formula/function_of_one':
        from .providers.native.lowerings.arithmetic import function_of_one as providers_native_lowerings_arithmetic_function_of_one
        return providers_native_lowerings_arithmetic_function_of_one
    if component == 'native/formula/maximum':
        from .providers.native.lowerings.arithmetic import maximum as providers_native_lowerings_arithmetic_maximum
        return providers_native_lowerings_arithmetic_maximum
    if component == 'native/formula/minimum':
        from .providers.native.lowerings.arithmetic import minimum as providers_native_lowerings_arithmetic_minimum
        return providers_native_lowerings_arithmetic_minimum
    if component == 'native/formula/multiply':
        from .providers.native.lowerings.arithmetic import multiply as providers_native_lowerings_arithmetic_multiply
        return providers_native_lowerings_arithmetic_multiply
    if component == 'native/formula/negate':
        from .providers.native.lowerings.arithmetic import negate as providers_native_lowerings_arithmetic_negate
        return providers_native_lowerings_arithmetic_negate
    if component == 'native/formula/power':
        from .providers.native.lowerings.arithmetic import power as providers_native_lowerings_arithmetic_power
        return providers_native_lowerings_arithmetic_power
    if component == 'native/formula/reciprocal':
        from .providers.native.lowerings.arithmetic import reciprocal as providers_native_lowerings_arithmetic_reciprocal
        return providers_native_lowerings_arithmetic_reciprocal
    if component == 'native/formula/subtract':
        from .providers.native.lowerings.arithmetic import subtract as providers_native_lowerings_arithmetic_subtract
        return providers_native_lowerings_arithmetic_subtract
    if component == 'native/lowers/attention':
        from .providers.native.lowerings.attention import attention as providers_native_lowerings_attention_attention
        return providers_native_lowerings_attention_attention
    if component == 'native/lowers/Branching':
        from .providers.native.lowerings.branches import Branching as providers_native_lowerings_branches_Branching
        return providers_native_lowerings_branches_Branching
    if component == 'native/lowers/Convolution':
        from .providers.native.lowerings.convolution import Convolution as providers_native_lowerings_convolution_Convolution
        return providers_native_lowerings_convolution_Convolution
    if component == 'native/lowers/LastRunningTotal':
        from .providers.native.lowerings.cumulative import LastRunningTotal as providers_native_lowerings_cumulative_LastRunningTotal
        return providers_native_lowerings_cumulative_LastRunningTotal
    if component == 'native/lowers/range':
        from .providers.native.lowerings.cumulative import range_ as providers_native_lowerings_cumulative_range_
        return providers_native_lowerings_cumulative_range_
    if component == 'native/lowers/running_sum':
        from .providers.native.lowerings.cumulative import running_sum as providers_native_lowerings_cumulative_running_sum
        return providers_native_lowerings_cumulative_running_sum
    if component == 'native/lowers/triangle':
        from .providers.native.lowerings.cumulative import triangle as providers_native_lowerings_cumulative_triangle
        return providers_native_lowerings_cumulative_triangle
    if component == 'native/lowers/EncoderLayer':
        from .providers.native.lowerings.encoder import EncoderLayer as providers_native_lowerings_encoder_EncoderLayer
        return providers_native_lowerings_encoder_EncoderLayer
    if component == 'native/lowers/gather':
        from .providers.native.lowerings.gather import gather as providers_native_lowerings_gather_gather
        return providers_native_lowerings_gather_gather
    if component == 'native/lowers/pad_axes':
        from .providers.native.lowerings.gather import pad_axes as providers_native_lowerings_gather_pad_axes
        return providers_native_lowerings_gather_pad_axes
    if component == 'native/lowers/Scatter':
        from .providers.native.lowerings.indexing import Scatter as providers_native_lowerings_indexing_Scatter
        return providers_native_lowerings_indexing_Scatter
    if component == 'native/lowers/gather_elements':
        from .providers.native.lowerings.indexing import gather_elements as providers_native_lowerings_indexing_gather_elements
        return providers_native_lowerings_indexing_gather_elements
    if component == 'native/lowers/gather_tuples':
        from .providers.native.lowerings.indexing import gather_tuples as providers_native_lowerings_indexing_gather_tuples
        return providers_native_lowerings_indexing_gather_tuples
    if component == 'native/lowers/tile':
        from .providers.native.lowerings.indexing import tile as providers_native_lowerings_indexing_tile
        return providers_native_lowerings_indexing_tile
    if component == 'native/folds/expand':
        from .providers.native.lowerings.layout import expand as providers_native_lowerings_layout_expand
        return providers_native_lowerings_layout_expand
    if component == 'native/folds/identity':
        from .providers.native.lowerings.layout import identity as providers_native_lowerings_layout_identity
        return providers_native_lowerings_layout_identity
    if component == 'native/folds/reshape_to':
        from .providers.native.lowerings.layout import reshape_to as providers_native_lowerings_layout_reshape_to
        return providers_native_lowerings_layout_reshape_to
    if component == 'native/folds/slice':
        from .providers.native.lowerings.layout import slice_ as providers_native_lowerings_layout_slice_
        return providers_native_lowerings_layout_slice_
    if component == 'native/folds/squeeze':
        from .providers.native.lowerings.layout import squeeze as providers_native_lowerings_layout_squeeze
        return providers_native_lowerings_layout_squeeze
    if component == 'native/folds/transpose':
        from .providers.native.lowerings.layout import transpose as providers_native_lowerings_layout_transpose
        return providers_native_lowerings_layout_transpose
    if component == 'native/folds/unsqueeze':
        from .providers.native.lowerings.layout import unsqueeze as providers_native_lowerings_layout_unsqueeze
        return providers_native_lowerings_layout_unsqueeze
    if component == 'native/lowers/concat':
        from .providers.native.lowerings.layout import concat as providers_native_lowerings_layout_concat
        return providers_native_lowerings_layout_concat
    if component == 'native/lowers/expand':
        from .providers.native.lowerings.layout import expand as providers_native_lowerings_layout_expand
        return providers_native_lowerings_layout_expand
    if component == 'native/lowers/flatten':
        from .providers.native.lowerings.layout import flatten as providers_native_lowerings_layout_flatten
        return providers_native_lowerings_layout_flatten
    if component == 'native/lowers/identity':
        from .providers.native.lowerings.layout import identity as providers_native_lowerings_layout_identity
        return providers_native_lowerings_layout_identity
    if component == 'native/lowers/reshape_to':
        from .providers.native.lowerings.layout import reshape_to as providers_native_lowerings_layout_reshape_to
        return providers_native_lowerings_layout_reshape_to
    if component == 'native/lowers/slice':
        from .providers.native.lowerings.layout import slice_ as providers_native_lowerings_layout_slice_
        return providers_native_lowerings_layout_slice_
    if component == 'native/lowers/split':
        from .providers.native.lowerings.layout import split_ as providers_native_lowerings_layout_split_
        return providers_native_lowerings_layout_split_
    if component == 'native/lowers/squeeze':
        from .providers.native.lowerings.layout import squeeze as providers_native_lowerings_layout_squeeze
        return providers_native_lowerings_layout_squeeze
    if component == 'native/lowers/transpose':
        from .providers.native.lowerings.layout import transpose as providers_native_lowerings_layout_transpose
        return providers_native_lowerings_layout_transpose
    if component == 'native/lowers/unsqueeze':
        from .providers.native.lowerings.layout import unsqueeze as providers_native_lowerings_layout_unsqueeze
        return providers_native_lowerings_layout_unsqueeze
    if component == 'native/lowers/Gemm':
        from .providers.native.lowerings.matmul import Gemm as providers_native_lowerings_matmul_Gemm
        return providers_native_lowerings_matmul_Gemm
    if component == 'native/lowers/MatMul':
        from .providers.native.lowerings.matmul import MatMul as providers_native_lowerings_matmul_MatMul
        return providers_native_lowerings_matmul_MatMul
    if component == 'native/lowers/BatchNormalization':
        from .providers.native.lowerings.normalization import BatchNormalization as providers_native_lowerings_normalization_BatchNormalization
        return providers_native_lowerings_normalization_BatchNormalization
    if component == 'native/lowers/GroupNormalization':
        from .providers.native.lowerings.normalization import GroupNormalization as providers_native_lowerings_normalization_GroupNormalization
        return providers_native_lowerings_normalization_GroupNormalization
    if component == 'native/lowers/LayerNormalization':
        from .providers.native.lowerings.normalization import LayerNormalization as providers_native_lowerings_normalization_LayerNormalization
        return providers_native_lowerings_normalization_LayerNormalization
    if component == 'native/lowers/softmax':
        from .providers.native.lowerings.normalization import softmax as providers_native_lowerings_normalization_softmax
        return providers_native_lowerings_normalization_softmax
    if component == 'native/lowers/place_of_extreme':
        from .providers.native.lowerings.ordering import place_of_extreme as providers_native_lowerings_ordering_place_of_extreme
        return providers_native_lowerings_ordering_place_of_extreme
    if component == 'native/lowers/top_k':
        from .providers.native.lowerings.ordering import top_k as providers_native_lowerings_ordering_top_k
        return providers_native_lowerings_ordering_top_k
    if component == 'native/lowers/Pool':
        from .providers.native.lowerings.pooling import Pool as providers_native_lowerings_pooling_Pool
        return providers_native_lowerings_pooling_Pool
    if component == 'native/formula/round_to_grid':
        from .providers.native.lowerings.quantization import round_to_grid as providers_native_lowerings_quantization_round_to_grid
        return providers_native_lowerings_quantization_round_to_grid
    if component == 'native/lowers/Dequantize':
        from .providers.native.lowerings.quantization import Dequantize as providers_native_lowerings_quantization_Dequantize
        return providers_native_lowerings_quantization_Dequantize
    if component == 'native/lowers/Quantize':
        from .providers.native.lowerings.quantization import Quantize as providers_native_lowerings_quantization_Quantize
        return providers_native_lowerings_quantization_Quantize
    if component == 'native/lowers/quantize_dynamically':
        from .providers.native.lowerings.quantization import quantize_dynamically as providers_native_lowerings_quantization_quantize_dynamically
        return providers_native_lowerings_quantization_quantize_dynamically
    if component == 'native/lowers/QuantizedRecurrence':
        from .providers.native.lowerings.quantized_lstm import QuantizedRecurrence as providers_native_lowerings_quantized_lstm_QuantizedRecurrence
        return providers_native_lowerings_quantized_lstm_QuantizedRecurrence
    if component == 'native/lowers/DynamicProduct':
        from .providers.native.lowerings.quantized_products import DynamicProduct as providers_native_lowerings_quantized_products_DynamicProduct
        return providers_native_lowerings_quantized_products_DynamicProduct
    if component == 'native/lowers/IntegerConvolution':
        from .providers.native.lowerings.quantized_products import IntegerConvolution as providers_native_lowerings_quantized_products_IntegerConvolution
        return providers_native_lowerings_quantized_products_IntegerConvolution
    if component == 'native/lowers/IntegerProduct':
        from .providers.native.lowerings.quantized_products import IntegerProduct as providers_native_lowerings_quantized_products_IntegerProduct
        return providers_native_lowerings_quantized_products_IntegerProduct
    if component == 'native/lowers/ScaledProduct':
        from .providers.native.lowerings.quantized_products import ScaledProduct as providers_native_lowerings_quantized_products_ScaledProduct
        return providers_native_lowerings_quantized_products_ScaledProduct
    if component == 'native/formula/any_power':
        from .providers.native.lowerings.rare_formulas import any_power as providers_native_lowerings_rare_formulas_any_power
        return providers_native_lowerings_rare_formulas_any_power
    if component == 'native/formula/ceiling':
        from .providers.native.lowerings.rare_formulas import ceiling as providers_native_lowerings_rare_formulas_ceiling
        return providers_native_lowerings_rare_formulas_ceiling
    if component == 'native/formula/cosine':
        from .providers.native.lowerings.rare_formulas import cosine as providers_native_lowerings_rare_formulas_cosine
        return providers_native_lowerings_rare_formulas_cosine
    if component == 'native/formula/mean':
        from .providers.native.lowerings.rare_formulas import mean as providers_native_lowerings_rare_formulas_mean
        return providers_native_lowerings_rare_formulas_mean
    if component == 'native/formula/mish':
        from .providers.native.lowerings.rare_formulas import mish as providers_native_lowerings_rare_formulas_mish
        return providers_native_lowerings_rare_formulas_mish
    if component == 'native/formula/selu':
        from .providers.native.lowerings.rare_formulas import selu as providers_native_lowerings_rare_formulas_selu
        return providers_native_lowerings_rare_formulas_selu
    if component == 'native/formula/sine':
        from .providers.native.lowerings.rare_formulas import sine as providers_native_lowerings_rare_formulas_sine
        return providers_native_lowerings_rare_formulas_sine
    if component == 'native/formula/softplus':
        from .providers.native.lowerings.rare_formulas import softplus as providers_native_lowerings_rare_formulas_softplus
        return providers_native_lowerings_rare_formulas_softplus
    if component == 'native/formula/softsign':
        from .providers.native.lowerings.rare_formulas import softsign as providers_native_lowerings_rare_formulas_softsign
        return providers_native_lowerings_rare_formulas_softsign
    if component == 'native/formula/whole_number':
        from .providers.native.lowerings.rare_formulas import whole_number as providers_native_lowerings_rare_formulas_whole_number
        return providers_native_lowerings_rare_formulas_whole_number
    if component == 'native/lowers/Recurrence':
        from .providers.native.lowerings.recurrent import Recurrence as providers_native_lowerings_recurrent_Recurrence
        return providers_native_lowerings_recurrent_Recurrence
    if component == 'native/lowers/Reduction':
        from .providers.native.lowerings.reductions import Reduction as providers_native_lowerings_reductions_Reduction
        return providers_native_lowerings_reductions_Reduction
    if component == 'native/lowers/global_pool':
        from .providers.native.lowerings.reductions import global_pool as providers_native_lowerings_reductions_global_pool
        return providers_native_lowerings_reductions_global_pool
    if component == 'native/lowers/Resize':
        from .providers.native.lowerings.resize import Resize as providers_native_lowerings_resize_Resize
        return providers_native_lowerings_resize_Resize
    if component == 'native/folds/ConstantOfShape':
        from .providers.native.lowerings.shape_arithmetic import ConstantOfShape as providers_native_lowerings_shape_arithmetic_ConstantOfShape
        return providers_native_lowerings_shape_arithmetic_ConstantOfShape
    if component == 'native/folds/FoldCast':
        from .providers.native.lowerings.shape_arithmetic import FoldCast as providers_native_lowerings_shape_arithmetic_FoldCast
        return providers_native_lowerings_shape_arithmetic_FoldCast
    if component == 'native/folds/FoldProduct':
        from .providers.native.lowerings.shape_arithmetic import FoldProduct as providers_native_lowerings_shape_arithmetic_FoldProduct
        return providers_native_lowerings_shape_arithmetic_FoldProduct
    if component == 'native/folds/fold_arithmetic':
        from .providers.native.lowerings.shape_arithmetic import fold_arithmetic as providers_native_lowerings_shape_arithmetic_fold_arithmetic
        return providers_native_lowerings_shape_arithmetic_fold_arithmetic
    if component == 'native/folds/fold_comparison':
        from .providers.native.lowerings.shape_arithmetic import fold_comparison as providers_native_lowerings_shape_arithmetic_fold_comparison
        return providers_native_lowerings_shape_arithmetic_fold_comparison
    if component == 'native/folds/fold_concat':
        from .providers.native.lowerings.shape_arithmetic import fold_concat as providers_native_lowerings_shape_arithmetic_fold_concat
        return providers_native_lowerings_shape_arithmetic_fold_concat
    if component == 'native/folds/fold_extreme':
        from .providers.native.lowerings.shape_arithmetic import fold_extreme as providers_native_lowerings_shape_arithmetic_fold_extreme
        return providers_native_lowerings_shape_arithmetic_fold_extreme
    if component == 'native/folds/fold_gather':
        from .providers.native.lowerings.shape_arithmetic import fold_gather as providers_native_lowerings_shape_arithmetic_fold_gather
        return providers_native_lowerings_shape_arithmetic_fold_gather
    if component == 'native/folds/fold_logic':
        from .providers.native.lowerings.shape_arithmetic import fold_logic as providers_native_lowerings_shape_arithmetic_fold_logic
        return providers_native_lowerings_shape_arithmetic_fold_logic
    if component == 'native/folds/fold_modulo':
        from .providers.native.lowerings.shape_arithmetic import fold_modulo as providers_native_lowerings_shape_arithmetic_fold_modulo
        return providers_native_lowerings_shape_arithmetic_fold_modulo
    if component == 'native/folds/fold_rounding':
        from .providers.native.lowerings.shape_arithmetic import fold_rounding as providers_native_lowerings_shape_arithmetic_fold_rounding
        return providers_native_lowerings_shape_arithmetic_fold_rounding
    if component == 'native/folds/fold_where':
        from .providers.native.lowerings.shape_arithmetic import fold_where as providers_native_lowerings_shape_arithmetic_fold_where
        return providers_native_lowerings_shape_arithmetic_fold_where
    if component == 'native/folds/shape_of':
        from .providers.native.lowerings.shape_arithmetic import shape_of as providers_native_lowerings_shape_arithmetic_shape_of
        return providers_native_lowerings_shape_arithmetic_shape_of
    if component == 'native/folds/size_of':
        from .providers.native.lowerings.shape_arithmetic import size_of as providers_native_lowerings_shape_arithmetic_size_of
        return providers_native_lowerings_shape_arithmetic_size_of
    if component == 'native/lowers/ConstantOfShape':
        from .providers.native.lowerings.shape_arithmetic import ConstantOfShape as providers_native_lowerings_shape_arithmetic_ConstantOfShape
        return providers_native_lowerings_shape_arithmetic_ConstantOfShape
    if component == 'native/lowers/SparseDynamicProduct':
        from .providers.native.lowerings.sparse_products import SparseDynamicProduct as providers_native_lowerings_sparse_products_SparseDynamicProduct
        return providers_native_lowerings_sparse_products_SparseDynamicProduct
    if component == 'native/lowers/SparseIntegerProduct':
        from .providers.native.lowerings.sparse_products import SparseIntegerProduct as providers_native_lowerings_sparse_products_SparseIntegerProduct
        return providers_native_lowerings_sparse_products_SparseIntegerProduct
    if component == 'native/lowers/SparseScaledProduct':
        from .providers.native.lowerings.sparse_products import SparseScaledProduct as providers_native_lowerings_sparse_products_SparseScaledProduct
        return providers_native_lowerings_sparse_products_SparseScaledProduct
    if component == 'native/lowers/ScaledMatMul':
        from .providers.native.lowerings.transformer import ScaledMatMul as providers_native_lowerings_transformer_ScaledMatMul
        return providers_native_lowerings_transformer_ScaledMatMul
    if component == 'native/lowers/SelfAttention':
        from .providers.native.lowerings.transformer import SelfAttention as providers_native_lowerings_transformer_SelfAttention
        return providers_native_lowerings_transformer_SelfAttention
    if component == 'native/lowers/SkipNormalization':
        from .providers.native.lowerings.transformer import SkipNormalization as providers_native_lowerings_transformer_SkipNormalization
        return providers_native_lowerings_transformer_SkipNormalization
    if component == 'native/lowers/TransposedConvolution':
        from .providers.native.lowerings.transposed_convolution import TransposedConvolution as providers_native_lowerings_transposed_convolution_TransposedConvolution
        return providers_native_lowerings_transposed_convolution_TransposedConvolution
    if component == 'native/lowers/Cast':
        from .providers.native.lowerings.typed import Cast as providers_native_lowerings_typed_Cast
        return providers_native_lowerings_typed_Cast
    if component == 'native/lowers/bitwise_logic':
        from .providers.native.lowerings.typed import bitwise_logic as providers_native_lowerings_typed_bitwise_logic
        return providers_native_lowerings_typed_bitwise_logic
    if component == 'native/lowers/change_sign':
        from .providers.native.lowerings.typed import change_sign as providers_native_lowerings_typed_change_sign
        return providers_native_lowerings_typed_change_sign
    if component == 'native/lowers/clip_integers':
        from .providers.native.lowerings.typed import clip_integers as providers_native_lowerings_typed_clip_integers
        return providers_native_lowerings_typed_clip_integers
    if component == 'native/lowers/compare':
        from .providers.native.lowerings.typed import compare as providers_native_lowerings_typed_compare
        return providers_native_lowerings_typed_compare
    if component == 'native/lowers/integer_arithmetic':
        from .providers.native.lowerings.typed import integer_arithmetic as providers_native_lowerings_typed_integer_arithmetic
        return providers_native_lowerings_typed_integer_arithmetic
    if component == 'native/lowers/invert':
        from .providers.native.lowerings.typed import invert as providers_native_lowerings_typed_invert
        return providers_native_lowerings_typed_invert
    if component == 'native/lowers/is_nan':
        from .providers.native.lowerings.typed import is_nan as providers_native_lowerings_typed_is_nan
        return providers_native_lowerings_typed_is_nan
    if component == 'native/lowers/logic':
        from .providers.native.lowerings.typed import logic as providers_native_lowerings_typed_logic
        return providers_native_lowerings_typed_logic
    if component == 'native/lowers/modulo':
        from .providers.native.lowerings.typed import modulo as providers_native_lowerings_typed_modulo
        return providers_native_lowerings_typed_modulo
    if component == 'native/lowers/where':
        from .providers.native.lowerings.typed import where as providers_native_lowerings_typed_where
        return providers_native_lowerings_typed_where
    if component == 'provider/native':
        from .providers.native.provider import NativeProvider as providers_native_provider_NativeProvider
        return providers_native_provider_NativeProvider
    if component == 'provider/partition':
        from .providers.partitioning import Partition as providers_partitioning_Partition
        return providers_partitioning_Partition
    if component == 'provider/report':
        from .providers.report import write_report as providers_report_write_report
        return providers_report_write_report
    if component == 'shape/attention':
        from .shapes.contrib import attention as shapes_contrib_attention
        return shapes_contrib_attention
    if component == 'shape/embed_layer_norm':
        from .shapes.contrib import embed_layer_norm as shapes_contrib_embed_layer_norm
        return shapes_contrib_embed_layer_norm
    if component == 'shape/multi_head_attention':
        from .shapes.contrib import multi_head_attention as shapes_contrib_multi_head_attention
        return shapes_contrib_multi_head_attention
    if component == 'shape/packed_gather':
        from .shapes.contrib import packed_gather as shapes_contrib_packed_gather
        return shapes_contrib_packed_gather
    if component == 'shape/packed_matmul':
        from .shapes.contrib import packed_matmul as shapes_contrib_packed_matmul
        return shapes_contrib_packed_matmul
    if component == 'shape/quantized_attention':
        from .shapes.contrib import quantized_attention as shapes_contrib_quantized_attention
        return shapes_contrib_quantized_attention
    if component == 'shape/quantized_gemm':
        from .shapes.contrib import quantized_gemm as shapes_contrib_quantized_gemm
        return shapes_contrib_quantized_gemm
    if component == 'shape/quantized_lstm':
        from .shapes.contrib import quantized_lstm as shapes_contrib_quantized_lstm
        return shapes_contrib_quantized_lstm
    if component == 'shape/same_dtype_contrib':
        from .shapes.contrib import same_dtype_contrib as shapes_contrib_same_dtype_contrib
        return shapes_contrib_same_dtype_contrib
    if component == 'shape/skip_layer_norm':
        from .shapes.contrib import skip_layer_norm as shapes_contrib_skip_layer_norm
        return shapes_contrib_skip_layer_norm
    if component == 'shape/branches':
        from .shapes.control_flow import branches as shapes_control_flow_branches
        return shapes_control_flow_branches
    if component == 'shape/loop':
        from .shapes.control_flow import loop as shapes_control_flow_loop
        return shapes_control_flow_loop
    if component == 'shape/scan':
        from .shapes.control_flow import scan as shapes_control_flow_scan
        return shapes_control_flow_scan
    if component == 'shape/arg_reduction':
        from .shapes.elementwise import arg_reduction as shapes_elementwise_arg_reduction
        return shapes_elementwise_arg_reduction
    if component == 'shape/arithmetic':
        from .shapes.elementwise import arithmetic as shapes_elementwise_arithmetic
        return shapes_elementwise_arithmetic
    if component == 'shape/cast':
        from .shapes.elementwise import cast as shapes_elementwise_cast
        return shapes_elementwise_cast
    if component == 'shape/comparison':
        from .shapes.elementwise import comparison as shapes_elementwise_comparison
        return shapes_elementwise_comparison
    if component == 'shape/dequantize':
        from .shapes.elementwise import dequantize as shapes_elementwise_dequantize
        return shapes_elementwise_dequantize
    if component == 'shape/dynamic_quantize':
        from .shapes.elementwise import dynamic_quantize as shapes_elementwise_dynamic_quantize
        return shapes_elementwise_dynamic_quantize
    if component == 'shape/generated_like':
        from .shapes.elementwise import generated_like as shapes_elementwise_generated_like
        return shapes_elementwise_generated_like
    if component == 'shape/quantize':
        from .shapes.elementwise import quantize as shapes_elementwise_quantize
        return shapes_elementwise_quantize
    if component == 'shape/reduction':
        from .shapes.elementwise import reduction as shapes_elementwise_reduction
        return shapes_elementwise_reduction
    if component == 'shape/same_shape':
        from .shapes.elementwise import same_shape as shapes_elementwise_same_shape
        return shapes_elementwise_same_shape
    if component == 'shape/same_shape_rare':
        from .shapes.elementwise import same_shape_rare as shapes_elementwise_same_shape_rare
        return shapes_elementwise_same_shape_rare
    if component == 'shape/top_k':
        from .shapes.elementwise import top_k as shapes_elementwise_top_k
        return shapes_elementwise_top_k
    if component == 'shape/attention_core':
        from .shapes.layers import attention_core as shapes_layers_attention_core
        return shapes_layers_attention_core
    if component == 'shape/conv':
        from .shapes.layers import conv as shapes_layers_conv
        return shapes_layers_conv
    if component == 'shape/conv_transpose':
        from .shapes.layers import conv_transpose as shapes_layers_conv_transpose
        return shapes_layers_conv_transpose
    if component == 'shape/encoder_layer':
        from .shapes.layers import encoder_layer as shapes_layers_encoder_layer
        return shapes_layers_encoder_layer
    if component == 'shape/gemm':
        from .shapes.layers import gemm as shapes_layers_gemm
        return shapes_layers_gemm
    if component == 'shape/global_pool':
        from .shapes.layers import global_pool as shapes_layers_global_pool
        return shapes_layers_global_pool
    if component == 'shape/matmul':
        from .shapes.layers import matmul as shapes_layers_matmul
        return shapes_layers_matmul
    if component == 'shape/pool':
        from .shapes.layers import pool as shapes_layers_pool
        return shapes_layers_pool
    if component == 'shape/quantized_conv':
        from .shapes.layers import quantized_conv as shapes_layers_quantized_conv
        return shapes_layers_quantized_conv
    if component == 'shape/quantized_matmul':
        from .shapes.layers import quantized_matmul as shapes_layers_quantized_matmul
        return shapes_layers_quantized_matmul
    if component == 'shape/recurrent':
        from .shapes.layers import recurrent as shapes_layers_recurrent
        return shapes_layers_recurrent
    if component == 'shape/resize':
        from .shapes.layers import resize as shapes_layers_resize
        return shapes_layers_resize
    if component == 'shape/scaled_matmul':
        from .shapes.layers import scaled_matmul as shapes_layers_scaled_matmul
        return shapes_layers_scaled_matmul
    if component == 'shape/concat':
        from .shapes.layout import concat as shapes_layout_concat
        return shapes_layout_concat
    if component == 'shape/constant_of_shape':
        from .shapes.layout import constant_of_shape as shapes_layout_constant_of_shape
        return shapes_layout_constant_of_shape
    if component == 'shape/dequantize_packed':
        from .shapes.layout import dequantize_packed as shapes_layout_dequantize_packed
        return shapes_layout_dequantize_packed
    if component == 'shape/expand':
        from .shapes.layout import expand as shapes_layout_expand
        return shapes_layout_expand
    if component == 'shape/flatten':
        from .shapes.layout import flatten as shapes_layout_flatten
        return shapes_layout_flatten
    if component == 'shape/gather':
        from .shapes.layout import gather as shapes_layout_gather
        return shapes_layout_gather
    if component == 'shape/gather_elements':
        from .shapes.layout import gather_elements as shapes_layout_gather_elements
        return shapes_layout_gather_elements
    if component == 'shape/gather_nd':
        from .shapes.layout import gather_nd as shapes_layout_gather_nd
        return shapes_layout_gather_nd
    if component == 'shape/non_zero':
        from .shapes.layout import non_zero as shapes_layout_non_zero
        return shapes_layout_non_zero
    if component == 'shape/one_hot':
        from .shapes.layout import one_hot as shapes_layout_one_hot
        return shapes_layout_one_hot
    if component == 'shape/pad':
        from .shapes.layout import pad as shapes_layout_pad
        return shapes_layout_pad
    if component == 'shape/random_of_shape':
        from .shapes.layout import random_of_shape as shapes_layout_random_of_shape
        return shapes_layout_random_of_shape
    if component == 'shape/range_of':
        from .shapes.layout import range_of as shapes_layout_range_of
        return shapes_layout_range_of
    if component == 'shape/reshape':
        from .shapes.layout import reshape as shapes_layout_reshape
        return shapes_layout_reshape
    if component == 'shape/same_dtype':
        from .shapes.layout import same_dtype as shapes_layout_same_dtype
        return shapes_layout_same_dtype
    if component == 'shape/same_rank':
        from .shapes.layout import same_rank as shapes_layout_same_rank
        return shapes_layout_same_rank
    if component == 'shape/selected_boxes':
        from .shapes.layout import selected_boxes as shapes_layout_selected_boxes
        return shapes_layout_selected_boxes
    if component == 'shape/shape_of':
        from .shapes.layout import shape_of as shapes_layout_shape_of
        return shapes_layout_shape_of
    if component == 'shape/size_of':
        from .shapes.layout import size_of as shapes_layout_size_of
        return shapes_layout_size_of
    if component == 'shape/slice_of':
        from .shapes.layout import slice_of as shapes_layout_slice_of
        return shapes_layout_slice_of
    if component == 'shape/split':
        from .shapes.layout import split as shapes_layout_split
        return shapes_layout_split
    if component == 'shape/squeeze':
        from .shapes.layout import squeeze as shapes_layout_squeeze
        return shapes_layout_squeeze
    if component == 'shape/tile':
        from .shapes.layout import tile as shapes_layout_tile
        return shapes_layout_tile
    if component == 'shape/transpose':
        from .shapes.layout import transpose as shapes_layout_transpose
        return shapes_layout_transpose
    if component == 'shape/unsqueeze':
        from .shapes.layout import unsqueeze as shapes_layout_unsqueeze
        return shapes_layout_unsqueeze
    if component == 'tuning/dispatch':
        from .tuning.dispatch import load_tuned as tuning_dispatch_load_tuned
        return tuning_dispatch_load_tuned
    if component == 'tuning/native':
        from .tuning.native_plans import TunedPlan as tuning_native_plans_TunedPlan
        return tuning_native_plans_TunedPlan
    if component == 'tuning/search':
        from .tuning.search.online import OnlineTuner as tuning_search_online_OnlineTuner
        return tuning_search_online_OnlineTuner
    if component == 'tuning/native_search':
        from .tuning.search.timed_plans import TimedPlan as tuning_search_timed_plans_TimedPlan
        return tuning_search_timed_plans_TimedPlan
    if component == 'format/dispatch_table':
        from .tuning.table_file import read_table as tuning_table_file_read_table
        return tuning_table_file_read_table
    if component == 'provider/unaided':
        from .unaided import Unaided as unaided_Unaided
        return unaided_Unaided
    return None

"""The patterns that passes look for, each with its near misses.

A pattern takes `x` to `y`, both float32 of shape (N, 4, 4, 4), so any can follow any other. In `{a|b|c}`,
`a` makes the pattern and the others spoil it; in `{a~b}` both spellings make it. Capitals name weights.
"""

import re
from itertools import product

import numpy as np

from tests.support.models import parse

_CHOICE = re.compile(r"\{([^{}]*)\}")


def normal(*shape):
    return np.random.default_rng(shape).normal(size=shape).astype(np.float32)


_NUMBERS = {
    "ZERO": 0, "HALF": 0.5, "ONE": 1, "TWO": 2, "THREE": 3, "SIX": 6, "SIXTH": 1 / 6, "ROOT": 2**0.5,
    "OVER_ROOT": 0.5**0.5, "ROUGH_ROOT": 1.41, "CUBIC": 0.044715, "SLOPE": 0.7978845, "EPSILON": 0.01,
    "STEP": 0.05, "FINE": 0.02, "ONE_VECTOR": [1],
}  # fmt: skip
_INTEGERS = {
    "I0": 0, "I1": 1, "I2": 2, "V0": [0], "V1": [1], "V2": [2], "V4": [4], "V16": [16], "BACK": [-1],
    "PAIR": [0, 1],
    "END": [2**63 - 1], "BEFORE": [-(2**63)], "CUBES": [-1, 4, 4, 4], "ROWS": [-1, 4], "KEEP": [0, 0, 16],
    "SAME": [0, 4, 4, 4], "AROUND": [0, 0, 1, 1, 0, 0, 1, 1], "LOPSIDED": [0, 0, 2, 0, 0, 0, 0, 2],
    "CROPPING": [0, 0, 3, 1, 0, 0, -1, 1], "NOTHING": [0] * 8, "SHIFT": [0, 0, 0, 1, 0, 0, 0, -1],
}  # fmt: skip
WEIGHTS = {
    **{name: np.array(number, np.float32) for name, number in _NUMBERS.items()},
    **{name: np.array(number) for name, number in _INTEGERS.items()},
    "FILTERS": normal(4, 4, 3, 3) / 4,
    "MATRIX": normal(4, 4),
    "ROW": normal(4),
    "BIAS": normal(4)[::-1].copy(),
    "COLUMN": normal(4, 1),
    "CODES": (normal(4, 4) * 40).astype(np.int8),
    "STEPS": abs(normal(4)) / 50,
    "MIDDLE": np.uint8(128),
    "LOWER": np.uint8(100),
    "SIGNED": np.int8(-7),
    "YES": np.array(True),
    "NO": np.array(False),
}

_CONV = "c = Conv<pads=[1,1,1,1]>(x, FILTERS, BIAS)"
_RELU6 = (
    "l = {MatMul(x, MATRIX)|Sub(x, ROW)} a = Add({l, THREE~THREE, l|l, TWO|l, ROW}) "
    "c = Clip(a, {ZERO|HALF}, {SIX|THREE})"
)
_HALF_GATE = "{p = Mul(x, g) y = Mul(p, HALF)~p = Mul(HALF, x) y = Mul(g, p)~p = Div(g, TWO) y = Mul(x, p)}"
_MEAN = "m = ReduceMean<axes=[{-1~3|2}]>(x) d = Sub(x, m)"
_DEVIATION = "v = ReduceMean<axes=[{-1|1}]>(s) e = Add(v, {EPSILON|STEPS}) r = Sqrt(e)"
_INTEGER_PRODUCT = "q, s, z = DynamicQuantizeLinear(x) i = MatMulInteger(q, CODES, z) f = Cast<to=1>(i)"
_SIZES = "s = Shape(x) n = Gather(s, I0) u = Unsqueeze(n, V0)"

# For each pass: its patterns, and the ops that all the passes leave of them.
PATTERNS = {
    "fuse_gelu": [(
        "u = {Div(x, ROOT)~Mul(OVER_ROOT, x)|Div(x, ROUGH_ROOT)|Mul(x, ROOT)} e = {Erf|Tanh}(u) "
        "g = Add({e, ONE~ONE_VECTOR, e|e, TWO}) " + _HALF_GATE,
        "Gelu",
    )],
    "fuse_tanh_gelu": [(
        "{c = Pow(x, THREE)~s = Mul(x, x) c = Mul(s, x)|c = Pow(x, TWO)} k = Mul(c, {CUBIC|STEP}) "
        "a = {Add|Sub}(x, k) u = Mul({SLOPE|HALF}, a) t = Tanh(u) g = Add(t, ONE) " + _HALF_GATE,
        "FastGelu",
    ), (
        "k = Mul(x, CUBIC) s = Mul(k, {x|ROW}) a = Add({ONE|TWO}, s) o = Mul(x, SLOPE) u = Mul(o, a) "
        "t = Tanh(u) g = Add(t, ONE) " + _HALF_GATE,
        "FastGelu",
    )],
    "fuse_swish": [
        ("s = {Sigmoid|Tanh}(x) y = Mul({x, s~s, x|s, s})", "QuickGelu"),
        ("u = {Mul(x, TWO)~Div(x, SIX)|Div(SIX, x)|Mul(x, ROW)} s = Sigmoid(u) y = Mul(x, s)", "QuickGelu"),
    ],
    "fuse_hard_sigmoid": [
        (_RELU6 + " y = {Div(c, SIX)~Mul(c, SIXTH)|Div(c, THREE)}", "MatMul HardSigmoid"),
        (_RELU6 + " p = Mul(l, c) y = Div(p, {SIX|TWO})", "MatMul HardSwish"),
    ],
    "fuse_hard_swish": [
        ("g = HardSigmoid<alpha={0.16666667|0.2}, beta={0.5|0.4}>(x) y = Mul({x|ROW}, g)", "HardSwish"),
    ],
    "fuse_conv_activation": [(
        _CONV + " y = {Relu(c)~Tanh(c)~Sigmoid(c)~LeakyRelu(c)~LeakyRelu<alpha=2.0>(c)"
        "~HardSigmoid<beta=0.25>(c)"
        "~HardSwish(c)~Clip(c, ZERO, ONE)~Clip(c, , HALF)~Clip(c, ONE, ZERO)|Elu(c)|Mul(c, c)}",
        "FusedConv",
    ), (
        _CONV + " {y = Relu(c)|r = Relu(c) y = Add(r, c)|m = ReduceMean<keepdims=0>(x) y = Clip(c, m)}",
        "FusedConv",
    )],
    "fuse_gemm_activation": [(
        "r = Reshape(x, ROWS) g = Gemm<transB=1, alpha=0.5>(r, MATRIX, BIAS) "
        "a = {Relu~Tanh~Sigmoid~LeakyRelu~HardSigmoid<alpha=0.5>|Neg}(g) y = Reshape(a, CUBES)",
        "Reshape FusedGemm Reshape",
    )],
    "fuse_layer_norm": [(
        _MEAN + " s = {Pow(d, TWO)~Mul(d, d)|Abs(d)} " + _DEVIATION
        + " {n = Div(d, r)~i = Reciprocal(r) n = Mul(i, d)|n = Div(x, r)} y = Mul(n, {ROW|COLUMN})",
        "LayerNormalization",
    ), (
        "s = Pow(x, TWO) " + _DEVIATION + " i = Div({ONE|TWO}, r) n = Mul(x, i) y = Mul({ROW|HALF}, n)",
        "SimplifiedLayerNormalization",
    )],
    "fuse_layer_norm_bias": [
        ("n = LayerNormalization(x, {ROW|ROW, ROW}) y = Add({n, BIAS~BIAS, n|n, COLUMN})",
         "LayerNormalization"),
    ],
    "fuse_keras_layer_norm": [(
        _MEAN + " s = Mul(d, d) " + _DEVIATION + " i = Reciprocal(r) g = Mul(i, {ROW|COLUMN}) "
        "a = Mul({x|d}, g) "
        "o = Mul(m, {g|i}) b = Sub({BIAS, o|o, BIAS|COLUMN, o}) y = Add(a, b)",
        "LayerNormalization",
    )],
    "fuse_linear": [("p = MatMul(x, {MATRIX|x}) y = Add({p, ROW~ROW, p|p, COLUMN|p, p})", "Linear")],
    "fuse_attention": [(
        "k = Transpose<perm=[0,1,3,2]>(x) p = MatMul(x, k) s = {Div(p, TWO)~Mul(HALF, p)|Mul(p, ROW)} "
        "a = {Add(s, ROW)~Add(x, s)~Identity(s)|Sub(s, ROW)} w = Softmax<axis={-1~3|2}>(a) "
        "y = MatMul({w, x|x, w})",
        "Transpose Attention",
    ), (
        "p = MatMul(MATRIX, MATRIX) c = ReduceMax<axes=[0,1], keepdims=0>(x) s = MatMul(c, p) a = Add(s, x) "
        "w = Softmax(a) y = MatMul(w, x)",
        "ReduceMax Attention",
    )],
    "fuse_integer_matmul": [(
        _INTEGER_PRODUCT + " t = {Mul(s, STEP)~Mul(STEPS, s)|Mul(s, COLUMN)} y = Mul(f, t)",
        "DynamicQuantizeMatMul",
    )],
    "fuse_dynamic_quantization": [(
        _INTEGER_PRODUCT + " t = Mul({s|STEP}, STEPS) y = Mul(t, f)", "DynamicQuantizeMatMul",
    )],
    "fuse_integer_matmul_bias": [(
        _INTEGER_PRODUCT + " t = Mul(s, STEP) p = Mul(f, t) y = Add({BIAS|COLUMN}, p)",
        "DynamicQuantizeMatMul",
    )],
    "remove_requantization": [(
        "q = QuantizeLinear(x, STEP, MIDDLE) d = DequantizeLinear(q, STEP, MIDDLE) "
        "r = QuantizeLinear(d, {STEP|HALF}, {MIDDLE|LOWER}) y = DequantizeLinear(r, STEP, MIDDLE)",
        "RoundToGrid",
    )],
    "fuse_quantization_pair": [(
        "q = QuantizeLinear(x, FINE, LOWER) y = DequantizeLinear(q, {FINE|STEP}, {LOWER|MIDDLE})",
        "RoundToGrid",
    ), (
        "q = QuantizeLinear(x, FINE, SIGNED) y = DequantizeLinear(q, FINE, SIGNED)", "RoundToGrid",
    )],
    "fold_small_dequantization": [("d = DequantizeLinear(CODES, STEP) y = Add(x, d)", "Add")],
    "merge_common_subexpressions": [
        ("a = Elu<alpha=0.5>(x) b = {Elu<alpha=0.5>|Elu<alpha=0.6>|Celu<alpha=0.5>}(x) y = Add(a, b)",
         "Elu Add"),
        ("k = Add(HALF, HALF) a = Sub(x, ONE) b = Sub({x, k|k, x|x, TWO|x, ONE_VECTOR}) y = Max(a, b)",
         "Sub Max"),
    ],
    "inline_constant_branch": [(
        "a = Neg(x) t = ReduceMax<keepdims=0>(x) go = Less(t, ONE) y = If({YES~NO|go}) "
        "<then_branch = yes () => (p) [[ p = Abs(a) ]], "
        "else_branch = no () => (q) [[ r = Neg(x) q = Abs(r) ]]>",
        "Neg Abs",
    )],
    "fold_known_dimensions": [(
        "s = Shape(x) c = Cast<to=6>(s) n = {Gather(c, I1)~Slice(c, V1, V2)~Size(ROW)|Gather(c, I0)|Size(x)} "
        "f = Cast<to=1>(n) y = Div(x, f)",
        "Div",
    )],
    "fix_reshape_target": [(
        _SIZES + " t = Concat<axis=0>({u, V4, V16~u, BACK, V16|V4, u, V16}) "
        "r = Reshape{~<allowzero=1>}(x, t) "
        "a = Softmax(r) y = Reshape(a, s)",
        "Reshape Softmax Reshape",
    )],
    "merge_reshapes": [
        ("a = {Flatten(x)~Unsqueeze(x, V1)~Reshape(x, KEEP)} r = Reshape(a, ROWS) s = Softmax(r) "
         "y = Reshape(s, CUBES)", "Reshape Softmax Reshape"),
    ],
    "remove_idle_movement": [(
        "s = Shape(x) a = {Reshape(x, SAME)~Reshape(x, CUBES)~Expand(x, s)~Expand(x, V4)~Concat<axis=1>(x)"
        "~Slice(x, V0, END, V0)~Slice(x, V0, V4, V1)~Pad(x, NOTHING)~Transpose<perm=[0,1,2,3]>(x)"
        "|Slice(x, BACK, BEFORE, V1, BACK)|Pad(x, SHIFT)|Transpose<perm=[0,2,1,3]>(x)} y = Neg(a)",
        "Neg",
    )],
    "merge_transposes": [
        ("a = Transpose<perm=[0,2,3,1]>(x) b = Transpose<perm=[0,{3,1,2|2,3,1}]>(a) y = Neg(b)", "Neg"),
        ("a = Transpose(x) y = Transpose<perm=[3,0,2,1]>(a)", "Transpose"),
    ],
    "fold_transpose_into_gemm": [(
        "r = Reshape(x, ROWS) t = Transpose{~<perm=[1,0]>}(r) g = Gemm<transA=1>(t, MATRIX) "
        "y = Reshape(g, CUBES)",
        "Reshape Gemm Reshape",
    )],
    "fold_pad_into_window": [(
        "p = {Pad(x, AROUND)~Pad(x, LOPSIDED, ZERO)|Pad(x, AROUND, ONE)|Pad(x, CROPPING)"
        '|Pad<mode="edge">(x, AROUND)} y = Conv{~<auto_pad="VALID">}(p, FILTERS)',
        "Conv",
    ), (
        "p = Pad(x, AROUND) y = {AveragePool<kernel_shape=[3,3]>"
        "~AveragePool<kernel_shape=[5,5], pads=[1,1,1,1], count_include_pad=1>"
        "|AveragePool<kernel_shape=[5,5], pads=[1,1,1,1]>|MaxPool<kernel_shape=[3,3]>}(p)",
        "AveragePool",
    )],
}  # fmt: skip


def _options(choice):
    """The spellings that make a pattern, and those that spoil it."""
    right, *wrong = choice.split("|")
    return right.split("~"), wrong


def _filled(pattern, words):
    words = iter(words)
    return _CHOICE.sub(lambda _: next(words), pattern).replace("[[", "{").replace("]]", "}")


def spellings(pattern):
    options = [_options(choice)[0] for choice in _CHOICE.findall(pattern)]
    return [_filled(pattern, words) for words in product(*options)]


def near_misses(pattern):
    """The first spelling, spoilt in one place at a time."""
    options = [_options(choice) for choice in _CHOICE.findall(pattern)]
    first = [right[0] for right, _ in options]
    return [
        _filled(pattern, [*first[:place], word, *first[place + 1 :]])
        for place, (_, wrong) in enumerate(options)
        for word in wrong
    ]


def model_of(body, outputs=("y",), opset=17):
    used = {name: array for name, array in WEIGHTS.items() if re.search(rf"\b{name}\b", body)}
    declared = ", ".join(f"float[?,?,?,?] {name}" for name in outputs)
    return parse(f"g (float[N,4,4,4] x) => ({declared}) {{ {body} }}", opset, used)


def random_model(seed):
    """Patterns and near misses that feed each other. Some of their inner values are outputs too."""
    random = np.random.default_rng(seed)
    patterns = [pattern for cases in PATTERNS.values() for pattern, _ in cases]
    steps, results, outputs = [], ["x"], []
    for step in range(6):
        pattern = random.choice(patterns)
        body = random.choice((random.random() < 0.3 and near_misses(pattern)) or spellings(pattern))
        # Rounding to codes, or a pole, would blow up a last-digit difference in an earlier step.
        source = "x" if "Quantize" in body or "Div(SIX" in body else random.choice(results[-2:])
        body = re.sub(r"\b[a-z]\b|\bgo\b", rf"\g<0>_{step}", body).replace(f"x_{step}", source)
        inner = re.findall(r"(\w+) = (?:Conv|Sigmoid|Erf|Clip|Sqrt|Softmax|MatMul|Gemm|Pad|Tanh)\b", body)
        if inner and random.random() < 0.4:
            body += (
                f" flat_{step} = Flatten({random.choice(inner)}) seen_{step} = Unsqueeze(flat_{step}, PAIR)"
            )
            outputs.append(f"seen_{step}")
        steps.append(body)
        results.append(f"y_{step}")
    return model_of(" ".join(steps), outputs + results[-3:])

"""Elementwise ops: every formula on float64, the functions that formula.c lacks, and the rarer integers."""

from __future__ import annotations

from math import inf, nan

from ...dtypes import from_code
from ...errors import Declined, require
from ...graph import Node, Value
from ...markers import last_resort
from ...providers.native.calls.abi import DTYPE, MAX_OPERANDS
from ...providers.native.calls.doubles import compute_doubles
from ...providers.native.calls.formulas import Term
from ...providers.native.calls.integers import as_int64, compute_integers, convert, from_int64, reinterpreted
from ...providers.native.calls.typed import cast, compute, where
from ...providers.native.match import matches
from ...providers.native.views import ITEM_SIZES, broadcast_shape
from ..activations import relu_formula, swish_formula
from ..arithmetic import FLOAT_MAX, add_formula, maximum_formula, minimum_formula
from ..gelu import gelu_formula
from ..logic import lower_comparison
from .activations import thresholded
from .generic import combine, compare, flipped, in_doubles, is_negative, on_floats, scalar_like

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from ...providers.native.plan import Plan
    from ...providers.native.views import View


def retyped(node: Node, old: str, new: str) -> Node:
    """A twin of the node, outside its graph, whose inputs are of another dtype and are not constants."""
    twin = Node(node.op, [value and Value() for value in node.inputs], node.attributes, opset=node.opset)
    for own, value in zip(twin.inputs, node.inputs):
        if own and value:
            own.dtype = new if value.dtype == old else value.dtype
    return twin


@last_resort(
    "Abs-6", "Add-7", "Ceil-6", "Cos-7", "Div-7", "Elu-6", "Erf-9", "Exp-6", "Floor-6", "Gelu-20",
    "HardSigmoid-6", "HardSwish-14", "LeakyRelu-6", "Log-6", "Max-6", "Mean-6", "Min-6", "Mish-18", "Mul-7",
    "Neg-6", "PRelu-7", "Reciprocal-6", "Relu-6", "Round-11", "Selu-6", "Sigmoid-6", "Sign-9", "Sin-7",
    "Softplus-1", "Softsign-1", "Sqrt-6", "Sub-7", "Sum-6", "Swish-24", "Tanh-6",
    id="native/last_resort/formula_on_doubles", takes="float64", needs=["c/doubles"],
)  # fmt: skip
class DoubleFormulaLowering:
    """The op's own formula, which is given the attributes, serves for float64 too."""

    def __init__(
        self, *, alpha: float = 0, beta: float = 0, gamma: float = 0, approximate: str = "", node: Node
    ) -> None:
        formula, _, reason = matches(retyped(node, "float64", "float32"))
        if not formula or formula.kind != "formula":
            raise Declined(reason)
        self._formula = formula.use()

    def __call__(self, plan: Plan, /, *operands: View) -> View:
        return compute_doubles(plan, self._formula, *operands)


@last_resort(
    "Sum-6", "Mean-6", "Max-6", "Min-6", id="native/last_resort/many_operands", takes="float32|float64",
    needs=["c/doubles"],
)  # fmt: skip
def lower_many_operands(plan: Plan, y: View, /, *others: View, node: Node) -> View:
    """More than one formula can read."""
    require(None not in others, "an input is omitted")
    merge = {"Max": maximum_formula, "Min": minimum_formula}.get(node.op, add_formula)
    for start in range(0, len(others), MAX_OPERANDS - 2):
        y = on_floats(plan, merge, y, *others[start : start + MAX_OPERANDS - 2])
    return on_floats(plan, lambda y: y / (1 + len(others)), y) if node.op == "Mean" else y


def _asinh(x: Term) -> Term:
    """Written over 1 / |x|, so that no square overflows where that would matter."""
    size = Term("abs", x)
    inverse = 1 / size
    return Term("copy_sign", Term("log1p", size + size / (inverse + Term("sqrt", inverse * inverse + 1))), x)


def _acosh(x: Term) -> Term:
    excess = x - 1
    return Term("log1p", excess + Term("sqrt", excess) * Term("sqrt", x + 1))


@last_resort(
    "Tan-7", "Asin-7", "Acos-7", "Atan-7", "Sinh-9", "Cosh-9", "Asinh-9", "Acosh-9", "Atanh-9", "Expm1-29",
    "Log1p-29",
    id="native/last_resort/rare_function", takes="float32|float64", needs=["c/doubles"],
)  # fmt: skip
def lower_rare_function(plan: Plan, x: View, /, *, node: Node) -> View:
    functions: dict[str, Callable[[Term], Term]] = {
        "Tan": lambda x: Term("sine", x) / Term("sine", x, p=-0.5),
        "Asin": lambda x: Term("atan", x / Term("sqrt", (1 - x) * (1 + x))),
        "Acos": lambda x: Term("atan", Term("sqrt", (1 - x) / (1 + x))) * 2,
        "Atan": lambda x: Term("atan", x),
        "Sinh": lambda x: (Term("expm1", x) - Term("expm1", x * -1)) / 2,
        "Cosh": lambda x: (Term("exp", x) + Term("exp", x * -1)) / 2,
        "Asinh": _asinh,
        "Acosh": _acosh,
        "Atanh": lambda x: (Term("log1p", x) - Term("log1p", x * -1)) / 2,
        "Expm1": lambda x: Term("expm1", x),
        "Log1p": lambda x: Term("log1p", x),
    }
    return in_doubles(plan, functions[node.op], x)


def _settled(y: Term) -> Term:
    """The whole number that y misses only by its rounding, if any: 4 to the 1.5 must not be cut off to 7."""
    gap = Term("round", y) - y
    return y + gap * Term("clip", Term("sign", Term("abs", y) * 2.0**-46 - Term("abs", gap)), p=0, q=1)


@last_resort("Pow-7", id="native/last_resort/power", takes="any", needs=["c/doubles", "c/integers"])
def lower_power(plan: Plan, base: View, exponent: View, /) -> View:
    if "float" not in base.dtype + exponent.dtype:
        y = compute_integers(plan, "power", as_int64(plan, base), as_int64(plan, exponent))
    else:
        operands = [convert(plan, view, "float64") for view in (base, exponent)]
        y = compute_doubles(plan, lambda x, power: Term("power", x, power), *operands)
        y = y if "float" in base.dtype else compute_doubles(plan, _settled, y)
    return convert(plan, y, base.dtype)


@last_resort("Mod-10", id="native/last_resort/float_modulo", takes="float32|float64", needs=["c/doubles"])
def lower_float_mod(plan: Plan, a: View, b: View, /, *, fmod: int = 0) -> View:
    return in_doubles(plan, lambda x, y: Term("remainder" if fmod else "modulo", x, y), a, b)


@last_resort(
    "Clip-6", "Clip-11", id="native/last_resort/clip", takes="float32|float64|uint64", needs=["c/where"]
)
def lower_clip(
    plan: Plan,
    x: View,
    low: View | None = None,
    high: View | None = None,
    /,
    *,
    min: float | None = None,
    max: float | None = None,
    node: Node,
) -> View:
    """With bounds that are computed, or on the types that the other lowerings lack."""
    largest = FLOAT_MAX.get("float32" if node.opset < 11 else x.dtype, 2**64 - 1)
    low = low or scalar_like(x, (0 if x.dtype == "uint64" else -largest) if min is None else min)
    high = high or scalar_like(x, largest if max is None else max)
    require(low.size == high.size == 1, "a bound must be one number")
    low, high = low.strided((), ()), high.strided((), ())
    x = where(plan, compare(plan, "Less", _signed(plan, x), _signed(plan, low)), low, x)
    return where(plan, compare(plan, "Less", _signed(plan, high), _signed(plan, x)), high, x)


@last_resort(
    "Celu-12", "ThresholdedRelu-1", "ThresholdedRelu-10", id="native/last_resort/rare_activation",
    takes="float32|float64",
    needs=["c/formula/expm1", "c/formula/sign", "c/formula/replace_nan", "c/doubles"],
)  # fmt: skip
def lower_rare_activation(plan: Plan, x: View, /, *, alpha: float = 1.0, node: Node) -> View:
    def celu(x: Term) -> Term:
        return relu_formula(x) + Term("clip", Term("expm1", x / alpha) * alpha, p=-inf, q=0)

    return on_floats(plan, celu if node.op == "Celu" else lambda x: thresholded(x, alpha), x)


@last_resort(
    "Shrink-9", id="native/last_resort/shrink", takes="any", needs=["c/doubles", "c/where", "c/integers"]
)
def lower_shrink(plan: Plan, x: View, /, *, bias: float = 0.0, lambd: float = 0.5) -> View:
    wide = x if x.dtype == "float32" else convert(plan, x, "float64")
    is_low = compare(plan, "Less", wide, scalar_like(wide, -lambd))
    is_high = compare(plan, "Less", scalar_like(wide, lambd), wide)
    y = where(plan, is_high, on_floats(plan, lambda x: x - bias, wide), scalar_like(wide, 0))
    return convert(plan, where(plan, is_low, on_floats(plan, lambda x: x + bias, wide), y), x.dtype)


@last_resort(
    "SwiGLU-28", "GeGLU-29", id="native/last_resort/gated_unit", takes="float32|float64",
    needs=["c/formula/swish", "c/formula/gelu", "c/formula/fast_gelu", "c/doubles"],
)  # fmt: skip
def lower_gated_unit(
    plan: Plan, gate: View, value: View, /, *, alpha: float = 1.0, approximate: str = "none", node: Node
) -> View:
    require(gate.shape == value.shape, "the gate and the value differ in shape")
    if node.op == "SwiGLU":
        return on_floats(plan, lambda x, y: swish_formula(x, alpha=alpha) * y, gate, value)
    return on_floats(plan, lambda x, y: gelu_formula(x, approximate=approximate) * y, gate, value)


@last_resort("IsInf-10", id="native/last_resort/is_inf", takes="float32|float64")
def lower_is_inf(plan: Plan, x: View, /, *, detect_negative: int = 1, detect_positive: int = 1) -> View:
    """Nothing equals a NaN, which so stands for an infinity that is not sought."""
    sought = -inf if detect_negative else nan, inf if detect_positive else nan
    return compute(plan, "Or", *[compare(plan, "Equal", x, scalar_like(x, number)) for number in sought])


def _signed(plan: Plan, x: View) -> View:
    """Numbers that typed.c can compare, in the same order."""
    return flipped(plan, x) if x.dtype == "uint64" else x


@last_resort(
    "Equal-7", "Less-7", "LessOrEqual-12", "Greater-7", "GreaterOrEqual-12",
    id="native/last_resort/compare_unsigned", takes="uint64",
)  # fmt: skip
def lower_unsigned_comparison(plan: Plan, a: View, b: View, /, *, node: Node) -> View:
    return lower_comparison(plan, flipped(plan, a), flipped(plan, b), node=node)


@last_resort(
    "Add-7", "Sub-7", "Mul-7", "Div-7", "Mod-10", "Max-6", "Min-6", "BitwiseAnd-18", "BitwiseOr-18",
    "BitwiseXor-18",
    id="native/last_resort/unsigned_arithmetic", takes="uint64", needs=["c/integers"],
)  # fmt: skip
def lower_unsigned_arithmetic(plan: Plan, y: View, /, *others: View, fmod: int = 0, node: Node) -> View:
    for x in others:
        if node.op in ("Max", "Min"):
            y = flipped(plan, compute(plan, node.op, flipped(plan, y), flipped(plan, x)))
        elif node.op in ("Div", "Mod"):
            y = compute_integers(plan, "unsigned_divide" if node.op == "Div" else "unsigned_modulo", y, x)
        else:
            y = compute(plan, node.op.removeprefix("Bitwise"), as_int64(plan, y), as_int64(plan, x))
    return reinterpreted(y, "uint64")


@last_resort(
    "Abs-6", "BitwiseNot-18", "Relu-6", "Sign-9", id="native/last_resort/integer_function",
    takes="uint8|int8|uint16|int16|uint32|int32|uint64|int64",
)  # fmt: skip
def lower_integer_function(plan: Plan, x: View, /, *, node: Node) -> View:
    wide, is_unsigned = as_int64(plan, x), x.dtype.startswith("u")
    if node.op == "BitwiseNot":
        wide = combine(plan, "Xor", wide, -1)
    elif node.op == "Sign":
        wide = (
            cast(plan, wide, "bool")
            if is_unsigned
            else combine(plan, "Min", combine(plan, "Max", wide, -1), 1)
        )
    elif not is_unsigned:  # Abs of those has a lowering of its own
        wide = combine(plan, "Max", wide, 0)
    return from_int64(plan, cast(plan, wide, "int64"), x.dtype)


@last_resort(
    "PRelu-7", id="native/last_resort/integer_prelu", takes="int32|uint32|int64|uint64", needs=["c/where"]
)
def lower_integer_prelu(plan: Plan, x: View, slope: View, /) -> View:
    if x.dtype.startswith("u"):
        return x.broadcast(broadcast_shape([x.shape, slope.shape]))
    return where(plan, is_negative(plan, x), compute(plan, "Mul", x, slope), x)


@last_resort("BitShift-11", id="native/last_resort/bit_shift", takes="any", needs=["c/integers"])
def lower_bit_shift(plan: Plan, x: View, places: View, /, *, direction: str) -> View:
    require(direction in ("LEFT", "RIGHT"), "direction must be LEFT or RIGHT")
    right = "unsigned_shift_right" if x.dtype == "uint64" else "shift_right"
    operands = as_int64(plan, x), as_int64(plan, places)
    return from_int64(
        plan, compute_integers(plan, "shift_left" if direction == "LEFT" else right, *operands), x.dtype
    )


@last_resort(
    "Cast-6", "Cast-19", "Cast-24", "CastLike-15", "CastLike-19", "CastLike-24",
    id="native/last_resort/cast_unsigned", takes="any", needs=["c/integers", "c/halves"],
)  # fmt: skip
class UnsignedCastLowering:
    def __init__(self, *, to: int = 0, saturate: int = 1, round_mode: str = "up", node: Node) -> None:
        self._dtype = node.output.dtype or ""
        dtypes = {self._dtype, *[value.dtype for value in node.inputs if value]}
        require(
            dtypes <= {*DTYPE, "float16", "uint64"},
            f"it casts between {' and '.join(sorted(map(str, dtypes)))}",
        )

    def __call__(self, plan: Plan, x: View, like: View | None = None, /) -> View:
        return convert(plan, x, self._dtype)


@last_resort("BitCast-26", id="native/last_resort/bit_cast", takes="any")
class BitCastLowering:
    def __init__(self, *, to: int) -> None:
        self._dtype = from_code(to)
        require(self._dtype in ITEM_SIZES, f"it casts to {self._dtype}")

    def __call__(self, plan: Plan, x: View, /) -> View:
        require(ITEM_SIZES[x.dtype] == ITEM_SIZES[self._dtype], "the types are not of the same width")
        return reinterpreted(x, self._dtype)

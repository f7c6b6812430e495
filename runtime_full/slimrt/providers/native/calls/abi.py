"""All that Python and the C kernels must agree on. toolchain/header.py writes it out as abi.h.

Each name in capitals is a declaration: an int is a constant, a tuple or a dict is an enum whose members C
prefixes with that name, and a `Struct` or a `Record` is a struct of that name in lower case.
"""

from __future__ import annotations

import struct

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any, TypeAlias

    # A string is a pointer to that C type, and `int` is an i64.
    FieldType: TypeAlias = "str | type[int] | Struct | Array"


class Array:
    """With no length, it is the flexible array that ends a struct."""

    def __init__(self, item: FieldType, length: int = 0) -> None:
        self.item, self.length = item, length
        self.words: int = length * getattr(item, "words", 1)


class Struct:
    """Fields of 8 bytes, the pointers first.

    `pointers` and `numbers` take those fields by name, and return them as `Plan.call` wants them.
    The value of a nested struct or an array is a flat sequence.
    """

    def __init__(self, **fields: FieldType) -> None:
        self.fields = fields
        self.words: int = sum([getattr(kind, "words", 1) for kind in fields.values()])
        pointers = [name for name, kind in fields.items() if isinstance(getattr(kind, "item", kind), str)]
        self.pointers = _flattener({name: fields[name] for name in pointers})
        self.numbers = _flattener({name: fields[name] for name in fields if name not in pointers})


class Record:
    """A struct that a kernel reads through a pointer. Its fields' types are codes of the struct module."""

    def __init__(self, **fields: str) -> None:
        self.fields, self._flatten = fields, _flattener(fields)

    def pack(self, **values: float) -> bytes:
        return struct.pack("".join(self.fields.values()), *self._flatten(**values))


def _flattener(fields: dict[str, Any]) -> Callable[..., list[Any]]:
    """A function that lists its keyword arguments in the order of `fields`, with nested ones spread out."""
    kinds = enumerate(fields.values())
    nested = [(index, kind.words) for index, kind in kinds if hasattr(kind, "words")][::-1]
    blank, count = dict.fromkeys(fields), len(fields)

    def flatten(**values: Any) -> list[Any]:
        flat: list[Any] = [*(blank | values).values()]
        if not len(flat) == len(values) == count:
            raise TypeError(f"unknown or missing fields: {fields.keys() ^ values}")
        for index, words in nested:
            if words and len(flat[index]) != words:
                raise TypeError(f"{[*fields][index]} takes {words} words")
            flat[index : index + 1] = flat[index]
        return flat

    return flatten


# runner.c

MAX_THREADS = 64
MAX_ARGUMENTS = 256
MAX_EPILOGUES = 3
PAUSED = -1
# What a kernel returns, and how a user is told.
STATUS = {
    "ok": "",
    "bad_index": "an index is out of range",
    "zero_divisor": "an integer is divided by zero",
    "bad_length": "a sequence length is out of range",
    "bad_tree": "the nodes or the targets of its trees do not fit together",
    "bad_category": "a category is unknown",
}

# A core fetches from several places at once half as fast again as from one. Kernels that use each number only
# once, as in decoding, read so many streams side by side.
STREAMS = 4

AXIS = Struct(size=int, step=int)

# loops.h: accumulate, copy, dequantize, formula, halves, normalize, quantize, softmax, typed and where

MAX_OPERANDS = 8  # with the result
NEST_AXIS = Struct(size=int, step=Array(int, MAX_OPERANDS))  # the steps are in bytes
NEST = Struct(
    data=Array("char", MAX_OPERANDS),
    table="const void",  # this and `mode` are for the kernel to interpret
    mode=int, operands=int, rows=int, task_rows=int, task_columns=int, rank=int,
    axes=Array(NEST_AXIS),  # at least two
)  # fmt: skip

SCAN = ("FloatSum", "FloatProd", "Sum", "Prod", "Max", "Min")

FORMULA_REGISTERS = 16
OPCODE = (
    "fill", "affine", "add", "subtract", "multiply", "divide", "divide_by", "maximum", "minimum", "clip",
    "abs", "sqrt", "exp", "expm1", "log", "tanh", "erf", "gelu", "fast_gelu", "sigmoid", "swish",
    "hard_swish", "prelu", "leaky_relu", "round", "floor", "sign", "log1p", "sine", "power",
    "half_power", "replace_nan",
)  # fmt: skip
FIRST_FUNCTION = OPCODE.index("sqrt")  # from here on, each is a part that a build can leave out
INSTRUCTION = Record(operation="B", result="B", x="B", y="B", p="f", q="f")

DTYPE = ("bool", "uint8", "int8", "uint16", "int16", "uint32", "int32", "int64", "float32", "float64")
TYPED_OP = (
    "Cast", "Equal", "Less", "LessOrEqual", "Add", "Sub", "Mul", "Div", "Remainder", "Mod", "Max", "Min",
    "And", "Or", "Xor",
)  # fmt: skip
RECIPE = Record(operation="B", result="B", operands="B")

# doubles.c, accumulate_doubles.c and integers.c, on loops.h too; and wide_product.c

DOUBLE_OP = (
    "affine", "add", "subtract", "multiply", "divide", "divide_by", "maximum", "minimum", "clip", "abs",
    "sqrt", "exp", "expm1", "log", "tanh", "erf", "gelu", "fast_gelu", "sigmoid", "swish", "hard_swish",
    "prelu", "leaky_relu", "round", "floor", "sign", "log1p", "sine", "power", "replace_nan",
    "atan", "copy_sign", "remainder", "modulo",
)  # fmt: skip
DOUBLE_SCAN = ("Sum", "Prod", "Max", "Min", "LogSumExp")
INTEGER_OP = (
    "shift_left", "shift_right", "power",
    "unsigned_shift_right", "unsigned_divide", "unsigned_modulo", "unsigned_to_double", "double_to_unsigned",
)  # fmt: skip
WIDE_MULTIPLICATION = Struct(
    y="void", a="const void", b="const void",
    rows=int, depth=int, columns=int, is_real=int,
)  # fmt: skip

# window.h: depthwise and pool

POOLING = ("max", "mean", "padded_mean", "sum")
WINDOW_AXIS = Struct(
    size=int, step=int,  # of the image
    count=int, taps=int, stride=int, dilation=int, before=int, after=int,
)  # fmt: skip
WINDOW = Struct(
    y="float", x="const float", weights="const float", bias="const float",
    mode=int, images=int, image_step=int, channels=int,
    down=WINDOW_AXIS, across=WINDOW_AXIS,
    task_rows=int, task_columns=int,
)  # fmt: skip

# gemm.c and pack.c

GEMM_MAX_TASK_ROWS = 384
GEMM_MAX_TILE_ROWS = 8
BATCH_AXES = 3
BATCH_AXIS = Struct(size=int, y=int, x=int, w=int, bias=int)
PRODUCT = Struct(
    y="float", x="const float", w="const float", bias="const float",
    batch=Array(BATCH_AXIS, BATCH_AXES), rows=Array(AXIS, 3), taps=Array(AXIS, 2),
    run=int,  # the contiguous part of the depth
    columns=int, y_step=int, vectors=int, task_rows=int, task_panels=int, pass_depth=int,
)  # fmt: skip
PACKING = Struct(
    packed="float", w="const float",
    batch=Array(AXIS, BATCH_AXES), depth=AXIS, columns=AXIS,
    width=int, task_panels=int, all_panels=int,
)  # fmt: skip

# attention.c, cache.c and rotary.c

ATTENTION_VECTORS = 3  # of queries, in a task
ATTENTION_PADDING = 16  # rows of scratch after the queries, and after the results
# What a query gets if it sees no key. Torch's guard gives zeros after a NaN among the scores too.
UNSEEING = ("nan", "zeros", "guarded")
ATTENTION_AXIS = Struct(
    size=int, y=int, queries=int, keys=int, values=int, mask=int, sinks=int, last_keys=int
)
ATTENTION = Struct(
    y="float",
    scratch="float",  # (threads, depth + width + 2 * ATTENTION_PADDING, ATTENTION_VECTORS * LANES)
    queries="const float", keys="const float", values="const float", mask="const float", sinks="const float",
    last_keys="const int32_t",
    factors="const float",  # the scale and the soft cap
    length=int, key_step=int, depth=AXIS, value_step=int, width=AXIS,
    start=int, behind=int, ahead=int, unseeing=int, decodes=int, rank=int,
    tokens=ATTENTION_AXIS, group=ATTENTION_AXIS,  # the queries that share their keys and values
    batch=Array(ATTENTION_AXIS),
)  # fmt: skip
CACHING = Struct(
    present="float", past="const float", x="const float", last_keys="const int32_t",
    entry_step=int, heads=AXIS, tokens=AXIS,  # of x
    width=int, capacity=int, past_capacity=int,
)  # fmt: skip
# Positions are int64 for each token, int64 for the first one, or int32 for the last key.
NUMBERING = ("each", "first", "last_key")
ROTATION_AXIS = Struct(size=int, y=int, x=int, angles=int, positions=int)
ROTATION = Struct(
    y="float", x="const float", cos="const float", sin="const float", positions="const void",
    batch=ROTATION_AXIS, tokens=ROTATION_AXIS, heads=ROTATION_AXIS,
    table=AXIS,  # the rows of angles that positions choose from
    width=int, pairs=int, interleaved=int,
    second_angle=int,  # how far it lies from the first, where the two of a pair have their own
    numbering=int, task_tokens=int,
)  # fmt: skip

# block_byte_gemm.c, block_gather.c, block_gemm.c and block_quantize.c

BLOCK_PANEL_VECTORS = 2
BLOCK_TASK_ROWS = 128
BLOCK_RUN_HEADER = 8  # bytes: before each run of int8 activations are two floats, its scale and its sum
BLOCK_PRODUCT = Struct(
    y="float",
    scratch="float",  # an expanded panel for each thread
    x="const void",  # dense rows of whole blocks
    codes="const uint32_t", scales="const float",
    zero_codes="const uint32_t", zeros="const float",  # one of them at most
    bias="const float",
    rows=int, columns=int, task_panels=int, blocks=int, block_size=int, bits=int, run=int,
)  # fmt: skip
BLOCK_ROUNDING = Struct(y="uint8_t", x="const float", blocks=int, block_size=int, bits=int, run=int)
BLOCK_GATHERING = Struct(
    y="float", codes="const uint8_t", indices="const void", scales="const float", zeros="const uint8_t",
    count=int, index_bytes=int, size=int, piece=int, length=int, inner=int, block_size=int,
    line_zeros=int,  # the blocks of a line, and any that fill up its last byte
    bits=int, flip=int,
    zero=int,  # where there are no zeros
)  # fmt: skip

# winograd.c and winograd_filters.c

WINOGRAD_SIDE = 2  # of a tile of results
WINOGRAD_POINTS = 16  # of a tile's transform
TILED_AXIS = Struct(size=int, step=int, count=int, before=int)
CONVOLUTION = Struct(
    y="float", x="const float",
    weights="const float", taps="const float",  # the filters at the points, and as they were packed
    bias="const float", scratch="float",
    images=int, image_step=int, channels=int, filters=int,
    down=TILED_AXIS, across=TILED_AXIS,
    panels=int, width=int,
    x_step=int, y_step=int,  # from one point to the next, in scratch
    task_tiles=int,
)  # fmt: skip
FILTER_TRANSFORM = Struct(
    points="float",  # (16, panels, channels, width)
    filters="const float",  # (panels, 3, 3, channels, width)
    panels=int, channels=int, width=int, task_panels=int,
)  # fmt: skip

# byte_combine.c, byte_depthwise.c, byte_gemm.c, byte_pack.c and calibrate.c

BYTE_PANEL_VECTORS = 2
BYTE_DEPTH_STEP = 64
BYTE_MAX_TASK_ROWS = 192
BYTE_DEPTHWISE_TILE = 8
BYTE_MAX_TAPS = 256
BYTE_PRODUCT = Struct(
    y="void", scratch="int16_t", x="const uint8_t", w="const uint8_t",
    x_zero="const uint8_t", w_zeros="const uint8_t", y_zero="const uint8_t",
    x_scale="const float", w_scales="const float", y_scale="const float",
    offsets="const int32_t", bias="const float",  # added before and after the scales
    batch=BATCH_AXIS,  # its `bias` is the step of all that has a value for each column
    rows=Array(AXIS, 3), taps=Array(AXIS, 2), run=int, columns=int, y_step=int, scratch_step=int,
    x_flip=int, w_flip=int, y_flip=int, zero_step=int, scale_step=int, task_rows=int, task_panels=int,
)  # fmt: skip
BYTE_PACKING = Struct(
    to="uint8_t", source="const uint8_t",
    batch=Array(AXIS, BATCH_AXES),
    depth=int, depth_step=int, columns=int, column_step=int, flip=int, unpacks=int,
)  # fmt: skip
BYTE_COMBINATION = Record(a_scale="f", b_scale="f", y_scale="f", a_zero="B", b_zero="B", y_zero="B", flip="B")
CALIBRATION = Struct(scale="float", zero="uint8_t", x="const float", count=int)

# sparse_gemm.c and sparse_pack.c

WIDE_STRIP = 4
NARROW_STRIP = 1
SPARSE_TILE_VECTORS = 2
SPARSE_PANEL_COLUMNS = 16
SPARSE_CHUNK = 16
SPARSE_PRODUCT = Struct(
    y="float",  # or int32, where there are no scales
    scratch="void",
    x="const uint8_t", w="const int32_t", x_zero="const uint8_t",
    x_scale="const float", w_scales="const float", bias="const float",
    rows=int, row_step=int, depth=int, columns=int, width=int, x_flip=int, scale_step=int, task_columns=int,
)  # fmt: skip
SPARSE_PACKING = Struct(
    to="int32_t", w="const uint8_t",
    zeros="const uint8_t",  # a zero point for each column
    starts="const int32_t",
    depth=int, columns=int, width=int, flip=int,
)  # fmt: skip

# gather.c, locate.c, merge.c and scatter.c

GATHERING = Struct(
    y="char", x="const char", indices="const void",
    outer=int, size=int, count=int, piece_bytes=int, index_bytes=int, task_pieces=int,
)  # fmt: skip
LOCATION = Struct(
    offsets="i64", indices="const i64",
    count=int, task_count=int, rank=int, tuple=int,
    axes=Array(AXIS),  # `rank` of the nest, at least one, and then one for each index of a tuple
)  # fmt: skip
SCATTERING = Struct(
    y="char", updates="const char", indices="const i64",
    size=int, count=int, piece_bytes=int,
    adds=int,  # only floats are added
)  # fmt: skip

MERGER = ("add", "mul", "max", "min")
MERGING = Struct(
    y="void", updates="const void", indices="const i64",
    size=int, count=int, piece=int, operation=int, is_real=int,
)  # fmt: skip

# compact.c and suppress.c

COMPACTION = Struct(count="i64", places="i64", mask="const uint8_t", size=int)
SUPPRESSION = Struct(
    count="i64", places="i64",
    heap="i64",  # room for a number for each box
    boxes="const float",  # (images, boxes, 4)
    scores="const float",  # (images, classes, boxes)
    overlap="const float", min_score="const float",
    images=int, classes=int, size=int, limit=int, centred=int,
)  # fmt: skip

# align_regions.c, fourier.c and random.c

ALIGNMENT = Struct(
    y="float",  # (regions, rows, columns, channels)
    x="const float",  # (images, height, width, channels)
    corners="const float", indices="const i64",
    images=int, height=int, width=int, channels=int, rows=int, columns=int,
    samples=int, min_length=int, takes_peak=int,
)  # fmt: skip
FOURIER = Struct(
    y="double", scratch="double",  # (rows, length, 2) and (threads, length, 2)
    roots="const double",
    length=int,
)  # fmt: skip
DRAWING = Struct(y="float", runs="uint32_t", seed=int, count=int)
# forest.c and forest_layout.c

FOREST_LANES = 8  # the trees that are walked in step
FOREST_ITEM_BYTES = 16
BRANCH = ("leq", "lt", "gte", "gt", "eq", "neq", "leaf")
AGGREGATE = ("Sum", "Min", "Max")
TREE_LIST = (
    "roots", "trees", "ids", "features", "thresholds", "trues", "falses", "nan_is_true",
    "vote_trees", "vote_ids", "targets", "weights",
)  # fmt: skip
TREE_LISTS = Struct(
    table="void", nodes="void", buckets="int32_t", modes="const uint8_t",
    used="const i64",  # the features that branches read, in order
    lists=Array("const void", len(TREE_LIST)), dtypes=Array(int, len(TREE_LIST)),
    root_count=int, count=int, vote_count=int, used_count=int, slots=int, bucket_count=int, columns=int,
    skips_zeros=int,
)  # fmt: skip
WALK = Struct(
    y="void", scratch="uint64_t", x="const void", table="const char", features="const i64",
    base="const double",
    rows=int, task_rows=int, width=int, used=int, columns=int, trees=int, slots=int,
    is_wide=int,  # x and y are doubles
    aggregate=int, divisor=int,
)  # fmt: skip

# couple.c, distances.c, one_hot.c and search.c

COUPLING = Struct(y="float", scratch="float", wins="const float", rows=int, task_rows=int, classes=int)
DISTANCE_VECTORS = 4
DISTANCING = Struct(
    y="float", x="const float", w="const float", rows=int, task_rows=int, depth=int, columns=int
)
MARKING = Struct(y="float", positions="const i64", count=int, task_count=int, width=int)
SEARCHING = Struct(
    y="i64",
    x="const i64",
    keys="const i64",
    entries="const i64",
    count=int,
    task_count=int,
    size=int,
    absent=int,
)

# reduce.c and rank.c

REDUCER = ("Sum", "SumSquare", "Max", "Min")
REDUCTION = Struct(
    y="float", x="const float",
    outer=Array(AXIS, 3), reduced=AXIS,
    columns=int, operation=int, divisor=int, task_outer=int, task_columns=int,
)  # fmt: skip
RANKING = Struct(
    places="i64", x="const void",
    rows=int, task_rows=int, columns=int, k=int, is_float=int, largest=int, nan_wins=int,
)  # fmt: skip

# recur.c

RECUR_VECTORS = 4
RECUR_TILE_ROWS = 3
CELL = ("rnn", "gru", "gru_linear_before_reset", "lstm")
RECURRENCE = Struct(
    h="float", c="float",  # (directions, batch, size): the initial states, and then the last
    y="float",  # (steps, directions, batch, size)
    scratch="float",  # (threads, gates, task_rows, padded size)
    projected="const float",  # (directions, steps, batch, gates, size)
    r="const float",  # (directions, gates, panels, size, width)
    bias="const float",  # (directions, 2, gates, size)
    lengths="const int32_t",
    cell=int, gates=int, steps=int, directions=int, batch=int, size=int, reversed=int, task_rows=int,
)  # fmt: skip

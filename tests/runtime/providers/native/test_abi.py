"""Fields are passed by name, and Python and C lay them out alike."""

import subprocess

import pytest

from slimrt.errors import Declined, InvalidArgument
from slimrt.providers.native.calls import abi
from slimrt.providers.native.calls.abi import Array, Record, Struct
from slimrt.providers.native.calls.attention import attention
from slimrt.providers.native.calls.byte_panels import BytePanels
from slimrt.providers.native.calls.indexing import gather, gather_elements
from slimrt.providers.native.calls.loops import concat, pad, with_contiguous_rows
from slimrt.providers.native.calls.products import Panels
from slimrt.providers.native.calls.typed import cast, compute
from slimrt.providers.native.calls.windows import channels_last
from slimrt.providers.native.library import Library
from slimrt.providers.native.plan import Plan
from slimrt.providers.native.toolchain.header import abi_header, header_of
from slimrt.providers.native.toolchain.host import library_path
from slimrt.providers.native.views import filled, known, swapped_with_last
from slimrt.providers.native.weights import evaluate

PAIR = Struct(size=int, step=int)
SAMPLE = Struct(count=int, y="float", axes=Array(PAIR, 2), x="const float")


def zeros(*shape, dtype="float32"):
    return filled(dtype, 0, shape)


@pytest.fixture(scope="module")
def library():
    return Library(library_path("baseline"))


def test_fields_come_in_the_declared_order():
    assert SAMPLE.pointers(x="second", y="first") == ["first", "second"]
    assert SAMPLE.numbers(axes=(2, 3, 4, 5), count=1) == [1, 2, 3, 4, 5]
    assert Record(a="B", b="B").pack(b=2, a=1) == b"\1\2"


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"axes": (0,) * 4}, "count"),
        ({"count": 1, "axes": (0,) * 4, "cuont": 1}, "cuont"),
        ({"count": 1, "axes": (0,) * 3}, "axes takes 4"),
    ],
)
def test_a_missing_unknown_or_short_field_raises(fields, message):
    with pytest.raises(TypeError, match=message):
        SAMPLE.numbers(**fields)


def test_the_header_puts_pointers_first():
    header = header_of({"PAIR": PAIR, "SAMPLE": SAMPLE, "KIND": ("LessOrEqual", "fast_gelu"), "LIMIT": 3})
    assert header.splitlines()[-3:] == [
        "typedef struct { float *y; const float *x; i64 count; pair axes[2]; } sample;",
        "typedef enum { KIND_LESS_OR_EQUAL, KIND_FAST_GELU } kind;",
        "enum { LIMIT = 3 };",
    ]


def test_c_gives_each_struct_the_size_that_python_does():
    sizes = {name: 8 * value.words for name, value in vars(abi).items() if isinstance(value, Struct)}
    checks = [f'_Static_assert(sizeof({name.lower()}) == {size}, "{name}");' for name, size in sizes.items()]
    source = abi_header() + "\n".join(checks)
    subprocess.run(["cc", "-fsyntax-only", "-xc", "-"], input=source, text=True, check=True)


@pytest.mark.parametrize(
    "build",
    [
        lambda plan: attention(plan, zeros(2), zeros(2, 2), zeros(2, 2)),
        lambda plan: BytePanels().pack(plan, zeros(2, dtype="uint8")),
        lambda plan: Panels().pack(plan, zeros()),
        lambda plan: Panels(transposed=True).pack(plan, zeros(2)),
        lambda plan: cast(plan, zeros(2), "float16"),
        lambda plan: channels_last(zeros(2)),
        lambda plan: concat(plan, [zeros(2, 2), zeros(2)], 1),
        lambda plan: gather_elements(plan, zeros(2, 2), zeros(2, dtype="int64")),
        lambda plan: known("int8", [200]),
        lambda plan: known("bfloat16", [0]),
        lambda plan: pad(plan, zeros(2, 2), [0], [3]),
        lambda plan: swapped_with_last(zeros(2), 1),
        lambda plan: with_contiguous_rows(plan, zeros()),
    ],
)
def test_operands_that_do_not_fit_are_declined(library, build):
    with pytest.raises(Declined):
        build(Plan(library, 1))


def test_the_kernels_code_words_the_refusal_whatever_the_node(library):
    def refusal(function, *arguments):
        def build(plan):
            plan.node = "any node"
            return function(plan, *arguments)

        with pytest.raises(Declined) as raised:
            evaluate(library, build)
        return raised.value

    division = refusal(compute, "Div", known("int64", [1]), known("int64", [0]))
    assert division.reason == "an integer is divided by zero"
    index = refusal(gather, known("int64", [1]), known("int64", [1], ()))
    assert (index.reason, index.error) == ("an index is out of range", InvalidArgument)

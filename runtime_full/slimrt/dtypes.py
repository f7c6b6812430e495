"""ONNX's element types. The runtime calls them by numpy's names, without needing numpy."""

from __future__ import annotations

from .errors import InvalidGraph

# In the order of TensorProto.DataType, which starts at 1.
DTYPES = (
    "float32", "uint8", "int8", "uint16", "int16", "int32", "int64", "string", "bool", "float16", "float64",
    "uint32", "uint64", "complex64", "complex128", "bfloat16", "float8_e4m3fn", "float8_e4m3fnuz",
    "float8_e5m2", "float8_e5m2fnuz", "uint4", "int4", "float4_e2m1fn", "float8_e8m0fnu", "uint2", "int2",
    "float6_e2m3fn", "float6_e3m2fn",
)  # fmt: skip
# The ones that numpy gets from ml_dtypes.
EXTENDED = frozenset(DTYPES[DTYPES.index("bfloat16") :])
# For the struct module.
FORMATS = dict(zip(DTYPES, "fBbHhiq ?edIQ"))
# Those that a build without numpy can be fed, each with its format, which C holds on to.
PLAIN_DTYPES = {dtype: code.encode() for dtype, code in FORMATS.items() if code != " "}

_ONNX_NAMES = {
    "float32": "float",
    "float64": "double",
    "float4_e2m1fn": "float4e2m1",
    "float6_e2m3fn": "float6e2m3",
    "float6_e3m2fn": "float6e3m2",
    "float8_e8m0fnu": "float8e8m0",
}


def from_code(code: int) -> str:
    """The dtype with this number in TensorProto.DataType."""
    if not 1 <= code <= len(DTYPES):
        raise InvalidGraph(f"{code} is not one of ONNX's element types")
    return DTYPES[code - 1]


def onnx_name(dtype: str) -> str:
    """The spelling in type strings such as "tensor(float)"."""
    return _ONNX_NAMES.get(dtype) or dtype.replace("_", "")


def bit_width(dtype: str) -> int:
    """Bits in one element of a numeric dtype."""
    return 8 if dtype == "bool" else int(dtype.partition("_")[0].lstrip("abcefilmnoptux"))


def from_onnx_name(name: str) -> str:
    return DTYPES[[*map(onnx_name, DTYPES)].index(name)]

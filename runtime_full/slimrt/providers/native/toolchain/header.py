"""Writes the declarations of calls/abi.py as C."""

from __future__ import annotations

from ..calls import abi
from ..calls.abi import Array, Record, Struct

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping

    from ..calls.abi import FieldType

_PREAMBLE = "/* Generated from calls/abi.py. */\n#pragma once\n#include <stdint.h>\ntypedef int64_t i64;\n"
_RECORD_TYPES = {"B": "uint8_t", "f": "float"}


def abi_header() -> str:
    """The text of abi.h."""
    declarations = {name: value for name, value in vars(abi).items() if name.isupper()}
    del declarations["TYPE_CHECKING"]
    return header_of(declarations)


def header_of(declarations: Mapping[str, object]) -> str:
    """C for these constants, enums and structs. A struct comes after those that it holds."""
    type_names: dict[object, str] = {int: "i64"}
    lines = []
    for name, value in declarations.items():
        if isinstance(value, int):
            lines.append(f"enum {{ {name} = {value} }};")
        elif isinstance(value, tuple | dict):
            members = ", ".join(f"{name}_{_upper_snake_case(member)}" for member in value)
            lines.append(f"typedef enum {{ {members} }} {name.lower()};")
        elif isinstance(value, Record):
            fields = [f"{_RECORD_TYPES[code]} {field};" for field, code in value.fields.items()]
            lines.append(f"typedef struct {{ {' '.join(fields)} }} {name.lower()};")
        elif isinstance(value, Struct):
            fields = [f"{_declarator(field, kind, type_names)};" for field, kind in value.fields.items()]
            fields.sort(key=lambda field: "*" not in field)  # the runner passes the pointers first
            lines.append(f"typedef struct {{ {' '.join(fields)} }} {name.lower()};")
            type_names[value] = name.lower()
        else:
            raise TypeError(f"{name} has no form in C")
    return _PREAMBLE + "".join(f"{line}\n" for line in lines)


def _declarator(name: str, kind: FieldType, type_names: Mapping[object, str]) -> str:
    if isinstance(kind, Array):
        return _declarator(f"{name}[{kind.length or ''}]", kind.item, type_names)
    return f"{kind} *{name}" if isinstance(kind, str) else f"{type_names[kind]} {name}"


def _upper_snake_case(name: str) -> str:
    return "".join(f"_{letter}" if letter.isupper() else letter for letter in name).lstrip("_").upper()

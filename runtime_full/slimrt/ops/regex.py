"""Regular expressions in RE2's syntax, which ONNX uses, compiled by Python's `re`."""

from __future__ import annotations

import re
import sys
import unicodedata
from itertools import groupby

_PIECE = r"(?s)\\Q.*?(?:\\E|\Z)|\\[pPx]\{[^}]*\}|\\[pP].|\\.|\[:\^?[a-z]+:\]|\(\?[imsU-]+\)|\(\?<(?![=!])|."
_POSIX_CLASSES = {
    "alnum": "0-9A-Za-z", "alpha": "A-Za-z", "ascii": r"\0-\x7f", "blank": r"\t ", "cntrl": r"\0-\x1f\x7f",
    "digit": "0-9", "graph": "!-~", "lower": "a-z", "print": " -~", "punct": r"!-/:-@\[-`{-~",
    "space": r"\t-\r ", "upper": "A-Z", "word": r"\w", "xdigit": "0-9A-Fa-f",
}  # fmt: skip


def _ranges(is_member: map[bool], negate: bool) -> str:
    """The inside of a character class, from a verdict on each code point."""
    ranges, start = [], 0
    for verdict, run in groupby(is_member):
        end = start + len(list(run))
        if verdict != negate:
            ranges.append(f"\\U{start:08x}-\\U{end - 1:08x}")
        start = end
    return "".join(ranges)


def _named_class(piece: str) -> str:
    r"""The inside of a character class for [:alpha:], \pL, \p{Lu} or one of their negations."""
    name, negate = piece[2:].strip("{^:]}"), ("^" in piece) != (piece[1] == "P")
    characters = map(chr, range(sys.maxunicode + 1))
    if piece[0] == "[" and name in _POSIX_CLASSES:
        members = re.compile(f"[{_POSIX_CLASSES[name]}]", re.ASCII)
        return _ranges(map(bool, map(members.match, characters)), True) if negate else _POSIX_CLASSES[name]
    if piece[0] == "[" or not re.fullmatch("[CLMNPSZ][a-z]?", name):
        raise ValueError(f"{piece} is neither a POSIX class nor one of Unicode's general categories")
    categories = {name} if name[1:] else {name + kind for kind in "cdefiklmnopstu"} - {"Cn"}
    return _ranges(map(categories.__contains__, map(unicodedata.category, characters)), negate)


def _translated(piece: str, in_class: bool, is_multiline: bool) -> str:
    if piece.startswith("\\Q"):
        return re.escape(piece[2:].removesuffix("\\E"))
    if piece.startswith("\\x{"):
        return f"\\U{int(piece[3:-1], 16):08x}"
    if piece.startswith(("\\p", "\\P", "[:")):
        return _named_class(piece) if in_class else f"[{_named_class(piece)}]"
    if in_class:
        return {"\\s": r"\t\n\f\r ", "[": r"\[", "&": r"\&", "|": r"\|", "~": r"\~"}.get(piece, piece)
    if piece == "$" and not is_multiline:  # Python's would also match before a final newline
        return r"\Z"
    return {"\\z": r"\Z", "\\s": r"[\t\n\f\r ]", "\\S": r"[^\t\n\f\r ]", "(?<": "(?P<"}.get(piece, piece)


def compile_branches(pattern: str) -> list[re.Pattern[str]]:
    r"""One expression for each outermost alternative, so that a caller can prefer the longest match.

    As in RE2, \w, \d and \b know only ASCII.
    """
    branches, depth = [""], 0
    flags = ""  # the leading group of them, which holds in every branch
    members: str | None = None  # of the character class that is open
    for piece in re.findall(_PIECE, pattern):
        if branches == [""] and re.fullmatch(r"\(\?[ims]+\)", piece):
            flags += piece
        elif members is None and piece == "|" and not depth:
            branches.append("")
        else:
            branches[-1] += _translated(piece, members is not None, "m" in flags)
            if members is None:
                depth += (piece in ("(", "(?<")) - (piece == ")")
                members = "" if piece == "[" else None
            else:
                members = None if piece == "]" and members not in ("", "^") else members + piece
    try:
        return [re.compile(flags + branch, re.ASCII) for branch in branches]
    except re.error as error:
        raise ValueError(f"cannot use the regular expression {pattern!r}: {error.msg}") from None

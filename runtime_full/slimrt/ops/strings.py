"""Ops on tensors of strings."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence

import numpy as np

from ..arrays import Tensor
from ..markers import op, plain, shape_rule
from ..plain_values import tensor_of
from ..providers.native.views import broadcast_shape
from .inference import dims, typed
from .plain_blocks import broadcast_strings
from .regex import compile_branches
from .shape_rules import infer_comparison, infer_elementwise

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..graph import Node
    from ..plain_values import Plain, Strings


def padded_rows(rows: Sequence[Sequence[str]], shape: Sequence[int], padding: str) -> Tensor:
    """A list of strings for each element of `shape`, along a new last axis."""
    width = max(map(len, rows), default=0)
    table = np.full((len(rows), width), padding, object)
    for cells, row in zip(table, rows):
        cells[: len(row)] = row
    return table.reshape(*shape, width)


def plain_padded_rows(rows: Sequence[Sequence[str]], shape: Sequence[int], padding: str) -> Plain:
    width = max(map(len, rows), default=0)
    cells = [cell for row in rows for cell in (*row, *[padding] * (width - len(row)))]
    return tensor_of("string", cells, (*shape, width))


@op("StringConcat", since=20, shape=infer_elementwise)
def string_concat(x: Tensor, y: Tensor, /) -> Tensor:
    return x + y


@plain("StringConcat-20", id="plain/string_concat")
def plain_string_concat(x: Strings, y: Strings, /) -> Plain:
    shape = broadcast_shape([x.shape, y.shape])
    return tensor_of(
        "string", map(str.__add__, broadcast_strings(x, shape), broadcast_strings(y, shape)), shape
    )


@shape_rule("shape/string_split")
def infer_string_split(node: Node) -> None:
    parts = typed(node, "string")
    for counts in node.outputs[1:]:
        counts.dtype = "int64"
        counts.shape = dims(node)
    parts.shape = (*dims(node), None)


def _parts(texts: Iterable[str], delimiter: str, maxsplit: int) -> list[list[str]]:
    """An empty string has no parts. With no delimiter, inner runs of whitespace split."""
    if delimiter:
        return [text.split(delimiter, maxsplit) if text else [] for text in texts]
    return [text.strip().split(None, maxsplit) for text in texts]


@op("StringSplit", since=20, shape=infer_string_split)
def string_split(x: Tensor, /, *, delimiter: str = "", maxsplit: int = -1) -> tuple[Tensor, Tensor]:
    rows = _parts(x.flat, delimiter, maxsplit)
    return padded_rows(rows, x.shape, ""), np.array([len(row) for row in rows], np.int64).reshape(x.shape)


@plain("StringSplit-20", id="plain/string_split")
def plain_string_split(x: Strings, /, *, delimiter: str = "", maxsplit: int = -1) -> tuple[Plain, Plain]:
    rows = _parts(x, delimiter, maxsplit)
    return plain_padded_rows(rows, x.shape, ""), tensor_of("int64", map(len, rows), x.shape)


class _Pattern:
    def __init__(self, *, pattern: str = "") -> None:
        self._branches = compile_branches(pattern)

    def _matches(self, texts: Iterable[str]) -> list[bool]:
        return [any(branch.fullmatch(text) for branch in self._branches) for text in texts]


@op("RegexFullMatch", since=20, shape=infer_comparison)
class RegexFullMatch(_Pattern):
    def __call__(self, x: Tensor, /) -> Tensor:
        return np.array(self._matches(x.flat), bool).reshape(x.shape)


@plain("RegexFullMatch-20", id="plain/regex_full_match")
class PlainRegexFullMatch(_Pattern):
    def __call__(self, x: Strings, /) -> Plain:
        return tensor_of("bool", self._matches(x), x.shape)


@shape_rule("shape/string_normalizer")
def infer_string_normalizer(node: Node) -> None:
    output = typed(node, "string")
    output.shape = (*dims(node)[:-1], None)


class _Normalizer:
    """Case changes letter by letter, as in C. All locales are taken to be alike, but for C's own."""

    def __init__(
        self,
        *,
        case_change_action: str = "NONE",
        is_case_sensitive: int = 0,
        stopwords: Sequence[str] = (),
        locale: str = "",
    ) -> None:
        if case_change_action not in ("NONE", "LOWER", "UPPER"):
            raise ValueError(f"unknown case_change_action {case_change_action!r}")
        self._action = case_change_action
        self._comparison = "NONE" if is_case_sensitive or not stopwords else "LOWER"
        self._letter = re.compile("[A-Za-z]" if locale in ("C", "POSIX") else ".")
        self._stopwords = {self._recased(word, self._comparison) for word in stopwords}

    def _normalized(self, texts: Iterable[str], shape: tuple[int, ...]) -> list[str]:
        if not shape or shape[:-1] not in ((), (1,)):
            raise ValueError(f"the input must have shape [C] or [1, C], not {list(shape)}")
        kept = [text for text in texts if self._recased(text, self._comparison) not in self._stopwords]
        return [self._recased(text, self._action) for text in kept] or [""]

    def _recased(self, text: str, action: str) -> str:
        if action == "NONE":
            return text
        change = str.lower if action == "LOWER" else str.upper
        if text.isascii():
            return change(text)
        # A sharp s has no capital of one letter, so it stays. A dotted capital I loses its dot.
        return self._letter.sub(lambda match: match[0] if match[0].upper()[1:] else change(match[0])[0], text)


@op("StringNormalizer", since=10, shape=infer_string_normalizer)
class StringNormalizer(_Normalizer):
    def __call__(self, x: Tensor, /) -> Tensor:
        return np.array(self._normalized(x.flat, x.shape), object).reshape(*x.shape[:-1], -1)


@plain("StringNormalizer-10", id="plain/string_normalizer")
class PlainStringNormalizer(_Normalizer):
    def __call__(self, x: Strings, /) -> Plain:
        texts = self._normalized(x, x.shape)
        return tensor_of("string", texts, (*x.shape[:-1], len(texts)))

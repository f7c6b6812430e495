"""Ops on tensors of strings."""

from __future__ import annotations

import re
from collections.abc import Sequence

import numpy as np

from ..arrays import Tensor
from ..markers import op
from .regex import compile_branches


def padded_rows(rows: Sequence[Sequence[str]], shape: Sequence[int], padding: str) -> Tensor:
    """A list of strings for each element of `shape`, along a new last axis."""
    width = max(map(len, rows), default=0)
    table = np.full((len(rows), width), padding, object)
    for cells, row in zip(table, rows):
        cells[: len(row)] = row
    return table.reshape(*shape, width)


@op("StringConcat", since=20)
def string_concat(x: Tensor, y: Tensor, /) -> Tensor:
    return x + y


@op("StringSplit", since=20)
def string_split(x: Tensor, /, *, delimiter: str = "", maxsplit: int = -1) -> tuple[Tensor, Tensor]:
    """An empty string has no parts. With no delimiter, inner runs of whitespace split."""
    rows: list[list[str]]
    if delimiter:
        rows = [text.split(delimiter, maxsplit) if text else [] for text in x.flat]
    else:
        rows = [text.strip().split(None, maxsplit) for text in x.flat]
    return padded_rows(rows, x.shape, ""), np.array([len(row) for row in rows], np.int64).reshape(x.shape)


@op("RegexFullMatch", since=20)
class RegexFullMatch:
    def __init__(self, *, pattern: str = "") -> None:
        self._branches = compile_branches(pattern)

    def __call__(self, x: Tensor, /) -> Tensor:
        matches = [any(branch.fullmatch(text) for branch in self._branches) for text in x.flat]
        return np.array(matches, bool).reshape(x.shape)


@op("StringNormalizer", since=10)
class StringNormalizer:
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

    def __call__(self, x: Tensor, /) -> Tensor:
        if x.ndim == 0 or x.shape[:-1] not in ((), (1,)):
            raise ValueError(f"the input must have shape [C] or [1, C], not {list(x.shape)}")
        kept = [text for text in x.flat if self._recased(text, self._comparison) not in self._stopwords]
        texts = [self._recased(text, self._action) for text in kept] or [""]
        return np.array(texts, object).reshape(*x.shape[:-1], -1)

    def _recased(self, text: str, action: str) -> str:
        if action == "NONE":
            return text
        change = str.lower if action == "LOWER" else str.upper
        if text.isascii():
            return change(text)
        # A sharp s has no capital of one letter, so it stays. A dotted capital I loses its dot.
        return self._letter.sub(lambda it: it[0] if it[0].upper()[1:] else change(it[0])[0], text)

"""From documents to tokens, and from tokens to counts of n-grams."""

from __future__ import annotations

import re
from array import array
from collections import Counter
from math import prod

import numpy as np

from ..arrays import Tensor
from ..buffers import shaped
from ..markers import op, plain, shape_rule
from ..plain_values import items_of, shape_of
from .inference import dims, typed
from .regex import compile_branches
from .shape_rules import same_dtype
from .strings import padded_rows, plain_padded_rows

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator, Sequence
    from typing import Any

    from ..graph import Node
    from ..plain_values import Plain, Strings


def _spans(branches: Sequence[re.Pattern[str]], text: str, shortest: int) -> Iterator[tuple[int, int]]:
    """Matches of at least `shortest` characters, without overlaps: the leftmost, then the longest."""
    upcoming = dict.fromkeys(branches, (-1, -1))  # each one's next match, as its start and negated end
    position = 0
    while position < len(text):
        for branch, (start, _) in list(upcoming.items()):
            if start < position:
                if match := branch.search(text, position):
                    upcoming[branch] = match.start(), -match.end()
                else:
                    del upcoming[branch]
        if not upcoming:
            return
        start, negated_end = min(upcoming.values())
        position = start + 1
        if -negated_end - start >= shortest:
            position = -negated_end
            yield start, position


def _split(branches: Sequence[re.Pattern[str]], text: str) -> list[str]:
    edges = [0, *(edge for span in _spans(branches, text, 1) for edge in span), len(text)]
    return [text[start:end] for start, end in zip(edges[::2], edges[1::2])]


class _Tokenizer:
    def __init__(
        self,
        *,
        mark: int,
        mincharnum: int,
        pad_value: str,
        separators: Sequence[str] = (),
        tokenexp: str = "",
    ) -> None:
        if bool(separators) == bool(tokenexp):
            raise ValueError("exactly one of separators and tokenexp must be set")
        if mincharnum < 1:
            raise ValueError(f"mincharnum must be positive, not {mincharnum}")
        self._by_character = tokenexp == "." or tuple(separators) == ("",)
        self._token = compile_branches(tokenexp) if tokenexp else None
        self._separators = [compile_branches(separator) for separator in separators]
        self._shortest = mincharnum
        self._is_marked = mark
        self._padding = pad_value

    def _rows(self, texts: Iterable[str]) -> list[list[str]]:
        rows = [*map(self._tokens, texts)]
        return [["\x02", *row, "\x03"] for row in rows] if self._is_marked and any(rows) else rows

    def _tokens(self, text: str) -> list[str]:
        if self._by_character:
            return list(text)
        if self._token:
            return [text[start:end] for start, end in _spans(self._token, text, self._shortest)]
        tokens = [text]
        for separator in self._separators:
            tokens = [
                part for token in tokens for part in _split(separator, token) if len(part) >= self._shortest
            ]
        return tokens


@op("com.microsoft.Tokenizer", since=1, shape=same_dtype)
class Tokenizer(_Tokenizer):
    def __call__(self, x: Tensor, /) -> Tensor:
        return padded_rows(self._rows(x.flat), x.shape, self._padding) if x.size else x


@plain("com.microsoft.Tokenizer-1", id="plain/tokenizer")
class PlainTokenizer(_Tokenizer):
    def __call__(self, x: Strings, /) -> Plain:
        return plain_padded_rows(self._rows(x), x.shape, self._padding) if x else x


@shape_rule("shape/tfidf")
def infer_tfidf(node: Node) -> None:
    output = typed(node, "float32")
    output.shape = (*dims(node)[:-1], max(node.attributes["ngram_indexes"], default=0) + 1)


class _NgramCounter:
    def __init__(
        self,
        *,
        mode: str,
        min_gram_length: int,
        max_gram_length: int,
        max_skip_count: int,
        ngram_counts: Sequence[int],
        ngram_indexes: Sequence[int],
        pool_strings: Sequence[str] = (),
        pool_int64s: Sequence[int] = (),
        weights: Sequence[float] = (),
    ) -> None:
        if mode not in ("TF", "IDF", "TFIDF"):
            raise ValueError(f"unknown mode {mode!r}")
        pool: Sequence[Any] = pool_strings or pool_int64s
        # `ngram_counts` says where in the pool the 1-grams start, then the 2-grams, and so on.
        grams = [
            tuple(pool[start : start + length])
            for length, (first, end) in enumerate(zip(ngram_counts, [*ngram_counts[1:], len(pool)]), 1)
            for start in range(first, min(end, len(pool)), length)
        ]
        if len(grams) > len(ngram_indexes) or min(ngram_indexes) < 0:
            raise ValueError(f"ngram_indexes must give a column to each of the pool's {len(grams)} n-grams")
        self._columns = dict(zip(grams, ngram_indexes))
        self._lengths = range(min_gram_length, min(max_gram_length, len(ngram_counts)) + 1)
        self._widest_step = max_skip_count + 1
        self._is_binary = mode == "IDF"
        self._width = max(ngram_indexes) + 1
        self._weights = dict(zip(ngram_indexes, weights, strict=True)) if weights and mode != "TF" else {}

    def _result_shape(self, shape: tuple[int, ...]) -> tuple[int, ...]:
        if len(shape) > 2:
            raise ValueError(f"the input must have rank 1 or 2, not shape {list(shape)}")
        return (*shape[:-1], self._width)

    def _count(self, tokens: Sequence[Any], documents: int, cells: Any) -> None:
        """From the documents' tokens, end to end, into a flat table of zeros."""
        length = len(tokens) // (documents or 1)
        for row in range(documents):
            grams = self._grams(tokens[row * length : (row + 1) * length])
            for column, count in Counter(map(self._columns.get, grams)).items():
                if column is not None:
                    weight = self._weights.get(column, 1)
                    cells[row * self._width + column] = weight if self._is_binary else count * weight

    def _grams(self, tokens: Sequence[Any]) -> Iterator[tuple[Any, ...]]:
        for length in self._lengths:
            for step in range(1, min(self._widest_step, len(tokens)) + 1) if length > 1 else (1,):
                yield from zip(*(tokens[place * step :] for place in range(length)))


@op("TfIdfVectorizer", since=9, shape=infer_tfidf)
class TfIdfVectorizer(_NgramCounter):
    def __call__(self, x: Tensor, /) -> Tensor:
        y = np.zeros(self._result_shape(x.shape), np.float32)
        self._count(x.ravel().tolist(), prod(x.shape[:-1]), y.ravel())
        return y


@plain("TfIdfVectorizer-9", id="plain/tfidf")
class PlainTfIdfVectorizer(_NgramCounter):
    def __call__(self, x: Plain, /) -> Plain:
        shape = self._result_shape(shape_of(x))
        cells = array("f", [0]) * prod(shape)
        self._count(items_of(x), prod(shape[:-1]), cells)
        return shaped(cells, "float32", shape)

"""From documents to tokens, and from tokens to counts of n-grams."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from ..arrays import Tensor
from ..markers import op
from .regex import compile_branches
from .strings import padded_rows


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


@op("com.microsoft.Tokenizer", since=1)
class Tokenizer:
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

    def __call__(self, x: Tensor, /) -> Tensor:
        if not x.size:
            return x
        rows = [self._tokens(text) for text in x.flat]
        if self._is_marked and any(rows):
            rows = [["\x02", *row, "\x03"] for row in rows]
        return padded_rows(rows, x.shape, self._padding)

    def _tokens(self, text: str) -> list[str]:
        if self._by_character:
            return list(text)
        if self._token:
            return [text[start:end] for start, end in _spans(self._token, text, self._shortest)]
        tokens = [text]
        for separator in self._separators:
            tokens = [part for it in tokens for part in _split(separator, it) if len(part) >= self._shortest]
        return tokens


@op("TfIdfVectorizer", since=9)
class TfIdfVectorizer:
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
        self._weights = np.ones(max(ngram_indexes) + 1, np.float32)
        if weights and mode != "TF":
            self._weights[list(ngram_indexes)] = weights

    def __call__(self, x: Tensor, /) -> Tensor:
        if x.ndim > 2:
            raise ValueError(f"the input must have rank 1 or 2, not shape {list(x.shape)}")
        documents = x if x.ndim == 2 else x.reshape(1, -1)
        counts = np.zeros((len(documents), len(self._weights)), np.float32)
        for row, tokens in zip(counts, documents.tolist()):
            found = [column for column in map(self._columns.get, self._grams(tokens)) if column is not None]
            row[:] = np.bincount(np.array(found, np.intp), minlength=len(row))
        if self._is_binary:
            np.minimum(counts, 1, out=counts)
        counts *= self._weights
        return counts if x.ndim == 2 else counts[0]

    def _grams(self, tokens: list[Any]) -> Iterator[tuple[Any, ...]]:
        for length in self._lengths:
            for step in range(1, min(self._widest_step, len(tokens)) + 1) if length > 1 else (1,):
                yield from zip(*(tokens[place * step :] for place in range(length)))

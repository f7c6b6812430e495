"""Strings, regular expressions, tokens and n-grams."""

import numpy as np
import pytest

from slimrt.errors import InvalidGraph
from tests.support.models import single_op
from tests.support.oracle import run_slimrt, session
from tests.support.plain import assert_both_match_onnxruntime

TEXTS = np.array(
    [["Hello, big  World", "", " a b,,c ", "abc"], ["Straße É Σ", "x1_2 [ab]", "ab\n", "a.b|c-d\te f"]],
    object,
)


@pytest.mark.parametrize(
    "attributes", [{}, {"maxsplit": 1}, {"delimiter": ","}, {"delimiter": " ", "maxsplit": 2}]
)
@pytest.mark.parametrize(
    "x",
    [TEXTS[:, :2], TEXTS[0], TEXTS[0, :0], np.array("a b", object)],
    ids=["matrix", "vector", "empty", "scalar"],
)
def test_string_split(x, attributes):
    assert_both_match_onnxruntime(*single_op("StringSplit", [x], opset=20, outputs=2, **attributes))


def test_string_split_takes_all_whitespace_as_the_specification_says():
    parts, _ = run_slimrt(*single_op("StringSplit", [np.array("a\tb \n", object)], opset=20, outputs=2))
    assert parts.tolist() == ["a", "b"]


@pytest.mark.parametrize("inputs", [[TEXTS, TEXTS[0]], [np.array("a", object)] * 2])
def test_string_concat(inputs):
    assert_both_match_onnxruntime(*single_op("StringConcat", inputs, opset=20))


PATTERNS = [
    r"\w+",
    r"[\pL ]+",
    r"\p{Lu}\p{Ll}+.*",
    r"\P{N}*",
    r"[[:alpha:]]+",
    r"[^[:space:]]+",
    r"[[:^digit:]]+",
    r"ab$\s*",
    r"(?i)HELLO.*|ABC",
    r"a|ab|abc",
    r"\Qa.b|\E.*",
    r".*[][].*",
    r"\x{61}bc\z",
    r"(?<name>a|b)+c",
    r"\b\w\w+\b",
    r"\S+",
]


@pytest.mark.parametrize("pattern", PATTERNS)
def test_patterns_mean_what_they_do_in_re2(pattern):
    assert_both_match_onnxruntime(*single_op("RegexFullMatch", [TEXTS], opset=20, pattern=pattern))
    tokenizer = {"mark": 0, "mincharnum": 1, "pad_value": "#", "tokenexp": pattern}
    assert_both_match_onnxruntime(*single_op("com.microsoft.Tokenizer", [TEXTS], opset=1, **tokenizer))


@pytest.mark.parametrize("pattern", ["(a", r"\p{Greek}"])
def test_an_unusable_pattern_is_refused_at_load(pattern):
    with pytest.raises(InvalidGraph, match=r"regular expression|general categories"):
        session(single_op("RegexFullMatch", [TEXTS], opset=20, pattern=pattern)[0])


@pytest.mark.parametrize("mark", [0, 1])
@pytest.mark.parametrize("x", [TEXTS, TEXTS[0, 1:2], TEXTS[:, :0]], ids=["matrix", "no tokens", "empty"])
@pytest.mark.parametrize(
    "attributes",
    [
        {"separators": [" ", ",", r"\."], "mincharnum": 1},
        {"separators": ["[ ,]+"], "mincharnum": 3},
        {"separators": [""], "mincharnum": 1},
        {"tokenexp": ".", "mincharnum": 1},
        {"tokenexp": "[a-z]*", "mincharnum": 2},
    ],
)
def test_tokenizer(attributes, x, mark):
    model = single_op("com.microsoft.Tokenizer", [x], opset=1, mark=mark, pad_value="#", **attributes)
    assert_both_match_onnxruntime(*model)


@pytest.mark.parametrize("locale", ["C", "C.UTF-8"])
@pytest.mark.parametrize("action", ["NONE", "LOWER", "UPPER"])
@pytest.mark.parametrize(
    "stop", [{}, {"stopwords": ["ABC", ""]}, {"stopwords": ["ABC"], "is_case_sensitive": 1}]
)
def test_string_normalizer(stop, action, locale):
    attributes = {"case_change_action": action, "locale": locale} | stop
    assert_both_match_onnxruntime(
        *single_op("StringNormalizer", [TEXTS.reshape(1, -1)], opset=10, **attributes)
    )


def test_string_normalizer_needs_no_installed_locale():
    model = single_op("StringNormalizer", [np.array(["ÉTÉ"], object)], opset=10, case_change_action="LOWER")
    assert run_slimrt(*model)[0].tolist() == ["été"]


@pytest.mark.parametrize("mode", ["TF", "IDF", "TFIDF"])
@pytest.mark.parametrize(("shortest", "longest", "skips"), [(1, 1, 2), (1, 3, 0), (2, 3, 2)])
@pytest.mark.parametrize("shape", [(30,), (3, 20), (2, 0)])
def test_tfidf_vectorizer(shape, shortest, longest, skips, mode):
    model = single_op(
        "TfIdfVectorizer",
        [np.random.default_rng(0).integers(3, size=shape)],
        opset=9,
        mode=mode,
        min_gram_length=shortest,
        max_gram_length=longest,
        max_skip_count=skips,
        pool_int64s=[0, 2, 0, 1, 2, 2, 1, 0, 2],
        ngram_counts=[0, 2, 6],
        ngram_indexes=[3, 0, 4, 1, 2],
        weights=[0.5, 1.5, 2.0, 3.0, 4.0],
    )
    assert_both_match_onnxruntime(*model)

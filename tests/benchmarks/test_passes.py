"""What each pass saves on numpy: the same graph with the pass and without it."""

import numpy as np
import pytest

from scripts.zoo import zoo
from tests.support.models import parse
from tests.support.oracle import assert_same, session
from tests.support.patterns import PATTERNS, WEIGHTS, normal, spellings
from tests.support.racing import race
from tests.support.workloads import tolerance, zoo_model

SIZE = 64
LAYER_WEIGHTS = WEIGHTS | {
    "FILTERS": normal(SIZE, SIZE, 3, 3) / SIZE,
    "MATRIX": normal(SIZE, SIZE),
    "ROW": normal(SIZE),
    "STEPS": abs(normal(SIZE)) / 50,
    "BIAS": normal(SIZE) / 2,
    "CODES": (normal(SIZE, SIZE) * 30).astype(np.int8),
    "ROWS": np.array([-1, SIZE]),
    "CUBES": np.array([-1, SIZE, SIZE, SIZE]),
}
# These gain from the whole graph, and not from one layer.
MODELS = {
    "merge_common_subexpressions": "piper",
    "fix_reshape_target": "minilm",
    "fold_small_dequantization": "ppocr-cls-qdq",
    "widen_float16": "ppocr-cls-fp16",
}


@pytest.fixture
def compare(benchmark, capsys):
    def report(name, model, feed, **tolerances):
        sessions = [
            session(model, providers=["NumpyExecutionProvider"], disabled_optimizers=disabled)
            for disabled in ([], [name])
        ]
        on, off = benchmark.pedantic(race, (sessions, feed))
        benchmark.extra_info["saved"] = 1 - on / off
        with capsys.disabled():
            print(f"\n{name}: from {off * 1e3:.2f} to {on * 1e3:.2f} ms, saving {1 - on / off:.0%}")
        assert_same(*(it.run(None, feed) for it in sessions), **tolerances)

    return report


@pytest.mark.parametrize("name", [name for name in PATTERNS if name.startswith("fuse")])
def test_fusion_on_its_pattern_alone(compare, name):
    body = spellings(PATTERNS[name][0][0])[0]
    model = parse(f"g (float[N,{SIZE},{SIZE},{SIZE}] x) => (y) {{ {body} }}", weights=LAYER_WEIGHTS)
    compare(name, model, {"x": normal(1, SIZE, SIZE, SIZE)}, rtol=1e-3, atol=1e-3)


@pytest.mark.parametrize(("name", "model"), MODELS.items())
def test_pass_on_a_zoo_model(compare, name, model):
    compare(name, str(zoo_model(model)), zoo.feeds(model, "trace")[0], **tolerance(model))

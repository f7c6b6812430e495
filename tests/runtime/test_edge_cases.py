"""Small models that stand for faults seen in other runtimes. index.tsv says what each one checks."""

import csv

import numpy as np
import pytest

from tests.support.oracle import assert_same, session
from tests.support.workloads import EDGE_CASES, edge_case_runs


def test_the_index_lists_every_case():
    with (EDGE_CASES[0].parent / "index.tsv").open(encoding="utf-8") as index:
        names = [row["name"] for row in csv.DictReader(index, delimiter="\t")]
    assert sorted(names) == [folder.name for folder in EDGE_CASES]


@pytest.mark.parametrize("providers", [None, ["NumpyExecutionProvider"]], ids=["default", "numpy"])
@pytest.mark.parametrize("level", [0, 1, 2, 99], ids=["plain", "basic", "extended", "all"])
@pytest.mark.parametrize("folder", EDGE_CASES, ids=lambda folder: folder.name)
def test_edge_case(folder, level, providers):
    model = session(folder / "model.onnx", level, providers=providers)
    names = [output.name for output in model.get_outputs()]
    # Outputs are overwritten as they come, so one that shares memory with a weight spoils the second round.
    for feed, expected in edge_case_runs(folder) * 2:
        untouched = {name: array.copy() for name, array in feed.items()}
        outputs = model.run(None, feed)
        assert set(names) == set(expected)
        for name, output in zip(names, outputs, strict=True):
            assert_same(output, expected[name], rtol=1e-3 if output.dtype == np.float16 else 1e-4)
            output[...] = 101
        assert_same(list(feed.values()), list(untouched.values()), rtol=0, atol=0)

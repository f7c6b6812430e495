"""The zoo and the edge cases, as tests use them."""

from pathlib import Path

import numpy as np
import pytest

from scripts.zoo import zoo

ROOT = Path(__file__).parents[2]
EDGE_CASES = sorted(path.parent for path in (ROOT / "tests/data/edge_cases").glob("*/model.onnx"))


def zoo_model(name):
    """The model's path. The test is skipped only when it cannot be fetched."""
    try:
        return zoo.path(name)
    except zoo.ZooError as error:
        if "sha256" in str(error):
            raise
        pytest.skip(f"cannot fetch {name}: {error}")


def tolerance(name):
    return {key: zoo.info(name)[key] for key in ("rtol", "atol")}


def load_npz(path):
    with np.load(path) as archive:
        return dict(archive)


def edge_case_runs(folder):
    """Each feed of an edge case with its expected outputs by name."""
    feeds = [path for path in sorted(folder.glob("*.npz")) if not path.name.endswith(".expected.npz")]
    return [(load_npz(path), load_npz(path.with_suffix(".expected.npz"))) for path in feeds]

import numpy as np
import pytest

from tests.support.graphs import ops_left
from tests.support.models import parse
from tests.support.oracle import assert_matches_onnxruntime

TABLE = np.arange(12, dtype=np.float32).reshape(4, 3)


@pytest.mark.parametrize(
    ("classes", "table", "last", "is_looked_up"),
    [
        ([0, 1, 2, 3], TABLE, 1, True),
        ([[[0, 1, 2, 3]]], TABLE, 1, True),
        ([[[[0, 1, 2, 3]]]], TABLE, 1, False),
        ([0, 1, 3, 2], TABLE, 1, False),
        ([0, 1, 2, 3], TABLE, 4, False),
        ([0, 1, 2, 3], np.where(TABLE == 5, np.float32("inf"), TABLE), 1, False),
    ],
)
def test_a_one_hot_product_becomes_a_gather(classes, table, last, is_looked_up):
    text = f"""g (int32[2, N, {last}] x) => (float[] y) {{
        hot = Equal(x, classes) ones = Cast<to = 1>(hot) y = MatMul(ones, table)
    }}"""
    model = parse(text, weights={"classes": np.int32(classes), "table": table})
    assert ("MatMul" not in ops_left(model)) == is_looked_up
    assert_matches_onnxruntime(model, {"x": np.arange(-6, 10, dtype=np.int32).reshape(2, -1, last)})

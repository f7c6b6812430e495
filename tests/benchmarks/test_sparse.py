"""A pruned encoder on one thread, with sparse products and with dense ones. It prints its table."""

import onnx
import onnxruntime

from scripts.prune import prune
from scripts.zoo import zoo
from slimrt.tuning.candidates import sparse_products as lowerings
from tests.support.native import native_session, needs_native
from tests.support.racing import race
from tests.support.sparse import sparse_products
from tests.support.workloads import zoo_model

MODEL = "minilm-int8"
# The sparsity, and the block's columns and depth.
PRUNINGS = [(sparsity, (4, 1)) for sparsity in (0, 0.5, 0.7, 0.8, 0.9, 0.95)] + [
    (0.9, block) for block in [(4, 4), (1, 4), (1, 1)]
]
LEAST_GAIN_AT_90 = 1.6


def latencies(sparsity, block, feeds):
    """For each feed: sparse, dense and onnxruntime's, in seconds."""
    model = onnx.load(zoo_model(MODEL))
    prune(model, sparsity, block)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    with sparse_products():
        sparse, provider = native_session(model)
    theirs = onnxruntime.InferenceSession(model.SerializeToString(), options)
    sessions = [sparse, native_session(model)[0], theirs]
    times = [race(sessions, feed) for feed in feeds]
    assert not provider.refusals
    return times


@needs_native
def test_pruned_encoder(benchmark, capsys, monkeypatch):
    monkeypatch.setattr(lowerings, "_MIN_SPARSITY", 0)  # to time the unpruned model too
    feeds = [zoo.feeds(MODEL, "trace")[0], *zoo.feeds(MODEL, "other")]
    times = benchmark.pedantic(lambda: {it: latencies(*it, feeds) for it in PRUNINGS})
    shapes = ["x".join(map(str, feed["input_ids"].shape)) for feed in feeds]
    benchmark.extra_info.update(shapes=shapes, seconds=[(*pruning, times[pruning]) for pruning in PRUNINGS])
    headings = ["pruned", "block", *shapes, *[f"{it}, onnxruntime" for it in shapes]]
    with capsys.disabled():
        print(f"\n\n| {' | '.join(headings)} |\n{'|---' * len(headings)}|")
        for (sparsity, (columns, depth)), races in times.items():
            gains = [f"{it[rival] / it[0]:.1f}" for rival in (1, 2) for it in races]
            print(f"| {sparsity:.0%} | {columns}x{depth} | {' | '.join(gains)} |")
    for (sparsity, _), races in times.items():
        assert sparsity < 0.9 or all(dense / sparse > LEAST_GAIN_AT_90 for sparse, dense, _ in races)

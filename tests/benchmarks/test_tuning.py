"""What tuning gains, measured afresh in sessions of their own. Each test prints its table."""

from collections import Counter
from functools import partial
from statistics import geometric_mean, median

import onnx
import pytest
from threadpoolctl import threadpool_limits

from scripts.prune import prune
from scripts.zoo import zoo
from slimrt.providers.native.calls import products, winograd
from slimrt.tuning.search.measurement import Budget
from slimrt.tuning.search.offline import compare
from tests.benchmarks.test_speed import SPEED_SET
from tests.support.native import needs_native
from tests.support.tuning import NATIVE, NUMPY, session_with, tuned
from tests.support.workloads import zoo_model

SECONDS, RACES = 30, 5
SETTINGS = {"numpy-1": (NUMPY, 1), "native-1": (NATIVE, 1), "native-2": (NATIVE, 2)}


def afresh(model, feed, table, providers=NATIVE, threads=1):
    """Tuned time over untuned time in each race, from the least. Each has new sessions, as loads differ."""
    ratios = []
    for _ in range(RACES):
        sessions = [session_with(model, path, providers, threads=threads) for path in ("absent", table)]
        ratios.append(compare(*(partial(each.run, None, feed) for each in sessions), Budget(1.5)).ratio)
    return sorted(ratios)


def show(capsys, headings, rows):
    with capsys.disabled():
        print("\n")
        for row in headings, ["---"] * len(headings), *rows:
            print(f"| {' | '.join(map(str, row))} |")


def summary(winners):
    names = [
        " ".join(f"{name}={on}" for name, on in settings) if op == "Pattern" else kernel.rpartition("/")[2]
        for op, (kernel, settings) in winners
    ]
    return ", ".join(f"{name} ({count})" for name, count in Counter(names).most_common())


@pytest.mark.parametrize("label", SETTINGS)
def test_no_model_gets_slower(benchmark, capsys, tmp_path, label):
    providers, threads = SETTINGS[label]

    def measure(name):
        model, feed, table = str(zoo_model(name)), zoo.feeds(name, "trace")[0], tmp_path / name
        with threadpool_limits(threads):
            winners, _ = tuned(table, model, [feed], providers, threads=threads, tuning_seconds=SECONDS)
            return afresh(model, feed, table, providers, threads), summary(winners)

    results = benchmark.pedantic(lambda: {name: measure(name) for name in SPEED_SET})
    mean = geometric_mean(median(ratios) for ratios, _ in results.values())
    benchmark.extra_info.update(results=results, geometric_mean=mean)
    rows = [
        (name, f"{median(ratios):.2f}", f"{ratios[0]:.2f}-{ratios[-1]:.2f}", won)
        for name, (ratios, won) in results.items()
    ]
    show(capsys, (label, "tuned", "range", "winners"), [*rows, ("geometric mean", f"{mean:.2f}", "", "")])
    assert not [name for name, (ratios, _) in results.items() if ratios[0] > 1.01 or median(ratios) > 1.05]


@needs_native
def test_recovery_from_bad_defaults(benchmark, capsys, tmp_path):
    """Winograd where it is worst and nowhere else, and products in the smallest tiles."""
    tiling, is_worth = products._tiling, winograd.is_worth_transforming

    def bad_tiling(*arguments):
        *others, (rows, panels, *rest) = arguments
        return tiling(*others, (rows or 1, panels or 1, *rest))

    def measure(name):
        model, feed, table = str(zoo_model(name)), zoo.feeds(name, "trace")[0], tmp_path / name
        good = session_with(model, "absent", NATIVE)
        good.run(None, feed)  # which makes its plans
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(products, "_tiling", bad_tiling)
            patch.setattr(winograd, "is_worth_transforming", lambda *it: not is_worth(*it))
            tuned(table, model, [feed], NATIVE, tuning_seconds=2 * SECONDS)
            return [
                compare(
                    partial(good.run, None, feed),
                    partial(session_with(model, path, NATIVE).run, None, feed),
                    Budget(8),
                ).ratio
                for path in ("absent", table)
            ]

    results = benchmark.pedantic(
        lambda: {name: measure(name) for name in ("ppocr-det", "ddddocr-det", "minilm")}
    )
    rows = [(name, *(f"{ratio:.2f}" for ratio in ratios)) for name, ratios in results.items()]
    show(capsys, ("against the real defaults", "bad defaults", "after tuning"), rows)
    assert all(bad > 1.2 and recovered < 1.05 for bad, recovered in results.values())


@needs_native
def test_pruned_encoder(benchmark, capsys, tmp_path):
    feed = zoo.feeds("minilm-int8", "trace")[0]

    def measure(sparsity):
        model, table = onnx.load(zoo_model("minilm-int8")), tmp_path / str(sparsity)
        prune(model, sparsity)
        winners, _ = tuned(table, model.SerializeToString(), [feed], NATIVE, tuning_seconds=SECONDS)
        (graph,) = (kernel for op, (kernel, _) in winners if op == "Graph")
        return graph, median(afresh(model.SerializeToString(), feed, table))

    results = benchmark.pedantic(
        lambda: {sparsity: measure(sparsity) for sparsity in (0, 0.3, 0.5, 0.7, 0.9)}
    )
    show(
        capsys,
        ("pruned", "chosen", "tuned"),
        [(f"{sparsity:.0%}", choice, f"{ratio:.2f}") for sparsity, (choice, ratio) in results.items()],
    )
    assert (results[0][0], results[0.9][0]) == ("dense", "sparse")
    assert results[0.9][1] < 0.6

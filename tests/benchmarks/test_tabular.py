"""Small models of tables against onnxruntime, and LightGBM's against Treelite's compiled code too."""

import gc
import time
from statistics import geometric_mean

import onnx
import onnxruntime
import pytest

import slimrt
from tests.support import tabular
from tests.support.converted import converted
from tests.support.native import plain_session
from tests.support.oracle import assert_same, session
from tests.support.racing import race

MODELS = {
    "random forest, 100 trees": tabular.forest,
    "LightGBM, 300 trees": tabular.lightgbm,
    "logistic regression with strings": tabular.logistic_with_strings,
    "30-32-16-1 MLP": tabular.perceptron,
}
LOADS = 7


class Compiled:
    """Treelite's C for a fitted LightGBM model, with a session's `run`."""

    def __init__(self, fitted, folder):
        self._tl2cgen, treelite = pytest.importorskip("tl2cgen"), pytest.importorskip("treelite")
        model = treelite.frontend.from_lightgbm(fitted.booster_)
        library = folder / "trees.so"
        self._tl2cgen.export_lib(model, "gcc", library, params={"parallel_comp": 8})
        self._predictor = self._tl2cgen.Predictor(library, nthread=1)

    def run(self, names, feed):
        return self._predictor.predict(self._tl2cgen.DMatrix(feed["X"]))


def cpu_session(path, runtime):
    return session(str(path), runtime=runtime, providers=["CPUExecutionProvider"])


def load_seconds(path, runtime):
    gc.collect()
    start = time.process_time()
    loaded = cpu_session(path, runtime)
    seconds = time.process_time() - start
    del loaded  # only now, so that freeing it is not timed
    return seconds


def ratios_of(make, folder):
    """Each time over onnxruntime's."""
    model, feed, fitted = make()
    onnx.save(model, path := folder / "model.onnx")
    peer = cpu_session(path, onnxruntime)
    sessions = {"full": cpu_session(path, slimrt), "no numpy": plain_session(str(path))}
    for ours in sessions.values():
        assert_same(ours.run(None, feed), peer.run(None, feed))
    if make is tabular.lightgbm:  # the forest takes minutes to compile
        sessions["Treelite"] = Compiled(fitted, folder)
    ratios = {}
    for size, rows in ("one", {name: x[:1] for name, x in feed.items()}), ("many", feed):
        # In pairs: with more in turn, each finds less of itself in the cache than a program would.
        races = {name: race([ours, peer], rows) for name, ours in sessions.items()}
        ratios[size] = {name: ours / theirs for name, (ours, theirs) in races.items()}
    loads = (path, slimrt), (converted(path, folder), slimrt), (path, onnxruntime)
    from_onnx, from_slim, theirs = map(
        min, zip(*([load_seconds(*load) for load in loads] for _ in range(LOADS)))
    )
    return ratios | {"load": {"ONNX": from_onnx / theirs, ".slim": from_slim / theirs}}


@pytest.mark.filterwarnings("ignore")
def test_models_of_tables(benchmark, tmp_path_factory):
    def measure():
        return {name: ratios_of(make, tmp_path_factory.mktemp("model")) for name, make in MODELS.items()}

    ratios = benchmark.pedantic(measure)
    benchmark.extra_info.update(ratios)
    for size, bar in ("one", 1.0), ("many", 0.7):
        for build in "full", "no numpy":
            figures = [model[size][build] for model in ratios.values()]
            assert geometric_mean(figures) <= bar and max(figures) <= 1.5, (size, build, figures)
    for trees in [*ratios.values()][:2]:
        assert trees["load"]["ONNX"] <= 2.0 and trees["load"][".slim"] <= 0.5

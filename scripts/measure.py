"""Run benchmarks from tests/benchmarks, and write their figures into docs/benchmarks.md and the README."""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from statistics import geometric_mean, median
from typing import Any

from peers import pages

from slimrt_builder.console import format_bytes

# What each test recorded in `extra_info`, by its function's name and then by the id of its parameters.
Results = Mapping[str, Mapping[str, Any]]
# The headings, then the rows.
Rows = Iterator[Sequence[str]]

_SETTINGS = {"native-1": "native", "native-2": "native, 2 threads", "numpy-1": "numpy"}


def _milliseconds(seconds: float) -> str:
    return f"{seconds * 1e3:,.{0 if seconds >= 0.01 else 1}f} ms"


def _compared(ours: float, theirs: float) -> Sequence[str]:
    times = (f"{time * 1e6:.1f} µs" if theirs < 1e-3 else _milliseconds(time) for time in (ours, theirs))
    return *times, f"{ours / theirs:.2f}"


def markitdown(results: Results) -> Rows:
    (sizes,) = results["test_the_environment_shrinks_to_a_tenth"].values()
    before, after = sizes["before"], sizes["after"]
    others = after.keys() - {"onnxruntime"}
    yield "markitdown", "whole environment", "runtime, with its dependencies"
    for name, packages in ("on onnxruntime", before), ("on slimrt", after):
        runtime = sum(size for package, size in packages.items() if package not in others)
        yield name, format_bytes(sum(packages.values())), format_bytes(runtime)


def latency(results: Results) -> Rows:
    columns = [results["test_speed_set"][f"{setting}-trace"] for setting in _SETTINGS]
    yield "model", *_SETTINGS.values()
    for model in columns[0]["ratios"]:
        yield model, *(f"{column['ratios'][model]:.2f}" for column in columns)
    yield "geometric mean", *(f"{column['geometric_mean']:.2f}" for column in columns)


def pyodide(results: Results) -> Rows:
    (figures,) = results["test_speed_set_in_pyodide"].values()
    means = figures["geometric_means"]
    yield "model", "native wheel", "over the pure wheel", "over onnxruntime-web"
    for model, seconds in figures["seconds"].items():
        ratios = (f"{seconds['native'] / seconds[peer]:.2f}" for peer in ("pure", "web"))
        yield model, _milliseconds(seconds["native"]), *ratios
    yield "geometric mean", "", f"{means['pure']:.2f}", f"{means['web']:.2f}"


def vendoring(results: Results) -> Rows:
    (libraries,) = results["test_small_vad_is_the_smallest"].values()
    yield "library", "runtime", "model", "import", "first answer", "each window"
    for name, figures in libraries.items():
        sizes = (format_bytes(figures[key]) for key in ("runtime", "model"))
        times = (_milliseconds(figures[key]) for key in ("import", "first_answer"))
        yield f"{name} {figures['version']}", *sizes, *times, f"{figures['window'] * 1e6:,.0f} µs"


def planning(results: Results) -> Rows:
    yield "runs", "slimrt", "onnxruntime", "ratio"
    for case, seconds in {**results["test_new_lengths"], **results["test_repeated_tiny_run"]}.items():
        yield case, *_compared(seconds["ours"], seconds["theirs"])


def generation(results: Results) -> Rows:
    yield "model", "", "slimrt", "onnxruntime", "ratio"
    for model, figures in results["test_generation"].items():
        for case, seconds in figures["times"].items():
            yield model, case, *_compared(*seconds)
        ours, theirs = figures["peaks"]
        yield model, "peak memory", f"{ours:,.0f} MB", f"{theirs:,.0f} MB", f"{ours / theirs:.2f}"


def quantized(results: Results) -> Rows:
    (figures,) = results["test_quantized_models"].values()
    columns = "one_thread", "default_threads"
    yield "model", "one thread", "default threads", "peak memory", "onnxruntime's"
    for name, model in figures["models"].items():
        peaks = (f"{model[key]:.0f} MB" for key in ("peak_mb", "onnxruntime_peak_mb"))
        yield name, *(f"{model[key]:.2f}" for key in columns), *peaks
    means = (f"{figures['geometric_means'][key]:.2f}" for key in columns)
    yield f"geometric mean, with {figures['instructions']}", *means, "", ""


def memory(results: Results) -> Rows:
    yield "model", "native", "numpy", "onnxruntime"
    for model, peaks in results["test_native_peak_is_no_higher_than_onnxruntimes"].items():
        yield model, *(f"{peaks[key]:.0f} MB" for key in ("peak_mb", "numpy_peak_mb", "onnxruntime_peak_mb"))


def loading(results: Results) -> Rows:
    yield "model", "provider", "converted", "ONNX", "onnxruntime"
    for case, seconds in results["test_a_converted_model_loads_in_a_quarter_of_the_time"].items():
        model, _, provider = case.removesuffix("ExecutionProvider").rpartition("-")
        times = (_milliseconds(seconds[key]) for key in ("converted", "onnx", "onnxruntime"))
        yield model, provider.lower(), *times


def tabular(results: Results) -> Rows:
    (models,) = results["test_models_of_tables"].values()
    runs = {"full": "slimrt", "no numpy": "no numpy", "Treelite": "Treelite"}
    yield "model", "runtime", "one row", "10,000 rows", "load ONNX", "load .slim"
    for model, ratios in models.items():
        for run in ratios["one"]:
            loads = [f"{ratio:.2f}" if run == "full" else "" for ratio in ratios["load"].values()]
            yield model, runs[run], f"{ratios['one'][run]:.2f}", f"{ratios['many'][run]:.2f}", *loads
    for run in "full", "no numpy":
        means = (geometric_mean(ratios[size][run] for ratios in models.values()) for size in ("one", "many"))
        yield "geometric mean", runs[run], *(f"{mean:.2f}" for mean in means), "", ""


def tuning(results: Results) -> Rows:
    columns = [results["test_no_model_gets_slower"][setting] for setting in _SETTINGS]
    yield "model", *_SETTINGS.values()
    for model in columns[0]["results"]:
        yield model, *(f"{median(column['results'][model][0]):.2f}" for column in columns)
    yield "geometric mean", *(f"{column['geometric_mean']:.2f}" for column in columns)


def sparse(results: Results) -> Rows:
    (figures,) = results["test_pruned_encoder"].values()
    yield "pruned", "block", *figures["shapes"]
    for sparsity, (columns, depth), races in figures["seconds"]:
        yield f"{sparsity:.0%}", f"{columns}x{depth}", *(f"{dense / ours:.1f}" for ours, dense, _ in races)


def driver_call(results: Results) -> Rows:
    yield "bytes each way", "added", "over a pipe"
    for call in results["test_call_adds_at_most_150_microseconds_and_one_copy"].values():
        yield f"{call['bytes']:,}", f"{call['added'] * 1e6:.0f} µs", f"{call['ratio']:.2f}"


def driver_backends(results: Results) -> Rows:
    loads = results["test_a_second_prepare_comes_quicker_from_the_cache"]
    runs = results["test_latency_is_near_onnxruntimes_own"]
    yield "back end", "model", "compiled", "cached", "run"
    for case in sorted({*loads, *runs}):
        times = (_milliseconds(loads[case][key]) if case in loads else "" for key in ("compiled", "cached"))
        yield *case.split("-", 1), *times, f"{runs[case]['ratio']:.2f}" if case in runs else ""


# For each block of the page: what makes its table, the benchmark's file, and pytest's -k for its tests.
BLOCKS: dict[str, tuple[Callable[[Results], Rows], str, str]] = {
    "markitdown": (markitdown, "test_markitdown.py", ""),
    "latency": (latency, "test_speed.py", "trace"),
    "pyodide": (pyodide, "test_pyodide.py", ""),
    "vendoring": (vendoring, "test_vendoring.py", ""),
    "planning": (planning, "test_planning.py", ""),
    "generation": (generation, "test_generation.py", "not flat"),
    "quantized": (quantized, "test_quantized.py", ""),
    "memory": (memory, "test_memory.py", "native_peak"),
    "loading": (loading, "test_loading.py", ""),
    "tabular": (tabular, "test_tabular.py", ""),
    "tuning": (tuning, "test_tuning.py", "no_model_gets_slower"),
    "sparse": (sparse, "test_sparse.py", ""),
    "driver-call": (driver_call, "test_driver_overhead.py", ""),
    "driver-backends": (driver_backends, "test_driver_backends.py", ""),
}


def run_benchmark(file: str, selection: str) -> tuple[dict[str, Any], bool]:
    """Return pytest-benchmark's report, and whether every test met its bar."""
    # These would hold numpy to another CPU's kernels.
    pins = "OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE"
    environment = {name: value for name, value in os.environ.items() if name not in pins}
    with tempfile.TemporaryDirectory(prefix="slimrt-") as scratch:
        report = Path(scratch, "report.json")
        arguments = [f"tests/benchmarks/{file}", "-q", "-k", selection, f"--benchmark-json={report}"]
        status = subprocess.call(
            [sys.executable, "-m", "pytest", *arguments], cwd=pages.ROOT, env=environment
        )
        if not report.is_file() or not report.stat().st_size:
            raise SystemExit(f"error: tests/benchmarks/{file} measured nothing")
        return json.loads(report.read_bytes()), status == 0


def stored_form(name: str, report: Mapping[str, Any]) -> dict[str, Any]:
    """Return the block's table, with when and where it was measured."""
    results: dict[str, dict[str, Any]] = {}
    for test in report["benchmarks"]:
        results.setdefault(test["name"].partition("[")[0], {})[test["param"]] = test["extra_info"]
    try:
        headings, *rows = BLOCKS[name][0](results)
    except KeyError as error:
        raise SystemExit(f"error: {name} has no figure for {error}; a test failed or was skipped") from None
    cpu = report["machine_info"]["cpu"]
    return {
        "date": report["datetime"][:10],
        "machine": f"{cpu['brand_raw']}, {cpu['count']} cores",
        "headings": headings,
        "rows": rows,
    }


def block_for(name: str, report: Mapping[str, Any]) -> str:
    """8-bit speed depends so much on dot-product instructions that CPUs without them have their own block."""
    instructions = report["benchmarks"][0]["extra_info"].get("instructions")
    return f"{name}-without-dots" if name == "quantized" and instructions in ("avx2", "avx512") else name


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("blocks", nargs="*", metavar="BLOCK", help=f"{', '.join(BLOCKS)} (default: all)")
    names = parser.parse_args().blocks or list(BLOCKS)
    if unknown := [name for name in names if name not in BLOCKS]:
        parser.error(f"there is no block {unknown[0]!r}; choose from {', '.join(BLOCKS)}")
    status = 0
    for name in names:
        report, passed = run_benchmark(*BLOCKS[name][1:])
        # A figure that misses its bar is still the true one. Each is stored before the next can fail.
        block = stored_form(name, report)
        pages.store("benchmarks", pages.stored()["benchmarks"] | {block_for(name, report): block})
        pages.write()
        if not passed:
            print(f"error: a benchmark of {name} missed its bar", file=sys.stderr)
            status = 1
    return status


if __name__ == "__main__":
    sys.exit(main())

"""The builder's one entry to the full runtime: `python full_runtime.py JOB RESULT`.

The job is JSON that names a function here and gives its arguments. The result is what that returns.
"""

import importlib
import json
import pickle
import sys
from dataclasses import asdict
from pathlib import Path
from typing import Any

Providers = list[tuple[str, dict[str, str]]]


def list_providers() -> list[str]:
    return list(_runtime().get_available_providers())


def read_signature(model: str) -> list[Any]:
    """Each input's name, type and shape, and whether it has a default."""
    loader = _runtime("session.load")
    with loader.naming(model):
        read = loader.read_model(model)
    return [(port.name, port.type, port.shape, port.name in read.defaults) for port in read.graph.input_ports]


def survey(models: list[str]) -> list[dict[str, Any]]:
    """What each model needs. Loading would stop at its first problem; reading can list them all."""
    return [_survey(model) for model in models]


def find_obstacles(models: list[str]) -> list[list[str]]:
    """What keeps each model from running without numpy."""
    return [_obstacles(model) for model in models]


def convert(targets: dict[str, str], level: int, providers: Providers) -> None:
    loaded = _load_providers(providers)
    for model, target in targets.items():
        _runtime("session.convert").convert(model, target, level, loaded)


def place(models: list[tuple[str, int | None]], no_numpy: bool) -> list[Any]:
    """The native provider's partition report for each model, at its level of optimisation."""
    runtime, reports, report = _runtime(), [], Path("partition.json")
    if no_numpy:
        runtime.components.hide("arrays/numpy")
    for model, level in models:
        options = runtime.SessionOptions()
        if level is not None:
            options.graph_optimization_level = runtime.GraphOptimizationLevel(level)
        runtime.InferenceSession(model, options, [("NativeExecutionProvider", {"report_file": str(report)})])
        reports.append(json.loads(report.read_bytes()))
    return reports


def load_kernels() -> None:
    """The full runtime's own library, which the first time means compiling it."""
    _runtime("providers.native.library").load_library()


def usable_instruction_sets() -> list[str]:
    return list(_runtime("providers.native.toolchain.host").usable_instruction_sets())


def compile_kernels(
    zig: list[str] | None, system: str, machine: str, kernels: list[str], sets: list[str]
) -> tuple[str, dict[str, list[str]]]:
    """The path of the library, and those of the object files in it, by the names of their C files."""
    toolchain, host = (_runtime(f"providers.native.toolchain.{name}") for name in ("compiler", "host"))
    compiler = toolchain.Compiler(zig, system, machine) if zig else host.host_compiler()
    return compiler.library(kernels, sets), compiler.objects(kernels, sets)


def read_table(table: str) -> list[str]:
    """The records that hold a choice, without the notes that only people read."""
    reader, lines = _runtime("tuning.table_file"), []
    records = reader.read_records(table)
    for key in reader.choices_in(records):
        kernel, *config = records[key]
        wanted = [word for word in config if "=" in word or "/" in word or word.startswith("threads:")]
        lines.append(" ".join([*map(str, key), kernel, *wanted]))
    return lines


def tune(
    model: str, feeds: list[str], table: str, seconds: float, threads: int, warmups: int, providers: Providers
) -> dict[str, Any]:
    """Prints each step as it begins."""
    options = _runtime().SessionOptions()
    options.intra_op_num_threads, options.tuning_seconds, options.warmup_iter = threads, seconds, warmups
    outcome = _runtime("session.tune").tune(
        model,
        [pickle.loads(Path(path).read_bytes()) for path in feeds],
        table,
        options,
        _load_providers(providers),
        lambda *step: print(json.dumps(step), flush=True),
    )
    return asdict(outcome) | {"records": [[op, *words] for (op, _), words in outcome.records.items()]}


def load_provider(name: str) -> Any:
    """A built-in provider's name, or what `module:attribute` names: a provider, or a class of them."""
    module, _, attribute = name.partition(":")
    if not attribute:
        available = _runtime().get_all_providers()
        for known in available:
            if name.lower() in (known.lower(), known.lower().removesuffix("executionprovider")):
                return known
        raise LookupError(f"{name!r} is no provider; choose from {', '.join(available)}, or module:attribute")
    sys.path.append(str(Path.cwd()))  # where `python -m` would look too
    try:
        provider = getattr(importlib.import_module(module), attribute)
    except (ImportError, AttributeError) as error:
        raise LookupError(f"cannot import the provider {name}: {error}") from None
    return provider() if isinstance(provider, type) else provider


def _load_providers(providers: Providers) -> list[Any]:
    return [(load_provider(name), options) for name, options in providers]


def _survey(path: str) -> dict[str, Any]:
    loader = _runtime("session.load")
    try:
        with loader.naming(path):
            model = loader.read_model(path)
            needed, unsupported = _runtime("engine.schema").requirements(model)
    except Exception as error:
        return {"error": str(error)}
    operators = {
        (node.domain or "ai.onnx", node.opset, node.op.rpartition(".")[2]) for node in model.graph.walk()
    }
    return {"needed": sorted(needed), "unsupported": sorted(unsupported), "operators": sorted(operators)}


def _obstacles(path: str) -> list[str]:
    try:
        return list(_runtime("session.convert").obstacles(path))
    except Exception as error:
        return [f"the model does not load: {error}"]


def _runtime(module: str = "") -> Any:
    """Imported only when a job runs, since the builder imports this file for the functions' names."""
    return importlib.import_module(f"slimrt.{module}".rstrip("."))


def main(job_file: str, result_file: str) -> None:
    function, arguments = json.loads(Path(job_file).read_bytes())
    try:
        result = globals()[function](*arguments)
    except Exception as error:
        sys.exit(" ".join(map(str.strip, str(error).splitlines())) or repr(error))
    Path(result_file).write_text(json.dumps(result))


if __name__ == "__main__":
    main(*sys.argv[1:])

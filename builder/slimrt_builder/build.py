"""The whole job: trace, merge, select, package, verify, report."""

import tempfile
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import Any

from . import console
from .bundling.bundle import check_early, make_bundle
from .bundling.folders import remove_earlier_bundle
from .catalogue import full_catalogue
from .errors import BuildError
from .inputs.sources import Sources, add_folder
from .lock import CHOICES, Lock, resolve_keep
from .output import check_writable, publish, remove_earlier_wheels
from .packing.distributions import has_real_onnxruntime, installed_bytes
from .packing.embedding import drop_optimiser, embed, model_digest, with_models
from .packing.machine_code import default_target, libraries, require_toolchain
from .packing.no_numpy import loaded_by_path, native_models, warn_of_lost_api
from .packing.package import build_wheel, package_files, unpack
from .packing.tuned import apply_table, wanted_table
from .registry import generate_registry
from .reporting.breakdown import break_down
from .reporting.build_report import Report
from .reporting.placement import place
from .selection import NATIVE_PROVIDER
from .settings import Settings
from .sizes import Size, format_bytes, full_files, measure_levels
from .targets import ON_NUMPY
from .traces.blocks import Lines
from .traces.collecting import collect
from .traces.launching import imported_name, traced_command
from .verify import compare_with_onnxruntime, verify


def build(sources: Sources, folder: Path, settings: Settings, command: Sequence[str] = ()) -> Report:
    """Leave a verified wheel in `folder`, with its lock file, trace and reports, or change nothing.

    `command` is a program to trace, as one more source.
    """
    check_writable(folder)
    if settings.bundle:
        check_early(settings.bundle, folder)
    choices = choose(sources.locks, settings)
    keep = frozenset(resolve_keep(name, "--keep") for name in settings.keep)
    # Made now, so that a bad choice fails before the long steps.
    lock = Lock(frozenset(), keep=keep.union(*(it.keep for it in sources.locks.values())), **choices)
    lock = replace(with_toolchain(lock, choices), no_numpy=settings.no_numpy)
    for_blocks = lock.granularity == "block"
    with ExitStack() as stack:
        scratch = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="slimrt-")))
        table = wanted_table(settings.table, sources.locks.values(), scratch)
        if command:
            traced = traced_command(
                command,
                blocks=for_blocks,
                stdout_to_stderr=settings.reserve_stdout,
                overrides=ON_NUMPY if lock.target == "any" else None,
            )
            add_folder(sources, stack.enter_context(traced))
        background = stack.enter_context(ThreadPoolExecutor())
        # Parsing the whole runtime takes about as long as tracing does, in its own process.
        stripping = background.submit(full_files, lock.target)
        if lock.target != "any":  # the report needs these, and an empty cache takes a while to fill
            background.submit(libraries, full_catalogue(), lock.target)
        if lock.no_numpy:
            converted = native_models(sources, lock, scratch, embedded=settings.embed)
        else:
            converted = embed(sources, scratch / "models", lock.target) if settings.embed else {}
        models, beside = (converted, {}) if settings.embed else ({}, converted)
        trace, references = collect(
            sources,
            scratch,
            settings.shapes,
            for_blocks=for_blocks,
            target=lock.target,
            no_numpy=lock.no_numpy,
        )
        if converted:
            drop_optimiser(trace)
        if table is not None:
            planned = replace(lock, models=dict.fromkeys(models, ""))
            table, references = apply_table(table, planned, trace, references, scratch)
        comparison = background.submit(compare_with_onnxruntime, references, scratch)
        placements = background.submit(place, references, lock.target)
        if beside:
            references = loaded_by_path(references)
        if for_blocks and (
            unfed := [it.name for it in sources.workloads if not (it.feeds or it.recorded_as)]
        ):
            console.warn(f"{unfed[0]} has no inputs, so real ones may reach a cut block; give --inputs")
        lock = replace(
            lock,
            needed=frozenset(trace.components),
            name=choices.get("name") or imported_name(trace.facts),
            table=table,
            lines=Lines.from_facts(trace.facts, "the merged trace"),
            models={name: model_digest(file.read_bytes()) for name, file in models.items()},
        )
        _warn_of_another_provider(lock, sources)
        warn_of_lost_api(lock)
        with console.step(f"Packaging {console.counted(len(lock.components), 'component')}"):
            stripping.result()
            wheel = build_wheel(lock, package_files(lock), scratch / "slim")
        measuring = background.submit(measure_levels, wheel, lock)
        breakdown = background.submit(break_down, wheel, lock)
        if models:  # only now, so that the sizes leave them out
            with console.step("Adding the models"):
                wheel = with_models(wheel, lock, models, scratch)
        if settings.max_size is not None and wheel.stat().st_size > settings.max_size:
            raise _over_budget(wheel.stat().st_size, measuring.result(), settings.max_size)
        with console.step("Verifying the wheel in a clean interpreter"):
            verification = verify(wheel, lock, references, scratch)
        bundle = None
        if settings.bundle:
            bundle = make_bundle(settings.bundle, wheel, lock, trace.facts, references, scratch)
            lock = replace(lock, bundle=bundle.recipe)
        with console.step("Measuring"):
            peer = installed_bytes(["onnxruntime"]) if has_real_onnxruntime() else None
            report = Report(
                wheel.name,
                lock,
                trace,
                verification,
                comparison.result(),
                bundle.applied_to(measuring.result()) if bundle else measuring.result(),
                peer,
                wheel.stat().st_size,
                {name: file.stat().st_size for name, file in models.items()},
                breakdown.result().beside(bundle.files, unpack(wheel)) if bundle else breakdown.result(),
                placements.result(),
                bundle=bundle,
                beside=[file.name for file in beside.values()],
            )
        texts = {
            "registry.py": generate_registry(full_catalogue(), lock.components),
            "trace.csv": trace.to_csv(),
            "slimrt.lock": lock.to_toml(),
            "sizes.csv": report.to_csv(),
            "report.html": report.to_html(),
        }
        files = {name: text.encode(errors="backslashreplace") for name, text in texts.items()}
        files |= {file.name: file.read_bytes() for file in (*beside.values(), wheel)}
        publish(folder, files | (bundle.outputs if bundle else {}))
    remove_earlier_wheels(folder / wheel.name)
    if not bundle:
        remove_earlier_bundle(folder)
    return report


def with_toolchain(lock: Lock, choices: Mapping[str, Any]) -> Lock:
    """The lock with a target that can be compiled for here, which must be the chosen one if there is one."""
    if "target" not in choices:
        return replace(lock, target=default_target())
    require_toolchain(lock.target)
    return lock


def choose(locks: Mapping[Path, Lock], settings: Settings) -> dict[str, Any]:
    chosen = {**settings.project, **settings.flags}
    for choice in (it for it in CHOICES if it not in settings.flags and locks):
        values = sorted({getattr(lock, choice) for lock in locks.values()})
        if len(values) > 1:
            raise BuildError(f"the lock files disagree on the {choice}, {values}; choose with --{choice}")
        if chosen.get(choice, values[0]) != values[0]:
            console.warn(
                f"the lock file's {choice}, {values[0]}, is used and not pyproject.toml's; "
                f"to change it, give --{choice} {chosen[choice]}"
            )
        chosen[choice] = values[0]
    return chosen


def _warn_of_another_provider(lock: Lock, sources: Sources) -> None:
    """Models are loaded for the target, but traces and lock files come as they are."""
    advice = "name the models too, or trace with --record"
    was_native, is_native = NATIVE_PROVIDER in lock.needed, NATIVE_PROVIDER in lock.components
    if not sources.workloads and was_native and lock.target == "any":
        console.warn(
            f"the traces came from the native provider, so numpy may lack its faster kernels; {advice}"
        )
    elif not was_native and lock.target != "any":
        result = "has native code for every op that they name" if is_native else "is pure Python"
        console.warn(f"the sources did not come from the native provider, so the wheel {result}; {advice}")
    elif lock.target != "any" and not is_native:
        console.note("The native provider takes none of these nodes, so the wheel is pure Python.")


def _over_budget(wheel_bytes: int, sizes: Mapping[str, Size], budget: int) -> BuildError:
    size = sizes["slim"]
    models = wheel_bytes - size.wheel_bytes
    fitting = [it for it in sizes.values() if it.wheel_bytes + models <= budget]
    advice = (
        f"With --granularity {fitting[0].build} it would be {format_bytes(fitting[0].wheel_bytes + models)}."
        if fitting
        else "`slimrt diff` shows what has been added since an earlier build."
    )
    return BuildError(
        f"the wheel is {wheel_bytes:,} bytes, which is over the --max-size of {budget:,}, so nothing "
        f"was written (its closure is {format_bytes(size.closure_bytes)}). {advice}"
    )

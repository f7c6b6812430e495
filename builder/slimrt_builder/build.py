"""The whole job: plan, trace, link, write, verify, report."""

from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

from . import console
from .catalogue.markers import full_catalogue
from .catalogue.registry import generate_registry
from .cleanup import scratch_folder
from .console import format_bytes
from .errors import BuildError
from .link.machine_code import with_toolchain
from .link.package import full_package, package_files
from .lock import LOCK_FILE, Lock
from .outputs import ownership
from .outputs.built_in_table import wanted_table
from .outputs.bundle.ownership import outdated_bundle, replaceable_bundle
from .outputs.bundle.writer import check_early, make_bundle
from .outputs.distributions import has_real_onnxruntime, installed_bytes
from .outputs.folder import Output, relative_path
from .outputs.history import remember
from .outputs.installers import install_command
from .outputs.pins import CONSTRAINTS, constraints, earlier_index, index_page, index_path
from .outputs.vendored.contents import vendored_files
from .outputs.vendored.folder import VendoredFolder
from .outputs.vendored.origins import origins_of
from .outputs.wheel import build_wheels, pack
from .outputs.wheel_reader import earlier_wheels
from .report.breakdown import break_down
from .report.build_report import Report
from .report.footprint import measure_footprint
from .report.placement import place
from .report.sizes import Size, measure_levels
from .settings import Settings, choose
from .sources.environment import Environment, traced_environment
from .sources.kinds import Sources
from .tracing import add_program, convert_models, trace_sources
from .verify.bundle import verify_bundle
from .verify.peer import compare_with_onnxruntime
from .verify.targets import verify_wheels

_RECORDS = {
    "registry.py": ownership.is_registry,
    "trace.csv": ownership.is_trace_of_a_build,
    LOCK_FILE: ownership.is_lock,
    CONSTRAINTS: ownership.is_constraints,
    "sizes.csv": ownership.is_size_table,
    "report.html": ownership.is_report,
}


def build(sources: Sources, folder: Path, settings: Settings, command: Sequence[str] = ()) -> Report:
    """Leave verified wheels in `folder`, with their lock file, trace and reports, or change nothing.

    `command` is a program to trace, as one more source. A vendored runtime takes the wheels' place: they
    are then made only to be verified and measured.
    """
    vendored_folder = VendoredFolder(settings.vendor, folder) if settings.vendor else None
    output = Output(folder, _RECORDS)
    lock = _plan(sources, folder, settings)
    with ExitStack() as stack:
        scratch = stack.enter_context(scratch_folder())
        add_program(sources, command, lock, settings, stack)
        environment = traced_environment(sources.traces) if command else None
        background = stack.enter_context(ThreadPoolExecutor())
        # The report needs this, and it takes about as long as tracing does in its own process.
        full = background.submit(full_package, lock.target)

        models = convert_models(sources, lock, settings, output, scratch)
        lock, trace, references = trace_sources(sources, lock, models, settings, scratch)
        lock = _with_version(lock, environment)
        against_onnxruntime = background.submit(
            compare_with_onnxruntime,
            references,
            scratch,
            [environment.python] if environment else [],
            allow_difference=settings.allow_difference,
            target=lock.target,
        )
        placements = background.submit(place, references, lock.target)
        references = models.as_loaded(references)

        with console.step(f"Packaging {console.counted(len(lock.components), 'component')}"):
            full.result()  # it parses every module, which this thread then need not
            packages = {target: package_files(lock.for_target(target)) for target in lock.targets}
            contents = {target: models.added_to(package) for target, package in packages.items()}
            wheels = build_wheels(lock, contents, scratch / "wheel")
        package, wheel = packages[lock.target], wheels[lock.target]
        # Where nothing is native, several targets share one wheel.
        files = list(dict.fromkeys([wheel, *wheels.values()]))
        file_bytes = max(file.stat().st_size for file in files)
        vendored = None
        if vendored_folder:
            # The leading target's Python serves "any" too, as it runs on numpy where it has no library.
            merged = vendored_files(lock, [*contents.values(), contents[lock.target]])
            vendored = vendored_folder.prepare(merged, lock.requirements)
            files, file_bytes = [], len(pack(vendored.files))
        output.claim({file.name: ownership.is_wheel for file in files})
        sizes = background.submit(measure_levels, lock, package)
        breakdown = background.submit(break_down, lock, package)
        _check_budget(file_bytes, settings.max_size, sizes)

        with console.step("Verifying the wheel in a clean interpreter"):
            verification = verify_wheels(wheels, lock, references, scratch)
        bundle = None
        if settings.bundle:
            bundle = make_bundle(settings.bundle, wheel, lock, trace.facts, scratch)
            bundle = verify_bundle(bundle, lock, references, scratch)

        with console.step("Measuring"):
            published = [folder / file.name for file in files]
            report = Report(
                folder,
                published,
                lock,
                trace,
                verification,
                against_onnxruntime.result(),
                sizes.result(),
                onnxruntime_closure=installed_bytes(["onnxruntime"]) if has_real_onnxruntime() else None,
                file_bytes=wheel.stat().st_size,
                model_bytes={name: file.stat().st_size for name, file in models.embedded.items()},
                breakdown=breakdown.result(),
                placements=placements.result(),
                install_command=vendored.import_line
                if vendored
                else install_command(published, environment, _orphans(lock, environment)),
                footprint=measure_footprint(environment, lock, wheel)
                if environment and not vendored
                else None,
                vendored=vendored,
                beside=[file.name for file in models.beside.values()],
            ).with_bundle(bundle)
        if vendored_folder and vendored:
            vendored_folder.publish(vendored.files)
        _publish(output, report, [*models.beside.values(), *files])
    remember(lock, settings.vendor or folder)
    return report


def _plan(sources: Sources, folder: Path, settings: Settings) -> Lock:
    """A lock with every choice but no components yet, so that a bad choice fails before the long steps."""
    locks, choices = sources.locks.values(), choose(sources.locks, settings)
    keep = frozenset(settings.keep).union(*(earlier.keep for earlier in locks))
    lock = Lock(frozenset(), keep=keep).with_choices(choices)
    if settings.bundle:
        check_early(settings.bundle, lock, folder)
    if settings.vendor:
        lock = _for_vendoring(lock, sources, settings.vendor, folder)
    lock = with_toolchain(lock, choices)
    return replace(lock, no_numpy=settings.no_numpy, table=wanted_table(settings.table, locks))


def _for_vendoring(lock: Lock, sources: Sources, vendored: Path, folder: Path) -> Lock:
    origins = {path: digest for earlier in sources.locks.values() for path, digest in earlier.origins.items()}
    return replace(
        lock,
        vendor=relative_path(vendored.resolve(), folder.resolve()),
        origins=origins | origins_of(sources.workloads, vendored),
    )


def _with_version(lock: Lock, environment: Environment | None) -> Lock:
    """A wheel that stands in for onnxruntime needs a version that the program's packages accept."""
    if not environment or lock.name != "onnxruntime":
        return lock
    version = lock.wheel_version or environment.suitable_version(lock.name)
    for package, requirement in environment.rejecting(lock.name, version).items():
        console.warn(
            f"{package} requires {requirement}, but the wheel is {version}; give another --wheel-version"
        )
    return replace(lock, wheel_version=version)


def _orphans(lock: Lock, environment: Environment | None) -> list[str]:
    """What the program imports, and a fresh environment would no longer get."""
    return ["numpy"] if lock.no_numpy and environment and environment.gets_numpy_only_with(lock.name) else []


def _publish(output: Output, report: Report, products: Sequence[Path]) -> None:
    """The products and their records take the place of those of an earlier build."""
    folder, lock, bundle = output.folder, report.lock, report.bundle
    texts = {
        "registry.py": generate_registry(full_catalogue(), lock.components),
        "trace.csv": report.trace.to_csv(),
        LOCK_FILE: lock.to_toml(),
        "sizes.csv": report.to_csv(),
        "report.html": report.to_html(),
    }
    if report.wheels:
        texts[CONSTRAINTS] = constraints(report.wheels[0])
    if len(report.wheels) > 1:
        texts[index_path(lock.name)] = index_page(report.wheels)
    files = {name: text.encode(errors="backslashreplace") for name, text in texts.items()}
    files |= {file.name: file.read_bytes() for file in products} | (bundle.outputs if bundle else {})
    if report.vendored:  # which takes the place of no wheel
        output.publish(files)
        return
    outdated = replaceable_bundle(folder) if bundle else outdated_bundle(folder, lock.name)
    output.publish(files, [*earlier_wheels(folder, lock.name), *earlier_index(folder, lock.name), *outdated])
    for other in sorted({*folder.glob("*.whl")} - {*report.wheels}):
        console.warn(f"{other} is no earlier build of {lock.name}, and stays beside the new wheel")


def _check_budget(wheel_bytes: int, budget: int | None, measured: Future[dict[str, Size]]) -> None:
    if budget is None or wheel_bytes <= budget:
        return
    sizes = measured.result()
    size = sizes["slim"]
    models = wheel_bytes - size.wheel_bytes
    fitting = [size for size in sizes.values() if size.wheel_bytes + models <= budget]
    advice = (
        f"With --granularity {fitting[0].build} it would be {format_bytes(fitting[0].wheel_bytes + models)}."
        if fitting
        else "`slimrt diff` shows what has been added since an earlier build."
    )
    raise BuildError(
        f"the wheel is {wheel_bytes:,} bytes, which is over the --max-size of {budget:,}, so nothing "
        f"was written (its closure is {format_bytes(size.closure_bytes)}). {advice}"
    )

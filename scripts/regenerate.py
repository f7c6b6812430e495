"""Refresh every generated file that is committed. Run it after adding or changing a component."""

import tempfile
from pathlib import Path

from api_page import api_page
from ops_page import ops_page

from slimrt_builder.catalogue.markers import full_catalogue
from slimrt_builder.catalogue.registry import component_types, full_registry, generate_registry
from slimrt_builder.catalogue.selection import select
from slimrt_builder.catalogue.source import runtime_folder
from slimrt_builder.cli.demo import DEMO_WORKLOAD
from slimrt_builder.errors import BuildError
from slimrt_builder.sources.kinds import gather_sources
from slimrt_builder.sources.merge import merge_traces
from slimrt_builder.sources.references import trace_workloads
from slimrt_builder.targets import ON_NUMPY

ROOT = Path(__file__).parents[1]
EXAMPLE = ROOT / "generated" / "example"


def refresh_example() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        traced, _ = trace_workloads(
            gather_sources([DEMO_WORKLOAD]).workloads, {}, Path(scratch), environment=ON_NUMPY
        )
        trace = merge_traces([traced])
    try:
        is_current = merge_traces([EXAMPLE / "trace.csv"]).components.keys() == trace.components.keys()
    except BuildError:
        is_current = False
    if not is_current:  # new times alone are not worth a diff
        trace.save(EXAMPLE / "trace.csv")
    write(EXAMPLE / "registry.py", generate_registry(full_catalogue(), select(trace.components)))


def write(path: Path, text: str) -> None:
    path.write_bytes(text.encode())


if __name__ == "__main__":
    write(runtime_folder() / "registry.py", full_registry())
    write(runtime_folder() / "component_types.pyi", component_types())
    write(ROOT / "docs" / "ops.md", ops_page())
    write(ROOT / "docs" / "api.md", api_page())
    refresh_example()

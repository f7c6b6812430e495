"""If one of these fails, run scripts/regenerate.py."""

from slimrt_builder.catalogue.markers import full_catalogue
from slimrt_builder.catalogue.registry import component_types, full_registry, generate_registry
from slimrt_builder.catalogue.selection import select
from slimrt_builder.cli.demo import DEMO_WORKLOAD
from slimrt_builder.sources.merge import merge_traces
from tests.support.wheels import slimrt
from tests.support.workloads import ROOT

EXAMPLE = ROOT / "generated/example"


def test_full_registry_is_fresh():
    assert (ROOT / "runtime_full/slimrt/registry.py").read_text() == full_registry()
    assert (ROOT / "runtime_full/slimrt/component_types.pyi").read_text() == component_types()


def test_example_is_what_the_demo_gives_today(tmp_path, monkeypatch):
    monkeypatch.setenv("SLIMRT_PROVIDERS", "numpy")
    assert slimrt("trace", DEMO_WORKLOAD, "-o", tmp_path).status == 0
    traced = merge_traces(tmp_path.iterdir()).components
    assert merge_traces([EXAMPLE / "trace.csv"]).components.keys() == traced.keys()
    assert (EXAMPLE / "registry.py").read_text() == generate_registry(full_catalogue(), select(traced))


def test_wheels_carry_the_projects_licence():
    assert (ROOT / "builder/slimrt_builder/data/LICENSE").read_text() == (ROOT / "LICENSE").read_text()

"""markitdown's environment, as installed with onnxruntime and as installed afresh from a build."""

import json
import shutil
from importlib import metadata

from slimrt_builder.outputs.distributions import distribution_bytes
from tests.support.applications import (
    EXAMPLES,
    PINS,
    build_report,
    environment_with,
    expected,
    output_of,
    typed,
)

PROGRAM = EXAMPLES / "run_markitdown.py"


def package_sizes(environment):
    packages = metadata.distributions(path=[*map(str, environment.glob("lib/*/site-packages"))])
    return {package.name: distribution_bytes(package) for package in packages if package.name != "pip"}


def test_the_environment_shrinks_to_a_tenth(benchmark, tmp_path):
    environment = tmp_path / ".venv"
    (tmp_path / "requirements.txt").write_text(PINS["markitdown"])
    python = environment_with(environment, PINS["markitdown"], "pip")
    before = package_sizes(environment)
    report = build_report("--no-numpy", "--", python, PROGRAM, cwd=tmp_path)
    shutil.rmtree(environment)
    environment_with(environment, "pip")
    benchmark.pedantic(typed, (report["install"], tmp_path), rounds=1)
    after = package_sizes(environment)
    assert json.loads(output_of(python, PROGRAM, cwd=tmp_path)) == expected("markitdown")
    benchmark.extra_info.update(before=before, after=after)
    assert sum(after.values()) <= 0.1 * sum(before.values())

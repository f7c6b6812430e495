"""How long a build for every target takes, with nothing compiled yet and then again."""

import os
import subprocess
import sys
from time import perf_counter

from slimrt_builder.targets import PLATFORMS
from tests.support.workloads import zoo_model

MOST_SECONDS = {"cold": 180, "warm": 20}


def test_building_for_all_targets(benchmark, tmp_path):
    caches = {name: str(tmp_path / name) for name in ("SLIMRT_CACHE", "ZIG_GLOBAL_CACHE_DIR")}
    command = sys.executable, "-m", "slimrt_builder", "build", zoo_model("magika"), "--target", "all"

    def seconds_to_build(folder):
        start = perf_counter()
        subprocess.run([*command, "-o", folder], env=os.environ | caches, check=True)
        assert len([*folder.glob("*.whl")]) == len(PLATFORMS)
        return perf_counter() - start

    seconds = benchmark.pedantic(lambda: {name: seconds_to_build(tmp_path / name) for name in MOST_SECONDS})
    benchmark.extra_info.update(seconds)
    assert {name: taken for name, taken in seconds.items() if taken > MOST_SECONDS[name]} == {}

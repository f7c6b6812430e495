"""From start to magika's first answer, a wheel without numpy takes at most 0.25 of onnxruntime's time."""

import os
import subprocess
import sys
import sysconfig
import time
import venv

from slimrt_builder.verify.wheel import isolated_site
from tests.support.wheels import build
from tests.support.workloads import zoo_model

ROUNDS = 9
FIRST_ANSWER = """import {0}
{0}.InferenceSession({1!r}).run(None, {{"bytes": [[7] * 2048]}})
print(flush=True)"""


def test_a_cold_start_takes_a_fraction_of_onnxruntimes(benchmark, tmp_path):
    model = zoo_model("magika")
    wheel = build(tmp_path / "out", model, "--no-numpy", "--target", "host")
    (slim,) = wheel.parent.glob("*.slim")
    # An empty environment, so that no .pth file of this one is timed.
    venv.create(tmp_path / "empty", symlinks=sys.platform != "win32")
    python = tmp_path / "empty" / ("Scripts" if sys.platform == "win32" else "bin") / "python"
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("PYTHON")}

    def seconds(program, path):
        start = time.perf_counter()
        environment = inherited | {"PYTHONPATH": str(path), "ORT_DISABLE_TELEMETRY": "1"}
        command = [python, "-c", program]
        with subprocess.Popen(command, cwd=tmp_path, env=environment, stdout=subprocess.PIPE) as process:
            assert process.stdout.readline()
            return time.perf_counter() - start

    cases = {
        "slimrt": (FIRST_ANSWER.format("slimrt", str(slim)), isolated_site(wheel, [], tmp_path / "site")),
        "onnxruntime": (FIRST_ANSWER.format("onnxruntime", str(model)), sysconfig.get_path("platlib")),
        "python": ("print(flush=True)", ""),
    }
    benchmark.pedantic(
        seconds, cases["slimrt"], rounds=ROUNDS, warmup_rounds=1
    )  # which writes the .pyc files
    rounds = [[seconds(*case) for case in cases.values()] for _ in range(ROUNDS)]
    least = dict(zip(cases, map(min, zip(*rounds))))
    benchmark.extra_info.update(least, ratio=least["slimrt"] / least["onnxruntime"])
    assert least["slimrt"] <= 0.25 * least["onnxruntime"]

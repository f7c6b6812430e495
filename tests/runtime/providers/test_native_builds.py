"""The native provider's own tests again, on each other way of compiling its kernels."""

import os
import subprocess
import sys

import pytest

from slimrt.providers.native.toolchain.host import library_path, usable_instruction_sets
from tests.support.environments import require
from tests.support.native import needs_native
from tests.support.workloads import ROOT

pytestmark = [pytest.mark.slow, needs_native]

SUITES = [f"tests/runtime/{name}" for name in ("ops", "providers/native", "tuning/test_sparse_products.py")]
SANITIZERS = ("-O1", "-g1", "-fsanitize=address,undefined", "-fno-sanitize-recover=all")


def run_python(flags, arguments, variables=None):
    library_path(flags[0], flags[1:])  # here, so that the compiler does not run under a sanitizer
    environment = os.environ | {"SLIMRT_TEST_FLAGS": " ".join(flags)} | (variables or {})
    command = [sys.executable, *arguments]
    return subprocess.run(command, cwd=ROOT, env=environment, capture_output=True, text=True)


def assert_suite_passes(flags, variables=None):
    options = ["-q", "--capture=sys", "-p", "tests.support.instrumented", "-m", "not slow"]
    done = run_python(flags, ["-m", "pytest", *options, *SUITES], variables)
    assert done.returncode == 0, done.stdout[-4000:] + done.stderr[:4000]


@pytest.fixture(scope="module")
def sanitized():
    """The flags, and the environment that such a library needs."""
    # With libstdc++ there from the start, the sanitizer can intercept onnx's exceptions.
    asked = (["cc", f"-print-file-name=lib{name}.so"] for name in ("asan", "ubsan", "stdc++"))
    preloaded = [subprocess.check_output(command, text=True).strip() for command in asked]
    require(all(map(os.path.isabs, preloaded)), "GCC's sanitizers")
    return (usable_instruction_sets()[-1], *SANITIZERS), {
        "LD_PRELOAD": " ".join(preloaded),
        "ASAN_OPTIONS": "detect_leaks=0:allocator_may_return_null=1:malloc_context_size=0",
    }


@pytest.mark.parametrize("name", ["baseline", "avx2"])
def test_lower_instruction_set(name):
    if name not in usable_instruction_sets()[:-1]:
        pytest.skip("the everyday tests run the best instruction set, and this is no lower one")
    assert_suite_passes([name])


def test_sixteen_lanes_on_avx2():
    if usable_instruction_sets()[-1] not in ("avx2", "avxvnni"):
        pytest.skip("this stands in for AVX-512 on a CPU that has only AVX2")
    assert_suite_passes(("avx2", "-O1", "-DLANES=16"))


def test_under_sanitizers(sanitized):
    assert_suite_passes(*sanitized)


def test_sanitizers_see_an_overrun_of_a_temporary(sanitized):
    program = """
from slimrt.providers.native import arena, library, plan
from slimrt.providers.native.calls import loops
from tests.support import instrumented
instrumented.pytest_configure()
calls = plan.Plan(library.default_library(), 1)
y, x = calls.new("float32", (64,)), calls.new("float32", (64,))
loops.copy(calls, y, x)
y.storage.size -= 4
calls.finish().run(arena.Arenas(), [])
"""
    flags, variables = sanitized
    assert "AddressSanitizer" in run_python(flags, ["-c", program], variables).stderr

"""Adds the op of docs/contributing.md to a copy of the runtime, and runs the page's own test on it."""

import os
import re
import shutil
import subprocess
import sys

import pytest

from tests.support.native import needs_native
from tests.support.workloads import ROOT

PAGE = (ROOT / "docs/contributing.md").read_text(encoding="utf-8")
# Each block's first line names the file that it is added to.
(OP, TEST, *C_KERNEL) = re.findall(r"^```\w+\n(?:#|//) (\S+)\n(.*?)^```$", PAGE, re.DOTALL | re.MULTILINE)
REGENERATE = """
from slimrt_builder.catalogue.registry import full_registry
from slimrt_builder.catalogue.source import runtime_folder

(runtime_folder() / "registry.py").write_text(full_registry())
"""

pytestmark = [pytest.mark.slow, needs_native]


def add(clone, path, code):
    (clone / path).parent.mkdir(parents=True, exist_ok=True)
    with (clone / path).open("a") as file:
        file.write(code)


@pytest.fixture
def clone(tmp_path):
    shutil.copytree(ROOT / "runtime_full/slimrt", tmp_path / "runtime_full/slimrt")
    add(tmp_path, *OP)
    add(tmp_path, *TEST)
    return tmp_path


def assert_the_pages_test_passes(clone):
    environment = os.environ | {"PYTHONPATH": os.pathsep.join([str(clone / "runtime_full"), str(ROOT)])}
    for arguments in ["-c", REGENERATE], ["-m", "pytest", TEST[0]]:
        done = subprocess.run(
            [sys.executable, *arguments], cwd=clone, env=environment, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stdout + done.stderr


def test_an_op_with_a_shape_rule_and_a_lowering_is_one_file(clone):
    assert_the_pages_test_passes(clone)


def test_with_a_new_c_kernel_it_is_four(clone):
    assert len(C_KERNEL) == 3
    for path, code in C_KERNEL:
        add(clone, path, code)
    source = (clone / OP[0]).read_text()
    for change in re.search(r"^```diff\n(.*?)^```$", PAGE, re.DOTALL | re.MULTILINE)[1].split("\n\n"):
        old, new = ("\n".join(re.findall(rf"^[{sign}](.*)", change, re.MULTILINE)) for sign in "-+")
        assert old in source
        source = source.replace(old, new)
    (clone / OP[0]).write_text(source)
    assert_the_pages_test_passes(clone)

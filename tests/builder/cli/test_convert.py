"""slimrt convert."""

import json

import pytest

from slimrt.formats.detection import read_model
from tests.support.providers import Accelerator, partitioned
from tests.support.wheels import slimrt
from tests.support.workloads import ROOT

DIGITS = ROOT / "builder/slimrt_builder/data/digits/model.onnx"
OPS = ("Conv", "Relu", "MaxPool")
VENDOR = f"""
class Device:
    name = "Device"
    supports = staticmethod(lambda node: node.op in {OPS})
    prepare = run = None
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "vendor.py").write_text(VENDOR)


@pytest.mark.parametrize(
    ("arguments", "groups", "has_fused_conv"),
    [(["--level", "basic"], 1, False), ([], 2, True), (["--provider", "vendor:Device"], 1, False)],
    ids=["basic", "extended", "provider-aware"],
)
def test_fusions_split_a_providers_group_unless_it_is_named(arguments, groups, has_fused_conv, tmp_path):
    assert slimrt("convert", DIGITS, "-o", "out/digits.slim", *arguments).status == 0
    provider = Accelerator(*OPS)
    partitioned(tmp_path / "out/digits.slim", provider, level=99)
    assert len(provider.groups) == groups
    ops = [node.op for node in read_model("out/digits.slim").graph.nodes]
    assert ("com.microsoft.FusedConv" in ops) == has_fused_conv


def test_the_file_is_the_same_every_time(tmp_path):
    (tmp_path / "copy.onnx").write_bytes(DIGITS.read_bytes())
    written = json.loads(slimrt("convert", "copy.onnx", "--json").out)
    slimrt("convert", DIGITS, "-o", "other.slim", "--provider", "numpy")
    content = (tmp_path / "other.slim").read_bytes()
    assert written == {"file": "copy.slim", "bytes": len(content), "level": "extended"}
    assert (tmp_path / "copy.slim").read_bytes() == content


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["absent.onnx"], "cannot load absent.onnx: No such file"),
        (["vendor.py"], "cannot load vendor.py: it is cut off or is not ONNX"),
        (["."], "is a folder"),
        (["old.slim"], "is a source, which would be lost"),
        ([DIGITS, "--provider", "Quantum"], "'Quantum' is no provider; choose from"),
        ([DIGITS, "--provider", "vendor:Absent"], "cannot import the provider vendor:Absent"),
        ([DIGITS, "--provider", "vendor:Device,max_groups=many"], "max_groups is 'many'"),
    ],
)
def test_a_failure_is_one_message_and_leaves_the_old_file(arguments, message, tmp_path):
    old = (ROOT / "tests/data/formats/converted-v1.slim").read_bytes()
    (tmp_path / "old.slim").write_bytes(old)
    result = slimrt("convert", *arguments, "-o", "old.slim")
    assert result.status == 1 and message in result.err and "Traceback" not in result.err
    assert [path.read_bytes() for path in tmp_path.glob("*.slim*")] == [old]

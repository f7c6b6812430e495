"""Wheels with C kernels, for this machine. tests/portability has the other targets."""

import base64
import csv
import ctypes
import email
import hashlib
import json

import numpy as np
import pytest
from packaging.tags import sys_tags
from packaging.utils import parse_wheel_filename

from slimrt_builder.catalogue.markers import full_catalogue
from slimrt_builder.catalogue.selection import all_parts
from slimrt_builder.cli.demo import DEMO_WORKLOAD
from slimrt_builder.lock import Lock, read_lock
from slimrt_builder.outputs.wheel import unpack
from tests.support.native import needs_native
from tests.support.oracle import assert_same, run_onnxruntime
from tests.support.wheels import build, run_beside, shipped_source, slimrt
from tests.support.workloads import load_npz

pytestmark = needs_native

MODEL, FEED = DEMO_WORKLOAD / "model.onnx", load_npz(DEMO_WORKLOAD / "zero_to_nine.npz")
C_KERNELS = {name for name, each in full_catalogue().items() if each.kind == "c" and not each.part_of}
RELU = frozenset({"kernel/ai.onnx/Relu/6", "arrays/numpy"})
CUSTOM = "provider/custom", "provider/config_file"
NATIVE = frozenset({"provider/native", "provider/partition", "kernel/slimrt/Group/1", "native/formula/relu"})


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    return build(tmp_path_factory.mktemp("native"), DEMO_WORKLOAD, "--target", "host")


def answers_natively(wheel, preamble="", source=MODEL):
    """Checks the answers at every level of optimisation, and says whether the library loaded."""
    program = f"""
        import os
        os.environ.update(SLIMRT_PROVIDERS="native", CC="false")
        {preamble}
        import slimrt
        result = ["NativeExecutionProvider" in slimrt.get_available_providers()]
        for level in 0, 1, 2, 99:
            options = slimrt.SessionOptions()
            options.graph_optimization_level = slimrt.GraphOptimizationLevel(level)
            result.append(slimrt.InferenceSession(given[0], options).run(None, given[1]))
    """
    feed = {name: np.tile(array, (2, *[1] * (array.ndim - 1)))[3:] for name, array in FEED.items()}
    is_native, *runs = run_beside(wheel, program, (str(source), feed))
    for outputs in runs:
        assert_same(outputs, run_onnxruntime(MODEL, feed), 1e-4, 1e-4)
    return is_native


def test_wheel_is_tagged_and_recorded_for_this_platform(wheel):
    tags = parse_wheel_filename(wheel.name)[3]
    assert tags <= set(sys_tags())
    assert {(tag.interpreter, tag.abi, tag.platform != "any") for tag in tags} == {("py3", "none", True)}
    members = unpack(wheel)
    description, record = (
        next(members[member] for member in members if member.endswith(end)) for end in ("WHEEL", "RECORD")
    )
    headers = email.message_from_bytes(description)
    assert headers["Root-Is-Purelib"] == "false"
    assert set(headers.get_all("Tag")) == set(map(str, tags))
    rows = {name: digest for name, digest, _ in csv.reader(record.decode().splitlines())}
    assert rows.keys() == members.keys()
    for name, digest in rows.items():
        actual = base64.urlsafe_b64encode(hashlib.sha256(members[name]).digest()).decode().rstrip("=")
        assert digest == f"sha256={actual}" or name.endswith("RECORD")


def test_wheel_holds_only_the_selected_kernels_and_no_compiler(wheel, tmp_path):
    members = {name: content for name, content in unpack(wheel).items() if ".dist-info" not in name}
    libraries = [name for name in members if not name.endswith(".py")]
    assert libraries == ["slimrt/lib/libslimrt.so"]
    assert "subprocess" not in shipped_source(wheel)
    selected = read_lock(wheel.with_name("slimrt.lock")).components
    assert "c/gemm" in selected
    assert "c/gather" not in selected
    (tmp_path / "library.so").write_bytes(members["slimrt/lib/libslimrt.so"])
    library = ctypes.CDLL(tmp_path / "library.so")
    for name in C_KERNELS:
        assert hasattr(library, name.replace("c/", "slimrt_") + "_baseline") == (name in selected), name


@pytest.mark.parametrize(
    ("preamble", "is_native"),
    [
        ("", True),
        ("os.environ['SLIMRT_INSTRUCTION_SET'] = 'baseline'", True),
        ("os.environ['SLIMRT_PROVIDERS'] = 'numpy'", False),
        ("sys.path.insert(0, {wheel!r})", True),
    ],
    ids=["best", "baseline", "numpy", "from a zip"],
)
def test_wheel_answers(wheel, preamble, is_native):
    assert answers_natively(wheel, preamble.format(wheel=str(wheel))) == is_native


def test_sizes_cover_machine_code(wheel):
    sizes = {
        row["build"]: row for row in csv.DictReader(wheel.with_name("sizes.csv").read_text().splitlines())
    }
    shipped = sum(len(content) for name, content in unpack(wheel).items() if "/lib/" in name)
    assert int(sizes["full"]["machine_code_bytes"]) > int(sizes["slim"]["machine_code_bytes"]) == shipped
    assert int(sizes["slim"]["wheel_bytes"]) == wheel.stat().st_size


def test_lock_rebuilds_the_same_bytes(wheel, tmp_path):
    assert build(tmp_path, wheel.with_name("slimrt.lock")).read_bytes() == wheel.read_bytes()


def test_questions(wheel):
    assert "can call it" in slimrt("why", "c/gemm", wheel.parent).out
    assert slimrt("check", DEMO_WORKLOAD, "--wheel", wheel).status == 0
    for other in wheel, DEMO_WORKLOAD:
        assert json.loads(slimrt("diff", wheel.parent, other, "--json").out)["same"]


@pytest.mark.parametrize("granularity", ["kernel", "block"])
def test_native_traces_make_a_pure_wheel(wheel, tmp_path, granularity):
    options = ["--target", "any", "--granularity", granularity, "-o", tmp_path]
    assert "came from the native provider" in slimrt("build", wheel.with_name("trace.csv"), *options).err
    (pure,) = tmp_path.glob("*-py3-none-any.whl")
    assert not [word for word in ("CDLL", "class Partition", "class Plan") if word in shipped_source(pure)]
    assert not answers_natively(pure)


@pytest.mark.slow
@pytest.mark.parametrize("options", ["--granularity op", "--granularity block", "--embed"])
def test_other_kinds_of_build(tmp_path, options):
    wheel = build(tmp_path, DEMO_WORKLOAD, "--target", "host", *options.split())
    assert answers_natively(wheel, source="model" if options == "--embed" else MODEL)


def test_default_target_is_any_without_a_compiler(tmp_path, monkeypatch):
    monkeypatch.delenv("SLIMRT_PROVIDERS")
    monkeypatch.setenv("CC", "no-such-compiler")
    result = slimrt("build", DEMO_WORKLOAD, "-o", tmp_path)
    assert "(--target any): could not use the native provider: no C compiler was found" in result.err
    assert read_lock(tmp_path / "slimrt.lock").target == "any"
    assert "no C compiler" in slimrt("build", DEMO_WORKLOAD, "--target", "host", "-o", tmp_path).err


@pytest.mark.parametrize(
    ("needed", "target", "added"),
    [
        (RELU | NATIVE, "any", set()),
        (
            RELU | NATIVE | {"provider/custom"},
            "any",
            {*CUSTOM, "provider/partition", "kernel/slimrt/Group/1"},
        ),
        (RELU | NATIVE, "host", NATIVE | {"c/copy", "c/formula", *CUSTOM}),
        (RELU, "host", NATIVE | {"c/copy", "c/formula", *CUSTOM} | all_parts(["c/formula"])),
        (RELU | {"provider/native", "provider/partition"}, "host", set()),
    ],
    ids=["pure", "with a custom provider", "native", "traced on numpy", "nothing ran natively"],
)
def test_selection(needed, target, added):
    selected = Lock(frozenset(needed), target=target).components
    assert {name for name in selected - RELU if not name.startswith(("api/", "shape/"))} == added


def test_lowerings_name_real_kernels_and_every_kernel_has_one():
    named = {
        name
        for component in full_catalogue().values()
        if component.kind == "native"
        for name in component.needs
        if name in C_KERNELS
    }
    assert named == C_KERNELS

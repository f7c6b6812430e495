"""A lock file may name any id that was ever released."""

import json

import pytest

from slimrt_builder.catalogue.components import NATIVE_PROVIDER
from slimrt_builder.catalogue.ids import current_id
from slimrt_builder.catalogue.selection import needs_of
from slimrt_builder.lock import read_lock
from slimrt_builder.outputs.wheel_reader import read_wheel
from tests.support.native import needs_native
from tests.support.wheels import build
from tests.support.workloads import ROOT

RELEASED = json.loads((ROOT / "tests/data/formats/components-v1.json").read_text())["ids"]


def write_lock(folder, key, target):
    settings = {"format": 1, "name": "slimrt", "target": target, "components": ["format/onnx"], key: RELEASED}
    path = folder / "slimrt.lock"
    path.write_text("".join(f"{name} = {json.dumps(value)}\n" for name, value in settings.items()))
    return path


@pytest.mark.parametrize("target", ["any", "host"])
@pytest.mark.parametrize("key", ["components", "keep"])
def test_every_released_id_is_selected(tmp_path, key, target):
    missing = {*map(current_id, RELEASED)} - read_lock(write_lock(tmp_path, key, target)).components
    if target == "any":
        missing = {name for name in missing if NATIVE_PROVIDER not in needs_of(name)}
    assert len(RELEASED) == 616 and not missing


@pytest.mark.slow
@pytest.mark.parametrize("target", ["any", pytest.param("host", marks=needs_native)])
@pytest.mark.parametrize("key", ["components", "keep"])
def test_every_released_id_builds(tmp_path, key, target):
    lock = write_lock(tmp_path, key, target)
    assert read_wheel(build(tmp_path / "out", lock)).components == read_lock(lock).components


def test_a_kernel_that_is_named_whole_keeps_all_its_parts(tmp_path):
    released = (ROOT / "tests/data/formats/lock-v1.lock").read_text(encoding="utf-8")
    path = tmp_path / "slimrt.lock"
    path.write_text(released.replace("components = [", 'components = ["native/lowers/Convolution",'))
    assert {"c/formula/erf", "c/depthwise/taps_7_stride_1", "native/conv/winograd"} <= read_lock(path).needed

"""A model's files are overwritten or cut off, after its load or during it."""

import os
import shutil

import numpy as np
import onnx
import pytest

from slimrt.errors import InvalidProtobuf
from slimrt.formats.onnx_tensors import TensorReader
from tests.support.converted import as_version_1, converted
from tests.support.models import parse
from tests.support.native import needs_native
from tests.support.networks import noise
from tests.support.oracle import assert_same, run_onnxruntime, session
from tests.support.tuning import NATIVE, NUMPY

FEED = {"rows": np.int64([0, 4000, 8191])}


def lookup(seed):
    """Its table is read where it lies by both providers, and is large enough for huge pages."""
    weights = {"table": noise(8192, 64, seed=seed), "w": noise(64, 64, seed=seed)}
    return parse("g (int64[n] rows) => (y) { t = Gather(table, rows) y = MatMul(t, w) }", weights=weights)


def saved(model, kind, folder):
    folder.mkdir()
    path = folder / "model"
    if kind in ("onnx", "external"):
        onnx.save(model, path, "protobuf", save_as_external_data=kind == "external", location="data")
    else:
        data = converted(model, folder, name=path.name).read_bytes()
        path.write_bytes(as_version_1(data) if kind == "slim-1" else data)
    return path


@pytest.mark.parametrize(
    "providers", [NUMPY, pytest.param(NATIVE, marks=needs_native)], ids=["numpy", "native"]
)
@pytest.mark.parametrize("kind", ["slim", "slim-1", "onnx", "external"])
def test_a_loaded_session_does_not_depend_on_its_files(kind, providers, tmp_path):
    path, other = saved(lookup(0), kind, tmp_path / "used"), saved(lookup(1), kind, tmp_path / "other")
    loaded, expected = session(path, providers=providers), run_onnxruntime(lookup(0), FEED)
    shutil.copytree(other.parent, path.parent, dirs_exist_ok=True)
    assert_same(loaded.run(None, FEED), expected, atol=1e-4)
    for file in path.parent.iterdir():
        os.truncate(file, 0)
    assert_same(loaded.run(None, FEED), expected, atol=1e-4)


@pytest.mark.parametrize(
    ("kind", "name", "change"),
    [("onnx", "model", "copy"), ("onnx", "model", "cut"), ("external", "data", "copy")],
)
def test_a_file_that_changes_during_the_load_is_refused(kind, name, change, tmp_path, monkeypatch):
    path, other = saved(lookup(0), kind, tmp_path / "used"), saved(lookup(1), kind, tmp_path / "other")
    os.utime(path.with_name(name), (0, 0))
    dense = TensorReader.dense

    def read_and_change(*arguments, **keywords):
        tensor = dense(*arguments, **keywords)
        path.with_name(name).write_bytes(other.with_name(name).read_bytes() if change == "copy" else b"")
        return tensor

    monkeypatch.setattr(TensorReader, "dense", read_and_change)
    with pytest.raises(InvalidProtobuf, match="changed while it was being read"):
        session(path)


def test_renaming_another_file_over_one_that_is_being_read_does_no_harm(tmp_path, monkeypatch):
    path, other = saved(lookup(0), "onnx", tmp_path / "used"), saved(lookup(1), "onnx", tmp_path / "other")
    dense = TensorReader.dense

    def replace_and_read(*arguments, **keywords):
        if other.exists():
            other.replace(path)
        return dense(*arguments, **keywords)

    monkeypatch.setattr(TensorReader, "dense", replace_and_read)
    assert_same(session(path).run(None, FEED), run_onnxruntime(lookup(0), FEED), atol=1e-4)


def test_a_flipped_bit_in_a_large_weight_is_refused(tmp_path):
    path = saved(lookup(0), "slim", tmp_path / "used")
    data = bytearray(path.read_bytes())
    data[len(data) // 2] ^= 1
    path.write_bytes(data)
    with pytest.raises(InvalidProtobuf, match="damaged: it does not match its checksum"):
        session(path)

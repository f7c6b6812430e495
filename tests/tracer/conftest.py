import venv
from importlib import metadata

import onnx
import pytest

from tests.support.models import parse
from tests.support.programs import BRANCHING


@pytest.fixture(autouse=True)
def on_numpy(monkeypatch):
    """These tests count runs of numpy's kernels, of which a native group makes none."""
    monkeypatch.setenv("SLIMRT_PROVIDERS", "numpy")


@pytest.fixture
def model(tmp_path):
    onnx.save(parse(BRANCHING), tmp_path / "model.onnx")
    return tmp_path / "model.onnx"


@pytest.fixture(scope="session")
def python(tmp_path_factory):
    """The interpreter of an environment that has numpy and nothing else."""
    folder = tmp_path_factory.mktemp("venv")
    venv.create(folder, symlinks=True)
    (site,) = folder.glob("lib/*/site-packages")
    numpy = metadata.distribution("numpy")
    for name in {path.parts[0] for path in numpy.files} - {".."}:
        (site / name).symlink_to(numpy.locate_file(name))
    return folder / "bin" / "python"

import pytest

from tests.support.tuning import Machine


@pytest.fixture
def machine(monkeypatch):
    return Machine(monkeypatch)


@pytest.fixture
def table(tmp_path):
    return tmp_path / "table.txt"

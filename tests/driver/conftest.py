import sys

import pytest

from tests.support.backends import EVERYTHING
from tests.support.drivers import serving, vacant_service

collect_ignore_glob = ["*"] if sys.platform == "win32" else []


@pytest.fixture(scope="module")
def example():
    with serving() as service:
        yield service


@pytest.fixture(scope="module")
def everything():
    with serving(EVERYTHING) as service:
        yield service


@pytest.fixture
def vacant():
    with vacant_service() as service:
        yield service

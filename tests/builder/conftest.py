import pytest


@pytest.fixture(autouse=True, scope="module")
def pure_unless_asked():
    """Builds default to `--target any`, and the full runtime that they are compared with runs on numpy."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SLIMRT_PROVIDERS", "numpy")
        yield

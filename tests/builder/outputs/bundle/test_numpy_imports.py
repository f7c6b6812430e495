"""Which of numpy's optional modules some code can import."""

from importlib import metadata

import pytest

from slimrt_builder.outputs.bundle.numpy_imports import reachable_modules
from slimrt_builder.outputs.bundle.packages import from_installation

NUMPY = {
    "numpy/__init__.py": """
from .lib.sets import unique, Poly, plain
def __getattr__(name):
    import numpy.random
if TYPE_CHECKING:
    import numpy.typing
""",
    "numpy/lib/__init__.py": "",
    "numpy/lib/sets.py": """
def unique(x): return _helper(x)
def _helper(x): return np.ma.is_masked(x)
def plain(x): return x
class Poly:
    def roots(self):
        from ..polynomial import solve
""",
    "numpy/matlib.py": "from numpy import *",
    "numpy/ma/__init__.py": "",
    "numpy/fft/__init__.py": "",
    "numpy/typing/__init__.py": "",
    "numpy/random/__init__.py": "",
    "numpy/polynomial/__init__.py": "from .. import fft",
    "numpy/testing/__init__.py": "def check(): np.random.rand()",
}


@pytest.mark.parametrize(
    ("code", "imported", "expected"),
    [
        ("np.plain(x)", [], ""),
        ("if rare: np.unique(x)", [], "ma"),
        ("from numpy import unique as u", [], "ma"),
        ("def f(): return a.random.rand()", [], "random"),
        ("np.Poly(x)", [], "fft polynomial"),
        ("", ["testing"], "random testing"),
        ("", ["matlib"], "fft ma matlib polynomial random testing typing"),
    ],
)
def test_imports_and_mentions_are_followed(code, imported, expected):
    files = {path: text.encode() for path, text in NUMPY.items()}
    assert reachable_modules(files, [code.encode()], imported) == {*expected.split()}


def test_the_real_numpy_needs_ma_for_unique_but_not_for_pad():
    files = from_installation(metadata.distribution("numpy")).files
    assert reachable_modules(files, [b"np.unique(x)"], []) == {"ma"}
    assert reachable_modules(files, [b"np.pad(np.fft.fft(x), 1)"], []) == {"fft"}

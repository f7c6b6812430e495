"""The builder, for Python programs. The commands of the same names are thin layers on these functions.

Each takes its command's options as keywords, returns its result, and raises `BuildError`.
"""

from ..errors import BuildError
from ..report.build_report import Report
from ..verify.verdicts import Verdict
from .builds import build
from .checks import Checked, check
from .conversions import convert
from .traces import Traced, trace

__all__ = ["BuildError", "Checked", "Report", "Traced", "Verdict", "build", "check", "convert", "trace"]

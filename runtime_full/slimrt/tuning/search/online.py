"""`enable_op_tuning`: each new shape is tuned within the run that brings it."""

from __future__ import annotations

import os
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any
from warnings import warn

from ...errors import InvalidArgument
from ...markers import component
from ..table_file import add_records
from .racing import Clock
from .tuner import Tuner

if TYPE_CHECKING:
    from ..choices import Table
    from ..loader import Loader


@component("tuning/search")
class OnlineTuner:
    def __init__(self, loader: Loader, path: str, table: Table) -> None:
        self._seconds = loader.options.tuning_seconds
        if not self._seconds > 0:
            raise InvalidArgument(f"tuning_seconds is {self._seconds}, but must be above 0")
        if not os.access(os.path.dirname(os.path.realpath(path)), os.W_OK):
            raise InvalidArgument(
                f"cannot write the dispatch table {path}: its folder is absent or read-only"
            )
        self.is_working = True
        self._path = path
        self._tuner = Tuner(loader, table)

    def tune(self, inputs: Sequence[Any]) -> None:
        """The application has its answer by now, and must get it whatever goes wrong here."""
        try:
            add_records(self._path, self._tuner.tune(inputs, Clock(self._seconds)))
        except Exception as error:
            self.is_working = False
            warn(f"tuning has stopped: {error}", RuntimeWarning, stacklevel=5)

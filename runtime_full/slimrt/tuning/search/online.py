"""`enable_op_tuning`: each new shape is tuned within the run that brings it."""

from __future__ import annotations

import os
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any
from warnings import warn

from ...engine.interrupts import is_interrupt, run_options
from ...errors import EPFail, Fail, InvalidArgument, LeftOut, NoSuchFile, RuntimeException
from ...markers import component
from ..table_file import add_records
from .measurement import Budget
from .tuner import Tuner

if TYPE_CHECKING:
    from ...engine.options import RunOptions
    from ..dispatch import Reloader
    from ..table import Table

# Of loading the model again, of running it, and of writing the table.
_FAILURES = (NoSuchFile, LeftOut, Fail, EPFail, RuntimeException, MemoryError, InvalidArgument, OSError)


@component("tuning/search", needs=["format/dispatch_table", "arrays/numpy"])
class OnlineTuner:
    def __init__(self, reloader: Reloader, path: str, table: Table) -> None:
        self._seconds = reloader.options.tuning_seconds
        if not self._seconds > 0:
            raise InvalidArgument(f"tuning_seconds is {self._seconds}, but must be above 0")
        if not os.access(os.path.dirname(os.path.realpath(path)), os.W_OK):
            raise InvalidArgument(
                f"cannot write the dispatch table {path}: its folder is absent or read-only"
            )
        self.is_working = True
        self._path = path
        self._tuner = Tuner(reloader, table)

    def tune(self, inputs: Sequence[Any], options: RunOptions) -> None:
        """The application has its answer by now, so a failure is only a warning. An interrupt is not."""
        token = run_options.set(options)
        try:
            self._tuner.tune(inputs, Budget(self._seconds))
            add_records(self._path, self._tuner.records)
            self._tuner.records.clear()
        except _FAILURES as error:
            if is_interrupt(error):
                raise
            self.is_working = False
            warn(f"tuning has stopped: {error}", RuntimeWarning, stacklevel=5)
        finally:
            run_options.reset(token)

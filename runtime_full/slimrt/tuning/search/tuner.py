"""All three kinds of tuning for one model, a feed at a time."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

from ...errors import InvalidArgument
from .findings import Finding
from .graphs import tune_graph
from .measurement import Budget
from .ops import tune_ops
from .patterns import TimedModels, tune_patterns

if TYPE_CHECKING:
    from ..dispatch import Reloader
    from ..table import Choice, Key, Table
    from ..table_file import Records


class Tuner:
    """Adds what it finds to `table`, and leaves alone what is there."""

    def __init__(
        self, reloader: Reloader, table: Table, report: Callable[[str], None] = lambda _: None
    ) -> None:
        if reloader.options.warmup_iter < 0:
            raise InvalidArgument(f"warmup_iter is {reloader.options.warmup_iter}, but must not be negative")
        self.table = table
        self.records: Records = {}  # what it has added, as the file will hold it
        self.unfinished = 0  # the spaces that the time did not reach
        self.models = TimedModels(reloader)
        self._report = report
        self._winning_passes: Counter[Choice] = Counter()

    def tune(self, inputs: Sequence[Any], budget: Budget) -> None:
        """Passes come first and ops last, since each decides which the next will meet."""
        self._report("fusions")
        passes = tune_patterns(self.models, self.table, inputs, budget.share(0.4))
        model = self.models[passes.choice]
        try:
            self._report("sparse products")
            self._add(tune_graph(model, self.table, inputs, budget.share(0.5)), model.threads)
            self._report("ops")
            self._add(tune_ops(model, self.table, inputs, budget), model.threads)
        finally:
            model.release_candidates()
        self.unfinished += len(model.spaces.keys() & model.timing.times.keys() - self.table.keys())
        self._winning_passes[passes.choice] += 1
        ((commonest, _),) = self._winning_passes.most_common(1)
        # This record also tells that the shape is tuned, so it goes in last.
        findings = {model.pattern_key(None): Finding(commonest, ()), model.pattern_key(passes.shapes): passes}
        self._add(findings, model.threads)

    def _add(self, findings: dict[Key, Finding], threads: int) -> None:
        for key, finding in findings.items():
            self.table[key], self.records[key] = finding.choice, finding.record(threads)

"""All three kinds of tuning for one model, a feed at a time."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

from ...errors import InvalidArgument
from .findings import Finding
from .graphs import tune_graph
from .ops import tune_ops
from .patterns import Benches, tune_patterns
from .racing import Clock

if TYPE_CHECKING:
    from ..choices import Choice, Key, Table
    from ..loader import Loader
    from ..table_file import Records


class Tuner:
    """Adds what it finds to `table`, and leaves alone what is there."""

    def __init__(self, loader: Loader, table: Table, report: Callable[[str], None] = lambda _: None) -> None:
        if loader.options.warmup_iter < 0:
            raise InvalidArgument(f"warmup_iter is {loader.options.warmup_iter}, but must not be negative")
        self.table = table
        self.unfinished = 0  # the sites that the time did not reach
        self.benches = Benches(loader)
        self._report = report
        self._winning_passes: Counter[Choice] = Counter()

    def tune(self, inputs: Sequence[Any], clock: Clock) -> Records:
        """The new records. Passes come first and ops last, since each decides which the next will meet."""
        self._report("fusions")
        passes = tune_patterns(self.benches, self.table, inputs, clock.share(0.4))
        bench = self.benches[passes.choice]
        self._report("sparse products")
        findings = self._add(tune_graph(bench, self.table, inputs, clock.share(0.5)))
        self._report("ops")
        findings |= self._add(tune_ops(bench, self.table, inputs, clock))
        self.unfinished += len(bench.sites.keys() & bench.lap.times.keys() - self.table.keys())
        bench.tidy()
        self._winning_passes[passes.choice] += 1
        ((commonest, _),) = self._winning_passes.most_common(1)
        # This record also tells that the shape is tuned, so it goes in last.
        findings |= self._add(
            {bench.pattern_key(None): Finding(commonest, ()), bench.pattern_key(passes.shapes): passes}
        )
        return {key: finding.record(bench.threads) for key, finding in findings.items()}

    def _add(self, findings: dict[Key, Finding]) -> dict[Key, Finding]:
        self.table.update({key: finding.choice for key, finding in findings.items()})
        return findings

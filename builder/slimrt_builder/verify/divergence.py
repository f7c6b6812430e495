"""Finds the node at which slimrt's and onnxruntime's answers part, and whether it has an excuse."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from onnx import NodeProto

from ..errors import BuildError
from .comparison import Gap, is_apart, is_far, measure_gap
from .differences import Evidence, differences_of, is_quantised, is_random
from .excerpts import Excerpts, inputs_of

# The values that one run brings back. All of a large model's would not fit in memory.
_PROBES = 48

# slimrt's outputs and onnxruntime's for a model, on the feed that showed the difference and more inputs.
RunBoth = Callable[[Path, Mapping[str, Any]], tuple[Sequence[Any], Sequence[Any]]]


@dataclass(frozen=True)
class Divergence:
    """`value` is the node's output. `excuse` is why this need be no fault, if there is a reason."""

    value: str
    place: str
    excuse: str | None


class Search:
    """Works back from an output that is far, by asking both runtimes for the values before it."""

    def __init__(self, excerpts: Excerpts, run_both: RunBoth) -> None:
        self._excerpts = excerpts
        self._run_both = run_both
        self._draws: dict[str, Any] = {}

    def locate(self, output: str) -> Divergence:
        """The first node that is far, unless it is right in itself and only magnifies an earlier gap."""
        if divergence := self._judge_draws(output):
            return divergence
        far = self._earliest(output, is_far)
        if divergence := self._judge_alone(far):
            return divergence
        origin = self._earliest(far, is_apart)
        if origin != far and (divergence := self._judge_alone(origin)):
            return divergence
        place = f"{_describe(self._excerpts.producers[far])}, which agrees when it is run alone"
        return Divergence(far, place, self._excuse_upstream(far))

    def _probe(self, values: Sequence[str], given: Mapping[str, Any] | None = None) -> dict[str, Any]:
        """Each value on slimrt and on onnxruntime."""
        values, given = list(dict.fromkeys(values)), {**self._draws, **(given or {})}
        actual, expected = self._run_both(self._excerpts.write(values, given), given)
        return dict(zip(values, zip(actual, expected)))

    def _judge_draws(self, output: str) -> Divergence | None:
        """From here on, give both runtimes the same random numbers. None if the output is still far."""
        producers = self._excerpts.producers
        drawn = [value for value in self._excerpts.upstream([output]) if is_random(producers[value])]
        if not drawn:
            return None
        with suppress(BuildError):
            self._draws = {value: expected for value, (_, expected) in self._probe(drawn).items()}
            if is_far(measure_gap(*self._probe([output])[output])):
                return None
        node = producers[drawn[0]]
        return Divergence(drawn[0], _describe(node), _excuse_by_kind([node], is_random, "random"))

    def _earliest(self, value: str, differs: Callable[[Gap], bool]) -> str:
        """A value that differs although what its node reads does not, as early as can be found."""
        agreeing = set(self._draws)
        count = _PROBES
        with suppress(BuildError):  # a runtime cannot give out some type, so this is as near as we get
            while suspects := self._excerpts.upstream(self._excerpts.sources(value), stop_at=agreeing):
                chosen = {*_spread(suspects, count), *self._excerpts.sources(value)}
                probes = [*(suspect for suspect in suspects if suspect in chosen), value]
                differing = [
                    name for name, pair in self._probe(probes).items() if differs(measure_gap(*pair))
                ]
                if not differing and count > 1:
                    count = 1  # so many outputs have undone the fusion that differs
                    continue
                agreeing.update(set(probes) - {*differing, value})
                value = differing[0] if differing else value
        return value

    def _judge_alone(self, value: str) -> Divergence | None:
        """Give the value's node the same inputs on both runtimes. None if they then agree."""
        node = self._excerpts.producers[value]
        nodes = list(self._excerpts.within(node))
        if excuse := _excuse_by_kind(nodes, is_random, "random"):
            return Divergence(value, _describe(node), excuse)
        try:
            read = self._probe(inputs_of(node)) if inputs_of(node) else {}
            tensors = {name: pair[1] for name, pair in read.items() if isinstance(pair[1], np.ndarray)}
            given = {name: tensors[name] for name in self._excerpts.sources(value) if name in tensors}
            actual, expected = self._probe([value], given)[value]
        except BuildError:
            return None
        if not is_apart(measure_gap(actual, expected)):
            return None
        evidence = [Evidence(inner, [*tensors.values()], actual, expected) for inner in nodes]
        excuse = _excuse_by_kind(nodes, is_quantised, "quantised") or _documented(evidence, slight=False)
        return Divergence(value, _describe(node), excuse)

    def _excuse_upstream(self, far: str) -> str | None:
        """A reason for the small differences that a node has magnified."""
        producers = {value: self._excerpts.producers[value] for value in self._excerpts.upstream([far])}
        nodes = [inner for node in reversed(producers.values()) for inner in self._excerpts.within(node)]
        if excuse := _excuse_by_kind(nodes, is_quantised, "quantised"):
            return excuse
        nearest = [value for value in reversed(producers) if differences_of(producers[value], slight=True)]
        if not nearest:
            return None
        try:
            pairs = self._probe([*nearest[:_PROBES], *self._excerpts.sources(far), far])
        except BuildError:
            return None
        if not is_far(measure_gap(*pairs[far])):  # it was a fusion, which these outputs have undone
            return None
        evidence = [
            Evidence(producers[value], (), actual, expected)
            for value, (actual, expected) in pairs.items()
            if value in nearest and np.shape(actual) == np.shape(expected)
        ]
        return _documented(evidence, slight=True)


def _excuse_by_kind(
    nodes: Iterable[NodeProto], is_kind: Callable[[NodeProto], bool], kind: str
) -> str | None:
    return next((f"{node.op_type} is {kind}" for node in nodes if is_kind(node)), None)


def _documented(evidence: Iterable[Evidence], *, slight: bool) -> str | None:
    cases = (
        row.case for seen in evidence for row in differences_of(seen.node, slight=slight) if row.applies(seen)
    )
    return next((f"docs/ops.md lists this difference: {case}" for case in cases), None)


def _spread(values: Sequence[str], count: int) -> list[str]:
    """At most `count` of them, evenly spaced."""
    return [values[(2 * index + 1) * len(values) // (2 * count)] for index in range(count)]


def _describe(node: NodeProto) -> str:
    if node.name:
        return f"the {node.op_type} node {node.name!r}"
    return f"the {node.op_type} node that gives {next(filter(None, node.output))!r}"

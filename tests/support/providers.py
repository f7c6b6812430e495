"""A provider as a third party would write one."""

import json

import slimrt
from slimrt.arrays import NumpyArrays
from slimrt.engine.executor import Program
from tests.support.oracle import session


class Accelerator:
    """Takes the ops that it is given, and runs them with the numpy kernels."""

    def __init__(self, *ops, name="Accelerator"):
        self.name = name
        self.ops = ops
        self.groups = []
        self.runs = 0

    def configure(self, options):
        self.options = options

    def supports(self, node):
        return node.op in self.ops

    def prepare(self, group):
        self.groups.append([node.op for node in group.nodes])
        return Program(group, NumpyArrays())

    def run(self, prepared, inputs):
        self.runs += 1
        return prepared.run(inputs, slimrt.RunOptions())


def partitioned(model, *providers, level=1):
    """A session with these providers, and numpy behind them."""
    return session(model, level, providers=[*providers, "NumpyExecutionProvider"])


def report_of(model, provider, folder, **options):
    partitioned(model, (provider, options | {"report_file": folder / "report.json"}))
    return json.loads((folder / "report.json").read_text())

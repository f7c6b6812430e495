"""What other platforms are given to run, and how their answers are checked here."""

import pickle
import shutil
from collections.abc import Callable
from typing import NamedTuple

from scripts.zoo import zoo
from slimrt.formats.detection import read_model
from tests.portability import guest
from tests.runtime.test_node_cases import EXCEPTIONS
from tests.support.node_cases import node_cases
from tests.support.oracle import assert_same, run_onnxruntime
from tests.support.workloads import EDGE_CASES, edge_case_runs, tolerance, zoo_model

ARGUMENTS = ("guest.py", "cases", "results")


class Case(NamedTuple):
    """`model` is bytes or a path, and `check` asserts that outputs are right."""

    model: bytes | str
    feed: dict
    check: Callable
    threads: int = 1


def comparing_with(expected, **tolerances):
    return lambda outputs: assert_same(outputs, expected, **tolerances)


def from_node_tests():
    return {
        # The transforms' expected values hold numpy 2's float32 rounding; numpy 1 computes in float64.
        name: Case(case.model, case.feed, (case._replace(atol=1e-5) if "dft" in name else case).check)
        for name, case in node_cases().items()
        if name not in EXCEPTIONS
    }


def from_edge_cases():
    found = {}
    for folder in EDGE_CASES:
        model = str(folder / "model.onnx")
        names = [port.name for port in read_model(model).graph.output_ports]
        for index, (feed, expected) in enumerate(edge_case_runs(folder)):
            found[f"{folder.name} {index}"] = Case(
                model, feed, comparing_with([expected[it] for it in names])
            )
    return found


def from_zoo(*names):
    found = {}
    for name in names:
        model, feed = str(zoo_model(name)), zoo.feeds(name, "other")[1]
        found[name] = Case(model, feed, comparing_with(run_onnxruntime(model, feed), **tolerance(name)), 2)
    return found


def run_cases(cases, folder, run_python):
    """The facts of where they ran, and each one's outputs or error. `run_python` is given ARGUMENTS."""
    plain = {name: (case.model, guest.flatten(case.feed), case.threads) for name, case in cases.items()}
    (folder / "cases").write_bytes(pickle.dumps(plain, protocol=4))
    shutil.copy(guest.__file__, folder)
    run_python(*ARGUMENTS, cwd=folder)
    facts, results = pickle.loads((folder / "results").read_bytes())
    return facts, guest.restore(results)


def assert_cases_pass(cases, folder, run_python):
    """Returns the facts of where they ran."""
    facts, results = run_cases(cases, folder, run_python)
    wrong = {}
    for name, case in cases.items():
        try:
            assert not isinstance(results[name], str), results[name]
            case.check(results[name])
        except AssertionError as error:
            wrong[name] = str(error)[:400]
    assert not wrong, "\n".join(f"{name}: {reason}" for name, reason in wrong.items())
    return facts

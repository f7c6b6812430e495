"""onnx's node tests and the edge cases, through the native provider. `pytest -s` lists what ran natively."""

from collections import Counter

import numpy as np
import pytest

from slimrt import registry
from slimrt_builder.catalogue.selection import ops_of
from tests.support.native import native_session, needs_native, numpy_session
from tests.support.node_cases import node_cases
from tests.support.oracle import assert_same
from tests.support.workloads import EDGE_CASES, edge_case_runs

pytestmark = needs_native


def passes(case, session):
    try:
        case.check(session.run(None, case.feed))
    except AssertionError:
        return False
    return True


def test_node_cases_pass_wherever_numpy_passes_them():
    ran, refusals, failures = Counter(), Counter(), []
    for case in node_cases().values():
        try:
            session, provider = native_session(case.model, level=0)
        except Exception:
            with pytest.raises(Exception):  # noqa: B017
                numpy_session(case.model)
            continue
        if provider.groups and not passes(case, session) and passes(case, numpy_session(case.model)):
            failures.append(case.name)
        ran.update(provider.ran)
        refusals.update(it for it in provider.refusals if "this build has no native" not in it)
    print(f"\nran natively: {dict(sorted(ran.items()))}\nleft to numpy: {refusals.most_common(40)}")
    assert not failures
    lowered = [kernel for kernel, (first, *_) in registry.LOWERINGS.items() if first[1] != "last_resort"]
    assert len(ran) > 0.7 * len([op for op in ops_of(lowered) if "." not in op])  # ONNX has cases for its own


@pytest.mark.parametrize("level", [0, 99], ids=["plain", "optimised"])
@pytest.mark.parametrize("folder", EDGE_CASES, ids=lambda folder: folder.name)
def test_edge_case(folder, level):
    session, _ = native_session(folder / "model.onnx", level)
    for feed, expected in edge_case_runs(folder) * 2:
        for port, output in zip(session.get_outputs(), session.run(None, feed), strict=True):
            assert_same(output, expected[port.name], rtol=1e-3 if output.dtype == np.float16 else 1e-4)
            output[...] = 101  # spoils the second round if it shares memory with anything

"""The cases for a wheel with no numpy: between them they use every lowering and every C kernel."""

from collections import Counter
from functools import partial
from unittest.mock import patch

import numpy as np

from slimrt import itt
from slimrt.engine import seeds
from slimrt_builder.catalogue.components import CKernel, Lowering
from slimrt_builder.catalogue.markers import full_catalogue
from tests.portability.cases import Case, comparing_with, from_edge_cases, from_node_tests
from tests.portability.guest import FORMATS
from tests.portability.sampling import sample_tests
from tests.runtime.api.test_leniencies import EXPERIMENTS
from tests.support.harvest import Needs
from tests.support.models import parse, single_op
from tests.support.native import plain_session
from tests.support.oracle import assert_same, run_onnxruntime
from tests.support.parts import part_cases

SAMPLES_OF_A_KIND = 3
NATIVE = {it.id for it in full_catalogue().values() if isinstance(it, Lowering | CKernel) and not it.tuned}
NATIVE -= {"c/sparse_gemm", "c/sparse_pack", "native/lowers/EncoderLayer"}  # which only a table chooses
NATIVE -= {"native/folds/identity", "native/lowers/identity"}  # the passes leave them no node


def is_plain(values):
    """Only these travel to a guest and back."""
    return all(isinstance(value, np.ndarray) and value.dtype.name in FORMATS for value in values)


def parts_needed_by(component):
    """A trace does not name those that a lowering always has."""
    return [name for name in full_catalogue()[component].needs if full_catalogue()[name].part_of]


def run_here(model, feed):
    """The outputs without numpy, and what of NATIVE they took. For a case that is refused, nothing."""
    if not is_plain(feed.values()):
        return None, set()
    previous = itt.attach(seen := Needs())
    try:
        with patch.object(seeds, "_last_seed", [0]):  # as the guest sets it
            outputs = plain_session(model).run(None, feed)
    except Exception:  # which cases run at all is other tests' business
        return None, set()
    finally:
        itt.attach(previous)
    return (
        (outputs, NATIVE & seen.union(*map(parts_needed_by, seen & NATIVE)))
        if is_plain(outputs)
        else (None, set())
    )


def assert_nearly_same(outputs, expected, is_drawn):
    """Machines differ in whether they fuse a product with a sum, which may move an 8-bit code by one."""
    for output, wanted in zip(outputs, expected, strict=True):
        if wanted.dtype in (np.int8, np.uint8) and output.dtype == wanted.dtype:
            assert_same(output.astype(float), wanted.astype(float), rtol=0, atol=1)
            assert np.count_nonzero(output != wanted) <= wanted.size // 100
        else:
            is_wide = wanted.dtype == np.float64 and not is_drawn  # which is done in float32
            assert_same(output, wanted, *((1e-9, 1e-12) if is_wide else (1e-3, 1e-4)))


def wide_arithmetic():
    """What a 32-bit machine has no instructions for, on numbers of every size."""
    random = np.random.default_rng(0)
    x, y = random.integers(-(2**63), 2**63, (2, 2000)) >> random.integers(0, 64, (2, 2000))
    x[:4] = 2**63 - 1, -(2**63), 2**60 + 2**36 + 1, -(2**60 + 2**36 + 1)  # the last two must not round twice
    y[np.isin(y, (0, -1))] = 3
    models = {op: single_op(op, [x, y], opset=17) for op in ("Div", "Mod")}
    models |= {f"Cast to {to}": single_op("Cast", [x], opset=17, to=to) for to in (1, 11)}
    models |= {
        f"Cast from {dtype}": single_op("Cast", [(x / 3).astype(dtype)], opset=17, to=7) for dtype in "fd"
    }
    return {
        name: Case(
            model.SerializeToString(), feed, comparing_with(run_onnxruntime(model, feed), rtol=0, atol=0)
        )
        for name, (model, feed) in models.items()
    }


def has_denormals(case):
    floats = [x for x in case.feed.values() if x.dtype == np.float32]
    return any(((x != 0) & (abs(x) < np.finfo(np.float32).tiny)).any() for x in floats)


def rare_cases():
    """For what the other tests run only on numpy, on float16 feeds, or not at all after the passes."""
    x, whole = np.linspace(-2, 2, 24, dtype=np.float32).reshape(1, 2, 3, 4), np.arange(-6, 6)
    for op, inputs, attributes in EXPERIMENTS:
        yield single_op(op, inputs, opset=9, constants=[1, 2, 3], **attributes)
    yield single_op("Attention", [x, x, x], opset=23, softcap=0.5)
    keys = np.sin(np.arange(2 * 150 * 20, dtype=np.float32)).reshape(1, 2, 150, 20)  # of several blocks
    for queries in keys[:, :, :1], keys[:, :, :70]:
        yield single_op("Attention", [queries.copy(), keys, keys], opset=23)
    yield single_op("PRelu", [whole, whole[::-1].copy()], opset=17)
    yield single_op("ai.onnx.ml.LabelEncoder", [whole], opset=2, keys_int64s=[1, -3], values_int64s=[7, 8])
    for body in (
        "h = Cast<to=10>(x)  t = Transpose(h)  y = Cast<to=1>(t)",
        "n = Size(x)  size = Unsqueeze(n, first)  y = Reshape(x, size)",
        "y = Identity(x)",
    ):
        yield parse(f"g (float[a, b, c, d] x) => (y) {{ {body} }}", weights={"first": [0]}), {"x": x}


def native_cases(folder):
    """The cases by name, and what of NATIVE none of them uses.

    They are all the node tests and edge cases that need no numpy, and a few of the other tests' models for
    each component and dtype. Those must give what they give here.
    """
    cases, used, kinds = wide_arithmetic(), set(), Counter()
    for name, case in (from_node_tests() | from_edge_cases()).items():
        if "expanded" not in name:  # the same ops again, in long chains
            outputs, components = run_here(case.model, case.feed)
            if outputs:
                is_random = "training_dropout" in name  # onnx expects numpy's draws
                cases[name] = case._replace(check=comparing_with(outputs)) if is_random else case
                used |= components
    rare = enumerate([*part_cases(), *rare_cases()])
    parts = {f"rare {at}": (model.SerializeToString(), feed) for at, (model, feed) in rare}
    for name, (model, feed) in (parts | sample_tests(folder)).items():
        outputs, components = run_here(model, feed)
        own = {(component, *(it.dtype for it in outputs[:1])) for component in components}
        if any(name in parts or kinds[kind] < SAMPLES_OF_A_KIND for kind in own):
            cases[name] = Case(
                model, feed, partial(assert_nearly_same, expected=outputs, is_drawn="c/random" in components)
            )
            used |= components
            kinds.update(own)
    return cases, NATIVE - used

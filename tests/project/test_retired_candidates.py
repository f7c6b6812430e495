"""Files of the first release that name a tuning candidate which has since retired."""

import pytest

from slimrt_builder.catalogue.ids import RETIRED
from slimrt_builder.lock import read_lock
from slimrt_builder.sources.merge import merge_traces
from slimrt_builder.table import read_table
from tests.support.workloads import ROOT

SAMPLES = ROOT / "tests/data/formats"
pytestmark = pytest.mark.parametrize("retired", [name for name in RETIRED if name.startswith("kernel/")])


def sample_with(name, old, new, folder):
    text = (SAMPLES / name).read_text()
    assert old in text
    (folder / name).write_text(text.replace(old, new))
    return folder / name


def general(variant):
    return variant.rpartition("/")[0]


def test_a_lock_file_gets_the_general_kernel(retired, tmp_path):
    lock = read_lock(
        sample_with("lock-with-table-v1.lock", "kernel/ai.onnx/Conv/1/Winograd", retired, tmp_path)
    )
    assert general(retired) in lock.needed
    assert [record.kernel for record in lock.table] == [general(retired)]


def test_a_trace_gets_the_general_kernel(retired, tmp_path):
    trace = sample_with("trace-v1.csv", "kernel,ai.onnx/MaxPool/1", retired.replace("/", ",", 1), tmp_path)
    assert merge_traces([trace]).components[general(retired)].count >= 2


def test_a_table_keeps_its_other_records(retired, tmp_path):
    table = sample_with("table-v1.txt", "kernel/ai.onnx/Conv/1/PatchRows", retired, tmp_path)
    kernels = {record.kernel for record in read_table(table)}
    assert kernels == {general(retired), "native/lowers/Convolution", "mixed"}

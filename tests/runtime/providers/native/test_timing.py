import slimrt
import slimrt_tracer
from slimrt_builder.cli.demo import DEMO_WORKLOAD
from tests.support.native import needs_native
from tests.support.workloads import load_npz


@needs_native
def test_trace_counts_and_times_the_c_kernels_within_their_group(tmp_path):
    with slimrt_tracer.trace(tmp_path) as collector:
        session = slimrt.InferenceSession(DEMO_WORKLOAD / "model.onnx", providers=["NativeExecutionProvider"])
        for _ in range(3):
            session.run(None, load_npz(DEMO_WORKLOAD / "zero_to_nine.npz"))
    used = collector.trace.components
    assert used["c/gemm"].count == used["c/pool"].count == 3
    assert used["c/gemm"].total > 0 and used["c/pool"].total > 0
    assert used["c/gemm"].total + used["c/pool"].total <= used["kernel/slimrt/Group/1"].total

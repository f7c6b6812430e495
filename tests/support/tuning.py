"""Small models to tune, tables with chosen contents, and a machine whose times a test decides."""

import ctypes
import random

import numpy as np

import slimrt
from slimrt import components, registry
from slimrt.engine import executor
from slimrt.session.tune import reloader_for, tune
from slimrt.tuning.search import measurement, offline, timed_model, timed_plan
from slimrt.tuning.search.findings import Finding
from slimrt.tuning.table import DEFAULT, shapes_of
from slimrt.tuning.table_file import add_records, read_table
from tests.support.models import parse
from tests.support.networks import noise

NUMPY, NATIVE = ["NumpyExecutionProvider"], ["NativeExecutionProvider"]
RELU = "kernel/ai.onnx/Relu/6"


def rectifier():
    return parse("m (float[n] x) => (float[n] y) { y = Relu(x) }").SerializeToString()


def convolution(stride=1):
    text = f"""m (float[1, 16, h, w] x) => (float[1, 16, ?, ?] y) {{
        y = Conv<pads = [1, 1, 1, 1], strides = [{stride}, {stride}]>(x, w)
    }}"""
    return parse(text, weights={"w": noise(16, 16, 3, 3)}).SerializeToString()


def attention():
    text = """m (float[2, n, 8] q, float[2, 8, n] k, float[2, n, 8] v) => (float[2, n, 8] y) {
        scores = MatMul(q, k)
        weights = Softmax(scores)
        y = MatMul(weights, v)
    }"""
    return parse(text).SerializeToString()


def attention_feed(length):
    return {"q": noise(2, length, 8), "k": noise(2, 8, length), "v": noise(2, length, 8, seed=1)}


def byte_products(*sparsities):
    """A chain of dynamically quantised products."""
    nodes = [
        f"x{at + 1} = com.microsoft.DynamicQuantizeMatMul(x{at}, w{at}, scale)"
        for at in range(len(sparsities))
    ]
    weights = {"scale": np.float32(0.01)}
    for at, sparsity in enumerate(sparsities):
        generator = np.random.default_rng(at)
        codes = generator.integers(-63, 64, (64, 64), np.int8)  # onnxruntime saturates on larger ones
        weights[f"w{at}"] = codes * (generator.random((64, 16)) >= sparsity).repeat(4, 1)
    text = f"m (float[n, 64] x0) => (float[n, 64] x{len(nodes)}) {{ {' '.join(nodes)} }}"
    return parse(text, weights=weights).SerializeToString()


def options_with(table="absent", threads=1, **settings):
    options = slimrt.SessionOptions()
    options.dispatch_table_file_root, options.intra_op_num_threads = table, threads
    for name, value in settings.items():
        setattr(options, name, value)
    return options


def session_with(model, table, providers=NUMPY, **settings):
    return slimrt.InferenceSession(model, options_with(table, **settings), providers, enable_fallback=0)


def surveyed(model, feed, providers=NUMPY, passes=DEFAULT, threads=1):
    """A timed model that has run the feed, and so knows its search spaces and stages; and its inputs."""
    found = timed_model.TimedModel(reloader_for(model, options_with(threads=threads), providers), passes)
    inputs = found.inputs_for(feed)
    found.trial({}, inputs)()
    return found, inputs


def store(path, choices, needs=(), threads=1):
    add_records(
        str(path), {key: Finding(choice, (), needs=needs).record(threads) for key, choice in choices.items()}
    )
    return path


def choose_everywhere(path, model, feed, choice, providers=NUMPY, threads=1):
    """Add to a table this choice for each space that could run by it."""
    found, _ = surveyed(model, feed, providers, threads=threads)
    spaces = [key for key, space in found.spaces.items() if choice[0] in (space.default, *space.others)]
    assert spaces
    return store(path, dict.fromkeys(spaces, choice), threads=threads)


def choose_passes(path, model, feed, passes, providers=NUMPY):
    found, inputs = surveyed(model, feed, providers)
    return store(path, dict.fromkeys([found.pattern_key(None), found.pattern_key(shapes_of(inputs))], passes))


def tuned(path, model, feeds, providers=NUMPY, **settings):
    """The choices that are not the default, by op, and the tuner's own account."""
    outcome = tune(model, feeds, str(path), options_with(**settings), providers)
    table = read_table(str(path))
    return sorted((op, choice) for (op, _), choice in table.items() if choice != DEFAULT), outcome


class Machine:
    """Takes the place of the tuner's clock. Time passes only as kernels spend it, with seeded noise."""

    def __init__(self, monkeypatch):
        self.now, self.noise, self.calls = 0.0, 0.0, []
        self._monkeypatch, self._random = monkeypatch, random.Random(0)
        for module in timed_model, offline, measurement, timed_plan:
            monkeypatch.setattr(module, "perf_counter", self._read)

    def _read(self):
        self.now += 1e-6
        return self.now

    def spend(self, milliseconds):
        """Now and then a run is held up for much longer, as on a real machine."""
        delay = self._random.expovariate(1) * (8 if self._random.random() < 0.1 else 1)
        seconds = milliseconds / 1e3 * (1 + self.noise * delay)
        self.now += seconds
        return seconds

    def kernel(self, component, cost, compute=None):
        """Make a kernel take `cost` milliseconds, or `cost(x, setting)`. It notes its calls."""
        compute = compute or components.find(component)

        def spending(x, /, *others, setting=None):
            self.calls.append(component.rpartition("/")[2])
            self.spend(cost(x, setting) if callable(cost) else cost)
            return compute(x, *others)

        self._monkeypatch.setitem(components._found, component, spending)

    def ops(self, costs):
        """Make each node take the milliseconds that `costs` has for its op."""

        def binding(node, arrays, bind=executor.bind):
            kernel = bind(node, arrays)
            return lambda *inputs: (self.spend(costs.get(node.op, 0)), kernel(*inputs))[1]

        self._monkeypatch.setattr(executor, "bind", binding)

    def rectifier(self, name, cost, compute=lambda x: np.maximum(x, 0), is_default=False):
        """Add a variant of Relu, and give its id."""
        component, table = f"{RELU}/{name}", registry.VARIANTS if is_default else registry.TUNED_VARIANTS
        self.kernel(component, cost, compute)
        self._monkeypatch.setitem(components._found, f"{component}?", lambda node: True)
        self._monkeypatch.setitem(table, RELU, [*table.get(RELU, ()), component])
        return component

    def native(self, cost):
        """Make each C call take `cost(kernel, count of earlier products)` milliseconds."""
        run_calls = timed_plan.run_calls

        def spending(library, state, threads, ticks):
            calls = ctypes.c_int64.from_address(state + 8).value  # the `next` of a `run_state`
            status = run_calls(library, state, threads, ticks)
            words, clock = (
                ctypes.cast(address, ctypes.POINTER(ctypes.c_int64)) for address in (calls, ticks)
            )
            at = count = products = 0
            while words[at]:
                address, tasks, _, pointers, numbers = words[at : at + 5]
                at += 6 + 2 * pointers + numbers
                if tasks:
                    name = library.kernel_name(address)
                    clock[count] = int(1e9 * self.spend(cost(name, products)))
                    count, products = count + 1, products + name.endswith("gemm")
            return status

        self._monkeypatch.setattr(timed_plan, "run_calls", spending)

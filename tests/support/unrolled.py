"""Long models, written out step by step as tracing exporters give them."""

import numpy as np

from tests.support.models import parse


def unrolled_rnn(steps, width=16):
    """From x[steps, batch, width] to every step's state, all of which stay alive until the end."""
    random = np.random.default_rng(0)
    weights = {name: random.standard_normal((width, width), np.float32) / width for name in ("w", "r")}
    weights |= {f"at{step}": np.int64(step) for step in range(steps)}
    weights |= {"h0": np.zeros((1, width), np.float32), "axes": np.int64([0])}
    body = "".join(
        f"""
        x{step} = Gather(x, at{step})
        fed{step} = MatMul(x{step}, w)
        kept{step} = MatMul(h{step}, r)
        sum{step} = Add(fed{step}, kept{step})
        h{step + 1} = Tanh(sum{step})
        y{step} = Unsqueeze(h{step + 1}, axes)"""
        for step in range(steps)
    )
    states = ", ".join(f"y{step}" for step in range(steps))
    shape = f"float[{steps}, batch, {width}]"
    return parse(f"rnn ({shape} x) => ({shape} y) {{ {body}\n y = Concat<axis = 0>({states}) }}", 17, weights)


def matrix_power(products):
    """x[n, n] to the power of `products` + 1: one group, whose run takes as long as `n` makes it."""
    body = "\n".join(f"p{index + 1} = MatMul(p{index}, x)" for index in range(products))
    return parse(f"power (float[n, n] x) => (float[n, n] p{products}) {{ {body.replace('(p0,', '(x,')} }}")

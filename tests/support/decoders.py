"""A small language model with random weights, whose nodes are those that optimum exports for Llama."""

import numpy as np

from .models import parse

VOCABULARY, HEADS, KEY_HEADS, DEPTH = 97, 4, 2, 16
WIDTH = HEADS * DEPTH

_CONSTANTS = {
    "i0": 0, "i1": 1, "i2": 2, "v0": [0], "v1": [1], "v2": [2], "v3": [3], "last": [-1], "end": [2**63 - 1],
    "half": [DEPTH // 2], "depth": [DEPTH], "heads": [HEADS], "key_heads": [KEY_HEADS], "v12": [1, 2],
    "group": [HEADS // KEY_HEADS], "two": np.float32(2), "one": np.float32(1), "zero": np.float32(0),
    "epsilon": np.float32(1e-5), "lowest": np.finfo(np.float32).min, "root": np.float32(DEPTH**-0.25),
    "frequencies": np.tile(1e4 ** -np.linspace(0, 1, DEPTH // 2, endpoint=False, dtype=np.float32), 2),
}  # fmt: skip

_MASK_AND_ANGLES = """
    x0 = Gather(embeddings, input_ids)
    past_shape = Shape(past_0_key)  seen = Gather(past_shape, i2)
    ids_shape = Shape(input_ids)  new = Gather(ids_shape, i1)  total = Add(seen, new)
    rows = Range(seen, total, i1)  row = Unsqueeze(rows, v1)  columns = Range(i0, total, i1)
    is_before = LessOrEqual(columns, row)
    is_token = Cast<to=9>(attention_mask)  are_tokens = Unsqueeze(is_token, v12)
    is_seen = And(is_before, are_tokens)  mask = Where(is_seen, zero, lowest)
    places = Cast<to=1>(position_ids)  place = Unsqueeze(places, v2)  turns = Mul(place, frequencies)
    angles = Unsqueeze(turns, v1)  cos = Cos(angles)  sin = Sin(angles)
"""


def _normalized(y, x):
    return f"""
        {y}_2 = Pow({x}, two)  {y}_m = ReduceMean({y}_2, last)  {y}_e = Add({y}_m, epsilon)
        {y}_s = Sqrt({y}_e)  {y}_r = Div(one, {y}_s)  {y}_n = Mul({x}, {y}_r)  {y} = Mul(gain, {y}_n)
    """


def _size(y, x, axis):
    return f"{y}_s = Shape({x})  {y}_g = Gather({y}_s, {axis})  {y} = Unsqueeze({y}_g, v0)\n"


def _heads(y, x, weights):
    return f"""
        {y}_p = MatMul({x}, {weights})  {y}_t = Concat<axis=0>({x}_b, {x}_l, last, depth)
        {y}_r = Reshape({y}_p, {y}_t)  {y} = Transpose<perm=[0, 2, 1, 3]>({y}_r)
    """


def _rotated(y, x):
    return f"""
        {y}_a = Slice({x}, v0, half, v3, v1)  {y}_b = Slice({x}, half, end, v3, v1)  {y}_n = Neg({y}_b)
        {y}_h = Concat<axis=-1>({y}_n, {y}_a)  {y}_c = Mul({x}, cos)  {y}_s = Mul({y}_h, sin)
        {y} = Add({y}_c, {y}_s)
    """


def _repeated(y, x):
    sizes = _size(f"{y}_b", x, "i0") + _size(f"{y}_l", x, "i2")
    return f"""{sizes}
        {y}_u = Unsqueeze({x}, v2)  {y}_w = Concat<axis=0>({y}_b, key_heads, group, {y}_l, depth)
        {y}_e = Expand({y}_u, {y}_w)  {y}_t = Concat<axis=0>({y}_b, heads, {y}_l, depth)
        {y} = Reshape({y}_e, {y}_t)
    """


def _layer(n):
    return f"""
        {_normalized(f"h{n}", f"x{n}")}  {_size(f"h{n}_b", f"h{n}", "i0")}  {_size(f"h{n}_l", f"h{n}", "i1")}
        {"".join(_heads(f"{name}{n}", f"h{n}", f"w{name}{n}") for name in "QKV")}
        {_rotated(f"rq{n}", f"Q{n}")}  {_rotated(f"rk{n}", f"K{n}")}
        present_{n}_key = Concat<axis=-2>(past_{n}_key, rk{n})
        present_{n}_value = Concat<axis=-2>(past_{n}_value, V{n})
        {_repeated(f"keys{n}", f"present_{n}_key")}  {_repeated(f"values{n}", f"present_{n}_value")}
        m{n} = Slice(mask, v0, keys{n}_l, v3, v1)  kt{n} = Transpose<perm=[0, 1, 3, 2]>(keys{n})
        sq{n} = Mul(rq{n}, root)  sk{n} = Mul(kt{n}, root)  s{n} = MatMul(sq{n}, sk{n})
        ms{n} = Add(s{n}, m{n})  p{n} = Softmax<axis=-1>(ms{n})  a{n} = MatMul(p{n}, values{n})
        at{n} = Transpose<perm=[0, 2, 1, 3]>(a{n})
        joined{n} = Concat<axis=0>(h{n}_b, h{n}_l, last)  aj{n} = Reshape(at{n}, joined{n})
        o{n} = MatMul(aj{n}, wo{n})  y{n} = Add(x{n}, o{n})  {_normalized(f"g{n}", f"y{n}")}
        gate{n} = MatMul(g{n}, wg{n})  sg{n} = Sigmoid(gate{n})  silu{n} = Mul(gate{n}, sg{n})
        up{n} = MatMul(g{n}, wu{n})  z{n} = Mul(silu{n}, up{n})  d{n} = MatMul(z{n}, wd{n})
        x{n + 1} = Add(y{n}, d{n})
    """


def decoder(layers=2):
    rng = np.random.default_rng(0)
    shapes = {"embeddings": (VOCABULARY, WIDTH), "head": (WIDTH, VOCABULARY), "gain": (WIDTH,)}
    for n in range(layers):
        shapes |= {f"w{name}{n}": (WIDTH, WIDTH) for name in "Qogud"}
        shapes |= {f"w{name}{n}": (WIDTH, KEY_HEADS * DEPTH) for name in "KV"}
    weights = {name: rng.standard_normal(shape, np.float32) for name, shape in shapes.items()}
    weights |= {name: array / WIDTH**0.5 for name, array in weights.items() if name.startswith("w")}
    cache = [f"{n}_{kind}" for n in range(layers) for kind in ("key", "value")]
    pasts = ", ".join(f"float[batch, {KEY_HEADS}, past, {DEPTH}] past_{name}" for name in cache)
    text = f"""decoder (
        int64[batch, length] input_ids, int64[batch, total] attention_mask, int64[batch, length] position_ids,
        {pasts}
    ) => (logits, {", ".join(f"present_{name}" for name in cache)}) {{
        {_MASK_AND_ANGLES}  {"".join(map(_layer, range(layers)))}
        {_normalized("final", f"x{layers}")}  logits = MatMul(final, head)
    }}"""
    model = parse(text, opset=18, weights=_CONSTANTS | weights)
    for output in model.graph.output:
        output.type.tensor_type.elem_type = 1
    return model

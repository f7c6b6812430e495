"""Greedy text generation on any runtime's sessions. It needs no numpy, so it can run beside a wheel."""

import ctypes
import sys


def empty_cache(session):
    """For each input that is a past, a tensor of no tokens."""
    pasts = [port for port in session.get_inputs() if port.name.startswith("past")]
    if numpy := sys.modules.get("numpy"):
        return {port.name: numpy.zeros((1, port.shape[1], 0, port.shape[3]), "float32") for port in pasts}
    return {port.name: (ctypes.c_float * port.shape[3] * 0 * port.shape[1] * 1)() for port in pasts}


def best_token(logits):
    scores = memoryview(logits).cast("B").cast("f")[-logits.shape[-1] :].tolist()
    return scores.index(max(scores))


def greedy_tokens(session, prompt, count):
    """For a decoder that returns its logits, and then a present for each past."""
    cache, seen, new, tokens = empty_cache(session), 0, [*prompt], []
    while len(tokens) < count:
        total = seen + len(new)
        feed = {"input_ids": [new], "attention_mask": [[1] * total], "position_ids": [[*range(seen, total)]]}
        logits, *presents = session.run(None, feed | cache)
        cache, seen, new = dict(zip(cache, presents, strict=True)), total, [best_token(logits)]
        tokens += new
    return tokens

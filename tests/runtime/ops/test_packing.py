import numpy as np
import pytest

from slimrt.errors import Declined
from slimrt.ops.gguf import FORMATS, dequantize_packed
from slimrt.ops.packing import pack, unpack
from tests.support.models import single_op
from tests.support.oracle import assert_same
from tests.support.samples import Samples, assert_matches_reference

s = Samples()


@pytest.mark.parametrize("name", FORMATS)
def test_gguf_formats(name):
    values, size, _ = FORMATS[name]
    data = s.codes(60 * size)
    assert_matches_reference(
        *single_op("DequantizePacked", [data], opset=29, format=name, shape=[30, 2 * values]), rtol=0, atol=0
    )


@pytest.mark.parametrize(("name", "cause"), [("gguf:iq2_s", "not supported"), ("gguf:q4_0", "not whole")])
def test_bad_gguf_is_refused(name, cause):
    with pytest.raises(ValueError, match=cause):
        dequantize_packed(s.codes(17), format=name, shape=(32,))


@pytest.mark.parametrize("output_type", [2, 12])
@pytest.mark.parametrize(("shape", "axis"), [((23,), -1), ((7, 3, 2), 0), ((2, 0), 1), ((0, 5), 1)])
@pytest.mark.parametrize(
    "form",
    [{"bits": 1}, {"bits": 5}, {"bits": 8}, {"radix": 3, "group_size": 5}, {"radix": 3, "group_size": 39}],
)
def test_packing_round_trips(form, shape, axis, output_type):
    x = s.integers(0, form.get("radix") or 2 ** form["bits"], *shape, dtype=np.uint8)
    assert_matches_reference(*single_op("Pack", [x], opset=29, axis=axis, output_type=output_type, **form))
    words = pack(x, axis=axis, output_type=output_type, **form)
    assert_same(unpack(words, np.array(shape[axis]), axis=axis, **form), x)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: pack(np.uint8([8]), bits=3), "below the radix"),
        (lambda: pack(np.uint8([1]), bits=3, radix=8), "either bits"),
        (lambda: pack(np.uint8([1]), radix=3, group_size=40), "out of range"),
        (lambda: unpack(np.uint8([1]), np.array(3), bits=3), "not a packing"),
    ],
)
def test_bad_packings_are_refused(call, cause):
    with pytest.raises((ValueError, Declined), match=cause):
        call()

"""Draws the windows and channel counts that the native convolutions and pools take."""

from hypothesis import strategies as st

channel_counts = st.sampled_from([1, 2, 3, 8, 13, 16, 24, 35, 70])


@st.composite
def planar_windows(draw, max_taps=7):
    """Spatial sizes, a kernel that fits them, and its attributes."""
    rank = draw(st.integers(1, 2))

    def each(elements, count=rank):
        return draw(st.lists(elements, min_size=count, max_size=count))

    kernel, dilations = each(st.integers(1, max_taps)), each(st.sampled_from([1, 1, 1, 2, 3]))
    attributes = {"strides": each(st.sampled_from([1, 1, 2, 3])), "dilations": dilations}
    if draw(st.integers(0, 3)):
        attributes["pads"] = each(st.integers(0, 4), 2 * rank)
    else:
        attributes["auto_pad"] = draw(st.sampled_from(["SAME_UPPER", "SAME_LOWER", "VALID"]))
    sizes = [(taps - 1) * gap + draw(st.integers(1, 26)) for taps, gap in zip(kernel, dilations)]
    return sizes, kernel, attributes

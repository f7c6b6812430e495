"""The README's chart: a row for each deployment, and a panel of bars for each measure.

GitHub shows an SVG as an image, which cannot know the page's theme, only the system's. So the chart has
no background, and only colours that read on both white and black.
"""

from collections.abc import Iterator
from html import escape

from slimrt_builder.console import printable
from slimrt_builder.report.peers import Race, Result

from .measures import MEASURES, Measure

_LABELS, _PANEL, _FIGURE = 158, 178, 72
_HEADER, _ROW, _BAR = 50, 27, 15
_STYLE = """
text { font: 13px -apple-system, "Segoe UI", Helvetica, Arial, sans-serif; fill: #78818d }
rect { fill: #8b949e; fill-opacity: .55 }
line { stroke: #8b949e; stroke-opacity: .4 }
.heading { font-size: 14px; font-weight: 700 }
.note { font-size: 11.5px }
.ours text { fill: #10967e; font-weight: 600 }
.ours rect { fill: #14a58b; fill-opacity: 1 }
"""


def draw(race: Race) -> str:
    width, height = _LABELS + _PANEL * len(MEASURES), _HEADER + _ROW * len(race.results) + 26
    caption = f"{race.model}, one thread, {race.machine}. Shorter is better."
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'viewBox="0 0 {width} {height}" role="img">',
        f"<title>slimrt against other runtimes</title><style>{_STYLE}</style>",
    ]
    for column, measure in enumerate(MEASURES):
        left = _LABELS + _PANEL * column
        parts += [_text(left, 16, measure.name, "heading"), _text(left, 33, measure.meaning, "note")]
        parts.append(f'<line x1="{left - 0.5}" y1="{_HEADER - 6}" x2="{left - 0.5}" y2="{height - 30}"/>')
    for index, result in enumerate(race.results):
        kind = "ours" if result.is_ours else "peer"
        parts.append(f'<g class="{kind}" transform="translate(0 {_HEADER + _ROW * index})">')
        parts.append(_text(0, _BAR - 3, result.name))
        for column, measure in enumerate(MEASURES):
            parts += _bar(race, result, measure, _LABELS + _PANEL * column)
        parts.append("</g>")
    return "\n".join([*parts, _text(0, height - 6, caption, "note"), "</svg>", ""])


def _bar(race: Race, result: Result, measure: Measure, left: int) -> Iterator[str]:
    length = 0.0
    if value := measure.of(result):
        longest = _end_of_scale([measure.of(result) for result in race.results])
        length = max(1.5, (_PANEL - _FIGURE) * min(value / longest, 1))
        if value > longest:  # a gap shows that the bar is cut short
            yield f'<rect x="{left + length - 9}" width="9" height="{_BAR}" rx="2"/>'
        yield f'<rect x="{left}" width="{length - 13 * (value > longest):.1f}" height="{_BAR}" rx="2"/>'
    yield _text(left + length + 6, _BAR - 3, measure.shown(result))


def _end_of_scale(values: list[float]) -> float:
    """One value that is far beyond all the others must not flatten them."""
    second, largest = sorted([0, *values])[-2:]
    return second * 1.3 if largest > 3 * second > 0 else largest


def _text(x: float, y: float, content: str, kind: str = "") -> str:
    style = f' class="{kind}"' if kind else ""
    return f'<text x="{x:g}" y="{y:g}"{style}>{escape(printable(content))}</text>'

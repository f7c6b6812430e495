"""GitHub's Markdown, for CI summaries and pull requests. Whatever goes in comes out as text."""

import re

from ..console import printable
from .tables import Table

# Besides markup: what starts a bare link, an emoji's name, a mention or a reference to an issue.
_SPECIAL = re.compile(r"[\\`*_\[\]<>|&~$]|:(?=\S)|(?<=www)\.", re.IGNORECASE)
_MENTION = re.compile(r"[@#]")
_WORD_JOINER = "&#8288;"


def text(content: str) -> str:
    escaped = _SPECIAL.sub(r"\\\g<0>", printable(content.replace("\n", " ")))
    # GitHub finds mentions after it has taken the backslashes out.
    return _MENTION.sub(rf"\\\g<0>{_WORD_JOINER}", escaped)


def heading(content: str) -> str:
    return f"### {text(content)}"


def code_block(content: str) -> str:
    """Indented, so that no text in it can end it."""
    return "    " + printable(content).replace("\n", "\n    ")


def table(content: Table) -> str:
    lines = [[*map(text, content.headings)], ["---", *["---:"] * (len(content.headings) - 1)]]
    for index, row in enumerate(content.rows):
        cells = [text(cell.strip()) for cell in row]
        if index == content.chosen:
            cells = [cell and f"**{cell}**" for cell in cells]
        lines.append(["&emsp;" * row[0].startswith("  ") + cells[0], *cells[1:]])
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)


def folded(summary: str, content: Table) -> str:
    """`summary` is ours, since Markdown's escapes do not work there."""
    return f"<details><summary>{summary}</summary>\n\n{table(content)}\n\n</details>"


def document(*blocks: str) -> str:
    return "\n\n".join(filter(None, blocks)) + "\n"

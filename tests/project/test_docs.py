"""The manual's links lead somewhere, and the README leads to every page."""

import re
from functools import cache

import pytest
from markdown_it import MarkdownIt

from tests.support.workloads import ROOT

README, MANUAL = ROOT / "README.md", sorted((ROOT / "docs").glob("*.md"))


@cache
def tokens(page):
    return MarkdownIt().enable("table").parse(page.read_text(encoding="utf-8"))


def local_links(page):
    """The file and the anchor of each link and image."""
    spans = (span for token in tokens(page) for span in token.children or ())
    addresses = filter(None, (span.attrGet("href") or span.attrGet("src") for span in spans))
    parts = (address.partition("#") for address in addresses if "://" not in address)
    return {((page.parent / path).resolve() if path else page, anchor) for path, _, anchor in parts}


def anchors(page):
    """Those that GitHub gives the headings."""
    pairs = zip(tokens(page), tokens(page)[1:])
    titles = (text.content for opening, text in pairs if opening.type == "heading_open")
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


@pytest.mark.parametrize(
    "page", [README, ROOT / "examples/README.md", *MANUAL], ids=lambda page: page.relative_to(ROOT).as_posix()
)
def test_links_lead_to_a_file_and_a_heading(page):
    broken = {
        (file, anchor)
        for file, anchor in local_links(page)
        if not file.exists() or (anchor and anchor not in anchors(file))
    }
    assert not broken


def test_readme_leads_to_every_page():
    assert set(MANUAL) <= {file for file, _ in local_links(README)}

"""The README and the pages under docs/, parsed."""

import re
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]

each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))


def tokens(page):
    for token in MarkdownIt("commonmark").enable("table").parse(page.read_text()):
        yield token
        yield from token.children or ()


def blocks(page):
    """The language and the text of each fenced block."""
    return [(token.info, token.content) for token in tokens(page) if token.type == "fence"]


def links(page):
    found = (token.attrs.get("href") or token.attrs.get("src") for token in tokens(page))
    return [target for target in found if target and "://" not in target]


def anchors(page):
    """As GitHub derives them from the headings."""
    listed = list(tokens(page))
    headings = (listed[i + 1].content for i, t in enumerate(listed) if t.type == "heading_open")
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}

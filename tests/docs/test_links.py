"""Every relative link and anchor in the manual leads somewhere."""

import re
from itertools import pairwise
from urllib.parse import unquote, urlsplit

from tests.docs.pages import ROOT, tokens


def anchors(page):
    """As GitHub makes them from headings."""
    headings = [token.content for before, token in pairwise(tokens(page)) if before.type == "heading_open"]
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


def broken_links(page):
    inline = [child for token in tokens(page) for child in token.children or ()]
    for link in filter(None, (each.attrs.get("href") or each.attrs.get("src") for each in inline)):
        parts = urlsplit(link)
        if parts.scheme:
            continue
        target = page.parent / unquote(parts.path) if parts.path else page
        if not target.exists() or (parts.fragment and unquote(parts.fragment) not in anchors(target)):
            yield link


def test_every_link_resolves():
    pages = [*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")]
    assert [f"{page.relative_to(ROOT)}: {link}" for page in pages for link in broken_links(page)] == []


def test_a_missing_file_or_heading_is_noticed(tmp_path):
    page = tmp_path / "page.md"
    page.write_text("# A `b`, c\n\n[1](#a-b-c) [2](page.md#d) ![3](gone.png) [4](https://example.org)")
    assert list(broken_links(page)) == ["page.md#d", "gone.png"]

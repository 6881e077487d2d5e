"""SQL as highlighted lines, and a text against the one that was last approved."""

from difflib import unified_diff
from functools import lru_cache

import pygments
from markupsafe import Markup
from pygments.formatters.html import HtmlFormatter
from pygments.lexers.sql import SqlLexer
from pygments.token import Keyword, Name

CHANGES = {"+": "added", "-": "removed", " ": "same", "@": "gap"}


@lru_cache(64)
def highlighted(sql: str) -> list[Markup]:
    """Pygments escapes the text, and closes its tags on every line."""
    tokens = (
        (Name if kind is Keyword and len(text) == 1 else kind, text)  # it takes `c` for a keyword
        for kind, text in SqlLexer().get_tokens(sql)
    )
    html = pygments.format(tokens, HtmlFormatter(nowrap=True))
    return [Markup(line) for line in html.removesuffix("\n").split("\n")]


def changes(before: str, now: str) -> list[tuple[str, str]]:
    """Lines, each with what became of it. Empty if none differs."""
    lines = list(unified_diff(before.splitlines(), now.splitlines(), lineterm=""))[3:]
    return [(CHANGES[line[0]], "" if line[0] == "@" else line[1:]) for line in lines]

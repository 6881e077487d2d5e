"""The code in a page's body, which is where it names tables and columns."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import pairwise

from markdown_it import MarkdownIt
from markdown_it.token import Token

UNVERIFIED = re.compile(r"\[unverified\s*[-\u2013:]\s*from\s+[^\s\]<][^\]\n]{0,500}\]", re.I)
QUERY = re.compile(r"[\s(]*(select|with)\s.*\bfrom\b", re.I | re.S)
_NOUN = r"(?:tables?|views?|columns?|tabell[ae]|colonn[ae])"
_NOUN_BEFORE = re.compile(rf"\b{_NOUN}:?\s*\Z", re.I)
_NOUN_AFTER = re.compile(rf"\s+{_NOUN}\b", re.I)
_MARKDOWN = MarkdownIt("js-default")


@dataclass(frozen=True)
class Span:
    """A code span, or a block of SQL."""

    text: str
    unverified: bool = False
    """The next `[unverified - from <path>]` of its paragraph comes before any other span."""
    called_a_name: bool = False
    """The prose beside it says that it is a table or a column."""
    block: bool = False
    lines: tuple[int, int] = (0, 0)
    """Where its paragraph or block starts and ends in the body, as a slice."""


def unmarked(text: str) -> Span:
    """Text that may hold the mark itself."""
    bare, marks = UNVERIFIED.subn("", text)
    return Span(bare.strip(), unverified=bool(marks))


@lru_cache(maxsize=4096)
def code_spans(content: str) -> tuple[Span, ...]:
    if not any(sign in content for sign in ("`", "~~~", "    ", "\t")):
        return ()
    blocks = [token for token in _MARKDOWN.parse(content) if token.content]
    spans: list[Span] = []
    for block, following in pairwise([*blocks, Token("end", "", 0)]):
        start, end = block.map or (0, 0)
        if block.type == "inline":
            spans += (replace(s, lines=(start, end)) for s in _inline_spans(block.children or ()))
        elif _is_sql(block):
            span = unmarked(block.content)
            marked = span.unverified or bool(UNVERIFIED.match(following.content))
            spans.append(Span(span.text, marked, block=True, lines=(start, end)))
    return tuple(spans)


def _is_sql(block: Token) -> bool:
    language = block.info.strip().lower()
    return "sql" in language or (language in ("", "text") and bool(QUERY.match(block.content)))


def _inline_spans(tokens: Sequence[Token]) -> Iterator[Span]:
    codes: list[str] = []
    prose: list[list[str]] = [[]]
    for token in tokens:
        if token.type == "code_inline":
            codes.append(token.content)
            prose.append([])
        else:
            prose[-1].append(" " if token.type.endswith("break") else token.content)
    for text, (before, after) in zip(codes, pairwise(map("".join, prose)), strict=True):
        span = unmarked(text)
        yield Span(
            span.text,
            unverified=span.unverified or bool(UNVERIFIED.search(after)),
            called_a_name=bool(_NOUN_BEFORE.search(before[-40:]) or _NOUN_AFTER.match(after)),
        )

"""Where a page or a query names tables and columns."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from itertools import pairwise
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

UNVERIFIED = re.compile(r"\[unverified\s*[-\u2013:]\s*from\s+[^\s\]<][^\]\n]{0,500}\]", re.I)
QUERY = re.compile(r"[\s(]*(select|with)\s.*\bfrom\b", re.I | re.S)
_NOUN = r"(?:tables?|views?|columns?|tabell[ae]|colonn[ae])"
_NOUN_BEFORE = re.compile(rf"\b{_NOUN}:?\s*\Z", re.I)
_NOUN_AFTER = re.compile(rf"\s+{_NOUN}\b", re.I)
NAME_PART = r'(?:[^\W\d][\w$]{0,255}|"[^"\n]{1,256}"|`[^`\n]{1,256}`|\[[^\]\[\n]{1,256}\])'
NAME = re.compile(rf"{NAME_PART}(?:\.{NAME_PART}){{0,7}}")
_READ = re.compile(rf"\b(?:from|join)\s+({NAME.pattern})", re.I)
_DOTTED_OR_SNAKE = re.compile(r"\b\w+(?:\.\w+)+|\b[^\W_]+_\w+")
_CALLED_A_TABLE = re.compile(r"\b(\w+)(?= (?:table|view)\b)|\b(?:table|tabella) (\w+)", re.I)


@dataclass(frozen=True)
class Span:
    """A code span, or a block of SQL."""

    text: str
    unverified: bool = False
    """It is followed by `[unverified - from <path>]`, with no other span in between."""
    called_a_name: bool = False
    """The prose beside it says that it is a table or a column."""
    block: bool = False
    lines: tuple[int, int] = (0, 0)
    """Where its paragraph or block starts and ends in the body, as a slice."""


def unmarked(text: str) -> Span:
    """The text without any `[unverified - from <path>]`, as a span that says if it had one."""
    bare, marks = UNVERIFIED.subn("", text)
    return Span(bare.strip(), unverified=bool(marks))


@lru_cache(maxsize=4096)
def code_spans(content: str) -> tuple[Span, ...]:
    if not any(sign in content for sign in ("`", "~~~", "    ", "\t")):
        return ()
    blocks = [token for token in _parser().parse(content) if token.content]
    spans: list[Span] = []
    texts = [*(block.content for block in blocks), ""]
    for block, following in zip(blocks, texts[1:], strict=True):
        start, end = block.map or (0, 0)
        if block.type == "inline":
            spans += (replace(s, lines=(start, end)) for s in _inline_spans(block.children or ()))
        elif _is_sql(block):
            span = unmarked(block.content)
            marked = span.unverified or bool(UNVERIFIED.match(following))
            spans.append(Span(span.text, marked, block=True, lines=(start, end)))
    return tuple(spans)


def tables_read(sql: str) -> list[str]:
    """The names after FROM and JOIN. It takes no parser, so it also suits a fragment."""
    return _READ.findall(sql)


@lru_cache(maxsize=4096)
def possible_names(text: str) -> frozenset[str]:
    """Whatever looks like a table's or a column's name, in code or in prose. Much is neither."""
    codes = [span.text for span in code_spans(text)]
    return frozenset(
        (
            *filter(NAME.fullmatch, codes),
            *(name for code in codes for name in tables_read(code)),
            *_DOTTED_OR_SNAKE.findall(text),
            *map("".join, _CALLED_A_TABLE.findall(text)),
        )
    )


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt  # most readers of pages never parse one

    return MarkdownIt("js-default")


def _is_sql(block: "Token") -> bool:
    language = block.info.strip().lower()
    return "sql" in language or (language in ("", "text") and bool(QUERY.match(block.content)))


def _inline_spans(tokens: Sequence["Token"]) -> Iterator[Span]:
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

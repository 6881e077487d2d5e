"""Patterns over a question's text, for what its words alone lose: `1,500.50`, `2024-03-01`."""

import re
from collections.abc import Iterator

from thoth_pipeline.linking.reading.question import Question
from thoth_pipeline.text.words import fold


def find(pattern: str, question: Question) -> Iterator[tuple[int, int, re.Match[str]]]:
    """Each match with its first and last word. It is matched without case and accents."""
    for match in re.finditer(rf"(?<!\w)(?:{pattern})(?!\w)", folded(question)):
        if span := words_within(question, *match.span()):
            yield *span, match


def folded(question: Question) -> str:
    """Letter for letter, so that positions stay."""
    return "".join(fold(letter)[:1] or letter for letter in question.text)


def words_within(question: Question, start: int, end: int) -> tuple[int, int] | None:
    """The first and the last, unless they are quoted."""
    inside = [at for at, word in enumerate(question.words) if start <= word.start < end]
    return (inside[0], inside[-1]) if inside and not question.words[inside[0]].quoted else None

"""A question's numbers, as pieces."""

from collections.abc import Iterator

from thoth_pipeline.linking.drafting.parsing.pieces import Number
from thoth_pipeline.linking.drafting.parsing.spans import find, folded, words_within
from thoth_pipeline.linking.reading.language import ITALIAN
from thoth_pipeline.linking.reading.question import Question
from thoth_pipeline.text.numbers import stated_numbers


def find_numbers(question: Question) -> Iterator[Number]:
    text = folded(question)
    for each in stated_numbers(text, question.language is ITALIAN):
        is_unread = text.startswith("than", each.start) and not each.operator
        if not is_unread and (span := words_within(question, each.start, each.end)):
            yield Number(*span, each.value, each.operator, each.upper, each.is_percent, each.unit)
    for first, last, match in find("(negativ|positiv)[eaoi]", question):
        yield Number(first, last, 0.0, "<" if match[1] == "negativ" else ">")

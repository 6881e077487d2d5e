"""What a column's name and figures say about it, for the rules that judge it within its table."""

import re
from collections.abc import Set
from functools import cached_property
from itertools import takewhile
from typing import NamedTuple

from thoth_pipeline.model.structure import Column
from thoth_pipeline.privacy.detection import names, value_shapes
from thoth_pipeline.privacy.detection.identifying import is_name, names_people
from thoth_pipeline.privacy.detection.subjects import KEY_WORDS, Subject
from thoth_pipeline.privacy.detection.vocabulary import WORDS, mentions, name_words
from thoth_pipeline.text.stemming import among
from thoth_pipeline.text.word_lists import IDENTIFIERS

REPEATS = 3
"""A category's values each occur this often, on average."""
ENOUGH_ROWS = 20
"""With fewer, the spread of the values says little."""

HARMLESS = WORDS["harmless"] | (WORDS["things"] - WORDS["somebody's things"])
UNTELLING = KEY_WORDS | WORDS["name"] | WORDS["filler"] | WORDS["untelling"]
NUMBER = re.compile(r"-?\d+(?:\.\d+)?")
_AMOUNT = re.compile(r"-?\d{1,7}\.\d\d?")
_LONG_NUMBER = re.compile(r"[A-Z]{0,4}[\d -]{6,}")


class Finding(NamedTuple):
    personal: str | None = None
    doubtful: bool = False


class Candidate:
    def __init__(self, subject: Subject, column: Column) -> None:
        self.subject, self.column = subject, column
        self.statistics = subject.statistics[column.name]
        self.values = subject.values(column)
        self.words = name_words(column.name)

    def says(self, listed: Set[str]) -> bool:
        return any(among(word, listed) for word in self.words)

    def has_shape(self, shape: re.Pattern[str]) -> bool:
        return bool(self.values) and all(map(shape.fullmatch, self.values))

    @cached_property
    def is_harmless(self) -> bool:
        """By the word at the head of its name: `marital_status`, `country_code`, `tipo_cliente`."""
        if self.column.normalized_type == "enum" or self.words[:1] in (("is",), ("has",)):
            return True
        head = takewhile(lambda word: word != "of", self.words)
        telling = [w for w in head if w not in UNTELLING and (len(w) > 1 or not w.isascii())]
        if not telling:
            return False
        first, last = telling[0], telling[-1]
        if among(last, HARMLESS) or first in WORDS["lists"]:
            return True
        return among(first, HARMLESS) and names_people(last) and not is_name(self.column.name)

    @property
    def is_key(self) -> bool:
        return self.column.primary_key or self.points_elsewhere

    @cached_property
    def points_elsewhere(self) -> bool:
        """It is then as personal as its parent. An account number may fit a key by chance."""
        name, subject = self.column.name, self.subject
        is_declared = any(key.from_column == name for key in subject.table.foreign_keys)
        return is_declared or (name in subject.parents and not self.is_long_number)

    @property
    def is_long_number(self) -> bool:
        return not self.says(IDENTIFIERS) and self.has_shape(_LONG_NUMBER)

    @cached_property
    def is_time(self) -> bool:
        if self.column.dimension_type == "time" or value_shapes.are_dates(self.values):
            return True
        return len(value_shapes.years(self.values)) > len(self.values) / 2  # as 19610723

    @cached_property
    def is_text(self) -> bool:
        if self.column.dimension_type == "string":
            is_number = value_shapes.are_small_numbers(self.values) or self.has_shape(_AMOUNT)
            return not is_number or self.says(KEY_WORDS)
        return any(value[0].isalpha() for value in self.values)  # SQLite keeps text anywhere

    @property
    def is_measured(self) -> bool:
        """A number that is no key, code, flag, count or time."""
        is_number = self.column.dimension_type == "number" or self.has_shape(_AMOUNT)
        if not (is_number and self.values) or self.is_key:
            return False
        if self.says(KEY_WORDS) or self.says(WORDS["not results"]) or self.says(WORDS["by"]):
            return False
        if self.is_harmless and not self.says(WORDS["marks"]):
            return False
        if self.says(WORDS["moments"]) and not self.says(WORDS["money"]):
            return False
        is_person = names_people(self.column.name, last=True)
        return not (is_person or value_shapes.are_flags(self.values))

    @property
    def looks_like_names(self) -> bool:
        shaped = sum(bool(names.NAME.fullmatch(value)) for value in self.values)
        return shaped > len(self.values) / 2

    @property
    def filled(self) -> int:
        found = self.statistics
        blank = sum(top.count for top in found.top_values if not top.value.strip())
        return (found.row_count or 0) - (found.null_count or 0) - blank

    @property
    def repeats(self) -> bool:
        """Also without the commonest value, which may be a placeholder such as `n/a`."""
        distinct, tops = self.statistics.distinct_count or 0, self.statistics.top_values
        commonest = tops[0].count if tops and tops[0].value.strip() and distinct > REPEATS else 0
        return self.filled - commonest >= REPEATS * (distinct - bool(commonest)) > 0

    @property
    def is_beside_a_value(self) -> bool:
        """As in a table of keys and values, or of measurements."""
        return any(mentions(each.name, WORDS["held"]) for each in self.subject.table.columns)

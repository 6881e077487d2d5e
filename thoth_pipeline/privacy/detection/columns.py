"""Judging one column by itself: by its name, its type and some of its values."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from thoth_pipeline.model.structure import Column, Table
from thoth_pipeline.privacy.detection import names, value_shapes
from thoth_pipeline.privacy.detection.identifying import (
    by_phrase,
    holds_notes,
    holds_parties,
    holds_people,
    holds_things,
    is_qualified,
    names_an_actor,
    names_people,
    personal_by_name,
)
from thoth_pipeline.privacy.detection.sensitive import sensitive_by_name, sensitive_by_value
from thoth_pipeline.privacy.detection.vocabulary import WORDS, mentions, name_words
from thoth_pipeline.text.word_lists import IDENTIFIERS, NUMBERS

DOCUMENT_TYPES = {
    *("json", "jsonb", "xml", "hstore", "variant", "super", "object"),
    *("struct", "map", "nested", "array", "list", "union"),
}
_LONG_NUMBER = re.compile(r"[A-Z-]{0,5}\d{8,}")
_PASSWORD = re.compile(r"(?=.*[\d_\W]|.+[A-Z])(?=.*[a-z])\S{6,}")
_DIALLED = re.compile(r"\+?\d{7,15}")
_VEHICLE_NUMBER = re.compile(r"(?=.*\d)(?=.*[^\W\d])[^\W_][\w -]{4,16}")
_WORD = re.compile(r"\b[^\W\d_]{2,}+\b")
_SIGN = re.compile(r"[@\d]")
NOT_NUMBERS = ("name", "email", "address")
TEXTS_READ, TEXT_READ = 60, 1000
"""How many free texts are searched for names, and how many characters of each."""


class Verdict(NamedTuple):
    personal: str | None = None
    free_text: bool = False

    @property
    def withholds(self) -> bool:
        return bool(self.personal) or self.free_text


def judge(table: Table, column: Column, values: Sequence[str]) -> Verdict:
    """`values` are distinct."""
    values = list(filter(None, map(str.strip, values)))
    textual = column.dimension_type == "string" or any(v[0].isalpha() for v in values)
    if kind := _by_name(table, column, textual, values):
        return Verdict(kind)
    if column.dimension_type == "string" and _is_free_text(column, values):
        return Verdict("notes") if _tells_of_people(column, values) else Verdict(free_text=True)
    if not values or column.dimension_type == "boolean":
        return Verdict()
    kind = _by_value(table, column, values) if textual else value_shapes.personal_by_digits(values)
    return Verdict(kind)


def is_document(column: Column) -> bool:
    return column.normalized_type.lower() in DOCUMENT_TYPES


def _by_name(table: Table, column: Column, textual: bool, values: Sequence[str]) -> str | None:
    """A name counts only where type and values fit: `email_sent` may be a flag or a time."""
    kind = personal_by_name(table.name, column.name)
    for key in table.foreign_keys:
        if not kind and key.from_column == column.name:
            kind = personal_by_name(key.to_table, key.to_column or "")
    if column.dimension_type == "time" or (kind and value_shapes.are_dates(values)):
        return kind if kind == "birth_date" else None
    if kind and _fits(kind, column, textual, values):
        return kind
    is_one_value = textual and not column.declared_fields  # a struct is judged by its fields
    if is_one_value and names_an_actor(column.name) and not value_shapes.are_ids(values):
        return None if value_shapes.are_flags(values) else "login"
    if _is_account_number(column, values):
        return "identifier"
    if _is_password(column, values):
        return "secret"
    if _is_dialled(table, column, values):
        return "phone"
    if _is_of_a_vehicle(table, column, values):
        return "vehicle"
    return sensitive_by_name(table, column.name)


def _is_account_number(column: Column, values: Sequence[str]) -> bool:
    """Whoever the table is about. The numbers in a chart of accounts are shorter."""
    parts = name_words(column.name)
    is_named = len(parts) == 2 and parts[0] in ("account", "acct") and parts[1] in NUMBERS
    return is_named and bool(values) and all(map(_LONG_NUMBER.fullmatch, values))


def _is_password(column: Column, values: Sequence[str]) -> bool:
    """`smtp_pass` holds `h8Tq2mzz`, where `season_pass` holds `Gold`."""
    is_named = not WORDS["whole name: secret"].isdisjoint(name_words(column.name)[-1:])
    return is_named and any(map(_PASSWORD.fullmatch, values))


def _is_dialled(table: Table, column: Column, values: Sequence[str]) -> bool:
    """`src` and `dst` in a table of calls."""
    parts = name_words(column.name)
    is_named = bool(parts) and (WORDS["ends of a call"] | NUMBERS).issuperset(parts)
    return (
        is_named and mentions(table.name, WORDS["calls"]) and any(map(_DIALLED.fullmatch, values))
    )


def _is_of_a_vehicle(table: Table, column: Column, values: Sequence[str]) -> bool:
    """`plate`, `vin` or `reg_no`. A laboratory has plates too, and a firm has a registration."""
    parts = [word for word in name_words(column.name) if word not in NUMBERS]
    if WORDS["numbers of vehicles"].isdisjoint(parts[-1:]):
        return False
    if 2 * sum(bool(_VEHICLE_NUMBER.fullmatch(value)) for value in values) <= len(values):
        return False
    around = (table.name, *(each.name for each in table.columns))
    if any(mentions(name, WORDS["vehicles"]) for name in around):
        return True
    is_laboratory = any(mentions(name, WORDS["laboratory"]) for name in around)
    return parts[-1] not in ("reg", "registration", "chassis") and not is_laboratory


def _fits(kind: str, column: Column, textual: bool, values: Sequence[str]) -> bool:
    if column.dimension_type == "boolean" or value_shapes.are_flags(values):
        return False
    if values and kind != "secret" and all(map(_names_a_field, values)):
        return False
    if values and is_qualified(column.name) and _lack_the_sign(kind, values):
        return False
    if kind in NOT_NUMBERS:
        return textual
    # `failed_passwords` counts, but a card's security code has three digits too.
    is_count = value_shapes.are_small_numbers(values) and not textual
    parts = name_words(column.name)
    is_code = kind == "secret" and (len(parts) == 1 or parts[-1] in ("pin", "cvv", "cvc"))
    return not is_count or is_code or kind == "birth_date"


def _lack_the_sign(kind: str, values: Sequence[str]) -> bool:
    """`email_digest_rhythm` holds words. An address that was encrypted or hashed holds digits."""
    if kind not in ("email", "phone"):
        return False
    is_prose = len(" ".join(values).split()) >= value_shapes.PROSE_WORDS * len(values)
    return is_prose or not _SIGN.search("".join(values))


def _names_a_field(value: str) -> bool:
    """`attr_firstname` holds `givenName`, which only says where names are found."""
    return value.isidentifier() and value[0].islower() and by_phrase(value) in NOT_NUMBERS


def _by_value(table: Table, column: Column, values: Sequence[str]) -> str | None:
    if kind := value_shapes.personal_by_value(values):
        return kind
    if not _WORD.search(" ".join(values)):  # codes, such as `v17`
        return None
    is_of_parties = holds_parties(table.name, column.name)
    if is_of_parties and (names.include_people(values) or names.sound_like_people(values)):
        return "name"
    if holds_things(table.name, column.name):
        return None
    if not _labels_a_list(table, column) and (kind := sensitive_by_value(table, values)):
        return kind
    expected = holds_people(table.name, column.name)
    if name_words(column.name) in (("fullname",), ("full", "name")):
        expected = expected or (all(map(str.istitle, values)) and not names.are_of_things(values))
    are_names = names.are_names(values, expected=expected)
    if are_names or names.include_people(values):
        return "name"
    is_named = mentions(column.name, WORDS["logins' places"]) or names_people(
        column.name, last=True
    )
    return "login" if names.are_logins(values, expected=is_named) else None


def _labels_a_list(table: Table, column: Column) -> bool:
    """`conditions.name` lists diseases, and is nobody's unless a row leads to somebody."""
    if not mentions(column.name, WORDS["titles"]) or table.foreign_keys:
        return False
    others = (each.name for each in table.columns if not each.primary_key)
    return not any(names_people(n) or mentions(n, IDENTIFIERS) for n in (table.name, *others))


def _is_free_text(column: Column, values: Sequence[str]) -> bool:
    return is_document(column) or holds_notes(column.name) or value_shapes.are_free_text(values)


def _tells_of_people(column: Column, values: Sequence[str]) -> bool:
    """Where many texts name somebody, the others may well hold a name that is not recognized."""
    if is_document(column) or value_shapes.are_documents(values):  # judged field by field
        return False
    texts, is_note = values[-TEXTS_READ:], holds_notes(column.name)
    naming = sum(names.mentions_somebody(text[:TEXT_READ], is_note=is_note) for text in texts)
    return naming >= max(value_shapes.TELLING_SHARE * len(texts), 3)

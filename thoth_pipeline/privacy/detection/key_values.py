"""Tables of keys and values, in which a row's key says what its value is."""

from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache

from thoth_pipeline.model.structure import Column, Table
from thoth_pipeline.privacy.detection.identifying import by_phrase, names_people
from thoth_pipeline.privacy.detection.sensitive import sensitive_by_name
from thoth_pipeline.privacy.detection.vocabulary import NAMES_KEPT, WORDS, mentions, name_words

LONGEST_KEY = 80
MOST_SPACES = 2


def personal_by_key(
    table: Table, column: Column, distinct: Callable[[Column], Iterable[str]]
) -> str | None:
    """The kind of `meta_value`, where one of the values of `meta_key` is `last_name`."""
    if not holds_values(column):
        return None
    return kind_among_keys(
        table, column, (k for each in key_columns(table) for k in distinct(each))
    )


def holds_values(column: Column) -> bool:
    return column.dimension_type != "boolean" and _is_named_value(column.name)


def key_columns(table: Table) -> Iterator[Column]:
    texts = (c for c in table.columns if c.dimension_type == "string")
    return (c for c in texts if mentions(c.name, WORDS["keys"]) and not _is_named_value(c.name))


def kind_among_keys(table: Table, column: Column, keys: Iterable[str]) -> str | None:
    for key in filter(_is_key_like, keys):
        kind = by_phrase(key) or sensitive_by_name(table, key)
        # A setting such as `site_address` is nobody's, but its password is still a secret.
        if kind and (
            kind == "secret"
            or not mentions(table.name, WORDS["settings"])
            or names_people(table.name)
        ):
            return kind if column.dimension_type == "string" or kind != "name" else None
    return None


def _is_key_like(text: str) -> bool:
    return len(text) <= LONGEST_KEY and text.count(" ") <= MOST_SPACES


@lru_cache(NAMES_KEPT)
def _is_named_value(column_name: str) -> bool:
    parts = name_words(column_name)
    if not WORDS["lists"].isdisjoint(parts[-1:]):  # `value_type` only describes the value
        return False
    return (not WORDS["held"].isdisjoint(parts) and "is" not in parts) or parts[-1:] in (
        ("data",),
        ("content",),
    )

"""The names in a reference that may lead to any table: `owner_id`, with `owner_type` beside it.

Discovery and the SQL check both read them here, so a join that one offers is one that the other
warns about.
"""

from collections.abc import Iterator, Sequence

from thoth_pipeline.joins.names import role_words
from thoth_pipeline.joins.names.matching import Words
from thoth_pipeline.joins.names.naming import Name
from thoth_pipeline.text.stemming import forms
from thoth_pipeline.text.words import words


def type_positions(reference: Name, columns: Sequence[Name]) -> list[int]:
    """Which of a table's columns may say what the reference leads to, the likeliest first.

    For `owner_id` that is `owner_type` or `owner_type_id`. For `object_id` it is any type.
    """
    if not (stem := reference.stem):
        return []
    types = [at for at, name in enumerate(columns) if _ends_in_type(name.stem)]
    own = [at for at in types if columns[at].stem[:-1] == stem]
    return own or (types if stem[-1] in role_words.ANYTHING else [])


def label_position(table: Words, columns: Sequence[Name]) -> int | None:
    """In a table of types such as Django's `content_type`, the column that names their tables."""
    if not _ends_in_type(table):
        return None
    unmarked = ((at, name) for at, name in enumerate(columns) if not name.mark)
    return next((at for at, name in unmarked if name.stem in role_words.TABLE_LABELS), None)


def names_table(value: str, table: str) -> bool:
    r"""Whether a type's value, such as `Shop::LineItem` or `App\LineItem`, means this table."""
    said = "".join(words(value.rpartition("\\")[2]))
    return any(said == "".join(name) for name in _type_names(table))


def spellings(table: str) -> set[str]:
    """The usual values that mean this table, for comparing with values known only by a hash."""
    found = {table}
    for name in _type_names(table):
        snake, titled = "_".join(name), [word.title() for word in name]
        camel = "".join(titled)
        found |= {snake, snake.upper(), ".".join(name), camel, camel.lower()}
        found.add(f"App\\Models\\{camel}")
        if len(name) > 1:
            found.add(f"{titled[0]}::{''.join(titled[1:])}")
    return found


def _type_names(table: str) -> Iterator[Words]:
    """`shop_line_items` in the singular and the plural, with its module and without."""
    *first, last = words(table) or [table]
    for ending in forms(last):
        yield (*first, ending)
        if first:
            yield (*first[1:], ending)


def _ends_in_type(name: Words) -> bool:
    return not role_words.TABLE_NAMERS.isdisjoint(name[-1:])

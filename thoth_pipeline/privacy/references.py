"""A column that points at a personal one, or is computed from one, is personal too."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping

from thoth_pipeline.model.display_names import split_name
from thoth_pipeline.model.joins import Join
from thoth_pipeline.model.lineage import ColumnRef as ColumnRef
from thoth_pipeline.model.profile import MARKED
from thoth_pipeline.model.structure import Table

Copy = tuple[ColumnRef, ColumnRef]
"""A column, and one that holds its values or shows something of them."""
REFERENCE = "reference"
"""The kind of a column that is personal only by where its values come from."""


def copies(
    tables: Iterable[Table], joins: Iterable[Join], lineage: Iterable[Copy]
) -> Iterator[Copy]:
    yield from joined(joins)
    yield from lineage
    for table in tables:
        for column in table.columns:
            for source in column.generated_from:
                yield (table.ref, source), (table.ref, column.name)


def joined(joins: Iterable[Join]) -> Iterator[Copy]:
    for join in joins:
        if join.status != "rejected" or join.origin == "declared":  # a verdict changes no row
            for own, target in zip(join.child_columns, join.parent_columns, strict=True):
                yield (join.parent, target), (join.child, own)


def with_references(
    personal: Mapping[ColumnRef, str], pairs: Iterable[Copy], overrides: Mapping[ColumnRef, bool]
) -> dict[ColumnRef, str]:
    """The kinds of the `personal` columns, and of all their copies, however indirect."""
    derived: dict[ColumnRef, list[ColumnRef]] = defaultdict(list)
    for source, copy in pairs:
        derived[source].append(copy)
    # What is made from a document may show its marked field.
    holding = [
        (t, split_name(name)[0])
        for (t, name), kind in personal.items()
        if kind == MARKED and "." in name
    ]
    kinds, waiting = dict(personal), [*personal, *holding]
    while waiting:
        for copy in derived[waiting.pop()]:
            if copy not in kinds and overrides.get(copy) is not False:
                kinds[copy] = REFERENCE
                waiting.append(copy)
    return kinds

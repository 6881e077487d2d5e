"""What a query takes from the catalog. Its approval keeps this, to tell when it has gone stale."""

from collections.abc import Collection, Iterator

from sqlglot import exp

from thoth_pipeline.catalog.catalog import Catalog
from thoth_pipeline.review.ledger import Reliance
from thoth_pipeline.sql.lineage import Lineage, Source
from thoth_pipeline.sql.relations import Slot


def reliance_of(lineage: Lineage, catalog: Catalog, grain: Collection[str] = ()) -> Reliance:
    """A key counts if the query joins on it, or states it as its grain."""
    read = lineage.outputs | lineage.uses
    stated = {name.casefold() for name in grain}
    keyed = {source for slot in _joined(lineage) for source in slot.value.sources}
    keyed.update(*(each.sources for each in lineage.columns if each.name.casefold() in stated))
    tables = sorted(map(catalog.details, lineage.tables), key=lambda table: table.display)
    return Reliance(
        columns={
            table.display: {
                column.name: column.native_type
                for column in table.columns
                if Source(table.ref, column.name) in read
            }
            for table in tables
        },
        keys=tuple(
            (table.display, key)
            for table in tables
            for key in table.keys
            if all(Source(table.ref, column) in keyed for column in key)
        ),
    )


def _joined(lineage: Lineage) -> Iterator[Slot]:
    for scope in lineage.scopes:
        yield from (slot for pair in scope.equated for slot in pair)
        for equality in scope.node.find_all(exp.EQ, exp.NullSafeEQ):
            left, right = (
                [
                    slot
                    for column in side.find_all(exp.Column)
                    if isinstance(slot := lineage.meanings.get(id(column)), Slot)
                ]
                for side in (equality.left, equality.right)
            )
            if left and right and left[0].binding is not right[0].binding:
                yield from (*left, *right)

"""Finding the scanned table that a file names, for readers that run before there is a catalog."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property

from thoth_pipeline.model.names import TableRef, split_name
from thoth_pipeline.model.structure import Table


class Tables:
    def __init__(self, tables: Sequence[Table]) -> None:
        self._tables = tables

    @cached_property
    def by_ref(self) -> dict[TableRef, Table]:
        return {table.ref: table for table in self._tables}

    @cached_property
    def _by_name(self) -> dict[str, list[Table]]:
        named = defaultdict(list)
        for table in self._tables:
            named[table.name.casefold()].append(table)
        return named

    def find(self, name: str | None) -> Table | None:
        return self.find_parts(split_name(name)) if name else None

    def find_parts(self, parts: Sequence[str]) -> Table | None:
        """The one table that fits. A qualifier that the scan does not record cannot disagree."""

        def pairs(table: Table) -> list[tuple[str, str]]:
            stored = zip((table.name, table.db, table.catalog), reversed(parts), strict=False)
            return [(known, given) for known, given in stored if known and given]

        alike = [
            table
            for table in self._by_name.get(parts[-1].casefold(), ())
            if all(known.casefold() == given.casefold() for known, given in pairs(table))
        ]
        exact = [table for table in alike if all(known == given for known, given in pairs(table))]
        found = exact or alike
        return found[0] if len(found) == 1 else None


def column_named(table: Table, name: str) -> str | None:
    """The column's name as stored."""
    if any(column.name == name for column in table.columns):
        return name
    alike = [c.name for c in table.columns if c.name.casefold() == name.casefold()]
    return alike[0] if len(alike) == 1 else None

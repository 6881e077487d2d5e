"""Tables that are probably not the ones to read, or that show only some of their rows."""

from collections.abc import Iterator

from thoth_pipeline.sql.checks.grain import Grains
from thoth_pipeline.sql.findings import Finding
from thoth_pipeline.sql.lineage import Lineage


def doubtful_tables(lineage: Lineage, grains: Grains) -> Iterator[Finding]:
    relations = (binding.relation for scope in lineage.scopes for binding in scope.bindings)
    tables = {each.table.ref: each.table for each in relations if each.table}
    for ref, table in tables.items():
        if table.standing and table.standing.status == "deprecated":
            message = f"{table.display}: {table.standing.in_words()}"
            yield Finding("deprecated_table", "warning", message)
        if table.hides_rows:
            message = (
                f"Row-level security may hide rows of {table.display} from this connection. "
                "The answer covers only those that it sees."
            )
            adds_up = any(grains.groups(each) is not None for each in lineage.scopes)
            yield Finding("hidden_rows", "warning" if adds_up else "note", message)
        # Lists and proposals name a family by its head, so that one is easily taken for the whole.
        family = table.family
        if family and family.head == ref and [t.family for t in tables.values()].count(family) == 1:
            message = (
                f"{table.display} is only one of {family.in_words()}. The others are not read. "
                f'A query of measures reads them all as "{family.ref.name}".'
            )
            yield Finding("part_of_family", "warning", message)

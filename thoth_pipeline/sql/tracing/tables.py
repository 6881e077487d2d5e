"""A scanned table as a relation, made once: that costs more than tracing most queries over it."""

from collections.abc import Sequence

from thoth_pipeline.model.details import TableDetails, per_table
from thoth_pipeline.sql.dialects import Dialect
from thoth_pipeline.sql.syntax.identifiers import row_id_names
from thoth_pipeline.sql.tracing.relations import Field, Origin, Part, Relation, Source, Value


def why_not_reached(table: TableDetails, parts: Sequence[str], dialect: Dialect) -> str | None:
    """Why the engine would not find the table that a name must have meant."""
    if table.on_search_path is None:  # such a scan may not even keep the letter case
        return None
    if table.is_reached_by(len(parts)) is False:
        cause = "it is not on the connection's search path"
    elif dialect.name_key(parts[-1]) != dialect.name_key(table.name):
        cause = "its letter case differs"
    else:
        return None
    return f"Unknown table {'.'.join(parts)}: {cause}. Write {table.ref.sql(dialect)}."


def table_relation(table: TableDetails, dialect: Dialect) -> Relation:
    made = _relations(table)
    if dialect not in made:
        made[dialect] = _relation(table, dialect)
    return made[dialect]


@per_table
def _relations(_: TableDetails) -> dict[Dialect, Relation]:
    return {}


def _relation(table: TableDetails, dialect: Dialect) -> Relation:
    ref, fields = table.ref, []
    for column in table.columns:
        source = frozenset([Source(ref, column.name)])
        value = Value(source, frozenset([Part(ref, column.name)]), origin=Origin(table, column))
        fields.append(Field(column.name, dialect.name_key(column.name), value))
    return Relation(fields, table=table, synonyms=row_id_names(table, dialect))

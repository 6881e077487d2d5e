"""Keys and joins, declared or found. The JSON is that of `enrichment/joins.json`."""

from operator import not_
from typing import Literal

from pydantic import Field

from thoth_pipeline.model.display_names import TableRef
from thoth_pipeline.model.lineage import Derivation
from thoth_pipeline.model.record import Record
from thoth_pipeline.project.documents import Version1

Origin = Literal["declared", "inferred", "manual"]
Status = Literal["accepted", "review", "rejected"]
Cardinality = Literal["many_to_one", "one_to_one", "many_to_many"]
Link = tuple[TableRef, TableRef, frozenset[tuple[str, str]]]


class Join(Record):
    """From child to parent."""

    child: TableRef
    child_columns: tuple[str, ...]
    parent: TableRef
    parent_columns: tuple[str, ...]
    origin: Origin
    status: Status = "accepted"
    confidence: float = 1.0
    cardinality: Cardinality = "many_to_one"
    orphan_rate: float | None = None
    """The share of the child's filled rows that have no parent."""
    evidence: tuple[str, ...] = ()
    """Sentences for a reviewer. They never hold a value from the warehouse."""
    decided_by: str | None = None
    """Who gave the verdict that set `status`."""

    @property
    def link(self) -> Link:
        """The same for two statements of one join, in whatever order they list the columns."""
        pairs = zip(self.child_columns, self.parent_columns, strict=False)
        return self.child, self.parent, frozenset(pairs)


class Key(Record):
    """Columns that identify a row, as found in the data."""

    table: TableRef
    columns: tuple[str, ...]
    primary: bool = False


class Relationships(Record):
    format_version: Version1 = 1
    keys: tuple[Key, ...] = ()
    broken_keys: tuple[Key, ...] = Field((), exclude_if=not_)
    """Of several columns: they identified a row in the scan before, and now repeat."""
    joins: tuple[Join, ...] = ()
    """Before anyone's verdicts, which are applied when the joins are read."""
    derivations: tuple[Derivation, ...] = ()

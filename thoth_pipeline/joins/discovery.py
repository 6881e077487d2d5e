"""Finding the keys and joins that nobody declared, from the samples that the profiler reads."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import pyarrow as pa

from thoth_pipeline.model.joins import Join, Key, Relationships
from thoth_pipeline.model.names import TableRef
from thoth_pipeline.model.profile import ColumnProfile
from thoth_pipeline.model.structure import Table
from thoth_pipeline.project.folder import Project
from thoth_pipeline.warehouse.base import Warehouse

if TYPE_CHECKING:
    from thoth_pipeline.profile.sample import Sample


class Discovery:
    def __init__(self, project: Project, warehouse: Warehouse, tables: Sequence[Table]) -> None:
        self._tables = tables
        self._values: dict[TableRef, dict[str, set[object]]] = {}
        self._keys: dict[TableRef, str] = {}

    def add(self, table: Table, sample: "Sample | None", profiles: Sequence[ColumnProfile]) -> None:
        if sample is None or not sample.rows.num_rows:
            return
        rows = sample.rows
        names = [field.name for field in rows.schema if pa.types.is_integer(field.type)]
        values = self._values[table.ref] = {n: set(rows[n].to_pylist()) - {None} for n in names}
        if names and sample.complete and len(values[names[0]]) == rows.num_rows:
            self._keys[table.ref] = names[0]

    def finish(self) -> Relationships:
        keys = [
            Key(table=t.ref, columns=(self._keys[t.ref],), primary=True)
            for t in self._tables
            if t.ref in self._keys
        ]
        by_name = {key.columns[0]: key for key in keys if key.columns[0] != "id"}
        by_name |= {f"{key.table.name.removesuffix('s')}_id": key for key in keys}
        joins = [
            Join(
                child=table.ref,
                child_columns=(name,),
                parent=key.table,
                parent_columns=key.columns,
                origin="inferred",
                orphan_rate=0,
                evidence=("The names agree, and the parent holds every value.",),
            )
            for table in self._tables
            for name, values in self._values.get(table.ref, {}).items()
            if (key := by_name.get(name)) and key.table != table.ref
            if values and values <= self._values[key.table][key.columns[0]]
        ]
        return Relationships(keys=tuple(keys), joins=tuple(joins))

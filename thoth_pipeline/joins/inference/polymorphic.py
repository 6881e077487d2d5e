"""References whose table another column names, as `owner_type` does for `owner_id`.

Such a join holds only for the rows of one type, so it is offered for review and never accepted.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache

import numpy as np
import pyarrow as pa

from thoth_pipeline.joins.names.polymorphism import spellings
from thoth_pipeline.joins.samples.candidate import MAX_PROBES, overlap
from thoth_pipeline.joins.samples.codes import NULL, Codes, distinct, encode, spread
from thoth_pipeline.joins.samples.related_names import table_label, type_column
from thoth_pipeline.joins.samples.sketch import ColumnSketch, TableSketch
from thoth_pipeline.model.joins import Join

MIN_FOUND = 0.8
MAX_NAMESAKES = 3
"""A type that could mean more tables than this points to none."""


def polymorphic_joins(
    children: Iterable[TableSketch], tables: Sequence[TableSketch], known: Iterable[Join]
) -> Iterator[Join]:
    """`known` are the other joins, of which one may lead from a type's id to a table of types."""
    by_ref, named = {t.table.ref: t for t in tables}, cache(lambda: _tables_by_type(tables))
    leads = {(j.child, j.child_columns): j for j in known if j.status == "accepted"}
    for table in children:
        for column in table.columns.values():
            if not (column.words.mark and (kind := type_column(table, column)) and kind.filled):
                continue
            if (table.table.ref, (column.name,)) in leads:
                continue
            lookup = leads.get((table.table.ref, (kind.name,)))
            types = _looked_up(kind, by_ref.get(lookup.parent), lookup) if lookup else kind.rows
            for code in distinct(types).tolist():
                parents = named().get(code, ())
                for parent in parents if len(parents) <= MAX_NAMESAKES else ():
                    yield from _offer(table, column, kind, types == code, parent)


def _looked_up(kind: ColumnSketch, types: TableSketch | None, join: Join) -> Codes:
    """Each row's type by name, where it holds the id of a row of Django's `content_type`."""
    label, key = types and table_label(types), types and types.columns.get(join.parent_columns[0])
    if not (label and label.filled and key):
        return kind.rows
    names = dict(zip(key.rows, label.rows, strict=True))
    return np.array([names.get(each, NULL) for each in kind.rows])


def _offer(
    child: TableSketch, column: ColumnSketch, kind: ColumnSketch, rows: Codes, parent: TableSketch
) -> Iterator[Join]:
    key, ids = parent.keys[0], spread(distinct(column.rows[rows]), MAX_PROBES)
    share = overlap(ids, key.values).share if key.whole else len(ids) > 0
    if share < MIN_FOUND or key.columns == (column,):
        return
    yield Join(
        child=child.table.ref,
        child_columns=(column.name,),
        parent=parent.table.ref,
        parent_columns=key.names,
        origin="inferred",
        status="review",
        confidence=round(min(0.9, share), 2),
        evidence=(
            f"{kind.name} names the parent in {rows.sum():,} of {len(rows):,} rows.",
            "Against: it may hold only for the rows of one type.",
        ),
    )


def _tables_by_type(tables: Sequence[TableSketch]) -> dict[int, list[TableSketch]]:
    """Values are known only by their codes, so each table's name is coded in every spelling."""
    keyed = (t for t in tables if t.keys and t.keys[0].size and len(t.keys[0].columns) == 1)
    pairs = [(text, table) for table in keyed for text in spellings(table.table.name)]
    (codes,) = encode([pa.array([text for text, _ in pairs], pa.string())])
    found = defaultdict(list)
    for code, (_, table) in zip([] if codes is None else codes.tolist(), pairs, strict=True):
        found[code].append(table)
    return found

"""Reading one table back out of the indexes."""

from collections.abc import Mapping
from typing import Any

from pydantic_core import from_json

from thoth_pipeline.catalog.index import Index
from thoth_pipeline.catalog.inputs import Part
from thoth_pipeline.model.details import TableDetails
from thoth_pipeline.model.joins import Join
from thoth_pipeline.model.names import TableRef


def read_details(indexes: Mapping[Part, Index], number: int) -> TableDetails:
    scanned, joins = indexes["scanned"], indexes["joins"]
    [(display, estimate, counted, exactness, structure, statistics)] = scanned.rows(
        "SELECT display, estimated_rows, row_count, exactness, structure, statistics "
        "FROM tables JOIN contents USING (number) WHERE number = ?",
        number,
    )
    table = from_json(structure)
    columns = table.get("columns", [])
    for column, measured in zip(columns, from_json(statistics), strict=True):
        column.update(measured)
    _add_descriptions(indexes["descriptions"], number, [table, *columns])
    # ktx counts only the rows that it sampled.
    if counted is None or (exactness == "sampled" and (estimate or 0) > counted):
        counted, exactness = estimate, None if estimate is None else "estimated"
    for (keys,) in joins.rows("SELECT columns FROM keys WHERE number = ?", number):
        table["keys"] = from_json(keys)
    table.update(
        display=display,
        estimatedRows=estimate,
        rowCount=counted,
        rowCountExactness=exactness,
        joins=read_joins(
            joins, "status = 'accepted' AND (child = ? OR parent = ?)", number, number
        ),
    )
    return TableDetails.model_validate(table)


def read_joins(index: Index, condition: str = "true", *parameters: int) -> list[Join]:
    rows = index.rows(f"SELECT content FROM joins WHERE {condition} ORDER BY rowid", *parameters)
    return [Join.model_validate_json(content) for (content,) in rows]


def read_names(scanned: Index, number: int) -> tuple[TableRef, list[str]]:
    """A table's identity and the names of its columns."""
    [(structure,)] = scanned.rows("SELECT structure FROM contents WHERE number = ?", number)
    table = from_json(structure)
    ref = TableRef(table.get("catalog"), table.get("db"), table["name"])
    return ref, [column["name"] for column in table.get("columns", [])]


def _add_descriptions(index: Index, first: int, entities: list[dict[str, Any]]) -> None:
    for entity in entities:
        if entity.get("comment"):
            entity.update(description=entity["comment"], descriptionOrigin="db")
    for number, text, origin in index.rows(
        "SELECT number, text, origin FROM descriptions WHERE number >= ? AND number < ?",
        first,
        first + len(entities),
    ):
        entities[number - first].update(description=text, descriptionOrigin=origin)

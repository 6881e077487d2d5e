"""Reading one table back out of the indexes."""

from collections.abc import Mapping, Set
from dataclasses import dataclass
from typing import Any

from pydantic_core import from_json

from thoth_pipeline.catalog import table_facts
from thoth_pipeline.catalog.index import Index
from thoth_pipeline.catalog.inputs import Part
from thoth_pipeline.lineage.graph import Graph
from thoth_pipeline.model.details import ColumnDetails, TableDetails
from thoth_pipeline.model.display_names import TableRef
from thoth_pipeline.model.habits import name_words
from thoth_pipeline.model.joins import Join
from thoth_pipeline.model.lineage import Derivation
from thoth_pipeline.model.name_resolution import name_key


@dataclass(frozen=True)
class Preview:
    """What a line in a list shows, far cheaper to read than a table's details."""

    table: TableDetails
    """Without its columns, keys and joins."""
    column_count: int
    column: ColumnDetails | None


def read_details(
    indexes: Mapping[Part, Index], number: int, *, top_values: bool = True
) -> TableDetails:
    table = _read_measured(indexes["scanned"], number, top_values)
    _add_descriptions(indexes["descriptions"], number, [table, *table["columns"]])
    for index in indexes.values():
        table |= table_facts.of_table(index, number)
    condition = "status = 'accepted' AND (child = ?1 OR parent = ?1)"
    table["joins"] = read_joins(indexes["joins"], condition, number)
    return TableDetails.model_validate(table)


def read_scanned(scanned: Index, number: int) -> TableDetails:
    return TableDetails.model_validate(_read_measured(scanned, number, top_values=False))


def _read_measured(scanned: Index, number: int, top_values: bool) -> dict[str, Any]:
    table, statistics = _read_table(scanned, number, "statistics")
    columns = table.setdefault("columns", [])
    for column, measured in zip(columns, from_json(statistics), strict=True):
        column.update(measured)
        _add_declared_fields(column)
        if not top_values:
            column.pop("topValues", None)
    return table


def _add_declared_fields(column: dict[str, Any]) -> None:
    """Those of a struct are known even where no row was read."""
    if declared := column.get("declaredFields"):
        measured = {field["name"]: field for field in column.get("fields", ())}
        hidden = {"personal": column.get("personal")}
        column["fields"] = [field | measured.get(field["name"], hidden) for field in declared]


def read_preview(indexes: Mapping[Part, Index], number: int, position: int | None) -> Preview:
    one = "NULL" if position is None else f"json_extract(CAST(statistics AS TEXT), '$[{position}]')"
    table, statistics = _read_table(indexes["scanned"], number, one)
    columns = table.pop("columns", [])
    for part in ("scanned", "lineage"):
        table |= table_facts.of_table(indexes[part], number)
    _add_descriptions(indexes["descriptions"], number, [table])
    column = None
    if position is not None:
        fields = columns[position] | from_json(statistics)
        _add_declared_fields(fields)
        _add_descriptions(indexes["descriptions"], number + 1 + position, [fields])
        column = ColumnDetails.model_validate(fields)
    return Preview(TableDetails.model_validate(table), len(columns), column)


def _read_table(scanned: Index, number: int, statistics: str) -> tuple[dict[str, Any], str]:
    """A table's fields, and the JSON that the expression `statistics` selects."""
    [(display, estimate, counted, exactness, structure, selected)] = scanned.rows(
        f"SELECT display, estimated_rows, row_count, exactness, structure, {statistics} "
        "FROM tables JOIN contents USING (number) WHERE number = ?",
        number,
    )
    # ktx counts only the rows that it sampled.
    if counted is None or (exactness == "sampled" and (estimate or 0) > counted):
        counted, exactness = estimate, None if estimate is None else "estimated"
    counts = {"estimatedRows": estimate, "rowCount": counted, "rowCountExactness": exactness}
    return {**from_json(structure), "display": display, **counts}, selected


def read_joins(
    index: Index, condition: str = "true", *parameters: object, part: str = "-1"
) -> list[Join]:
    sql = f"SELECT content FROM joins WHERE {condition} ORDER BY child, rowid LIMIT {part}"
    return [Join.model_validate_json(content) for (content,) in index.rows(sql, *parameters)]


def read_graph(lineage: Index) -> Graph:
    rows = lineage.rows("SELECT content FROM derivations")
    return Graph(Derivation.model_validate_json(content) for (content,) in rows)


def read_names(scanned: Index, number: int) -> tuple[TableRef, list[str]]:
    """A table's identity and the names of its columns."""
    sql = "SELECT catalog, db, name, columns FROM tables JOIN contents USING (number)"
    [(*ref, columns)] = scanned.rows(f"{sql} WHERE number = ?", number)
    return TableRef(*ref), from_json(columns)


def tables_naming(scanned: Index, listed: Set[str]) -> set[TableRef]:
    """Those that have one of these words in a column's name."""
    holds = " OR ".join(["instr(names, ?)"] * len(listed))
    sql = f"""SELECT catalog, db, name, columns, lower(CAST(columns AS TEXT)) AS names
        FROM tables JOIN contents USING (number) WHERE {holds}"""
    return {
        TableRef(*ref)
        for *ref, columns, _ in scanned.rows(sql, *listed)
        if any(name_words(each) & listed for each in from_json(columns))
    }


def withholding_numbers(scanned: Index) -> list[int]:
    """The tables with a personal, free-text or doubtful column. Only those store such a key."""
    sql = "SELECT number FROM contents WHERE " + " OR ".join(["instr(statistics, ?)"] * 3)
    return [
        number for (number,) in scanned.rows(sql, b'"personal":', b'"freeText":', b'"doubtful":')
    ]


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
    for entity in entities:
        if "description" in entity:
            entity["descriptions"] = {entity["descriptionOrigin"]: entity["description"]}
    outranked = "SELECT number, origin, text FROM outranked WHERE number >= ? AND number < ?"
    for number, origin, text in index.rows(outranked, first, first + len(entities)):
        entities[number - first]["descriptions"][origin] = text
    of_fields = "SELECT * FROM field_descriptions WHERE number >= ? AND number < ?"
    for number, name, text, origin in index.rows(of_fields, first, first + len(entities)):
        fields = entities[number - first].setdefault("fields", [])
        field = next((each for each in fields if name_key(each["name"]) == name_key(name)), None)
        if field is None:  # a key too rare for the scan to list
            field = {
                "name": name,
                "nativeType": "",
                "normalizedType": "",
                "dimensionType": "string",
            }
            fields.append(field)
        field.update(description=text, descriptionOrigin=origin, descriptions={origin: text})

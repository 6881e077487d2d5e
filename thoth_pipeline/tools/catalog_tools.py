"""Tools that confirm a name or a value against the last scan. None of them reaches a warehouse."""

from dataclasses import asdict
from operator import or_
from typing import Any, Self

from pydantic import Field, NonNegativeInt, model_validator

from thoth_pipeline.catalog import sentences
from thoth_pipeline.catalog.catalog import Catalog, open_catalog
from thoth_pipeline.catalog.entities import ValueHit
from thoth_pipeline.model.details import ColumnDetails, TableDetails
from thoth_pipeline.model.display_names import display_part
from thoth_pipeline.project.errors import UnknownName
from thoth_pipeline.scan_store.store import NoScan
from thoth_pipeline.tools.context import Context
from thoth_pipeline.tools.entity_json import entities_json
from thoth_pipeline.tools.entity_markdown import Resolved, entities_markdown
from thoth_pipeline.tools.markdown import bullets, code, escape, paragraphs, shorten, table
from thoth_pipeline.tools.reading import with_unreadable
from thoth_pipeline.tools.registry import Arguments, ConnectionArguments, ToolResult, tool

MAX_CHARACTERS = 24_000
"""Of the Markdown for all the targets of one call."""
MAX_TEXT = 2_000
MAX_VALUE_HITS = 50
MAX_SIMILAR_HITS = 15
MAX_LINEAGE = 10
LINEAGE = {"columnSources": "takes the column from", "signedAnswers": "is behind the answer to"}


class Target(Arguments):
    """Either `display`, or `name` with the parts that the connection has."""

    display: str | None = Field(default=None, max_length=MAX_TEXT)
    """The display name of a table or of a column, as `discover_data` returns it."""
    catalog: str | None = Field(default=None, max_length=MAX_TEXT)
    """The database or project, where names have three parts."""
    db: str | None = Field(default=None, max_length=MAX_TEXT)
    """The schema."""
    name: str | None = Field(default=None, max_length=MAX_TEXT)
    """The table, without quotes."""
    column: str | None = Field(default=None, max_length=MAX_TEXT)
    """One column of that table."""

    @model_validator(mode="before")
    @classmethod
    def _accept_bare_name(cls, given: Any) -> Any:
        return {"display": given} if isinstance(given, str) else given

    @model_validator(mode="after")
    def _check_shape(self) -> Self:
        if not (self.display or self.name) or (self.display and (self.name or self.db)):
            raise ValueError("give either `display`, or `name` with its `catalog` and `db`")
        return self


class EntityDetailsArguments(ConnectionArguments):
    targets: list[Target] = Field(min_length=1, max_length=50)
    """The tables and columns to confirm."""
    column_offset: NonNegativeInt = 0
    """How many of a table's columns to skip, to read on in a very wide one."""


NOTHING_KNOWN: dict[str, Any] = {"resolved": [], "missing": [], "scanAvailable": False}


@tool(empty=lambda _: NOTHING_KNOWN)
def entity_details(context: Context, arguments: EntityDetailsArguments) -> ToolResult:
    """Confirm up to 50 tables and columns before you use them: types, keys, joins and values. A
    target is `{display}`, a table's or a column's name.

    All is from the last scan. A name that does not resolve comes back with the closest ones. A
    column as the target shows more of its values.
    """
    try:
        catalog = open_catalog(context.project, arguments.connection_name)
    except NoScan as error:
        text = f"{error} Until then no name can be confirmed or ruled out here."
        return ToolResult(text, NOTHING_KNOWN)
    entities, missing, notes = [], [], []
    for target in arguments.targets:
        try:
            entities.append(Resolved(*_resolve(catalog, target), arguments.column_offset))
        except UnknownName as error:
            missing.append(_missing(catalog, target, error.candidates))
            shown = error.candidates[: 5 if len(arguments.targets) <= 10 else 2]
            closest = ", ".join(map(code, shown)) or "none; try `discover_data`"
            notes.append(f"{code(shorten(error.name, 120))}. Closest: {closest}.")
    facts = [_lineage(context, catalog, each) for each in entities]
    lines = [
        f"{code(each.table.display)} {label}: {escape(text, 200)}"
        for each, found in zip(entities, facts, strict=True)
        for key, label in LINEAGE.items()
        for text in found.get(key, ())
    ][:MAX_LINEAGE]
    notes_room = sum(map(len, (*notes, *lines)))
    markdown = paragraphs(
        sentences.freshness(catalog),
        f"## Not found, or ambiguous\n{bullets(notes)}" if notes else None,
        entities_markdown(entities, catalog.dialect, MAX_CHARACTERS - notes_room),
        f"## Lineage\n{bullets(lines)}" if lines else None,
    )
    structured = {
        "resolved": list(map(or_, entities_json(entities, catalog.connection), facts)),
        "missing": missing,
        "scanAvailable": True,
        "syncId": catalog.sync_id,
        "scannedAt": catalog.scanned_at,
        "profiledAt": catalog.profiled_at,
    }
    return with_unreadable(ToolResult(markdown, structured), catalog.unreadable)


def _lineage(context: Context, catalog: Catalog, entity: Resolved) -> dict[str, list[str]]:
    """What a table's own details lack: a column's sources, and the answers that depend on it."""
    ref, column = entity.table.ref, entity.column.name if entity.column else None
    found = {}
    if column and entity.table.made_from:
        behind = catalog.lineage.columns_behind((ref, column))
        found["columnSources"] = [table.display(catalog.dialect, name) for table, name in behind]
    if context.project.sessions_dir.exists():
        from thoth_pipeline.review.answers.dependents import answers_on, signed_answers

        answers = answers_on(
            signed_answers(context.project, catalog.connection), catalog, ref, column
        )
        found["signedAnswers"] = [shorten(each.in_words(), 200) for each in reversed(answers)]
    return {key: each[:MAX_LINEAGE] for key, each in found.items() if each}


def _resolve(catalog: Catalog, target: Target) -> tuple[TableDetails, ColumnDetails | None]:
    dialect = catalog.dialect
    parts = filter(None, (target.catalog, target.db, target.name))
    name = target.display or ".".join(display_part(part, dialect) for part in parts)
    if target.column:
        return catalog.column(f"{name}.{display_part(target.column, dialect)}", fields=True)
    return catalog.resolve(name, fields=True) if target.display else (catalog.table(name), None)


def _missing(catalog: Catalog, target: Target, candidates: list[str]) -> dict[str, Any]:
    """Each candidate can be sent back as a target."""
    references = [
        asdict(table.ref) | ({"column": column.name} if column else {})
        for table, column in map(catalog.resolve, candidates)
    ]
    return {"target": target.model_dump(exclude_none=True), "candidates": references}


class DictionarySearchArguments(ConnectionArguments):
    value: str = Field(min_length=1, max_length=MAX_TEXT)
    """A value that a filter might use. Case, accents, spaces and underscores do not matter."""


@tool(empty=lambda _: {"hits": []})
def dictionary_search(context: Context, arguments: DictionarySearchArguments) -> ToolResult:
    """Find the columns that hold a value, and how they spell it.

    It knows the values that the last scan kept, never personal ones. No hit does not prove that
    the value is absent: check with `sql_execution`.
    """
    catalog = open_catalog(context.project, arguments.connection_name)
    hits = catalog.find_value(arguments.value, MAX_VALUE_HITS)
    left_out = catalog.count_value(arguments.value) - len(hits)
    near = [] if hits else catalog.similar_values(arguments.value)
    similar = [hit for value in near for hit in catalog.find_value(value, 3)][:MAX_SIMILAR_HITS]
    markdown = paragraphs(
        _values_table(hits)
        or f"No column was seen to hold {code(shorten(arguments.value, 120))}. The scan keeps a "
        "column's common values, and none that are personal: check with `sql_execution`.",
        f"{left_out:,} more left out: `discover_data` ranks them by your words."
        if left_out
        else "",
        f"Similar values:\n\n{_values_table(similar)}" if similar else None,
    )
    structured = {"hits": _values(hits), "hitsLeftOut": left_out, "similar": _values(similar)}
    return ToolResult(markdown, structured)


def _values(hits: list[ValueHit]) -> list[dict[str, str]]:
    return [{"display": hit.display, "value": hit.value} for hit in hits]


def _values_table(hits: list[ValueHit]) -> str:
    return table(["Column", "Value"], [(hit.display, hit.value) for hit in hits]) if hits else ""

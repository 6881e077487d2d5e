"""The tables that people certified or deprecated: annotations/<connection>/standing.yaml."""

from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated

from pydantic import ConfigDict

from thoth_pipeline.model.details import TableDetails
from thoth_pipeline.model.display_names import split_name
from thoth_pipeline.model.lineage import Status
from thoth_pipeline.model.name_resolution import Tables
from thoth_pipeline.project.documents import ANY_CASE, Document, Version1, read_yaml, validate
from thoth_pipeline.project.files import locked
from thoth_pipeline.project.folder import Project
from thoth_pipeline.sql.dialects import STANDARD_SQL


class Mark(Document):
    model_config = ConfigDict(coerce_numbers_to_str=True)  # YAML reads a name like 2024 as a number

    table: str
    status: Annotated[Status, ANY_CASE]
    by: str | None = None
    at: datetime | None = None
    note: str | None = None


class Marks(Document):
    version: Version1 = 1
    tables: tuple[Mark, ...] = ()
    """Of two marks on one table, the later one counts."""


def standing_path(project: Project, connection_name: str) -> Path:
    return project.annotations_dir(connection_name) / "standing.yaml"


def load_marks(project: Project, connection_name: str) -> tuple[Mark, ...]:
    path = standing_path(project, connection_name)
    return read_yaml(path, Marks).tables if path.exists() else ()


def record_standing(
    project: Project,
    connection_name: str,
    table: TableDetails,
    status: Status | None,
    who: str,
    note: str = "",
) -> None:
    """In place of any earlier mark on the table. None only takes that back.

    A family is marked as a whole, so that tomorrow's member has the mark too.
    """
    from thoth_pipeline.knowledge_store.rewriting import editing, quoted  # loads ruamel

    path = standing_path(project, connection_name)
    ref = table.family.ref if table.family else table.ref
    marked = Tables([table, table.model_copy(update={"name": ref.name})])
    with locked(project.lock_path(f"standing-{connection_name}")):
        earlier = load_marks(project, connection_name)
        with editing(path) as draft:
            entries = draft.entries("tables")
            for at, each in reversed(list(enumerate(earlier))):
                if marked.fitting(split_name(each.table)):
                    del entries[at]
            if status:
                now = datetime.now(UTC).replace(microsecond=0)
                given = {"table": ref.display(STANDARD_SQL), "status": status, "by": who, "at": now}
                mark = validate(Mark, given | {"note": note or None}, "The mark")
                entries.append(quoted(mark.model_dump(mode="json", exclude_none=True)))

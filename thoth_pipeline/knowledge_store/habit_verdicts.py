"""What stewards settled about tables' habits: annotations/<connection>/habits.yaml."""

from collections import defaultdict
from collections.abc import Mapping
from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated

from pydantic import ConfigDict

from thoth_pipeline.model.details import TableDetails
from thoth_pipeline.model.display_names import TableRef, split_name
from thoth_pipeline.model.habit_verdicts import HabitVerdict, Kind, Status
from thoth_pipeline.model.habits import habits_of
from thoth_pipeline.model.name_resolution import Tables
from thoth_pipeline.project.documents import ANY_CASE, Document, Version1, read_yaml, validate
from thoth_pipeline.project.errors import NotFound
from thoth_pipeline.project.files import locked
from thoth_pipeline.project.folder import Project
from thoth_pipeline.sql.dialects import STANDARD_SQL


class Entry(Document):
    model_config = ConfigDict(coerce_numbers_to_str=True)  # YAML reads a name like 2024 as a number

    table: str
    habit: Annotated[Kind, ANY_CASE]
    status: Annotated[Status | None, ANY_CASE]
    """Null takes an earlier verdict back."""
    by: str | None = None
    at: datetime | None = None
    note: str | None = None


class HabitsFile(Document):
    version: Version1 = 1
    habits: tuple[Entry, ...] = ()
    """Oldest first. Of two entries on one habit of a table, the later one counts."""


def habits_path(project: Project, connection_name: str) -> Path:
    return project.annotations_dir(connection_name) / "habits.yaml"


def load_entries(project: Project, connection_name: str) -> tuple[Entry, ...]:
    path = habits_path(project, connection_name)
    return read_yaml(path, HabitsFile).habits if path.exists() else ()


def standing_verdicts(
    entries: tuple[Entry, ...], tables: Tables, heads: Mapping[TableRef, TableRef]
) -> dict[TableRef, list[HabitVerdict]]:
    """An entry about a table that the scan lacks waits for it to come back.

    One about a family's member also holds for the family's head, which tomorrow is another table.
    """
    named = ((tables.find(split_name(each.table)), each) for each in entries)
    last = {
        (ref, each.habit): each
        for table, each in named
        if table
        for ref in (table.ref, heads.get(table.ref, table.ref))
    }
    found = defaultdict(list)
    for (ref, _), each in last.items():
        if each.status:
            found[ref].append(HabitVerdict.model_validate(dict(each)))
    return found


def settle_habit(
    project: Project,
    connection_name: str,
    table: TableDetails,
    habit: str,
    status: Status | None,
    who: str,
    note: str = "",
) -> None:
    """The file only grows, so that it says who changed a verdict as well as who gave it."""
    from thoth_pipeline.knowledge_store.rewriting import editing, quoted  # loads ruamel

    kinds = [each.kind for each in habits_of(table)]
    if habit not in kinds:
        has = f"It has {', '.join(kinds)}." if kinds else "The scan found none."
        raise NotFound(f"{table.display} has no habit {habit!r}. {has}")
    given = {"table": table.ref.display(STANDARD_SQL), "habit": habit, "status": status}
    signed = {"by": who, "at": datetime.now(UTC).replace(microsecond=0), "note": note.strip()}
    entry = validate(Entry, given | signed, "The verdict").model_dump(mode="json")
    path = habits_path(project, connection_name)
    with locked(project.lock_path(f"habits-{connection_name}")):
        load_entries(project, connection_name)  # a broken file is refused, not added to
        with editing(path) as draft:
            draft.entries("habits").append(
                quoted({name: value for name, value in entry.items() if value != ""})
            )

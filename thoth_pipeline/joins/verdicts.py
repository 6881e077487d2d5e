"""What people decided about joins: annotations/<connection>/joins.yaml. No rescan changes it."""

from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import ConfigDict, Field, model_validator

from thoth_pipeline.model.display_names import split_name
from thoth_pipeline.model.joins import Join, Status
from thoth_pipeline.model.name_resolution import Tables, column_named
from thoth_pipeline.project.documents import (
    ANY_CASE,
    Document,
    Names,
    Version1,
    read_yaml,
    validate,
)
from thoth_pipeline.project.errors import Refused
from thoth_pipeline.project.files import locked
from thoth_pipeline.project.folder import Project
from thoth_pipeline.sql.dialects import STANDARD_SQL

Columns = Annotated[Names, Field(min_length=1)]


class Verdict(Document):
    model_config = ConfigDict(coerce_numbers_to_str=True)  # YAML reads a name like 2024 as a number

    from_table: str
    from_columns: Columns
    to_table: str
    to_columns: Columns
    status: Annotated[Literal["accepted", "rejected"], ANY_CASE]
    by: str | None = None
    at: datetime | None = None
    note: str | None = None

    @model_validator(mode="after")
    def _columns_pair_up(self) -> Self:
        if len(self.from_columns) != len(self.to_columns):
            raise ValueError("from_columns and to_columns must name as many columns")
        return self

    @property
    def subject(self) -> tuple[object, ...]:
        pairs = frozenset(zip(self.from_columns, self.to_columns, strict=True))
        return tuple(split_name(self.from_table)), tuple(split_name(self.to_table)), pairs

    def resolve(self, tables: Tables) -> Join | None:
        """None while the scan lacks one of its tables or columns."""
        child, parent = (tables.find(split_name(n)) for n in (self.from_table, self.to_table))
        if not (child and parent):
            return None
        own = [column_named(child, name) for name in self.from_columns]
        targets = [column_named(parent, name) for name in self.to_columns]
        if None in own + targets:
            return None
        return Join(
            child=child.ref,
            child_columns=tuple(filter(None, own)),
            parent=parent.ref,
            parent_columns=tuple(filter(None, targets)),
            origin="manual",
            status=self.status,
            decided_by=self.by or "a person",
        )


class Replaced(Verdict):
    replaced_by: str
    replaced_at: datetime


class Verdicts(Document):
    version: Version1 = 1
    joins: tuple[Verdict, ...] = ()
    """Oldest first. Of two verdicts on one join, the later one counts."""
    replaced: tuple[Replaced, ...] = ()
    """Those that were taken back or changed. They have no effect."""


def verdicts_path(project: Project, connection_name: str) -> Path:
    return project.annotations_dir(connection_name) / "joins.yaml"


def load_verdicts(project: Project, connection_name: str) -> tuple[Verdict, ...]:
    path = verdicts_path(project, connection_name)
    return read_yaml(path, Verdicts).joins if path.exists() else ()


def record_verdict(
    project: Project,
    connection_name: str,
    join: Join,
    status: Status,
    who: str,
    note: str = "",
    *,
    seen: str = "",
) -> None:
    """Accept or reject a join for good, in place of any earlier verdict on it.

    The status `review` only takes the earlier verdict back. `seen` is what a page showed of that
    one: `accepted by ada`, or `undecided`.
    """
    from thoth_pipeline.knowledge_store.rewriting import editing, quoted  # loads ruamel

    given = {
        "from_table": join.child.display(STANDARD_SQL),
        "from_columns": join.child_columns,
        "to_table": join.parent.display(STANDARD_SQL),
        "to_columns": join.parent_columns,
        "status": "rejected" if status == "review" else status,
        "by": who,
        "at": datetime.now(UTC).replace(microsecond=0),
        "note": note or None,
    }
    verdict, path = validate(Verdict, given, "The verdict"), verdicts_path(project, connection_name)
    with locked(project.lock_path(f"verdicts-{connection_name}")):
        earlier = load_verdicts(project, connection_name)
        with editing(path) as draft:
            same = [at for at, each in enumerate(earlier) if each.subject == verdict.subject]
            _require_seen([earlier[at] for at in same], seen)
            entries = draft.entries("joins")
            for at in reversed(same):
                del entries[at]
                trace = Replaced(**dict(earlier[at]), replaced_by=who, replaced_at=verdict.at)
                draft.entries("replaced").append(
                    quoted(trace.model_dump(mode="json", exclude_none=True))
                )
            if status != "review":
                entries.append(quoted(verdict.model_dump(mode="json", exclude_none=True)))


def _require_seen(verdicts: list[Verdict], seen: str) -> None:
    now = f"{verdicts[-1].status} by {verdicts[-1].by or 'a person'}" if verdicts else "undecided"
    if seen not in ("", now):
        raise Refused(f"Nothing was changed: this join is now {now}. Reload the page to see it.")

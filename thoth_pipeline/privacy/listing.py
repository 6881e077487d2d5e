"""The columns that a steward should look at: those withheld, those in doubt, and those marked."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from thoth_pipeline.model.details import ColumnDetails, TableDetails
from thoth_pipeline.model.profile import MARKED
from thoth_pipeline.privacy.catalog_protocol import Catalog
from thoth_pipeline.privacy.marks import Decided, display_name, read_privacy_file
from thoth_pipeline.privacy.verdicts import field_paths
from thoth_pipeline.project.folder import Project

REASONS = {
    "reference": "a copy of a personal column",
    "renamed": "was personal under another name",
    "unique_text": "text that may single a person out",
    "known_name": "names or numbers that another column lists",
    "vehicle": "plates or numbers of vehicles",
    "notes": "notes about people",
    "document": "documents with personal keys",
}


class Listed(NamedTuple):
    name: str
    column: ColumnDetails
    override: bool | None
    decided: Decided | None

    @property
    def is_withheld(self) -> bool:
        return bool(self.column.personal or self.column.free_text)

    @property
    def is_doubtful(self) -> bool:
        return self.column.doubtful and self.override is None

    @property
    def fields(self) -> list[str]:
        return [".".join(path) for path in self.column.personal_fields or ()]

    @property
    def holds(self) -> str:
        if kind := self.column.personal:
            return REASONS.get(kind, kind)
        if self.fields:
            return f"personal fields: {', '.join(self.fields)}"
        if self.column.free_text:
            return "free text"
        return "repeating text about people" if self.is_doubtful else "not personal"

    @property
    def in_results(self) -> str:
        if self.column.personal:
            return "masked"
        if self.fields:
            return "those fields masked"
        return "shown, but for cells that name somebody" if self.column.free_text else "shown"

    @property
    def source(self) -> str:
        if self.decided and self.decided.by:
            when = f" on {self.decided.at:%F}" if self.decided.at else ""
            return f"marked by {self.decided.by}{when}"
        if self.override is not None:
            return "override"
        if self.column.personal == MARKED:
            return "marked, but no longer in privacy.yaml"
        return "doubtful" if self.is_doubtful else "recognized"


def _marked_fields(
    catalog: Catalog, table: TableDetails, column: ColumnDetails, decided: Mapping[str, Decided]
) -> Iterator[Listed]:
    for (ref, field), personal in catalog.overrides.items() if column.free_text else ():
        if ref == table.ref and field_paths(column.name, [field]):
            name = display_name((ref, field), table, catalog.dialect)
            as_column = {"personal": MARKED if personal else None, "free_text": False}
            details = column.model_copy(update=as_column | {"personal_fields": None})
            yield Listed(name, details, personal, decided.get(name))


def list_columns(project: Project, catalog: Catalog) -> list[Listed]:
    decided, listed = read_privacy_file(project, catalog.connection).decided, []
    for table in catalog.guarded_tables():
        for column in table.columns:
            name = table.ref.display(catalog.dialect, column.name)
            override = catalog.overrides.get((table.ref, column.name))
            each = Listed(name, column, override, None if override is None else decided.get(name))
            if each.is_withheld or each.is_doubtful or override is not None:
                listed.append(each)
            listed += _marked_fields(catalog, table, column, decided)
    return listed

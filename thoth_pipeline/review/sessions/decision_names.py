"""Names in decisions, held against the catalog and written as it stores them."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from thoth_pipeline.model.details import ColumnDetails, TableDetails
from thoth_pipeline.model.joins import Join
from thoth_pipeline.project.errors import Refused, UnknownName
from thoth_pipeline.review.sessions.ledger import Reliance
from thoth_pipeline.sql.dialects import Dialect

if TYPE_CHECKING:
    from thoth_pipeline.catalog.catalog import Catalog

_AND = re.compile(r"\sand\s", re.IGNORECASE)
_EQUALS = re.compile(r"<->|->|=|→")


@dataclass(frozen=True)
class Name:
    """A table, or one of its columns."""

    display: str
    table: TableDetails
    column: ColumnDetails | None = None

    @property
    def reliance(self) -> Reliance:
        types = {self.column.name: self.column.native_type} if self.column else {}
        return Reliance(columns={self.table.display: types})


def resolve(catalog: "Catalog", name: str, kind: str = "either") -> Name:
    """`kind` is `table`, `column` or `either`. A name that is not there is refused."""
    name = name.strip()
    try:
        if kind == "table":
            table, column = catalog.table(name), None
        else:
            table, column = catalog.column(name) if kind == "column" else catalog.resolve(name)
    except UnknownName as error:
        raise Refused(str(error)) from None
    return Name(table.ref.display(catalog.dialect, column.name if column else None), table, column)


def spelled(catalog: "Catalog | None", name: str, kind: str = "either") -> str:
    """The name in the catalog's spelling. Before the first scan it stays as typed, until F5."""
    return resolve(catalog, name, kind).display if catalog else name.strip()


def parse_join(text: str) -> list[tuple[str, str]]:
    """The sides of `a.x = b.x AND a.y = b.y`. Empty if the text is not of that form."""
    pairs = [_EQUALS.split(condition) for condition in _AND.split(text)]
    if any(len(pair) != 2 for pair in pairs):
        return []
    return [(left.strip(), right.strip()) for left, right in pairs]


def write_join(pairs: Iterable[tuple[str, str]]) -> str:
    return " AND ".join(f"{left} = {right}" for left, right in pairs)


def join_text(join: Join, dialect: Dialect) -> str:
    pairs = zip(join.child_columns, join.parent_columns, strict=True)
    return write_join(
        (join.child.display(dialect, a), join.parent.display(dialect, b)) for a, b in pairs
    )

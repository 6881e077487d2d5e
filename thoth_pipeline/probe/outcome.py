"""A query's result, kept to be compared with another's. Only `shown` gives values out."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

from thoth_pipeline.privacy.masking.documents import MASK
from thoth_pipeline.privacy.masking.rules import Rule
from thoth_pipeline.probe.cells import Cell, shown_cells
from thoth_pipeline.probe.run import admitted
from thoth_pipeline.project.connection import Connection
from thoth_pipeline.project.errors import ThothError
from thoth_pipeline.project.folder import Project
from thoth_pipeline.warehouse.base import OverLimit

MAX_ROWS = 50_000
_LONGEST = 1000

Row = Sequence[Any]


class TooCostly(ThothError):
    """A timeout or the budget stopped it, which says nothing against the query."""


@dataclass(frozen=True)
class Outcome:
    headers: list[str]
    rows: list[Row] = field(repr=False)
    """Unmasked, since two masked values look the same however much they differ."""
    is_whole: bool
    rules: list[Rule]

    def shown(self, row: Row, position: int) -> Cell:
        """As a probe would show it."""
        return shown_cells([row[position]], self.rules[position], _LONGEST)[0]

    def is_hidden(self, row: Row, position: int) -> bool:
        return self.shown(row, position) == MASK


def run_outcome(
    project: Project, connection: Connection, sql: str, *, caller: str, timeout: float
) -> Outcome:
    with admitted(project, connection, sql, caller) as probe:
        try:
            with probe.warehouse.query(probe.query.sql, timeout=timeout) as result:
                rules = probe.masking.rules(result.headers)
                rows = list(islice(result, MAX_ROWS + 1))
        except OverLimit as error:
            raise TooCostly(str(error)) from None
        probe.entry.rows = len(rows)
        headers = probe.shown_headers(result.headers, rules)
        return Outcome(headers, rows[:MAX_ROWS], len(rows) <= MAX_ROWS, rules)

"""From probabilities to a proposal: what to include, in which role, and why."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from thoth_pipeline.catalog.catalog import Catalog
from thoth_pipeline.catalog.sentences import join_condition
from thoth_pipeline.linking.proposing.evidence import Found
from thoth_pipeline.linking.proposing.grounding import Held, describe
from thoth_pipeline.linking.proposing.paths import Path, Route, connect
from thoth_pipeline.linking.proposing.reasons import Reasons, join_reason
from thoth_pipeline.linking.result import (
    PathChoice,
    Proposal,
    ProposedColumn,
    ProposedJoin,
    ProposedTable,
    Role,
)
from thoth_pipeline.linking.scoring.ranking import LIKELY_COLUMN, LIKELY_TABLE, Ranking, best_first
from thoth_pipeline.model.display_names import split_name

SPARE = 0.01
"""A missing column costs a reviewer far more than one too many."""
CONNECTED_SPARE = 0.04
"""A spare this likely comes with the keys that lead to it."""
MAX_SPARES, MAX_LIKELY_TABLES = 24, 12


@dataclass(frozen=True)
class Read:
    """The columns that a draft reads."""

    columns: tuple[int, ...] = ()
    shown: tuple[int, ...] = ()
    is_sure: bool = False
    """Otherwise they are only spares."""


class Proposer:
    def __init__(
        self,
        catalog: Catalog,
        ranking: Ranking,
        evidence: list[Found],
        held: list[Held],
        dates: list[int],
        read: Read,
    ) -> None:
        self._read = read
        self._drafted = read.columns if read.is_sure else ()
        self._catalog, self._ranking, self._evidence, self._held = catalog, ranking, evidence, held
        matches = ranking.matches
        self._index = index = matches.index
        self._tables = best_first(matches.tables.tolist(), ranking.tables.tolist())
        self._columns = best_first(matches.columns.tolist(), ranking.columns.tolist())
        likely = [t for i, (t, p) in enumerate(self._tables.items()) if p >= LIKELY_TABLE or not i]
        # A literal that was found is a filter, whatever the odds were.
        self._filters = [each.column for each in held] + dates
        holding = index.column_tables[[*self._filters, *self._drafted]].tolist()
        likely = list(dict.fromkeys(likely + holding))[:MAX_LIKELY_TABLES]
        self._routes = connect(ranking, likely[1:], likely[:1])
        self._joins = [join for route in self._routes for path in route.paths[:1] for join in path]
        passed = index.join_tables[self._joins].ravel().tolist()
        self.likely_tables = list(dict.fromkeys(likely + passed))
        self._keys = [c for join in self._joins for c in index.join_columns[join].tolist()]
        self._reasons = Reasons(ranking, evidence, held, self._joins)

    def propose(self) -> Proposal:
        index = self._index
        columns = self._chosen_columns()
        owners = index.column_tables[columns].tolist()
        details = [
            self._table(table, [c for c, t in zip(columns, owners, strict=True) if t == table])
            for table in dict.fromkeys(self.likely_tables + owners)
        ]
        return Proposal(
            tables=tuple(table.display for table in details),
            columns=tuple(map(index.column_display, columns)),
            joins=tuple(map(self._join, self._joins)),
            values=tuple(value for held in self._held for value in describe(held, self._ranking)),
            details=tuple(details),
            choices=tuple(self._choice(route) for route in self._routes if len(route.paths) > 1),
            evidence=tuple(evidence for evidence, _ in self._evidence),
        )

    def notes(self) -> Iterator[str]:
        for route in self._routes:
            if not route.paths:
                yield (
                    f"No known join connects {self._index.tables[route.table]} to the other "
                    "tables. If they do join, record it with `tht joins add`."
                )
        heads = self._index.families
        for table in self.likely_tables:
            if (size := int((heads == heads[table]).sum())) > 1:
                yield (
                    f"{self._index.tables[table]} stands for a family of {size:,} tables. "
                    "SQL that names it reads only that one."
                )

    def _chosen_columns(self) -> list[int]:
        index = self._index
        likely = [column for column in self._columns if self._is_likely(column)]
        spares = [c for c, p in self._columns.items() if p >= SPARE and not self._is_likely(c)]
        spares = spares[:MAX_SPARES]
        near = [
            c for c in spares if self._columns[c] >= CONNECTED_SPARE and self._role(c) != "join"
        ]
        further = connect(self._ranking, index.column_tables[near].tolist(), self.likely_tables)
        joins = [join for route in self._routes + further for path in route.paths for join in path]
        keys = index.join_columns.take(np.array(joins, np.intp)).items.tolist()
        return list(dict.fromkeys([*likely, *self._keys, *self._read.columns, *spares, *keys]))

    def _is_likely(self, column: int) -> bool:
        if column in self._keys or column in self._filters or column in self._drafted:
            return True
        if self._columns.get(column, 0) < LIKELY_COLUMN:
            return False
        in_likely_table = self._index.column_tables[column] in self.likely_tables
        return in_likely_table and self._role(column) != "join"

    def _table(self, table: int, columns: list[int]) -> ProposedTable:
        likely = table in self.likely_tables
        return ProposedTable(
            display=self._index.tables[table],
            probability=round(self._tables.get(table, 0), 3),
            likely=likely,
            reason=self._reasons.of_table(
                table, [c for c in columns if self._is_likely(c) or not likely]
            ),
            columns=tuple(map(self._column, columns)),
        )

    def _column(self, column: int) -> ProposedColumn:
        role = self._role(column)
        return ProposedColumn(
            name=split_name(self._index.columns[column])[-1],
            display=self._index.column_display(column),
            role=role,
            probability=round(self._columns.get(column, 0), 3),
            likely=self._is_likely(column),
            reason=self._reasons.of_column(column, role),
        )

    def _role(self, column: int) -> Role:
        ranking, columns = self._ranking, np.array([column])
        (local,) = ranking.matches.local_columns(columns)
        is_key = any(self._index.trait(name, columns) for name in ("foreign", "referenced"))
        is_shown = column in self._read.shown
        if column in self._drafted and is_shown and not is_key:
            return "output"
        if local < 0:
            return "join"
        if ranking.shown[local] >= 0.5 and (is_shown or column not in self._drafted):
            return "output"
        joins = column in self._keys or (is_key and ranking.filters[local] < 0.5)
        return "join" if joins and column not in self._filters else "filter"

    def _join(self, number: int) -> ProposedJoin:
        join, dialect = self._index.join(number), self._catalog.dialect
        return ProposedJoin(
            from_table=join.child.display(dialect),
            from_columns=join.child_columns,
            to_table=join.parent.display(dialect),
            to_columns=join.parent_columns,
            origin=join.origin,
            status=join.status,
            cardinality=join.cardinality,
            condition=join_condition(join, dialect),
            reason=join_reason(join),
        )

    def _choice(self, route: Route) -> PathChoice:
        shared = set.intersection(*map(set, route.paths))
        ways = " or ".join(self._way(path, shared) for path in route.paths)
        return PathChoice(
            question=f"Should {self._index.tables[route.table]} be joined through {ways}?",
            paths=tuple(tuple(map(self._join, path)) for path in route.paths),
        )

    def _way(self, path: Path, shared: set[int]) -> str:
        return " and ".join(self._child_key(join) for join in path if join not in shared)

    def _child_key(self, join: int) -> str:
        """As `tht joins` writes it. Two joins of several columns often share their first."""
        columns = self._index.join_columns[join].tolist()
        first, *others = columns[: len(columns) // 2]
        names = (self._index.columns[column] for column in others)
        return ",".join([self._index.column_display(first), *names])

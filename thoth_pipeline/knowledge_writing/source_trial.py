"""A source against the data: its SQL runs, its grain is unique, and its joins do what they say.

Only counts are read from the results, so no value can reach a message.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial

from sqlglot import exp

from thoth_pipeline.knowledge_store.source import Source, SourceJoin
from thoth_pipeline.knowledge_writing.outcome import placed
from thoth_pipeline.knowledge_writing.source_check import NO_ROWS, Definition, SourceChecker
from thoth_pipeline.measures.assumptions import count_groups
from thoth_pipeline.measures.fields import Fields, Scope
from thoth_pipeline.measures.joined import Joined
from thoth_pipeline.measures.kept_rows import Lifted
from thoth_pipeline.measures.links import is_target
from thoth_pipeline.measures.paths import Paths
from thoth_pipeline.measures.relations import Relation
from thoth_pipeline.measures.statement import Statement
from thoth_pipeline.probe.run import run_probe
from thoth_pipeline.project.errors import ThothError, UnknownName
from thoth_pipeline.project.folder import Project
from thoth_pipeline.sql.findings import Finding
from thoth_pipeline.sql.syntax.fragments import conjuncts, own_columns

Check = Callable[[], Iterator[Finding] | None]


@dataclass
class _Side:
    """The keys of some of a source's rows."""

    relation: Relation
    keys: list[exp.Expr] = field(default_factory=list)
    filters: list[exp.Expr] = field(default_factory=list)


class Trial:
    def __init__(self, project: Project, checker: SourceChecker, own: Source, caller: str) -> None:
        """For a source whose names have all resolved."""
        self._checker, self._own, self._links = checker, own, checker.links(own)
        self._relation = self._links.relations.named(own.name)
        self._probe = partial(run_probe, project, checker.catalog.connection, caller=caller)

    def findings(self, computes_measures: bool) -> list[Finding]:
        """Otherwise the engine is given each measure over no rows, which costs nothing."""
        own = self._own
        if failed := _attempt("sql" if own.sql else "table", self._opens):
            return failed
        checks: dict[str, Check] = {}
        for each in self._checker.definitions(own, self._links):
            if each.text:
                is_computed = computes_measures and each.place.startswith("measures.")
                checks[each.place] = partial(self._runs, each, () if is_computed else (NO_ROWS,))
        if own.grain:
            checks["grain"] = partial(self._grain, own.grain)
        for join in own.joins:
            checks[f"join on {join.on}"] = partial(self._join, join)
        return [finding for place, check in checks.items() for finding in _attempt(place, check)]

    def _opens(self) -> None:
        statement = Statement(self._links.relations)
        table = statement.table(self._relation)
        self._counts(statement, f"SELECT COUNT(*) AS n FROM {table} WHERE {NO_ROWS}")

    def _runs(self, definition: Definition, filters: tuple[str, ...]) -> None:
        self._probe(definition.sql(filters), row_limit=1)

    def _grain(self, grain: Sequence[str]) -> Iterator[Finding]:
        if repeated := self._repeated(_Side(self._relation, [*map(exp.column, grain)])):
            yield _error(f"({', '.join(grain)}) is not unique: {repeated:,} of its values repeat.")

    def _join(self, join: SourceJoin) -> Iterator[Finding]:
        sides = self._sides(join)
        if sides is None:
            yield _UNTRIED
            return
        for side, kind in zip(sides, join.relationship.split("_to_"), strict=True):
            if kind == "one" and (repeated := self._repeated(side)):
                yield _error(
                    f"it is not {join.relationship}: {repeated:,} keys repeat in "
                    f"{side.relation.name}, so sums across it would be inflated."
                )
        statement = Statement(self._links.relations)
        near, far = (self._keys(statement, side) for side in sides)
        child, parent = (far, near) if join.relationship == "one_to_many" else (near, far)
        keys = self._key_names(sides[0])
        total, matched = self._counts(
            statement,
            # Not COUNT(p.k0): where there is no match, ClickHouse gives 0 instead of NULL.
            f"SELECT COUNT(*) AS n, COUNT(NULLIF(p.hit, 0)) AS m FROM {child} AS c LEFT JOIN "
            f"(SELECT DISTINCT {', '.join(keys)}, 1 AS hit FROM {parent}) AS p "
            f"ON {' AND '.join(f'c.{key} = p.{key}' for key in keys)}",
        )
        if total and not matched:
            yield _error(f"none of {total:,} rows finds a match.")
        elif matched < total:
            lacking = f"{total - matched:,} of {total:,} rows lack a match."
            yield Finding("orphans", "warning", lacking)

    def _sides(self, join: SourceJoin) -> tuple[_Side, _Side] | None:
        """None if it joins by something other than equality."""
        own, target = self._relation, self._links.relations.named(join.to)

        def side_of(tree: exp.Expr) -> int | None:
            found = {is_target(column, join, own, target) for column in own_columns(tree)}
            return int(found.pop()) if len(found) == 1 else None

        sides = _Side(own), _Side(target)
        for term in conjuncts(Fields(Paths(self._links)).parse(join.on)):
            halves = {side_of(half): half for half in term.iter_expressions()}
            if (side := side_of(term)) is not None:
                sides[side].filters.append(term)
            elif isinstance(term, exp.EQ) and halves.keys() == {0, 1}:
                for side in (0, 1):
                    sides[side].keys.append(halves[side])
                    sides[side].filters.append(halves[side].is_(exp.null()).not_())
            else:
                return None
        return sides

    def _keys(self, statement: Statement, side: _Side) -> str:
        """Adds a CTE of them."""
        keys, source, where = self._rows(statement, side)
        named = {f"k{n}": key for n, key in enumerate(keys)}
        return statement.add("join_keys", statement.select(named, source, where))

    def _rows(self, statement: Statement, side: _Side) -> tuple[list[str], list[str], list[str]]:
        """The SQL of its keys, of FROM and of WHERE."""
        fields = Fields(Paths(self._links))
        rows = Joined(statement, fields, side.relation, Lifted(every=True))

        def sql(tree: exp.Expr) -> str:
            for column in own_columns(bare := exp.paren(tree)):
                column.set("table", None)
            return rows.sql(fields.value(bare, Scope(roots=(side.relation,))))

        keys, where = list(map(sql, side.keys)), list(map(sql, side.filters))
        return keys, rows.source, where

    def _key_names(self, side: _Side) -> list[str]:
        return [self._checker.catalog.dialect.quote(f"k{n}") for n in range(len(side.keys))]

    def _repeated(self, side: _Side) -> int:
        statement = Statement(self._links.relations)
        sql = count_groups(statement, *self._rows(statement, side))
        return int(str(self._probe(sql).rows[0][0]))

    def _counts(self, statement: Statement, query: str) -> list[int]:
        return [int(str(cell)) for cell in self._probe(statement.text(query)).rows[0]]


_UNTRIED = Finding("untried", "warning", "it was not tried on the data.")


def _attempt(place: str, check: Check) -> list[Finding]:
    try:
        findings = list(check() or ())
    except UnknownName:  # one that is marked as unverified
        findings = [_UNTRIED]
    except ThothError as error:
        findings = [_error(str(error))]
    return placed(place, findings)


def _error(message: str) -> Finding:
    return Finding("invalid_source", "error", message)

"""What must stay true for the same SQL to give a right answer, and testing it.

With `customers` loaded twice, `orders JOIN customers` still runs, and doubles every total. So the
run that is signed notes which conditions hold, each in a sentence, and a refresh tests those.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import permutations

from sqlglot import exp

from thoth_pipeline.model.details import TableDetails
from thoth_pipeline.probe.run import guarded_counts
from thoth_pipeline.project.errors import Refused
from thoth_pipeline.review.answers.movement import Figures
from thoth_pipeline.review.queries.cte_results import current_results
from thoth_pipeline.review.queries.final_sql import CheckedSql
from thoth_pipeline.review.queries.statements import Composer, bare_names
from thoth_pipeline.review.sessions.session import Session
from thoth_pipeline.review.sessions.state import State
from thoth_pipeline.sql.checks.conditions import conditions, equated_columns, slots
from thoth_pipeline.sql.syntax.writing import as_sql
from thoth_pipeline.sql.tracing.relations import Binding, Scope, Slot
from thoth_pipeline.warehouse.base import WarehouseError

HAS_ROWS = "The answer has rows"
HAS_FIGURES = "The answer has figures"
ORPHANS_ALLOWED = 0.01
"""The share of rows without a parent that late loads explain."""


@dataclass(frozen=True)
class Condition:
    subject: str
    state: str
    """With the subject, a sentence: `orders` is `unique on order_id`."""
    counted: str
    test: str
    """A query for the number of rows that break it."""
    known: bool
    """A CTE's test or the scan has shown it."""

    @property
    def name(self) -> str:
        return f"{self.subject} is {self.state}"


def _uniqueness(rows: str, columns: Collection[str], test: str, known: bool) -> Condition:
    return Condition(rows, f"unique on {', '.join(columns)}", "Rows too many", test, known)


def met_by(figures: Figures) -> list[str]:
    filled = [_has_figures(name) for name in figures.filled]
    return [*[HAS_ROWS] * bool(figures.row_count), *[HAS_FIGURES] * bool(filled), *filled]


def _has_figures(column: str) -> str:
    return f"The column {column} has figures"


class Conditions:
    def __init__(self, session: Session, state: State, checked: CheckedSql) -> None:
        self._session, self._state, self._checked = session, state, checked
        self._composer = Composer(session, state)
        self._scanned_keys = list(self._keys())
        found = *self._grains(), *self._scanned_keys, *self._joins()
        self._tests = {each.name: each for each in found}

    @property
    def known(self) -> list[str]:
        return [name for name, each in self._tests.items() if each.known]

    def before_signing(self, figures: Figures) -> tuple[tuple[str, ...], tuple[str, ...]]:
        """The conditions that hold now, and a sentence for each key that broke since the scan.

        Of what is known, only keys are tested again. The checks trust them, so a table that was
        loaded twice last night would otherwise double a total under a green tick.
        """
        broken = {each.name: why for each in self._scanned_keys if (why := self._test(each))}
        held = [
            name
            for name, each in self._tests.items()
            if name not in broken and (each.known or not self._test(each))
        ]
        return (*met_by(figures), *held), tuple(broken.values())

    def failures(self, held: Collection[str], figures: Figures) -> tuple[str, ...]:
        """A sentence for each of `held` that no longer does."""
        lost = set(held) - set(met_by(figures))
        if not figures.row_count:
            found = ["The answer has no rows."] * (HAS_ROWS in lost)
        else:
            emptied = [name for name in figures.columns if _has_figures(name) in lost]
            emptied = emptied or figures.columns * (HAS_FIGURES in lost)
            found = [f"The column {name} is now all null or zero." for name in emptied]
        tested = (self._test(each) for name, each in self._tests.items() if name in held)
        return (*found, *filter(None, tested))

    def _test(self, condition: Condition) -> str | None:
        """Run its test. None if it holds, and otherwise a sentence that says why not."""
        session = self._session
        caller = f"key test {session.id}"
        try:
            (extra,) = guarded_counts(
                session.project, session.connection, condition.test, caller=caller
            )
        except (WarehouseError, Refused):  # such as a subquery that cannot stand alone
            return f"It could not be tested whether {condition.name}."
        broken = f"{condition.subject} is no longer {condition.state}."
        return f"{broken} {condition.counted}: {extra:,}." if extra else None

    def _repeats(self, source: str, columns: Collection[str], where: Collection[str] = ()) -> str:
        filters = f" WHERE {' AND '.join(where)}" if where else ""
        groups = f"FROM {source}{filters} GROUP BY {', '.join(columns)} HAVING COUNT(*) > 1"
        return f"SELECT SUM(thoth_n - 1) AS n FROM (SELECT COUNT(*) AS thoth_n {groups}) repeated"

    def _grains(self) -> Iterator[Condition]:
        composer, tested = self._composer, current_results(self._state)
        query = composer.parse(self._state.drafts.final_sql)
        own = {cte.alias for cte in query.tree.find_all(exp.CTE)}
        for cte in composer.needed(bare_names(query) | own):
            if grain := tested[cte.name].grain if cte.name in tested else tuple(cte.grain):
                select = self._repeats(cte.name, list(map(composer.dialect.quote, grain)))
                yield _uniqueness(
                    f"The CTE {cte.name}", grain, composer.on_cte(cte.name, select), True
                )

    def _keys(self) -> Iterator[Condition]:
        """Each key that the scan knew, and that the SQL joins on, must stay unique."""
        dialect = self._composer.dialect
        for name, key in self._checked.relies_on.keys:
            table = self._composer.catalog.table(name)
            if not _refers(table, key):
                columns = list(map(dialect.quote, key))
                test = self._repeats(table.ref.sql(dialect), columns, _not_null(columns))
                yield _uniqueness(name, key, test, True)

    def _joins(self) -> Iterator[Condition]:
        """Each side of a join that no known key accounts for, under the filters on that side, and
        that rows still find the key which they are joined to."""
        for scope in self._checked.lineage.scopes:
            joins: dict[frozenset[Binding], dict[Binding, list[Slot]]] = {}
            for pair in equated_columns(scope, self._checked.lineage.meanings):
                if all(slot.binding in scope.bindings for slot in pair):
                    sides = joins.setdefault(frozenset(s.binding for s in pair), defaultdict(list))
                    for slot in pair:
                        sides[slot.binding].append(slot)
            for sides in joins.values():
                if not any(map(self._is_keyed, sides.values())):
                    parents = [side for side in sides.values() if not _side_refers(side)]
                    for side in parents or sides.values():
                        yield from self._side(scope, side)
                for child, parent in permutations(sides.values(), 2):
                    if self._is_keyed(parent):
                        yield from self._matched(child, parent)

    def _matched(self, child: list[Slot], parent: list[Slot]) -> Iterator[Condition]:
        """With most customers gone, an inner join drops their orders, and nothing repeats."""
        own, other = child[0].binding.relation.table, parent[0].binding.relation.table
        if not (own and other):
            return
        dialect, pairs = (
            self._composer.dialect,
            set(zip(_names(child), _names(parent), strict=True)),
        )
        on = " AND ".join(f"c.{dialect.quote(a)} = p.{dialect.quote(b)}" for a, b in sorted(pairs))
        filled = " AND ".join(_not_null([f"c.{dialect.quote(name)}" for name in _names(child)]))
        keys = ", ".join(map(dialect.quote, dict.fromkeys(_names(parent))))
        orphans = "COUNT(*) - COALESCE(SUM(p.thoth_found), 0)"
        test = (
            f"SELECT CASE WHEN {orphans} > COUNT(*) * {ORPHANS_ALLOWED} THEN {orphans} END AS n "
            f"FROM {own.ref.sql(dialect)} c LEFT JOIN (SELECT DISTINCT {keys}, 1 AS thoth_found "
            f"FROM {other.ref.sql(dialect)}) p ON {on} WHERE {filled}"
        )
        known = any(
            join.parent == other.ref
            and set(zip(join.child_columns, join.parent_columns, strict=True)) == pairs
            and join.orphan_rate == 0
            for join in own.joins
        )
        subject = f"{own.display} ({', '.join(_names(child))})"
        yield Condition(subject, f"matched in {other.display}", "Rows without a match", test, known)

    def _is_keyed(self, side: list[Slot]) -> bool:
        table, names = side[0].binding.relation.table, set(_names(side))
        return table is not None and any(
            name == table.display and set(key) <= names and not _refers(table, key)
            for name, key in self._checked.relies_on.keys
        )

    def _side(self, scope: Scope, side: list[Slot]) -> Iterator[Condition]:
        binding, dialect = side[0].binding, self._composer.dialect
        if not isinstance(binding.node, exp.Table | exp.Subquery):
            return
        source = binding.node.copy()
        source.set("joins", None)
        filters = [
            f"({as_sql(condition, dialect)})"
            for condition, join in conditions(scope)
            if {s.binding for s in slots(condition, scope, self._checked.lineage.meanings)}
            == {binding}
            and (join is None or join is binding.join or not join.side)
        ]
        columns = list(dict.fromkeys(map(self._as_written, side)))
        test = self._repeats(as_sql(source, dialect), columns, filters + _not_null(columns))
        if around := binding.node.root().args.get("with_"):
            test = f"{as_sql(around, dialect)} {test}"
        yield _uniqueness(binding.label, tuple(dict.fromkeys(_names(side))), test, False)

    def _as_written(self, slot: Slot) -> str:
        """An engine may fold the letter case of a CTE's column, so quoting it could miss."""
        dialect, meanings = self._composer.dialect, self._checked.lineage.meanings
        columns = slot.binding.node.root().find_all(exp.Column)
        written = next((each for each in columns if meanings.get(id(each)) == slot), None)
        return as_sql(written.this, dialect) if written else dialect.quote(*_names([slot]))


def _names(side: list[Slot]) -> list[str]:
    return [slot.binding.relation.fields[slot.position].name for slot in side]


def _not_null(columns: Collection[str]) -> list[str]:
    """A null joins nothing, however often it comes."""
    return [f"{column} IS NOT NULL" for column in columns]


def _refers(table: TableDetails, columns: Collection[str]) -> bool:
    """`orders.customer_id` is unique only until somebody orders twice, which is no fault."""
    primary = {column.name for column in table.columns if column.primary_key}
    children = [set(join.child_columns) for join in table.joins if join.child == table.ref]
    return set(columns) != primary and set(columns) in children


def _side_refers(side: list[Slot]) -> bool:
    table = side[0].binding.relation.table
    return table is not None and _refers(table, _names(side))

"""One table with the joins that its query needs, and without the rows that do not count.

A parent is joined with LEFT JOIN, so a row without one is kept.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from sqlglot import exp

from thoth_pipeline.measures.assumptions import COUNTED_TWICE, count_groups, is_enforced
from thoth_pipeline.measures.fields import Field, Fields, Place, Scope, Value
from thoth_pipeline.measures.formulas import formula_of
from thoth_pipeline.measures.kept_rows import (
    LEFT_OUT,
    Lifted,
    inherited,
    passed_over,
    picks_one_version,
    with_nulls,
)
from thoth_pipeline.measures.links import Path, Step, is_target
from thoth_pipeline.measures.relations import Relation
from thoth_pipeline.measures.result import Assumption, UsedJoin, WouldRepeat
from thoth_pipeline.measures.statement import Names, Statement, word
from thoth_pipeline.measures.wording import spaced
from thoth_pipeline.model.display_names import split_name
from thoth_pipeline.model.habits import Habit
from thoth_pipeline.project.errors import Refused
from thoth_pipeline.sql.checks.habit_filters import kept_rows


@dataclass(frozen=True)
class _Join:
    table: str
    on: str
    alias: str | None = None
    after: str | None = None
    """The alias of the table whose keys it equates with its own, if that is all that it does."""


class Joined:
    def __init__(
        self,
        statement: Statement,
        fields: Fields,
        root: Relation,
        lifted: Lifted,
        counted: str | None = None,
        start: Path = (),
    ) -> None:
        """`counted` names a measure that a repeated row would spoil, if there is one.

        With `start`, these are the rows at the end of that path from the root.
        """
        self._statement, self._fields, self._root = statement, fields, root
        self._links, self._lifted, self._counted, self._start = fields.links, lifted, counted, start
        self._names = Names()
        self._first = self._links.end_of(start[-1]) if start else root
        self._aliases = {start: self._alias(self._first.name)}
        self._from = _aliased(statement.table(self._first), self._aliases[start])
        self._joins: list[_Join] = []
        self._read: dict[str, dict[str, None]] = defaultdict(dict)
        """By alias, the columns that are used."""
        self._required: set[str | None] = set()
        """The aliases of tables without whose row a filter fails. They get a plain JOIN."""
        self._inherited: list[tuple[Path, Habit]] = []

    def kept(self) -> list[str]:
        """The conditions that keep the rows which count. Ask for them before any other SQL."""
        start, first = self._start, self._first
        tests = self._tests(self._aliases[start], first, self._fields.relations.marking(first))
        self._inherited = [
            ((*start, *path), habit)
            for path, habit in inherited(first.node, self._links)
            if not start or path[0].link != start[-1].link  # the outer rows follow that one
        ]
        for path, habit in self._inherited:
            tests += self._inherited_tests(path, habit)
        return tests

    def _inherited_tests(self, path: Path, habit: Habit) -> list[str]:
        parent = self._links.end_of(path[-1])
        if not self._follows(parent, habit):
            return []
        if reason := self._why_many(path[len(self._start) :]):
            raise Refused(
                f"The rows of {self._first.name} that belong to {LEFT_OUT[habit.kind]} of "
                f"{parent.name} cannot be told apart: {reason}. Ask for all rows to count them too."
            )
        alias = self.alias_of(path)
        [test] = self._tests(alias, parent, [habit])
        if None in with_nulls(habit).kept:  # then it also holds for a row without that parent
            return [test]
        return [f"({test} OR {self._stored(alias, parent, path[-1].far_columns[0])} IS NULL)"]

    def _follows(self, relation: Relation, habit: Habit) -> bool:
        follows = self._lifted.follows(relation, habit)
        if not follows and not self._lifted.asks_for(relation, habit):
            self._statement.notes.append(
                f"{relation.name}: {habit.sentence} An imported measure takes in every row, as "
                "its own tool does, until that habit is confirmed."
            )
        return follows

    def _tests(self, alias: str, relation: Relation, habits: Sequence[Habit]) -> list[str]:
        tests, statement, dialect = [], self._statement, self._statement.dialect
        for habit in (each for each in habits if self._follows(relation, each)):
            name, habit = habit.column.name, with_nulls(habit)
            tests.append(kept_rows(habit, self._stored(alias, relation, name), dialect))
            kept = f"Of {relation.name}, only rows where {kept_rows(habit, name, dialect)} count."
            statement.notes.append(f"{kept} {habit.in_words()}")
            statement.left_out[f"{LEFT_OUT[habit.kind]} of {spaced(relation.name)}"] = None
        return tests

    def _why_many(self, path: Path) -> str | None:
        """Why a row may find several at the path's end. It finds one current version."""
        for step in path:
            if reason := self._links.why_many(step):
                end = self._links.end_of(step)
                current = (
                    h for h in self._fields.relations.marking(end) if picks_one_version(step, h)
                )
                if not any(self._lifted.follows(end, each) for each in current):
                    return reason
        return None

    @property
    def source(self) -> list[str]:
        """The lines of FROM, with the joins that all SQL asked for so far needs."""
        aliases = {join.alias for join in self._joins}
        is_nested = self._statement.dialect.nests_outer_joins and all(
            join.after for join in self._joins if join.alias
        )
        outermost = (j for j in self._joins if not (is_nested and j.alias and j.after in aliases))
        return [self._from, *(self._nested(join, is_nested) for join in outermost)]

    def _nested(self, join: _Join, with_parents: bool) -> str:
        parents = [j for j in self._joins if with_parents and j.alias and j.after == join.alias]
        joined = " ".join((self._table(join), *(self._nested(each, True) for each in parents)))
        kind = "JOIN" if join.alias in self._required else "LEFT JOIN"
        return f"{kind} {f'({joined})' if parents else joined} ON {join.on}"

    def _table(self, join: _Join) -> str:
        statement, table = self._statement, join.table
        if join.alias and statement.dialect.nullable:
            names = map(statement.quote, self._read[join.alias])
            columns = ", ".join(f"{statement.nullable(name)} AS {name}" for name in names)
            table = f"(SELECT {columns} FROM {table})"
        return _aliased(table, join.alias or table)

    def sql(self, value: Value) -> str:
        return value.sql(self._column)

    def path(self, field: Field) -> Path:
        return (*self._fields.paths.between(self._root, field.place.anchor), *field.place.steps)

    def _require(self, path: Path) -> None:
        self._required.update(self._aliases.get(path[:at]) for at in range(1, len(path) + 1))
        self._required.discard(None)

    def _column(self, field: Field) -> str:
        path = self.path(field)
        if self._counted and path not in self._aliases and (reason := self._why_many(path)):
            raise WouldRepeat(self._counted, str(field), reason)
        return self._stored(self.alias_of(path), field.place.relation, field.column)

    def alias_of(self, path: Path) -> str:
        if path not in self._aliases:
            near, step = self.alias_of(path[:-1]), path[-1]
            relation = self._links.end_of(step)
            far = self._aliases[path] = self._alias(step.link.alias or relation.name)
            table, on = self._statement.table(relation), self._on(step, near, far)
            habits = [h for h in passed_over(step, self._links) if (path, h) not in self._inherited]
            kept = self._tests(far, relation, habits)
            on = " AND ".join([on if step.link.pairs or not kept else f"({on})", *kept])
            self._joins.append(_Join(table, on, far, near if step.link.pairs else None))
            if self._counted and step.link.pairs:
                self._rely_on_key(relation, step.far_columns, habits)
            elif self._counted:
                self._rely_on_condition(step)
        return self._aliases[path]

    def _rely_on_key(self, relation: Relation, key: Sequence[str], habits: Sequence[Habit]) -> None:
        if is_enforced(relation, key, self._statement.dialect):
            return
        alone = self._apart(relation)
        alias = alone._aliases[()]
        columns = [alone._stored(alias, relation, name) for name in key]
        where = [*(f"{c} IS NOT NULL" for c in columns), *alone._tests(alias, relation, habits)]
        sql = count_groups(alone._statement, columns, alone.source, where)
        cause = f"{relation.name}.{'+'.join(key)} has repeated values"
        self._statement.assumptions.append(Assumption(sql, COUNTED_TWICE.format(cause)))

    def _rely_on_condition(self, step: Step) -> None:
        """A join on more than equal keys, such as on a range of days, is tried row by row."""
        start, end = self._links.start_of(step), self._links.end_of(step)
        pair = self._apart(start)
        before = " ".join(pair.source)
        pair.alias_of((step,))
        after = " ".join(pair.source)
        sql = pair._statement.text(
            f"SELECT (SELECT COUNT(*) FROM {after}) - (SELECT COUNT(*) FROM {before}) AS n"
        )
        cause = f"a row of {start.name} finds several of {end.name}"
        self._statement.assumptions.append(Assumption(sql, COUNTED_TWICE.format(cause)))

    def _apart(self, relation: Relation) -> "Joined":
        """In a statement of its own."""
        return Joined(Statement(self._fields.relations), self._fields, relation, self._lifted)

    def _join_cte(self, cte: str, own: Sequence[str], theirs: Sequence[str]) -> None:
        self._joins.append(_Join(cte, _equal(own, theirs)))

    def _stored(self, alias: str, relation: Relation, name: str) -> str:
        self._read[alias][name] = None
        return self._statement.column(alias, relation, name)

    def _on(self, step: Step, near: str, far: str) -> str:
        if not step.link.pairs:
            return self._written_condition(step, near, far)
        return _equal(*self._keys(step, near, far))

    def _keys(self, step: Step, near: str, far: str) -> tuple[list[str], list[str]]:
        start, end, column = self._links.start_of(step), self._links.end_of(step), self._stored
        self._note(step)
        return (
            [column(near, start, name) for name in step.near_columns],
            [column(far, end, name) for name in step.far_columns],
        )

    def _note(self, step: Step) -> None:
        upward, dialect = Step(step.link, True), self._statement.dialect
        ends = []
        for relation, columns in (
            (self._links.start_of(upward), upward.near_columns),
            (self._links.end_of(upward), upward.far_columns),
        ):
            origins = [each for name in columns for each in relation.origins(name)]
            if len(origins) == len(columns) and len({table for table, _ in origins}) == 1:
                ends.append((origins[0][0].display(dialect), tuple(name for _, name in origins)))
        if len(ends) == 2:
            self._statement.joins[UsedJoin(*ends[0], *ends[1])] = None

    def _written_condition(self, step: Step, near: str, far: str) -> str:
        join = step.link.written
        assert join, "only a written join lacks pairs of columns"
        sides = [(self._links.start_of(step), near), (self._links.end_of(step), far)]
        if step.up == step.link.written_by_parent:
            sides.reverse()

        def meaning(node: exp.Expr) -> Value | None:
            if not isinstance(node, exp.Column):
                return None
            relation, alias = sides[is_target(node, join, sides[0][0], sides[1][0])]
            value = self._fields.column([node.name], Scope(roots=(relation,)))
            if any(each.place != Place.at(relation) for each in value.holes):
                raise Refused(f"The join on {join.on} reads a third source.")
            return Value.of(value.sql(lambda f: self._stored(alias, relation, f.column)))

        return formula_of(self._fields.parse(join.on), self._fields.dialect, meaning).sql(str)

    def _alias(self, name: str) -> str:
        return self._statement.quote(self._names.new(word(split_name(name)[-1])))


def _equal(left: Sequence[str], right: Sequence[str]) -> str:
    return " AND ".join(map(" = ".join, zip(left, right, strict=True)))


def _aliased(table: str, alias: str) -> str:
    return table if table == alias else f"{table} AS {alias}"

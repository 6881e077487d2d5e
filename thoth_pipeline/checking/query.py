"""A traced query, with what the checks ask about its parts."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from typing import Any, TypeVar

import sqlglot
from sqlglot import exp

from thoth_pipeline.catalog.catalog import Catalog
from thoth_pipeline.model.details import ColumnDetails, TableDetails, parent_joins
from thoth_pipeline.model.habits import Habit, habits_of
from thoth_pipeline.model.joins import Join
from thoth_pipeline.sql.check import Doubts
from thoth_pipeline.sql.checks.conditions import conditions, equated_columns
from thoth_pipeline.sql.checks.dependencies import ROW
from thoth_pipeline.sql.checks.grain import Grains
from thoth_pipeline.sql.guard import ReadOnlyQuery
from thoth_pipeline.sql.lineage import Lineage
from thoth_pipeline.sql.syntax.fragments import call_name
from thoth_pipeline.sql.syntax.functions import branches, window_of
from thoth_pipeline.sql.syntax.identifiers import is_quoted_text
from thoth_pipeline.sql.syntax.writing import as_sql
from thoth_pipeline.sql.tracing.relations import Binding, Origin, Scope, Slot
from thoth_pipeline.text.question_cues import Question
from thoth_pipeline.text.words import words

Node = TypeVar("Node", bound=exp.Expr)
Part = Slot | exp.Expr | None
Ties = dict[tuple[Binding, Binding], list[tuple[Slot, Slot]]]

SUMS = ("sum", "total")
AVERAGES = ("avg", "mean")
EXTREMES = ("min", "max")
STATISTICS = (*SUMS, *AVERAGES, *EXTREMES, "median", "stddev", "stddev_samp", "stddev_pop")
ORDERINGS = (exp.GT, exp.GTE, exp.LT, exp.LTE)
_LONGEST_QUOTED = 80


class Query:
    def __init__(
        self,
        parsed: ReadOnlyQuery,
        lineage: Lineage,
        grains: Grains,
        doubts: Doubts,
        catalog: Catalog,
        question: Question,
    ) -> None:
        self.parsed, self.tree, self.lineage = parsed, parsed.tree, lineage
        self.catalog, self.dialect, self.question = catalog, catalog.dialect, question
        self.meanings, self.functions = lineage.meanings, grains.functions
        self.grains, self.doubts, self.read = grains, doubts, grains.read
        self.scopes = lineage.scopes
        self._owners = {each: scope for scope in self.scopes for each in scope.bindings}
        self._filters: dict[Scope, list[exp.Expr]] = {}
        self._ties: dict[Scope, Ties] = {}
        self._nodes: dict[type, list[Any]] = defaultdict(list)
        for node in parsed.nodes:
            self._nodes[type(node)].append(node)

    # Finding parts

    def find(self, *kinds: type[Node]) -> list[Node]:
        return [node for kind in kinds for node in self._nodes.get(kind, ())]

    def calls(self, *names: str) -> list[exp.Expr]:
        return [call for name in names for call in self._calls.get(name, ())]

    @cached_property
    def _calls(self) -> dict[str, list[exp.Expr]]:
        found: dict[str, list[exp.Expr]] = defaultdict(list)
        for node in self._functions:
            found[call_name(node)].append(node)
        return found

    @cached_property
    def _functions(self) -> list[exp.Expr]:
        kinds = {each for each in self._nodes if issubclass(each, exp.Func)}
        return [each for each in self.parsed.nodes if type(each) in kinds]

    @cached_property
    def aggregates(self) -> list[exp.Expr]:
        return [each for each in self._functions if self.functions.merges_rows(each)]

    @cached_property
    def summed(self) -> set[Binding]:
        """The tables whose amounts are added up, as against those that a CASE only tests."""
        values = (argument(each) for each in self.calls(*SUMS))
        return {slot.binding for v in values if not branches(v) for slot in self.inputs(v)}

    def aggregates_of(self, scope: Scope) -> list[exp.Expr]:
        return self._by_select.get(id(scope.node), [])

    @cached_property
    def _by_select(self) -> dict[int, list[exp.Expr]]:
        found: dict[int, list[exp.Expr]] = {}
        for call in (each for each in self.aggregates if not window_of(each)):
            found.setdefault(id(call.parent_select), []).append(call)
        return found

    @cached_property
    def literals(self) -> list[exp.Expr]:
        quoted = (each for each in self.find(exp.Column) if self.constant(each) is not None)
        return [*self.tree.find_all(exp.Literal), *quoted]

    @cached_property
    def columns(self) -> list[tuple[exp.Column, Origin]]:
        """Each mention of a base column, also under the name that a CTE gives it."""
        named = ((each, self.origin(each)) for each in self.find(exp.Column))
        return [(node, origin) for node, origin in named if origin]

    @cached_property
    def uses(self) -> list[tuple[Origin, list[exp.Column]]]:
        """The same, column by column."""
        found: dict[int, tuple[Origin, list[exp.Column]]] = {}
        for node, origin in self.columns:
            found.setdefault(id(origin.column), (origin, []))[1].append(node)
        return list(found.values())

    @cached_property
    def words(self) -> list[str]:
        """Those in the names of the tables and columns that it reads."""
        names = [*(o.column.name for _, o in self.columns), *(t.name for _, t in self.tables())]
        return [word for name in dict.fromkeys(names) for word in words(name)]

    def tables(self) -> Iterator[tuple[Binding, TableDetails]]:
        return ((each, each.relation.table) for each in self._owners if each.relation.table)

    def unread_parents(self, table: TableDetails) -> Iterator[tuple[Join, TableDetails]]:
        """The tables that one refers to, and that the query does not read."""
        for join in {id(j): j for each in parent_joins(table).values() for j in each}.values():
            is_unread = join.parent not in self.lineage.tables
            if is_unread and (parent := self.catalog.find_table(join.parent.parts(self.dialect))):
                yield join, parent

    @cached_property
    def habits(self) -> list[tuple[Binding, TableDetails, Habit]]:
        return [(b, table, each) for b, table in self.tables() for each in habits_of(table)]

    @cached_property
    def final(self) -> Scope | None:
        """The SELECT that gives the result, unless a UNION or the like does."""
        return self.grains.scopes.get(id(self.tree.unnest()))

    def mentions(self, binding: Binding, *names: str) -> list[exp.Column]:
        """Of those columns of one table, here or above, but not where a CTE only hands one on."""
        return [
            node
            for node, origin in self.columns
            if origin.column.name in names
            and isinstance(base := self.definition(node), Slot)
            and base.binding is binding
            and not self._is_handed_on(node)
        ]

    def _is_handed_on(self, node: exp.Expr) -> bool:
        item = node.parent if isinstance(node.parent, exp.Alias) else node
        select = item.parent
        if not isinstance(select, exp.Select) or item.arg_key != "expressions":
            return False
        return select is not self.tree and not select.args.get("group")

    def keys(self, scope: Scope) -> list[Part]:
        """What a SELECT groups by."""
        group = scope.node.args.get("group")
        if group and group.args.get("all"):
            made = (each.meaning for each in scope.outputs)
            return [self.meaning(each) for each in made if not self.functions.aggregates(each)]
        stack, found = list(group.iter_expressions()) if group else [], []
        for each in stack:
            if isinstance(each, exp.Rollup | exp.Cube | exp.GroupingSets | exp.Tuple):
                stack += each.iter_expressions()
            else:
                found.append(self.meaning(each))
        return found

    def scope(self, part: exp.Expr | Binding) -> Scope | None:
        if isinstance(part, Binding):
            return self._owners.get(part)
        return self.grains.scopes.get(id(part.parent_select))

    def selects(self, node: exp.Expr) -> list[Scope]:
        """The SELECTs whose rows a query gives: one, or the arms of a UNION."""
        found, stack = [], [node]
        while stack:
            each = stack.pop().unnest()
            if isinstance(each, exp.SetOperation):
                stack += [each.expression, each.this] if type(each) is exp.Union else [each.this]
            elif scope := self.grains.scopes.get(id(each)):
                found.append(scope)
        return found

    def filters(self, scope: Scope) -> list[exp.Expr]:
        if scope not in self._filters:
            self._filters[scope] = [condition for condition, _ in conditions(scope)]
        return self._filters[scope]

    def ties(self, scope: Scope) -> Ties:
        """The columns that each two tables have equal, both ways round."""
        if scope not in self._ties:
            found = self._ties[scope] = {}
            for one, other in equated_columns(scope, self.meanings):
                found.setdefault((one.binding, other.binding), []).append((one, other))
                found.setdefault((other.binding, one.binding), []).append((other, one))
        return self._ties[scope]

    # What a part means

    def meaning(self, part: Part) -> Part:
        """Past brackets and aliases, within one SELECT."""
        while isinstance(part, exp.Expr):
            if isinstance(part, exp.Paren | exp.Alias | exp.Ordered):
                part = part.this
            elif id(part) in self.meanings:
                part = self.meanings[id(part)]
            else:
                break
        return part

    def slot(self, part: Part) -> Slot | None:
        return found if isinstance(found := self.meaning(part), Slot) else None

    def trail(self, part: Part) -> list[Part]:
        """Its meaning in each CTE or subquery, down to a table's column or an expression."""
        found = [self.meaning(part)]
        while isinstance(last := found[-1], Slot) and (inner := last.binding.relation.scope):
            if last.position >= len(inner.outputs):
                break
            found.append(self.meaning(inner.outputs[last.position].meaning))
        return found

    def definition(self, part: Part) -> Part:
        return self.trail(part)[-1]

    def origin(self, part: Part) -> Origin | None:
        slot = self.slot(part)
        return slot.value.origin if slot else None

    def inputs(self, part: Part) -> list[Slot]:
        """The tables' columns that a value is computed from, through CTEs."""
        found, seen, stack = [], set(), [part]
        while stack:
            each = self.definition(stack.pop())
            if isinstance(each, Slot) and each.value.origin:
                found.append(each)
            elif isinstance(each, exp.Expr) and id(each) not in seen:
                seen.add(id(each))
                stack += () if isinstance(each, exp.Query) else each.iter_expressions()
        return found

    def origins(self, part: Part) -> list[Origin]:
        return [each.value.origin for each in self.inputs(part) if each.value.origin]

    def constant(self, node: exp.Expr | None) -> str | None:
        """The text of `'a'`, `-1` or `DATE '2024-01-01'`."""
        while isinstance(node, exp.Paren | exp.Cast):
            node = node.this
        if (
            node
            and call_name(node) in ("date", "datetime", "to_date")
            and len(node.expressions) == 1
        ):
            node = node.expressions[0]
        if isinstance(node, exp.Neg) and node.is_number:
            return f"-{node.this.name}"
        is_text = node and is_quoted_text(node, self.dialect) and id(node) not in self.meanings
        return node.name if node and (is_text or isinstance(node, exp.Literal)) else None

    def is_optional(self, binding: Binding) -> bool:
        """Whether an outer join fills its columns with nulls where nothing matches."""
        if binding.join and binding.join.side in ("LEFT", "FULL"):
            return not binding.filters_only
        own = scope.bindings if (scope := self.scope(binding)) else [binding]
        later = own[own.index(binding) + 1 :]
        return any(each.join and each.join.side in ("RIGHT", "FULL") for each in later)

    def has_one(self, scope: Scope, binding: Binding, other: Binding) -> bool:
        """Whether each row of `binding` meets at most one of `other`."""
        return (other, ROW) in self.grains.joined(scope).determined([(binding, ROW)])

    def is_grain(self, binding: Binding) -> bool:
        """Whether each joined row of its SELECT is one row of that table."""
        scope = self.scope(binding)
        known = self.grains.joined(scope).determined([(binding, ROW)]) if scope else ()
        return scope is not None and all((each, ROW) in known for each in scope.bindings)

    def nulls(self, part: Part) -> str | None:
        """Why a value can be null, if the scan or an outer join says that it can."""
        seen, stack = set(), [part]
        while stack:
            *_, last = trail = self.trail(stack.pop())
            for each in trail:
                if isinstance(each, Slot) and self.is_optional(each.binding):
                    return f"{each.binding.label} gives null where the outer join finds no row"
            if isinstance(last, Slot):
                if (origin := last.value.origin) and (count := origin.column.null_count):
                    return f"{self.name(origin)} is null in {share(count, origin.column)}"
            elif last and id(last) not in seen:
                seen.add(id(last))
                if call_name(last) == "nullif":
                    return f"{self.text(last)} can be null"
                if call_name(last) in (*STATISTICS, "round") or isinstance(last, _PASS_NULLS):
                    stack += last.iter_expressions()
        return None

    # Writing about it

    def sql(self, node: exp.Expr) -> str:
        return as_sql(node, self.dialect)

    def text(self, node: exp.Expr) -> str:
        """For a message."""
        text = self.sql(node)
        return text if len(text) <= _LONGEST_QUOTED else f"{text[:_LONGEST_QUOTED]}..."

    def name(self, origin: Origin) -> str:
        return origin.table.ref.display(self.dialect, origin.column.name)

    def identifier(self, name: str) -> str:
        """Quoted only where it has to be."""
        dialect = self.dialect
        keywords = sqlglot.Dialect.get_or_raise(dialect.sqlglot_name).tokenizer_class.KEYWORDS
        is_plain = re.fullmatch(r"[A-Za-z_]\w*", name, re.ASCII) and name.upper() not in keywords
        is_kept = dialect.name_key(dialect.fold_unquoted(name)) == dialect.name_key(name)
        return name if is_plain and is_kept else dialect.quote(name)

    def alias(self, binding: Binding) -> str:
        alias = binding.node.args.get("alias")
        name = alias.this if alias else binding.node.this
        return self.sql(name) if isinstance(name, exp.Identifier) else ""

    def column(self, binding: Binding, name: str) -> str:
        """SQL for a column of one of the tables, in that table's SELECT."""
        return f"{self.alias(binding)}.{self.identifier(name)}".removeprefix(".")

    def reference(self, part: Part) -> str:
        if isinstance(part, Slot):
            return self.column(part.binding, part.binding.relation.fields[part.position].name)
        return self.sql(part.unalias()) if part else "NULL"


_PASS_NULLS = (exp.Add, exp.Sub, exp.Mul, exp.Div, exp.Neg, exp.Cast, exp.DPipe)


def argument(call: exp.Expr) -> exp.Expr | None:
    """The first, past DISTINCT."""
    first = next(call.iter_expressions(), None)
    return next(first.iter_expressions(), None) if isinstance(first, exp.Distinct) else first


def is_distinct(call: exp.Expr) -> bool:
    return isinstance(next(call.iter_expressions(), None), exp.Distinct)


def holder(node: exp.Expr) -> exp.Expr | None:
    """What takes the node's value, past brackets and DISTINCT."""
    parent = node.parent
    while isinstance(parent, exp.Paren | exp.Distinct):
        parent = parent.parent
    return parent


def around(node: exp.Expr) -> Iterator[exp.Expr]:
    """The nodes that hold it, from the nearest out to its clause."""
    while node.parent and not isinstance(node.parent, exp.Query):
        node = node.parent
        yield node


def picks_rows(key: exp.Expr) -> bool:
    """Whether a sort key decides which rows there are, or a window's value."""
    owner = key.parent.parent if key.parent else None
    return isinstance(owner, exp.Window) or bool(owner and owner.args.get("limit"))


def operands(test: exp.Expr) -> list[tuple[exp.Expr, exp.Expr]]:
    """Each pair that a comparison compares, both ways round where it has two sides."""
    if isinstance(test, exp.In):
        return [(test.this, each) for each in test.expressions]
    if isinstance(test, exp.Between):
        return [(test.this, test.args["low"]), (test.this, test.args["high"])]
    return [(test.this, test.expression), (test.expression, test.this)]


def share(count: int, column: ColumnDetails) -> str:
    about = "" if column.counts_exactness == "exact" else "about "
    return f"{about}{count:,} of {column.row_count or count:,} rows"

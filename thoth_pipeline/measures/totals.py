"""A measure as a formula of aggregates, each of which knows the table whose rows it reads."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from sqlglot import exp

from thoth_pipeline.knowledge_store.entry import ASSISTANT, USER
from thoth_pipeline.knowledge_store.source import Measure
from thoth_pipeline.measures.aggregates import Aggregate, Balance, Modifiers, Total
from thoth_pipeline.measures.calls import (
    PERCENTILES,
    added_terms,
    amount_names,
    parts_of_call,
    shift_of,
)
from thoth_pipeline.measures.fields import Condition, Fields, Place, Scope, Value
from thoth_pipeline.measures.formulas import Formula, formula_of, mark, quotient, spliced
from thoth_pipeline.measures.kept_rows import asked_about
from thoth_pipeline.measures.query import OWN_TIME
from thoth_pipeline.measures.relations import Relation
from thoth_pipeline.measures.result import WouldRepeat
from thoth_pipeline.project.errors import Refused, UnknownName
from thoth_pipeline.sql.syntax.fragments import call_name, name_parts, own_names
from thoth_pipeline.sql.syntax.functions import builtins, window_of
from thoth_pipeline.text.spelling import closest

FUNCTIONS = ("filtered", "running", "previous", "first_in", "opening", "closing")
REDUCTIONS = ("first", "last", "average")


@dataclass(frozen=True)
class _Context:
    scope: Scope
    label: str
    modifiers: Modifiers = field(default_factory=Modifiers)
    pending: tuple[tuple[str, Scope], ...] = ()
    """Filters. `metric_time` may be in one, and only each aggregate knows what that is."""
    outputs: Mapping[str, Total] = field(default_factory=dict)
    """The query's own measures, by name in lower case."""


class Totals:
    def __init__(self, fields: Fields) -> None:
        self._fields, self._dialect = fields, fields.dialect
        self._builtins = builtins(fields.dialect)
        self.lists_every_period = False

    def total(
        self, tree: exp.Expr, label: str, scope: Scope, outputs: Mapping[str, Total] | None = None
    ) -> Total:
        total = self._formula(tree, _Context(scope, label, outputs=outputs or {}))
        if not total.holes:
            raise Refused(f"{label} is no aggregate. Write one such as sum(orders.total).")
        return total

    def reads_a_measure(self, tree: exp.Expr, scope: Scope) -> bool:
        def is_measure(parts: Sequence[str]) -> bool:
            if len(parts) == 1:
                is_column = any(root.has(parts[0]) for root in scope.roots)
                return not is_column and bool(self._holders(parts[0]))
            relation = self._fields.place(parts, scope).relation
            return parts[-1].casefold() in relation.measures and not relation.has(parts[-1])

        return self._builtins.aggregates(tree) or any(map(is_measure, own_names(tree)))

    def own_time(self, root: Relation, stated: Value | None) -> Value:
        """What `metric_time` means for a measure."""
        if stated:
            return stated
        names = [c.name for c in root.source.columns if c.role == "time"] or [
            *(
                c.name
                for c in (root.table.columns if root.table else ())
                if c.dimension_type == "time"
            ),
            *(c.name for c in root.source.columns if c.type == "time"),
        ]
        if len(set(map(str.casefold, names))) != 1:
            raise Refused(
                f"{root.name} has {'several time columns' if names else 'no time column'}, so name "
                "the one that you mean"
                + (f": {', '.join(dict.fromkeys(names))}." if names else ".")
            )
        return self._fields.time(self._fields.column(names[:1], Scope(roots=(root,))))

    def _formula(self, tree: exp.Expr, context: _Context) -> Total:
        return formula_of(tree, self._dialect, lambda node: self._meaning(node, context))

    def _meaning(self, node: exp.Expr, context: _Context) -> Total | None:
        if parts := name_parts(node):
            return self._stored(parts, context)
        if isinstance(node, exp.Div):
            above, below = (self._formula(side, context) for side in (node.this, node.expression))
            return quotient(above, self._as_whole(below, above), self._dialect)
        if isinstance(node, exp.Add | exp.Sub):
            left, right = (
                _or_zero(self._formula(s, context)) for s in (node.this, node.expression)
            )
            return Formula.of(left, " + " if isinstance(node, exp.Add) else " - ", right)
        if (name := call_name(node)) in FUNCTIONS and node.expressions:
            measure, *arguments = node.expressions
            return self._formula(measure, self._modified(name, arguments, context)).bracketed()
        call = node
        while isinstance(call, exp.Filter | exp.WithinGroup | exp.IgnoreNulls):
            call = call.this
        is_aggregate = self._builtins.merges_rows(call) or call_name(call) in PERCENTILES
        if is_aggregate and not window_of(call):
            return Formula((self._aggregate(node, call, context),))
        return None

    def _as_whole(self, below: Total, above: Total) -> Total:
        """The share of deleted rows is a share of all rows, so its divisor has them too."""
        if len(below.holes) != 1 or len(above.holes) != 1:
            return below
        (whole,), (part,) = below.holes, above.holes
        marks = frozenset(part.named) - set(whole.named)
        is_share = part.root == whole.root and set(whole.named) < set(part.named)
        if not (is_share and all(asked_about([each], self._fields) for each in marks)):
            return below
        widened = replace(whole, whole_of=marks)
        return Formula(tuple(each if isinstance(each, str) else widened for each in below.parts))

    def _stored(self, parts: Sequence[str], context: _Context) -> Total:
        scope, name = context.scope, parts[-1]
        is_plain = context.modifiers == Modifiers() and not context.pending
        if len(parts) == 1 and is_plain and name.casefold() in context.outputs:
            return context.outputs[name.casefold()].bracketed()
        is_own = scope.home and scope.home.relation.has(name)
        is_own = is_own or (scope.home and name.casefold() in scope.home.relation.measures)
        holders = self._holders(name) if len(parts) == 1 and not is_own else []
        if len(holders) == 1:
            relation = self._fields.relations.named(holders[0])
        elif len(parts) == 1 and not scope.home:
            sources = self._fields.relations.sources.values()
            known = {f"{s.name}.{m.name}": m.name for s in sources for m in s.measures}
            near = closest(name, known.values())
            raise UnknownName("measure", name, [k for k, own in known.items() if own in near][:5])
        else:
            named = len(parts) > 1 and self._fields.relations.find(parts[:-1])
            relation = named or self._fields.place(parts, scope).relation
        if measure := relation.measures.get(name.casefold()):
            return self._defined(relation, measure, context)
        if relation.has(name):
            raise Refused(
                f"{context.label} is no aggregate: {relation.name}.{name} is a column. "
                f"Write one such as sum({relation.name}.{name})."
            )
        measures = closest(name, (each.name for each in relation.source.measures))
        near = [f"{relation.name}.{each}" for each in measures]
        near += [
            f"sum({relation.name}.{each})" for each in closest(name, relation.column_names(), 1)
        ]
        raise UnknownName("measure", ".".join(parts), near)

    def _holders(self, measure: str) -> list[str]:
        return self._fields.relations.measure_holders.get(measure.casefold(), [])

    def _defined(self, relation: Relation, measure: Measure, context: _Context) -> Total:
        key = relation.name, f"measure {measure.name}"
        if key in context.scope.defining:
            raise Refused(f"{relation.name}.{measure.name} is defined by itself.")
        scope = Scope(Place.at(relation), defining=(*context.scope.defining, key))
        modifiers = context.modifiers
        if measure.time:
            named = Scope(roots=(relation,)) if relation.has(measure.time) else scope
            time = self._fields.value(self._fields.parse(measure.time), named)
            modifiers = replace(modifiers, time=self._fields.time(time))
        if measure.null_without_rows:
            modifiers = replace(modifiers, null_without_rows=True)
        if measure.origin not in (USER, ASSISTANT):
            modifiers = replace(modifiers, is_imported=True)
        self.lists_every_period |= measure.every_period
        pending = (*context.pending, *([(measure.filter, scope)] if measure.filter else []))
        inner = _Context(scope, context.label, modifiers, pending)
        total = self._formula(self._fields.parse(measure.expr), inner)
        if not total.holes:
            raise Refused(f"{relation.name}.{measure.name} is no aggregate.")
        return total.bracketed()

    def _modified(self, name: str, arguments: list[exp.Expr], context: _Context) -> _Context:
        modifiers, scope = context.modifiers, context.scope
        if name == "filtered":
            conditions = ((each.sql(self._dialect.sqlglot_name), scope) for each in arguments)
            return replace(context, pending=(*context.pending, *conditions))
        if modifiers.balance:
            raise Refused(f"{name}() cannot stand inside opening() or closing(). Put it outside.")
        if name in ("opening", "closing"):
            values = [self._fields.value(each, scope) for each in arguments]
            end: Literal["MIN", "MAX"] = "MIN" if name == "opening" else "MAX"
            balance = Balance(
                end, self._fields.time(values[0]) if values else None, tuple(values[1:])
            )
            return replace(context, modifiers=replace(modifiers, balance=balance))
        words = [each.name.strip().lower() if each.is_string else "?" for each in arguments]
        if name == "running" and any(each.kind == "running" for each in modifiers.shifts):
            raise Refused("running() cannot stand inside another running().")
        if name == "running" and words and words[-1] in REDUCTIONS:
            modifiers = replace(modifiers, daily=words.pop())
        shifts = (*modifiers.shifts, shift_of(name, words))
        return replace(context, modifiers=replace(modifiers, shifts=shifts))

    def _aggregate(self, node: exp.Expr, call: exp.Expr, context: _Context) -> Aggregate:
        function, argument, share = parts_of_call(node, call)
        distinct = isinstance(argument, exp.Distinct) and len(argument.expressions) == 1
        argument = argument.expressions[0] if argument and distinct else argument
        scope, counted = context.scope, None
        if argument is not None and argument.is_star:
            parts = (
                [part.name for part in argument.parts] if isinstance(argument, exp.Column) else []
            )
            counted = self._fields.place(parts, scope).relation if parts else None
            argument = None
        where = node.expression.this if isinstance(node, exp.Filter) else None
        ignores_repeats = function in ("min", "max") or (function == "count" and distinct)
        names = amount_names(argument, scope)
        amounts = [self._fields.column(parts, scope) for parts in names]
        is_foreign = names and not ignores_repeats and self._is_foreign(node, scope)
        if is_foreign:  # `sum(customers.credit)`, written in orders, counts each customer once
            scope = replace(scope, home=None)
            amounts = [self._fields.column(parts, scope) for parts in names]
        added = [
            [self._fields.place(parts, scope) for parts in amount_names(term, scope)]
            for term in added_terms(argument)
        ]
        if function:
            value, whole = self._fields.value(argument, scope) if argument else None, None
        else:
            value, whole = None, self._unknown_call(node, call, scope)
        read = [each for each in (value, whole) if each]
        conditions = self._fields.conditions(where, scope) if where else ()
        root = counted or self._root(read, amounts, conditions, ignores_repeats, context)
        for term in added if function == "sum" else ():
            self._refuse_repeats(root, term, context.label)
        modifiers = context.modifiers
        for sql, written_in in context.pending:
            uses_time = OWN_TIME in sql.casefold()
            time = self.own_time(root, modifiers.time) if uses_time else None
            is_elsewhere = written_in.home != Place.at(root)
            inner = replace(written_in, own_time=time, roots=(root,), is_elsewhere=is_elsewhere)
            limits = self._fields.conditions(self._fields.parse(sql), inner)
            modifiers = replace(
                modifiers, limits=tuple(dict.fromkeys((*modifiers.limits, *limits)))
            )
        return Aggregate(
            root, function, value, distinct, whole, share, conditions, modifiers, context.label
        )

    def _is_foreign(self, node: exp.Expr, scope: Scope) -> bool:
        """Whether every name in a written aggregate starts with another source's."""
        own = scope.home.relation.aliases if scope.home else None
        return own is not None and all(
            len(parts) > 1 and parts[-2].casefold() not in own and parts[0].casefold() not in own
            for parts in own_names(node)
        )

    def _unknown_call(self, node: exp.Expr, call: exp.Expr, scope: Scope) -> Value:
        values = []
        whole = node.this if isinstance(node, exp.Filter) else node
        wrappers = [each.expression for each in (whole,) if isinstance(each, exp.WithinGroup)]
        for inside in (*call.iter_expressions(), *wrappers):
            values.append(self._fields.value(inside.copy(), scope))
            inside.replace(exp.var(mark(len(values) - 1)))
        return spliced(whole.sql(self._dialect.sqlglot_name), values)

    def _root(
        self,
        read: list[Value],
        amounts: list[Value],
        conditions: Sequence[Condition],
        ignores_repeats: bool,
        context: _Context,
    ) -> Relation:
        """The source with a row for each value: the one from which all the others are parents."""
        paths, home = self._fields.paths, context.scope.home
        places = [each.place for value in read for each in value.holes]
        places = places or [each.place for c in conditions for each in c.value.holes if not home]
        anchors = list(dict.fromkeys(place.anchor for place in places))
        if not anchors and not home:
            raise Refused(f"{context.label} names no table. Count rows with count(orders.*).")
        anchors = anchors or ([home.relation] if home else [])
        roots = (r for r in anchors if all(paths.to_one(r, a) is not None for a in anchors))
        root = next(roots, None)
        if root is None:
            raise Refused(
                f"{context.label} mixes the rows of {' and '.join(a.name for a in anchors)}, and "
                "none of them has one row of each other. Aggregate each by itself."
            )
        if not ignores_repeats:
            self._refuse_repeats(root, [f.place for v in amounts for f in v.holes], context.label)
        return root

    def _refuse_repeats(self, root: Relation, owners: Sequence[Place], label: str) -> None:
        """An amount of parents alone would be read once for each of their children."""
        paths = self._fields.paths
        ends = [(*paths.between(root, place.anchor), *place.steps) for place in owners]
        if ends and all(ends):
            backward = tuple(replace(step, up=not step.up) for step in ends[0])
            if reason := paths.why_many(backward):
                raise WouldRepeat(label, f"the rows of {root.name}", reason)


def _or_zero(term: Total) -> Total:
    """In `sales - refunds`, a customer without refunds has a figure too."""
    own = term.only_hole
    if not own or own.function != "sum":
        return term
    is_unknown = own.modifiers.shifts or own.modifiers.balance or own.modifiers.is_imported
    return term if is_unknown else Formula.of("COALESCE(", term, ", 0)")

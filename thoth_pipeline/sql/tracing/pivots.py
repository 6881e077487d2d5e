"""The columns of PIVOT and UNPIVOT."""

from itertools import cycle

from sqlglot import exp

from thoth_pipeline.sql.syntax.names import key, stored_key
from thoth_pipeline.sql.tracing.outputs import expand
from thoth_pipeline.sql.tracing.relations import (
    CONSTANT,
    Field,
    Relation,
    Scope,
    Value,
    merge,
    wide_field,
)
from thoth_pipeline.sql.tracing.values import Values


def pivoted(pivot: exp.Expr, scope: Scope, values: Values) -> Relation:
    """`scope` holds the pivot's input and nothing else."""
    made = (_unpivot if pivot.args.get("unpivot") else _pivot)(pivot, scope, values)
    if group := pivot.args.get("group"):
        kept = [c.field for each in group.expressions for c in expand(each, scope, values)]
    else:
        parts = [each for each in pivot.iter_expressions() if each is not pivot.this]
        used = {key(c.this, values.driver) for part in parts for c in part.find_all(exp.Column)}
        kept = [each.field for each in scope.star if each.field.key not in used]
    if pivot.args.get("unpivot"):
        if any(each.wide for each in made):
            return Relation(
                [wide_field(merge(f.value for f in kept + made))], frozenset(scope.uses)
            )
        return Relation(kept + made, frozenset(scope.uses))
    scope.use(merge(each.value for each in kept))
    return Relation(kept + made, frozenset(scope.uses), keys=[range(len(kept))])


def _pivot(pivot: exp.Expr, scope: Scope, values: Values) -> list[Field]:
    is_statement = pivot.this is not None  # DuckDB's PIVOT t ON a USING sum(b)
    measures = pivot.args.get("using") or [] if is_statement else pivot.expressions
    spread = pivot.expressions if is_statement else pivot.args["fields"]
    aggregates = [values.of(each, scope) for each in measures]
    headers = merge(values.of(e.this if isinstance(e, exp.In) else e, scope) for e in spread)
    scope.use(headers)
    listed = all(isinstance(each, exp.In) and each.expressions for each in spread)
    if not listed or any(each.find(exp.PivotAny, exp.Query) for each in spread):
        queries = (values.of(q, scope) for each in spread for q in each.find_all(exp.Query))
        values.naming = merge([values.naming, headers, *queries])
        return [wide_field(merge([*aggregates, headers]))]
    names = [] if is_statement else pivot.args.get("columns")
    if not names:
        return [wide_field(merge(aggregates))]
    return [
        Field(name.name, stored_key(name.name, values.driver), value)
        for name, value in zip(names, cycle(aggregates))
    ]


def _unpivot(pivot: exp.Expr, scope: Scope, values: Values) -> list[Field]:
    def named(node: exp.Expr, value: Value) -> Field:
        name = node.this if isinstance(node, exp.Column) else node
        return Field(name.name, key(name, values.driver), value)

    if pivot.this is None:
        (field, *_), holders = pivot.args["fields"], pivot.expressions
        label, stacked = field.this, field.expressions
    else:  # DuckDB's UNPIVOT t ON a, b INTO NAME n VALUE v
        into, stacked = pivot.args.get("into"), pivot.expressions
        label = into.this if into else exp.to_identifier("name")
        holders = into.expressions if into else [exp.to_identifier("value")]
    value = merge(values.of(each, scope) for each in stacked)
    if any(each.find(exp.Columns, exp.Star) for each in stacked):
        return [wide_field(value)]
    made = [named(name, value) for each in holders for name in each.expressions or [each]]
    if values.driver.name in ("bigquery", "sqlserver"):
        return [*made, named(label, CONSTANT)]
    return [named(label, CONSTANT), *made]

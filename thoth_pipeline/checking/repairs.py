"""Changes to a query, described now and made only if they are measured.

In a template, `{0}` stands for the first part after it: a node of the query, or SQL as text.
"""

from collections.abc import Callable

from sqlglot import exp

from thoth_pipeline.checking.query import Query
from thoth_pipeline.sql.syntax.writing import rewritten
from thoth_pipeline.sql.tracing.relations import Binding, Scope

Piece = exp.Expr | str


class Draft:
    """A copy of a query's tree."""

    def __init__(self, query: Query) -> None:
        self.query, self.tree = query, query.tree.copy()
        pairs = zip(query.tree.walk(), self.tree.walk(), strict=True)
        self._copies = {id(node): copy for node, copy in pairs}

    def __getitem__(self, node: exp.Expr) -> exp.Expr:
        return self._copies[id(node)]

    def replace(self, node: exp.Expr, new: exp.Expr) -> None:
        if node is self.query.tree:
            self.tree = new
        else:
            self[node].replace(new)

    def written(self, template: str, *parts: Piece) -> exp.Expr:
        """As text, which sqlglot then leaves as it is."""
        texts = (each if isinstance(each, str) else self.query.sql(each) for each in parts)
        return exp.Var(this=template.format(*texts))


Change = Callable[[Draft], object]


def changed_sql(typed: str, query: Query, change: Change) -> str | None:
    draft = Draft(query)
    change(draft)
    return rewritten(typed, query.tree, draft.tree, query.dialect)


def together(*changes: Change) -> Change:
    return lambda draft: [each(draft) for each in changes]


def replacing(node: exp.Expr, template: str, *parts: Piece, keep_name: bool = True) -> Change:
    """With `keep_name`, a column that is an output still goes by its name."""

    def change(draft: Draft) -> None:
        new = draft.written(template, *parts)
        if keep_name and isinstance(node, exp.Column) and isinstance(node.parent, exp.Select):
            new = exp.Alias(this=new, alias=node.this.copy())
        draft.replace(node, new)

    return change


def setting(node: exp.Expr, name: str, value: object) -> Change:
    return lambda draft: draft[node].set(name, value)


def removing(condition: exp.Expr) -> Change:
    """One of the conditions that AND joins."""

    def change(draft: Draft) -> None:
        node = draft[condition]
        while isinstance(node.parent, exp.Paren):
            node = node.parent
        if isinstance(parent := node.parent, exp.And):
            parent.replace(parent.expression if node is parent.this else parent.this)
        elif isinstance(parent, exp.Where | exp.Having | exp.Qualify):
            parent.pop()
        else:
            node.replace(draft.written("1 = 1"))

    return change


def unjoining(join: exp.Join) -> Change:
    return lambda draft: draft[join].pop()


def filtering(scope: Scope, template: str, *parts: Piece) -> Change:
    def change(draft: Draft) -> None:
        select, added = draft[scope.node], draft.written(template, *parts)
        where = select.args.get("where")
        select.set("where", exp.Where(this=_both(where.this if where else None, added)))

    return change


def joining_on(join: exp.Join, template: str, *parts: Piece) -> Change:
    """One more condition in ON."""

    def change(draft: Draft) -> None:
        draft[join].set("on", _both(draft[join].args.get("on"), draft.written(template, *parts)))

    return change


def narrowing(query: Query, binding: Binding, template: str, *parts: Piece) -> Change:
    """Keeps some rows of one table, and leaves an outer join to it an outer join."""
    if not query.is_optional(binding) and (scope := query.scope(binding)):
        return filtering(scope, template, *parts)
    if (join := binding.join) and join.side == "LEFT" and join.args.get("on"):
        return joining_on(join, template, *parts)

    def change(draft: Draft) -> None:
        rows = binding.node, draft.written(template, *parts), query.alias(binding)
        replacing(binding.node, "(SELECT * FROM {0} WHERE {1}) AS {2}", *rows)(draft)

    return change


def grouping(scope: Scope, key: str) -> Change:
    def change(draft: Draft) -> None:
        select = draft[scope.node]
        group = select.args.get("group") or exp.Group()
        if not group.args.get("all"):
            group.append("expressions", draft.written("{0}", key))
        select.set("group", group)

    return change


def selecting(scope: Scope, template: str, *parts: Piece) -> Change:
    """One more output, after the others."""
    return lambda draft: draft[scope.node].append("expressions", draft.written(template, *parts))


def _both(condition: exp.Expr | None, added: exp.Expr) -> exp.Expr:
    if condition is None or condition == exp.true():
        return added
    first = exp.Paren(this=condition) if isinstance(condition, exp.Or | exp.Xor) else condition
    return exp.And(this=first, expression=added)

"""Reading a traced SELECT's conditions: which columns they name, and which they equate."""

from collections.abc import Iterator, Mapping

from sqlglot import exp

from thoth_pipeline.sql.syntax.fragments import conjuncts
from thoth_pipeline.sql.tracing.relations import Scope, Slot

Meanings = Mapping[int, Slot | exp.Expr]


def implied(condition: exp.Expr) -> list[exp.Expr]:
    """The condition, and the equalities that every branch of its OR repeats."""
    if not isinstance(condition, exp.Or):
        return [condition]
    first, *others = (list(conjuncts(each)) for each in condition.flatten())
    stated = [{frozenset(pair) for each in other for pair in sides(each)} for other in others]
    shared = (
        each
        for each in first
        if sides(each) and all(frozenset(p) in pairs for p in sides(each) for pairs in stated)
    )
    return [condition, *shared]


def sides(node: exp.Expr) -> list[tuple[exp.Expr, exp.Expr]]:
    """The pairs of expressions that a condition says are equal."""
    if isinstance(node, exp.In) and len(node.expressions) == 1:
        return [(node.this, node.expressions[0])]
    if not isinstance(node, exp.EQ | exp.NullSafeEQ):
        return []
    if isinstance(node.this, exp.Tuple) and isinstance(node.expression, exp.Tuple):
        return list(zip(node.this.expressions, node.expression.expressions, strict=False))
    return [(node.this, node.expression)]


def behind(node: Slot | exp.Expr | None, meanings: Meanings) -> Slot | exp.Expr | None:
    """What an expression is, past brackets, aliases and casts that keep values apart."""
    while isinstance(node, exp.Expr):
        if isinstance(node, exp.Cast) and _drops_the_time(node, meanings):
            break
        if isinstance(node, exp.Paren | exp.Cast | exp.Alias | exp.Ordered):
            node = node.this
        elif isinstance(node, exp.Anonymous) and node.name == "toNullable" and node.expressions:
            node = node.expressions[0]  # ClickHouse's cast to a type that can be null
        elif id(node) in meanings:
            node = meanings[id(node)]
        else:
            break
    return node


def null_column(condition: exp.Expr, meanings: Meanings) -> Slot | None:
    """The `a` of `a IS NULL`."""
    asks = isinstance(condition, exp.Is) and isinstance(condition.expression, exp.Null)
    column = behind(condition.this, meanings) if asks and not condition.args.get("negate") else None
    return column if isinstance(column, Slot) else None


def first_only(condition: exp.Expr, meanings: Meanings) -> Slot | exp.Expr | None:
    """The `n` of `n = 1`, `n <= 1` or `n < 2`."""
    bound = {"eq": "1", "lte": "1", "lt": "2"}.get(condition.key)
    if bound and condition.expression.is_int and condition.expression.name == bound:
        first = behind(condition.this, meanings)
        return None if isinstance(first, Slot) and first.value.origin else first
    return None


def is_twin(one: Slot | exp.Expr | None, other: Slot | exp.Expr | None) -> bool:
    """The same column of the same relation, under two aliases."""
    if not isinstance(one, Slot) or not isinstance(other, Slot):
        return False
    return one.binding.relation is other.binding.relation and one.position == other.position


def is_never_null(slot: Slot) -> bool:
    """In the rows of its own relation, that is, before this SELECT's outer joins."""
    relation, origin = slot.binding.relation, slot.value.origin
    if not origin or (origin.column.nullable and not origin.column.primary_key):
        return False
    if not relation.scope:
        return relation.table is not None
    inner = relation.scope.bindings
    return all(each.relation.table and not (each.join and each.join.side) for each in inner)


def _drops_the_time(cast: exp.Cast, meanings: Meanings) -> bool:
    slot = behind(cast.this, meanings) if cast.is_type(exp.DType.DATE) else None
    origin = slot.value.origin if isinstance(slot, Slot) else None
    return origin is not None and "time" in origin.column.native_type.lower()


def slots(node: Slot | exp.Expr | None, scope: Scope, meanings: Meanings) -> set[Slot]:
    """The columns of this SELECT's own tables that an expression reads, in subqueries too."""
    found, seen, stack = set(), set(), [node]
    while stack:
        each = stack.pop()
        if isinstance(each, Slot):
            found.add(each)
        elif each is not None and id(each) not in seen:
            seen.add(id(each))
            stack += [meanings[id(each)]] if id(each) in meanings else each.iter_expressions()
    return {each for each in found if each.binding in scope.bindings}


def conditions(scope: Scope) -> Iterator[tuple[exp.Expr, exp.Join | None]]:
    """What every row meets, each with the join that demands it, or None for WHERE."""
    for join in {id(each.join): each.join for each in scope.bindings if each.join}.values():
        yield from ((each, join) for each in conjuncts(join.args.get("on")))
    yield from ((each, None) for each in conjuncts(scope.node.args.get("where")))


def equated_columns(scope: Scope, meanings: Meanings) -> Iterator[tuple[Slot, Slot]]:
    """The pairs of columns by which a SELECT ties two of its tables, or one to an outer query."""
    yield from scope.equated
    for condition, _ in conditions(scope):
        for pair in (pair for each in implied(condition) for pair in sides(each)):
            left, right = (behind(each, meanings) for each in pair)
            if isinstance(left, Slot) and isinstance(right, Slot) and left[0] is not right[0]:
                yield left, right

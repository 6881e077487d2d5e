"""`unknown_literal`: a value that a column is compared with, but never holds."""

from collections.abc import Iterable, Iterator
from decimal import Decimal, InvalidOperation
from typing import NamedTuple

from sqlglot import exp

from thoth_pipeline.model.details import ColumnDetails
from thoth_pipeline.sql.dialects import Dialect
from thoth_pipeline.sql.findings import Finding
from thoth_pipeline.sql.lineage import Lineage
from thoth_pipeline.sql.syntax.identifiers import is_quoted_text
from thoth_pipeline.sql.tracing.relations import Origin, Slot
from thoth_pipeline.text.spelling import closest, did_you_mean

_SHOWN = 10
_COMPARING = {exp.EQ, exp.NEQ, exp.NullSafeEQ, exp.NullSafeNEQ, exp.In, exp.Case}


class Comparison(NamedTuple):
    origin: Origin
    operand: exp.Expr
    text: str


def unknown_literals(unseen: Iterable[Comparison], dialect: Dialect) -> Iterator[Finding]:
    for each in unseen:
        if is_fully_known(each.origin.column) or is_listed(each.origin.column):
            yield Finding("unknown_literal", "warning", never_holds(each, dialect))


def comparisons(nodes: list[exp.Expr], lineage: Lineage, dialect: Dialect) -> Iterator[Comparison]:
    """Those with a value that the scan did not see."""
    for subject, operand in _comparisons(nodes):
        slot = lineage.meanings.get(id(subject.unnest()))
        origin = slot.value.origin if isinstance(slot, Slot) else None
        if not origin or (text := _literal(operand.unnest(), lineage, dialect)) is None:
            continue
        if _is_comparable(origin.column) and not _holds(origin.column, text, dialect):
            yield Comparison(origin, operand, text)


def _is_comparable(column: ColumnDetails) -> bool:
    """Dates and booleans have too many spellings. SQLite lets a BOOL hold 'T', which has one."""
    if column.dimension_type == "boolean":
        return not {each.lower() for each in column.sample_values} <= {"true", "false", "0", "1"}
    return column.dimension_type != "time"


def never_holds(comparison: Comparison, dialect: Dialect) -> str:
    (table, column), _, text = comparison
    name = table.ref.display(dialect, column.name)
    if is_fully_known(column):
        return f"{name} never holds {text!r}.{_hint(text, column)}"
    hint = _hint(text, column) if is_listed(column) else ""
    return f"The scan did not see {text!r} in {name}.{hint}"


def _comparisons(nodes: list[exp.Expr]) -> Iterator[tuple[exp.Expr, exp.Expr]]:
    for node in (each for each in nodes if type(each) in _COMPARING):
        if isinstance(node, exp.EQ | exp.NEQ | exp.NullSafeEQ | exp.NullSafeNEQ):
            yield from ((node.this, node.expression), (node.expression, node.this))
        elif isinstance(node, exp.In):
            yield from ((node.this, each) for each in node.expressions)
        elif isinstance(node, exp.Case) and node.this:
            yield from ((node.this, branch.this) for branch in node.args["ifs"])


def is_fully_known(column: ColumnDetails) -> bool:
    return column.values_complete and bool(column.sample_values) and not column.personal


def is_listed(column: ColumnDetails) -> bool:
    """Whether a sample found a short list of values, each many times: a status, not a name."""
    count, is_sample = len(column.sample_values), column.values_exactness != "exact"
    has_all = is_sample and 0 < count == column.distinct_count and not column.personal
    return has_all and column.dimension_type == "string" and (column.row_count or 0) > 100 * count


def _literal(node: exp.Expr, lineage: Lineage, dialect: Dialect) -> str | None:
    if isinstance(node, exp.Neg) and node.is_number:
        return f"-{node.this.name}"
    as_text = is_quoted_text(node, dialect) and id(node) not in lineage.meanings
    return node.name if as_text or isinstance(node, exp.Literal | exp.National) else None


def _holds(column: ColumnDetails, text: str, dialect: Dialect) -> bool:
    values = column.sample_values
    if column.dimension_type == "number":
        return text in values or _number(text) in map(_number, values)
    if dialect.text_ignores_case or column.native_type.lower() in ("citext", "uuid"):
        return text.rstrip().casefold() in (each.rstrip().casefold() for each in values)
    if column.normalized_type in dialect.padded_types:
        return text.rstrip() in (each.rstrip() for each in values)
    return text in values


def _number(text: str) -> Decimal | str:
    try:
        number = Decimal(text)
    except InvalidOperation:
        return text
    return number if number.is_finite() else text.lower()


def _hint(text: str, column: ColumnDetails) -> str:
    values = column.sample_values
    if column.dimension_type == "string" and (spellings := closest(text, values, limit=1)):
        return did_you_mean([repr(each) for each in spellings])
    more = f" and {len(values) - _SHOWN} more" if len(values) > _SHOWN else ""
    return f" Its values are {', '.join(map(repr, values[:_SHOWN]))}{more}."

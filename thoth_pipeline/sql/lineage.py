"""Lineage: the base columns behind each column of a query's result."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from sqlglot import exp

from thoth_pipeline.model.details import Schema
from thoth_pipeline.model.display_names import TableRef
from thoth_pipeline.sql.findings import Finding, failed_check
from thoth_pipeline.sql.tracing.relations import (
    CONSTANT,
    UNTRACED,
    Field,
    Relation,
    Scope,
    Slot,
    Value,
    merge,
    wide_field,
)
from thoth_pipeline.sql.tracing.relations import Part as Part
from thoth_pipeline.sql.tracing.relations import Source as Source
from thoth_pipeline.sql.tracing.tracer import TooLarge, Tracer


@dataclass(frozen=True)
class OutputColumn:
    name: str
    """`*` where it stands for columns whose names only the engine knows."""
    sources: frozenset[Source]
    revealed: frozenset[Part]
    """The base columns whose values can show: not those only counted, but any that it may mean."""
    traced: bool
    """If False, it may show anything."""


@dataclass(frozen=True)
class Lineage:
    columns: tuple[OutputColumn, ...]
    outputs: frozenset[Source]
    """The base columns whose values reach the result."""
    uses: frozenset[Source]
    """Those that only join, filter, group or order."""
    tables: tuple[TableRef, ...]
    findings: tuple[Finding, ...] = ()
    read: frozenset[Source] = frozenset()
    """Those two, and those in expressions that the result does not need."""
    naming: OutputColumn | None = None
    """The values after which a PIVOT names columns, if one does."""
    result: Relation = field(default_factory=lambda: Relation([]), repr=False, compare=False)
    scopes: Sequence[Scope] = field(default=(), repr=False, compare=False)
    meanings: Mapping[int, Slot | exp.Expr] = field(default_factory=dict, repr=False, compare=False)
    """With `scopes`, how each name was resolved, for the checks that build on it."""
    is_followed: bool = True
    """False if tracing gave up on the whole query."""

    @property
    def fields(self) -> Sequence[Field]:
        return self.result.fields

    def for_headers(self, headers: Sequence[str]) -> list[OutputColumn]:
        """One column for each that the engine returned. What does not line up is untraced."""
        fields = list(self.fields)
        wide = [at for at, each in enumerate(fields) if each.wide]
        if wide and len(headers) >= len(fields):
            first, last = wide[0], wide[-1] + 1
            between = wide_field(merge(each.value for each in fields[first:last]))
            fields[first:last] = [between] * (len(headers) - len(fields) + last - first)
        if len(headers) < len(fields) and all(map(_is_stored_column, fields)):
            # A star leaves out MySQL's invisible columns and ClickHouse's materialized ones.
            named = ((h, [f.value for f in fields if f.name == h]) for h in headers)
            return [_column(header, merge(values or [UNTRACED])) for header, values in named]
        if len(headers) != len(fields):
            return [_column(header, UNTRACED) for header in headers]
        return [
            _column(header, each.value if _lines_up(each, header) else UNTRACED)
            for header, each in zip(headers, fields, strict=True)
        ]


def trace(tree: exp.Expr, schema: Schema) -> Lineage:
    """Trace a query that passed the guard. Only the tables that it names are looked up."""
    tracer, is_followed = Tracer(schema), True
    try:
        result = tracer.query(tree, None)
    except (TooLarge, RecursionError, AttributeError, LookupError) as error:
        if not isinstance(error, TooLarge | RecursionError):  # an odd tree, or a fault of ours
            tracer.values.findings[failed_check("Tracing", error)] = None
        result = Relation([wide_field(tracer.values.untraced("a query of this size or form"))])
        tracer.scopes.clear()
        is_followed = False
    if tracer.values.guessing:
        anything = tracer.anything()
        tracer.values.read |= anything.sources
        fields = [each._replace(value=each.value.or_else(anything)) for each in result.fields]
        result = replace(result, fields=fields)
    row, naming = result.row, tracer.values.naming
    return Lineage(
        columns=tuple(_column(each.name, each.value) for each in result.fields),
        outputs=row.sources,
        uses=(result.uses | row.uses) - row.sources,
        tables=tuple(tracer.tables),
        findings=tuple(tracer.values.findings),
        read=result.uses.union(row.uses, row.sources, tracer.values.read),
        naming=None if naming is CONSTANT else _column("*", naming),
        result=result,
        scopes=tuple(tracer.scopes.values()),
        meanings=tracer.values.meanings,
        is_followed=is_followed,
    )


def _column(name: str, value: Value) -> OutputColumn:
    return OutputColumn(name, value.sources, value.revealed, value.traced)


def _is_stored_column(each: Field) -> bool:
    """Whether a star gave it, unchanged and under its own name."""
    origin = each.value.origin
    return each.starred and origin is not None and origin.column.name == each.name


def _lines_up(expected: Field, header: str) -> bool:
    """Engines tell repeated names apart as `id_1`, `id:1` or `orders.id`."""
    if expected.wide or not expected.starred or not expected.key:
        return True
    name, header = expected.name.lower(), header.lower()
    numbered = header.rstrip("0123456789")
    return header == name or numbered in (f"{name}_", f"{name}:") or header.endswith(f".{name}")

"""The query that looks for literals in some columns of one table."""

from dataclasses import dataclass
from itertools import product

from sqlglot import exp

from thoth_pipeline.catalog.catalog import Catalog
from thoth_pipeline.linking.proposing.grounding import ROWS_A_TABLE
from thoth_pipeline.model.details import ColumnDetails
from thoth_pipeline.model.display_names import TableRef
from thoth_pipeline.privacy.masking.documents import MASK
from thoth_pipeline.probe.run import run_probe
from thoth_pipeline.project.folder import Project
from thoth_pipeline.sql.dialects import Dialect

TIMEOUT = 5


@dataclass(frozen=True)
class Match:
    literal: str
    column: str
    spellings: tuple[str, ...]
    """Empty for a personal column, whose matches are only counted."""
    whole: bool
    """Otherwise the literal is only the first words of a value: Acme, of Acme Ltd."""


def look_up(
    project: Project, catalog: Catalog, table: str, columns: list[ColumnDetails], texts: list[str]
) -> list[Match]:
    sql = lookup_sql(catalog.table(table).ref, catalog.dialect, columns, texts)
    timeout = min(TIMEOUT, project.connection(catalog.connection).settings.probe.timeout)
    (row,) = run_probe(project, catalog.connection, sql, caller="link", timeout=timeout).rows
    findings = zip(product(texts, columns), row[::3], row[1::3], row[2::3], strict=True)
    matches = []
    for (text, column), least, greatest, longer in findings:
        if least or longer:
            values = dict.fromkeys([least, greatest] if least else [longer])
            spellings = () if column.personal or MASK in values else tuple(map(str, values))
            matches.append(Match(text, column.name, spellings, bool(least)))
    return matches


def lookup_sql(
    table: TableRef, dialect: Dialect, columns: list[ColumnDetails], texts: list[str]
) -> str:
    """One row, with three findings for each text and column."""
    *qualifiers, name = table.parts(dialect)
    database, schema = [None, None, *qualifiers][-2:]
    source = exp.table_(name, schema, database, quoted=True)
    rows = exp.select(*(exp.column(c.name, quoted=True) for c in columns)).from_(source)
    findings = [each for pair in product(texts, columns) for each in _findings(*pair)]
    query = exp.select(*(each.as_(f"m{i}") for i, each in enumerate(findings)))
    return query.from_(rows.limit(ROWS_A_TABLE).subquery("t")).sql(dialect.sqlglot_name)


def _findings(text: str, column: ColumnDetails) -> list[exp.Expr]:
    """The least and the greatest spelling of the text, and a value that starts with it."""
    value = exp.cast(exp.column(column.name, quoted=True), "text")
    lowered = exp.Lower(this=value)
    start = exp.Substring(this=lowered, start=exp.convert(1), length=exp.convert(len(text) + 1))

    def finding(pick: type[exp.Min | exp.Max], side: exp.Expr, wanted: str) -> exp.Expr:
        # SQLite lowers only ASCII letters, so both cases of the others are tried.
        others = [] if wanted.isascii() else [wanted.lower(), wanted.upper()]
        cases = dict.fromkeys([wanted, *others])
        test = side.isin(*(exp.Lower(this=exp.Literal.string(each)) for each in cases))
        if column.personal:
            return exp.Count(this=exp.case().when(test, "1"))
        return pick(this=exp.case().when(test, value))

    return [
        finding(exp.Min, lowered, text),
        finding(exp.Max, lowered, text),
        finding(exp.Min, start, f"{text} "),
    ]

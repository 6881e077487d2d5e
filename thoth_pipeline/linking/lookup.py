"""The query that looks for literals in some columns of one table."""

from dataclasses import dataclass
from itertools import product

from sqlglot import exp

from thoth_pipeline.catalog.catalog import Catalog
from thoth_pipeline.model.details import ColumnDetails
from thoth_pipeline.probe.run import run_probe
from thoth_pipeline.project.folder import Project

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
    project: Project,
    catalog: Catalog,
    table: str,
    columns: list[ColumnDetails],
    texts: list[str],
    row_limit: int,
) -> list[Match]:
    pairs = list(product(texts, columns))
    *qualifiers, name = catalog.table(table).ref.parts(catalog.driver)
    database, schema = [None, None, *qualifiers][-2:]
    source = exp.table_(name, schema, database, quoted=True)
    rows = exp.select(*(exp.column(c.name, quoted=True) for c in columns)).from_(source)
    findings = [finding for text, column in pairs for finding in _findings(text, column)]
    query = exp.select(*(each.as_(f"m{i}") for i, each in enumerate(findings)))
    sql = query.from_(rows.limit(row_limit).subquery("t")).sql(catalog.driver.dialect)
    (row,) = run_probe(project, catalog.connection, sql, caller="link", timeout=TIMEOUT).rows
    matches = []
    for (text, column), whole, longer in zip(pairs, row[::2], row[1::2], strict=True):
        if whole or longer:
            spellings = () if column.personal else (str(whole or longer),)
            matches.append(Match(text, column.name, spellings, bool(whole)))
    return matches


def _findings(text: str, column: ColumnDetails) -> list[exp.Expr]:
    """A value that is the text, and one that starts with it."""
    value = exp.cast(exp.column(column.name, quoted=True), "text")
    lowered = exp.Lower(this=value)
    start = exp.Substring(this=lowered, start=exp.convert(1), length=exp.convert(len(text) + 1))

    def finding(side: exp.Expr, wanted: str) -> exp.Expr:
        # SQLite lowers only ASCII letters, so both cases of the others are tried.
        cases = dict.fromkeys([wanted, wanted.lower(), wanted.upper()])
        test = side.isin(*(exp.Lower(this=exp.Literal.string(each)) for each in cases))
        if column.personal:
            return exp.Count(this=exp.case().when(test, "1"))
        return exp.Min(this=exp.case().when(test, value))

    return [finding(lowered, text), finding(start, f"{text} ")]
